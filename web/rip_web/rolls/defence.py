"""The defence that a roll waits for. The choice is kept in the roll, by the GM or by a phone."""

from random import Random
from typing import Any, NamedTuple, cast

from rip_core.analysis.attacks import board_of
from rip_core.dice import Notation, Question, Rolled, pool
from rip_core.fight import Encounter
from rip_core.fight.attacks.exchange import ATTACK, DEFENCES, DefenceChoice
from rip_core.fight.attacks.own_dice import defence_die
from rip_core.fight.attacks.planning import plan
from rip_core.fight.commands import Attack
from rip_core.fight.turns.turn_use import actor_of
from rip_core.rules import Refusal
from rip_web.app.table_session import TableSession
from rip_web.rolls.trial import Asked, Trial, current, origin
from rip_web.storage.pending import Roll


class Defence(NamedTuple):
    """A defence that waits for its die. Until then, the choice can be changed."""

    die: Question  # of the chosen defence; its key is the same whichever that is
    attacker: int
    attack_die: int  # 0 for a power that needs none
    dice: dict[str, Notation]  # of each defence on offer, parry first
    chosen: str
    choice: Question | None = None  # where the rules ask for the choice as an answer of its own

    @property
    def key(self) -> str:
        return self.die.key

    @property
    def hero(self) -> int:
        return self.die.who

    def throw(self, rng: Random) -> Rolled:
        """The app's throw of the chosen defence."""
        return Rolled(*self.dice[self.chosen].throw(rng))


def choice_behind(question: Question, asked: Asked) -> Question | None:
    """The rules' question of which defence to use, if `question` is that or asks for its die."""
    if question.topic in DEFENCES.values() and asked:
        question = asked[-1][0]
    return question if isinstance(question.throw, DefenceChoice) else None


def open_defence(encounter: Encounter, roll: Roll, trial: Trial) -> Defence | None:
    """What the roll waits for, if that is a creature's defence."""
    question, command = trial.question, roll.command
    if question is None:
        return None
    kind = next((kind for kind, topic in DEFENCES.items() if topic == question.topic), "")
    choice = choice_behind(question, trial.asked)
    if choice and isinstance(offer := choice.throw, DefenceChoice):
        dice = _in_order({guard.kind: pool(guard.step) for guard in offer.guards})
        kind = kind or offer.guards[0].kind
        die = defence_die(choice, kind)._replace(key=choice.key)
        return Defence(die, offer.attacker, offer.attack, dice, kind, choice)
    if not (kind and isinstance(question.throw, Notation)):
        return None
    dice = {kind: question.throw}
    if isinstance(command, Attack):
        guards = plan(board_of(encounter, command.attacker, command.target), command).guards
        dice = _in_order({guard.kind: pool(guard.step) for guard in guards})
    attacker = actor_of(command, encounter.acting)
    kept = next((rolled.value for ask, rolled in reversed(trial.asked) if ask.topic == ATTACK), 0)
    return Defence(question, attacker, kept if isinstance(kept, int) else 0, dice, kind)


def _in_order(dice: dict[str, Notation]) -> dict[str, Notation]:
    return {kind: dice[kind] for kind in DEFENCES if kind in dice}


def defended(roll: Roll, defence: Defence, kind: str = "", die: Rolled | None = None) -> Roll:
    """The roll with "parry", "dodge" or "none" picked, and with that defence's die if given.

    With no `kind`, the choice stays as it is.
    """
    picked, command = kind or defence.chosen, roll.command
    if picked not in (*defence.dice, "none") or (die and not defence.die.accepts(die.value)):
        raise Refusal("That defence is not open to them.")
    answers = {}
    if die and picked != "none":
        answers[defence_die(defence.choice, picked).key if defence.choice else defence.key] = die
    if defence.choice:
        answers = {defence.key: Rolled(picked), **answers}
    elif kind and isinstance(command, Attack):
        command = command._replace(defence=cast("Any", kind))
    elif kind == "none":
        answers = {defence.key: Rolled("lands")}
    return roll._replace(command=command, answers=roll.answers | answers, resumed=False)


def asked_choice(session: TableSession) -> Defence | None:
    """The open defence, if it is one whose choice and die are asked for together."""
    roll, trial, _ = current(session)
    defence = open_defence(origin(session, roll), roll, trial)
    return defence if defence and defence.choice else None
