"""Rolls a planned attack, and applies the result."""

from functools import partial

from rip_core.damage.board import Modifier
from rip_core.damage.model import Hit
from rip_core.dice import USUAL_TARGET
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.exchange import NOTICE, Guard, Outcome, exchange
from rip_core.fight.attacks.planning import Plan, changes_weapon, plan, plan_key
from rip_core.fight.attacks.riders import inflict_with
from rip_core.fight.conditions import conditions
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.turns import activities, turns
from rip_core.fight.zones import movement
from rip_core.fight.zones.reach import range_of, reach
from rip_core.messages import reasons
from rip_core.rules import Refusal, Rules, Weapon
from rip_core.rules.records import fields_except

_GUARD_KEY = fields_except(Guard, "base", "modifiers")  # these only explain its step
_STOPPED_BY = {"parry": "parried", "dodge": "dodged"}


def hit_of(board: Board, attack: Attack, plan: Plan, percent: int = 100, defence: str = "") -> Hit:
    """The hit that a planned attack deals if it lands."""
    weapon, attacker, subdue = plan.weapon, plan.attacker, attack.subdue
    return Hit(
        plan.blow._replace(kind="blunt") if subdue else plan.blow,
        weapon.name,
        attacker,
        0 if weapon.ranged else attacker.sheet.strength,
        board.rules.long_range_penetration if plan.far else 0,
        attack.aim,
        attack.place,
        percent,
        "" if subdue else weapon.poison,
        weapon.poison_strength,
        defence,
        plan.active,
        subdue,
    )


def exchange_of(
    board: Board, attack: Attack, plan: Plan, only: Guard | None = None
) -> partial[Outcome]:
    """A function that rolls the attack and its defence. With `only`, that is the one defence."""
    guard, guards = (only, [only]) if only else (plan.guard, plan.guards)
    choices = tuple(guards) if attack.defence == "ask" else ()
    pair, ranged = (plan.attacker.id, plan.target.id), plan.weapon.ranged
    return partial(exchange, board, *pair, plan.step, guard, ranged, attack.hits_on, choices)


def roll_exchange(board: Board, attack: Attack, plan: Plan) -> Outcome:
    return exchange_of(board, attack, plan)()


def notices(board: Board, who: int, flips: tuple[str, ...]) -> bool:
    """Roll the awareness test that a reaction needs, and return whether it passed."""
    seen = board.test(
        NOTICE, who, board.pool_step(who, "awareness", flips), USUAL_TARGET, "awareness"
    )
    if not seen:
        board.report("test", "unaware", board[who])
    return seen


class _Prepared:
    """An attack's plan, with what follows from it whatever the dice. The forecast caches it."""

    __slots__ = (
        "changes", "exchange_key", "free", "hits", "notices", "plan", "rider", "spell", "spends",
    )  # fmt: skip

    def __init__(self, board: Board, attack: Attack) -> None:
        self.plan = planned = plan(board, attack)
        weapon = planned.weapon
        self.rider, self.spends, self.spell = weapon.rider, weapon.spends, weapon.spell
        self.free, self.notices = attack.free or attack.snap, attack.attacker_notices
        self.changes = {} if attack.improvised else _attacker_changes(planned, board.rules)
        _board, _attacker, _target, step, guard, *terms = exchange_of(board, attack, planned).args
        self.exchange_key = board.token(("exchange", step, guard and _GUARD_KEY(guard), *terms))
        self.hits: dict[Outcome, Hit] = {}  # each is made when it is first needed


def resolve(board: Board, attack: Attack) -> None:
    """Make an attack, and end the attacker's turn unless the attack is free."""
    who, whom = attack.attacker or board.acting, attack.target
    prepared = board.recall(plan_key(board, attack, who, whom), _Prepared, board, attack)
    attacker = board.creatures[who]
    if who == whom:
        raise Refusal("A creature cannot attack itself. Use Harm for that.")
    if board.logging:
        board.involve(attacker, board.creatures[whom])
    if prepared.notices and not notices(board, who, attack.flips):
        return
    if attacker.work:
        activities.foil(board, who, "continuous", reasons.FOILED_BY_ATTACK)
    moved = close_in(board, who, whom, prepared.plan.weapon) if board.zones else 0
    if board.logging:
        _explain_attack(board, attack, prepared.plan)
    outcome = board.recall(prepared.exchange_key, roll_exchange, board, attack, prepared.plan)
    if prepared.changes:
        board.change(who, **prepared.changes)
    if outcome.defence:
        _after_defence(board, attack, prepared, whom, outcome)
    elif outcome.result == "lands":
        _land(board, attack, prepared, whom, outcome)
    elif board.logging:
        facts = hit_of(board, attack, prepared.plan).facts()
        board.report("attack", "missed", prepared.plan.target, attacker, **facts)
    if prepared.spends:
        things.spend(board, who, prepared.spends)
    if board.any_conditions and attacker.conditions:
        conditions.end_by_attacking(board, who)

    free = prepared.free
    if prepared.spell:
        if board.instant == who:
            board.instant = 0
        elif attacker.spell:  # it was cast earlier
            free = True
    if who == board.acting and not free:
        turns.end_turn(board, moved)
    else:
        turns.spend_lost_action(board)


