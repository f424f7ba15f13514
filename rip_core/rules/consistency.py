"""Helpers for checking that the parts of a record agree."""

from collections.abc import Hashable, Iterable

from rip_core.rules.records import Refusal

MOST = 10**8  # of any counter; well short of what the records allow


def require(holds: object, reason: str, place: str) -> None:
    """Raise a `Refusal` unless the condition holds."""
    if not holds:
        raise Refusal(reason, place)


def check_distinct(values: Iterable[Hashable], place: str) -> None:
    """Refuse a repeated value. `place` has a {} for its position."""
    seen = set()
    for at, value in enumerate(values):
        if value in seen:
            raise Refusal(f"repeats {value}", place.format(at))
        seen.add(value)


def check_ids(lists: dict[str, list[int]], last_id: int) -> None:
    """Refuse ids that repeat within a list, or that are not from 1 to `last_id`."""
    require(last_id <= MOST, f"must be at most {MOST:,}", "last_id")
    for name, ids in lists.items():
        check_distinct(ids, f"{name}[{{}}].id")
        for at, number in enumerate(ids):
            if not 1 <= number <= last_id:
                raise Refusal(f"must be from 1 to last_id, which is {last_id}", f"{name}[{at}].id")
