"""Commands about whose turn it is, and the order of turns."""

from collections import deque
from collections.abc import Iterable
from typing import Annotated

from rip_core.fight.groups import membership
from rip_core.fight.state.board import Board
from rip_core.fight.turns import activities, turns
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import MAX_CREATURES, Side, Who


class NextTurn(BaseCommand):
    """End the acting creature's turn unused."""

    def run(self, board: Board) -> None:
        if board.over:
            raise Refusal("The fight is over. Start the next one first.")
        if board.acting:
            board.report("turn", "ended", board[board.acting])
        else:
            board.report("turn", "round ended")
        turns.end_turn(board)


class Hold(BaseCommand):
    """The acting creature waits, and may step in later."""

    def run(self, board: Board) -> None:
        turns.stop_following(board, board.acting)
        creature = board.change(board.acting, holding=True, followers=())
        board.why("hold", reasons.HOLD)
        board.report("turn", "held", creature)
        turns.pass_on(board)


class StepIn(BaseCommand):
    """A holding creature takes its turn now, and keeps that place."""

    who: Who

    def run(self, board: Board) -> None:
        step_in(board, [self.who])


def step_in(board: Board, holders: list[int]) -> None:
    """Holders take their turns now, in this order, and then those who chose to go after them."""
    for who in holders:
        if not board[who].holding:
            raise Refusal(f"{board[who].name} is not holding a turn.")
    followers = {who for holder in holders for who in board[holder].followers}
    if board.acting in followers:  # they are taking their turns already
        followers.clear()
    movers = [*holders, *(who for who in board.waiting if who in followers)]
    board.order = [who for who in board.order if who not in movers]
    at = board.order.index(board.acting) if board.acting in board.order else len(board.order)
    board.order[at:at] = movers
    for who in holders:
        board.why("hold", reasons.STEP_IN)
        board.report("turn", "stepped in", board.change(who, holding=False, followers=()))
    _cut_in(board, *movers)


class GiveTurn(BaseCommand):
    """The GM lets a creature act now. The one that was acting comes next."""

    who: Who

    def run(self, board: Board) -> None:
        creature = board[self.who]
        if board.over or not board.statuses[self.who].able:
            raise Refusal("The fight is over." if board.over else f"{creature.name} cannot act.")
        if name := board.stopped_by(self.who):
            raise Refusal(f"{creature.name} cannot act. End “{name}” first.")
        activities.foil(board, self.who, "continuous", reasons.FOILED_BY_TURN)
        board.change(self.who, holding=False, followers=(), loses_action=False)
        board.why("override", reasons.GMS_WORD)
        board.report("turn", "given", creature)
        _cut_in(board, self.who)


def _cut_in(board: Board, *newcomers: int) -> None:
    rest = (who for who in (board.acting, *board.waiting) if who and who not in newcomers)
    board.waiting = deque((*newcomers, *rest))
    turns.pass_on(board)


class Postpone(BaseCommand):
    """The acting creature moves to just after another, for good."""

    after: Who

    def run(self, board: Board) -> None:
        creature, other = board[board.acting], board[self.after]
        if other is creature:
            raise Refusal("Pick someone else to go after.")
        turns.stop_following(board, creature.id)
        board.order.remove(creature.id)
        board.order.insert(_place_behind(board, board.order, other.id), creature.id)
        holder = other if other.holding else turns.holder_followed_by(board, other.id)
        if holder:
            followers = [who for who in holder.followers if who in board.creatures]
            board.change(holder.id, followers=(*followers, creature.id))
        if other.id in board.waiting:
            board.waiting.insert(_place_behind(board, [*board.waiting], other.id), creature.id)
        elif holder:
            board.waiting.append(creature.id)
            turns.sort_waiting(board)
        board.why("order", reasons.POSTPONE)
        board.report("order", "postponed", creature, other)
        turns.pass_on(board)


def _place_behind(board: Board, line: list[int], other: int) -> int:
    """Just behind `other`, and behind any of the acting creature's mob who are there already."""
    at, mob = line.index(other) + 1, board[board.acting].mob
    while mob and mob != board[other].mob and at < len(line) and board[line[at]].mob == mob:
        at += 1
    return at


class Reorder(BaseCommand):
    """Move a creature to a position, counted from 0."""

    who: Who
    position: Annotated[int, Within(0, MAX_CREATURES)]

    def run(self, board: Board) -> None:
        reorder(board, [self.who], self.position)
        membership.leave_if_apart(board, self.who)


def reorder(board: Board, creatures: Iterable[int], position: int) -> None:
    """Move creatures to a position in the order, keeping their order among themselves."""
    everyone = {board[who].id for who in creatures}
    movers = [who for who in board.order if who in everyone]
    board.order = [who for who in board.order if who not in everyone]
    at = min(position, len(board.order))
    board.order[at:at] = movers
    for who in movers:
        turns.stop_following(board, who)
        board.report("order", "moved", board[who], level=at + 1)
    turns.sort_waiting(board)


class SideFirst(BaseCommand):
    """Move one side to the front of the order."""

    side: Side

    def run(self, board: Board) -> None:
        board.order.sort(key=lambda who: board[who].sheet.side != self.side)
        turns.sort_waiting(board)
        board.report("order", f"{self.side} first")
