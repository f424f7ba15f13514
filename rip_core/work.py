"""Long work, written so that a caller with a screen to keep alive can pause it.

`Work` is a generator. It yields the share that is done, from 0 to 1, after every few milliseconds'
worth, and returns its result. A function that makes one is named for what goes on: `applying`.
"""

from collections.abc import Callable, Generator, Sequence
from typing import ParamSpec, TypeVar

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")
Work = Generator[float, None, T]


def finish(work: Work[T]) -> T:
    """Do all of it now."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result


def at_once(begin: Callable[P, Work[T]]) -> Callable[P, T]:
    """The same function, for a caller that has no need to pause."""
    return lambda *args, **more: finish(begin(*args, **more))


def portion(work: Work[T], start: float, end: float) -> Work[T]:
    """Work as the stretch of a larger whole from one share to another."""
    try:
        while True:
            yield start + (end - start) * next(work)
    except StopIteration as over:
        result: T = over.value
        return result


def in_batches(items: Sequence[T], do: Callable[[T], R], size: int = 1) -> Work[list[R]]:
    """Do something quick to each. With no more than one batch, it never pauses."""
    done: list[R] = []
    for at in range(0, len(items), size):
        if at:
            yield at / len(items)
        done += map(do, items[at : at + size])
    return done


def in_turn(items: Sequence[T], begin: Callable[[T], Work[R]]) -> Work[list[R]]:
    """Do some work for each, as equal portions."""
    done = []
    for at, item in enumerate(items):
        if at:
            yield at / len(items)
        done.append((yield from portion(begin(item), at / len(items), (at + 1) / len(items))))
    return done
