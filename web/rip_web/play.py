"""Runs commands, asking the GM for dice one at a time.

A half-finished command is only a command and the answers so far. Each tap adds an answer and runs
the command again from the unchanged encounter.
"""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from rip_core.campaign import draft
from rip_core.campaign.commands import Prepare
from rip_core.dice import Answers, Question, Rolled, Unanswered
from rip_core.fight import Command, Encounter, Paused, app_rolls
from rip_core.fight.commands import Attack, AttackAll, Counterspell, Skip, UsePower, Volley
from rip_core.fight.encounter import state_of
from rip_core.fight.exchange import CHOOSE
from rip_core.fight.own_dice import is_defence
from rip_core.messages.victims import Victim
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.work import Work, at_once, finish, portion
from rip_web.session import Session
from rip_web.storage import CampaignGame, Pending
from rip_web.storage.game import Change, Result
from rip_web.storage.pending import AnyCommand, Interrupted, PlayFoes
from rip_web.ui.summaries import folded, summed_up

RESUMING = "Going back to the roll"
_TITLES: dict[type, str] = {
    Skip: "Letting time pass",
    Volley: "Playing the volley",
    PlayFoes: "Playing the foes",
}


class Trial(NamedTuple):
    """How far a command gets: to a question, or to the end."""

    asked: list[tuple[Question, Rolled]]
    question: Question | None = None
    result: Result | None = None
    so_far: tuple[Event, ...] = ()  # what has happened ahead of the question

    @property
    def answers(self) -> dict[str, Rolled]:
        return {question.key: rolled for question, rolled in self.asked}


def for_all(encounter: Encounter, question: Question) -> str:
    """The key of a ruling that stands for everyone on the same side."""
    return f"{question.topic.id}:all:{encounter.creature(question.who).sheet.side}"


