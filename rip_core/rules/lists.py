"""Keeping listed things in line with the house lists: weapons, armour, conditions and spells.

Each row of a list has an id, `listed`, which no edit changes. A carried item has its row's id, and
follows the row in every field where the two agreed. A condition or a spell is referred to
by its name, which changes wherever it is used.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count
from typing import Any, TypeVar

from rip_core.rules.equipment import Armour, Blow, Power, Weapon
from rip_core.rules.names import marked, name_key
from rip_core.rules.records import fields_except
from rip_core.rules.rulebook import LISTS, UNARMED, Rules, default_rules
from rip_core.rules.sheet import Sheet
from rip_core.rules.spells import Spell
from rip_core.rules.tables import ConditionKind
from rip_core.rules.things import Pack

Gear = TypeVar("Gear", Weapon, Armour)
Carried = TypeVar("Carried", Weapon, Armour, Blow)
ListItem = TypeVar("ListItem", Weapon, Armour, ConditionKind, Spell)
Named = TypeVar("Named", ConditionKind, Spell)
Inflicting = TypeVar("Inflicting", Weapon, Power)
NewNames = Mapping[str, str]  # by the `name_key` of the old name

# What a carrier adds to a listed weapon without making it another one.
_ADDITIONS = ("per_turn", "needs", "rider", "poison", "poison_strength", "spends")
_ID_IN_JSON = re.compile(r', ?"listed": ?"(?:[^"\\]|\\.)*"')
_LIKENESSES: tuple[Callable[[Any], object], ...] = (
    lambda row: row,
    lambda row: getattr(row, "listed", "") or row,
    lambda row: getattr(row, row._fields[0]),  # its name
    lambda row: fields_except(type(row), row._fields[0], "listed")(row),  # its figures
    lambda _: None,  # a guess
)


def successors(old: Sequence[Any], new: Sequence[Any], *, guess: bool = False) -> dict[int, int]:
    """Map each old position to the new one with an equal record, or the same id, name or figures.

    A record's first field is its name. With `guess`, those left over are paired off in order.
    """
    found: dict[int, int] = {}
    free = list(range(len(new)))
    for likeness in _LIKENESSES if guess else _LIKENESSES[:-1]:
        for was, row in enumerate(old):
            if was not in found:
                alike = [at for at in free if likeness(new[at]) == likeness(row)]
                if alike:
                    found[was] = was if was in alike else alike[0]
                    free.remove(found[was])
    return found


def with_row_ids(rules: Rules, before: Rules | None = None) -> Rules:
    """The rules with an id of its own on every row. `before` is what they were edited from."""
    before = before or rules.usual
    lists: dict[str, Any] = {
        name: _with_row_ids(getattr(rules, name), getattr(before, name)) for name in LISTS
    }
    # Before rows had ids, a first weapon that could not parry or shoot was the bare hands.
    first, *others = lists["weapons"]
    taken = {row.listed for row in (*others, *default_rules().weapons)}
    could_be_hands = not (rules.weapons[0].listed or first.parries or first.ranged)
    if could_be_hands and first.listed not in taken and not _row(UNARMED, others):
        lists["weapons"] = (first._replace(listed=UNARMED), *others)
    changed = rules._replace(**lists)
    return rules if changed == rules else changed


def _with_row_ids(rows: tuple[ListItem, ...], before: tuple[ListItem, ...]) -> tuple[ListItem, ...]:
    ids = [row.listed for row in rows]
    if all(ids) and len(set(ids)) == len(ids):
        return rows
    # A row that was copied shares its id. The original is the one that kept its name.
    names = {row.listed: row.name for row in before}
    found: dict[int, str] = {}
    for at in sorted(range(len(rows)), key=lambda at: rows[at].name != names.get(ids[at])):
        if ids[at] and ids[at] not in found.values():
            found[at] = ids[at]
    lost = [row for row in before if row.listed not in found.values()]
    without_id = [at for at in range(len(rows)) if at not in found]
    for was, at in successors(lost, [rows[at] for at in without_id]).items():
        found[without_id[at]] = lost[was].listed
    for at, row in enumerate(rows):
        if at not in found:
            choices = chain([row.name], (marked(row.name, str(number)) for number in count(2)))
            found[at] = next(choice for choice in choices if choice not in found.values())
    return tuple(row._replace(listed=found[at]) for at, row in enumerate(rows))


def without_ids(json_text: str) -> str:
    """JSON without the rows' ids, as it was before they had any, so that stored checksums match."""
    return _ID_IN_JSON.sub("", json_text)


