"""Draws each seat's view, and lists what its buttons offer."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from markupsafe import Markup

from rip_core.rules import Refusal
from rip_core.views.log import lines
from rip_core.views.records import Line, Row
from rip_core.views.table import Projection, own_view
from rip_web.app.registry import Context
from rip_web.app.table_session import TableSession
from rip_web.app.templating import render
from rip_web.rolls import prompts
from rip_web.rolls.defence import Defence
from rip_web.rolls.meanings import meanings
from rip_web.rolls.series import place_in_series
from rip_web.rolls.trial import current, is_played_by_app
from rip_web.screens.sharing import players
from rip_web.screens.sharing.players import Seen
from rip_web.storage.channels import WATCHING, Channel

UNSEATED = ""  # the seat of a phone that has picked none
LATEST = 3  # outcomes shown during several attacks


class Sit(NamedTuple):
    """Take a free hero, or ask the GM for one whose phone is away."""

    hero: int


class Leave(NamedTuple):
    """Give up the seat."""


class PickDefence(NamedTuple):
    key: str  # of the open defence
    defence: str  # "parry", "dodge" or "none"


class GiveDie(NamedTuple):
    """The die of whichever defence is chosen when it arrives, as it may precede the next view."""

    key: str
    kept: int | None = None  # None asks the app to roll


# What a phone may ask for. Each offer is sent as a token, and a tap only names a token.
Offer = Sit | Leave | PickDefence | GiveDie


class SeatView(NamedTuple):
    html: str
    offers: dict[str, Offer]  # what its buttons do, by token


class CommonPart(NamedTuple):
    """What all the views have in common."""

    projection: Projection
    rows: dict[int, Row]
    party: dict[int, Seen]
    context: Context


def common_part(session: TableSession, viewer: int = 0) -> CommonPart:
    """What every seat sees or, given a hidden hero as `viewer`, what its own player sees."""

    def make() -> CommonPart:
        projection = players.projection_of(session, viewer)
        context = players.page(projection.view, "live").context
        rows = dict(zip(projection.ids, projection.view.rows, strict=True))
        heroes = (who for who, row in rows.items() if row.side == "party")
        return CommonPart(
            projection, rows, dict(zip(heroes, context["party"], strict=True)), context
        )

    game = session.game
    return session.cache.get(f"live {viewer}", (game.encounter, game.last_events), make)


def _offer(offers: dict[str, Offer], secret: str, name: str, what: Offer) -> str:
    """Add to `offers`, and return the token. An id would not do: a gap betrays a hidden foe."""
    token = sha256(f"{secret} {name}".encode()).hexdigest()[:20]
    offers[token] = what
    return token


def for_newcomers(common: CommonPart, channel: Channel, connected: frozenset[int]) -> SeatView:
    """The view of a phone that has yet to pick a hero."""
    offers: dict[str, Offer] = {}
    offer = partial(_offer, offers, channel.seed)

    def button(who: int, seen: Seen) -> tuple[Seen, str | None, str]:
        if who in connected:
            return seen, None, "Taken"
        name = seen.row.name
        aside = "Asked" if channel.asker(who) else "Away" if channel.holder(who) else ""
        return seen, offer(f"sit {who} {name}", Sit(who)), aside

    heroes = [button(who, seen) for who, seen in sorted(common.party.items())]
    context = {
        "heroes": heroes,
        "requests": any(aside == "Asked" for _, _, aside in heroes),
        "watch": offer("watch", Sit(WATCHING)),
    }
    return SeatView(render("live/table.html", common.context | context), offers)


def for_watchers(common: CommonPart, channel: Channel) -> SeatView:
    offers: dict[str, Offer] = {}
    context = {"heroes": None, "leave": _offer(offers, channel.seed, "leave", Leave())}
    return SeatView(render("live/table.html", common.context | context), offers)


def for_hero(
    session: TableSession,
    common: CommonPart,
    channel: Channel,
    who: int,
    asked: Defence | None,
    secret: str,
) -> SeatView:
    """One hero's view. `secret` changes with the game, so that old tokens stop working."""
    offers: dict[str, Offer] = {}
    question = Markup()
    if asked and asked.hero == who:
        offer = partial(_offer, offers, f"{secret} {asked.key}")
        question = _question(session, common, asked, offer)
    own = own_view(common.projection, who)
    if session.table.creature(who).hidden:
        own = own._replace(conditions=("Hidden", *own.conditions))
    context = {
        "me": common.party[who],
        "own": own,
        "leave": _offer(offers, channel.seed, "leave", Leave()),
        "question": question,
        "so_far": _outcomes_so_far(session, common, who),
    }
    return SeatView(render("live/hero.html", common.context | context), offers)


def _outcomes_so_far(session: TableSession, common: CommonPart, who: int) -> tuple[Line, ...]:
    """How this hero's defences have gone in an unfinished roll, which the log does not have yet."""
    try:
        roll, trial, _ = current(session)
    except Refusal:
        return ()
    if roll.changing or not is_played_by_app(roll.command):
        return ()
    names = {creature: row.name for creature, row in common.rows.items()}
    own = [event for event in trial.so_far if who in event.who]
    return lines(own, set(names), names, mobs={}, viewer=who)[:LATEST]


def _question(
    session: TableSession, common: CommonPart, asked: Defence, offer: Callable[[str, Offer], str]
) -> Markup:
    roll, trial, _ = current(session)
    key, dice, rules = asked.key, asked.dice[asked.chosen], common.projection.encounter.rules
    totals = range(dice.lowest, dice.highest + 1)
    costs = {"dodge": f" Under {rules.dodge_keeps_on} costs your action."}
    context = {
        "attacker": common.rows[asked.attacker].name,
        "die": asked.attack_die,
        "place": place_in_series(session.table, roll, trial, asked.attacker),
        "choices": [
            (
                kind.title(),
                prompts.how_to_roll(way) + costs.get(kind, "") * (rules.dodge_keeps_on > 1),
                offer(kind, PickDefence(key, kind)),
                kind == asked.chosen,
            )
            for kind, way in asked.dice.items()
        ],
        "totals": {n: offer(str(n), GiveDie(key, n)) for n in totals},
        "meanings": meanings(session.table, roll.command, trial, asked.die, totals),
        "roll": offer("roll", GiveDie(key)),
        "take": offer("none", PickDefence(key, "none")),
    }
    return render("live/question.html", context)
