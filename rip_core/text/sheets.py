"""The changes that a stat line's parts make, and the sheet that is built from them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from rip_core.rules.bodies import BODY_PLANS
from rip_core.rules.equipment import Weapon
from rip_core.rules.records import Refusal, read, write
from rip_core.rules.sheet import Sheet
from rip_core.rules.things import thing_key
from rip_core.rules.traits import Traits
from rip_core.text import marks
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import key

MOST_ATTACKS = 8
GEAR_FIELDS = ("weapons", "armour", "powers")  # a line's list replaces the starting sheet's
_NAMED_ROWS = ("skills", "attributes", "resistances", "counters")
_WORD_LISTS = ("immune", "vulnerable", "spells")  # a line adds to the starting sheet's
_RECORDS = {field: record for record in (Sheet, Traits) for field in record._fields}


class Change(NamedTuple):
    """One thing that a part says, between `start` and `end` in that part's text.

    `field` is a field of a sheet or of its traits. For a list, `value` is one more entry, or None
    to empty it. The other fields are:

    | `base` | The sheet to start from, or None for a blank one |
    | `hidden` | Whether the creature arrives hidden |
    | `zone` | The name of the zone where it arrives |
    | `aside`, `alternative` | Text for the notes |
    | `place`, `test`, `condition` | A name that gear refers to, which is checked |
    | `unread` | A figure in brackets that is not understood |
    """

    field: str
    value: Any = None
    start: int = 0
    end: int = 0
    made_up: bool = False  # it holds a made-up name, such as a new weapon's name
    forced: bool = False  # in quotes, or after a word such as "skill", so it is not checked


Changes = list[Change]


@lru_cache(maxsize=1_024)
def fits(record: Any, field: str, value: object) -> bool:
    """Whether a value is within the limits of a record's field."""
    try:
        read(write(value), record.__annotations__[field])
    except Refusal:
        return False
    return True


def build(
    start: Sheet, changes: Sequence[Change], vocabulary: Vocabulary
) -> tuple[Sheet, dict[int, str]]:
    """Apply the valid changes to a sheet. Also gives the reason to mark any, by position."""
    problems = _refused(changes)
    said = {change.field: change.value for at, change in enumerate(changes) if at not in problems}
    places, missing = BODY_PLANS[said.get("body_plan", start.body_plan)].places, set()
    for at, change in enumerate(changes):
        is_place = change.field in ("place", "weak_spot") and not change.forced
        # A formless body has one place, so there is no doubt which is meant.
        if is_place and change.value not in places and len(places) > 1:
            problems[at] = marks.NO_SUCH_PLACE
            missing.add(change.value)
    fields = start._asdict() | start.traits._asdict()
    fields |= {field: () for field in GEAR_FIELDS if field in said}
    for at, change in enumerate(changes):
        if at not in problems and change.field in _RECORDS:
            value = _new_value(fields[change.field], change, missing)
            limits = get_args(_RECORDS[change.field].__annotations__[change.field])
            if isinstance(value, tuple) and len(value) > limits[1].high:
                problems[at] = marks.NO_ROOM
            else:
                fields[change.field] = value
    if "weapons" in said:
        alone = {c.value.name for c in changes if c.field == "weapons" and c.forced}
        fields["weapons"] = _with_attacks_each(fields["weapons"], alone)
    fields["traits"] = Traits(*map(fields.pop, Traits._fields))
    sheet = Sheet(**fields)
    return sheet, _unknown_names(changes, sheet, vocabulary) | problems


def _refused(changes: Sequence[Change]) -> dict[int, str]:
    """The changes that are out of range or contradict an earlier one, by position."""
    problems: dict[int, str] = {}
    claims: dict[object, object] = {}
    for at, change in enumerate(changes):
        if change.field == "unread" or not _is_in_range(change):
            problems[at] = marks.NOT_UNDERSTOOD
        elif change.field in _RECORDS or change.field in ("base", "hidden", "zone"):
            subject, claim = _claim(change)
            if claims.setdefault(subject, claim) != claim:
                problems[at] = marks.CONTRADICTS
    return problems


def _is_in_range(change: Change) -> bool:
    field, value, record = change.field, change.value, _RECORDS.get(change.field)
    if not record or value is None:
        return True
    return fits(
        record, field, (value,) if field in (*GEAR_FIELDS, *_NAMED_ROWS, *_WORD_LISTS) else value
    )


def _row_key(field: str, name: str) -> str:
    return thing_key(name) if field == "counters" else key(name)


def _claim(change: Change) -> tuple[object, object]:
    """What a change is about, and what it says of that."""
    field, value = change.field, change.value
    if field in GEAR_FIELDS:
        return field, value is None  # only "no weapons" contradicts a weapon
    if field in _NAMED_ROWS:
        return (field, _row_key(field, value.name)), value._replace(name="")
    return (field, value) if field in _WORD_LISTS else field, value


def _new_value(old: Any, change: Change, missing_places: set[str]) -> object:
    field, new = change.field, change.value
    if field in _NAMED_ROWS:
        name = _row_key(field, new.name)
        return (*(row for row in old if _row_key(field, row.name) != name), new)
    if field in _WORD_LISTS:
        return () if new is None else tuple(dict.fromkeys((*old, new)))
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
                unknown[at] = marks.UNKNOWN_SKILL
        elif change.field == "test" and key(change.value) not in had | vocabulary.skills:
            unknown[at] = marks.UNKNOWN_SKILL
        elif change.field == "condition" and key(change.value) not in vocabulary.conditions:
            unknown[at] = marks.UNKNOWN_CONDITION
    return unknown