def close_in(board: Board, who: int, target: int, weapon: Weapon) -> int:
    """Bring a melee attacker to its target's zone, however far. Gives the zones crossed."""
    zone, moved = board.creatures[target].zone, 0
    if board.logging and (lies := reach(board, who, zone, weapon)).turns:
        board.why("reach", reasons.OUT_OF_REACH, away=lies.away)
    if not weapon.ranged:
        moved = movement.move_to_strike(board, who, zone)
        if board.zones[zone].narrow:
            board.change(who, struck_in_round=board.round)
    return moved


def _land(board: Board, attack: Attack, prepared: _Prepared, who: int, outcome: Outcome) -> None:
    if not (hit := prepared.hits.get(outcome)):
        percent = board.rules.through_percent if outcome.result == "stopped" else 100
        hit = prepared.hits[outcome] = hit_of(
            board, attack, prepared.plan, percent, outcome.defence
        )
    inflict_with(board, who, hit, prepared.rider)


def _explain_attack(board: Board, attack: Attack, plan: Plan) -> None:
    board.explain(plan.attacker.id, plan.skill, plan.base, plan.active)
    if plan.far and board.zones:
        distance, within = (
            abs(plan.attacker.zone - plan.target.zone),
            range_of(plan.weapon, board.rules),
        )
        board.why("reach", reasons.PAST_RANGE, distance=distance, range=within)
    if attack.subdue:
        board.why("subdue", reasons.SUBDUE)
    for bar in plan.bars:
        if bar.id not in attack.flips:
            board.why(bar.rule, reasons.BARS_DEFENCE, label=bar.label)


def _attacker_changes(plan: Plan, rules: Rules) -> dict[str, object]:
    """The attacker's new fields: the weapon used is now the one in hand, and a shot empties it."""
    attacker, weapon = plan.attacker, plan.weapon
    position, blow = plan.weapon_index, plan.blow_index
    fields: dict[str, object] = {}
    if blow != attacker.blow if position == attacker.weapon else changes_weapon(plan, rules):
        fields.update(weapon=position, blow=blow)
    if weapon.load_turns and weapon.name not in attacker.unloaded:
        fields["unloaded"] = (*attacker.unloaded, weapon.name)
    if weapon.spell and attacker.spell:
        fields["spell"] = ""
    return fields


def _after_defence(
    board: Board, attack: Attack, prepared: _Prepared, who: int, outcome: Outcome
) -> None:
    """Apply what a defence costs the defender, and the blow if it was not stopped."""
    rules, target, defence = board.rules, board.creatures[who], outcome.defence
    stopped = outcome.result == "stopped"
    if board.logging:
        _report_defence(board, attack, prepared.plan, defence, stopped=stopped)
    if rules.repeat_defence_dice:
        board.change(who, defences=target.defences + 1)
    parry = defence == "parry"
    foiled = target.work
    if foiled and ((stopped or rules.failed_parry_foils) if parry else outcome.off_balance):
        board.change(who, work=None)
    else:
        foiled = None
    if not stopped or (parry and attack.through):
        _land(board, attack, prepared, who, outcome)
    if foiled and who in board.able:
        rule = "failed-parry" if parry and not stopped else "reaction"
        board.why(rule, reasons.FOILED_BY_DEFENCE, defence=defence)
        activities.report(board, "stopped", target, foiled)
    if outcome.off_balance and who in board.able:
        board.why("dodge-cost", reasons.DODGE_COST, need=rules.dodge_keeps_on)
        activities.take_next_action(board, who)


def _report_defence(
    board: Board, attack: Attack, plan: Plan, defence: str, *, stopped: bool
) -> None:
    [guard] = [guard for guard in plan.guards if guard.kind == defence]
    # The defence's pool is explained just ahead of its roll, which came last.
    rolled = board.reasons.pop()
    used = [m for m in guard.modifiers if m.id not in attack.flips]
    used += [Modifier("gm", "The GM", attack.defence_dice, "test")] * bool(attack.defence_dice)
    board.explain(plan.target.id, guard.kind, guard.base, used)
    board.reasons.append(rolled)
    if stopped:
        facts = hit_of(board, attack, plan, defence=guard.kind).facts()
        how, cast = _STOPPED_BY[guard.kind], (plan.target, plan.attacker)
        board.report("attack", how, *cast, tone="defended", **facts)
