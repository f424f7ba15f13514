"""Exact odds: runs a rule once for every way that its dice can fall."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from types import MappingProxyType
from typing import TypeVar

from rip_core.damage.stage import Stage
from rip_core.dice import Answer, Answers, Dice, Question, Rolled, Throw, Topic, Unanswered

T = TypeVar("T", bound=Hashable)
Given = Mapping[str, Rolled | Answer]
NOTHING_GIVEN: Given = MappingProxyType({})


class _Fork:
    """One roll on the way to an outcome, and which of its answers is being tried."""

    __slots__ = ("at", "out_of", "ways", "weights")

    def __init__(self, throw: Throw, ways: int, out_of: int) -> None:
        self.weights = throw.weights
        self.at = 0
        self.ways = ways  # of getting this far
        self.out_of = out_of * sum([weight for _, weight in self.weights])


class Enumerator:
    """Dice that give each run a new series of answers, turning over like an odometer."""

    asked: Sequence[tuple[Question, Rolled]] = ()

    def __init__(self) -> None:
        self._forks: list[_Fork] = []
        self._depth = 0
        self.ways = self.out_of = 1  # the chance of this run's answers

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        if self._depth == len(self._forks):
            self._forks.append(_Fork(throw, self.ways, self.out_of))
        fork = self._forks[self._depth]
        self._depth += 1
        answer, weight = fork.weights[fork.at]
        self.ways, self.out_of = fork.ways * weight, fork.out_of
        return answer

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return options[0]

    def turn_over(self) -> bool:
        """Get ready for another run, and say whether any is left."""
        self._depth = 0
        forks = self._forks
        while forks:
            fork = forks[-1]
            fork.at += 1
            if fork.at < len(fork.weights):
                return True
            forks.pop()
        return False


class _PartlyKnown:
    """Dice for one run: the answers already given, and other dice for the rest."""

    asked: Sequence[tuple[Question, Rolled]] = ()

    def __init__(self, given: Given, rest: Dice) -> None:
        self._known = Answers(given)
        self._topics = {key.partition(":")[0] for key in given}
        self._rest = rest

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        if topic.id in self._topics:
            try:
                return self._known.roll(topic, who, throw, need, about)
            except Unanswered:
                pass
        return self._rest.roll(topic, who, throw, need, about)

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return self._rest.rule(topic, who, options, about)


def count_ways(stage: Stage, rule: Callable[[], T], given: Given = NOTHING_GIVEN) -> dict[T, int]:
    """Weigh each result of a rule that rolls on `stage` and changes nothing there."""
    stage.dice = dice = Enumerator()
    tally: dict[T, int] = {}
    whole = 1
    while True:
        if given:
            stage.dice = _PartlyKnown(given, dice)
        result = rule()
        if whole % dice.out_of:
            # This run rolled other dice than those before, so all need a new denominator.
            scale = lcm(whole, dice.out_of) // whole
            tally = {earlier: ways * scale for earlier, ways in tally.items()}
            whole *= scale
        tally[result] = tally.get(result, 0) + dice.ways * (whole // dice.out_of)
        if not dice.turn_over():
            return tally


def chance(stage: Stage, rule: Callable[[], bool]) -> Fraction:
    """The chance that a rule says yes."""
    ways = count_ways(stage, rule)
    return Fraction(ways.get(True, 0), sum(ways.values()))
