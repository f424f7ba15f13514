"""What an attack or a condition is worth, so that the tactics can compare one with another.

A worth of 1 takes the target out of the fight.
"""

from collections.abc import Hashable
from functools import partial

from rip_core.analysis.attacks import grade_ways, shares_of
from rip_core.analysis.checks import chance_to_pass
from rip_core.analysis.enumerator import Enumerator
from rip_core.damage.board import BaseBoard
from rip_core.damage.model import Hit
from rip_core.dice import USUAL_TARGET
from rip_core.fight.attacks.exchange import Guard, defence_need, exchange
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.rules.tables import ConditionKind

ATTACKS = 3  # ways to attack are compared over this many, so getting ready must pay by then
WITH_A_RIDER = 2  # a blow that also poisons or sets a condition is worth this many times more
ROUNDS_LEFT = 4  # that a creature would go on fighting, if it were left alone
A_DIE = 0.25  # the share of a creature's round that a die adds or takes away
_STOPPED_IN_DICE = {"nothing": 0, "dodging": 1, "defending": 2, "everything": 4}
_MOST_ROUNDS = {"time": 3, "a test": 2}  # that count, by what ends a condition; otherwise one


def per_turn(worth: float, each: float, first: int) -> float:
    """The worth a turn of attacks that take `each` turns, after `first` turns of getting ready."""
    return worth * ATTACKS / (first + each * ATTACKS)


def burden(kind: ConditionKind, rounds: int, *, under_fire: bool) -> float:
    """The worth of a condition on an enemy, roughly. With no `rounds`, it lasts as is usual."""
    dice = _STOPPED_IN_DICE[kind.stops] + 2 * bool(kind.fire) - kind.unseen
    dice += kind.attacks_on_it + kind.shots_at_it * under_fire
    dice -= kind.attack + kind.defence + 2 * kind.every_roll
    most = _MOST_ROUNDS.get(kind.ended_by, 1)
    a_round = 1 if kind.takes_a_turn else min(1, dice * A_DIE)
    return a_round * min(most, rounds or kind.rounds or most) / ROUNDS_LEFT


class Odds:
    """Works out exact odds for one fight, each once, and without touching the fight's dice."""

    def __init__(self, board: Board) -> None:
        self._model = board.model
        self._board = BaseBoard(board.rules, board.now, Enumerator(), logging=False)
        self._known: dict[Hashable, float] = {}

    def lands(self, step: int, guard: Guard | None, *, ranged: bool) -> float:
        """The chance that an attack with this pool step hits and is not stopped."""
        key = step, guard and guard.step, ranged
        if key not in self._known:
            trade = partial(exchange, self._board, 0, 0, step, guard, ranged)
            self._known[key] = float(shares_of(self._board, trade)[-1])
        return self._known[key]

    def passes(self, step: int, need: int = USUAL_TARGET) -> float:
        """The chance that a test succeeds."""
        if (step, need) not in self._known:
            self._known[step, need] = float(chance_to_pass(step, need))
        return self._known[step, need]

    def dodges(self, dodge: Guard | None) -> float:
        """The chance of dodging what needs no attack roll."""
        return self.passes(dodge.step, defence_need(0, ranged=True)) if dodge else 0

    def harm(self, target: Creature, hit: Hit) -> float:
        """The mean worth of a hit that lands on a target, taking that to be unhurt."""
        key = id(target.sheet), hit.force
        if key not in self._known:
            model, rules = self._model, self._board.rules
            ways = grade_ways(self._board, model, target, model.fresh, hit)
            worths = (count * model.worth(target.sheet, rules, g) for g, count in ways.items())
            self._known[key] = sum(worths) / sum(ways.values())
        return self._known[key]
