"""WikiRPS damage steps, which all three of its models roll."""

from functools import lru_cache

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Hit
from rip_core.dice import MAX_DICE, Answer, Notation, Topic, amount, parse
from rip_core.messages import reasons
from rip_core.rules import Blow, Rules
from rip_core.rules.terms import MAX_TOTAL


def step_dice(rules: Rules, step: int) -> Notation:
    if step <= len(rules.steps):
        return parse(rules.steps[step - 1].dice)
    repeats = -((len(rules.steps) - step) // rules.high_step_span)
    rest = rules.steps[step - repeats * rules.high_step_span - 1].dice
    return _beyond_table(rules.high_step_dice, repeats, rest)


@lru_cache(maxsize=64)
def _beyond_table(added: str, repeats: int, rest: str) -> Notation:
    """The dice of a damage step beyond the table. Dice are added only up to the limits."""
    more, dice = parse(added), parse(rest)
    for _ in range(repeats):
        larger = Notation(more.groups + dice.groups, more.bonus + dice.bonus)
        count = sum(group.dice for group in larger.groups)
        if count > MAX_DICE or max(larger.highest, -larger.lowest) > MAX_TOTAL:
            break
        dice = larger
    return dice


def blow_dice(rules: Rules, blow: Blow) -> Notation:
    return parse(blow.dice) if blow.dice else step_dice(rules, blow.step)


def roll_damage(board: BaseBoard, who: Someone, hit: Hit, topic: Topic, dice: Notation) -> Answer:
    """The roll of the blow's dice, or the amount that the GM gave in its place."""
    total = board.dice.roll(topic, who.id, dice, 0, hit.about)
    if isinstance(total, str):
        board.why("override", reasons.AMOUNT_GIVEN, answer=total)
        name = total.partition(" ")[0]
        return total if name == "net" else f"{name} {_through(board, hit, amount(total))}"
    if board.logging:
        reason = reasons.DAMAGE_DICE if hit.blow.dice else reasons.DAMAGE_STEP
        board.why(
            "damage-steps", reason, source=hit.source, step=hit.blow.step, dice=dice, total=total
        )
    return max(0, _through(board, hit, total))


def _through(board: BaseBoard, hit: Hit, total: int) -> int:
    if hit.percent < 100:
        total = total * hit.percent // 100
        board.why("through", reasons.THROUGH, percent=hit.percent, total=total)
    return total
