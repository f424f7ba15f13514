"""Reading a part word by word, and comparing and spelling names."""

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from rip_core.rules.names import unaccented
from rip_core.text.parts import QUOTED, is_quoted, plain

T = TypeVar("T")

CONJUNCTIONS = ("and", "with", "plus", "&", "+")
LONGEST_PHRASE = 10  # tokens
_LETTER = r"[^\s\d!-&(-/:-@\[-^`{-~×]"  # or a mark, an apostrophe or an emoji
_TOKEN = re.compile(rf"(?P<quoted>{QUOTED})|(?P<number>\d+)|(?P<word>{_LETTER}+)|\S")
_SQUEEZED = re.compile(r"[\s_-]+")


class Words:
    """A cursor over the words, numbers, quotations and signs of a text.

    Each method that reads something moves past it, and stays where it is if there is none.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self._tokens = list(_TOKEN.finditer(text))
        self._words = [*(token[0].lower() for token in self._tokens), ""]
        self._keys = list(map(key, self._words))

    @property
    def next(self) -> str:
        """The next token in lower case, or nothing at the end."""
        return self._words[self.at]

    @property
    def next_kind(self) -> str | None:
        return self._tokens[self.at].lastgroup if self.next else None

    @property
    def last(self) -> str:
        """The token just before the cursor, or nothing at the start."""
        return self._words[self.at - 1]

    @property
    def at_space(self) -> bool:
        """Whether a space stands before the next token."""
        return (
            bool(self.at and self.next) and self.text[self._tokens[self.at].start() - 1].isspace()
        )

    def span(self, first: int) -> tuple[int, int]:
        """Where the tokens from `first` up to the cursor stand in the text."""
        if first >= self.at:
            return 0, 0
        return self._tokens[first].start(), self._tokens[self.at - 1].end()

    def since(self, first: int) -> str:
        return self.text[slice(*self.span(first))]

    def take(self, *words: str) -> str:
        """The next token, if it is one of these."""
        if (word := self.next) not in words:
            return ""
        self.at += 1
        return word

    def skip_until(self, *words: str) -> str:
        """All the text before the first of these, or before the end."""
        first = self.at
        while self.next not in ("", *words):
            self.at += 1
        return self.since(first)

    def number(self) -> int | None:
        if self.next_kind != "number":
            return None
        self.at += 1
        return int(self.since(self.at - 1))

    def name(self, *stops: str) -> str:
        """A quotation, or the words before a number, a sign or one of the `stops`."""
        first = self.at
        if self.next_kind == "quoted":
            self.at += 1
            return self.since(first)
        while self.next_kind == "word" and (self.next not in stops or self.last == "-"):
            self.at += 1
            if not self.at_space and self.take("-") and self.next_kind != "word":
                self.at -= 1
        return self.since(first)

    def phrase(self, meanings: Mapping[str, T]) -> T | None:
        """The meaning of the longest run of tokens whose `key` is in a table."""
        found, typed, first = None, "", self.at
        for end, word in enumerate(self._keys[first : first + LONGEST_PHRASE], first + 1):
            typed += word
            # A hyphen's key is empty, and no phrase starts or ends with one.
            if word and typed in meanings and self._keys[first]:
                found, self.at = meanings[typed], end
        return found


@lru_cache(maxsize=4_096)
def key(text: str) -> str:
    """A name's lookup key, which ignores case, accents, spaces, hyphens and American spelling."""
    return _SQUEEZED.sub("", unaccented(text)).replace("our", "or").replace("grey", "gray")


def keyed(meanings: dict[str, T]) -> dict[str, T]:
    """The same table, with each phrase replaced by its `key`."""
    return {key(phrase): meaning for phrase, meaning in meanings.items()}


def spelt(text: str, *, capital: bool = False) -> str:
    """The stored form of a typed name: exact if it is in quotes, and otherwise tidied."""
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
    """A name for a stat line, in quotes only if it would not be read back without them."""
    simple = re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*", name) and plain(name) == name
    simple = simple and not re.search(r"(?i)\b(or|and|plus|unless|with|step|dice|damage)\b", name)
    return name if simple and spelt(name, capital=capital) == name else quoted(name)
