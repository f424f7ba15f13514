"""Reads a text of stat lines or spreadsheet rows into creatures, with marks for the GM."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rip_core.dice import Notation
from rip_core.rules.name_counts import count_in
from rip_core.rules.records import Refusal
from rip_core.rules.sheet import Sheet
from rip_core.rules.terms import MAX_CREATURES, Side
from rip_core.text.changes import Change
from rip_core.text.grammar import parse, suggestion
from rip_core.text.marks import (
    CONTRADICTS,
    LEFT_OUT,
    NOT_UNDERSTOOD,
    UNKNOWN_CREATURE,
    UNKNOWN_SKILL,
    Mark,
)
from rip_core.text.names import UNNAMED, Name, read_name
from rip_core.text.paragraphs import rows_in
from rip_core.text.parts import Part, Source
from rip_core.text.rows import Row, is_understood, with_commas_mended
from rip_core.text.sheets import build
from rip_core.text.tables import header_in, rows_under
from rip_core.text.vocabulary import CUSTOM, Vocabulary, default_vocabulary

MAX_TEXT = 100_000
MAX_NOTES = 4_000
MOST_PARTS = 300  # more than the fullest sheet has
TOO_LONG = f"This is over the limit of {MAX_TEXT // 1_000} KB. Paste less at a time."
TOO_MANY = f"This is more than {MAX_CREATURES} creatures, which is all that an encounter holds."

Roll = Callable[[Notation], int]


class Entry(NamedTuple):
    """One kind of creature, read from the text between `start` and `end`."""

    sheet: Sheet
    count: int = 1  # type: ignore[assignment]  # a tuple's own `count` is of no use here
    marks: tuple[Mark, ...] = ()
    start: int = 0
    end: int = 0
    hidden: bool = False
    dice: str = ""  # what the count was rolled on

    @property
    def unread(self) -> tuple[str, ...]:
        """The parts that are left off the sheet. They are in its notes instead."""
        return tuple(mark.text for mark in self.marks if mark.reason in LEFT_OUT)


def average(dice: Notation) -> int:
    return (dice.lowest + dice.highest + 1) // 2


class Reader:
    """Reads a text again and again as it is typed. Dice that stay in it are rolled only once."""

    def __init__(
        self, vocabulary: Vocabulary, side: Side | None = None, roll: Roll = average
    ) -> None:
        self._vocabulary, self._side, self._roll = vocabulary, side, roll
        self._rolled: dict[tuple[str, int], int] = {}

    def read(self, text: str) -> tuple[Entry, ...]:
        if len(text) > MAX_TEXT or len(text.encode(errors="replace")) > MAX_TEXT:
            raise Refusal(TOO_LONG)
        source = Source(text)
        # Everything is counted before any sheet is built, so that a refusal is quick.
        counted = list(self._counted(_rows(source.text, self._vocabulary)))
        return tuple(self._entry(source, *each) for each in counted)

    def _counted(self, rows: Iterator[Row]) -> Iterator[tuple[Row, Name, int]]:
        total, seen = 0, Counter[str]()
        for row in rows:
            is_custom = any(part.text.lower() == CUSTOM for part in row.parts)
            known = default_vocabulary() if is_custom else self._vocabulary
            name = read_name(row.name.text, known, row.copies and count_in(row.copies.text))
            count = name.copies or 1
            if isinstance(count, Notation):
                seen[str(count)] += 1
                which = str(count), seen[str(count)]
                if which not in self._rolled:
                    self._rolled[which] = self._roll(count)
                count = self._rolled[which]
            if (total := total + count) > MAX_CREATURES:
                raise Refusal(TOO_MANY)
            yield row, name, count

    def _entry(self, source: Source, row: Row, name: Name, count: int) -> Entry:
        parts = (row.name, *_at_most(row.parts))
        if row.copies and count_in(row.copies.text) is None:
            parts += (row.copies._replace(text=f"count: {row.copies.text}"),)
        # Counted from the name, a row that has only moved is found in the cache.
        origin = row.name.start
        moved = tuple(Part(text, start - origin, end - origin) for text, start, end in parts)
        entry = _read(name, moved, row.notes, self._vocabulary, self._side)
        marks = [m._replace(start=m.start + origin, end=m.end + origin) for m in entry.marks]
        everything = (*parts, row.copies or row.name)
        span = min(part.start for part in everything), max(part.end for part in everything)
        return Entry(
            entry.sheet,
            count,
            tuple(_as_typed(mark, source) for mark in (*row.marks, *marks)),
            *source.typed_span(*span),
            hidden=entry.hidden,
            dice=str(name.copies) if isinstance(name.copies, Notation) else "",
        )


def read_line(line: str) -> Entry:
    """One creature, read with the default lists and no bestiary."""
    [entry] = Reader(default_vocabulary()).read(line)
    return entry


def _as_typed(mark: Mark, source: Source) -> Mark:
    start, end = source.typed_span(mark.start, mark.end)
    return mark._replace(start=start, end=end)


def _rows(text: str, vocabulary: Vocabulary) -> Iterator[Row]:
    if (header := header_in(text)) is None:
        yield from rows_in(text, vocabulary)
        return
    for row in rows_in(text[: header.start], vocabulary):  # a title, unless it is a creature
        has_figures = any(is_understood(part, vocabulary) for part in row.parts)
        if has_figures or read_name(row.name.text, vocabulary).base:
            yield row
    yield from rows_under(header, text)


def _at_most(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """With all that is beyond `MOST_PARTS` as one part, which no rule will take."""
    if len(parts) <= MOST_PARTS:
        return parts
    rest = Part(f"{parts[MOST_PARTS].text}, …", parts[MOST_PARTS].start, parts[-1].end)
    return (*parts[:MOST_PARTS], rest)


@lru_cache(maxsize=2 * MAX_CREATURES)
def _read(
    name: Name,
    parts: tuple[Part, ...],
    notes: tuple[str, ...],
    vocabulary: Vocabulary,
    side: Side | None,
) -> Entry:
    """A row's sheet and marks. The first of the parts is its name."""
    marks = [_mark(parts[0], name.problem, vocabulary)] if name.problem else []
    said: list[tuple[Part, Change]] = []
    for part in with_commas_mended(parts[1:], vocabulary):
        changes = parse(part.text, vocabulary)
        if changes is None:
            marks.append(_mark(part, NOT_UNDERSTOOD, vocabulary))
        for change in changes or ():
            words = part.cut(change.start, change.end)
            if change.field == "base" and change.value and name.base not in (None, change.value):
                marks.append(_mark(words, CONTRADICTS, vocabulary))
            else:
                said.append((words, change))
    changes = tuple(change for _, change in said)
    sheet, hidden, problems = build(_starting_sheet(name, changes, side), changes, vocabulary)
    marks += (_mark(said[at][0], reason, vocabulary) for at, reason in problems.items())
    if not (name.base or marks or said or notes):
        marks.append(_mark(parts[0], UNKNOWN_CREATURE, vocabulary, name))
    entry = Entry(sheet, marks=tuple(sorted(set(marks), key=lambda m: m[1:])), hidden=hidden)
    asides = (change.value for change in changes if change.field in ("aside", "alternative"))
    notes = (sheet.notes, *asides, *notes, ", ".join(entry.unread))
    return entry._replace(sheet=sheet._replace(notes="\n".join(filter(None, notes))[:MAX_NOTES]))


def _starting_sheet(name: Name, changes: Sequence[Change], side: Side | None) -> Sheet:
    bases = [change.value for change in changes if change.field == "base"]
    start = bases[0] if bases else name.base
    if start is None:
        side_said = next((change.value for change in changes if change.field == "side"), side)
        is_mob = name.copies not in (None, 1) and side_said != "party" and not bases
        start = Sheet(name.name, extra=is_mob)
    return start._replace(name=name.name, side=side or start.side)


def _mark(part: Part, reason: str, vocabulary: Vocabulary, name: Name | None = None) -> Mark:
    text, meant = " ".join(part.text.split()) or UNNAMED, ""
    if name and (close := vocabulary.creature_meant(name.name)):
        meant = close if name.copies is None else f"{close} ×{name.copies}"
    elif part.is_verbatim and reason in (NOT_UNDERSTOOD, UNKNOWN_SKILL):
        meant = suggestion(text, vocabulary)
    return Mark(text, part.start, part.end, reason, meant)
