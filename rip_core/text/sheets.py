"""Builds a sheet from the changes that its parts make, and finds those that cannot stand."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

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


class Built(NamedTuple):
    sheet: Sheet
    hidden: bool
    problems: dict[int, str]  # a mark's reason, by the position of the change


def build(start: Sheet, changes: Sequence[Change], vocabulary: Vocabulary) -> Built:
    problems = _refused(changes)
    sheet = start
    for change in _accepted(changes, problems, "body_plan"):
        sheet = sheet._replace(body_plan=change.value)
    places, missing = sheet.plan.places, set()
    for at, change in enumerate(changes):
        is_place = change.field in ("place", "weak_spot") and not change.insisted
        # A formless body has one place, so there is no doubt which is meant.
        if is_place and change.value not in places and len(places) > 1:
            problems[at] = NO_SUCH_PLACE
            missing.add(change.value)
    emptied = {change.field for change in _accepted(changes, problems, *GEAR_FIELDS)}
    no_gear: dict[str, Any] = dict.fromkeys(emptied, ())
    sheet = sheet._replace(**no_gear)
    for at, change in enumerate(changes):
        if at not in problems and (record := _record_with(change.field)):
            value = _new_value(getattr(_part_of(sheet, record), change.field), change, missing)
            if isinstance(value, tuple) and len(value) > _room(record, change.field):
                problems[at] = NO_ROOM
            else:
                sheet = _with_field(sheet, change.field, value)
    if "weapons" in emptied:
        alone = {c.value.name for c in _accepted(changes, problems, "weapons") if c.insisted}
        sheet = sheet._replace(weapons=_sharing_the_turn(sheet.weapons, alone))
    hidden = any(change.value for change in _accepted(changes, problems, "hidden"))
    return Built(sheet, hidden, _unknown_names(changes, sheet, vocabulary) | problems)


def _accepted(changes: Sequence[Change], problems: dict[int, str], *fields: str) -> list[Change]:
    return [c for at, c in enumerate(changes) if c.field in fields and at not in problems]


def _record_with(field: str) -> Any:
    return Traits if field in Traits._fields else Sheet if field in Sheet._fields else None


def _part_of(sheet: Sheet, record: type) -> Sheet | Traits:
    return sheet.traits if record is Traits else sheet


def _room(record: Any, field: str) -> int:
    length: int = get_args(record.__annotations__[field])[1].high
    return length


def _with_field(sheet: Sheet, field: str, value: object) -> Sheet:
    fields: dict[str, Any] = {field: value}
    if field in Traits._fields:
        fields = {"traits": sheet.traits._replace(**fields)}
    return sheet._replace(**fields)


def _refused(changes: Sequence[Change]) -> dict[int, str]:
    """The changes that are out of range, or that say otherwise than an earlier one."""
    problems: dict[int, str] = {}
    claims: dict[object, object] = {}
    for at, change in enumerate(changes):
        if change.field == "unread" or not _is_in_range(change):
            problems[at] = NOT_UNDERSTOOD
        elif _record_with(change.field) or change.field in ("base", "hidden"):
            subject, claim = _claim(change)
            if claims.setdefault(subject, claim) != claim:
                problems[at] = CONTRADICTS
    return problems


def _is_in_range(change: Change) -> bool:
    field, value, record = change.field, change.value, _record_with(change.field)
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
        return (field, key(value.name)), value[1:]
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
    if field == "weapons" and not (new.parries or new.ranged or change.insisted):
        for at, twin in enumerate(old):  # "bite, claw, claw"
            if twin._replace(per_turn=0) == new and twin.per_turn < MOST_ATTACKS:
                both = twin._replace(per_turn=max(1, twin.per_turn) + 1)
                return (*old[:at], both, *old[at + 1 :])
    return (*old, new)


def _sharing_the_turn(weapons: tuple[Weapon, ...], alone: set[str]) -> tuple[Weapon, ...]:
    """In "bite, claw x2" the bite is one of the turn's attacks too."""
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
        if change.insisted:
            continue
        if change.field in ("skills", "attributes") and change.coined:
            if key(change.value.name) not in used:
                unknown[at] = UNKNOWN_SKILL
        elif change.field == "test" and key(change.value) not in had | vocabulary.skills:
            unknown[at] = UNKNOWN_SKILL
        elif change.field == "condition" and key(change.value) not in vocabulary.conditions:
            unknown[at] = UNKNOWN_CONDITION
    return unknown
