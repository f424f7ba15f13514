"""Removes formatting from a text, and cuts it into lines and parts that keep their positions."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

# One character for one, so that positions in the plain text hold for what was typed.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(typed): ord(usual)
    for lookalikes, usual in (
        ("\ufeff\xa0\u202f\u2009\u3000\u200b\u200e\u200f\u2060", " "),
        ("\r\v\f\x85\u2028\u2029", "\n"),
        ("\u2212\u2010\u2011\u2013\u2014", "-"),
        ("“”„", '"'),
        ("、", ","),
        ("。", "."),
    )
    for typed in lookalikes
}
# With a terminal's colour codes.
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")

QUOTED = r'(?<![\\\w])"(?:[^"\\\n]|\\.)*+"'
_MARKUP = re.compile(
    rf"{QUOTED}"
    # A lone star between a name and a number multiplies: "Orc*6".
    r"|(?P<times>(?:(?<=[^\W\d_])\*(?=\d)|(?<=\d)\*(?=[^\W\d_])|(?<=\w )\*(?= ?\d)|(?<=\d )\*(?= ))"
    r"(?![^*\n]*+\*))"
    r"|(?P<layout>^ ++|(?<! ) ++$|^```\w*+ *+$|[*`\xad]++|(?<!\w)_++|(?<!_)_++(?!\w))",
    re.MULTILINE,
)
_ABBREVIATIONS = "".join(
    rf"(?<!\b{word})" for word in ("dr", "mr", "mrs", "ms", "st", "sgt", "lt", "cpl", "capt", "vs")
)
_FULL_STOP = rf"{_ABBREVIATIONS}(?<!\.[^\W\d])(?<!^[^\W\d])\.++(?!\S)"
_PART = re.compile(
    r'(?i)(?:\bnotes? *+: *+(?!")[^,;|\t\n]*+'  # a note may hold sentences
    rf"|{QUOTED}|\((?:{QUOTED}|[^()\n]){{0,999}}+\)|[^,;|\t\n.]|(?<!\.)(?!{_FULL_STOP})\.++)++"
)
_BULLET = re.compile(r"(?:[\s•·◦▪‣●○■>-]|#(?!\d)|\+\s|\[[ xX]\]\s|(#\d{1,3}|\d{1,3}[.)])(?:\s|$))*")
_NOT_A_RULE = re.compile(r"[^\s=.,;:|-]")


class TextPart(NamedTuple):
    """A stretch of the text, with its position. One from a table's cell may be reworded."""

    text: str
    start: int
    end: int

    @property
    def is_verbatim(self) -> bool:
        return len(self.text) == self.end - self.start

    def cut(self, start: int = 0, end: int | None = None) -> "TextPart":
        """A slice of this part, stripped of surrounding spaces."""
        stretch = self.text[start:end]
        text = stretch.strip()
        if not self.is_verbatim:
            return self._replace(text=text)
        start += self.start + len(stretch) - len(stretch.lstrip())
        return TextPart(text, start, start + len(text))

    def split(self) -> list["TextPart"]:
        """Split at each comma, semicolon, bar, tab or full stop outside quotes and brackets."""
        parts = (self.cut(*found.span()) for found in _PART.finditer(self.text))
        return [part for part in parts if part.text]


def is_quoted(text: str) -> bool:
    return text.startswith('"') and bool(re.fullmatch(QUOTED, text))


def plain(text: str) -> str:
    """The text with one kind of space, dash, quote and line break. Its length stays the same."""
    return _UNPRINTABLE.sub(
        lambda found: " " * len(found[0]), text.replace("\r\n", " \n").translate(_PLAIN)
    )


class Source:
    """A typed text without its emphasis and indents. `typed_span` maps positions back."""

    def __init__(self, typed: str) -> None:
        self._gaps: list[int] = []  # for each character taken out, where it would stand
        self.text = _MARKUP.sub(self._cleared, plain(typed))

    def _cleared(self, found: re.Match[str]) -> str:
        if found["layout"]:
            self._gaps += [found.start() - len(self._gaps)] * len(found[0])
            return ""
        return "×" if found["times"] else found[0]

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        first = start + bisect_right(self._gaps, start)
        return first, max(first, end + bisect_left(self._gaps, end))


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
