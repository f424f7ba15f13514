"""What storage asks of localStorage, or of any mapping that stands in for it.

Each call across to JavaScript is slow, so the browser's backend registers its own way of asking
about many values at once.
"""

from collections.abc import MutableMapping
from functools import singledispatch

Backend = MutableMapping[str, str]


class StorageBlocked(Exception):
    """The browser does not let this site use its storage. Any use of a backend may raise it."""


class StorageFull(Exception):
    """There is no room for a value. The key still holds what it held."""


def second_line(text: str) -> str:
    start = text.find("\n") + 1
    return text[start : text.find("\n", start)]


@singledispatch
def second_lines(backend: Backend, keys: list[str]) -> list[str]:
    """Empty for a key that is not there."""
    return [second_line(backend.get(key, "")) for key in keys]


@singledispatch
def sizes(backend: Backend, prefix: str) -> dict[str, int]:
    """The characters that each key with this prefix takes up, with its value."""
    return {key: len(key) + len(backend.get(key, "")) for key in backend if key.startswith(prefix)}
