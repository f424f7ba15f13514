"""Adds creatures to mobs and takes them out, as they arrive or move in the order."""

from collections.abc import Collection, Sequence
from itertools import groupby

from rip_core.fight.mobs import likeness, same_mob
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.turns import turns


def assign_mobs(board: Board, newcomers: Sequence[Creature], position: int) -> list[Creature]:
    """Give a mob to creatures that are about to join the order at a position.

    Those who are alike, or were a mob already, form one. If they arrive next to others like them
    who are still fighting, they join that mob instead.
    """
    groups = [list(group) for _, group in groupby(newcomers, lambda c: c.mob or likeness(c))]
    assigned = []
    for group in groups:
        neighbours = []
        if group is groups[0] and position:
            neighbours.append(board[board.order[position - 1]])
        if group is groups[-1] and position < len(board.order):
            neighbours.append(board[board.order[position]])
        mob = group[0].id if len(group) > 1 else 0
        if host := next((one for one in neighbours if _takes_in(board, one, group[0])), None):
            mob = host.mob or group[0].id
            board.change(host.id, mob=mob)
        assigned += [creature.in_mob(mob) for creature in group]
    return assigned


def _takes_in(board: Board, neighbour: Creature, newcomer: Creature) -> bool:
    """Whether the neighbour, or another of its mob, is like the newcomer and still fighting."""
    company = (neighbour, *fellows(board, neighbour.id))
    return any(one.id in board.able and likeness(one) == likeness(newcomer) for one in company)


def fellows(board: Board, who: int) -> list[Creature]:
    """The other members of a creature's mob, in turn order."""
    others = (board[other] for other in board.order if other != who)
    return [other for other in others if same_mob(other, board[who]) and not other.alone]


def _stands_by_its_mob(board: Board, who: int) -> bool:
    at = board.order.index(who)
    neighbours = board.order[max(0, at - 1) : at] + board.order[at + 1 : at + 2]
    return any(same_mob(board[other], board[who]) for other in neighbours)


def leave_if_apart(board: Board, who: int) -> None:
    """Take a creature out of its mob, if the GM has moved it away from all the others."""
    if fellows(board, who) and not _stands_by_its_mob(board, who):
        board.change(who, alone=True)


def return_to_mob(board: Board, who: int) -> None:
    """Move a creature that is put back in its mob to the mob's place in the order."""
    if (others := fellows(board, who)) and not _stands_by_its_mob(board, who):
        place_behind(board, [who], others[-1].id)
        turns.sort_waiting(board)


def place_behind(board: Board, movers: Collection[int], leader: int) -> None:
    """Put creatures just after another in the order. Who is still to act does not change."""
    moving = [who for who in board.order if who in movers]
    board.order = [who for who in board.order if who not in movers]
    at = board.order.index(leader) + 1
    board.order[at:at] = moving
