"""Timers. The clock never ticks: it jumps to whichever is due next."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypeVar

from rip_core.rules.records import Within
from rip_core.rules.terms import MINUTE, Moment

NEVER = 10**15
T = TypeVar("T")


class Timer(NamedTuple):
    """Something due at a moment. With its whole span, that also says how far along it is."""

    due: Moment
    span: Annotated[int, Within(MINUTE, 10**12)]  # the clock would crawl through shorter ones

    def again(self) -> "Timer":
        return Timer(self.due + self.span, self.span)

    def due_after(self, times: int) -> int:
        """When it will have run out this many times, if it repeats."""
        return self.due + (times - 1) * self.span


@lru_cache(maxsize=1_024)  # finding one is quicker than making one
def start(now: int, span: int) -> Timer:
    return Timer(now + span, span)


def paced(timer: Timer | None, now: int, span: int) -> Timer:
    """A timer at a new pace that keeps the progress made, or a new one."""
    if timer is None:
        return start(now, span)
    return Timer(now + max(1, (timer.due - now) * span // timer.span), span)


_NO_TIMER = Timer(NEVER, NEVER)


def earliest(timers: Iterable[Timer | None]) -> int:
    return min(filter(None, (_NO_TIMER, *timers))).due


def delayed(record: T, seconds: int) -> T:
    """A copy of any record with every timer in it moved, as if that time had not passed."""
    if isinstance(record, Timer):
        return record._replace(due=record.due + seconds)
    if isinstance(record, tuple):
        make: Any = getattr(record, "_make", tuple)
        moved: T = make(delayed(part, seconds) for part in record)
        return moved
    return record
