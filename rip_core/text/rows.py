"""Turns rows from a spreadsheet, under a header, into the parts of stat lines."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.text.parts import Part, key

MAX_COLUMNS = 200
TITLE_LINES = 8
HEAD = 4_000
_NAMES = ("name", "creature", "monster", "character", "foe")
_COUNTS = ("count", "number", "no", "no.", "qty", "quantity", "#", "howmany")
_LISTS = (
    "weapon", "weapons", "attack", "attacks", "armor", "skills", "attributes", "gear", "equipment",
    "traits", "special", "stats", "body", "bodyplan", "size", "side", "power", "powers",
)  # fmt: skip
_YES, _NO = ("yes", "y", "true", "x", "✓"), ("no", "n", "false")
_FIGURE = re.compile(r"(?i)(melee|ranged|strength) ?[+-]?\d")  # so "Monster, melee 2" is no header


class Row(NamedTuple):
    """One creature's share of the text."""

    whole: Part
    name: Part
    parts: list[Part]
    copies: Part | None = None
    cells: tuple[
        tuple[Part, int], ...
    ] = ()  # where a part that was made from a cell ends in the text
    notes: tuple[str, ...] = ()


def table_in(text: str) -> tuple[int, Iterator[Row]] | None:
    """Where a table's header starts, and its rows. A title may stand above it."""
    if (found := _header(text)) is None:
        return None
    line, header, delimiter = found
    return line.start(), _rows(text, line.end() + 1, header, delimiter)


def name_indent(text: str) -> str:
    """The empty cells that come before the name in a new row, if the text is a table."""
    if (found := _header(text)) is None:
        return ""
    _, header, delimiter = found
    return delimiter * next(at for at, title in enumerate(header) if key(title) in _NAMES)


def _header(text: str) -> tuple[re.Match[str], list[str], str] | None:
    for line in islice(re.finditer(r"[^\n]+", text[:HEAD]), TITLE_LINES):
        for delimiter in "\t;,|":
            header = [cell.strip(' "*') for cell in line[0].split(delimiter)]
            named = ":" not in line[0] and any(key(cell) in _NAMES for cell in header)
            if named and 1 < len(header) <= MAX_COLUMNS and not _FIGURE.search(line[0]):
                return line, header, delimiter
    return None


def _rows(text: str, at: int, header: list[str], delimiter: str) -> Iterator[Row]:
    lines = text[at:].splitlines(keepends=True)
    done = 0
    while done < len(lines):
        cells, used = _next_cells(lines, done, delimiter)
        whole = Part("".join(lines[done : done + used]), at)
        done, at = done + used, at + len(whole.text)
        if any(cell.strip(" -:`") for cell in cells) and [c.strip() for c in cells] != header:
            row = _row(whole, header, cells)
            if key(row.name.text) not in ("total", "sum"):
                yield row


def _next_cells(lines: list[str], first: int, delimiter: str) -> tuple[list[str], int]:
    """A row's cells, and how many lines they take. A stray quote spoils only its own line."""
    for ahead, strict in ((lines[first : first + 50], True), (lines[first : first + 1], False)):
        tidy = (line.rstrip(" \n") + "\n" for line in ahead)
        reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            continue
    raise Refusal("A row of this table cannot be read.")


def _row(whole: Part, header: list[str], cells: list[str]) -> Row:
    row, at = Row(whole.cut(0), Part("", whole.start), []), 0
    cells = [*cells[:MAX_COLUMNS], ", ".join(filter(None, cells[MAX_COLUMNS:]))]
    for column, typed in enumerate(cells):
        text, title = typed.strip(), header[column] if column < len(header) else ""
        if not text:
            continue
        found = whole.text.find(text.replace('"', '""') if '""' in whole.text else text, at)
        cell = Part(text, whole.start + max(found, at))
        at = min(len(whole.text), max(found, at) + len(text))
        if key(title) in _NAMES and not row.name.text:
            row = row._replace(name=cell)
        elif key(title) in _COUNTS:
            row = row._replace(copies=cell._replace(text=_number(text)))
        elif key(title) in ("note", "notes", "description", "remarks", "comment", "comments"):
            row = row._replace(notes=(*row.notes, text))
        elif not title or key(title) in _LISTS:
            row.parts.extend(cell.split())
        elif text != "-":
            part = Part(_phrase(title, text), cell.start)
            row.parts.append(part)
            row = row._replace(cells=(*row.cells, (part, cell.start + len(text))))
    return row


def _number(text: str) -> str:
    """A whole number however a spreadsheet writes it. "2.000" may be thousands, so it stays."""
    bare = re.sub(r"""^[='"]+|["\s]""", "", text)
    if found := re.fullmatch(r"\(([\d.,]+)\)|([\d.,]+)-", bare):  # as accounts write a negative
        bare = f"-{found[1] or found[2]}"
    if found := re.fullmatch(r"([+-]?\d+)(?:[.,](?:0{1,2}|0{4,}))?", bare):
        return text if re.search(r"\d\s+\d", text) else found[1]
    if re.fullmatch(r"(?i)[+-]?\d(?:[.,]\d{1,9})?e\+?0?\d", bare):
        number = float(bare.replace(",", "."))
        return str(int(number)) if number.is_integer() else text
    return text


def _phrase(title: str, text: str) -> str:
    text = _number(text)
    if key(title) in ("shield", "extra", "important"):
        text = {"1": "yes", "0": "no"}.get(text, text)
    if key(text) in (*_YES, *_NO):
        return title if key(text) in _YES else f"no {title}"
    return f"{title}: {text}"
