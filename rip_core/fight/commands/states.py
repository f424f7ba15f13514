"""Commands with which the GM sets a creature's state, or edits its body by hand."""

from typing import Annotated, Any, Literal

from rip_core.damage import timers
from rip_core.fight.conditions import conditions
from rip_core.fight.groups import membership
from rip_core.fight.health import aid, death
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import MAX_LASTING
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand, Length
from rip_core.rules.terms import Phrase, Who

_FLAG_EVENTS = {
    "hidden": ("roster", "revealed", "hidden"),
    "loses_action": ("turn", "next kept", "next lost"),
    "alone": ("roster", "back in its mob", "out of its mob"),
    "own_dice": ("roster", "app rolls", "player rolls"),
    "loaded": ("gear", "unloaded", "loaded"),
}


class SetState(BaseCommand):
    """Set a creature standing, down or dead. "alive" revives it as its body then allows."""

    who: Who
    state: Literal["standing", "down", "dead", "alive"]

    def run(self, board: Board) -> None:
        creature = board[self.who]
        board.why("override", reasons.GMS_WORD)
        if self.state == "dead":
            if not creature.death:
                death.die(board, self.who, "the GM’s ruling")
            return
        death.revive(board, self.who, creature.body)
        ruled = "down" if self.state == "down" else ""
        creature = board.change(self.who, fled=False, surrendered=False, ruled=ruled)
        if self.state == "standing" and not board.statuses[self.who].able:
            board.change(self.who, ruled="up")
        status = board.statuses[self.who]
        outcome = "stood" if status.able else "fell"
        board.report("state", outcome, creature, state=status.state)
        if not status.able:
            death.drop_everything(board, self.who)
        _take_back_fall(board, self.who)


def _take_back_fall(board: Board, who: int) -> None:
    """One whom the GM stands up after the fight was never beaten in it."""
    if who in board.able and who in (felled := board.encounter().felled):
        board.reload(felled=tuple(other for other in felled if other != who))


class SetFlag(BaseCommand):
    """Hide a creature from the players, take its next action, or load its weapon in hand.

    `alone` takes it out of its mob, and `own_dice` has its player roll its defences.
    """

    who: Who
    flag: Literal["hidden", "loses_action", "loaded", "alone", "own_dice"]
    on: bool

    def run(self, board: Board) -> None:
        creature = board[self.who]
        weapon = creature.in_hand(board.rules).name
        if self.flag == "loaded":
            if not (self.on or creature.in_hand(board.rules).load_turns):
                raise Refusal(f"{weapon} needs no loading.")
            others = tuple(name for name in creature.unloaded if name != weapon)
            board.change(self.who, unloaded=others if self.on else (*others, weapon))
        else:
            board.change(self.who, **{self.flag: self.on})
        if self.flag == "alone" and creature.alone and not self.on:
            membership.return_to_mob(board, self.who)
        kind, off, on = _FLAG_EVENTS[self.flag]
        name = weapon if self.flag == "loaded" else ""
        board.report(kind, on if self.on else off, creature, secret=True, name=name)


class SetSoul(BaseCommand):
    """Set whether a dead creature's soul is still here."""

    who: Who
    soul: Literal["none", "here", "gone"]

    def run(self, board: Board) -> None:
        creature = board[self.who]
        if not creature.death:
            raise Refusal(f"{creature.name} is alive.")
        sunrise = death.sunrise_timer(board) if self.soul == "here" else None
        board.change(self.who, death=creature.death._replace(soul=self.soul, sunrise=sunrise))
        board.why("override", reasons.GMS_WORD)
        board.report("soul", self.soul, creature, tone="secret")


class SetLasting(BaseCommand):
    """Replace a creature's list of lasting harm."""

    who: Who
    lasting: Annotated[tuple[Phrase, ...], Length(MAX_LASTING)]

    def run(self, board: Board) -> None:
        board.report("override", "lasting harm", board.change(self.who, lasting=self.lasting))


def overrule(board: Board, command: Any) -> None:
    """Run a damage model's own command, and work out whether the creature falls, rises or dies."""
    applies = isinstance(command, board.model.overrides)
    if not applies:
        raise board.model.does_not_apply()
    creature = board[command.who]
    # A dead body's timers stopped at its death, so they are brought up to now for the edit.
    stopped_for = board.now - creature.death.at if creature.death else 0
    body, outcome, facts, worse = command.edit(
        board, creature, timers.delayed(creature.body, stopped_for)
    )
    board.why("override", reasons.GMS_WORD)
    board.report("override", outcome, creature, **facts)
    if creature.death:
        # The dead come back only when the GM raises them.
        body = timers.delayed(body, -stopped_for)._replace(doom=creature.body.doom)
    if body != creature.body:
        was_down = creature.id not in board.able
        death.settle(board, creature.id, body, hurt=worse)
        if was_down:
            _take_back_fall(board, creature.id)
        aid.reassess(board, creature.id)
        if worse:
            conditions.end_by_hurt(board, creature.id)
