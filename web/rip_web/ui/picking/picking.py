"""Chips that tick creatures in a form's `targets`: one by one, or a mob or a side at once."""

from collections.abc import Iterable
from typing import Annotated, Any, get_args

from rip_core.fight import Encounter
from rip_core.fight.mobs import mobs
from rip_core.rules import Refusal
from rip_core.rules.records import Length
from rip_core.rules.terms import MAX_CREATURES, Id, Side
from rip_web.app.registry import action, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.forms.form import Form, parsed

Targets = Annotated[tuple[Id, ...], Length(MAX_CREATURES)]
SIDES: tuple[Side, ...] = get_args(Side)


def join_ids(ids: Iterable[int]) -> str:
    """Join creature ids into one string, for an action's argument."""
    return " ".join(map(str, ids))


def split_ids(text: str) -> tuple[int, ...]:
    return tuple(parsed(word, Id) for word in text.split())


def ticked(encounter: Encounter, form: Form[Any]) -> tuple[int, ...]:
    """The ids of the ticked creatures that still exist, in turn order."""
    ids = set(form["targets"])
    return tuple(creature.id for creature in encounter.creatures if creature.id in ids)


def required(session: Session) -> tuple[int, ...]:
    """The ticked creatures of the submitted form. Refuses if there are none."""
    if who := ticked(session.encounter, session.forms.submitted):
        return who
    raise Refusal("Pick at least one creature.")


def sides(encounter: Encounter) -> dict[Side, list[int]]:
    """The ids of the creatures present, by side."""
    present = [creature for creature in encounter.creatures if creature.is_present]
    found = {side: [c.id for c in present if c.sheet.side == side] for side in SIDES}
    return {side: members for side, members in found.items() if members}


def chip(label: str, ids: list[int], chosen: set[int]) -> Button:
    return Button(label, do(tick, join_ids(ids)), on=chosen.issuperset(ids))


def chips(encounter: Encounter, chosen: set[int], *, absent: bool = False) -> list[Button]:
    """Chips for mobs and lone creatures, then mob members. `absent` adds the dead and fled."""
    names = {c.id: c.name for c in encounter.creatures if absent or c.is_present or c.id in chosen}
    return [chip(label, ids, chosen) for label, ids in groups(encounter, names)]


def groups(encounter: Encounter, names: dict[int, str]) -> list[tuple[str, list[int]]]:
    """These creatures as labels with ids: mobs and lone creatures, and then mob members."""
    mob_of = {who: mob for mob in mobs(encounter.creatures) for who in mob.members}
    first: dict[int, tuple[str, list[int]]] = {}
    members = []
    for who, name in names.items():
        if mob := mob_of.get(who):
            members.append((name, [who]))
            if mob.members[0] not in first:
                listed = [member for member in mob.members if member in names]
                first[mob.members[0]] = mob.title, listed
        else:
            first[who] = name, [who]
    return [*first.values(), *members]


@action
def tick(session: Session, among: str) -> None:
    """Tick these creatures, or untick them if all are ticked already."""
    form, ids = session.forms.submitted, set(split_ids(among))
    chosen = set(form["targets"])
    form["targets"] = sorted(chosen - ids if ids <= chosen else chosen | ids)
    if "side" in form.values:
        form["side"] = form["zone"] = ""
