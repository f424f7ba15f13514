"""The words that a stat line may use: fixed phrases, and the names of gear and creatures."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import TypeVar, get_args

from rip_core.rules.bodies import ANATOMY, BODY_PLANS
from rip_core.rules.equipment import Armour, Blow, Weapon
from rip_core.rules.name_counts import possible_plurals
from rip_core.rules.rulebook import Rules, default_rules
from rip_core.rules.sheet import BASIC_ATTRIBUTES, Sheet
from rip_core.rules.spells import MAGICS
from rip_core.rules.terms import ABILITIES, SIDES, DamageType, Kind
from rip_core.rules.traits import SWITCHES, Size
from rip_core.text.parts import is_quoted
from rip_core.text.words import key, keyed, spelt

T = TypeVar("T")
Listed = Weapon | Armour

LONGEST_NAME = 80
CUSTOM = "custom"  # starts from a blank sheet, whatever the name
SHEET_SWITCHES = ("extra", "shield", "specialist", "unburdened", "mounted")
SKILLS = (
    "melee", "ranged", "magic", "healing", "awareness", "bow", "crossbow", "stealth", "throwing",
    *MAGICS,
)  # fmt: skip
ATTRIBUTES = (
    *BASIC_ATTRIBUTES, "will", "agility", "dexterity", "intelligence", "charisma", "wisdom",
)  # fmt: skip
LEVELS = {name: name for name in (*SKILLS, *ATTRIBUTES, *ABILITIES, "tough", "earned")} | {
    "str": "strength", "con": "constitution", "endurance": "constitution", "end": "constitution",
    "hp": "vitality", "hitpoints": "vitality", "toughness": "tough",
}  # fmt: skip
PLACES = keyed({place: place for place in ANATOMY} | {"abdomen": "vitals", "mass": "torso"})
HEADINGS = (
    "skill", "skills", "attribute", "attributes", "stats", "weapon", "weapons", "attack", "attacks",
    "armour", "armor", "gear", "equipment", "trait", "traits", "special", "powers", "body", "size",
    "side", "type", "race", "spell", "spells",
)  # fmt: skip
FILLERS = (
    "a", "an", "the", "and", "with", "also", "all", "each", "he", "she", "it", "they", "is", "are",
    "has", "have", "in", "armed", "equipped", "clad", "wear", "wears", "wearing", "wield", "wields",
    "wielding", "carry", "carries", "carrying", "use", "uses", "using", "fight", "fights",
)  # fmt: skip
USUAL_TYPES: dict[Kind, DamageType] = {
    "cut": "slice", "pierce": "pierce", "blunt": "bash", "firearm": "pierce", "fire": "heat",
    "cold": "cold", "lightning": "electricity",
}  # fmt: skip

# Each phrase that stands alone, with the field that it sets.
_PHRASES: dict[str, tuple[str, object]] = {
    **{side: ("side", side) for side in SIDES},
    **{plan: ("body_plan", plan) for plan in BODY_PLANS},
    **{size: ("size", size) for size in get_args(Size)},
    **{word: (field, True) for field, word in SWITCHES.items()},
    **{field: (field, True) for field in (*SHEET_SWITCHES, "soul", "hidden")},
    "important": ("extra", False),
    CUSTOM: ("base", None),
}
_SYNONYMS = {
    "foe": "foes", "enemy": "foes", "hero": "party", "pc": "party", "other": "others",
    "neutral": "others", "extras": "extra", "bat": "bird", "quadruped": "four-legged",
    "flies": "flying", "regeneration": "regenerates", "darkvision": "sees in the dark",
    "shields": "shield", "on horseback": "mounted",
}  # fmt: skip
PHRASES = keyed(_PHRASES | {word: _PHRASES[phrase] for word, phrase in _SYNONYMS.items()})
PHRASES |= {
    no + word: (field, not value)
    for word, (field, value) in PHRASES.items()
    for no in ("no", "not")
    if isinstance(value, bool)
}
PHRASES |= {
    key(phrase): (field, None)
    for field in ("weapons", "armour", "powers", "spells")
    for word in (field, field.removesuffix("s"))
    for phrase in (f"no {word}", f"{word}: none")
}

_ARTICLE = re.compile(r"(?i)^(an?|the)\s+")
_NATURAL_WEAPONS: dict[str, tuple[Kind, int, int]] = {
    "Bite": ("pierce", 1, 0), "Fangs": ("pierce", 0, 1), "Claw": ("cut", 1, 0),
    "Talon": ("cut", 1, 0), "Beak": ("pierce", 0, 0), "Horn": ("pierce", 2, 1),
    "Tusk": ("pierce", 2, 0), "Sting": ("pierce", 0, 1), "Tail": ("blunt", 2, 0),
    "Slam": ("blunt", 2, 0), "Tentacle": ("blunt", 1, 0), "Kick": ("blunt", 2, 0),
}  # fmt: skip
_OTHER_NAMES = {
    "bow": "Short bow", "crossbow": "Light crossbow", "knife": "Dagger", "club": "Mace",
    "longsword": "Sword", "broadsword": "Sword", "shortsword": "Sword", "battleaxe": "Axe",
    "ax": "Axe", "greatax": "Great axe", "hammer": "Warhammer", "quarterstaff": "Staff",
    "javelin": "Thrown spear", "mail": "Chain", "helm": "Helmet", "fists": "Unarmed",
}  # fmt: skip


def usual_blow(kind: Kind, damage: int, penetration: int = 0) -> Blow:
    """A blow from RIP's figures alone, with WikiRPS figures to match: a sword's 2 is step 7."""
    step = min(60, 3 + 2 * damage if damage < 3 else 2 + 2 * damage)
    return Blow(kind, damage, penetration, USUAL_TYPES[kind], step)


class Vocabulary:
    """The gear, spells, creatures, skills and conditions that stat lines may name.

    A creature's sheet is made only when a line names it.
    """

    def __init__(
        self,
        rules: Rules,
        gear: Iterable[Listed] = (),
        creatures: Iterable[tuple[str, Callable[[], Sheet]]] = (),
        skills: Iterable[str] = (),
    ) -> None:
        self.rules, sheets = rules, dict(creatures)
        self._creature_names = tuple(sheets)
        self.creatures_by_key = _with_plurals(sheets)
        self.gear_by_key = _with_plurals(_gear_by_name(rules, gear))
        weapons = (item for item in self.gear_by_key.values() if isinstance(item, Weapon))
        tests = (kind.test for kind in rules.condition_list)
        skills = (*skills, *(row.name for row in rules.skill_list))
        self.skills = set(map(key, (*LEVELS, *skills, *tests, *(w.skill for w in weapons))))
        self.conditions = keyed({kind.listed: kind.name for kind in rules.condition_list})
        self.conditions |= keyed({kind.name: kind.name for kind in rules.condition_list})
        self.spells = keyed({spell.listed: spell.name for spell in rules.spells})
        self.spells |= keyed({spell.name: spell.name for spell in rules.spells})
        items = (item.name.lower() for item in self.gear_by_key.values())
        spells, levels = map(str.lower, self.spells.values()), (w for w in LEVELS if len(w) > 3)
        self._part_words = (*_PHRASES, *items, *levels, "weak spot", *spells)
        self._after_commas = tuple(
            name.partition(",")[2] for name in self.gear_by_key if "," in name
        )

    def gear(self, name: str) -> Listed | None:
        """The item with this name, in the singular or the plural. A quoted name must be exact."""
        if not is_quoted(name):
            return self.gear_by_key.get(key(name))
        found = self.gear_by_key.get(key(spelt(name)))
        return found if found and found.name == spelt(name) else None

    def creature(self, name: str) -> Sheet | None:
        """The sheet with this name, in the singular or the plural, and with any article."""
        for typed in (name, _ARTICLE.sub("", name)):
            if make_sheet := self.creatures_by_key.get(key(typed)):
                return make_sheet()
        return None

    def ends_a_name(self, text: str) -> bool:
        """Whether it follows the comma in a listed name, such as "Spear, two hands"."""
        return key(text).startswith(self._after_commas)

    def part_meant(self, typed: str) -> str:
        """The known word that is one typo away, or ""."""
        return nearest_word(typed, self._part_words)

    def creature_meant(self, typed: str) -> str:
        """The creature's name that is one typo away, or ""."""
        return nearest_word(typed, self._creature_names)


