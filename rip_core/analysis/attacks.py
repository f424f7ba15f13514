"""The exact odds of an attack: whether it lands, and what harm it does."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple

from rip_core.analysis.enumerator import NOTHING_GIVEN, Enumerator, Given, Likeness, count_ways
from rip_core.damage.board import BaseBoard
from rip_core.damage.model import B, Grade, Hit, Model
from rip_core.damage.places import PLACE
from rip_core.fight.arguments import understood
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.exchange import (
    ATTACK,
    DEFENCES,
    MISS,
    NOTICE,
    DefenceChoice,
    Guard,
    Outcome,
    defend,
    exchange,
    is_clumsy,
    is_unerring,
)
from rip_core.fight.attacks.planning import Plan, plan
from rip_core.fight.attacks.resolving import exchange_of, hit_of, notices, roll_exchange
from rip_core.fight.attacks.riders import RESIST
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.fight.zones.movement import small_board
from rip_core.rules import Rules, default_rules
from rip_core.rules.terms import RANK

_DEFENCE = DEFENCES["parry"].id
# For who is hit, a die matters only by whether it makes its need, unless a defence must beat it.
_IN_MELEE: Likeness = dict.fromkeys((_DEFENCE, NOTICE.id, RESIST.id))
_UNDEFENDED: Likeness = {**_IN_MELEE, ATTACK.id: None}
_RANKS = {str(severity): rank for severity, rank in RANK.items()}  # no wound comes before them all


class AttackOdds(NamedTuple):
    """`miss`, `stopped` and `lands` add up to 1, and the grades of `harm` to `lands`."""

    miss: Fraction
    stopped: Fraction
    harm: dict[Grade, Fraction]  # mildest first
    lands: Fraction


class DefenceOdds(NamedTuple):
    """The chances that a defence stops a hit, and that it costs the next action."""

    stops: Fraction
    loses_action: Fraction


def chance_to_land(attack_step: int, defence_step: int | None, ranged: bool = False) -> Fraction:
    """The chance that an attack hits and is not stopped, under the default rules."""
    guard = None if defence_step is None else Guard("parry", defence_step)
    board = BaseBoard(default_rules(), 0, Enumerator(), logging=False)
    trade = partial(exchange, board, 0, 0, attack_step, guard, ranged)
    return shares_of(board, trade)[-1]


def attack_odds(encounter: Encounter, attack: Attack, answers: Given = NOTHING_GIVEN) -> AttackOdds:
    """All the ways that an attack can end, given any dice that are already known."""
    attack = understood(encounter, attack)
    return odds_on(board_of(encounter, attack.attacker, attack.target), attack, answers)


def odds_on(board: Board, attack: Attack, answers: Given = NOTHING_GIVEN) -> AttackOdds:
    """As `attack_odds`, on a board that has the attack's creatures, which it gives by id."""
    planned = plan(board, attack)
    trade = exchange_of(board, attack, planned)
    if attack.attacker_notices:
        trade = partial(_if_noticed, board, attack, planned)
    alike = _alike(board.rules, planned.guard, ranged=planned.weapon.ranged)
    miss, stopped, lands = shares_of(board, trade, answers, alike)
    harm = harm_odds(board, planned.target, hit_of(board, attack, planned), lands, answers)
    if not (attack.through and planned.guard and planned.guard.kind == "parry"):
        return AttackOdds(miss, stopped, harm, lands)
    through = hit_of(board, attack, planned, board.rules.through_percent)
    for grade, share in harm_odds(board, planned.target, through, stopped, answers).items():
        harm[grade] = harm.get(grade, 0) + share
    harm = {grade: harm[grade] for grade in sorted(harm, key=_gravity)}
    return AttackOdds(miss, Fraction(0), harm, lands + stopped)


def _alike(rules: Rules, guard: Guard | None, *, ranged: bool) -> Likeness:
    """Which dice of an exchange give the same chance that the attack lands."""
    if not guard:
        return _UNDEFENDED
    return {**_IN_MELEE, ATTACK.id: partial(is_unerring, rules)} if ranged else _IN_MELEE


