"""Mending, treating and raising. The damage model says what the first two do to a body."""

from typing import Any

from rip_core.damage import timers
from rip_core.damage.model import Curable, Model
from rip_core.fight.health import aid
from rip_core.fight.health.death import revive, settle
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.rules import HOUR, Spell
from rip_core.rules.spells import Cure


def curable(creature: Creature, model: Model[Any], now: int, cure: Cure) -> tuple[Curable, ...]:
    """What mending or treating could help now, worst first."""
    too_soon = cure == "mend" and creature.mended and creature.mended.due > now
    return () if creature.death or too_soon else model.curable(creature.body, cure)


def apply_cure(board: Board, who: int, cure: Cure, item: int = 0) -> bool:
    """Mend or treat this item, or else the worst there is. Says whether there was any."""
    creature, model = board[who], board.model
    items = [each.item for each in curable(creature, model, board.now, cure)]
    if not items:
        return False
    body = model.cure(board, creature, creature.body, cure, item if item in items else items[0])
    if cure == "mend" and model.mends_daily:
        board.change(who, mended=timers.start(board.now, board.rules.mend_hours * HOUR))
    settle(board, who, body)
    aid.reassess(board, who)
    return True


def can_raise(creature: Creature, spell: Spell) -> bool:
    """Whether a creature is dead, with its soul where this spell can reach it."""
    souls = {"raise": ("here",), "call back": ("here", "gone")}.get(spell.heals, ())
    return bool(creature.death and creature.death.soul in souls)


def raise_dead(board: Board, who: int) -> None:
    """Bring a creature back with its soul, just short of death."""
    if death := board[who].death:
        board.change(who, death=death._replace(soul="here"))
        revive(board, who, board[who].body)
