"""Decides which lines belong to which creature.

A text is first cut into passages that are parsed separately, so a keystroke parses only one again.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from rip_core.text.grammar import has_heading, parse
from rip_core.text.marks import MAY_BE_GEAR, Mark
from rip_core.text.names import read_name
from rip_core.text.parts import Line, Source, lines_in
from rip_core.text.rows import Opening, TextRow, is_new_creature, is_understood, opening, rows_of
from rip_core.text.sheets import GEAR_FIELDS
from rip_core.text.tables import header_in, is_table, rows_under
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import key
from rip_core.text.wrapping import unwrapped

# A blank line, or a line with a colon above another that starts with a name and a colon.
_GAP = re.compile(r'(?im)\n\s*\n|^[^\n:]*+:.*+\n(?!\W*spot\b)(?=[^\n:,;.()"]*+:)')
# Phrases that are also good names, or headings over a list.
_ALSO_NAMES = (
    "serpent", "bird", "bat", "specialist", "tiny", "hero", "enemy", "party", "foes", "others",
)  # fmt: skip


class Passage:
    """A stretch of text that holds only whole creatures. Positions count from its own start."""

    def __init__(self, typed: str, vocabulary: Vocabulary, *, is_table: bool = False) -> None:
        self.source = Source(typed)
        self._vocabulary = vocabulary
        self.header = header_in(self.source.text) if is_table else None

    @cached_property
    def starts_a_creature(self) -> bool:
        """Whether its first line starts a creature, whatever is above it."""
        first = self._lines[0].parts[0].text if self._lines and self._lines[0].parts else ""
        known = self._vocabulary
        is_a_part = parse(first, known) is not None and not known.creature(first)
        return _has_letters(first) and not (is_a_part or has_heading(first))

    @cached_property
    def rows(self) -> list[TextRow]:
        rows = list(_rows_in(self._lines, self._vocabulary))
        if self.header is None:
            return rows
        return [*filter(self._is_creature_row, rows), *rows_under(self.header, self.source.text)]

    @cached_property
    def _lines(self) -> list[Line]:
        """The lines of the passage or, if it is a table, those above the header."""
        text = self.source.text[: self.header.start if self.header else None]
        return lines_in(unwrapped(text, self._vocabulary))

    def _is_creature_row(self, row: TextRow) -> bool:
        has_figures = any(is_understood(part, self._vocabulary) for part in row.parts)
        return has_figures or read_name(row.name.text, self._vocabulary).base is not None


def passages_in(
    text: str, vocabulary: Vocabulary, cache: dict[str, Passage]
) -> list[tuple[int, Passage]]:
    """A text's passages with their positions. `cache` keeps them from one call to the next."""
    if is_table(text):
        return [(0, Passage(text, vocabulary, is_table=True))]
    earlier = cache.copy()
    cache.clear()

    def passage(start: int, end: int) -> Passage:
        typed = text[start:end]
        if typed not in cache:
            cache[typed] = earlier.get(typed) or Passage(typed, vocabulary)
        return cache[typed]

    gaps = [*(gap.end() for gap in _GAP.finditer(text)), len(text)]
    cuts = [start for start, end in pairwise(gaps) if passage(start, end).starts_a_creature]
    return [(start, passage(start, end)) for start, end in pairwise([0, *cuts, len(text)])]


def _rows_in(lines: list[Line], vocabulary: Vocabulary) -> Iterator[TextRow]:
    """Group lines into paragraphs, and give a row for each kind of creature in them."""
    lines = [line for line in lines if line.parts]
    at, follows_parts = 0, False
    while at < len(lines):
        first = lines[at]
        paragraph = opening(first.parts, vocabulary)
        is_block = not paragraph.parts  # its name has a line to itself
        at += 1
        while at < len(lines) and _continues(paragraph, lines[at], vocabulary, is_block=is_block):
            paragraph.parts.extend(lines[at].parts)
            at += 1
        rows = list(rows_of(paragraph, vocabulary))
        if follows_parts and is_block and _may_be_gear(first, paragraph, vocabulary):
            rows[0] = rows[0]._replace(marks=(Mark(*first.whole, MAY_BE_GEAR),))
        yield from rows
        follows_parts = bool(paragraph.parts)


def _continues(paragraph: Opening, line: Line, vocabulary: Vocabulary, *, is_block: bool) -> bool:
    """Whether a line continues the description of the creature above it."""
    first = line.parts[0]
    if has_heading(first.text) or not _has_letters(first.text):
        return True
    if line.after_blank:
        is_name = key(line.whole.text) in _ALSO_NAMES or is_new_creature(line, vocabulary)
        return is_understood(first, vocabulary) and not is_name
    in_block = is_block and any(parse(part.text, vocabulary) for part in paragraph.parts[:3])
    if is_new_creature(line, vocabulary):
        return _is_a_part_after_all(paragraph, line, vocabulary, in_block=in_block)
    if line.follows_comma or in_block:
        return True
    if key(line.whole.text) in _ALSO_NAMES:
        return is_block and not _is_known(paragraph, vocabulary)
    return is_understood(first, vocabulary) or _ends_a_stray_part(paragraph, line, vocabulary)


def _is_a_part_after_all(
    paragraph: Opening, line: Line, vocabulary: Vocabulary, *, in_block: bool
) -> bool:
    """Whether a line that looks like a creature is not one, under this paragraph."""
    own, changes = opening(line.parts, vocabulary), parse(line.parts[0].text, vocabulary)
    if own.has_colon:  # "Riding: 2"
        return in_block and changes is not None and len(changes) == 1
    if line.bullet or not line.follows_comma:
        return False
    if changes and changes[0].field == "base":  # "battle mage" under "Vask:"
        return paragraph.has_colon and not _is_known(paragraph, vocabulary)
    return bool(paragraph.parts) and not _is_known(own, vocabulary)  # "3 potions" under "axe,"


def _ends_a_stray_part(paragraph: Opening, line: Line, vocabulary: Vocabulary) -> bool:
    """Whether a line finishes an unknown part, as "cloak, chain" does under "Ugluz: smelly old"."""
    if not (paragraph.has_colon and paragraph.parts and len(line.parts) > 1):
        return False
    last = paragraph.parts[-1]
    return last.end + 1 == line.whole.start and parse(last.text, vocabulary) is None


def _may_be_gear(first: Line, paragraph: Opening, vocabulary: Vocabulary) -> bool:
    """Whether a name may be the first word of an item, as "grave" is above "blade (cut 2/1)"."""
    if first.after_blank or first.bullet or paragraph.has_colon or not paragraph.parts:
        return False
    below = paragraph.parts[0]
    changes = parse(below.text, vocabulary)
    if not changes or changes[0].field not in GEAR_FIELDS or changes[0].start:
        return False
    is_next = first.whole.end + 1 == below.start
    return is_next and (changes[0].made_up or not _is_known(paragraph, vocabulary))


def _is_known(paragraph: Opening, vocabulary: Vocabulary) -> bool:
    names = paragraph._replace(parts=[])
    return any(read_name(row.name.text, vocabulary).base for row in rows_of(names, vocabulary))


def _has_letters(text: str) -> bool:
    return bool(re.search(r"[^\W\d]", text))
