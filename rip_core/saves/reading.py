"""Reading a stranger's plain data, so that each refusal names its place and comes at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from rip_core.rules import Refusal, records
from rip_core.rules.terms import MAX_CREATURES
from rip_core.saves.versions import Newer
from rip_core.work import Work, finish, in_batches, in_turn

T = TypeVar("T")
Data = dict[str, Any]
_LONGEST = MAX_CREATURES  # no list in any record is longer
_LONGEST_REASON = 300


def read(data: object, kind: type[T]) -> T:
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


def read_each(items: object, place: str, reader: Callable[[Any], T], most: int) -> tuple[T, ...]:
    return finish(reading_each(items, place, reader, most, most))


def reading_each(
    items: object, place: str, reader: Callable[[Any], T], most: int, batch: int
) -> Work[tuple[T, ...]]:
    """Entries that are quick to read, `batch` at a time."""

    def read_one(entry: tuple[int, Any]) -> T:
        with inside(f"{place}[{entry[0]}]"):
            return reader(entry[1])

    return tuple((yield from in_batches(_numbered(items, place, most), read_one, batch)))


def reading_in_turn(
    items: object, place: str, reader: Callable[[Any], Work[T]], most: int
) -> Work[tuple[T, ...]]:
    """Entries of which one alone may be long."""

    def reading_one(entry: tuple[int, Any]) -> Work[T]:
        with inside(f"{place}[{entry[0]}]"):
            return (yield from reader(entry[1]))

    return tuple((yield from in_turn(_numbered(items, place, most), reading_one)))


def _numbered(items: object, place: str, most: int) -> list[tuple[int, Any]]:
    if not isinstance(items, list):
        raise Refusal("must be a list", place)
    if len(items) > most:
        raise Refusal(f"must have at most {most:,} entries", place)
    return list(enumerate(items))
