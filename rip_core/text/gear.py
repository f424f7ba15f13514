"""Reads a weapon, a piece of armour or a power: `claw x2 (cut 3/1, needs left foreleg)`."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from rip_core.rules.bodies import ANATOMY, HUMANOID
from rip_core.rules.equipment import Armour, Blow, Power, Rider, Weapon
from rip_core.rules.records import Refusal, checked
from rip_core.rules.rulebook import default_rules
from rip_core.rules.terms import DAMAGE_TYPES, KINDS
from rip_core.rules.traits import HARM_OF_TYPE
from rip_core.text.parts import NAME, QUOTED, Part, is_quoted, key, singulars, spelt

Gear = Weapon | Armour | Power
G = TypeVar("G", Weapon, Armour, Power)
Known = Mapping[str, Weapon | Armour]  # by key

USUAL_TYPES = {
    "cut": "slice", "pierce": "pierce", "blunt": "bash", "firearm": "pierce", "fire": "heat",
    "cold": "cold", "lightning": "electricity",
}  # fmt: skip
FLAGS = {
    "ranged": "ranged", "spell": "spell", "parries": "parrying", "small": "small",
    "two_hands": "two hands", "ignores_shields": "ignores shields", "metal": "metal",
    "weak_only": "weak only",
}  # fmt: skip
FIGURES = {
    "load_turns": "load", "least_strength": "least strength", "reduction": "reduction",
    "recharge": "recharge", "targets": "targets",
}  # fmt: skip
LABELS = {"skill": "skill", "spends": "spends", "avoid": "avoid", "condition": "sets"}
# Words that stand for several fields. Any of those can still be given beside them.
SHORTHANDS: dict[str, dict[str, Any]] = {
    "spell": {"spell": True, "ranged": True, "parries": False, "skill": "magic"},
    "ranged": {"ranged": True, "parries": False, "skill": "ranged"},
    "natural": {"parries": False, "covers": HUMANOID.places},
    "twohanded": {"two_hands": True},
    "dodge": {"avoid": "dodge"},
    "alone": {"per_turn": 0},
    "power": {},
}
_UNLISTED = {
    "Bite": "pierce 1/0", "Fangs": "pierce 0/1", "Claw": "cut 1/0", "Talon": "cut 1/0",
    "Beak": "pierce 0/0", "Horn": "pierce 2/1", "Tusk": "pierce 2/0", "Sting": "pierce 0/1",
    "Tail": "blunt 2/0", "Slam": "blunt 2/0", "Tentacle": "blunt 1/0", "Kick": "blunt 2/0",
}  # fmt: skip
_ALIASES = {
    "bow": "Short bow", "crossbow": "Light crossbow", "knife": "Dagger", "club": "Mace",
    "longsword": "Sword", "broadsword": "Sword", "shortsword": "Sword", "battleaxe": "Axe",
    "ax": "Axe", "greatax": "Great axe", "hammer": "Warhammer", "quarterstaff": "Staff",
    "javelin": "Thrown spear", "mail": "Chain", "helm": "Helmet", "fists": "Unarmed",
}  # fmt: skip
_HIDES = re.compile(r"(?i)\b(hide|skin|scales?|shell|carapace|chitin|plating|bark|feathers)$")
_GEAR = re.compile(
    rf"(?i)(?:(?P<power>power\s*+:)\s*+|(?P<first>\d)\s*+[x×]?\s++|an?\s++)?(?P<name>{QUOTED}|[^()\"]{{1,90}}?)"
    r"(?:\s*+(?:\bx|×)\s*+(?P<times>\d))?\s*+(?:\((?P<figures>.*)\))?(?:\s*+[x×](?P<last>\d))?"
)
_BLOW = re.compile(
    r"(?:([a-z]+) ?)?\+?(\d{1,3})(?: ?/ ?(\d{1,3}))?"
    rf"(?: ({'|'.join(DAMAGE_TYPES)}))?(?: step (\d{{1,3}}))?(?: dice (.+?))?( spike)?"
)
_RIDER = re.compile(
    rf"(?i)inflicts\s++(?:(poison|disease|condition)\b\s*)?((?!unless\b){NAME})??(?:\s*+(\d{{1,2}}))?"
    rf"(?:\s++unless\s++({NAME}))?"
)
_POISON = re.compile(rf"(?i)poison(?:ed)?\b\s*+({NAME})??\s*+(\d{{1,2}})")
_OF_A_POWER = re.compile(r"(?i)(power|dodge|(avoid|recharge|sets|targets) .*|\d+ targets?)")
_PLACES = {key(place): place for place in ANATOMY}


def usual_step(damage: int) -> int:
    """The WikiRPS step of a blow that gives only RIP's figures: a sword's 2 is step 7."""
    return min(60, 3 + 2 * damage if damage < 3 else 2 + 2 * damage)


@cache
def listed_gear() -> Known:
    """The default lists, with other names for their entries, and teeth and claws."""
    rules = default_rules()
    known: dict[str, Weapon | Armour] = {key(w.name): w for w in rules.weapons}
    known |= {key(piece.name): piece for piece in rules.armour}
    known |= {alias: known[key(name)] for alias, name in _ALIASES.items()}
    for name, figures in _UNLISTED.items():
        known[key(name)] = Weapon(name, (_blow(figures, Blow()) or Blow(),), parries=False)
    return known


def look_up(name: str, known: Known) -> Weapon | Armour | None:
    if is_quoted(name):
        found = known.get(key(spelt(name)))
        return found if found and found.name == spelt(name) else None
    stem = re.sub(r"(?i)(?<=\w)[ -]?(armou?r|mail)$", "", name)
    return next((known[k] for k in map(key, (name, stem, *singulars(name))) if k in known), None)


def place_named(text: str) -> str | None:
    return _PLACES.get(key(text)) or {"abdomen": "vitals", "mass": "torso"}.get(key(text))


def read_gear(part: Part, known: Known) -> tuple[Gear, list[Part]] | None:
    """The item, and those of its figures that were not understood. None if it is no item."""
    found = _GEAR.fullmatch(part.text)
    if not found:
        return None
    figures = part.cut(*found.span("figures")).split() if found["figures"] else []
    item: Gear | None = look_up(found["name"], known)
    name = spelt(found["name"], capital=True)
    if found["power"] or any(_OF_A_POWER.fullmatch(figure.text) for figure in figures):
        item = Power(name)
    elif figures and (item is None or is_quoted(found["name"])):
        first = figures[0].text
        if re.fullmatch(r"\d+ ?/ ?\d+", first) and not isinstance(item, Armour):
            item = Armour(name, HUMANOID.places) if _HIDES.search(name) else Armour(name)
        elif _blow(first, Blow()) and not isinstance(item, Weapon) and first[0].isalpha():
            item = Weapon(name)
    times = found["times"] or found["first"] or found["last"]
    if item is None or (times and not isinstance(item, Weapon)):
        return None
    if times and isinstance(item, Weapon):
        item = item._replace(per_turn=int(times))
    return _with_figures(item, figures)


def _with_figures(item: Any, figures: list[Part]) -> tuple[Gear, list[Part]] | None:
    unread = []
    blows: tuple[Blow, ...] = ()
    for figure in sorted(figures, key=lambda figure: key(figure.text) not in SHORTHANDS):
        fields = _fields(figure.text, item, blows)
        if fields is not None and _fits(changed := item._replace(**fields)):
            item, blows = changed, fields.get("blows", blows)
        else:
            unread.append(figure)
    return (item, unread) if (figures and len(unread) < len(figures)) or _fits(item) else None


def _fits(item: Gear) -> bool:
    try:
        checked(item)
    except Refusal:
        return False
    return True


def _fields(text: str, item: Gear, blows: tuple[Blow, ...]) -> dict[str, Any] | None:
    """What one figure in brackets sets, if this kind of item has it."""
    if (word := key(text)) in SHORTHANDS:
        fields = {name: v for name, v in SHORTHANDS[word].items() if name in item._fields}
        return fields if fields or word == "power" else None
    found = _switch(word) or _labelled(text) or _harm(text, item, blows)
    return found if found and found.keys() <= set(item._fields) else None


def _switch(word: str) -> dict[str, Any] | None:
    for field, name in FLAGS.items():
        if word in (key(name), f"not{key(name)}", f"no{key(name)}"):
            return {field: word == key(name)}
    return None


def _labelled(text: str) -> dict[str, Any] | None:
    if found := re.fullmatch(r"(?i)(\d{1,3}) targets?", text):
        return {"targets": int(found[1])}
    for field, word in FIGURES.items():
        if found := re.fullmatch(rf"(?i){word}\s*+([+-]?\d{{1,3}})", text):
            return {field: int(found[1])}
    for field, word in LABELS.items():
        if found := re.fullmatch(rf"(?i){word}\s++({NAME})", text):
            return {field: spelt(found[1], capital=field == "condition")}
    if found := re.fullmatch(r"(?i)(needs|covers)\s++(.+)", text):
        if key(found[2]) in ("all", "nothing"):
            return {found[1].lower(): HUMANOID.places * (key(found[2]) == "all")}
        places = tuple(map(place_named, re.split(r"(?i)\+|&|\band\b", found[2])))
        return {found[1].lower(): places} if all(places) else None
    if found := _RIDER.fullmatch(text):
        kind: Any = (found[1] or "condition").lower()
        name = spelt(found[2] or found[1] or "", capital=kind == "condition")
        return {"rider": Rider(kind, name, int(found[3] or 3), spelt(found[4] or ""))}
    return None


def _harm(text: str, item: Gear, blows: tuple[Blow, ...]) -> dict[str, Any] | None:
    if isinstance(item, Armour):
        found = re.fullmatch(r"(\d{1,3}) ?/ ?(\d{1,3})", text)
        if not found:
            return None
        stop, padding = int(found[1]), int(found[2])
        same = (stop, padding) == (item.stop, item.padding)
        return {
            "stop": stop,
            "padding": padding,
            "reduction": item.reduction if same else min(99, stop + padding),
        }
    if found := _POISON.fullmatch(text):
        name, strength = spelt(found[1] or "poison"), int(found[2])
        if isinstance(item, Power):
            return {"rider": Rider("poison", name, strength)}
        return {"poison": name, "poison_strength": strength}
    last = (blows or item.blows)[-1] if isinstance(item, Weapon) else item.blow
    if last and (found := re.fullmatch(r"(?i)step (\d{1,3})|(\d*d\d[\dd+ -]*)", text)):
        blow = last._replace(step=int(found[1])) if found[1] else last._replace(dice=found[2])
        blows = (blows or getattr(item, "blows", ()))[:-1]
    elif new := _blow(text, item.blows[0] if isinstance(item, Weapon) else Blow()):
        blow = new
    else:
        return None
    return {"blows": (*blows, blow)} if isinstance(item, Weapon) else {"blow": blow}


def _blow(text: str, usual: Blow) -> Blow | None:
    found = _BLOW.fullmatch(
        text if '"' in text and text[0].islower() else " ".join(text.lower().split())
    )
    if not found:
        return None
    word, damage, penetration, damage_type, step, dice, spike = found.groups()
    word = {"piercing": "pierce", "cutting": "cut", "burning": "fire"}.get(word, word or usual.kind)
    kind: Any = HARM_OF_TYPE.get(word, word)
    if word in DAMAGE_TYPES and word != "poison":
        damage_type = damage_type or word
        kind = kind if kind in KINDS else "fire"
    if kind not in KINDS:
        return None
    typed: Any = damage_type or USUAL_TYPES[kind]
    steps = int(step) if step else usual_step(int(damage))
    return Blow(
        kind, int(damage), int(penetration or 0), typed, steps, spelt(dice or ""), bool(spike)
    )
