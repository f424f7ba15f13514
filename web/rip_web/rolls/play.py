"""Runs commands: starts a roll, takes its answers, and commits it as one undo delta.

A roll in progress is only a command and the answers so far. Each tap adds an answer and runs the
command again from the unchanged encounter.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

from rip_core.campaign.commands import Prepare
from rip_core.dice import Question, Rolled
from rip_core.dice.questions import Throw
from rip_core.fight import Command, Encounter, app_rolls
from rip_core.fight.commands import (
    Attack,
    Counterspell,
    GiveTurn,
    NextTurn,
    Rest,
    Skip,
    StepIn,
    StepInTogether,
    Volley,
)
from rip_core.rules import Refusal
from rip_core.work import Work
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.rolls.defence import defended, open_defence
from rip_web.rolls.owner import GM, asked_of_players, is_action_die, owner
from rip_web.rolls.trial import (
    RESUMING,
    AppRolls,
    attempting,
    current,
    is_played_by_app,
    needs_no_asking,
    origin,
    remember,
)
from rip_web.rolls.turn import carried_over, turn_of, waits_for_turn
from rip_web.storage.game import Change, table_of
from rip_web.storage.pending import AnyCommand, Interrupted, PlayFoes, Roll, Turn
from rip_web.ui.closed_mobs import acting_as_one, acting_name
from rip_web.ui.summaries import spoken

OVERTAKEN = "Another tab changed this meanwhile, so that was not done. Look, and try again."
Stack = tuple[Interrupted, ...]
_MANY_EVENTS = 100
_TITLES: dict[type, str] = {
    Rest: "Resting",
    Skip: "Letting time pass",
    Volley: "Playing the volley",
    PlayFoes: "Playing the foes",
}


@dataclass
class DockState:
    """What the GM has unfolded in the dock, or picked beside it. Starting a roll resets it."""

    more_chips: bool = False  # every modifier is shown, and not only the likely ones
    picked: tuple[int, object] = 0, None  # who is shown beside the order, and during which turn


def start(session: Session, command: AnyCommand, *, rolling_all: bool = False) -> None:
    """Begin a command. A half-done roll waits for it, unless this is the same attack again."""
    dock = session.screen_state(DockState)
    dock.more_chips = False
    if session.route.scene and isinstance(command, Command):
        command = Prepare(session.route.scene, command)
    if isinstance(command, Attack):
        dock.picked = 0, None  # its target is shown instead
    half_done, encounter = session.game.pending, session.table
    match half_done, command:
        case Roll(Attack(snap=False, free=False) as begun, changing=False), Attack(target) if (
            half_done and command == Attack(target) and begun.attacker in (0, encounter.acting)
        ):
            if target != begun.target:  # the defence was the other target's choice
                begun = begun._replace(target=target, defence="best")
            roll = half_done._replace(command=begun)
        case _:
            turn = Turn(encounter.round, encounter.acting)
            roll = Roll(command, {}, interrupted=interrupt(session), turn=turn)
    proceed(session, roll._replace(rolling_all=rolling_all))


def proceed(session: Session, roll: Roll) -> None:
    """Run a roll as far as it goes, with the app rolling what the GM has left to it.

    One for many creatures or a long time may still be running when this returns.
    """
    title = _TITLES.get(type(roll.command), "Working it out")
    session.long_work.run(title, _proceeding(session, roll))


@contextmanager
def _unless_overtaken(session: Session) -> Iterator[None]:
    """Wraps work on the open game, and refuses if another tab changed the game during a pause."""
    game = session.game
    before = game.revision, game.state, game.pending
    yield
    if session.long_work.has_paused:
        game.refresh()
        if (game.revision, game.state, game.pending) != before:
            raise Refusal(OVERTAKEN)


def _proceeding(session: Session, roll: Roll) -> Work[None]:
    with _unless_overtaken(session):
        trial = yield from attempting(session, roll, _left_to_app(session, roll))
        if session.long_work.in_steps and trial.result and len(trial.result[1]) > _MANY_EVENTS:
            yield 1  # so that saving them has a slice to itself
    if trial.result is None:
        # Old answers that were not reached are kept, as after one die has been changed.
        session.game.set_pending(roll._replace(answers=roll.answers | trial.answers))
        remember(session, trial)
        _ask(session)
        return
    before, (state, events) = session.table, trial.result
    if events or state != session.game.state:
        # The undo delta keeps the rolls that this one ends, so that Undo brings them back.
        _, ended = _kept_and_ended(roll.interrupted, before, table_of(state), roll.command)
        played = Roll(roll.command, trial.answers, roll.changing, tuple(off for off, _ in ended))
        session.game.commit(state, events, played)
    else:
        session.game.set_pending(None)
        if isinstance(roll.command, PlayFoes):
            session.say("By the tactics this fight is decided, so the foes are yours to play.")
    if not session.message.by_phone:
        session.forms.forget_dialogs(session.game.id)
    session.message.announcement += spoken(events)
    if session.table.acting and not session.route.scene:
        verb = "are" if acting_as_one(session) else "is"
        session.message.announcement += f" {acting_name(session)} {verb} acting."
    _show(session, "")
    yield from _resuming(session, roll.interrupted, before, roll.command)
    if not (_leads_back(roll.command) or session.message.by_phone):
        _show(session, "")


def _gm_is_elsewhere(session: Session) -> bool:
    """Whether a dock would now get in the GM's way, or be shown to the players."""
    route = session.route
    return route.dialog_name not in ("", "roll") or route.for_players or bool(route.scene)


