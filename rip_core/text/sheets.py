"""Builds a sheet from the changes that its parts make, and finds the changes that are invalid."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from rip_core.rules.bodies import BODY_PLANS
from rip_core.rules.equipment import Weapon
from rip_core.rules.sheet import Sheet
from rip_core.rules.traits import Traits
from rip_core.text.changes import Change, fits
from rip_core.text.marks import (
    CONTRADICTS,
    NO_ROOM,
    NO_SUCH_PLACE,
    NOT_UNDERSTOOD,
    UNKNOWN_CONDITION,
    UNKNOWN_SKILL,
)
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import key

MOST_ATTACKS = 8
GEAR_FIELDS = ("weapons", "armour", "powers")  # a line's list replaces the starting sheet's
_NAMED_ROWS = ("skills", "attributes", "resistances", "counters")
_HARMS = ("immune", "vulnerable")
_RECORDS = {field: record for record in (Sheet, Traits) for field in record._fields}


class Built(NamedTuple):
    sheet: Sheet
    hidden: bool
    problems: dict[int, str]  # a mark's reason, by the position of the change


def build(start: Sheet, changes: Sequence[Change], vocabulary: Vocabulary) -> Built:
    """Apply the changes to a starting sheet. Invalid ones are skipped, and listed in `problems`."""
    problems = _refused(changes)
    said = {change.field: change.value for at, change in enumerate(changes) if at not in problems}
    places, missing = BODY_PLANS[said.get("body_plan", start.body_plan)].places, set()
    for at, change in enumerate(changes):
        is_place = change.field in ("place", "weak_spot") and not change.forced
        # A formless body has one place, so there is no doubt which is meant.
        if is_place and change.value not in places and len(places) > 1:
            problems[at] = NO_SUCH_PLACE
            missing.add(change.value)
    fields = start._asdict() | start.traits._asdict()
    fields |= {field: () for field in GEAR_FIELDS if field in said}
    for at, change in enumerate(changes):
        if at not in problems and change.field in _RECORDS:
            value = _new_value(fields[change.field], change, missing)
            if isinstance(value, tuple) and len(value) > _max_length(change.field):
                problems[at] = NO_ROOM
            else:
                fields[change.field] = value
    if "weapons" in said:
        alone = {c.value.name for c in changes if c.field == "weapons" and c.forced}
        fields["weapons"] = _with_attacks_each(fields["weapons"], alone)
    fields["traits"] = Traits(*map(fields.pop, Traits._fields))
    sheet = Sheet(**fields)
    unknown = _unknown_names(changes, sheet, vocabulary)
    return Built(sheet, said.get("hidden", False), unknown | problems)


def _max_length(field: str) -> int:
    length: int = get_args(_RECORDS[field].__annotations__[field])[1].high
    return length


def _refused(changes: Sequence[Change]) -> dict[int, str]:
    """The changes that are out of range or contradict an earlier one, by position."""
    problems: dict[int, str] = {}
    claims: dict[object, object] = {}
    for at, change in enumerate(changes):
        if change.field == "unread" or not _is_in_range(change):
            problems[at] = NOT_UNDERSTOOD
        elif change.field in _RECORDS or change.field in ("base", "hidden"):
            subject, claim = _claim(change)
            if claims.setdefault(subject, claim) != claim:
                problems[at] = CONTRADICTS
    return problems


def _is_in_range(change: Change) -> bool:
    field, value, record = change.field, change.value, _RECORDS.get(change.field)
    if not record or value is None:
        return True
    return fits(
        record, field, (value,) if field in (*GEAR_FIELDS, *_NAMED_ROWS, *_HARMS) else value
    )


def _claim(change: Change) -> tuple[object, object]:
    """What a change is about, and what it says of that."""
    field, value = change.field, change.value
    if field in GEAR_FIELDS:
        return field, value is None  # only "no weapons" contradicts a weapon
    if field in _NAMED_ROWS:
        return (field, key(value.name)), value._replace(name="")
    return (field, value) if field in _HARMS else field, value


def _new_value(old: Any, change: Change, missing_places: set[str]) -> object:
    field, new = change.field, change.value
    if field in _NAMED_ROWS:
        return (*(row for row in old if key(row.name) != key(new.name)), new)
    if field in _HARMS:
        return tuple(dict.fromkeys((*old, new)))
    if field not in GEAR_FIELDS:
        return new
    if new is None:
        return ()
    places = "covers" if field == "armour" else "needs"
    new = new._replace(
        **{places: tuple(p for p in getattr(new, places) if p not in missing_places)}
    )
    if field == "weapons" and not (new.parries or new.ranged or change.forced):
        for at, twin in enumerate(old):  # "bite, claw, claw"
            if twin._replace(per_turn=0) == new and twin.per_turn < MOST_ATTACKS:
                both = twin._replace(per_turn=max(1, twin.per_turn) + 1)
                return (*old[:at], both, *old[at + 1 :])
    return (*old, new)


def _with_attacks_each(weapons: tuple[Weapon, ...], alone: set[str]) -> tuple[Weapon, ...]:
    """Give each melee weapon an attack if any has several: "bite, claw x2" is three attacks."""
    if not any(weapon.per_turn for weapon in weapons):
        return weapons
    return tuple(
        w if w.per_turn or w.ranged or w.name in alone else w._replace(per_turn=1) for w in weapons
    )


def _unknown_names(
    changes: Sequence[Change], sheet: Sheet, vocabulary: Vocabulary
) -> dict[int, str]:
    """Skills that no rule, list or gear uses, and tests and conditions that nothing provides."""
    used = {key(change.value) for change in changes if change.field == "test"}
    used |= {key(sheet.skill_for(weapon)) for weapon in sheet.weapons}
    had = {key(name) for name, _ in (*sheet.skills, *sheet.attributes)}
    unknown = {}
    for at, change in enumerate(changes):
        if change.forced:
            continue
        if change.field in ("skills", "attributes") and change.made_up:
            if key(change.value.name) not in used:
                unknown[at] = UNKNOWN_SKILL
        elif change.field == "test" and key(change.value) not in had | vocabulary.skills:
            unknown[at] = UNKNOWN_SKILL
        elif change.field == "condition" and key(change.value) not in vocabulary.conditions:
            unknown[at] = UNKNOWN_CONDITION
    return unknown
