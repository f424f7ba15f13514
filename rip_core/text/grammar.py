"""The grammar of one part of a stat line, which is what stands between two commas.

    part   = [heading ":"] clause (joint clause)*
    clause = filler* item ["or" clause]
    item   = weak spot | harms | phrase | zone | level | spell | gear | creature | thing

A part is understood whole or not at all.
"""

import re
from functools import lru_cache

from rip_core.rules.equipment import Weapon
from rip_core.rules.sheet import BASIC_ATTRIBUTES, Attribute, Resistance, Skill
from rip_core.rules.terms import ABILITIES, DAMAGE_CLASSES, DAMAGE_TYPES
from rip_core.rules.things import Thing
from rip_core.rules.traits import HARM_KINDS, HARM_OF_TYPE
from rip_core.text.figures import place
from rip_core.text.gear import gear
from rip_core.text.parts import is_quoted
from rip_core.text.sheets import Change, Changes
from rip_core.text.things import LABEL, common_names, thing
from rip_core.text.vocabulary import (
    ATTRIBUTES,
    FILLERS,
    HEADINGS,
    LEVELS,
    PHRASES,
    SKILLS,
    Vocabulary,
    nearest_word,
)
from rip_core.text.words import CONJUNCTIONS, Words, key, spelt

LONGEST_PART = 2_000
_FREE_TEXT = re.compile(r"(?is)(notes?|emblem|figure|calling|colou?r)\s*+:\s*+(.+?)\.?")
_LABELLED = re.compile(
    rf"(?i)({'|'.join(HEADINGS)}|{LABEL}|notes?|emblem|figure|calling|colou?r|power|weak[ -]*spot"
    r"|melee|ranged|strength|constitution|vitality) *:"
)
_YES, _NO = ("yes", "y", "true", "x", "✓", "1"), ("no", "n", "false", "none", "0")


@lru_cache(maxsize=4_096)
def parse(text: str, vocabulary: Vocabulary) -> tuple[Change, ...] | None:
    """What a part says, or None if it is not understood."""
    if found := _FREE_TEXT.fullmatch(text):
        return (Change(*_free_text(key(found[1]), found[2]), end=len(text), made_up=True),)
    if len(text) > LONGEST_PART:
        return None
    words = Words(text)
    changes = _clauses(words, vocabulary)
    if changes is None:
        words.at = 0
        changes = _under_a_heading(words, vocabulary)
    return None if changes is None else tuple(changes)


def has_heading(text: str) -> bool:
    """Whether the text starts with a label such as "Weapons:", which is then not a name."""
    return bool(_LABELLED.match(text))


def suggestion(text: str, vocabulary: Vocabulary) -> str:
    """The part with its likely typo corrected, or ""."""
    count = text[: len(text) - len(text.lstrip("0123456789 "))]
    word, rest = re.split(r"(?=[\d(+:]|-\d)|$", text[len(count) : LONGEST_PART], maxsplit=1)
    close = "" if count else vocabulary.part_meant(word)
    close = close or nearest_word(word, tuple(common_names().values()))
    if count and not close and parse(f"{LABEL}: {text}", vocabulary):
        return f"{LABEL}: {text}"
    if not close or key(close) == key(word):
        return ""
    meant = count + close + word[len(word.rstrip()) :] + rest
    changes = parse(meant, vocabulary)
    return meant if changes and not any(change.made_up for change in changes) else ""


def _free_text(label: str, text: str) -> tuple[str, str]:
    """The field and the value for an emblem, a colour, a figure, a calling or a note."""
    if not label.startswith("note"):
        return label.replace("color", "colour"), spelt(text)
    return ("notes", spelt(text)) if is_quoted(text) else ("aside", " ".join(text.split()))


