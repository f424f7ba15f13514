"""The stored form of rules, sheets, creatures and encounters, as plain data."""

import json
from functools import cache, lru_cache
from itertools import zip_longest
from typing import TypeVar

from rip_core.fight import Creature, Encounter
from rip_core.fight.mobs import grouped_by_likeness
from rip_core.fight.state.checks import check_encounter
from rip_core.rules import EDITION, Armour, Refusal, Rules, Sheet, Weapon, default_rules
from rip_core.rules.consistency import require
from rip_core.rules.house.checks import check_tables
from rip_core.rules.house.editions import changes_in
from rip_core.rules.lists import identified, with_row_ids
from rip_core.rules.records import write
from rip_core.rules.terms import MAX_CREATURES, Count, Id
from rip_core.rules.things import HERBS, MOST_OF_A_THING, count_of, with_count
from rip_core.saves.reading import Data, as_record, inside, read, read_each
from rip_core.saves.versions import check_version

Owner = TypeVar("Owner", Sheet, Rules)
GEAR = ("weapons", "armour")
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
    changes = {setting: write(value) for setting, value in changes_in(rules).items()}
    return {"edition": rules.edition, **_with_gear_named(changes, rules)}


def read_rules(data: object) -> Rules:
    changes = _with_placeholder_gear(data)
    number = check_version(changes.pop("edition", None), "edition", EDITION)
    usual = default_rules(number)
    if not changes:
        return usual
    for setting, value in changes.items():
        with inside(setting[:80]):
            require(setting in Rules._fields, "is not a house rule that RIP Table knows", "")
            changes[setting] = read(value, Rules.__annotations__[setting])
    rules = _with_listed_gear(usual._replace(**changes), as_record(data))
    check_tables(rules)
    rules = with_row_ids(rules)
    if number == 1:  # its medical skills had no level bonus: give a fifth of the daily rate
        rows = (row._replace(level_bonus=min(99, row.heals // 5)) for row in rules.medicine)
        return rules._replace(medicine=tuple(rows))
    return rules


def write_sheet(sheet: Sheet) -> Data:
    return _with_gear_named(write(sheet), sheet)


def read_sheet(data: object) -> Sheet:
    return _with_listed_gear(read(_with_placeholder_gear(data), Sheet), as_record(data))


def write_creature(creature: Creature) -> Data:
    data: Data = write(creature.in_mob(0))  # `write_fields` lists the mobs
    _with_gear_named(data["sheet"], creature.sheet)
    return data


@lru_cache(maxsize=500)
def _read_shared_sheet(text: str) -> Sheet:
    """Read a sheet from JSON. Many creatures differ only in name and side, so it is cached."""
    return read_sheet(json.loads(text))


def read_creature(data: object) -> Creature:
    fields = as_record(data)
    with inside("sheet"):
        sheet = as_record(fields.get("sheet"))
        unnamed = _read_shared_sheet(json.dumps(sheet | {"name": "?", "side": "foes"}))
    own = {key: sheet[key] for key in ("name", "side") if key in sheet}
    creature = read(fields | {"sheet": own}, Creature)
    named = unnamed._replace(name=creature.sheet.name, side=creature.sheet.side)
    return creature._replace(sheet=named)


def _write_mobs(creatures: tuple[Creature, ...]) -> list[int]:
    """The id of each creature's mob, in turn order, up to the last creature that is in one."""
    ids = [creature.mob for creature in creatures]
    while ids and not ids[-1]:
        ids.pop()
    return ids


def _read_mobs(data: object, creatures: tuple[Creature, ...]) -> tuple[Creature, ...]:
    """The creatures, each with its mob. Formats 1 and 2 had no list: alike neighbours are one."""
    if data is None:
        return grouped_by_likeness(creatures)
    ids = read(data, tuple[Id, ...])
    require(len(ids) <= len(creatures), "must not have more entries than there are creatures", "")
    return tuple(one.in_mob(mob or 0) for one, mob in zip_longest(creatures, ids))


def write_fields(encounter: Encounter) -> Data:
    """All of an encounter but its rules and creatures. An undo delta restores these as a whole."""
    defaults = Encounter._field_defaults
    return {
        key: write(value)
        for key, value in encounter._asdict().items()
        if key not in ("rules", "creatures") and value != defaults.get(key)
    } | {"mobs": _write_mobs(encounter.creatures)}


def read_fields(data: Data, rules: Rules, creatures: tuple[Creature, ...]) -> Encounter:
    kinds = Encounter.__annotations__
    require("name" in data, "is missing", "name")
    with inside("mobs"):
        creatures = _read_mobs(data.get("mobs"), creatures)
    fields = {}
    for key, value in data.items():
        with inside(key[:80]):
            require(key in (*kinds, "mobs", HERBS), "is not part of an encounter", "")
            if key not in ("rules", "creatures", "mobs"):
                fields[key] = read(value, kinds.get(key, Count))
    if herbs := fields.pop(HERBS, 0):  # formats 1 and 2 kept them apart from the party's pack
        pack = fields.get("counters", ())
        herbs = min(MOST_OF_A_THING, herbs + count_of(pack, HERBS))
        fields["counters"] = with_count(pack, HERBS, herbs)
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