def defence_odds(
    encounter: Encounter, attack: Attack, answers: Given = NOTHING_GIVEN
) -> dict[Literal["parry", "dodge"], DefenceOdds]:
    """Each defence on offer, best first, given that the attack hits."""
    attack = understood(encounter, attack)
    board = board_of(encounter, attack.attacker, attack.target)
    planned = plan(board, attack)
    # The defences are compared before either is rolled, so ignore any die already given for one.
    known = answers and {key: answers[key] for key in answers if not key.startswith(f"{_DEFENCE}:")}
    odds = {}
    for guard in planned.guards:
        trade = exchange_of(board, attack, planned, only=guard)
        outcomes = _defence_outcomes(board, guard, trade, known)
        odds[guard.kind] = _defence_odds_of(
            _defence_outcomes(board, guard, trade) if [*outcomes] == [MISS] else outcomes
        )
    return odds


def choice_odds(
    rules: Rules, choice: DefenceChoice
) -> dict[Literal["parry", "dodge"], DefenceOdds]:
    """The odds of each defence on offer, best first, when a command asks which to use."""
    board = BaseBoard(rules, 0, Enumerator(), logging=False)
    against = partial(defend, board, 0, attack=choice.attack, ranged=choice.ranged)
    return {
        g.kind: _defence_odds_of(_defence_outcomes(board, g, partial(against, g)))
        for g in choice.guards
    }


def _defence_outcomes(
    board: BaseBoard, guard: Guard, rule: Callable[[], Outcome], answers: Given = NOTHING_GIVEN
) -> dict[Outcome, int]:
    """The number of ways to get each outcome of a rule that rolls this defence, with its cost."""
    costs = partial(is_clumsy, board.rules) if guard.kind == "dodge" else None
    return count_ways(board, rule, answers, {_DEFENCE: costs})


def shares_of(
    board: BaseBoard,
    rule: Callable[[], Outcome],
    answers: Given = NOTHING_GIVEN,
    alike: Likeness = _IN_MELEE,
) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that a rule's attack misses, is stopped and lands."""
    ways = {"miss": 0, "stopped": 0, "lands": 0}
    for outcome, count in count_ways(board, rule, answers, alike).items():
        ways[outcome.result] += count
    miss, stopped, lands = ways.values()
    whole = miss + stopped + lands
    return Fraction(miss, whole), Fraction(stopped, whole), Fraction(lands, whole)


def harm_odds(
    board: Board, target: Creature, hit: Hit, dealt: Fraction, answers: Given = NOTHING_GIVEN
) -> dict[Grade, Fraction]:
    """The chance of each grade of harm, mildest first, from a hit with this chance to be dealt."""
    landing, whole = dealt.as_integer_ratio()
    if not landing:
        return {}
    ways = grade_ways(board, board.model, target, target.body, hit, answers)
    whole *= sum(ways.values())
    return {grade: Fraction(landing * ways[grade], whole) for grade in sorted(ways, key=_gravity)}


def grade_ways(
    board: BaseBoard,
    model: Model[B],
    target: Creature,
    body: B,
    hit: Hit,
    answers: Given = NOTHING_GIVEN,
) -> dict[Grade, int]:
    """The number of ways for a hit that lands on a body to do each grade of harm."""
    place_key = model.place_key(target.sheet, hit)
    fresh = model.fresh_wounds(body, target.sheet, board.rules, board.now)
    alike = {PLACE.id: (lambda at: (place_key(at), fresh.get(at))) if fresh else place_key}
    return count_ways(board, partial(model.grade, board, target, body, hit), answers, alike)


def _defence_odds_of(outcomes: dict[Outcome, int]) -> DefenceOdds:
    """A defence's odds, given that the attack hits."""
    whole = stopped = off_balance = 0
    for end, ways in outcomes.items():
        whole += ways * (end is not MISS)
        stopped += ways * (end.result == "stopped")
        off_balance += ways * end.off_balance
    return DefenceOdds(Fraction(stopped, whole), Fraction(off_balance, whole))


def board_of(encounter: Encounter, *concerned: int) -> Board:
    """A board for the odds of what these creatures and the acting one do."""
    return small_board(encounter, Enumerator(), encounter.acting, *concerned)


def _if_noticed(board: Board, attack: Attack, planned: Plan) -> Outcome:
    seen = notices(board, planned.attacker.id, attack.flips)
    return roll_exchange(board, attack, planned) if seen else MISS


def _gravity(grade: Grade) -> int:
    """A sort key that puts the mildest harm first."""
    return grade if isinstance(grade, int) else _RANKS.get(grade, -1)
