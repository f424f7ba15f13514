"""What a creature's conditions do as its turn starts, whether or not it can use the turn."""

from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.model import Hit
from rip_core.dice import Topic
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import RULE, Condition, kind_of
from rip_core.fight.health.harm import inflict
from rip_core.fight.state.board import Board
from rip_core.messages import reasons
from rip_core.rules import Blow
from rip_core.rules.tables import ConditionKind
from rip_core.rules.wording import sentence

SHAKE_OFF = Topic("shake-off", "Test", words=PASS_OR_FAIL)


def start_turn(board: Board, who: int) -> None:
    """Count down a creature's conditions, deal their damage, and roll the tests that end them."""
    creature, fresh = board[who], []
    if creature.conditions:
        if creature.holding:  # the held turn lapses here
            conditions.end_spent(board, who)
        fresh = conditions.count_turn(board, who)
    for kind in board.effects.get(who, ()):
        if kind.fire or kind.ended_by == "a test":
            _burn_and_test(board, who, fresh)
            return


def _burn_and_test(board: Board, who: int, fresh: list[Condition]) -> None:
    """Go through its own conditions that are `fresh` this round, and those of its zone."""
    own = [kind_of(condition.name, board.rules) for condition in fresh]
    of_zone = [kind_of(condition.name, board.rules) for condition in board.zone_conditions(who)]
    for kind in dict.fromkeys(own + of_zone):
        if kind not in board.effects.get(who, ()):
            continue
        first, shown = len(board.events), conditions.is_open(board, who, kind.name)
        if kind.fire and board[who].is_present:
            board.begin_action("start", board.round, who)
            board.why(RULE, reasons.BURNS, name=kind.name)
            inflict(board, who, Hit(Blow("fire", kind.fire, 0, "heat", kind.fire_step), "Fire"))
        if kind.ended_by == "a test" and kind in own and board.statuses[who].able:
            board.begin_action("start", board.round, who)
            _try_to_end(board, who, kind)
        if not shown:
            board.keep_secret(first)


def _try_to_end(board: Board, who: int, kind: ConditionKind) -> None:
    name = kind.test or "will"
    topic = SHAKE_OFF._replace(label=sentence(name))
    step = board.pool_step(who, name)
    if board.test(topic, who, step, kind.test_needs, "shaking-off", kind.name):
        conditions.end_named(board, who, kind.name)
    else:
        board.report("condition", "stays", board[who], name=kind.name)
