"""What a rule may ask for: a roll or a ruling. Rules never make random numbers themselves."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol

Answer = int | str
Rng = Random  # for throws defined by the rules, which may not import `random`
MAX_AMOUNT = 9_999


class Throw(Protocol):
    """Anything that can be rolled."""

    @property
    def weights(self) -> Sequence[tuple[Answer, int]]: ...

    def throw(self, rng: Random) -> tuple[Answer, tuple[int, ...]]: ...

    def __contains__(self, answer: object) -> bool: ...


class Topic(NamedTuple):
    """One kind of question, and the ways in which the GM may overrule its dice."""

    id: str
    label: str
    words: tuple[str, ...] = ()  # outcomes that the GM may name outright, such as "hit"
    amounts: tuple[str, ...] = ()  # figures that the GM may give outright, such as "net 5"
    follows: bool = False  # rolled by the app unless the GM wants to roll everything
    secret: bool = False
    assumed_low: bool = False  # when looking ahead, where other rolls are taken to be high


class Question(NamedTuple):
    """A roll (with `throw`) or a ruling (with `options`) that a command needs."""

    key: str
    topic: Topic
    who: int
    throw: Throw | None = None
    need: int = 0
    options: tuple[str, ...] = ()
    about: str = ""
    involved: tuple[int, ...] = ()  # in the action that asks, the one who acts first

    def accepts(self, answer: Answer) -> bool:
        if self.throw is None:
            return answer in self.options
        if answer in self.throw or answer in self.topic.words:
            return True
        name, _, figure = str(answer).partition(" ")
        return name in self.topic.amounts and figure.isdecimal() and int(figure) <= MAX_AMOUNT


class Rolled(NamedTuple):
    """An answer, with the faces if the app rolled it."""

    value: Answer
    faces: tuple[int, ...] = ()
    apparent: int = 0  # what a player rolled, if it counts as another `value`


class Dice(Protocol):
    """Where a rule's values come from: the table, the app, a sampler or an enumerator."""

    action: str  # names the part of a long command that is asking, such as one foe's turn
    involved: tuple[int, ...]  # the creatures in that action

    @property
    def asked(self) -> Sequence[tuple[Question, Rolled]]:
        """Everything answered so far, for the log."""

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        """The kept die or total, or one of the topic's words or amounts."""

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        """The GM's ruling. The first option is what happens when nobody is asked."""


def amount(answer: str) -> int:
    """The figure in an answer such as "net 5"."""
    return int(answer.partition(" ")[2])
