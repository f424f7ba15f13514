"""Underlining the marked words in a text box."""

from collections.abc import Iterable

from markupsafe import Markup

from rip_core.text.marks import Mark

# Longer text scrolls in its box, where the underlines would not follow it.
MOST_CHARACTERS, MOST_LINES = 500, 8


def underlined(text: str, marks: Iterable[Mark]) -> Markup | None:
    """The text with its marks underlined, to lay over the text box. None if it is too long."""
    if len(text) > MOST_CHARACTERS or text.count("\n") >= MOST_LINES:
        return None
    drawn, at = Markup(), 0
    for mark in marks:
        if mark.start >= at:
            drawn += Markup("{}<u>{}</u>").format(
                text[at : mark.start], text[mark.start : mark.end]
            )
            at = mark.end
    return drawn + text[at:] + " "
