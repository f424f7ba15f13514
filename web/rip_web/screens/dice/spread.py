"""The chances of typed dice's totals, and the bars that show them."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import erfc, gcd, sqrt

from rip_core.dice import Notation
from rip_web.ui.charts import Bar, round_step

MOST_WORK = 150_000  # dice × totals; past it, counting every way would stall a phone
MOST_BARS = 100
EVERY_TOTAL = 40  # with more totals than this, the chart leaves out tails too thin to see
THIN_TAIL = 0.0002
AXIS_CHARACTERS = 36  # what fits across a phone, with gaps
BELL_SHARE = 0.15  # no one die may carry more of the variance, for a sum to be near a bell curve


class Spread:
    """The probability distribution of the dice's total."""

    exact: bool
    mean: float
    likeliest: int | None = None

    def __init__(self, dice: Notation) -> None:
        self.dice = dice
        stride = gcd(*(group.times for group in dice.groups)) or 1
        self.totals = range(dice.lowest, dice.highest + 1, stride)

    def at_least(self, total: int) -> Fraction:
        raise NotImplementedError

    def between(self, low: int, high: int) -> Fraction:
        return self.at_least(low) - self.at_least(high + 1)

    def nearest(self, value: float) -> int:
        at = round((value - self.totals[0]) / self.totals.step)
        return self.totals[min(max(at, 0), len(self.totals) - 1)]


class _Counted(Spread):
    exact = True

    def __init__(self, dice: Notation) -> None:
        super().__init__(dice)
        self._totals, ways = zip(*dice.weights, strict=True)
        self._below = list(accumulate(ways, initial=0))
        self.mean = sum(total * count for total, count in dice.weights) / self._below[-1]
        if ways.count(most := max(ways)) == 1 and len(ways) > 1:
            self.likeliest = self._totals[ways.index(most)]

    def at_least(self, total: int) -> Fraction:
        return 1 - Fraction(self._below[bisect_left(self._totals, total)], self._below[-1])


class _Bell(Spread):
    """A normal approximation, which is close for a sum of many similar dice."""

    exact = False

    def __init__(self, dice: Notation, variance: float) -> None:
        super().__init__(dice)
        self.mean = (dice.lowest + dice.highest) / 2
        self._scale = sqrt(2 * variance)

    def at_least(self, total: int) -> Fraction:
        at = bisect_left(self.totals, total)
        if at in (0, len(self.totals)):
            return Fraction(at == 0)
        z = (self.totals[at] - self.totals.step / 2 - self.mean) / self._scale
        tail = Fraction(erfc(abs(z)) / 2)
        return tail if z > 0 else 1 - tail


@lru_cache(maxsize=8)
def spread_of(dice: Notation) -> Spread | None:
    """The distribution: exact if that is quick, else a normal estimate, or None if that is poor."""
    work = sum(g.dice * (g.keep if 1 < g.keep < g.dice else 1) for g in dice.groups)
    if work * dice.spread <= MOST_WORK:
        return _Counted(dice)
    if any(g.keep < g.dice or g.times != dice.groups[0].times for g in dice.groups):
        return None
    each = [(g.dice, g.times**2 * (g.sides**2 - 1) / 12) for g in dice.groups]
    variance = sum(count * one for count, one in each)
    return _Bell(dice, variance) if max(one for _, one in each) < BELL_SHARE * variance else None


def _worth_showing(spread: Spread) -> range:
    totals = spread.totals
    if len(totals) <= EVERY_TOTAL:
        return totals
    first = bisect_left(totals, True, key=lambda t: 1 - spread.at_least(t + 1) > THIN_TAIL)
    return totals[first : bisect_left(totals, True, key=lambda t: spread.at_least(t) < THIN_TAIL)]


@lru_cache(maxsize=8)
def bands(spread: Spread) -> list[tuple[range, Bar]]:
    """A bar for each total or, where they are many, for each run of totals from a round number."""
    shown = _worth_showing(spread)
    stride, width = shown.step, round_step(len(shown), MOST_BARS)
    starts = range(-(shown[0] // stride % width), len(shown), width)
    runs = [shown[max(at, 0) : at + width] for at in starts]
    longest = max(len(str(shown[0])), len(str(shown[-1])))
    tick_gap = width * round_step(len(runs), AXIS_CHARACTERS // (longest + 1))
    chances = [spread.between(run[0], run[-1]) for run in runs]
    # The outer runs may be shorter, so a bar's height is its chance for each total in it.
    heights = [float(chance) / len(run) for run, chance in zip(runs, chances, strict=True)]
    tallest = max(heights)
    found = []
    for run, chance, height in zip(runs, chances, heights, strict=True):
        label = f"{run[0]} to {run[-1]}" if run[1:] else str(run[0])
        tick = "" if run[0] // stride % tick_gap else str(run[0]).replace("-", "−")
        found.append((run, Bar(label, chance, height / tallest, tick)))
    return found