class _Revisable(Answers):
    """Asks afresh for an answer that a changed die or weapon has made impossible."""

    def __init__(
        self,
        encounter: Encounter,
        given: Mapping[str, Rolled],
        rng: Random | None,
        rolls: Callable[[Question], bool],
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


def origin(session: Session, pending: Pending) -> Encounter:
    """The encounter that a command starts from."""
    if isinstance(pending.command, Prepare) and isinstance(session.game, CampaignGame):
        return draft(session.game.campaign, pending.command.fight)
    return session.game.before if pending.changing else session.game.encounter


def is_played_by_app(command: AnyCommand) -> bool:
    """Whether the app rolls its dice, but for those that players roll themselves."""
    return isinstance(command, PlayFoes | Volley | AttackAll | UsePower)


def needs_no_asking(session: Session, question: Question) -> bool:
    """Whether it is a throw with one result, or one that the GM leaves to the app."""
    if question.topic == CHOOSE or question.throw is None:
        return False
    follows = question.topic.follows and not session.prefers("roll_everything")
    return follows or len(question.throw.weights) == 1


def attempting(
    session: Session, pending: Pending, rolls: Callable[[Question], bool] = lambda _: False
) -> Work[Trial]:
    encounter, command = origin(session, pending), pending.command
    dice = _Revisable(encounter, pending.answers, session.rng, rolls)
    try:
        result = yield from session.game.running(command, dice, changing=pending.changing)
    except Unanswered as unanswered:
        so_far = unanswered.events if isinstance(unanswered, Paused) else ()
        return Trial(dice.asked, unanswered.question, so_far=so_far)
    return Trial(dice.asked, result=result)


attempt = at_once(attempting)


def _asked_of(session: Session) -> tuple[object, ...]:
    return session.game.encounter, session.game.pending


def current(session: Session) -> tuple[Pending, Trial, Question]:
    """The half-finished command and the question that it waits on."""
    if pending := session.game.pending:
        trial = session.wait_for(RESUMING, _asked_of(session), lambda: attempting(session, pending))
        if trial.question:
            return pending, trial, trial.question
    raise Refusal("That roll is already settled.")


def start(session: Session, command: AnyCommand, *, rolling_all: bool = False) -> None:
    """Begin a command. One that is half done waits for it, unless this is the same attack again."""
    session.rolling_all, session.more_chips = rolling_all, False
    if session.route.fight and isinstance(command, Command):
        command = Prepare(session.route.fight, command)
    if isinstance(command, Attack):
        session.picked = 0, None  # its target is shown instead
    half_done, acting = session.game.pending, session.game.encounter.acting
    match half_done, command:
        case Pending(Attack(snap=False, free=False) as begun, changing=False), Attack() if (
            half_done and command == Attack(command.target) and begun.attacker in (0, acting)
        ):
            proceed(session, half_done._replace(command=begun._replace(target=command.target)))
        case _:
            proceed(session, Pending(command, {}, interrupted=interrupt(session)))


def interrupt(session: Session) -> tuple[Interrupted, ...]:
    """The half-finished commands, for a new one to carry."""
    pending = session.game.pending
    if pending is None:
        return ()
    if pending.changing or not _is_begun(pending):
        return pending.interrupted
    command = pending.command
    if isinstance(command, Attack):
        command = command._replace(attacker=command.attacker or session.game.encounter.acting)
    return (*pending.interrupted, Interrupted(command, pending.answers))


def _is_begun(pending: Pending) -> bool:
    command = pending.command
    adjusted = isinstance(command, Attack) and command != Attack(command.target, command.attacker)
    return bool(pending.answers or adjusted)


def _resuming(session: Session, waiting: tuple[Interrupted, ...], before: Encounter) -> Work[None]:
    """Take up the latest interrupted command that still makes sense, and say if one does not."""
    for at, (command, answers) in reversed(list(enumerate(waiting))):
        try:
            _check_resumable(command, before, session.game.encounter)
            session.rolling_all = False
            session.long_work.stage(RESUMING, can_cancel=False)  # until it waits, it is not stored
            pending = Pending(command, answers, interrupted=waiting[:at], resumed=True)
            yield from _proceeding(session, pending)
        except Refusal as refusal:
            session.say(f"The half-done roll is off. {refusal.reason}")
        else:
            return


def _check_resumable(command: AnyCommand, before: Encounter, now: Encounter) -> None:
    if not isinstance(command, Attack):
        if (before.acting, before.round) != (now.acting, now.round):
            raise Refusal("The turn has moved on.")
        return
    attacker, status = now.creature(command.attacker), now.status(command.attacker)
    if now.over and not before.over:
        raise Refusal("The fight is over.")
    if not status.able and before.status(attacker.id).able:
        raise Refusal(state_of(attacker, status))
    if before.creature(attacker.id).spell_to_aim is not None and not attacker.spell:
        raise Refusal("The spell is gone.")


def cancel(session: Session) -> None:
    """Drop the half-finished command, and go back to any that it interrupted."""
    pending = session.game.pending
    session.game.set_pending(None)
    waiting = pending.interrupted if pending else ()
    session.long_work.run(RESUMING, _resuming(session, waiting, session.game.encounter))
    session.long_work.afterwards(lambda: session.show(""))


def rewinding(session: Session, preparing: Work[Change | None], said: str = "") -> Work[None]:
    """Undo, redo or change the past, keeping any half-finished command."""
    change = yield from session.undisturbed(preparing)
    waiting, before, dialog = interrupt(session), session.game.encounter, session.route.dialog
    session.game.retrace(change)
    session.announcement = said
    yield from _resuming(session, waiting, before)
    session.show(dialog)


def rewind(session: Session, said: str, *, back: bool) -> None:
    """Undo, or else redo."""
    retracing = session.game.retracing(back=back)
    session.long_work.run("Undoing" if back else "Redoing", rewinding(session, retracing, said))


def _is_for_a_phone(session: Session, question: Question, overruling: Question | None) -> bool:
    """A connected player rolls their own defence, unless the GM does not wait for this one."""
    waived = overruling and overruling.key.partition(":")[2] == question.key.partition(":")[2]
    return question.who in session.on_air.heroes and is_defence(question) and not waived


def proceed(session: Session, pending: Pending, overruling: Question | None = None) -> None:
    """Run a command as far as it goes, with the app rolling what the GM has left to it.

    One for many creatures or a long time may still be running when this returns.
    """
    title = _TITLES.get(type(pending.command), "Working it out")
    session.long_work.run(title, _proceeding(session, pending, overruling))


def _trying(
    session: Session, pending: Pending, overruling: Question | None
) -> Work[tuple[Trial, Change | None]]:
    """It changes nothing."""
    no_players = app_rolls(origin(session, pending))

    def rolls(question: Question) -> bool:
        if _is_for_a_phone(session, question, overruling):
            return False
        apps = is_played_by_app(pending.command) and not question.topic.follows
        apps = apps and no_players(question)
        return session.rolling_all or apps or needs_no_asking(session, question)

    trial = yield from portion(attempting(session, pending, rolls), 0, 0.8)
    if trial.result is None or trial.result == (session.game.state, ()):
        return trial, None
    played = Pending(pending.command, trial.answers, pending.changing)
    preparing = session.game.preparing(*trial.result, played)
    if not session.long_work.in_steps:  # the caller of a short command counts on its being done
        return trial, finish(preparing)
    return trial, (yield from portion(preparing, 0.8, 1))


def _proceeding(
    session: Session, pending: Pending, overruling: Question | None = None
) -> Work[None]:
    trial, change = yield from session.undisturbed(_trying(session, pending, overruling))
    if trial.result is None:
        # When changing one die, the later ones wait their turn.
        wait(session, pending._replace(answers=pending.answers | trial.answers), trial)
        return
    before, events = session.game.encounter, trial.result[1]
    if change:
        session.game.take(change)
    else:
        session.game.set_pending(None)
        if isinstance(pending.command, PlayFoes):
            session.say("By the tactics this fight is decided, so the foes are yours to play.")
    session.forget_asides()
    session.announcement += _spoken(events)
    if (encounter := session.game.encounter).acting and not session.route.fight:
        session.announcement += f" {encounter.creature(encounter.acting).name} is acting."
    session.show("")
    yield from _resuming(session, pending.interrupted, before)
    if not _is_reaction(pending.command):
        session.show("")


def _spoken(events: tuple[Event, ...]) -> str:
    victims, rest = summed_up(events) or ((), events)
    told: list[Victim | Event] = [*victims, *folded(rest)]
    return " ".join(f"{each.text} {each.aside}" for each in told[:12])


def _is_reaction(command: AnyCommand) -> bool:
    """Whether the command that it interrupted goes on at once."""
    reacts = isinstance(command, Attack) and (command.snap or command.free)
    return reacts or isinstance(command, Counterspell)


def wait(session: Session, pending: Pending, trial: Trial | None = None) -> None:
    """Keep a command that needs an answer, and ask for it."""
    session.game.set_pending(pending)
    if trial:
        session.recall(RESUMING, _asked_of(session), lambda: trial)
    session.show("roll")


def set_aside(session: Session, then: Callable[[], object]) -> None:
    """Leave the roll, and `then` go elsewhere. A command with dice entered waits to be resumed."""
    game = session.open_game
    if game and session.route.dialog == "roll" and game.pending and not _is_begun(game.pending):
        cancel(session)
    session.long_work.afterwards(then)
