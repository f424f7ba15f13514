"""What each face of a die would mean, to be written under it."""

from collections.abc import Iterable
from itertools import groupby

from rip_core.analysis import attack_odds
from rip_core.dice import Question, Rolled
from rip_core.fight import Encounter
from rip_core.fight.attacks.exchange import ATTACK, DEFENCES, NOTICE
from rip_core.fight.attacks.riders import RESIST
from rip_core.fight.commands import Attack
from rip_core.rules.wording import sentence
from rip_web.rolls.trial import Trial

Meaning = tuple[str, int, bool]  # label, number of faces, and whether it is highlighted
_FAILURE_AND_SUCCESS = {
    ATTACK: ("Miss", "Hit"),
    DEFENCES["parry"]: ("Hit", "Parried"),
    DEFENCES["dodge"]: ("Hit", "Dodged"),
    NOTICE: ("Unaware", "Notices"),
}


def meanings(
    encounter: Encounter, command: object, trial: Trial, question: Question, faces: range
) -> list[Meaning]:
    """The outcome of each face, with neighbouring faces of the same outcome joined."""
    if question.need or not (isinstance(command, Attack) and question.topic.id == "wound"):
        return failure_and_success(question, faces)
    given = (trial.answers | {question.key: Rolled(face)} for face in faces)
    grades = (attack_odds(encounter, command, answers).harm for answers in given)
    return _joined((sentence(" or ".join(map(str, harm))), True) for harm in grades)


def failure_and_success(question: Question, faces: range) -> list[Meaning]:
    """Which faces make what a question needs. Unlike a wound's, these tell nothing of a foe."""
    usual = ("Fails", "Resists" if question.topic.id == RESIST.id else "Works")
    words, need = _FAILURE_AND_SUCCESS.get(question.topic, usual), question.need
    return _joined((words[face >= need], face >= need) for face in faces if need)


def _joined(each: Iterable[tuple[str, bool]]) -> list[Meaning]:
    return [(text, len(list(run)), stressed) for (text, stressed), run in groupby(each)]
