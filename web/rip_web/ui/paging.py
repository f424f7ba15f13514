"""Splitting a long list into pages."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def page_of(items: Sequence[T], page: int, size: int) -> tuple[Sequence[T], int, int]:
    """The items on a page, its number from 0, and the last page's. `page` is clamped to these."""
    last = max(0, len(items) - 1) // size
    page = min(max(0, page), last)
    return items[page * size : (page + 1) * size], page, last
