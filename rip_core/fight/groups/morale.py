"""A mob's test of morale, in play and in the forecast."""

from typing import Literal

from rip_core.damage.board import PASS_OR_FAIL, dice_of
from rip_core.dice import Topic
from rip_core.fight.health.death import drop_everything
from rip_core.fight.mobs import Mob, MoraleCall, has_morale
from rip_core.fight.state.board import Board
from rip_core.fight.zones.movement import cannot_flee
from rip_core.messages import reasons
from rip_core.rules.terms import MAX_CREATURES

MORALE = Topic("morale", "Morale", words=PASS_OR_FAIL)


def flee(board: Board, who: int) -> None:
    """Take a creature out of the fight as having fled."""
    _leave_the_fight(board, who, "fled")


def surrender(board: Board, who: int) -> None:
    """Take a creature out of the fight unhurt. It stays where it is."""
    _leave_the_fight(board, who, "surrendered")


def _leave_the_fight(board: Board, who: int, how: Literal["fled", "surrendered"]) -> None:
    board.report("action", how, board.change(who, **{how: True}))
    drop_everything(board, who)
    if who == board.acting:
        board.begun = True


def meet(board: Board, call: MoraleCall) -> None:
    """Record that a mob has been tested for a cause, so that it is not offered again."""
    for who in call.mob.members:
        board.change(who, morale_met=(*board[who].morale_met, call.cause)[-MAX_CREATURES:])


def start_afresh(board: Board) -> None:
    """Reset morale for the next fight. The dead leave their mobs, and cause no more tests."""
    dead = [creature for creature in board.creatures.values() if creature.death]
    mourned = tuple(creature.id for creature in dead if not creature.sheet.extra)
    for member in [creature for creature in board.creatures.values() if creature.mob]:
        if member.death:
            board.change(member.id, mob=0, morale_met=())
        else:
            board.change(member.id, morale_met=mourned)


def take_test(board: Board, mob: Mob) -> None:
    """Roll once for the whole mob, with its least hurt member's pool. On a failure it breaks."""
    standing = [who for who in mob.members if board.statuses[who].able]
    standing = [who for who in standing if has_morale(board[who].sheet)] or standing
    who = max(standing, key=lambda who: dice_of(board.statuses[who].penalties))
    holds = board.test(
        MORALE, who, board.pool_step(who, "will"), board.rules.morale_target, "morale"
    )
    board.report("morale", "held" if holds else "broke", board[who], name=mob.name)
    if not holds:
        for member in standing:
            break_off(board, member)


def is_trapped(board: Board, who: int) -> bool:
    """Whether a creature that gives up the fight has to surrender."""
    return board.rules.trapped_surrender and cannot_flee(board, who)


def break_off(board: Board, who: int) -> None:
    """A creature whose morale has failed flees if it can, and otherwise surrenders."""
    if is_trapped(board, who):
        board.why("surrender", reasons.CANNOT_FLEE)
        surrender(board, who)
    elif board.can_act(who):
        flee(board, who)
