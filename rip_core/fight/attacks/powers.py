"""Whether a power reaches one of its targets, and what it does there."""

from collections.abc import Hashable, Iterable

from rip_core.damage.model import Hit
from rip_core.fight.attacks import riders
from rip_core.fight.attacks.arsenal import rounds_left, uses_left
from rip_core.fight.attacks.attack import cached_attack
from rip_core.fight.attacks.exchange import (
    UNDEFENDED,
    DefenceChoice,
    Guard,
    Outcome,
    defend,
    defend_as_asked,
    exchange,
)
from rip_core.fight.attacks.planning import Plan, plain_dodge, plan, plan_key
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.turns import activities
from rip_core.messages import reasons
from rip_core.rules import Blow, Power, Refusal, Weapon

RESISTED = Outcome("stopped")
Shot = tuple[Plan | None, Guard | None]  # the attack, if it needs a skill, and the dodge


def power_at(creature: Creature, position: int) -> Power:
    if position >= len(creature.sheet.powers):
        raise Refusal(f"{creature.name} has no power {position}.", "power")
    return creature.sheet.powers[position]


def none_left(board: Board, who: int, counter: str) -> str:
    """A warning if the counter that a creature would spend is empty, and otherwise nothing."""
    _, found = things.find(board, who, counter) or (0, None)
    return f"{found.name}: none left." if found and not found.left else ""


def hindrances(board: Board, user: Creature, power: Power) -> list[str]:
    """Warnings that a power cannot be used now. They never block it."""
    found = []
    if rounds := rounds_left(user, power, board.now, board.rules.cycle_seconds):
        found.append(reasons.RECHARGING.format(name=power.name, rounds=rounds))
    if power.spends and (lack := none_left(board, user.id, power.spends)):
        found.append(lack)
    if not uses_left(power, user.sheet, board.statuses[user.id]):
        found.append(reasons.LOST_WITH_PLACE.format(who=user.name, name=power.name))
    return found


def ready_among(board: Board, creatures: Iterable[int], name: str) -> dict[int, Power]:
    """By id, the power of that name of each creature that has one and can use it now."""
    return {
        who: power
        for who in creatures
        for power in board[who].sheet.powers
        if power.name == name and not hindrances(board, board[who], power)
    }


def aim(board: Board, user: int, power: Power, target: int, *, dodges: bool) -> Shot:
    """Work out the attack roll, if the power needs one, and the target's dodge, if it has one."""
    dodges = dodges and power.dodged and target in board.able
    if not power.skill:
        return None, plain_dodge(board, user, board[target]) if dodges else None
    weapon = Weapon(power.name, (power.blow or Blow(),), power.skill, ranged=True)
    attack = cached_attack(target, user, defence="dodge" if dodges else "none", improvised=weapon)
    planned = board.recall(("shot", plan_key(board, attack, user, target)), plan, board, attack)
    return planned, planned.guard


def reach_key(board: Board, power: Power, target: int, shot: Shot) -> Hashable:
    """The target's pools that decide whether a power affects it. Used as a cache key."""
    planned, dodge = shot
    tested = power.avoid and not power.dodged
    return (
        planned and planned.step,
        dodge and dodge.step,
        tested and board.pool_step(target, power.avoid),
    )


def reach(
    board: Board, user: int, power: Power, target: int, shot: Shot, *, asks: bool = False
) -> Outcome:
    """Roll the attack, dodge or test that decides whether a power lands. It changes nothing."""
    outcome, (planned, dodge) = UNDEFENDED, shot
    choices = (dodge,) if dodge and asks and board[target].rolls_own else ()
    if planned:
        board.explain(user, planned.skill, planned.base, planned.active)
        outcome = exchange(board, user, target, planned.step, dodge, ranged=True, choices=choices)
    elif dodge:
        board.explain(target, dodge.kind, dodge.base, list(dodge.modifiers))
        if choices:
            outcome = defend_as_asked(board, target, DefenceChoice(choices, user, 0, ranged=True))
        else:
            outcome = defend(board, target, dodge, 0, ranged=True)
    tested = outcome.result == "lands" and power.avoid and not power.dodged
    if tested and riders.passes(board, target, power.avoid, "powers", power.name):
        return RESISTED
    return outcome


def strike(
    board: Board, user: Creature, power: Power, target: int, *, dodges: bool, asks: bool
) -> None:
    """Use a power on one target, and apply what it does."""
    board.why("powers", reasons.POWER, name=power.name)
    shot = aim(board, user.id, power, target, dodges=dodges)
    outcome = reach(board, user.id, power, target, shot, asks=asks)
    if outcome.result != "lands":
        how = "missed" if outcome.result == "miss" else "dodged" if outcome.defence else "resisted"
        board.report("power", how, board[target], user, tone="defended", source=power.name)
    else:
        if power.blow:
            riders.inflict_with(board, target, Hit(power.blow, power.name, user), power.rider)
        else:
            board.report("power", "struck", board[target], user, source=power.name)
            if power.rider:
                riders.apply_rider(board, target, power.rider, power.name)
        if power.condition and board[target].is_present:
            riders.set_condition(board, target, power.condition)
    pay_for_dodge(board, target, outcome)


def pay_for_dodge(board: Board, target: int, outcome: Outcome) -> None:
    """A clumsy dodge costs a creature its work and its next action."""
    if outcome.off_balance and board.statuses[target].able:
        activities.foil(board, target, "reaction", reasons.FOILED_BY_DODGE)
        board.why("dodge-cost", reasons.DODGE_COST, need=board.rules.dodge_keeps_on)
        activities.take_next_action(board, target)
