"""Builds a sheet from the parts of a stat line."""

import re
from functools import cache
from typing import Any, get_args

from rip_core.rules.bodies import BODY_PLANS
from rip_core.rules.equipment import Armour, Power, Weapon
from rip_core.rules.records import Refusal, read, write
from rip_core.rules.sheet import BASIC_ATTRIBUTES, Attribute, Counter, Resistance, Sheet, Skill
from rip_core.rules.terms import ABILITIES, DAMAGE_CLASSES, DAMAGE_TYPES, SIDES
from rip_core.rules.traits import HARM_KINDS, HARM_OF_TYPE, SWITCHES, Size, Traits
from rip_core.text.gear import Known, listed_gear, look_up, place_named, read_gear
from rip_core.text.parts import QUOTED, Part, is_quoted, key, slip_for, spelt

CUSTOM = "custom"  # starts from a blank sheet, whatever the name
MAX_NOTES = 4_000
LONGEST_PART = 2_000
SHEET_SWITCHES = ("extra", "shield", "specialist", "unburdened")
SKILLS = (
    "melee", "ranged", "magic", "healing", "awareness", "bow", "crossbow", "stealth", "throwing",
)  # fmt: skip
_ATTRIBUTES = (
    *BASIC_ATTRIBUTES, "will", "agility", "dexterity", "intelligence", "charisma", "wisdom",
)  # fmt: skip
_SHORT = {
    "str": "strength", "con": "constitution", "endurance": "constitution", "end": "constitution",
    "hp": "vitality", "hitpoints": "vitality", "toughness": "tough",
}  # fmt: skip
_GEAR_FIELDS = {Weapon: "weapons", Armour: "armour", Power: "powers"}
# Each phrase that stands alone, with the field of the sheet or of its traits that it sets.
PHRASES: dict[str, tuple[str, object]] = {
    **{side: ("side", side) for side in SIDES},
    **{plan: ("body_plan", plan) for plan in BODY_PLANS},
    **{size: ("size", size) for size in get_args(Size)},
    **{word: (field, True) for field, word in SWITCHES.items()},
    **{field: (field, True) for field in (*SHEET_SWITCHES, "soul")},
    "important": ("extra", False),
}
_SYNONYMS = {
    "foe": "foes", "enemy": "foes", "hero": "party", "pc": "party", "other": "others",
    "neutral": "others", "extras": "extra", "bat": "bird", "quadruped": "four-legged",
    "flies": "flying", "regeneration": "regenerates", "darkvision": "sees in the dark",
    "shields": "shield",
}  # fmt: skip
_WORDS = {key(phrase): meaning for phrase, meaning in PHRASES.items()}
_WORDS |= {key(word): PHRASES[phrase] for word, phrase in _SYNONYMS.items()}
_WORDS |= {
    no + word: (field, not value)
    for word, (field, value) in _WORDS.items()
    for no in ("no", "not")
    if isinstance(value, bool)
}
_WORDS |= {key(f"no {field}"): (field, ()) for field in _GEAR_FIELDS.values()}

_HEADING = re.compile(
    r"(?i)(skills?|attributes?|stats|weapons?|attacks?|armou?rs?|gear|equipment|traits?|special"
    r"|body|size|side)\s*+:\s*+"
)
_TEXT = re.compile(r"(?is)(notes?|emblem|colou?r)\s*+:\s*+(.*)")
_WEAK_SPOT = re.compile(r"(?i)weak[ -]?spot\s*+[:(]?\s*+(?:the )?([^()]{1,40})\)?")
_HARMS = re.compile(r"(?i)(immune|vulnerable)\b(?:\s++to\b|\s*+:)?(.{1,200})")
_LEVEL = re.compile(
    rf"(?i)(?:(skill|attribute|resists?|counter)\s++)?({QUOTED}|[^\W\d_][^\d\"():=+]{{0,79}}?)"
    r"(\s*+[:=]?\s*+)([+-]?) ?(\d{1,4})"
)
_STOCK = re.compile(r"(?i)(\d{1,4}) (arrows|bolts|bullets|rounds|grenades|charges|mana|torches)")
_OR = re.compile(r"(?i)([^()\"]{1,90}?) (or [^()\"]{1,200}?)( ?\([^()]*\))?")
_JOINTS = re.compile(r"(?i)\s(?:and|with|&|\+)\s|\.\s|(?<=\d)\s(?=[^\W\d])(?![^()]{0,200}\))")