def _show(session: Session, dialog: str) -> None:
    """Open or close the dock. A player's tap leaves open whatever else the GM has open."""
    if not (session.message.by_phone and _gm_is_elsewhere(session)):
        session.show(dialog)


def _left_to_app(session: Session, roll: Roll) -> AppRolls:
    """A test of whether the app throws a question's dice for this roll, without asking anyone."""
    is_no_players = app_rolls(origin(session, roll))

    def rolls(question: Question) -> bool:
        if owner(session, roll, question) != GM:
            return False
        unattended = roll.seat or (is_played_by_app(roll.command) and not question.topic.follows)
        return (
            roll.rolling_all
            or (bool(unattended) and is_no_players(question))
            or needs_no_asking(session, question)
        )

    return rolls


def _leads_back(command: AnyCommand) -> bool:
    """Whether the roll that a command interrupted opens again at once."""
    reacts = isinstance(command, Attack) and (command.snap or command.free)
    return reacts or isinstance(command, Counterspell | GiveTurn | StepIn | StepInTogether)


def wait(session: Session, roll: Roll) -> None:
    """Store a roll that needs an answer, and ask the GM for it."""
    session.game.set_pending(roll)
    session.show("roll")


def _ask(session: Session) -> None:
    """Open the dock, unless the roll goes on between phones. A busy GM gets only a notice."""
    roll, _, question = current(session)
    by_phone = session.message.by_phone
    if (by_phone or roll.seat) and owner(session, roll, question) != GM:
        return
    elsewhere = _gm_is_elsewhere(session) or session.route.screen != "fight"
    if by_phone and elsewhere and session.route.dialog_name != "roll":
        session.say("A player’s roll waits for you.", "Open it", Do("resume"))
    else:
        session.show("roll")


def start_from_seat(session: Session, hero: int, roll: Roll) -> None:
    """Begin what a player has chosen. The app rolls the dice that are not a player's."""
    turn = Turn(session.table.round, session.table.acting)
    proceed(session, roll._replace(interrupted=interrupt(session), turn=turn, seat=hero))


def start_aside(session: Session, command: Command) -> None:
    """Run a command that asks nothing on the table, keeping the GM's dialog, form and roll."""
    dialog, notice = session.route.dialog, session.notice

    def go_back() -> None:
        session.show(dialog)
        session.notice = notice

    session.message.by_phone = True  # which is what leaves a draft and open forms alone
    proceed(session, Roll(command, {}, interrupted=interrupt(session)))
    session.long_work.afterwards(go_back)


def answer_from_seat(
    session: Session, hero: int, die: Rolled | None = None, kind: str = ""
) -> None:
    """Take the die that a player is asked for or, with `kind`, their choice of defence.

    With neither, the app throws the die, and the rest of an action that the player began.
    """
    roll, question = current(session)[0], asked_of_players(session)[hero]
    by_app = not (die or kind)
    if by_app and roll.seat == hero and is_action_die(question):
        roll = roll._replace(rolling_all=True)
    proceed(session, _answered(session, roll, question, die, kind))


def _answered(
    session: Session, roll: Roll, question: Question, die: Rolled | None = None, kind: str = ""
) -> Roll:
    """The roll with a player's answer, or else with the app's throw for them."""
    if defence := open_defence(session.table, roll, current(session)[1]):
        return defended(roll, defence, kind, None if kind else die or defence.throw(session.rng))
    rolled = die or Rolled(*cast("Throw", question.throw).throw(session.rng))
    return roll._replace(answers=roll.answers | {question.key: rolled}, resumed=False)


