"""Writes a sheet as the stat line that reads back to it."""

import re
from collections.abc import Iterator
from typing import Any

from rip_core.rules.bodies import HUMANOID
from rip_core.rules.equipment import Armour, Blow, Power, Rider, Weapon
from rip_core.rules.sheet import BASIC_ATTRIBUTES, Sheet
from rip_core.rules.terms import ABILITIES, DAMAGE_CLASSES, DAMAGE_TYPES
from rip_core.rules.things import Pack, Thing
from rip_core.text.figures import FLAGS, NAMES, NUMBERS
from rip_core.text.gear import Gear
from rip_core.text.grammar import has_heading, parse
from rip_core.text.names import Name, read_name
from rip_core.text.parts import Source, TextPart
from rip_core.text.rows import opening, rows_of
from rip_core.text.things import LABEL, read_things
from rip_core.text.vocabulary import (
    CUSTOM,
    SHEET_SWITCHES,
    Vocabulary,
    default_vocabulary,
    usual_blow,
)
from rip_core.text.words import quoted, written


def write_line(sheet: Sheet, vocabulary: Vocabulary, zone: str = "") -> str:
    """A sheet's stat line. It reads back the same even if the vocabulary has that name too."""
    parts = [f"at {written(zone, capital=True)}"] * bool(zone) + list(write_parts(sheet))
    name = written(sheet.name, capital=True)
    found = read_name(name, vocabulary)
    line = f"{name}: extra"  # any part will do
    paragraph = opening([TextPart(line, 0, len(line))], vocabulary)
    rows = [row.name.text for row in rows_of(paragraph, vocabulary)]
    # "Three orcs" would be counted, and "Armour" or "Notes" would go on from the line above.
    if found._replace(base=None) != Name(sheet.name) or rows != [name] or has_heading(line):
        name = quoted(sheet.name)
    elif found.base:
        parts.insert(0, CUSTOM)
    return f"{name}: {', '.join(parts or [CUSTOM])}"


def differences(sheet: Sheet, base: Sheet) -> Iterator[list[str]]:
    """Ways to say how a sheet differs from one to start from. The caller checks them by reading."""
    usual, parts = set(write_parts(base)), list(write_parts(sheet))
    start = ["important"] * (base.extra and not sheet.extra)
    start += ["foes"] * (base.side != sheet.side == "foes")
    # Weapons or armour on a line replace all of the base's.
    weapons = {_item(item, sheet) for item in sheet.weapons}
    for again in (set(), weapons, weapons | {_item(item, sheet) for item in sheet.armour}):
        yield [*start, *(part for part in parts if part in again or part not in usual)]


def write_things(things: Pack, vocabulary: Vocabulary) -> str:
    """The bare list that `read_things` reads back to these."""

    def shortest(thing: Thing) -> str:
        full = _thing(thing, Sheet(""), in_full=True).removeprefix(f"{LABEL}: ")
        for text in (thing.counted, _thing(thing, Sheet("")).removeprefix(f"{LABEL}: ")):
            if (
                Source(text).text == text
                and "\\" not in text
                and read_things(text, vocabulary) == ((thing,), ())
            ):
                return text
        return full

    return ", ".join(map(shortest, things))


def write_parts(sheet: Sheet) -> Iterator[str]:
    """All that a stat line says of a sheet, but for its name."""
    if sheet.side != "foes":
        yield sheet.side
    if sheet.body_plan != HUMANOID.id:
        yield sheet.body_plan
    spot = sheet.traits.weak_spot
    if spot and spot not in sheet.plan.places:
        yield f"weak spot: {quoted(spot)}"
        spot = None
    yield from sheet.traits._replace(weak_spot=spot).in_words()
    yield from (f"{name} {n:+}" for name in BASIC_ATTRIBUTES if (n := getattr(sheet, name)))
    for attribute in sheet.attributes:
        yield _level("attribute", attribute, f"{attribute.level:+}")
    for skill in sheet.skills:
        yield _level("skill", skill, str(skill.level))
    yield from (f"{name} {n}" for name in (*ABILITIES, "earned") if (n := getattr(sheet, name)))
    for name, points in sheet.resistances:
        listed = name in (*DAMAGE_TYPES, *DAMAGE_CLASSES)
        yield f"resists {name if listed else quoted(name)} {points}"
    several = any(weapon.per_turn for weapon in sheet.weapons)
    for at, weapon in enumerate(sheet.weapons):
        again = any(earlier.name == weapon.name for earlier in sheet.weapons[:at])
        yield _item(weapon, sheet, alone=again or (several and not weapon.ranged))
    yield from map(_spell, sheet.spells)
    yield from (_item(power, sheet) for power in sheet.powers)
    yield from (_item(piece, sheet) for piece in sheet.armour)
    yield from (field for field in SHEET_SWITCHES if getattr(sheet, field))
    if sheet.soul is not None:
        yield "soul" if sheet.soul else "no soul"
    yield from (_thing(thing, sheet) for thing in sheet.counters)
    look = ("emblem", "colour", "figure", "calling")
    yield from (f"{f}: {written(text)}" for f in look if (text := getattr(sheet, f)))
    if sheet.notes:
        yield f"notes: {quoted(sheet.notes)}"


def _read_back(text: str) -> tuple[Any, bool]:
    """The value that a part parses to, and whether it parses without a mark."""
    changes = parse(text, default_vocabulary()) or ()
    said = [change for change in changes if change.field not in ("place", "test", "condition")]
    return (said[0].value, not said[0].made_up) if len(said) == 1 else (None, False)


