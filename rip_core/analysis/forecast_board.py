"""The forecast's board, which caches the results of rules that change nothing."""

from bisect import bisect
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from rip_core.analysis.sampler import Sampler
from rip_core.dice import Answer, Throw, Topic
from rip_core.fight import Encounter
from rip_core.fight.state.board import Board
from rip_core.rules import Sheet

T = TypeVar("T")
MAX_CACHED = 10_000  # results, which take up to 9 MB


class _Results:
    """A rule's known results, by the slice of 0 to 1 that its random number fell in."""

    __slots__ = ("ends", "found")

    def __init__(self) -> None:
        self.ends: list[float] = []
        self.found: list[Any] = [None]  # None where the result is not yet known

    def add(self, low: float, high: float, result: object) -> None:
        at = bisect(self.ends, low)
        self.ends[at:at] = low, high
        self.found[at:at] = None, result


class _CachingDice(Sampler):
    """Dice that hold the cache, and read all the rolls of a cached rule from one random number.

    Each roll divides the slice that earlier rolls have left among its own answers. Every number in
    the final slice would give the same rolls, and so the same result.
    """

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.known: dict[Hashable, Any] = {}
        self.learning = False
        self._cached = 0
        self._drawn: float | None = None
        self._slice = 0.0, 1.0

    def learn(
        self, key: Hashable, drawn: float | None, rule: Callable[..., T], *arguments: object
    ) -> T:
        """Run a rule and cache its result. `drawn` is its random number, if it has one yet."""
        self._cached += 1
        if not self._cached % MAX_CACHED:
            self.known.clear()
        self.learning, self._drawn, self._slice = True, drawn, (0.0, 1.0)
        try:
            result = rule(*arguments)
        finally:
            self.learning = False
        if self._drawn is None:
            self.known[key] = result
        else:
            self.known.setdefault(key, _Results()).add(*self._slice, result)
        return result

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        if not self.learning:
            return Sampler.roll(self, topic, who, throw)
        if self._drawn is None:
            self._drawn = self.random()
        (answers, ends), (low, high) = self.wheel(throw), self._slice
        width, last = high - low, len(ends) - 1
        at = bisect(ends, (self._drawn - low) / width, 0, last)
        # The outer ends are passed on as they are, so that rounding leaves no overlap.
        self._slice = (
            low + width * ends[at - 1] if at else low,
            low + width * ends[at] if at < last else high,
        )
        return answers[at]


class ForecastBoard(Board):
    """A board whose `recall` caches results. Its house rules and sheets must never change."""

    __slots__ = ()
    dice: _CachingDice

    def __init__(self, encounter: Encounter, seed: int) -> None:
        super().__init__(_sharing_sheets(encounter), _CachingDice(seed), logging=False)
        for who in self.order:  # worked out once, for every fight to start with
            self.attacker_stance(who)
            self.target_stance(who)

    def recall(self, key: Hashable, rule: Callable[..., T], *arguments: object) -> T:
        dice, drawn = self.dice, None
        found: Any = dice.known.get(key)
        if type(found) is _Results:
            drawn = dice.random()
            found = found.found[bisect(found.ends, drawn)]
        result: T = dice.learn(key, drawn, rule, *arguments) if found is None else found
        return result

    def token(self, key: Hashable) -> Hashable:
        known = self.dice.known
        token: Hashable = known.get(key) or known.setdefault(key, object())
        return token


def _sharing_sheets(encounter: Encounter) -> Encounter:
    """Give creatures that differ only in name one sheet, so that they share cached results."""
    sheets: dict[object, Sheet] = {}
    alike = (
        c._replace(sheet=sheets.setdefault(c.sheet._replace(name=""), c.sheet))
        for c in encounter.creatures
    )
    return encounter._replace(creatures=tuple(alike))