def _under_a_heading(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """`Gear: sword`. With no colon, the heading must name what follows: `Weapons sword`."""
    if not (heading := words.take(*HEADINGS)):
        return None
    has_colon, changes = words.take(":"), _clauses(words, vocabulary)
    names_it = changes and key(changes[0].field).startswith(key(heading))
    return changes if has_colon or names_it else None


def _clauses(words: Words, vocabulary: Vocabulary) -> Changes | None:
    if words.take("none"):
        return None if words.next else []
    changes: Changes = []
    while True:
        first = words.at
        if (clause := _clause(words, vocabulary)) is None:
            return None
        changes += clause
        alternatives: Changes = []
        while words.take("or"):
            if (clause := _clause(words, vocabulary)) is None:
                return None
            alternatives += clause
        if alternatives:
            said = " ".join(words.since(first).split())
            changes.append(
                Change("alternative", said, made_up=any(c.made_up for c in alternatives))
            )
        if not words.next:
            return changes
        words.take(*CONJUNCTIONS)


def _clause(words: Words, vocabulary: Vocabulary) -> Changes | None:
    while words.next in FILLERS and not _starts_a_name(words, vocabulary):
        words.at += 1
    first = words.at
    for rule in _RULES:
        changes = rule(words, vocabulary)
        # Only a number ends a clause by itself: "large shield" is not "large, shield".
        if changes and (
            words.next in ("", "or", *CONJUNCTIONS)
            or (words.last.isdecimal() and words.at_space and words.next_kind == "word")
        ):
            start, end = words.span(first)
            return [c if c.end else c._replace(start=start, end=end) for c in changes]
        words.at = first
    return None


def _starts_a_name(words: Words, vocabulary: Vocabulary) -> bool:
    """Whether a filler is the first word of an item's name, as in "The Reaper (cut 3/1)"."""
    first = words.at
    is_name = words.phrase(vocabulary.gear_by_key) is not None
    if not is_name and words.take("the"):
        is_name = not vocabulary.gear(words.skip_until("(", *CONJUNCTIONS)) and words.next == "("
    words.at = first
    return is_name


def _weak_spot(words: Words, _: Vocabulary) -> Changes | None:
    if not words.phrase({"weakspot": True}):
        return None
    opening = words.take(":", "(")
    found = place(words)
    if not found or (opening == "(" and not words.take(")")):
        return None
    return [Change("weak_spot", found.value, forced=found.forced)]


def _harms(words: Words, _: Vocabulary) -> Changes | None:
    """`immune to fire, cold and poison`."""
    if not (field := words.take("immune", "vulnerable")):
        return None
    words.take("to")
    words.take(":")
    changes, end = [], words.at
    while harm := words.take(*HARM_KINDS, *HARM_OF_TYPE):
        changes.append(Change(field, HARM_OF_TYPE.get(harm, harm)))
        end = words.at
        if not words.take(",", "/") + words.take("and", "&", "+"):
            break
    words.at = end
    return changes


def _phrase(words: Words, _: Vocabulary) -> Changes | None:
    """`large`, `no soul` or `shield: yes`."""
    if not (meaning := words.phrase(PHRASES)):
        return None
    field, value = meaning
    if words.take(":"):
        if words.take(*_NO):
            return [Change(field, not value) if isinstance(value, bool) else Change("aside", "")]
        if not words.take(*_YES):
            return None
    return [Change(field, value)]


def _name_and_number(words: Words) -> tuple[str, str, int] | None:
    """A name as typed, a sign and a number. A hyphen that joins, as in "Melee-2", is "joined"."""
    typed = words.name(*CONJUNCTIONS)
    colon = words.take(":", "=")
    spaced = words.at_space
    sign = words.take("+", "-")
    if sign == "-" and not colon and (words.at_space or not spaced):
        sign = "joined"
    number = words.number()
    return (typed, sign, number) if typed and number is not None else None


def _labelled_level(words: Words, _: Vocabulary) -> Changes | None:
    """`skill riding 2`, `attribute luck +1`, `counter fury 3` or `resists heat 4`."""
    kind = words.take("skill", "attribute", "counter", "resist", "resists")
    if not kind or not (level := _name_and_number(words)):
        return None
    typed, sign, number = level
    name = spelt(typed)
    signed = -number if sign in ("-", "joined") else number
    if kind == "counter":
        return [Change("counters", Thing(name, signed))]
    if kind.startswith("resist"):
        is_harm = is_quoted(typed) or name in (*DAMAGE_TYPES, *DAMAGE_CLASSES)
        return [Change("resistances", Resistance(name, signed))] if is_harm else None
    row = _skill(name, sign, number) if kind == "skill" else _attribute(name, sign, number)
    return [row._replace(forced=True)]


def _skill(name: str, sign: str, number: int) -> Change:
    return Change("skills", Skill(name, -number if sign == "-" else number))


def _attribute(name: str, sign: str, number: int) -> Change:
    return Change("attributes", Attribute(name, -number if sign in ("-", "joined") else number))


def _level(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """`melee 2`, `strength -1`, `vitality 30`, or a skill named after a weapon: `Bow-1`."""
    if not (level := _name_and_number(words)):
        return None
    typed, sign, number = level
    name = LEVELS.get(key(typed))
    if name is None or name in SKILLS:
        # "Sword +1" is more likely a fine sword than a skill.
        is_weapon = isinstance(vocabulary.gear(typed), Weapon) and sign != "+"
        return [_skill(name or spelt(typed), sign, number)] if name or is_weapon else None
    if name == "health" and sign:
        name = "constitution"
    attribute = _attribute(name, sign, number)
    is_field = (
        name in BASIC_ATTRIBUTES or name not in ATTRIBUTES or (name in ABILITIES and not sign)
    )
    return [Change(name, attribute.value.level) if is_field else attribute]


def _zone(words: Words, _: Vocabulary) -> Changes | None:
    """`at ridge`."""
    typed = words.take("at") and words.skip_until("or", "(", ":", *CONJUNCTIONS)
    return [Change("zone", spelt(typed, capital=True), made_up=True)] if typed else None


def _spell(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """`sleep`, from the spellbook, or `spell rain of frogs` for any name."""
    first = words.at
    if name := words.phrase(vocabulary.spells):
        item = vocabulary.gear(words.since(first))
        is_gear = item and not (isinstance(item, Weapon) and item.spell)
        return None if is_gear else [Change("spells", name)]
    if not (words.take("spell") and (typed := words.name(*CONJUNCTIONS))):
        return None
    listed = not is_quoted(typed) and vocabulary.spells.get(key(typed))
    return [Change("spells", listed or spelt(typed, capital=True), forced=True)]


def _base(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """A creature to start from: `Vask: battle mage`."""
    make_sheet = words.phrase(vocabulary.creatures_by_key)
    return [Change("base", make_sheet())] if make_sheet else None


def _new_level(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """A skill or an attribute in one or two words that mean nothing else: `riding 2`."""
    if not (level := _name_and_number(words)):
        return None
    typed, sign, number = level
    name = spelt(typed)
    if not is_quoted(typed) and key(name) not in vocabulary.skills:
        # A typo such as "meele 2" must not become a skill of its own.
        is_typo = vocabulary.part_meant(name) in LEVELS
        is_taken = any(_has_a_meaning(word, vocabulary) for word in (name, *name.split()))
        if name.count(" ") > 1 or is_typo or is_taken:
            return None
    row = _attribute(name, sign, number) if sign in ("+", "-") else _skill(name, sign, number)
    return [row._replace(made_up=key(name) not in vocabulary.skills, forced=is_quoted(typed))]


def _has_a_meaning(word: str, vocabulary: Vocabulary) -> bool:
    is_fixed = word in (*HEADINGS, LABEL, "spare") or key(word) in PHRASES or key(word) in LEVELS
    return len(word) < 2 or is_fixed or bool(vocabulary.gear(word) or vocabulary.creature(word))


# The first that fits is taken.
_RULES = (
    _weak_spot,
    _harms,
    _phrase,
    _zone,
    _labelled_level,
    _level,
    _spell,
    gear,
    _base,
    thing,
    _new_level,
)
