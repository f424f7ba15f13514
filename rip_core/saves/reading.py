"""Helpers for reading untrusted data into records. Each refusal names the place of the fault."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Any, TypeVar

from rip_core.rules import Refusal, records
from rip_core.rules.terms import MAX_CREATURES
from rip_core.saves.versions import Newer

T = TypeVar("T")
Data = dict[str, Any]
_LONGEST = MAX_CREATURES  # no list in any record is longer
_LONGEST_REASON = 300


def read(data: object, kind: type[T]) -> T:
    """As `records.read`, but overlong lists are refused first and the reason is kept short."""
    # cattrs gathers an error for every bad entry before it counts them, which could take minutes.
    if isinstance(data, (dict, list)):
        _check_lengths(data)
    try:
        return records.read(data, kind)
    except Refusal as refusal:
        raise Refusal(refusal.reason[:_LONGEST_REASON], refusal.place) from None


def _check_lengths(data: Data | list[Any]) -> None:
    if len(data) > _LONGEST:
        raise Refusal(f"must have at most {_LONGEST} entries")
    for key, part in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(part, (dict, list)):
            try:
                _check_lengths(part)
            except Refusal as refusal:
                raise _within(key[:80] if isinstance(key, str) else f"[{key}]", refusal) from None


def _within(place: str, refusal: Refusal) -> Refusal:
    return Refusal(refusal.reason, f"{place}.{refusal.place}".replace(".[", "[").rstrip("."))


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Put a place in front of the one that a refusal names."""
    try:
        yield
    except Newer:
        raise
    except Refusal as refusal:
        raise _within(place, refusal) from None


def as_record(data: object) -> Data:
    if not isinstance(data, dict):
        raise Refusal("is missing" if data is None else "must be a record")
    return data


def as_list(data: object, place: str = "", most: float = inf) -> list[Any]:
    if not isinstance(data, list):
        raise Refusal("must be a list", place)
    if len(data) > most:
        raise Refusal(f"must have at most {most:,} entries", place)
    return data


def read_each(items: object, place: str, reader: Callable[[Any], T], most: int) -> tuple[T, ...]:
    """Read the list at `place`, which may have up to `most` items, with `reader` for each."""
    found = []
    for at, item in enumerate(as_list(items, place, most)):
        with inside(f"{place}[{at}]"):
            found.append(reader(item))
    return tuple(found)