@cache
def default_vocabulary() -> Vocabulary:
    """The default lists, and no creatures."""
    return Vocabulary(default_rules())


def _gear_by_name(rules: Rules, own: Iterable[Listed]) -> dict[str, Listed]:
    """All gear by name. The GM's own overrides the house lists, and those the default lists."""
    default = default_rules()
    gear: dict[str, Listed] = {
        name: Weapon(name, (usual_blow(*figures),), parries=False)
        for name, figures in _NATURAL_WEAPONS.items()
    }
    rows: tuple[Listed, ...] = (*rules.weapons, *rules.armour)
    gear |= {row.listed: row for row in (*default.weapons, *default.armour, *rows) if row.listed}
    gear = {other: gear[name] for other, name in _OTHER_NAMES.items()} | gear
    named = [*gear.items(), *((item.name, item) for item in (*rows, *own))]
    longer = {
        f"{name} {word}": item
        for name, item in named
        for word in ("armour", "mail")
        if isinstance(item, Armour)
    }
    return longer | dict(named)


def _with_plurals(entries: Mapping[str, T]) -> dict[str, T]:
    """The entries by the key of each name and of each of its possible plurals."""
    plurals = {form: entry for name, entry in entries.items() for form in possible_plurals(name)}
    return keyed(plurals) | keyed(dict(entries))


def _typo_keys(word: str) -> list[str]:
    """The word, and the word with each letter dropped. Words one typo apart share one of these."""
    letters = key(word)
    return [letters, *(letters[:at] + letters[at + 1 :] for at in range(len(letters)))]


@lru_cache(maxsize=4)
def _by_typo_key(words: tuple[str, ...]) -> dict[str, str]:
    return {typo: word for word in reversed(words) for typo in _typo_keys(word)}


def nearest_word(typed: str, words: tuple[str, ...]) -> str:
    """The word of which `typed` is a likely typo, or ""."""
    keys, known = _typo_keys(typed) if len(typed) <= LONGEST_NAME else [], _by_typo_key(words)
    return next((known[typo] for typo in keys if typo in known), "")
