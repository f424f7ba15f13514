"""The grammar of things: `rope, 10 silver, 2 healing draughts`, in a stat line or by themselves.

    thing   = ["item" ":"] [count] ["spare"] name [count] ["(" details ")"] ("as" gear)*
    details = "use" spell | "treats" poison | "note" text

A stat line takes a name that is not common only after `item:`, so that a typo is still marked.
"""

import re
from functools import cache, partial
from typing import NamedTuple

from rip_core.rules.name_counts import count_in, is_plural
from rip_core.rules.records import Refusal, data_file
from rip_core.rules.things import (
    SHIELD,
    Pack,
    Thing,
    as_thing,
    common_things,
    thing_key,
    with_more,
)
from rip_core.text import marks
from rip_core.text.gear import gear
from rip_core.text.marks import Mark
from rip_core.text.parts import TextPart, is_quoted, lines_in, plain
from rip_core.text.sheets import Change, Changes, fits
from rip_core.text.vocabulary import Vocabulary, nearest_word
from rip_core.text.words import CONJUNCTIONS, Words, key, spelt

LABEL = "item"
LONGEST_LIST = 10_000
_NAME_ENDS = ("or", "x", *CONJUNCTIONS)
_DETAILS = {"use": "use", "treats": "treats", "for": "treats", "against": "treats", "note": "note"}
_THOUSANDS = re.compile(r"(?<![\d,])(\d{1,3}),(\d{3})\b")


class ThingList(NamedTuple):
    """The things in a text, and any words in it that the GM should check."""

    things: Pack
    marks: tuple[Mark, ...]


@cache
def common_names() -> dict[str, str]:
    """The name to store for each way of typing a common thing, by its `key`."""
    data = data_file("things")
    names = {name: name for name in data["sets"]}
    names |= {name: name for thing in common_things().values() for name in thing}
    for other, name in data["other_names"].items():
        names |= {other: name, f"{other}s": common_things()[thing_key(name)].many}
    return {key(typed): name for typed, name in names.items()}


def thing(words: Words, vocabulary: Vocabulary) -> Changes | None:
    """A common thing, spare gear, or anything at all after `item:`."""
    is_labelled = bool(words.take(LABEL))
    if is_labelled and not words.take(":"):
        return None
    found = _thing(words, vocabulary, is_any=is_labelled)
    return [Change("counters", found)] if found else None


def _thing(words: Words, vocabulary: Vocabulary, *, is_any: bool) -> Thing | None:
    count = _count_before(words)
    is_spare = bool(words.take("spare"))
    first = words.at
    found = _listed_gear(words, vocabulary) if is_spare or is_any else None
    if not (found and _name_has_ended(words)):
        words.at = first
        typed = _name(words, is_any=is_any)
        name = "" if is_quoted(typed) else common_names().get(key(typed), "")
        found = Thing(name or (spelt(typed) if is_quoted(typed) else " ".join(typed.split())))
        if not (found.name.strip() and (name or is_any)):
            return None
    if count is None:
        count = _count_after(words, found.name)
    if count is None and not is_any and _needs_a_count(found.name):
        return None
    detailed = _with_details(found._replace(left=1 if count is None else count), words, vocabulary)
    return _with_gear(detailed, words, vocabulary) if detailed else None


def _needs_a_count(name: str) -> bool:
    """Whether it is a common plural, such as "arrows" or "silver"."""
    common = common_things().get(thing_key(name))
    return bool(common and name == common.many)


def _count_before(words: Words) -> int | None:
    first = words.at
    if (number := words.number()) is not None:
        words.take("x", "×")
        return number
    words.take("a", "an")
    count = count_in(words.next) if words.next_kind == "word" else None
    if isinstance(count, int):
        words.at += 1
        return count
    return 1 if words.at > first else None


def _count_after(words: Words, name: str) -> int | None:
    """`rope x2`, `rope (2)` or `arrows: 20`. A bare "lute 2" is more likely a skill."""
    first = words.at
    bracket, sign = words.take("("), words.take("x", "×", ":")
    number = words.number()
    is_clear = bracket or sign or is_plural(name) or _needs_a_count(name)
    if number is None or not is_clear or (bracket and not words.take(")")):
        words.at = first
        return None
    return number


def _listed_gear(words: Words, vocabulary: Vocabulary) -> Thing | None:
    if item := words.phrase(vocabulary.gear_by_key):
        return as_thing(item)
    return Thing(SHIELD) if words.take(SHIELD, f"{SHIELD}s") else None


def _name_has_ended(words: Words) -> bool:
    return words.next_kind != "word" or words.next in _NAME_ENDS


def _name(words: Words, *, is_any: bool) -> str:
    """A name as typed. One of the GM's own may hold "and" or "with"."""
    first = words.at
    if words.phrase(common_names()) and _name_has_ended(words):
        return words.since(first)
    words.at = first
    return words.name("x") if is_any else words.name(*_NAME_ENDS)


