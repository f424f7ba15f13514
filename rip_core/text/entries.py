"""Reads a text of stat lines or spreadsheet rows into creatures, with marks for the GM."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rip_core.dice import Notation
from rip_core.rules.name_counts import count_in, find_count, is_plural
from rip_core.rules.records import Refusal
from rip_core.rules.sheet import Sheet
from rip_core.rules.terms import MAX_CREATURES, Side
from rip_core.text.grammar import parse, suggestion
from rip_core.text.marks import (
    CONTRADICTS,
    LEFT_OUT,
    MAY_BE_COUNT,
    NO_SUCH_ZONE,
    NOT_UNDERSTOOD,
    UNKNOWN_CREATURE,
    UNKNOWN_SKILL,
    Mark,
)
from rip_core.text.names import UNNAMED, Name, read_name
from rip_core.text.parts import TextPart
from rip_core.text.passages import Passage, passages_in
from rip_core.text.rows import MOST_PARTS, TextRow, is_custom, rejoined
from rip_core.text.sheets import Change, build
from rip_core.text.vocabulary import Vocabulary, default_vocabulary
from rip_core.text.zones import zone_key

MAX_TEXT = 100_000
MAX_LINES = 10 * MAX_CREATURES
MAX_NOTES = 4_000
TOO_LONG = f"This is over the limit of {MAX_TEXT // 1_000} KB. Paste less at a time."
TOO_MANY_LINES = f"This is over the limit of {MAX_LINES:,} lines. Paste less at a time."
TOO_MANY = f"This is more than {MAX_CREATURES} creatures, which is all that an encounter holds."

Roll = Callable[[Notation], int]
PartTest = Callable[[str, Vocabulary], object]


class Entry(NamedTuple):
    """One kind of creature, read from the text between `start` and `end`."""

    sheet: Sheet
    count: int = 1  # type: ignore[assignment]  # a tuple's own `count` is of no use here
    marks: tuple[Mark, ...] = ()
    start: int = 0
    end: int = 0
    hidden: bool = False
    dice: str = ""  # what the count was rolled on
    zone: str = ""  # as in `at ridge`
    states: tuple[TextPart, ...] = ()  # the parts that the reader's `is_state` set aside

    @property
    def unread(self) -> tuple[str, ...]:
        """The parts that are left off the sheet. They are in its notes instead."""
        return tuple(mark.text for mark in self.marks if mark.reason in LEFT_OUT)


def average(dice: Notation) -> int:
    """The middle of a roll's range, rounded up."""
    return (dice.lowest + dice.highest + 1) // 2


