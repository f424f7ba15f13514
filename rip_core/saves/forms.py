"""The stored form of rules, sheets, creatures and encounters, as plain data."""

from functools import cache
from typing import TypeVar

from rip_core.fight import Creature, Encounter
from rip_core.fight.state.checks import check_encounter
from rip_core.rules import EDITION, Armour, Refusal, Rules, Sheet, Weapon, default_rules
from rip_core.rules.house import check_tables
from rip_core.rules.lists import identified, with_row_ids
from rip_core.rules.records import write
from rip_core.rules.terms import MAX_CREATURES
from rip_core.saves.mobs import read_mobs, write_mobs
from rip_core.saves.reading import Data, as_record, inside, read, reading_each
from rip_core.saves.versions import check_version
from rip_core.work import Work, in_batches

Owner = TypeVar("Owner", Sheet, Rules)
GEAR = ("weapons", "armour")
BATCH = 25  # creatures that are read or written between pauses
_KINDS_KEPT = 500
GEAR_EDITION = 1  # equipment given by name alone is this edition's, whatever the house rules


@cache
def _listed(key: str) -> dict[str, Weapon | Armour]:
    return {item.name: item for item in getattr(default_rules(GEAR_EDITION), key)}


def _with_gear_named(data: Data, owner: Sheet | Rules) -> Data:
    for key in GEAR:
        if key in data:
            listed = _listed(key)
            data[key] = [
                item.name if listed.get(item.name) == item else written
                for item, written in zip(getattr(owner, key), data[key], strict=True)
            ]
    return data


def _with_stand_ins(data: object) -> Data:
    """Turn each name into the least record that reads, for `_with_listed_gear` to replace."""
    fields = dict(as_record(data))
    for key in GEAR:
        if isinstance(fields.get(key), list):
            items = fields[key] = list(fields[key])
            for at, item in enumerate(items):
                if isinstance(item, str):
                    if item not in _listed(key):
                        raise Refusal(f"“{item[:80]}” is not in the lists", f"{key}[{at}]")
                    items[at] = {"name": item}
    return fields


def _with_listed_gear(owner: Owner, data: Data) -> Owner:
    gear: Data = {
        key: tuple(
            _listed(key)[item] if isinstance(item, str) else found
            for item, found in zip(data[key], getattr(owner, key), strict=True)
        )
        for key in GEAR
        if key in data
    }
    return owner._replace(**gear)


def write_rules(rules: Rules) -> Data:
    """The edition, and each setting that differs from it."""
    usual = default_rules()
    if rules == usual:
        return {"edition": EDITION}
    changes = {k: v for k, v in write(rules).items() if getattr(rules, k) != getattr(usual, k)}
    return {"edition": EDITION, **_with_gear_named(changes, rules)}


def read_rules(data: object) -> Rules:
    changes = _with_stand_ins(data)
    number = check_version(changes.pop("edition", None), "edition", EDITION)
    usual = default_rules(number)
    if not changes:
        return usual
    rules = _with_listed_gear(read(write(usual) | changes, Rules), as_record(data))
    check_tables(rules)
    rules = with_row_ids(rules)
    return _with_level_bonuses(rules) if number == 1 else rules


def _with_level_bonuses(rules: Rules) -> Rules:
    """Edition 1's medical skills had none. The usual ones are a fifth of the daily rate."""
    rows = (row._replace(level_bonus=min(99, row.heals // 5)) for row in rules.medicine)
    return rules._replace(medicine=tuple(rows))


def write_sheet(sheet: Sheet) -> Data:
    return _with_gear_named(write(sheet), sheet)


def read_sheet(data: object) -> Sheet:
    return _with_listed_gear(read(_with_stand_ins(data), Sheet), as_record(data))


def write_creature(creature: Creature) -> Data:
    data: Data = write(creature.in_mob(0))  # `write_fields` lists the mobs
    _with_gear_named(data["sheet"], creature.sheet)
    return data


_kinds: dict[str, Sheet] = {}


def _read_kind(fields: Data) -> Sheet:
    """A sheet but for its name and side. Most creatures share one with others, so it is kept."""
    unnamed = fields | {"name": "?", "side": "foes"}
    key = repr(unnamed)  # unlike ==, it tells true from 1
    if key not in _kinds:
        if len(_kinds) == _KINDS_KEPT:
            _kinds.clear()
        _kinds[key] = read_sheet(unnamed)
    return _kinds[key]


def read_creature(data: object) -> Creature:
    fields = as_record(data)
    with inside("sheet"):
        sheet = as_record(fields.get("sheet"))
        kind = _read_kind(sheet)
    own = {key: sheet[key] for key in ("name", "side") if key in sheet}
    creature = read(fields | {"sheet": own}, Creature)
    return creature._replace(sheet=Sheet(creature.sheet.name, creature.sheet.side, *kind[2:]))


def write_fields(encounter: Encounter) -> Data:
    """All of an encounter but its rules and creatures."""
    defaults = Encounter._field_defaults
    return {
        key: write(value)
        for key, value in encounter._asdict().items()
        if key not in ("rules", "creatures") and value != defaults.get(key)
    } | {"mobs": write_mobs(encounter.creatures)}


def read_fields(data: Data, rules: Rules, creatures: tuple[Creature, ...]) -> Encounter:
    kinds = Encounter.__annotations__
    if "name" not in data:
        raise Refusal("is missing", "name")
    with inside("mobs"):
        creatures = read_mobs(data.get("mobs"), creatures)
    fields = {}
    for key, value in data.items():
        with inside(key[:80]):
            if key not in kinds and key != "mobs":
                raise Refusal("is not part of an encounter")
            if key not in ("rules", "creatures", "mobs"):
                fields[key] = read(value, kinds[key])
    creatures = tuple(_with_gear_ids(creature, rules) for creature in creatures)
    return Encounter(rules=rules, creatures=creatures, **fields)


def _with_gear_ids(creature: Creature, rules: Rules) -> Creature:
    """Formats 1 and 2 stored none."""
    sheet = identified(creature.sheet, rules)
    return creature if sheet is creature.sheet else creature._replace(sheet=sheet)


def writing_encounter(encounter: Encounter) -> Work[Data]:
    creatures = yield from in_batches(encounter.creatures, write_creature, BATCH)
    return write_fields(encounter) | {"rules": write_rules(encounter.rules), "creatures": creatures}


def reading_encounter(data: object) -> Work[Encounter]:
    """An encounter from anywhere, or a `Refusal` that names the first bad place."""
    if not isinstance(data, dict):
        raise Refusal("There is no encounter in this.")
    with inside("rules"):
        rules = read_rules(data.get("rules"))
    creatures = yield from reading_each(
        data.get("creatures"), "creatures", read_creature, MAX_CREATURES, BATCH
    )
    encounter = read_fields(data, rules, creatures)
    check_encounter(encounter)
    return encounter