def revised(new: Rules, old: Rules) -> Rules:
    """The edited rules, with an id on every row, and following any renamed condition."""
    new = with_row_ids(new, old)
    names = renamed_conditions(old, new)
    if names and new.weapons == old.weapons:
        new = new._replace(weapons=tuple(_renamed(weapon, names) for weapon in new.weapons))
    if names and new.spells == old.spells:
        spells = (
            s._replace(condition=new_name(s.condition, names), ends=new_name(s.ends, names))
            for s in new.spells
        )
        new = new._replace(spells=tuple(spells))
    return new


def renamed_conditions(old: Rules, new: Rules) -> NewNames:
    """The name that each renamed condition now has."""
    return _renamed_rows(old.condition_list, new.condition_list)


def renamed_spells(old: Rules, new: Rules) -> NewNames:
    """The name that each renamed spell now has."""
    return _renamed_rows(old.spells, new.spells)


def new_name(name: str, names: NewNames) -> str:
    return names.get(name_key(name), name)


def _renamed_rows(old: tuple[Named, ...], new: tuple[Named, ...]) -> NewNames:
    if old == new:
        return {}
    now = {row.listed: row.name for row in new}
    # A name that was not on the old list may still be the one that a row started with.
    ids = {name_key(listed): listed for listed in now}
    ids |= {name_key(row.name): row.listed for row in (*new, *old)}
    same = {name_key(row.name) for row in old if row.name == now.get(row.listed)}
    return {key: now[row] for key, row in ids.items() if row in now and key not in same}


def _renamed(attack: Inflicting, names: NewNames) -> Inflicting:
    rider = attack.rider
    if rider and rider.kind == "condition" and name_key(rider.name) in names:
        attack = attack._replace(rider=rider._replace(name=names[name_key(rider.name)]))
    if isinstance(attack, Power) and name_key(attack.condition) in names:
        return attack._replace(condition=names[name_key(attack.condition)])
    return attack


def identified(sheet: Sheet, rules: Rules) -> Sheet:
    """The sheet with an id on any gear that lacks one, but has a row's name and figures."""
    weapons = tuple(_identified(weapon, rules.weapons) for weapon in sheet.weapons)
    armour = tuple(_identified(piece, rules.armour) for piece in sheet.armour)
    if (weapons, armour) == (sheet.weapons, sheet.armour):
        return sheet
    return sheet._replace(weapons=weapons, armour=armour)


def _identified(item: Gear, rows: Sequence[Gear]) -> Gear:
    row = None if item.listed else _row_of(item, rows)
    return item._replace(listed=row.listed) if row else item


def _row(listed: str, rows: Sequence[Gear]) -> Gear | None:
    return next((row for row in rows if row.listed == listed), None)


def _row_of(item: Gear, rows: Sequence[Gear]) -> Gear | None:
    if item.listed:
        return _row(item.listed, rows)
    return next((r for r in rows if r.name == item.name and _figures(r) == _figures(item)), None)


def _figures(item: Gear) -> Gear:
    """The item with no name, id or additions."""
    usual = {field: value for field, value in item._field_defaults.items() if field in _ADDITIONS}
    return item._replace(name="", listed="", **usual)


def _followed(item: Gear, was: Gear, now: Gear) -> Gear:
    """The item after its row has changed. One with its own name and figures is left alone."""
    fields = ("blows",) if isinstance(item, Weapon) else ("stop", "padding", "reduction")
    if item.name != was.name and any(getattr(item, f) != getattr(was, f) for f in fields):
        return item
    followed = _with_own_fields(item, was, now)._replace(listed=now.listed)
    if isinstance(item, Weapon) and len(item.blows) == len(was.blows) == len(now.blows):
        return followed._replace(blows=tuple(map(_with_own_blow, item.blows, was.blows, now.blows)))
    return followed


