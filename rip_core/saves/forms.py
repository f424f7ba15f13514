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
from rip_core.saves.reading import Data, as_record, inside, read, read_each
from rip_core.saves.versions import check_version

Owner = TypeVar("Owner", Sheet, Rules)
GEAR = ("weapons", "armour")
_SHEETS_CACHED = 500
GEAR_EDITION = 1  # equipment given by name alone is this edition's, whatever the house rules


@cache
def _listed(key: str) -> dict[str, Weapon | Armour]:
    return {item.name: item for item in getattr(default_rules(GEAR_EDITION), key)}


def _with_gear_named(data: Data, owner: Sheet | Rules) -> Data:
    """Shorten each weapon or piece of armour that is exactly as listed to its name."""
    for key in GEAR:
        if key in data:
            listed = _listed(key)
            data[key] = [
                item.name if listed.get(item.name) == item else written
                for item, written in zip(getattr(owner, key), data[key], strict=True)
            ]
    return data


def _with_placeholder_gear(data: object) -> Data:
    """Turn gear stored by name into a minimal record, for `_with_listed_gear` to replace."""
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
    changes = _with_placeholder_gear(data)
    number = check_version(changes.pop("edition", None), "edition", EDITION)
    usual = default_rules(number)
    if not changes:
        return usual
    rules = _with_listed_gear(read(write(usual) | changes, Rules), as_record(data))
    check_tables(rules)
    rules = with_row_ids(rules)
    return _with_level_bonuses(rules) if number == 1 else rules


def _with_level_bonuses(rules: Rules) -> Rules:
    """Give edition 1's medical skills a level bonus: a fifth of the daily rate, as is usual."""
    rows = (row._replace(level_bonus=min(99, row.heals // 5)) for row in rules.medicine)
    return rules._replace(medicine=tuple(rows))


def write_sheet(sheet: Sheet) -> Data:
    return _with_gear_named(write(sheet), sheet)


def read_sheet(data: object) -> Sheet:
    return _with_listed_gear(read(_with_placeholder_gear(data), Sheet), as_record(data))


def write_creature(creature: Creature) -> Data:
    data: Data = write(creature.in_mob(0))  # `write_fields` lists the mobs
    _with_gear_named(data["sheet"], creature.sheet)
    return data


_sheet_cache: dict[str, Sheet] = {}


def _read_unnamed_sheet(fields: Data) -> Sheet:
    """Read a sheet without its name and side. Many creatures share one, so it is cached."""
    unnamed = fields | {"name": "?", "side": "foes"}
    key = repr(unnamed)  # unlike ==, it tells true from 1
    if key not in _sheet_cache:
        if len(_sheet_cache) == _SHEETS_CACHED:
            _sheet_cache.clear()
        _sheet_cache[key] = read_sheet(unnamed)
    return _sheet_cache[key]


def read_creature(data: object) -> Creature:
    fields = as_record(data)
    with inside("sheet"):
        sheet = as_record(fields.get("sheet"))
        unnamed = _read_unnamed_sheet(sheet)
    own = {key: sheet[key] for key in ("name", "side") if key in sheet}
    creature = read(fields | {"sheet": own}, Creature)
    named = unnamed._replace(name=creature.sheet.name, side=creature.sheet.side)
    return creature._replace(sheet=named)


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
    """Link a creature's gear to the rows of the lists. Formats 1 and 2 stored no such ids."""
    sheet = identified(creature.sheet, rules)
    return creature if sheet is creature.sheet else creature._replace(sheet=sheet)


def write_encounter(encounter: Encounter) -> Data:
    creatures = [write_creature(creature) for creature in encounter.creatures]
    return write_fields(encounter) | {"rules": write_rules(encounter.rules), "creatures": creatures}


def read_encounter(data: object) -> Encounter:
    """Read and check an untrusted encounter. A `Refusal` names the first fault."""
    if not isinstance(data, dict):
        raise Refusal("There is no encounter in this.")
    with inside("rules"):
        rules = read_rules(data.get("rules"))
    creatures = read_each(data.get("creatures"), "creatures", read_creature, MAX_CREATURES)
    encounter = read_fields(data, rules, creatures)
    check_encounter(encounter)
    return encounter
