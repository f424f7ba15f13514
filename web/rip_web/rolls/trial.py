"""Runs a roll's command with the answers so far, to find its next question or its result."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from rip_core.campaign import draft
from rip_core.campaign.commands import Prepare
from rip_core.dice import Answers, Question, Rolled, Unanswered
from rip_core.fight import Encounter, Paused
from rip_core.fight.attacks.exchange import CHOOSE
from rip_core.fight.commands import AttackAll, UsePower, Volley
from rip_core.rules import Refusal
from rip_core.rules.events import Event, Why
from rip_core.work import Work, finish
from rip_web.app.table_session import TableSession
from rip_web.rolls.turn import waits_for_turn
from rip_web.storage import CampaignGame
from rip_web.storage.game import Result, State, run_table, running, table_of
from rip_web.storage.pending import AnyCommand, PlayFoes, Roll

RESUMING = "Going back to the roll"
Asked = Sequence[tuple[Question, Rolled]]
AppRolls = Callable[[Question], bool]


class Trial(NamedTuple):
    """How far a command gets: to a question, or to the end."""

    asked: list[tuple[Question, Rolled]]
    question: Question | None = None
    result: Result | None = None
    so_far: tuple[Event, ...] = ()  # what has happened ahead of the question
    why: tuple[Why, ...] = ()  # the reasons so far for what the question will decide

    @property
    def answers(self) -> dict[str, Rolled]:
        return {question.key: rolled for question, rolled in self.asked}


def for_all(encounter: Encounter, question: Question) -> str:
    """The key of a ruling that stands for everyone on the same side."""
    return f"{question.topic.id}:all:{encounter.creature(question.who).sheet.side}"


class _Revisable(Answers):
    """Answers that are asked for again if a changed die or weapon has made them impossible."""

    def __init__(
        self, encounter: Encounter, given: Mapping[str, Rolled], rng: Random | None, rolls: AppRolls
    ) -> None:
        self._encounter, self._kept = encounter, dict(given)
        super().__init__(self._kept, rng, rolls)

    def _answer(self, question: Question) -> Rolled:
        if question.options and (ruling := self._kept.get(for_all(self._encounter, question))):
            self._kept.setdefault(question.key, ruling)
        for key in (question.key, self._counted):
            if key in self._kept and not question.accepts(self._kept[key].value):
                del self._kept[key]
        return super()._answer(question)


class _Assuming(_Revisable):
    """Answers that go on past an open die, as if it had gone badly, until a ruling or a key."""

    def __init__(self, encounter: Encounter, given: Mapping[str, Rolled], until: str) -> None:
        super().__init__(encounter, given, None, lambda _: False)
        self._until = until

    def _answer(self, question: Question) -> Rolled:
        try:
            return super()._answer(question)
        except Unanswered:
            if question.throw is None or question.key == self._until:
                raise
            return Rolled(question.throw.weights[0][0])


def looking_ahead(state: State, roll: Roll, until: str = "") -> Trial:
    """Run a roll past its open dice, to find the later ones. It stops at the key `until`."""
    dice = _Assuming(table_of(state), roll.answers, until)
    try:
        finish(running(state, roll.command, dice))
    except Unanswered as unanswered:
        return Trial(dice.asked, unanswered.question)
    except Refusal:  # what was assumed leads nowhere
        pass
    return Trial(dice.asked)


def first_question(encounter: Encounter, command: AnyCommand) -> Question | None:
    """What a command would ask first, if anything."""
    try:
        run_table(encounter, command, Answers())
    except Unanswered as unanswered:
        return unanswered.question
    return None


def origin(session: TableSession, roll: Roll) -> Encounter:
    """The encounter that a roll's command starts from."""
    if isinstance(roll.command, Prepare) and isinstance(session.game, CampaignGame):
        return draft(session.game.campaign, roll.command.fight)
    return session.game.before if roll.changing else session.table


def is_played_by_app(command: AnyCommand) -> bool:
    """Whether the app rolls this command's dice, apart from those that players roll themselves."""
    return isinstance(command, PlayFoes | Volley | AttackAll | UsePower)


def needs_no_asking(session: TableSession, question: Question) -> bool:
    """Whether it is a throw with one result, or one that the GM leaves to the app."""
    if question.topic == CHOOSE or question.throw is None:
        return False
    follows = question.topic.follows and not session.prefers("roll_everything")
    return follows or len(question.throw.weights) == 1


def attempting(session: TableSession, roll: Roll, rolls: AppRolls = lambda _: False) -> Work[Trial]:
    """Run a roll's command, changing nothing. The app throws the dice that `rolls` allows."""
    dice = _Revisable(origin(session, roll), roll.answers, session.rng, rolls)
    try:
        result = yield from session.game.running(roll.command, dice, changing=roll.changing)
    except Paused as paused:
        return Trial(dice.asked, paused.question, so_far=paused.events, why=paused.why)
    except Unanswered as unanswered:
        return Trial(dice.asked, unanswered.question)
    return Trial(dice.asked, result=result)


def _inputs(session: TableSession) -> tuple[object, ...]:
    return session.table, session.game.pending


def remember(session: TableSession, trial: Trial) -> None:
    """Keep the trial of the roll just stored, so that `current` need not run it again."""
    session.cache.get(RESUMING, _inputs(session), lambda: trial)


def current(session: TableSession) -> tuple[Roll, Trial, Question]:
    """The roll in progress and its open question. Refused if there is none to answer now."""
    if roll := session.game.pending:
        if who := waits_for_turn(roll, session.table):
            raise Refusal(f"That roll waits for {who.name}’s turn.")
        trial = session.cache.wait_for(
            RESUMING, _inputs(session), lambda: attempting(session, roll)
        )
        if trial.question:
            return roll, trial, trial.question
    raise Refusal("That roll is already settled.")
