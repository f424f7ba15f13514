"""Cuts a text into passages that are parsed separately, so a keystroke parses only one again."""

import re
from functools import cached_property
from itertools import pairwise

from rip_core.text.lines import Line, lines_in
from rip_core.text.names import read_name
from rip_core.text.paragraphs import rows_in, stands_alone
from rip_core.text.parts import Source
from rip_core.text.rows import TextRow, is_understood
from rip_core.text.tables import header_in, is_table, rows_under
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.wrapping import unwrapped

# A blank line, or a line with a colon above another that starts with a name and a colon.
_GAP = re.compile(r'(?im)\n\s*\n|^[^\n:]*+:.*+\n(?!\W*spot\b)(?=[^\n:,;.()"]*+:)')


class Passage:
    """A stretch of text that holds only whole creatures. Positions count from its own start."""

    def __init__(self, typed: str, vocabulary: Vocabulary, *, is_table: bool = False) -> None:
        self.source = Source(typed)
        self._vocabulary = vocabulary
        self.header = header_in(self.source.text) if is_table else None

    @cached_property
    def starts_a_creature(self) -> bool:
        return bool(self._lines) and stands_alone(self._lines[0], self._vocabulary)

    @cached_property
    def rows(self) -> list[TextRow]:
        rows = list(rows_in(self._lines, self._vocabulary))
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


class Passages:
    """Cuts texts into passages, and reuses those that are unchanged since the last text."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._kept: dict[str, Passage] = {}

    def of(self, text: str) -> list[tuple[int, Passage]]:
        """The passages of a text, each with its position."""
        if is_table(text):
            return [(0, Passage(text, self._vocabulary, is_table=True))]
        earlier, self._kept = self._kept, {}

        def passage(start: int, end: int) -> Passage:
            typed = text[start:end]
            if typed not in self._kept:
                self._kept[typed] = earlier.get(typed) or Passage(typed, self._vocabulary)
            return self._kept[typed]

        gaps = [*(gap.end() for gap in _GAP.finditer(text)), len(text)]
        cuts = [start for start, end in pairwise(gaps) if passage(start, end).starts_a_creature]
        return [(start, passage(start, end)) for start, end in pairwise([0, *cuts, len(text)])]
