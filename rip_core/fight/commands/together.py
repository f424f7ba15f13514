"""Commands that make a mob, and have it take its turn or change its place as one."""

from collections import Counter, deque
from collections.abc import Container, Iterable
from typing import Annotated

from rip_core.fight.commands.actions import Begin, Draw, Load, Move
from rip_core.fight.commands.care import Several
from rip_core.fight.commands.conditions import ShakeOff
from rip_core.fight.commands.order import Hold, NextTurn, Postpone, reorder, step_in
from rip_core.fight.commands.spells import Cast
from rip_core.fight.commands.zones import Run
from rip_core.fight.groups import membership
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.turns import turns
from rip_core.rules import Refusal, Rules
from rip_core.rules.names import name_key
from rip_core.rules.records import BaseCommand, Within, tag_by_class
from rip_core.rules.terms import MAX_CREATURES, Label
from rip_core.work import Work

TurnAction = Begin | Cast | Draw | Hold | Load | Move | NextTurn | Postpone | Run | ShakeOff
tag_by_class(TurnAction)


class Together(BaseCommand):
    """Each uses its turn for the same action, one after another. One of them must be acting.

    A weapon is the acting creature's, and the others use theirs of that name. One who has nothing
    to draw, load or shake off keeps its turn.
    """

    who: Several
    action: TurnAction

    def run(self, board: Board) -> Work[None]:
        first, started = board[board.acting], board.round
        actions = {
            who: action
            for who in self.who
            if (action := _own_action(self.action, board[who], first, board.rules))
        }
        if first.id not in actions:
            raise Refusal("It is not their turn.")
        bring_forward(board, actions)
        if isinstance(self.action, Postpone):
            if self.action.after in actions:
                raise Refusal("Pick someone else to go after.")
            # One whose turn is lost or busy cannot postpone it, but stays with the rest.
            membership.place_behind(board, actions.keys() - {first.id}, board[self.action.after].id)
        while board.acting in actions and board.round == started:
            board.begin_action(started, board.acting)
            actions.pop(board.acting).run(board)
            yield 1 - len(actions) / len(self.who)


def bring_forward(board: Board, members: Container[int]) -> None:
    """Let these take their turns next. The fallen among them keep their places, and may burn."""
    waiting = list(board.waiting)
    end = max((at + 1 for at, who in enumerate(waiting) if who in members), default=0)
    waiting[:end] = sorted(waiting[:end], key=lambda who: who in board.able and who not in members)
    board.waiting = deque(waiting)


class SharedTargets:
    """Shares out targets among several attackers, so that each is aimed at about as often."""

    def __init__(self, board: Board, targets: Iterable[int]) -> None:
        self._board = board
        self.times_aimed_at = Counter({board[who].id: 0 for who in targets})
        # Whoever is down already was picked as such, and is a target until dead.
        self._down = self.times_aimed_at.keys() - board.able

    def next_up(self) -> list[int]:
        """Those who are still targets, the least aimed at first."""
        able, down = self._board.able, {who for who in self._down if self._board[who].is_present}
        left = (who for who in self.times_aimed_at if who in able or who in down)
        return sorted(left, key=self.times_aimed_at.__getitem__)


def _own_action(
    action: TurnAction, member: Creature, first: Creature, rules: Rules
) -> TurnAction | None:
    """What the first member's action is for another member, or None if that cannot do it."""
    if isinstance(action, ShakeOff) and action.name:
        held = (name_key(condition.name) for condition in member.conditions)
        return action if name_key(action.name) in held else None
    if not isinstance(action, Draw | Load):
        return action
    weapon = first.weapon_at(first.weapon if action.weapon is None else action.weapon, rules)
    names = [own.name for own in member.weapons(rules)]
    if weapon.name not in names:
        return None
    at = names.index(weapon.name)
    if member is first:
        return action._replace(who=0) if isinstance(action, Draw) else action
    if isinstance(action, Draw):
        return Draw(at, zone=action.zone) if member.in_hand(rules).name != weapon.name else None
    if weapon.name not in member.unloaded:
        return None
    return Load() if member.in_hand(rules).name == weapon.name else Load(at)


class PassTurns(BaseCommand):
    """Ends the turns of those who have yet to act this round, if one of them is acting.

    With `shake_off`, only those under that condition use their turns, to end it. The acting
    creature must be one of them.
    """

    who: Several
    shake_off: Label = ""

    def run(self, board: Board) -> Work[None]:
        action = ShakeOff(self.shake_off) if self.shake_off else NextTurn()
        return Together(self.who, action).run(board)


class StepInTogether(BaseCommand):
    """Those who are holding take their turns now, and all of them keep that place."""

    who: Several

    def run(self, board: Board) -> None:
        everyone = {board[who].id for who in self.who}
        holders = [who for who in board.order if who in everyone and board[who].holding]
        if not holders:
            raise Refusal("None of them is holding a turn.")
        step_in(board, holders)
        membership.place_behind(board, everyone.difference(holders), holders[-1])


class ReorderTogether(BaseCommand):
    """Move several creatures, so that the first is at a position, counted from 0."""

    who: Several
    position: Annotated[int, Within(0, MAX_CREATURES)]

    def run(self, board: Board) -> None:
        reorder(board, self.who, self.position)


class FormMob(BaseCommand):
    """Make a new mob of any creatures of one side. They gather at the first one's place."""

    who: Several

    def run(self, board: Board) -> None:
        everyone = {board[who].id for who in self.who}
        if len(everyone) < 2 or len({board[who].sheet.side for who in everyone}) > 1:
            raise Refusal("A mob needs two or more creatures of one side.")
        first, *others = (who for who in board.order if who in everyone)
        mob = board.encounter().last_id + 1
        board.reload(last_id=mob)
        for who in (first, *others):
            board.report("roster", "in a new mob", board.change(who, mob=mob, alone=False))
        membership.place_behind(board, others, first)
        turns.sort_waiting(board)
