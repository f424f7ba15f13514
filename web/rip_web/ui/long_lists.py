"""Searching a long list, and splitting it into pages."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from rip_core.rules.names import matches
from rip_core.rules.terms import Label

T = TypeVar("T")


class Search(NamedTuple):
    text: Label = ""

    def finds(self, text: str) -> bool:
        return not self.text or matches(self.text, text)


def page_of(items: Sequence[T], page: int, size: int) -> tuple[Sequence[T], int, int]:
    """The items on a page, its number from 0, and the last page's. `page` is clamped to these."""
    last = max(0, len(items) - 1) // size
    page = min(max(0, page), last)
    return items[page * size : (page + 1) * size], page, last
