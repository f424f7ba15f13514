"""Finds each creature in a text, with its name, its count and the sheet that it starts from."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple, TypeVar

from rip_core.rules.records import Refusal
from rip_core.rules.sheet import Sheet
from rip_core.rules.terms import MAX_CREATURES, Side
from rip_core.text.gear import Known, listed_gear
from rip_core.text.parts import QUOTED, Part, is_quoted, key, plain, singulars, spelt
from rip_core.text.rows import Row, table_in
from rip_core.text.sheets import CUSTOM, Draft, heading_of, suggestion

MAX_TEXT = 100_000
TOO_LONG = f"This is over the limit of {MAX_TEXT // 1_000} KB. Paste less at a time."
TOO_MANY = f"This is more than {MAX_CREATURES} creatures, which is all that an encounter holds."
LONGEST_NAME = 80
MOST_PARTS = 300  # more than the fullest sheet has
UNNAMED = "Creature"
R = TypeVar("R")
Finder = Callable[[str], Sheet | None]  # the sheet with a name's key

_NAME_ENDS = re.compile(rf"{QUOTED}|(:| - )")
_COUNT_FIRST = re.compile(r"(?is)(\d+)(?:\s*+×\s*+|\s*+x\s++|\s++)(\S.*)")
_COUNT_LAST = re.compile(r"(?i)(?:(?:\bx|×) ?(\d+)|\([x×]? ?(\d+) ?\))$")


class Mark(NamedTuple):
    """A part that was not understood, and where it stands in the text."""

    text: str
    start: int
    end: int

    @property
    def suggestion(self) -> str:
        """What to put in its place, or nothing. It is worked out only when asked for."""
        return suggestion(self.text) if len(self.text) == self.end - self.start else ""


class Entry(NamedTuple):
    """One kind of creature, read from the text between `start` and `end`."""

    sheet: Sheet
    count: int = 1  # type: ignore[assignment]  # a tuple's own `count` is of no use here
    marks: tuple[Mark, ...] = ()
    start: int = 0
    end: int = 0

    @property
    def unread(self) -> tuple[str, ...]:
        """The parts that were not understood. They are also in the sheet's notes."""
        return tuple(mark.text for mark in self.marks)


class Memo:
    """What the last reading worked out, so that the next works out only the lines that changed."""

    def __init__(self) -> None:
        self._last: dict[Hashable, Any] = {}
        self._now: dict[Hashable, Any] = {}

    def begin(self) -> None:
        self._last, self._now = self._now, {}

    def recall(self, about: Hashable, make: Callable[..., R], *given: object, **more: object) -> R:
        found: R = self._last[about] if about in self._last else make(*given, **more)
        self._now[about] = found
        return found


def read_entries(
    text: str, find: Finder, known: Known, side: Side | None, memo: Memo | None = None
) -> tuple[Entry, ...]:
    if len(text) > MAX_TEXT or len(text.encode(errors="replace")) > MAX_TEXT:
        raise Refusal(TOO_LONG)
    text, memo = plain(text), memo or Memo()
    memo.begin()
    # Everything is counted before any sheet is built, so that the refusal is quick.
    counted, total = [], 0
    for row in _rows(text, find, known, memo):
        counted.append((row, *_counted(row)))
        total += counted[-1][2]
        if total > MAX_CREATURES:
            raise Refusal(TOO_MANY)
    entries = []
    for row, name, count, wrong in counted:
        said = row.whole.text, name, count, row.notes, *(part.text for part in row.parts)
        entry = memo.recall(said, _entry, row, name, count, wrong, find, known, side)
        entries.append(_moved(entry, row.whole.start))
    return tuple(entries)


def read_line(line: str) -> Entry:
    """One creature, read with the default lists and no bestiary."""
    [entry] = read_entries(line, lambda _: None, listed_gear(), None)
    return entry


def _moved(entry: Entry, start: int) -> Entry:
    if not (by := start - entry.start):
        return entry
    marks = tuple(Mark(mark.text, mark.start + by, mark.end + by) for mark in entry.marks)
    return Entry(entry.sheet, entry.count, marks, start, entry.end + by)


def _rows(text: str, find: Finder, known: Known, memo: Memo) -> Iterator[Row]:
    table = table_in(text)
    if table is None:
        yield from _paragraphs(text, find, known, memo)
        return
    start, rows = table
    for row in _paragraphs(text[:start], find, known, memo):  # a title, unless it is a creature
        figures = any(Draft(Sheet(UNNAMED), known).understands(part) for part in row.parts)
        if figures or _starting(_counted(row)[0], find):
            yield row
    yield from rows


