"""Heroes whose players roll their own defences, while the app rolls the rest."""

from collections.abc import Callable
from typing import Literal, cast

from rip_core.dice import Answer, Question, pool
from rip_core.fight.attacks.exchange import CHOOSE, DEFENCES, DefenceChoice, defence_need
from rip_core.fight.attacks.riders import RESIST
from rip_core.fight.state.encounter import Creature, Encounter

_DEFENCE = DEFENCES["parry"].id


def defence_of(target: Creature) -> Literal["ask", "best"]:
    """The `defence` of an attack on this target: "ask" if its player rolls, or else "best"."""
    return "ask" if target.rolls_own else "best"


def app_rolls(encounter: Encounter) -> Callable[[Question], bool]:
    """A `rolls` filter for `Answers`: all but those heroes' defences and their tests to resist."""
    own = {creature.id for creature in encounter.creatures if creature.rolls_own}
    return lambda question: (
        not (question.who in own and (is_defence(question) or question.topic.id == RESIST.id))
    )


def is_defence(question: Question) -> bool:
    """Whether it asks for a choice of defence, or for its die."""
    return question.topic.id in (CHOOSE.id, _DEFENCE)


def defence_die(choice: Question, defence: str) -> Question:
    """The question that the rules ask next, once a choice of defence is answered with this one."""
    offer = cast("DefenceChoice", choice.throw)
    [step] = [guard.step for guard in offer.guards if guard.kind == defence]
    need = defence_need(offer.attack, ranged=offer.ranged)
    key = _die_key(choice)
    return choice._replace(key=key, topic=DEFENCES[defence], throw=pool(step), need=need)


def defence_answers(
    choice: Question, defence: str, kept: Answer | None = None
) -> dict[str, Answer]:
    """The answers to a choice of defence and to its die, so that one tap can give both."""
    answers: dict[str, Answer] = {choice.key: defence}
    if kept is not None and defence != "none":
        answers[_die_key(choice)] = kept
    return answers


def _die_key(choice: Question) -> str:
    return _DEFENCE + choice.key.removeprefix(CHOOSE.id)
