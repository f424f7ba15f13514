"""The marked words in a text box: underlining them, and offering their fixes."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from rip_core.text.marks import Mark

# Longer text scrolls in its box, where the underlines would not follow it.
MOST_CHARACTERS, MOST_LINES = 500, 8
LONGEST_MARK = 40


class Problem(NamedTuple):
    """Words that were not understood, with the fixes on offer."""

    at: int
    words: str
    reason: str
    suggestion: str
    can_skip: bool


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_MARK else f"{text[:LONGEST_MARK]}…"


def problem_of(mark: Mark, *, can_skip: bool) -> Problem:
    return Problem(
        mark.start, shortened(mark.text), mark.reason, shortened(mark.suggestion), can_skip
    )


def mark_at(marks: Iterable[Mark], at: int, words: str) -> Mark | None:
    """The mark that a problem was made from, unless the text has changed there since."""
    return next((m for m in marks if (m.start, shortened(m.text)) == (at, words)), None)


def underlined(
    text: str, marks: Iterable[Mark], characters: int = MOST_CHARACTERS, lines: int = MOST_LINES
) -> Markup | None:
    """The text with its marks underlined, to lay over the text box. None if it is too long."""
    if len(text) > characters or text.count("\n") >= lines:
        return None
    drawn, at = Markup(), 0
    for mark in marks:
        if mark.start >= at:
            drawn += Markup("{}<u>{}</u>").format(
                text[at : mark.start], text[mark.start : mark.end]
            )
            at = mark.end
    return drawn + text[at:] + " "
