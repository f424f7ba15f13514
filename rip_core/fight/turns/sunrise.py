"""What happens at every sunrise."""

from collections.abc import Callable
from typing import NamedTuple

from rip_core.fight.magic import mana
from rip_core.fight.packs import food
from rip_core.fight.state.board import Board


class SunriseRule(NamedTuple):
    """`is_due` is false while `run` would change nothing, so that a skip can leap over years."""

    is_due: Callable[[Board], bool]
    run: Callable[[Board], None]


RULES = (
    SunriseRule(food.is_meal_due, food.eat),
    SunriseRule(mana.is_anyone_drained, mana.restore),
)


def is_due(board: Board) -> bool:
    """Whether the next sunrise will change anything."""
    return any(rule.is_due(board) for rule in RULES)


def run(board: Board) -> None:
    board.begin_action(board.now, "sunrise")
    for rule in RULES:
        if rule.is_due(board):
            rule.run(board)