def _paragraphs(text: str, find: Finder, known: Known, memo: Memo) -> Iterator[Row]:
    row: Row | None = None
    gathering = False  # the name stood alone, and its figures have begun below it
    for found in re.finditer(r"(?m)^.*$", text):
        cut = memo.recall(found[0], _cut_up, found[0])
        line, *parts = [Part(said, start + found.start()) for said, start in cut]
        if (
            row
            and parts
            and len(row.parts) < MOST_PARTS
            and memo.recall(
                (parts[0].text, gathering), _goes_on, parts[0], find, known, gathering=gathering
            )
        ):
            gathering = gathering or not row.parts
            row.parts.extend(parts)
            row = row._replace(whole=Part(text[row.whole.start : found.end()], row.whole.start))
            continue
        if row:
            yield row
        row, gathering = _headed(line, parts) if parts else None, False
    if row:
        yield row


def _cut_up(text: str) -> list[Part]:
    """A line without its bullet, and then its parts."""
    line = Part(text, 0).unbulleted()
    if is_quoted(bare := line.text.rstrip(",;\t ")) and ":" in bare:
        line = line.cut(1, len(bare) - 1)  # a spreadsheet's one column
    return [line] if line.text.startswith("```") else [line, *line.split()]


def _goes_on(first: Part, find: Finder, known: Known, *, gathering: bool) -> bool:
    """Whether a line that starts so belongs to the creature above it."""
    if heading_of(first.text):
        return True
    if _starting(first.text, find):
        return False
    if Draft(Sheet(UNNAMED), known).understands(first):
        return ":" not in first.text or first.text[-1].isdigit() or first.text[-1] == ")"
    named = (
        ":" in first.text or _COUNT_FIRST.fullmatch(first.text) or _COUNT_LAST.search(first.text)
    )
    return gathering and not named


def _headed(line: Part, parts: list[Part]) -> Row:
    first, *rest = parts
    for found in _NAME_ENDS.finditer(first.text):
        if found[1]:
            after = first.cut(found.end()).unbulleted()
            return Row(line, first.cut(0, found.start()), [after] * bool(after.text) + rest)
    return Row(line, first, rest)


def _counted(row: Row) -> tuple[str, int, list[Part]]:
    """The name, the count, and whatever was wrong with either."""
    name, digits, wrong = row.name.text.strip("*_ "), "1", []
    if row.copies:
        digits = row.copies.text
    elif found := _COUNT_FIRST.fullmatch(name):
        digits, name = found[1], found[2]
    elif (found := _COUNT_LAST.search(name)) and found.start():
        digits, name = found[1] or found[2], name[: found.start()].strip()
    count = int(digits[:9]) if digits.isdecimal() else 0
    if not count:
        wrong.append(row.copies or row.name)
    if len(spelt(name, capital=True)) > LONGEST_NAME:
        wrong = [row.name]
    return name, count or 1, wrong


def _starting(name: str, find: Finder) -> Sheet | None:
    if is_quoted(name) or len(name) > LONGEST_NAME:
        return None
    return next(filter(None, map(find, map(key, (name, *singulars(name))))), None)


def _entry(
    row: Row,
    name: str,
    count: int,
    wrong: list[Part],
    find: Finder,
    known: Known,
    side: Side | None,
) -> Entry:
    custom = any(key(part.text) == CUSTOM for part in row.parts)
    start = None if custom else _starting(name, find)
    if start is None:
        if count > 1 and not is_quoted(name):
            name = next(singulars(name), name)
        start = Sheet(spelt(name, capital=True)[:LONGEST_NAME] or UNNAMED)
        heroes = side == "party" or any(key(part.text) == "party" for part in row.parts)
        start = start._replace(extra=count > 1 and not (heroes or custom))
    draft = Draft(start._replace(side=side) if side else start, known)
    draft.unread += wrong
    for part in row.parts[:MOST_PARTS]:
        draft.take(part)
    draft.unread += row.parts[MOST_PARTS:]
    for note in row.notes:
        draft.note(note)
    ends = dict(row.cells)
    marks = (
        Mark(part.text, part.start, ends.get(part, part.start + len(part.text)))
        for part in sorted(draft.unread, key=lambda part: part.start)
    )
    whole = row.whole
    return Entry(draft.sheet(), count, tuple(marks), whole.start, whole.start + len(whole.text))
