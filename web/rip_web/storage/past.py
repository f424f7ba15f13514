"""The commands behind the latest log entries, so that they can be played again with other dice."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rip_core.analysis.cautions import command_warnings
from rip_core.campaign import CampaignCommand
from rip_core.campaign.commands import (
    DiscardTable,
    EndEvening,
    EndScene,
    LeaveFight,
    PlayScene,
    Rejoin,
    Retire,
    SitOut,
    StartFight,
    SwapTable,
)
from rip_core.dice import Answers, Question, Unanswered
from rip_core.dice.questions import Rng
from rip_core.fight import Encounter
from rip_core.fight.replay import Given, Revision, Step, revising
from rip_core.rules import Refusal
from rip_core.work import Work, before_step, finish
from rip_web.storage.game import (
    Change,
    Game,
    Played,
    State,
    rough_size,
    run_table,
    running,
    table_of,
)
from rip_web.storage.log import entries_in
from rip_web.storage.pending import MAX_ANSWERS, Roll, read_roll
from rip_web.storage.record import Lines

MAX_ENTRIES = 100
TOO_OLD = (
    f"That is too far back. A die can be changed in the last {MAX_ENTRIES} entries of the log."
)
NO_UNDO = "That is too far back: Undo no longer reaches it."


class Past(NamedTuple):
    """An earlier state and the steps since. Each step's id is the number of its log entry."""

    start: State
    steps: tuple[Step, ...]

    @property
    def table(self) -> Encounter:
        return table_of(self.start)


def tracing(game: Game, entry: int) -> Work[Past]:
    """The state before a log entry, and every command since. Refused if they cannot be replayed."""
    count = game.log_length - entry + 1
    if entry < 1 or count < 1:
        raise Refusal("That entry is no longer in the log.")
    if count > MAX_ENTRIES:
        raise Refusal(TOO_OLD)
    yield before_step(rough_size(game.encounter))
    way, rolls = _rolls_since(game, count)
    start = game.state_at(way)
    try:
        for roll in rolls[:-count]:  # an earlier change began further back than this one
            start, _ = finish(running(start, roll.command, Answers(roll.answers)))
            yield 0
        for roll in rolls[-count:]:
            _check_replayable(roll)
        steps = (
            Step(n, roll.command, roll.answers) for n, roll in enumerate(rolls[-count:], entry)
        )
        past = Past(start, tuple(steps))
        end, _ = yield from _playing(past.start, past.steps)
        if table_of(end) == game.encounter:
            return past
    except (Unanswered, ValueError) as error:
        if isinstance(error, Refusal):
            raise
    raise Refusal("What has happened since cannot be played again.")


def _rolls_since(game: Game, count: int) -> tuple[Lines, list[Roll]]:
    """At least `count` commands, oldest first, and the lines that lead to the state before them."""
    way: Lines = {}
    rolls: list[Roll] = []
    replaced = 0  # entries of older deltas that newer ones have taken out of the log
    for delta in game.deltas():
        written = delta.moves or (delta.move,)
        for text in written[: max(0, len(written) - replaced)][::-1]:
            if (roll := read_roll(text) if text else None) is None:
                raise Refusal(f"A later step cannot be played again: {delta.label}")
            rolls.append(roll)
        if len(rolls) >= count:
            return way | delta.to_start, rolls[::-1]
        replaced = max(0, replaced - len(written)) + len(entries_in(delta.replaces))
        way |= delta.back
    raise Refusal(NO_UNDO)


def _check_replayable(roll: Roll) -> None:
    if isinstance(roll.command, DiscardTable | LeaveFight | StartFight | SwapTable):
        raise Refusal("A fight has been started or left since, so that die stands.")
    if isinstance(roll.command, EndEvening | EndScene | PlayScene):
        raise Refusal("The story has moved on since, so that die stands.")
    if isinstance(roll.command, Rejoin | Retire | SitOut):
        raise Refusal("The party has changed since, so that die stands.")
    if len(roll.answers) > MAX_ANSWERS:
        raise Refusal(f"A step since then took over {MAX_ANSWERS} dice, too many to play again.")


def _playing(state: State, steps: Sequence[Step]) -> Work[tuple[State, list[Played]]]:
    played: list[Played] = []
    for at, step in enumerate(steps):
        if at:
            yield at / len(steps)
        dice = Answers(step.answers)
        state, events = finish(running(state, step.command, dice))
        played.append((Roll(step.command, dice.used), events))
    return state, played


def changing(
    past: Past, changes: Mapping[int, Given], rng: Rng, rolls: Callable[[Question], bool]
) -> Work[Revision]:
    """What changed answers would do to the table. Preparing a fight or a note does not touch it."""
    steps = [step for step in past.steps if not isinstance(step.command, CampaignCommand)]
    return revising(past.table, steps, changes, rng, rolls, run_table, command_warnings)


def accepting(game: Game, past: Past, revision: Revision) -> Work[Change]:
    """The change that puts the revised steps in the place of the old, as one undo delta."""
    kept = [each.step for each in revision.steps if each.fate != "dropped"]
    aside = [step for step in past.steps if isinstance(step.command, CampaignCommand)]
    steps = sorted(kept + aside, key=lambda step: step.id)
    state, played = yield from _playing(past.start, steps)
    yield 1
    return game.replacement(len(past.steps), past.start, state, played)
