"""The forecast's dice: seeded, and keeping no record of what was asked."""

from bisect import bisect
from itertools import accumulate
from random import Random

from rip_core.analysis.enumerator import Unattended
from rip_core.dice import Answer, Throw, Topic

Wheel = tuple[list[Answer], list[float]]


class Sampler(Unattended):
    """Draws each roll from the weights that exact odds use, with one random number."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed).random
        self._wheels: dict[Throw, Wheel] = {}

    def wheel(self, throw: Throw) -> Wheel:
        """A throw's answers, and where each one's slice of the range from 0 to 1 ends."""
        if throw not in self._wheels:
            answers, weights = zip(*throw.weights, strict=True)
            ends = list(accumulate(weights))
            self._wheels[throw] = list(answers), [end / ends[-1] for end in ends]
        return self._wheels[throw]

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        answers, ends = self.wheel(throw)
        return answers[bisect(ends, self.random())]
