"""Taps that take a seat or give it up, and that make a new hero."""

import unicodedata
from typing import cast

from rip_core.fight.state.numbering import kind_key, split_number
from rip_core.heroes import ready_hero, with_level
from rip_core.heroes.budget import spells_allowed
from rip_core.rules import Sheet
from rip_web.live import views
from rip_web.live.joining import Join, PickCalling, SetLevel, SetSpells, SetStage, Sit, learnable
from rip_web.live.offers import Declined, Tap, carry_out
from rip_web.live.views import Leave
from rip_web.storage.channels import WATCHING, Newcomer, Seat, Stage

LONGEST_NAME = 30
_JOINERS = "\u200c\u200d"  # invisible, but part of how some scripts are spelt


@carry_out.register
def _sit(offer: Sit, tap: Tap) -> None:
    """Seat a phone at a free hero. For one whose own phone is away, ask the GM."""
    if offer.hero == WATCHING:
        tap.save(tap.channel.seated(Seat(tap.phone)))
        return
    seat = Seat(tap.phone, offer.hero, tap.session.table.creature(offer.hero).name)
    tap.save(
        tap.channel.requested(seat) if tap.channel.holder(seat.hero) else tap.channel.seated(seat)
    )


@carry_out.register
def _leave(_offer: Leave, tap: Tap) -> None:
    tap.save(tap.channel.without(tap.phone))


def _draft(tap: Tap) -> Sheet:
    """The hero that the phone is making. No view offers a change to one that is not there."""
    return cast("Sheet", cast("Newcomer", tap.channel.newcomer(tap.phone)).sheet)


def _keep(tap: Tap, sheet: Sheet, stage: Stage) -> None:
    tap.save(tap.channel.with_newcomer(Newcomer(tap.phone, stage, sheet)))


@carry_out.register
def _pick_calling(offer: PickCalling, tap: Tap) -> None:
    """Start from a ready hero. Picking the same one again keeps its changes."""
    newcomer = tap.channel.newcomer(tap.phone)
    if not (newcomer and newcomer.sheet and newcomer.sheet.calling == offer.name):
        _keep(tap, ready_hero(offer.name, tap.session.table.rules), "picking")


@carry_out.register
def _set_stage(offer: SetStage, tap: Tap) -> None:
    _keep(tap, _draft(tap), offer.stage)


@carry_out.register
def _set_level(offer: SetLevel, tap: Tap) -> None:
    """Change a level, and drop the spells that less magic no longer allows."""
    rules = tap.session.table.rules
    sheet = with_level(_draft(tap), offer.name, offer.level, rules)
    castable = {spell.name for spell in learnable(sheet, rules)}
    spells = tuple(name for name in sheet.spells if name in castable)
    _keep(tap, sheet._replace(spells=spells[: spells_allowed(sheet, rules)]), "changing")


@carry_out.register
def _set_spells(offer: SetSpells, tap: Tap) -> None:
    _keep(tap, _draft(tap)._replace(spells=offer.names), "changing")


@carry_out.register
def _join(offer: Join, tap: Tap) -> None:
    name = _printable(tap.text) or offer.calling
    _check_name(name, tap)
    _keep(tap, _draft(tap)._replace(name=name), "waiting")


def _printable(typed: str) -> str:
    """Typed text with single spaces, and nothing that cannot be seen or that turns text round."""
    kept = (c for c in typed if c.isspace() or c in _JOINERS or unicodedata.category(c)[0] != "C")
    return " ".join("".join(kept).split())


def _check_name(name: str, tap: Tap) -> None:
    """Only names in sight count as taken, so that no answer tells of a hidden creature."""
    if len(name) > LONGEST_NAME:
        raise Declined(f"A name has at most {LONGEST_NAME} letters.")
    if not any(map(str.isalpha, name)):
        raise Declined("A name needs a letter.")
    if split_number(name)[0] != name:  # a number might have to change, and so betray a namesake
        raise Declined("A name cannot end in a number.")
    taken = [row.name for row in views.common_part(tap.session).rows.values()]
    taken += (each.sheet.name for each in tap.channel.waiting if each.sheet)
    if kind_key(name) in map(kind_key, taken):
        raise Declined("That name is taken.")
