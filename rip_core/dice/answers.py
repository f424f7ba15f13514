"""Dice for play: they use answers already given, then the app's own rolls, and then ask."""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random

from rip_core.dice.questions import Answer, Question, Rolled, Throw, Topic


class Unanswered(Exception):
    """A command needs a value. Add it to the answers and run the command again."""

    def __init__(self, question: Question) -> None:
        super().__init__(f"{question.topic.label} needs an answer ({question.key}).")
        self.question = question


class Answers:
    """Answers by key. With `rng`, the app makes any other roll that `rolls` lets it.

    A key such as "defence:3@2.7" ends with its action, so that an answer stays with that action
    when an earlier one changes. Without that ending, keys count through the whole command.
    """

    action = ""
    involved: tuple[int, ...] = ()

    def __init__(
        self,
        given: Mapping[str, Rolled | Answer] | None = None,
        rng: Random | None = None,
        rolls: Callable[[Question], bool] = lambda _: True,
    ) -> None:
        self.asked: list[tuple[Question, Rolled]] = []
        self._given = given or {}
        self._rng = rng
        self._rolls = rolls
        self._counts: Counter[str] = Counter()
        self._counted = ""  # the present question's key, counted through the whole command

    @property
    def used(self) -> dict[str, Rolled]:
        """The answers that the command took, in order. They replay it exactly."""
        return {question.key: rolled for question, rolled in self.asked}

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        key = self._key(topic, who)
        return self._ask(Question(key, topic, who, throw, need, (), about, self.involved))

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        key = self._key(topic, who)
        return str(self._ask(Question(key, topic, who, None, 0, options, about, self.involved)))

    def _key(self, topic: Topic, who: int) -> str:
        self._counted = self._numbered(f"{topic.id}:{who}")
        return self._numbered(f"{topic.id}:{who}@{self.action}") if self.action else self._counted

    def _numbered(self, key: str) -> str:
        # Counting repeats here makes keys unique without any care from the rules.
        self._counts[key] += 1
        return key if self._counts[key] == 1 else f"{key}:{self._counts[key]}"

    def _ask(self, question: Question) -> Answer:
        rolled = self._answer(question)
        self.asked.append((question, rolled))
        return rolled.value

    def _answer(self, question: Question) -> Rolled:
        for key in (question.key, self._counted):
            if key in self._given:
                return _accepted(question, self._given[key])
        if self._rng and question.throw is not None and self._rolls(question):
            return Rolled(*question.throw.throw(self._rng))
        raise Unanswered(question)


class InOrder(Answers):
    """Table dice and rulings, taken in the order that the rules ask for them."""

    def __init__(self, *answers: Answer) -> None:
        super().__init__()
        self._answers = answers

    def _answer(self, question: Question) -> Rolled:
        if len(self.asked) == len(self._answers):
            raise Unanswered(question)
        return _accepted(question, self._answers[len(self.asked)])


def _accepted(question: Question, answer: Rolled | Answer) -> Rolled:
    rolled = answer if isinstance(answer, Rolled) else Rolled(answer)
    if not question.accepts(rolled.value):
        raise ValueError(f"{question.topic.label} cannot be {rolled.value!r}.")
    return rolled