def heading_of(text: str) -> bool:
    """Whether a line starts as a part does, with a word and a colon, and so has no name."""
    return bool(_HEADING.match(text) or _TEXT.match(text) or _WEAK_SPOT.match(text))


def suggestion(text: str) -> str:
    """What a part may have been meant to say, or nothing."""
    word, rest = re.split(r"(?=[\d(+:]|-\d)|$", text[:200], maxsplit=1)
    close = slip_for(word, _vocabulary())
    meant = f"{close}{word[len(word.rstrip()) :]}{rest}" if close else ""
    if not meant or key(meant) == key(text):
        return ""
    trial = Draft(Sheet("?"), listed_gear())
    return meant if trial.understands(Part(meant, 0)) else ""


@cache
def _vocabulary() -> list[str]:
    gear = (item.name.lower() for item in listed_gear().values())
    return [*PHRASES, *gear, *SKILLS, *_ATTRIBUTES, *ABILITIES, "tough", "weak spot", "endurance"]


class Draft:
    """A sheet in the making. A part that does not fit changes nothing, and goes in `unread`."""

    def __init__(self, start: Sheet, known: Known) -> None:
        self.unread: list[Part] = []
        self._sheet, self._known = start, known
        self._asides: list[str] = []
        self._listed: dict[str, tuple[Any, ...]] = {}  # gear, which replaces the starting sheet's
        self._counted: set[str] = set()  # weapons that say how often they strike
        self._sure = False

    def take(self, part: Part) -> None:
        if part.text and not self._take(part, joined=True):
            self.unread.append(part)

    def understands(self, part: Part) -> bool:
        """Whether a part is in known words, which "Guard 2" as a skill is not."""
        self._sure = True
        return self._take(part, joined=True) and not self.unread

    def note(self, text: str) -> None:
        self._asides.append(text)

    def sheet(self) -> Sheet:
        weapons = self._listed.get("weapons", self._sheet.weapons)
        if self._counted and any(weapon.per_turn for weapon in weapons):
            # In "bite, claw x2" the bite is one of the turn's attacks too.
            weapons = tuple(
                w if w.per_turn or w.ranged or w.name in self._counted else w._replace(per_turn=1)
                for w in weapons
            )
        unread = ", ".join(part.text for part in self.unread)
        notes = "\n".join(filter(None, (self._sheet.notes, *self._asides, unread)))
        return self._sheet._replace(weapons=weapons, notes=notes[:MAX_NOTES])

    def _take(self, part: Part, *, joined: bool = False) -> bool:
        if heading := _HEADING.match(part.text):
            part = part.cut(heading.end())
        if found := _TEXT.fullmatch(part.text):
            return self._text(key(found[1]), found[2])
        if len(part.text) > LONGEST_PART:
            return False
        part = part.cut(0, len(part.text.rstrip(".")))
        if key(part.text) in ("", "none", CUSTOM):
            return True
        if found := _OR.fullmatch(part.text):
            first = Part(found[1].ljust(found.end(2)) + (found[3] or ""), part.start)
            if taken := self._take(first):
                self.note(found[1] + " " + found[2])
            return taken
        if self._phrase(part.text) or self._level(part.text) or self._gear(part):
            return True
        return joined and self._pieces(part)

    def _pieces(self, part: Part) -> bool:
        """Reads "sword and shield", so long as each piece is understood."""
        pieces, at = [], 0
        for joint in _JOINTS.finditer(part.text):
            pieces.append(part.cut(at, joint.start()))
            at = joint.end()
        pieces.append(part.cut(at))
        trial = Draft(self._sheet, self._known)
        if len(pieces) == 1 or not all(trial._take(piece) for piece in pieces):
            return False
        for piece in pieces:
            self._take(piece)
        return True

    def _set(self, field: str, value: object) -> bool:
        record = Traits if field in Traits._fields else Sheet
        try:
            if not isinstance(value, tuple) or field in ("immune", "vulnerable"):
                read(value, record.__annotations__[field])
            else:  # only the last entry is new
                kind = record.__annotations__[field]
                get_args(kind)[1](value)
                read(write(value[-1:]), kind)
        except (Refusal, ValueError):
            return False
        change: dict[str, Any] = {field: value}
        if record is Traits:
            change = {"traits": self._sheet.traits._replace(**change)}
        self._sheet = self._sheet._replace(**change)
        return True

    def _text(self, field: str, text: str) -> bool:
        if not field.startswith("note"):
            return self._set("emblem" if field == "emblem" else "colour", spelt(text))
        if is_quoted(text):
            return self._set("notes", spelt(text))
        self.note(text)
        return True

    def _phrase(self, text: str) -> bool:
        if meaning := _WORDS.get(key(text)):
            if meaning[1] == ():
                self._listed[meaning[0]] = ()
            return self._set(*meaning)
        if found := _WEAK_SPOT.fullmatch(text):
            return bool(place := place_named(found[1])) and self._set("weak_spot", place)
        if found := _HARMS.fullmatch(text):
            words = map(key, re.split(r"(?i)\band\b|[&+/]", found[2]))
            harms = [HARM_OF_TYPE.get(word, word) for word in words]
            field = found[1].lower()
            both = dict.fromkeys((*getattr(self._sheet.traits, field), *harms))
            return set(harms) <= set(HARM_KINDS) and self._set(field, tuple(both))
        return False

    def _level(self, text: str) -> bool:
        if found := _STOCK.fullmatch(text):
            return self._row("counters", Counter(found[2].lower(), int(found[1])))
        found = _LEVEL.fullmatch(text)
        if not found or re.search(r"(?i)\b[x×]$|×$", found[2]):
            return False
        told, typed, gap, sign, digits = found.groups()
        word, name, level = _SHORT.get(key(typed), key(typed)), spelt(typed), int(sign + digits)
        if told:
            told = told.lower()
            if told.startswith("resist"):
                known = is_quoted(typed) or name in (*DAMAGE_TYPES, *DAMAGE_CLASSES)
                return known and self._row("resistances", Resistance(name, level))
            if told == "counter":
                return self._row("counters", Counter(name, level))
            if told == "skill":
                return self._row("skills", Skill(name, abs(level)))
            return self._row("attributes", Attribute(name, level))
        if word == "health" and sign:
            word = "constitution"
        if word in (*BASIC_ATTRIBUTES, "tough") or (word in ABILITIES and not sign):
            return self._set(word, level)
        if word in _ATTRIBUTES:
            return self._row("attributes", Attribute(word, level))
        if word in SKILLS or isinstance(look_up(typed, self._known), Weapon):
            return self._row("skills", Skill(word if word in SKILLS else name, abs(level)))
        # A slip such as "meele 2" must not become a skill of its own.
        usual = (*SKILLS, *_ATTRIBUTES, *ABILITIES, "tough", "endurance")
        if self._sure or name.count(" ") > 1 or slip_for(name, usual):
            return False
        if word in _WORDS or word in ABILITIES or look_up(typed, self._known):
            return False
        if sign == "+" or (sign and gap):
            return self._row("attributes", Attribute(name, level))
        return self._row("skills", Skill(name, abs(level)))

    def _row(self, field: str, row: Skill | Attribute | Resistance | Counter) -> bool:
        others = (old for old in getattr(self._sheet, field) if key(old.name) != key(row.name))
        return self._set(field, (*others, row))

    def _gear(self, part: Part) -> bool:
        weapons = self._listed.get("weapons", ())
        # The list has "Spear, two hands".
        if weapons and (longer := self._known.get(key(f"{weapons[-1].name}, {part.text}"))):
            self._listed["weapons"] = (*weapons[:-1], longer)
            return self._set("weapons", self._listed["weapons"])
        found = read_gear(part, self._known)
        if not found:
            return False
        item, unread = found
        field = _GEAR_FIELDS[type(item)]
        items = self._listed.get(field, ())
        twins = [at for at, w in enumerate(weapons) if w._replace(per_turn=0) == item]
        if (
            isinstance(item, Weapon)
            and twins
            and not (item.parries or item.ranged or "(" in part.text)
        ):
            at = twins[0]  # "bite, claw, claw"
            item = item._replace(per_turn=min(8, max(1, items[at].per_turn) + 1))
            items = (*items[:at], item, *items[at + 1 :])
        else:
            items += (item,)
        if not self._set(field, items):
            return False
        self._listed[field] = items
        if isinstance(item, Weapon) and (item.per_turn or re.search(r"(?i)\balone\b", part.text)):
            self._counted.add(item.name)
        self.unread += unread
        return True