def roll_all(session: Session) -> None:
    """Let the app roll the rest, and for the phones that are asked now, but not for later ones."""
    roll = current(session)[0]
    for question in asked_of_players(session).values():
        roll = _answered(session, roll, question)
    proceed(session, roll._replace(rolling_all=True))


def interrupt(session: Session) -> Stack:
    """The half-done rolls that a new one would interrupt, latest last. It changes nothing."""
    roll, encounter = session.game.pending, session.table
    if roll is None:
        return ()
    # What a player does must not drop even a roll that the GM has only opened.
    if roll.changing or not (_is_begun(roll) or session.message.by_phone):
        return roll.interrupted
    command = roll.command
    if isinstance(command, Attack):
        command = command._replace(attacker=command.attacker or encounter.acting)
    latest = Interrupted(command, roll.answers, turn_of(roll, encounter), roll.seat)
    return (*roll.interrupted, latest)


def _is_begun(roll: Roll) -> bool:
    """Whether it has an answer or a changed modifier, and so is worth keeping."""
    command = roll.command
    adjusted = isinstance(command, Attack) and command != Attack(command.target, command.attacker)
    return bool(roll.answers or adjusted or roll.seat)


def _kept_and_ended(
    stack: Stack, before: Encounter, now: Encounter, cause: AnyCommand | None
) -> tuple[list[Interrupted], list[tuple[Interrupted, str]]]:
    """The rolls that outlive a change, and those that it ends, each with the reason."""
    kept, ended = [], []
    for roll in stack:
        try:
            kept.append(carried_over(roll, before, now, passed=isinstance(cause, NextTurn)))
        except Refusal as refusal:
            ended.append((roll, refusal.reason))
    return kept, ended


def _resuming(
    session: Session, stack: Stack, before: Encounter, cause: AnyCommand | None = None
) -> Work[None]:
    """After a change, resume the latest roll that can go on, and report any that has ended."""
    now = session.table
    kept, ended = _kept_and_ended(stack, before, now, cause)
    for _, reason in ended:
        session.say(f"The half-done roll is off. {reason}")
    kept.sort(key=lambda each: not waits_for_turn(each, now))
    while kept:
        command, answers, turn, seat = kept.pop()
        roll = Roll(command, answers, interrupted=tuple(kept), resumed=True, turn=turn, seat=seat)
        if waits_for_turn(roll, now):
            session.game.set_pending(roll)
            return
        try:
            session.long_work.stage(RESUMING, can_cancel=False)  # until it waits, it is not stored
            yield from _proceeding(session, roll)
        except Refusal as refusal:
            session.say(f"The half-done roll is off. {refusal.reason}")
        else:
            return


def resume(session: Session) -> None:
    """Open the half-done roll. If it waits for a creature's turn, that turn is taken now."""
    roll = session.game.pending
    if who := roll and waits_for_turn(roll, session.table):
        start(session, StepIn(who.id) if who.holding else GiveTurn(who.id))
    else:
        session.show("roll")


def cancel(session: Session) -> None:
    """Drop the half-done roll, and go back to any that it interrupted."""
    roll = session.game.pending
    session.game.set_pending(None)
    stack = roll.interrupted if roll else ()
    session.long_work.run(RESUMING, _resuming(session, stack, session.table))
    session.long_work.afterwards(lambda: session.show(""))


def set_aside(session: Session, then: Callable[[], object]) -> None:
    """Close the dock and call `then`. A roll that is begun is kept, and any other is dropped."""
    game = session.open_game
    if game and session.route.dialog == "roll" and game.pending and not _is_begun(game.pending):
        cancel(session)
    session.long_work.afterwards(then)


def rewinding(
    session: Session, preparing: Work[Change | None], said: str = "", *, forward: bool = True
) -> Work[None]:
    """Undo, redo or change the past, keeping any half-done roll.

    Undo also brings back the rolls that the undone command had ended.
    """
    with _unless_overtaken(session):
        change = yield from preparing
    stack, before, dialog = interrupt(session), session.table, session.route.dialog
    undone = None if forward else session.game.last_roll
    revived = undone.interrupted if undone else ()
    session.game.retrace(change)
    session.message.announcement = said
    redone = session.game.last_roll if forward and stack else None
    yield from _resuming(session, (*revived, *stack), before, redone and redone.command)
    session.show(dialog)


def rewind(session: Session, said: str, *, back: bool) -> None:
    """Undo if `back`, or else redo, and announce `said`."""
    work = rewinding(session, session.game.retracing(back=back), said, forward=not back)
    session.long_work.run("Undoing" if back else "Redoing", work)
