"""Cuts a text into lines, without their bullets."""

import re
from typing import NamedTuple

from rip_core.text.parts import TextPart
from rip_core.text.words import is_quoted

_BULLET = re.compile(r"(?:[\s•·◦▪‣●○■>-]|#(?!\d)|\+\s|\[[ xX]\]\s|(#\d{1,3}|\d{1,3}[.)])(?:\s|$))*")
_NOT_A_RULE = re.compile(r"[^\s=.,;:|-]")


class Line(NamedTuple):
    """One line of the text, whole and cut into parts."""

    whole: TextPart
    parts: list[TextPart]  # of what follows any bullet
    bullet: str
    after_blank: bool
    follows_comma: bool  # the line above ends in a comma or a colon


def lines_in(text: str) -> list[Line]:
    """The lines of a text, without blank ones, horizontal rules and empty table rows."""
    lines, above = [], TextPart("", 0, 0)
    for found in re.finditer(r"\S[^\n]*", text):
        if not _NOT_A_RULE.search(found[0]):
            continue
        whole = TextPart(found[0], *found.span()).cut()
        bullet = next(_BULLET.finditer(whole.text))[0]  # it may be empty
        rest = whole.cut(len(bullet))
        if is_quoted(cell := rest.text.rstrip(",;\t ")) and ":" in cell:
            whole = rest = rest.cut(1, len(cell) - 1)  # a spreadsheet's one column
        after_blank = text.count("\n", above.end, whole.start) > 1
        follows_comma = above.text.endswith((",", ";", ":", " -")) and not after_blank
        lines.append(Line(whole, rest.split(), bullet, after_blank, follows_comma))
        above = whole
    return lines
