"""Removes formatting from a text, and cuts it into parts that keep their positions."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

# One character for one, so that positions in the plain text hold for what was typed.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
for _typed, _suggestion_for in (
    ("\ufeff\xa0\u202f\u2009\u3000\u200b\u200e\u200f\u2060", " "),
    ("\r\v\f\x85\u2028\u2029", "\n"),
    ("\u2212\u2010\u2011\u2013\u2014", "-"),
    ("“”„", '"'),
    ("、", ","),
    ("。", "."),
):
    _PLAIN.update(dict.fromkeys(map(ord, _typed), ord(_suggestion_for)))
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
_TITLES = "".join(
    rf"(?<!\b{title})" for title in ("dr", "mr", "mrs", "ms", "st", "sgt", "lt", "cpl", "capt")
)
_FULL_STOP = rf"{_TITLES}(?<!\.[^\W\d])(?<!^[^\W\d])\.++(?!\S)"
_PART = re.compile(
    r'(?i)(?:\bnotes? *+: *+(?!")[^,;|\t\n]*+'  # a note may hold sentences
    rf"|{QUOTED}|\((?:{QUOTED}|[^()\n]){{0,999}}+\)|[^,;|\t\n.]|(?<!\.)(?!{_FULL_STOP})\.++)++"
)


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
        if not self.is_verbatim:
            return [self._replace(text=part.text) for part in _split(self.text)]
        at = self.start
        return [TextPart(text, at + start, at + end) for text, start, end in _split(self.text)]


@lru_cache(maxsize=2_048)
def _split(text: str) -> list[TextPart]:
    parts = (as_part(text).cut(*found.span()) for found in _PART.finditer(text))
    return [part for part in parts if part.text]


def as_part(text: str) -> TextPart:
    return TextPart(text, 0, len(text))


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
