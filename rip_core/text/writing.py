"""Writes a sheet as the stat line that reads back to it."""

from collections.abc import Iterator
from typing import Any

from rip_core.rules.bodies import HUMANOID
from rip_core.rules.equipment import Armour, Blow, Power, Rider, Weapon
from rip_core.rules.sheet import BASIC_ATTRIBUTES, Sheet
from rip_core.rules.terms import ABILITIES, DAMAGE_CLASSES, DAMAGE_TYPES
from rip_core.text import gear
from rip_core.text.parts import Part, quoted, written
from rip_core.text.sheets import CUSTOM, SHEET_SWITCHES, Draft, heading_of


def write_line(sheet: Sheet, *, custom: bool) -> str:
    """With `custom`, the line takes nothing from any entry of the same name."""
    parts = list(_parts(sheet))
    if custom or not parts:
        parts.insert(0, CUSTOM)
    name = written(sheet.name, capital=True)
    # A name such as "Armour" or "Notes" would make this the rest of the line above.
    if name == sheet.name and heading_of(f"{name}: x"):
        name = quoted(name)
    return f"{name}: {', '.join(parts)}"


def _parts(sheet: Sheet) -> Iterator[str]:
    if sheet.side != "foes":
        yield sheet.side
    if sheet.body_plan != HUMANOID.id:
        yield sheet.body_plan
    yield from sheet.traits.in_words()
    yield from (f"{name} {n:+}" for name in BASIC_ATTRIBUTES if (n := getattr(sheet, name)))
    for attribute in sheet.attributes:
        yield _level("attribute", attribute, f"{attribute.level:+}")
    for skill in sheet.skills:
        yield _level("skill", skill, str(skill.level))
    yield from (f"{name} {n}" for name in ABILITIES if (n := getattr(sheet, name)))
    for name, points in sheet.resistances:
        listed = name in (*DAMAGE_TYPES, *DAMAGE_CLASSES)
        yield f"resists {name if listed else quoted(name)} {points}"
    several = any(weapon.per_turn for weapon in sheet.weapons)
    for at, weapon in enumerate(sheet.weapons):
        again = any(earlier.name == weapon.name for earlier in sheet.weapons[:at])
        yield _item(weapon, alone=again or (several and not weapon.ranged))
    yield from map(_item, sheet.powers)
    yield from map(_item, sheet.armour)
    yield from (field for field in SHEET_SWITCHES if getattr(sheet, field))
    if sheet.soul is not None:
        yield "soul" if sheet.soul else "no soul"
    yield from (f"counter {written(name)} {left}" for name, left in sheet.counters)
    yield from (
        f"{f}: {written(text)}" for f in ("emblem", "colour") if (text := getattr(sheet, f))
    )
    if sheet.notes:
        yield f"notes: {quoted(sheet.notes)}"


def _level(kind: str, row: tuple[str, int], level: str) -> str:
    short = f"{row[0]} {level}"
    draft = Draft(Sheet("?"), gear.listed_gear())
    draft.take(Part(short, 0))
    reads = written(row[0]) == row[0] and getattr(draft.sheet(), f"{kind}s") == (row,)
    return short if reads else f"{kind} {quoted(row[0])} {level}"


def _item(item: gear.Gear, *, alone: bool = False) -> str:
    """The shortest form that reads back the same."""
    known = gear.listed_gear()
    times = f" x{item.per_turn}" if isinstance(item, Weapon) and item.per_turn else ""
    extra = ["alone"] * (alone and not times)
    bare, exact = written(item.name, capital=True), quoted(item.name)
    text = ""
    for name in (bare.lower(), bare, exact):
        for figures in (extra, [*_figures(item, name), *extra]):
            text = name + times + (f" ({', '.join(figures)})" if figures else "")
            if gear.read_gear(Part(text, 0), known) == (item, []):
                return text
    return text


def _figures(item: Any, name: str) -> Iterator[str]:
    """What must be said of an item, beyond what its name and first figures imply."""
    if isinstance(item, Power):
        said = [*([_blow(item.blow)] if item.blow else []), "power"]
    elif isinstance(item, Armour):
        said = [f"{item.stop}/{item.padding}"]
    else:
        said = [*map(_blow, item.blows), *[w for w in ("spell", "ranged") if getattr(item, w)][:1]]
    found = gear.read_gear(Part(f"{name} ({', '.join(said)})", 0), gear.listed_gear())
    implied = found[0]._asdict() if found else {}
    yield from said
    for field, value in item._asdict().items():
        if value == implied.get(field):
            continue
        if field in gear.FLAGS:
            yield gear.FLAGS[field] if value else f"not {gear.FLAGS[field]}"
        elif field in gear.FIGURES:
            yield f"{gear.FIGURES[field]} {value}"
        elif field in gear.LABELS:
            yield f"{gear.LABELS[field]} {written(value, capital=field == 'condition')}"
        elif field in ("needs", "covers"):
            yield f"{field} {'all' if value == HUMANOID.places else ' + '.join(value) or 'nothing'}"
        elif field == "rider" and value:
            yield _rider(value)
    if isinstance(item, Weapon) and (item.poison or item.poison_strength):
        yield f"poison {written(item.poison)} {item.poison_strength}"


def _blow(blow: Blow) -> str:
    words = [f"{blow.kind} {blow.damage}/{blow.penetration}"]
    words += [blow.type] * (blow.type != gear.USUAL_TYPES[blow.kind])
    words += [f"step {blow.step}"] * (blow.step != gear.usual_step(blow.damage))
    if blow.dice:
        simple = (
            blow.dice.isascii() and blow.dice.replace("+", "").isalnum() and blow.dice.islower()
        )
        words.append(f"dice {blow.dice if simple else quoted(blow.dice)}")
    return " ".join(words + ["spike"] * blow.short_spike)


def _rider(rider: Rider) -> str:
    name = written(rider.name, capital=rider.kind == "condition")
    plain = rider == Rider("condition", rider.name, test=rider.test) and " " not in name
    plain = plain and name.lower() not in ("poison", "disease", "condition")
    text = f"inflicts {name}" if plain else f"inflicts {rider.kind} {name} {rider.strength}"
    return f"{text} unless {written(rider.test)}" if rider.test else text
