"""Names and typed words, compared and ordered as people read them."""

import re
import unicodedata
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from rip_core.rules.records import Refusal

# Letters that Unicode does not take apart into a plain one and an accent, and curly quotes.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_AMERICAN = {"our": "or", "enc": "ens", "iz": "is", "yz": "ys", "grey": "gray", "ll": "l"}
MAX_FOUND = 1_024
# By a list's id, since hashing it is slower than searching it. Keeping the list reserves its id.
_FOUND: dict[tuple[int, str], tuple[object, Any]] = {}
_SPELLINGS = re.compile("|".join(_AMERICAN))


class _Named(Protocol):
    @property
    def name(self) -> str: ...


Row = TypeVar("Row", bound=_Named)


@lru_cache(maxsize=2_048)
def name_key(name: str) -> str:
    """Equal for names that a reader cannot tell apart: "Orc 1" and "orc  １"."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def row_named(name: str, rows: tuple[Row, ...]) -> Row | None:
    """The row of a list that has this name, as people read it."""
    if (asked := (id(rows), name)) not in _FOUND:
        if len(_FOUND) >= MAX_FOUND:
            _FOUND.clear()
        _FOUND[asked] = rows, _search(name, rows)
    found: Row | None = _FOUND[asked][1]
    return found


def _search(name: str, rows: tuple[Row, ...]) -> Row | None:
    for row in rows:  # nearly every name is asked for just as its row has it
        if row.name == name:
            return row
    key = name_key(name)
    return next((row for row in rows if name_key(row.name) == key), None)


@lru_cache(maxsize=2_048)
def unaccented(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", name_key(text))).translate(_PLAIN)


def matches(search: str, text: str) -> bool:
    """Whether a text holds every word of a search, in any case, accents or English spelling."""
    plain = unaccented(text)
    respelt = _respelt(plain)
    return all(word in plain or _respelt(word) in respelt for word in unaccented(search).split())


def _respelt(text: str) -> str:
    return _SPELLINGS.sub(lambda found: _AMERICAN[found[0]], text)


def reading_order(name: str) -> tuple[str, str]:
    """A sort key that puts "Ärger" among the As, and "Orc 2" before "Orc 10"."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), unaccented(name)), name


def tidied(name: str) -> str:
    """A command's `name` with single spaces. It must have more than spaces."""
    if not name.split():
        raise Refusal("must not be empty", "name")
    return " ".join(name.split())


def marked(name: str, mark: str) -> str:
    """A name such as "Orcs (copy)", kept within the longest allowed."""
    return f"{name[: 77 - len(mark)]} ({mark})"