class Reader:
    """Reads a text again and again as it is typed. Dice that stay in it are rolled only once."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        side: Side | None = None,
        roll: Roll = average,
        zones: Iterable[str] | None = None,
        is_state: PartTest | None = None,
    ) -> None:
        self._is_state = is_state
        self._vocabulary, self._side, self._roll = vocabulary, side, roll
        self._zones = None if zones is None else frozenset(map(zone_key, zones))
        self._rolled: dict[tuple[str, int], int] = {}
        self._passages: dict[str, Passage] = {}

    def read(self, text: str) -> tuple[Entry, ...]:
        if len(text) > MAX_TEXT or len(text.encode(errors="replace")) > MAX_TEXT:
            raise Refusal(TOO_LONG)
        if sum(bool(line.strip()) for line in text.splitlines()) > MAX_LINES:
            raise Refusal(TOO_MANY_LINES)
        found, total, row_number, seen = [], 0, 0, Counter[str]()
        for start, passage in passages_in(text, self._vocabulary, self._passages):
            for row in passage.rows:
                # The count before a name may be a row number, as in "1: Ogre", "2: Orc".
                copies = row.copies.text if row.copies else ""
                is_next = copies == str(row_number + 1) and not is_plural(row.name.text)
                row_number = row_number + 1 if is_next and not passage.header else 0
                known = default_vocabulary() if is_custom(row.parts) else self._vocabulary
                name = read_name(row.name.text, known, None if row_number else count_in(copies))
                count = self._count(name, seen)
                if (total := total + count) > MAX_CREATURES:
                    raise Refusal(TOO_MANY)
                found.append((start, passage, row, name, count))
        # Everything is counted before any sheet is built, so that a refusal is quick.
        return tuple(self._entry(*each) for each in found)

    def _count(self, name: Name, seen: Counter[str]) -> int:
        """How many creatures a name stands for. `seen` counts each dice expression so far."""
        if not isinstance(name.copies, Notation):
            return name.copies or 1
        dice = str(name.copies)
        seen[dice] += 1
        if (dice, seen[dice]) not in self._rolled:
            self._rolled[dice, seen[dice]] = self._roll(name.copies)
        return self._rolled[dice, seen[dice]]

    def _entry(self, offset: int, passage: Passage, row: TextRow, name: Name, count: int) -> Entry:
        def as_typed(start: int, end: int) -> tuple[int, int]:
            start, end = passage.source.typed_span(start, end)
            return offset + start, offset + end

        parts = (row.name, *_at_most(row.parts))
        if row.copies and count_in(row.copies.text) is None:
            parts += (row.copies._replace(text=f"count: {row.copies.text}"),)
        states = [
            p for p in parts[1:] if self._is_state and self._is_state(p.text, self._vocabulary)
        ]
        # Counted from the name, a row that has only moved is found in the cache.
        origin = row.name.start
        moved = tuple(
            TextPart(p.text, p.start - origin, p.end - origin) for p in parts if p not in states
        )
        entry = _read(name, moved, row.notes, self._vocabulary, self._side, self._zones)
        marks = [mark.moved(*as_typed(mark.start, mark.end)) for mark in row.marks]
        marks += (m.moved(*as_typed(origin + m.start, origin + m.end)) for m in entry.marks)
        everything = (*parts, row.copies or row.name)
        span = as_typed(min(p.start for p in everything), max(p.end for p in everything))
        dice = str(name.copies) if isinstance(name.copies, Notation) else ""
        aside = tuple(TextPart(p.text, *as_typed(p.start, p.end)) for p in states)
        return Entry(entry.sheet, count, tuple(marks), *span, entry.hidden, dice, entry.zone, aside)


def read_line(line: str) -> Entry:
    """One creature, read with the default lists and no bestiary."""
    [entry] = Reader(default_vocabulary()).read(line)
    return entry


@cache
def ready_sheet(name: str, figures: str) -> Sheet:
    """The sheet for a stat line in the data files, of which every part must be understood."""
    entry = read_line(f"{name}: {figures}")
    if entry.unread:
        raise Refusal(f"“{entry.unread[0]}” is not understood", name)
    return entry.sheet


def _at_most(parts: tuple[TextPart, ...]) -> tuple[TextPart, ...]:
    """The parts, with all beyond `MOST_PARTS` joined into one that will not be understood."""
    if len(parts) <= MOST_PARTS:
        return parts
    rest = TextPart(f"{parts[MOST_PARTS].text}, …", parts[MOST_PARTS].start, parts[-1].end)
    return (*parts[:MOST_PARTS], rest)


@lru_cache(maxsize=2 * MAX_CREATURES)
def _read(
    name: Name,
    parts: tuple[TextPart, ...],
    notes: tuple[str, ...],
    vocabulary: Vocabulary,
    side: Side | None,
    zones: frozenset[str] | None,
) -> Entry:
    """Build a row's sheet and marks. The first of the parts is its name."""
    marks = [_mark(parts[0], name.problem, vocabulary)] if name.problem else []
    said: list[tuple[TextPart, Change]] = []
    for part in rejoined(parts[1:], vocabulary):
        changes = parse(part.text, vocabulary)
        if changes is None:
            marks.append(_mark(part, NOT_UNDERSTOOD, vocabulary))
        for change in changes or ():
            words = part.cut(change.start, change.end)
            if change.field == "base" and change.value and name.base not in (None, change.value):
                marks.append(_mark(words, CONTRADICTS, vocabulary))
            elif (
                change.field == "zone" and zones is not None and zone_key(change.value) not in zones
            ):
                marks.append(_mark(words, NO_SUCH_ZONE, vocabulary))
            else:
                said.append((words, change))
    changes = tuple(change for _, change in said)
    sheet, problems = build(_starting_sheet(name, changes, side), changes, vocabulary)
    marks += (_mark(said[at][0], reason, vocabulary) for at, reason in problems.items())
    if not (name.base or marks or said or notes):
        marks.append(_mark(parts[0], UNKNOWN_CREATURE, vocabulary))
    marks = sorted(set(marks), key=lambda mark: (mark.start, mark.end, mark.reason))
    hidden = next((change.value for change in changes if change.field == "hidden"), False)
    zone = next((change.value for change in changes if change.field == "zone"), "")
    entry = Entry(sheet, marks=tuple(marks), zone=zone, hidden=hidden)
    asides = (change.value for change in changes if change.field in ("aside", "alternative"))
    notes = (sheet.notes, *asides, *notes, ", ".join(entry.unread))
    return entry._replace(sheet=sheet._replace(notes="\n".join(filter(None, notes))[:MAX_NOTES]))


def _starting_sheet(name: Name, changes: Sequence[Change], side: Side | None) -> Sheet:
    bases = [change.value for change in changes if change.field == "base"]
    start = bases[0] if bases else name.base
    side_said = next((change.value for change in changes if change.field == "side"), side)
    is_mob = name.copies not in (None, 1) and side_said != "party"
    # "Hilda: fighter" is a hero. "3 archers" are foes, and "Archer: bow 1" is the GM's own.
    if start and start.name == start.calling and (is_mob or not bases):
        has_figures = not bases and any(c.field in ("skills", "weapons") for c in changes)
        start = None if has_figures else start._replace(side="foes", extra=is_mob)
    if start is None:
        start = Sheet(name.name, extra=is_mob and not bases)
    return start._replace(name=name.name, side=side or start.side)


def _mark(part: TextPart, reason: str, vocabulary: Vocabulary) -> Mark:
    text = " ".join(part.text.split()) or UNNAMED
    suggest = partial(_suggestion_for, text, reason, vocabulary) if part.is_verbatim else str
    return Mark(text, part.start, part.end, reason, suggest)


def _suggestion_for(text: str, reason: str, vocabulary: Vocabulary) -> str:
    if reason == MAY_BE_COUNT:
        noun, count = find_count(text)
        return f"{count} {noun}"
    if reason == UNKNOWN_CREATURE:
        name = read_name(text, vocabulary)
        close = vocabulary.creature_meant(name.name)
        return f"{close} ×{name.copies}" if close and name.copies else close
    return suggestion(text, vocabulary) if reason in (NOT_UNDERSTOOD, UNKNOWN_SKILL) else ""
