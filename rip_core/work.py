"""Long work, written so that a caller with a screen to keep alive can pause it.

`Work` is a generator that yields the share done, from 0 to 1, and returns its result. Only outer
loops are `Work`: over games, parts of a campaign, chunks of a log, creatures or timers. The name of
a function that returns one ends in -ing, as `applying` does.
"""

from collections.abc import Callable, Generator, Sequence
from functools import wraps
from typing import ParamSpec, TypeVar

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")
Work = Generator[float, None, T]

LONG_STEP = -1.0  # yielded in place of a share: the next step cannot pause, and may take a second
LARGE = 60_000  # characters of JSON; a slow phone needs over 150 ms to handle more


def finish(work: Work[T]) -> T:
    """Run work to its end without pausing, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result


def at_once(begin: Callable[P, Work[T]]) -> Callable[P, T]:
    """Wrap a function that returns `Work` as one that runs it to its end."""
    return wraps(begin)(lambda *args, **more: finish(begin(*args, **more)))


def before_step(size: int, share: float = 0) -> float:
    """What to yield ahead of a step that handles `size` characters of JSON without pausing."""
    return LONG_STEP if size > LARGE else share


def followed_by(work: Work[T], then: Callable[[T], R]) -> Work[R]:
    """Do the work, and pass its result to a plain function."""
    return then((yield from work))


def for_each(items: Sequence[T], do: Callable[[T], R]) -> Work[list[R]]:
    """Call `do` on each item, pausing between items, and return the results."""
    results = []
    for at, item in enumerate(items):
        if at:
            yield at / len(items)
        results.append(do(item))
    return results