def _spell(name: str) -> str:
    """A spell by its name alone, unless another table could read that as something else."""
    changes = parse(name.lower(), default_vocabulary()) or ()
    is_listed = [(change.field, change.value) for change in changes] == [("spells", name)]
    return name.lower() if is_listed else f"spell {quoted(name)}"


def _level(kind: str, row: tuple[str, int], level: str) -> str:
    name = written(row[0])
    read, is_known = _read_back(f"{name} {level}")
    is_same = is_known and type(read) is type(row) and read == row
    return f"{name} {level}" if is_same else f"{kind} {name} {level}"


def _thing(thing: Thing, sheet: Sheet, *, in_full: bool = False) -> str:
    """The shortest form that reads back the same."""
    texts = {"use": thing.use, "treats": thing.treats, "note": thing.note}
    details = ", ".join(f"{label} {quoted(text)}" for label, text in texts.items() if text)
    details = details and f" ({details})"
    count = f"{thing.left} " * (thing.left != 1)
    names = (
        f"{count}{thing.name}",
        f"1 {thing.name}",
        f"{count}spare {thing.counted.removeprefix(count)}",
    )
    for text in (f"{name}{details}" for name in (*names, f"{LABEL}: {count}{written(thing.name)}")):
        is_one_part = len(TextPart(text, 0, len(text)).split()) == 1
        if not in_full and is_one_part and _read_back(text)[0] == thing:
            return text
    gear = " and".join(f" as {_item(item, sheet)}" for item in (thing.weapon, thing.armour) if item)
    return f"{LABEL}: {thing.left} {quoted(thing.name)}{details}{gear}"


def _item(item: Gear, sheet: Sheet, *, alone: bool = False) -> str:
    """The shortest form that reads back the same."""
    times = f" x{item.per_turn}" if isinstance(item, Weapon) and item.per_turn else ""
    extra = ["alone"] * (alone and not times)
    listed = getattr(item, "listed", "")
    row = default_vocabulary().gear(listed)
    if not (row and type(row) is type(item) and row.listed == listed):
        row = None
    if not row and not isinstance(item, Power):
        item = item._replace(listed="")  # another table's list has no row with this house's id
    based = [f"as {row.name.lower()}"] if row and row.name != item.name else []
    bare = item.name if row and not based else written(item.name, capital=True)
    text = ""
    for name in (bare.lower(), bare, quoted(item.name)):
        for said in ([], list(_harm(item)), list(_harm(item, in_full=True))):
            figures = [*based, *said, *_other_figures(item, name, [*based, *said], sheet), *extra]
            text = name + times + (f" ({', '.join(figures)})" if figures else "")
            read, _ = _read_back(text)
            if type(read) is type(item) and read == item:
                return text
    return text


def _harm(item: Gear, *, in_full: bool = False) -> Iterator[str]:
    """The figures that make it a weapon, a power or armour."""
    if isinstance(item, Armour):
        yield f"{item.stop}/{item.padding}"
    elif isinstance(item, Power):
        yield from (*([write_blow(item.blow, in_full=in_full)] if item.blow else ()), "power")
    else:
        yield from (write_blow(blow, in_full=in_full) for blow in item.blows)
        yield from [word for word in ("spell", "ranged") if getattr(item, word)][:1]


def _other_figures(item: Gear, name: str, said: list[str], sheet: Sheet) -> Iterator[str]:
    """The figures that an item needs beyond those that its name and `said` imply."""
    read, _ = _read_back(f"{name} ({', '.join(said)})")
    implied = read._asdict() if type(read) is type(item) else item._asdict()
    for field, value in item._asdict().items():
        if value == implied[field]:
            continue
        if field in FLAGS:
            yield FLAGS[field] if value else f"not {FLAGS[field]}"
        elif field in NUMBERS:
            yield f"{NUMBERS[field]} {value}"
        elif field in NAMES:
            yield f"{NAMES[field]} {written(value, capital=field == 'condition')}"
        elif field in ("needs", "covers"):
            yield f"{field} {_places(value, sheet)}"
        elif field == "rider" and value:
            yield write_rider(value)
    if isinstance(item, Weapon) and (item.poison or item.poison_strength):
        yield f"poison {written(item.poison)} {item.poison_strength}"


def _places(places: tuple[str, ...], sheet: Sheet) -> str:
    if places == HUMANOID.places:
        return "all"
    named = (place if place in sheet.plan.places else quoted(place) for place in places)
    return " + ".join(named) or "nothing"


def write_blow(blow: Blow, *, in_full: bool) -> str:
    usual = usual_blow(blow.kind, blow.damage)
    words = [f"{blow.kind} {blow.damage}/{blow.penetration}"]
    words += [blow.type] * (in_full or blow.type != usual.type)
    words += [f"step {blow.step}"] * (in_full or blow.step != usual.step)
    if blow.dice:
        simple = re.fullmatch(r"[a-z0-9+]+", blow.dice) and blow.dice.islower()
        words.append(f"dice {blow.dice if simple else quoted(blow.dice)}")
    return " ".join(words + ["spike"] * blow.short_spike)


def write_rider(rider: Rider) -> str:
    name = written(rider.name, capital=rider.kind == "condition")
    plain = rider == Rider("condition", rider.name, test=rider.test) and " " not in name
    plain = plain and name.lower() not in ("poison", "disease", "condition")
    text = f"inflicts {name}" if plain else f"inflicts {rider.kind} {name} {rider.strength}"
    return f"{text} unless {written(rider.test)}" if rider.test else text
