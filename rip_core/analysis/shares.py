"""Chances as percentages, and the margin of error of a sampled one."""

from fractions import Fraction
from math import floor, sqrt
from typing import NamedTuple

Z = 1.959964  # standard deviations that hold 95%


class Share(NamedTuple):
    """The part of the fights in which something happened, give or take `margin`."""

    value: float
    margin: float


def share(count: int, fights: int) -> Share:
    """`count` out of `fights`. The margin reaches the far end of the 95% Wilson interval."""
    if not fights:
        return Share(0.0, 1.0)
    value, pull = count / fights, Z * Z / fights
    centre = (value + pull / 2) / (1 + pull)
    half = sqrt(pull * (value * (1 - value) + pull / 4)) / (1 + pull)
    return Share(value, abs(centre - value) + half)


def percent(chance: Fraction | float) -> str:
    """To the nearest whole percent, keeping 0% and 100% for the impossible and the certain."""
    whole = (floor(chance * 200) + 1) // 2
    if whole == 0 and chance > 0:
        return "<1%"
    return ">99%" if whole == 100 and chance < 1 else f"{whole}%"
