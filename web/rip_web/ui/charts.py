"""The bars and axis of the `marks.histogram` macro."""

from fractions import Fraction
from itertools import count
from typing import NamedTuple

from rip_web.app.routes import Do


class Bar(NamedTuple):
    label: str
    chance: Fraction | float
    height: float  # from 0 to 1
    tick: str = ""  # its label on the axis, if it has one
    tone: str = ""
    flag: str = ""  # words that point at it
    do: Do | None = None  # for a pointer only, so the screen needs another way too


def round_step(span: int, most: int) -> int:
    """The smallest tick spacing of 1, 2, 5, 10, 20… that covers `span` in `most` ticks."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step * most >= span))
