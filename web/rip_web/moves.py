"""Runs commands, asking the GM for dice one at a time.

A half-finished move is only a command and the answers so far. Each tap adds an answer and runs
the command again from the unchanged encounter.
"""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from rip_core.analysis import play_foes
from rip_core.dice import Answers, Question, Rolled, Unanswered
from rip_core.fight import Encounter, apply
from rip_core.fight.commands import Skip
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_web.keeping import Move
from rip_web.keeping.moves import Order, PlayFoes
from rip_web.session import Session


class Trial(NamedTuple):
    """How far a move gets: to a question, or to the end."""

    asked: list[tuple[Question, Rolled]]
    question: Question | None = None
    result: tuple[Encounter, tuple[Event, ...]] | None = None

    @property
    def answers(self) -> dict[str, Rolled]:
        return {question.key: rolled for question, rolled in self.asked}


class _Revisable(Answers):
    """Asks afresh for an answer that a changed die or weapon has made impossible."""

    def __init__(
        self, given: Mapping[str, Rolled], rng: Random | None, rolls: Callable[[Question], bool]
    ) -> None:
        self._kept = dict(given)
        super().__init__(self._kept, rng, rolls)

    def _answer(self, question: Question) -> Rolled:
        kept = self._kept.get(question.key)
        if kept and not question.accepts(kept.value):
            del self._kept[question.key]
        return super()._answer(question)


def origin(session: Session, move: Move) -> Encounter:
    """The encounter that a move starts from."""
    return session.game.before if move.changing else session.encounter


def attempt(
    session: Session, move: Move, rolls: Callable[[Question], bool] = lambda _: False
) -> Trial:
    dice = _Revisable(move.answers, session.rng, rolls)
    encounter, command = origin(session, move), move.command
    try:
        if isinstance(command, PlayFoes):
            return Trial(dice.asked, result=play_foes(encounter, dice, command.tactics))
        return Trial(dice.asked, result=apply(encounter, command, dice))
    except Unanswered as unanswered:
        return Trial(dice.asked, unanswered.question)


def _asked_of(session: Session) -> tuple[object, ...]:
    move = session.game.pending
    # Commands are tuples, so two kinds with the same figures would compare equal.
    return session.encounter, move, move and type(move.command)


def pending(session: Session) -> tuple[Move, Trial, Question]:
    """The half-finished move and the question that it waits on."""
    if move := session.game.pending:
        trial = session.recall("trial", _asked_of(session), lambda: attempt(session, move))
        if trial.question:
            return move, trial, trial.question
    raise Refusal("That roll is already settled.")


def start(session: Session, command: Order) -> None:
    session.rolling_all = session.more_chips = False
    if isinstance(command, Skip):
        now = session.encounter.now
        session.skipping = session.game.id, range(now + 1, now + command.seconds)
    proceed(session, Move(command, {}))


def proceed(session: Session, move: Move) -> None:
    """Run a move as far as it goes, with the app rolling what the GM has left to it."""
    rolling = session.rolling_all or isinstance(move.command, PlayFoes)
    follow_ups = not session.prefers("roll_everything")

    def rolls(question: Question) -> bool:
        no_die = question.throw is not None and len(question.throw.weights) == 1
        return rolling or no_die or (follow_ups and question.topic.follows)

    trial = attempt(session, move, rolls)
    if trial.result is None:
        # When changing one die, the later ones wait their turn.
        wait(session, move._replace(answers=move.answers | trial.answers), trial)
        return
    encounter, events = trial.result
    if events or encounter != session.encounter:
        session.game.commit(encounter, events, move._replace(answers=trial.answers))
    else:
        session.game.set_pending(None)
        if isinstance(move.command, PlayFoes):
            session.say("By the tactics this fight is decided, so the foes are yours to play.")
    session.forget_asides()
    session.announcement += " ".join(f"{event.text} {event.aside}" for event in events[:12])
    if encounter.acting:
        session.announcement += f" {encounter.creature(encounter.acting).name} is acting."
    session.show("")


def wait(session: Session, move: Move, trial: Trial | None = None) -> None:
    """Keep a move that needs an answer, and ask for it."""
    session.game.set_pending(move)
    if trial:
        session.recall("trial", _asked_of(session), lambda: trial)
    session.show("move")


def set_aside(session: Session) -> None:
    """Leave the rolling sheet. A move with dice already entered waits to be resumed."""
    game = session.open_game
    if game and session.route.sheet == "move" and game.pending and not game.pending.answers:
        game.set_pending(None)
