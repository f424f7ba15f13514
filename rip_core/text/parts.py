"""Cuts a line into parts that remember where they stood, and compares their words."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rip_core.rules.names import unaccented

# One character for one, so that positions in the plain text hold for what was typed.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
for _typed, _meant in (
    ("\ufeff\xa0\u202f\u2009\u3000\u200b\u200e\u200f\u2060", " "),
    ("\r\v\f\x85\u2028\u2029", "\n"),
    ("\u2212\u2010\u2011\u2013\u2014", "-"),
    ("“”„", '"'),
    ("、", ","),
):
    _PLAIN.update(dict.fromkeys(map(ord, _typed), ord(_meant)))
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")

QUOTED = r'(?<![\\\w])"(?:[^"\\\n]|\\.)*+"'
NAME = rf"(?:{QUOTED}|[^\s\"].{{0,79}}?)"
_PART = re.compile(rf"(?:{QUOTED}|\((?:{QUOTED}|[^()\n]){{0,999}}+\)|[^,;|\t\n])++")
_BULLET = re.compile(r"(?:[\s*•·◦▪‣●○■>#-]|\d{1,3}[.)]\s)*+")
_SQUEEZED = re.compile(r"[\s_-]+")
_PLURALS = (
    ("ies", "y"), ("lves", "lf"), ("rves", "rf"), ("ieves", "ief"), ("ives", "ife"), ("men", "man"),
    ("mice", "mouse"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("s", ""),
    ("es", ""),
)  # fmt: skip


class Part(NamedTuple):
    text: str
    start: int

    def cut(self, start: int, end: int | None = None) -> "Part":
        """A stretch of it, without the space round that."""
        text = self.text[start:end]
        return Part(text.strip(), self.start + start + len(text) - len(text.lstrip()))

    def unbulleted(self) -> "Part":
        bullet = _BULLET.match(self.text)
        return self.cut(bullet.end() if bullet else 0)

    def split(self) -> list["Part"]:
        """At each comma, semicolon, bar or tab that is outside quotes and brackets."""
        parts = (self.cut(*found.span()) for found in _PART.finditer(self.text))
        return [part for part in parts if part.text]


def plain(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", " \n").translate(_PLAIN))


@lru_cache(maxsize=4_096)
def key(text: str) -> str:
    """Equal for "Great axe", "greataxe" and "GREAT-AXE", and for British and American spelling."""
    return _SQUEEZED.sub("", unaccented(text)).replace("our", "or").replace("grey", "gray")


def slip_for(typed: str, words: Iterable[str]) -> str:
    """The first word that is one letter added, dropped, changed or moved away, or nothing."""
    near = _shortened(key(typed))
    return next((word for word in words if not near.isdisjoint(_shortened(key(word)))), "")


@lru_cache(maxsize=512)
def _shortened(word: str) -> frozenset[str]:
    return frozenset(word[:at] + word[at + 1 :] for at in range(len(word) + 1))


def singulars(name: str) -> Iterator[str]:
    """What a name might be the plural of, likeliest first."""
    noun, *rest = re.split(r"(?i)( of |-at-)", name, maxsplit=1)
    if noun.lower().endswith(("zombies", "axes", "pixies")):
        yield noun[:-1] + "".join(rest)
    for plural, singular in _PLURALS:
        if noun.lower().endswith(plural) and not noun.lower().endswith(("ss", "us")):
            yield noun[: -len(plural)] + singular + "".join(rest)


def is_quoted(text: str) -> bool:
    return text.startswith('"') and bool(re.fullmatch(QUOTED, text))


def spelt(text: str, *, capital: bool = False) -> str:
    """A name as it is kept: exactly if in quotes, and otherwise tidied."""
    if is_quoted(text):
        try:
            return str(json.loads(text, strict=False))
        except ValueError:
            return text[1:-1]
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not capital:
        return text.lower()
    return text[:1].upper() + (text[1:].lower() if text.isupper() else text[1:])


def quoted(text: str) -> str:
    """Text in a form that `spelt` gives back exactly."""
    written = json.dumps(text, ensure_ascii=False)
    return "".join(c if plain(c) == c else f"\\u{ord(c):04x}" for c in written)


def written(name: str, *, capital: bool = False) -> str:
    """A name, in quotes only if it might not be read back without them."""
    simple = re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", name) and plain(name) == name
    simple = simple and not re.search(r"(?i)\b(or|and|unless|with)\b", name)
    return name if simple and spelt(name, capital=capital) == name else quoted(name)
