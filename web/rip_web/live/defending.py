"""The one question that a player may answer: how their hero meets a hit."""

from contextlib import suppress
from typing import NamedTuple

from rip_core.analysis import defence_odds
from rip_core.campaign.commands import Prepare
from rip_core.dice import Notation, Question, Rolled
from rip_core.fight.commands import Attack
from rip_core.fight.exchange import ATTACK, DEFENCES
from rip_core.rules import Refusal
from rip_core.work import Work
from rip_web import play
from rip_web.screens.rolling.defence import asked_defence
from rip_web.screens.rolling.meanings import Meaning, meanings
from rip_web.session import Session
from rip_web.storage import Pending


class Defence(NamedTuple):
    pending: Pending  # with this defence chosen
    key: str  # of the question for its die
    dice: Notation
    meanings: list[Meaning]

    @property
    def totals(self) -> range:
        return range(self.dice.lowest, self.dice.highest + 1)

    def answered(self, rolled: Rolled) -> Pending:
        return self.pending._replace(answers=self.pending.answers | {self.key: rolled})


class Threat(NamedTuple):
    hero: int
    attacker: int
    die: int | None  # none for a power, or if the GM called the hit
    defences: dict[str, Defence]
    usual: str  # the defence that the GM's screen has chosen
    undefended: Pending

    def kind(self, chosen: str) -> str:
        return chosen if chosen in self.defences else self.usual


def finding_threat(session: Session) -> Work[Threat | None]:
    """What the half-finished command waits on, if that is a creature's defence."""
    with suppress(Refusal):
        pending, trial, question = play.current(session)
        # Neither a die being changed nor a fight being prepared is the players' business.
        if not (pending.changing or isinstance(pending.command, Prepare)):
            return (yield from _threat(session, pending._replace(resumed=False), trial, question))
    return None


def _threat(
    session: Session, pending: Pending, trial: play.Trial, question: Question
) -> Work[Threat | None]:
    def answered(asked: Question, word: str) -> Pending:
        return pending._replace(answers=pending.answers | {asked.key: Rolled(word)})

    command = pending.command
    rolling = next((kind for kind, topic in DEFENCES.items() if topic == question.topic), "")
    if own := asked_defence(trial):
        ways = {str(guard.kind): answered(own.question, guard.kind) for guard in own.choice.guards}
        undefended = answered(own.question, "none")
    elif not rolling:
        return None
    elif isinstance(command, Attack):
        kinds = defence_odds(session.game.encounter, command, trial.answers)
        ways = {k: pending._replace(command=command._replace(defence=k)) for k in kinds}
        undefended = pending._replace(command=command._replace(defence="none"))
    else:
        ways, undefended = {rolling: pending}, answered(question, "lands")
    defences = {}
    for kind in DEFENCES:
        if kind in ways and (found := (yield from _defence(session, ways[kind], kind))):
            defences[kind] = found
    if not defences:
        return None
    attacker, die = (own.choice.attacker, own.choice.attack) if own else _attack_die(trial)
    usual = rolling if rolling in defences else next(kind for kind in ways if kind in defences)
    return Threat(question.who, attacker, die or None, defences, usual, undefended)


def _attack_die(trial: play.Trial) -> tuple[int, int]:
    """Who attacks and their kept die. Each is 0 if it was not rolled for."""
    rolls = (pair for pair in reversed(trial.asked) if pair[0].topic == ATTACK)
    found = ((ask.who, die if isinstance(die, int) else 0) for ask, (die, _) in rolls)
    return next(found, (0, 0))


def _defence(session: Session, pending: Pending, kind: str) -> Work[Defence | None]:
    trial = yield from play.attempting(session, pending)
    question = trial.question
    if not (question and question.topic == DEFENCES[kind] and isinstance(question.throw, Notation)):
        return None
    defence = Defence(pending, question.key, question.throw, [])
    means = meanings(session.game.encounter, pending.command, trial, question, defence.totals)
    return defence._replace(meanings=means)