def _with_details(found: Thing, words: Words, vocabulary: Vocabulary) -> Thing | None:
    if not words.take("("):
        return found
    while not words.take(")"):
        label = words.take(*_DETAILS)
        words.take(":")
        typed = words.skip_until(",", ";", ")")
        if not (label and typed and words.next):
            return None
        field, text = _DETAILS[label], spelt(typed) if is_quoted(typed) else " ".join(typed.split())
        if field == "use" and not is_quoted(typed):
            if not (spell := vocabulary.rules.spell(text)):
                return None
            text = spell.name
        found = found._replace(**{field: text})  # type: ignore[arg-type]
        words.take(",", ";")
    return found


def _with_gear(found: Thing, words: Words, vocabulary: Vocabulary) -> Thing | None:
    while words.take("as"):
        item, *mentions = gear(words, vocabulary) or [Change("unread")]
        if item.field not in ("weapons", "armour") or any(m.field == "unread" for m in mentions):
            return None
        found = found._replace(**{item.field.removesuffix("s"): item.value})
        if words.take("and") and words.next != "as":
            words.at -= 1
    return found


def read_things(text: str, vocabulary: Vocabulary) -> ThingList:
    """A bare list of things. A name that is not known is kept as typed, and marked if a typo."""
    if len(text) > LONGEST_LIST:
        raise Refusal(f"This is over the limit of {LONGEST_LIST:,} characters.")
    pack: Pack = ()
    doubts = []
    for line in lines_in(_THOUSANDS.sub(r" \1\2", plain(text))):
        for part in _rejoined(line.parts, vocabulary):
            found = _things_in(part.text, vocabulary)
            try:
                for each in found:
                    pack = with_more(pack, each)
            except Refusal:
                doubts.append(Mark(part.text, part.start, part.end, marks.NO_ROOM))
            if not found:
                doubts.append(Mark(part.text, part.start, part.end))
            elif meant := _corrected(part.text, found[-1], vocabulary):
                doubts.append(
                    Mark(part.text, part.start, part.end, marks.TYPO, partial(str, meant))
                )
    return ThingList(pack, tuple(doubts))


def _rejoined(parts: list[TextPart], vocabulary: Vocabulary) -> list[TextPart]:
    """The parts, with a name such as "spear, two hands" in one piece."""
    mended = parts[:1]
    for part in parts[1:]:
        if vocabulary.ends_a_name(part.text):
            last = mended.pop()
            mended.append(TextPart(f"{last.text}, {part.text}", last.start, part.end))
        else:
            mended.append(part)
    return mended


def _things_in(text: str, vocabulary: Vocabulary) -> list[Thing]:
    """The things in one part of a bare list, or none if it is not understood."""
    words, found = Words(text), []
    words.take(*CONJUNCTIONS)
    while words.next:
        first = words.at
        for read in (partial(_thing, is_any=True), _figured_gear, _noted_thing):
            words.at = first
            each = read(words, vocabulary)
            if each and words.next in ("", *CONJUNCTIONS):
                break
        else:
            return []
        if re.match(r"(?i)\d*d\d", words.since(first)) or not _fits(each):
            return []
        found.append(each)
        words.take(*CONJUNCTIONS)
    return found


def _fits(found: Thing) -> bool:
    return all(fits(Thing, field, value) for field, value in found._asdict().items())


def _figured_gear(words: Words, vocabulary: Vocabulary) -> Thing | None:
    """`flaming sword (cut 3/1)`."""
    item, *mentions = gear(words, vocabulary) or [Change("unread")]
    is_read = item.field in ("weapons", "armour") and all(m.field != "unread" for m in mentions)
    return as_thing(item.value) if is_read else None


def _noted_thing(words: Words, vocabulary: Vocabulary) -> Thing | None:
    """`key to room 12 (from the reeve)`. What an antidote has in brackets is its poison."""
    inner = Words(words.skip_until("("))
    found = _thing(inner, vocabulary, is_any=True)
    if inner.next or not found:
        inner.at = 0
        count = _count_before(inner)
        found = Thing(" ".join(inner.skip_until().split()), 1 if count is None else count)
    if not words.take("("):
        return found if any(map(str.isalpha, found.name)) else None
    note = words.next not in ("use", "treats") and words.skip_until(")")
    if not (note and words.take(")")):
        return None
    return found._replace(treats=note) if found.is_called("antidote") else found._replace(note=note)


def _corrected(text: str, found: Thing, vocabulary: Vocabulary) -> str:
    """The part with a likely typo in a thing's name put right, or ""."""
    if found.is_gear or key(found.name) in common_names() or '"' in text or len(found.name) < 5:
        return ""
    names = (*common_names().values(), *(g.name.lower() for g in vocabulary.gear_by_key.values()))
    meant = nearest_word(found.name, names)
    return text.replace(found.name, meant) if meant else ""
