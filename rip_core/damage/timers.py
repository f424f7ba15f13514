"""Timers. The clock never ticks: it jumps to whichever is due next."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypeVar

from rip_core.rules.records import Within
from rip_core.rules.terms import DAY, MINUTE, Moment

NEVER = 10**15
T = TypeVar("T")


class Timer(NamedTuple):
    """Something due at a moment. `span` is its whole length, from which progress follows."""

    due: Moment
    span: Annotated[int, Within(MINUTE, 10**12)]  # the clock would crawl through shorter ones

    def again(self) -> "Timer":
        return Timer(self.due + self.span, self.span)

    def due_after(self, times: int) -> int:
        """When it will have run out this many times, if it repeats."""
        return self.due + (times - 1) * self.span


class Stamp(NamedTuple):
    """When something happened. Unlike a bare moment, it is moved by `delayed`."""

    at: Moment


@lru_cache(maxsize=1_024)  # finding one is quicker than making one
def start(now: int, span: int) -> Timer:
    return Timer(now + span, span)


def paced(timer: Timer | None, now: int, span: int) -> Timer:
    """The timer with a new span and the same share done, or a new timer if there is none."""
    if timer is None:
        return start(now, span)
    return Timer(now + max(1, (timer.due - now) * span // timer.span), span)


def a_day_later(timer: Timer | None) -> Timer | None:
    return timer and timer._replace(due=timer.due + DAY)


def earliest(timers: Iterable[Timer | None]) -> int:
    """When the first of these is due, or `NEVER`."""
    due = NEVER
    for timer in timers:
        if timer and timer.due < due:
            due = timer.due
    return due


def delayed(record: T, seconds: int) -> T:
    """A copy of any record with its timers and stamps moved, as if that time had not passed."""
    if isinstance(record, Timer):
        return record._replace(due=record.due + seconds)
    if isinstance(record, Stamp):
        return record._replace(at=record.at + seconds)
    if isinstance(record, tuple):
        make: Any = getattr(record, "_make", tuple)
        moved: T = make(delayed(part, seconds) for part in record)
        return moved
    return record
