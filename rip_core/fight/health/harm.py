"""What a landed blow does, whoever or whatever dealt it."""

from rip_core.damage import Body
from rip_core.damage.model import Hit
from rip_core.fight.conditions import conditions
from rip_core.fight.health import aid
from rip_core.fight.health.death import settle
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.turns import activities
from rip_core.messages import reasons


def inflict(board: Board, who: int, hit: Hit) -> None:
    """Deal a hit to a creature, with any fall, death, lost action or interruption."""
    creature = board[who]
    if creature.death and board.statuses[who].recoverable_until < board.now:
        hit.report(board, creature, "dead already")
        return
    model, before = board.model, creature.body
    key = "measure", id(creature.sheet), hit.force, hit.subdue and before
    measure = board.recall(key, model.measure, board, creature, before, hit)
    body, stunned = model.suffer(board, creature, before, hit, measure)
    # Finding out is slow, and only a healer's job, work, a condition or a ruling depends on it.
    wakes = creature.conditions and any(held.until_hurt for held in creature.conditions)
    matters = board.healers or creature.work or wakes or creature.ruled == "up"
    hurt = is_new_harm(board, creature, body) if matters else False
    if body != before:
        settle(board, who, body, hurt=hurt)
    if hurt:
        aid.reassess(board, who)
    if (hurt or stunned) and wakes and board[who].is_present:
        conditions.end_by_hurt(board, who)
    if (hurt or stunned) and who in board.able:
        if stunned:
            board.why("effects", reasons.STUNNED)
            activities.take_next_action(board, who)
        activities.ask_if_interrupted(board, who, reasons.FOILED_BY_WOUND)


def is_new_harm(board: Board, creature: Creature, body: Body) -> bool:
    """Whether `body` is more hurt than the creature's own. Worn armour does not count."""
    if body is creature.body:
        return False
    if board.model.surely_hurt(creature.body, body):
        return True
    signs, rest = board.model.signs, (creature.sheet, board.rules, board.now)
    return signs(body, *rest) != signs(creature.body, *rest)