def _with_own_fields(item: Carried, was: Carried, now: Carried) -> Carried:
    own = {name: value for name, value in item._asdict().items() if value != getattr(was, name)}
    return now._replace(**own)


def _with_own_blow(blow: Blow, was: Blow, now: Blow) -> Blow:
    """The blow after its row has changed. Figures are not mixed across kinds of blow."""
    if blow == was or blow.kind == was.kind == now.kind:
        return _with_own_fields(blow, was, now)
    return blow


def relisted(sheet: Sheet, old: Rules, new: Rules) -> Sheet:
    """A sheet that was made under the `old` rules, with listed things as the `new` have them."""
    if names := renamed_spells(old, new):
        spells = dict.fromkeys(new_name(name, names) for name in sheet.spells)
        sheet = sheet._replace(spells=tuple(spells))
    return sheet._replace(
        weapons=tuple(
            _with_same_skill(sheet, weapon, relisted_item(weapon, old, new))
            for weapon in sheet.weapons
        ),
        armour=tuple(relisted_item(piece, old, new) for piece in sheet.armour),
        counters=relisted_things(sheet.counters, old, new),
        powers=tuple(_renamed(power, renamed_conditions(old, new)) for power in sheet.powers),
    )


def relisted_things(pack: Pack, old: Rules, new: Rules) -> Pack:
    """A pack with its weapons, armour and uses as the `new` rules list them."""
    spells = renamed_spells(old, new) if pack else {}
    return tuple(
        thing._replace(
            use=new_name(thing.spell, spells) if name_key(thing.spell) in spells else thing.use,
            weapon=thing.weapon and relisted_item(thing.weapon, old, new),
            armour=thing.armour and relisted_item(thing.armour, old, new),
        )
        for thing in pack
    )


def _with_same_skill(sheet: Sheet, was: Weapon, now: Weapon) -> Weapon:
    """The renamed weapon, still used with the skill that was named after its old name."""
    if now.name == was.name:
        return now
    skill = sheet.skill_for(was)
    return now if skill in (was.skill, sheet.skill_for(now)) else now._replace(skill=skill)


def _rows_for(item: Gear, rules: Rules) -> tuple[Gear, ...]:
    return rules.weapons if isinstance(item, Weapon) else rules.armour


def relisted_item(item: Gear, old: Rules, new: Rules) -> Gear:
    """A weapon or a piece of armour as the `new` rules list it. One that they lack is unchanged."""
    was = None
    if _rows_for(item, old) != _rows_for(item, new):
        # One that an earlier release left behind still has the default figures.
        was = _row_of(item, _rows_for(item, old)) or _row_of(item, _rows_for(item, old.usual))
    if isinstance(item, Weapon) and item.rider:
        names = renamed_conditions(old, new)
        item, was = _renamed(item, names), was and _renamed(was, names)
    if was and (now := _row(was.listed, _rows_for(item, new))):
        return _followed(item, was, now)
    return _identified(item, _rows_for(item, new))


def to_library(sheet: Sheet, rules: Rules) -> Sheet:
    """A sheet with its gear under the default lists, as the library keeps it."""

    def kept(item: Gear) -> Gear:
        row = _row_of(item, _rows_for(item, rules))
        # No default row would be there to tell its own figures from the list's.
        if row and _was_added_by_the_house(item) and _figures(item) != _figures(row):
            return item._replace(listed="")
        return item

    return with_each_item(relisted(sheet, rules, default_rules()), kept)


def from_library(sheet: Sheet, rules: Rules) -> Sheet:
    """A sheet of the library or the bestiary, under these house rules."""

    def brought(item: Gear) -> Gear:
        if _was_added_by_the_house(item) and (row := _row_of(item, _rows_for(item, rules))):
            return _followed(item, _figures(item)._replace(name=item.listed), row)
        return item

    return with_each_item(relisted(sheet, default_rules(), rules), brought)


def _was_added_by_the_house(item: Gear) -> bool:
    return bool(item.listed) and not _row(item.listed, _rows_for(item, default_rules()))


def with_each_item(sheet: Sheet, change: Callable[[Any], Any]) -> Sheet:
    return sheet._replace(
        weapons=tuple(map(change, sheet.weapons)), armour=tuple(map(change, sheet.armour))
    )
