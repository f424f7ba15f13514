"""Turns rows from a spreadsheet, under a header, into the names and parts of stat lines."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.name_counts import is_plural
from rip_core.text.marks import ROW_NUMBERS, Mark
from rip_core.text.parts import Source, TextPart
from rip_core.text.rows import TextRow
from rip_core.text.vocabulary import HEADINGS
from rip_core.text.words import key

MAX_COLUMNS = 200
TITLE_LINES = 8
LONGEST_TITLES = 4_000  # characters, with the header
_NAMES = ("name", "names", "creature", "monster", "character", "foe")
_COUNTS = ("count", "qty", "qty.", "quantity", "howmany", "amount")
_ROW_NUMBERS = ("row", "id", "index")
_COUNTS_OR_ROW_NUMBERS = ("#", "no", "no.", "nr", "nr.", "num", "number")
_NOTES = ("note", "notes", "description", "remarks", "comment", "comments")
_LISTS = ("", *map(key, HEADINGS), "bodyplan", "power")
_FIGURE = re.compile(r"(?i)(melee|ranged|strength) ?[+-]?\d")  # so "Monster, melee 2" is no header


class Header(NamedTuple):
    """A table's header line: its position, its column titles and their separator."""

    start: int
    end: int
    titles: list[TextPart]
    delimiter: str

    @property
    def name_column(self) -> int:
        """The column called Name, or else the first with a title such as Monster."""
        titles = [key(title.text) for title in self.titles]
        return next(titles.index(name) for name in _NAMES if name in titles)


def is_table(typed: str) -> bool:
    return header_in(Source(typed[:LONGEST_TITLES]).text) is not None


def header_in(text: str) -> Header | None:
    """A table's header, if the text is a table. A title may stand above it."""
    for line in islice(re.finditer(r"[^\n]+", text[:LONGEST_TITLES]), TITLE_LINES):
        for delimiter in "\t;,|":
            titles = [cell.strip(' "*') for cell in line[0].split(delimiter)]
            named = ":" not in line[0] and any(key(title) in _NAMES for title in titles)
            if named and 1 < len(titles) <= MAX_COLUMNS and not _FIGURE.search(line[0]):
                return Header(*line.span(), _located(titles, line[0], line.start()), delimiter)
    return None


def rows_under(header: Header, text: str) -> Iterator[TextRow]:
    """A row for each line of the table below its header."""
    table = list(_cells(header, text))
    count_column, numbering, marks = _number_columns(header, table)
    for cells in table:
        name = cells[header.name_column]
        row = TextRow(name.cut(0, len(name.text.rstrip("."))), marks=marks)
        marks = ()
        for column, cell in enumerate(cells):
            if cell.text.strip("-") and column != header.name_column and column not in numbering:
                title = header.titles[column].text if column < len(header.titles) else ""
                row = _with_cell(row, title, cell, is_count=column == count_column)
        yield row


def _cells(header: Header, text: str) -> Iterator[list[TextPart]]:
    """The cells of each row. Empty rows, repeated headers and totals are skipped."""
    at, titles = header.end + 1, [title.text for title in header.titles]
    lines, done = text[at:].splitlines(keepends=True), 0
    while done < len(lines):
        typed, used = _next_cells(lines, done, header.delimiter)
        whole = "".join(lines[done : done + used])
        typed = [cell.strip() for cell in typed]
        if any(cell.strip(" -:") for cell in typed) and typed != titles:
            typed = [*typed[:MAX_COLUMNS], ", ".join(filter(None, typed[MAX_COLUMNS:]))]
            typed += [""] * (header.name_column + 1 - len(typed))
            if key(typed[header.name_column]) not in ("total", "sum"):
                yield _located(typed, whole, at)
        done, at = done + used, at + len(whole)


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


def _located(cells: list[str], line: str, start: int) -> list[TextPart]:
    parts, at = [], 0
    for cell in cells:
        typed = cell.replace('"', '""') if '""' in line else cell
        first = max(line.find(typed, at), at)
        at = min(len(line), first + len(typed))
        parts.append(TextPart(cell, start + first, start + at))
    return parts


def _number_columns(
    header: Header, table: list[list[TextPart]]
) -> tuple[int | None, set[int], tuple[Mark, ...]]:
    """Which column holds counts, which hold row numbers, and a mark if that is in doubt."""
    titles = [key(title.text) for title in header.titles]
    counts = next((at for at, title in enumerate(titles) if title in _COUNTS), None)
    numbering = {at for at, title in enumerate(titles) if title in _ROW_NUMBERS}
    plurals = any(is_plural(cells[header.name_column].text) for cells in table)
    marks: tuple[Mark, ...] = ()
    for at, title in enumerate(titles):
        if title not in ("", *_COUNTS_OR_ROW_NUMBERS):
            continue
        cells = [_number(row[at].text).rstrip(".") if at < len(row) else "" for row in table]
        from_zero = [str(number) for number in range(len(table) + 1)]
        in_order = cells in (from_zero[1:], from_zero[:-1])
        if not title:
            numbering |= {at} if in_order and at == 0 else set()
        elif counts is not None or (in_order and title != "number" and not plurals):
            numbering.add(at)
        else:
            counts = at
            if len(set(cells)) == len(cells) > 1 and (in_order or title != "number"):
                marks = (Mark(*header.titles[at], ROW_NUMBERS, lambda: "Row"),)
    return counts, numbering, marks


def _with_cell(row: TextRow, title: str, cell: TextPart, *, is_count: bool) -> TextRow:
    if is_count:
        return row._replace(copies=cell._replace(text=_number(cell.text)))
    if key(title) in _NOTES:
        return row._replace(notes=(*row.notes, cell.text))
    if key(title) in (*_LISTS, *_NAMES) and key(cell.text) != "none":
        return row._replace(parts=(*row.parts, *cell.split()))
    labelled = cell._replace(text=f"{title}: {_number(cell.text.removesuffix('.'))}".lstrip(": "))
    return row._replace(parts=(*row.parts, labelled))


def _number(text: str) -> str:
    """A whole number in plain digits, however a spreadsheet wrote it. Other text is unchanged.

    "2.000" is unchanged too, since it may mean thousands.
    """
    bare = re.sub(r"""^[='"]+|["\s]""", "", text)
    if found := re.fullmatch(r"\(([\d.,]+)\)|([\d.,]+)-", bare):  # as accounts write a negative
        bare = f"-{found[1] or found[2]}"
    if found := re.fullmatch(r"([+-]?\d+)(?:[.,](?:0{1,2}|0{4,}))?", bare):
        return text if re.search(r"\d\s+\d", text) else found[1]
    if re.fullmatch(r"(?i)[+-]?\d(?:[.,]\d{1,9})?e\+?0?\d", bare):
        number = float(bare.replace(",", "."))
        return str(int(number)) if number.is_integer() else text
    return text
