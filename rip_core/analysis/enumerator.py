"""Exact odds: runs a rule once for every way that its dice can fall."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from operator import itemgetter
from types import MappingProxyType
from typing import Any, TypeVar

from rip_core.damage.board import BaseBoard
from rip_core.dice import Answer, Answers, Dice, Question, Rolled, Throw, Topic, Unanswered

T = TypeVar("T", bound=Hashable)
Given = Mapping[str, Rolled | Answer]
NOTHING_GIVEN: Given = MappingProxyType({})
# By topic, a key function for answers. Answers with equal keys, which also agree on whether they
# make the roll's need, lead to the same result, so the rule is run for only one of them.
# With None in place of a function, the need is all that matters.
Likeness = Mapping[str, Callable[[Any], Hashable] | None]
NONE_ALIKE: Likeness = MappingProxyType({})
Weights = Sequence[tuple[Answer, int]]
_FROM_THE_START: Weights = ((0, 1),)  # one run, with no answer to replay
_WEIGHT = itemgetter(1)


class Unattended:
    """A base for dice with no GM: they keep no record, and a ruling takes its first option."""

    asked: Sequence[tuple[Question, Rolled]] = ()
    action = ""
    involved: tuple[int, ...] = ()

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return options[0]


class Enumerator(Unattended):
    """Dice that give the answers in `replay`, then each roll's first, listing those in `forks`."""

    def __init__(self, likeness: Likeness = NONE_ALIKE) -> None:
        self.replay: Iterator[Answer] = iter(())
        self.forks: list[Weights] = []
        self._likeness = likeness

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        for answer in self.replay:
            return answer
        weights = throw.weights
        if topic.id in self._likeness:
            weights = _merged(weights, self._likeness[topic.id], need)
        self.forks.append(weights)
        return weights[0][0]


def _merged(weights: Weights, likeness: Callable[[Any], Hashable] | None, need: int) -> Weights:
    """The weights, with each group of alike answers merged into one of them."""
    merged: dict[Hashable, tuple[Answer, int]] = {}
    for answer, weight in weights:
        key = likeness and likeness(answer), need and int(answer) >= need
        merged[key] = answer, weight + (merged[key][1] if key in merged else 0)
    return [*merged.values()]


class _PartlyKnown(Unattended):
    """Dice for one run: the answers already given, and other dice for the rest."""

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


def count_ways(
    board: BaseBoard,
    rule: Callable[[], T | Callable[[], T]],
    given: Given = NOTHING_GIVEN,
    likeness: Likeness = NONE_ALIKE,
) -> dict[T, int]:
    """The number of ways to get each result of a rule that rolls on `board` and changes nothing.

    A rule may return a `partial` for its remaining rolls, so that its first part is not run again.
    """
    board.dice = dice = Enumerator(likeness)
    forks, partly_known = dice.forks, bool(given)
    tally: dict[Any, int] = {}
    whole = 1
    # A rule, the answers that lead to a roll, their chance as `ways` in `out_of`, and its answers.
    untried: list[tuple[Callable[[], object], list[Answer], int, int, Weights]]
    untried = [(rule, [], 1, 1, _FROM_THE_START)]
    while untried:
        part, series, ways_before, out_of_before, weights = untried.pop()
        for answer, weight in weights:
            if series:
                series[-1] = answer
            dice.replay = iter(series)
            if partly_known:
                board.dice = _PartlyKnown(given, dice)
            result = part()
            ways, out_of = ways_before * weight, out_of_before
            if forks:
                path = series
                for fork in forks:
                    out_of *= sum(map(_WEIGHT, fork))
                    path = [*path, fork[0][0]]
                    untried.append((part, path, ways, out_of, fork[1:]))
                    ways *= fork[0][1]
                forks.clear()
            if type(result) is partial:
                untried.append((result, [], ways, out_of, _FROM_THE_START))
                continue
            if not tally:
                whole = out_of
            elif out_of != whole:
                # This run rolled other dice than those before, so all need a common denominator.
                if (scale := lcm(whole, out_of) // whole) > 1:
                    for earlier in tally:
                        tally[earlier] *= scale
                    whole *= scale
                ways *= whole // out_of
            tally[result] = tally.get(result, 0) + ways
    return tally


def chance(board: BaseBoard, rule: Callable[[], bool]) -> Fraction:
    """The chance that a rule returns True."""
    ways = count_ways(board, rule)
    return Fraction(ways.get(True, 0), sum(ways.values()))
