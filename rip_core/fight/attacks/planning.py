"""An attack before the dice: the weapon, the pools, and the defences open to the target."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Literal, NamedTuple

from rip_core.damage.board import Modifier, dice_of
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.exchange import Guard, chosen_guard
from rip_core.fight.conditions import effects
from rip_core.fight.magic.book import ready_strike
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.zones.movement import is_engaged
from rip_core.fight.zones.reach import is_long, range_of
from rip_core.rules import Blow, Rules, Sheet, Weapon
from rip_core.rules.tables import ConditionKind

Kinds = tuple[ConditionKind, ...]
GUARD = "guard-"  # starts the id of each modifier to the defence
SMALL = Modifier(GUARD + "small", "Small weapon", -1, "parry")
DODGING = Modifier(GUARD + "dodging", "Dodging", -1, "dodge")
AGAIN = Modifier(GUARD + "again", "Defending again", 0, "defence")
QUICK = Modifier("quick", "Target: fast", -1, "fast")
NOT_CARRIED = -1  # the `weapon_index` of a ready spell
SIZE_DICE = {"tiny": -1, "large": 1, "huge": 2}

# Every id that an attack can switch, apart from those of a damage model's penalties.
MODIFIERS = (
    "position",
    "unfamiliar",
    "far",
    "fast",
    "weak",
    "snap",
    "aimed",
    "size",
    "quick",
    SMALL.id,
    DODGING.id,
    AGAIN.id,
)


class Plan(NamedTuple):
    """An attack worked out as far as it can be without dice."""

    attacker: Creature
    target: Creature
    weapon_index: int  # among the attacker's weapons
    blow_index: int  # among the weapon's blows
    weapon: Weapon
    blow: Blow
    skill: str
    base: int  # the pool step before modifiers
    by_rule: list[Modifier]  # those that the rules apply
    active: list[Modifier]  # those in force once the GM has switched any
    step: int
    guards: list[Guard]  # best first
    guard: Guard | None
    bars: tuple[Modifier, ...] = ()  # conditions that forbid a defence, switched off or not
    far: bool = False  # at long range
    for_target: int = 0  # the dice in `by_rule` that would differ with another target


def optional_modifiers(rules: Rules, weapon: Weapon) -> list[Modifier]:
    """The modifiers that the GM may add. Zones settle some of them for a shot."""
    options = [
        Modifier("position", "Poor position", -rules.position_dice, "attack-dice"),
        Modifier("unfamiliar", "Unfamiliar", -rules.unfamiliar_dice, "attack-dice"),
    ]
    if weapon.ranged:
        options[:0] = (
            Modifier("far", "Long range", -rules.long_range_dice, "range"),
            Modifier("fast", "Fast target", -rules.fast_target_dice, "range"),
        )
    return options


def plan(board: Board, attack: Attack) -> Plan:
    """Work out an attack's weapon, pool step and defences. It changes nothing."""
    rules = board.rules
    attacker, target = board[attack.attacker or board.acting], board[attack.target]
    weapon_index = attacker.weapon
    blow_index = attacker.blow if attack.blow is None else attack.blow
    weapon = attacker.in_hand(rules)
    chosen = attack.weapon
    if chosen is None and attacker.spell and not attack.snap:
        chosen = attacker.spell_to_aim
        if chosen is None and (strike := ready_strike(attacker, rules)):
            weapon_index, blow_index, weapon = NOT_CARRIED, 0, strike
    if chosen is not None and chosen != attacker.weapon:
        weapon_index, blow_index = chosen, attack.blow or 0
        weapon = attacker.weapon_at(chosen, rules)
    if attack.improvised:
        weapon_index, blow_index, weapon = attacker.weapon, attack.blow or 0, attack.improvised
    if blow_index >= len(weapon.blows):
        blow_index = 0

    status = board.statuses[attacker.id]
    by_rule = [*status.attack_penalties, *status.penalties]
    under, for_zone = board.effects.get(attacker.id, ()), 0
    if attacker.zone != target.zone and not weapon.ranged:  # it strikes once it has moved
        under, before_moving = _effects_on_arrival(board, attacker, target), dice_of(by_rule)
        by_rule = [modifier for modifier in by_rule if modifier.rule != effects.RULE]
        by_rule += effects.modifiers(under, "attack") + effects.modifiers(under, "every_roll")
        for_zone = dice_of(by_rule) - before_moving
    if status.might < weapon.least_strength and rules.weak_dice:
        by_rule.append(Modifier("weak", "Too heavy", -rules.weak_dice, "weak"))
    if attack.snap and rules.snap_dice:
        by_rule.append(Modifier("snap", "Snap shot", -rules.snap_dice, "snap"))
    if attack.place and rules.aimed_dice:
        by_rule.append(Modifier("aimed", "Aiming at a place", -rules.aimed_dice, "aimed"))
    flips = attack.flips
    of_target, counted, far = _for_target(board, attacker, target, weapon, flips)
    active = by_rule = by_rule + of_target
    for_target = for_zone + dice_of(of_target)
    if flips or attack.dice:
        optional = [m for m in optional_modifiers(rules, weapon) if m.id not in counted]
        active = [m for m in by_rule if m.id not in flips] + [m for m in optional if m.id in flips]
        active += [Modifier("gm", "The GM", attack.dice, "test")] * bool(attack.dice)
        far = far or any(modifier.id == "far" for modifier in active)
    skill = attack.skill or attacker.sheet.skill_for(weapon, throw_counts=board.rules.throw_counts)
    base = (
        board.base_pool_step(attacker.id, skill)
        if attack.skill
        else board.level(attacker.id, skill) - 1
    )
    step = base + dice_of(active)

    guards = _guards(board, attack, target, weapon)
    bars: tuple[Modifier, ...] = ()
    if board.effects or under:
        for bar, stops in _bars(board, under, target.id).items():
            bars += (bar,)
            if bar.id not in flips:
                guards = [g for g in guards if stops == "dodging" and g.kind != "dodge"]
    guard = chosen_guard(guards, attack.defence)
    dodges = guard and guard.kind == "dodge" and attack.defence == "best"
    # A dodge could cost a creature its several attacks, so it dodges only when told to.
    if dodges and not target.sheet.specialist and any(w.per_turn for w in target.sheet.weapons):
        guard = chosen_guard(guards, "parry")
    blow = weapon.blows[blow_index]
    return Plan(
        attacker,
        target,
        weapon_index,
        blow_index,
        weapon,
        blow,
        skill,
        base,
        by_rule,
        active,
        step,
        guards,
        guard,
        bars,
        far,
        for_target,
    )


def _effects_on_arrival(board: Board, attacker: Creature, target: Creature) -> Kinds:
    """The conditions that would be in effect on an attacker in its target's zone."""
    around = board.circumstances + board.zone_conditions(target.id)
    lying = effects.lying_on(attacker.sheet, attacker.conditions, around)
    return effects.in_effect(attacker.sheet, lying, board.rules)


def _for_target(
    board: Board, attacker: Creature, target: Creature, weapon: Weapon, flips: tuple[str, ...]
) -> tuple[list[Modifier], list[str], bool]:
    """The modifiers that depend on the target.

    Also gives the ids of the optional modifiers that they stand for, since each counts once, and
    whether the attack is at long range.
    """
    found, counted, far, traits = [], [], False, target.sheet.traits
    if weapon.ranged and traits.size in SIZE_DICE:
        found.append(Modifier("size", f"Target: {traits.size}", SIZE_DICE[traits.size], "size"))
    if traits.fast:
        found.append(QUICK)
        if QUICK.id not in flips:
            counted.append("fast")
    if board.effects:
        found += _on_target(board, target.id, weapon)
        if weapon.ranged and (distant := _long_range(board, attacker.id, target.id)):
            found.append(distant)
            if far := distant.id not in flips:
                counted.append("far")
    if board.zones and weapon.ranged:
        settled = [m for m in _by_distance(board, attacker, target, weapon) if m.id not in counted]
        found += settled
        counted += [modifier.id for modifier in settled]
        far = far or any(m.id == "far" and m.id not in flips for m in settled)
    return found, counted, far


def _by_distance(
    board: Board, attacker: Creature, target: Creature, weapon: Weapon
) -> list[Modifier]:
    """Those of the optional modifiers to a shot that the zones settle."""
    applies = {
        "far": is_long(abs(attacker.zone - target.zone), weapon, board.rules),
        "fast": target.zones_moved >= board.rules.fast_target_zones,
        "position": is_engaged(board, attacker.id),
    }
    return [m for m in optional_modifiers(board.rules, weapon) if applies.get(m.id)]


def attacker_key(board: Board, plan: Plan) -> Hashable:
    """A cache key: all about the attacker that a default attack's `guard` and `for_target` read."""
    attacker, weapon = plan.attacker, plan.weapon
    place = board.zones and (
        board.zones, attacker.zone, is_engaged(board, attacker.id), range_of(weapon, board.rules),
        attacker.conditions, attacker.sheet.side, attacker.sheet.traits,
    )  # fmt: skip
    return weapon.ranged, weapon.ignores_shields, board.effects.get(attacker.id), place


def plan_key(board: Board, attack: Attack, attacker: int, target: int) -> Hashable:
    """A cache key for `plan`. A cached plan may name two other creatures with the same stances."""
    return (
        attack.manner,
        board.attacker_stances.get(attacker) or board.attacker_stance(attacker),
        board.target_stances.get(target) or board.target_stance(target),
        board.zones and is_engaged(board, attacker),
    )


def _on_target(board: Board, target: int, weapon: Weapon) -> list[Modifier]:
    """The dice that the target's conditions give to or take from an attack."""
    return [
        effects.modifier(kind, dice, effects.TARGETS)
        for kind in board.effects.get(target, ())
        if (dice := kind.attacks_on_it + kind.shots_at_it * weapon.ranged)
    ]


def _long_range(board: Board, *pair: int) -> Modifier | None:
    kinds = (kind for who in pair for kind in board.effects.get(who, ()) if kind.long_range)
    return next((effects.modifier(kind, -board.rules.long_range_dice) for kind in kinds), None)


def _bars(board: Board, on_attacker: Kinds, target: int) -> dict[Modifier, str]:
    """Each condition that forbids the target a defence, with what it stops."""
    bars: dict[Modifier, str] = {
        effects.modifier(kind, 0, GUARD + effects.OWN): kind.stops
        for kind in board.effects.get(target, ())
        if kind.stops != "nothing"
    }
    unseen = (kind for kind in on_attacker if kind.unseen)
    return bars | {effects.modifier(kind, 0): "defending" for kind in unseen}


def changes_weapon(plan: Plan, rules: Rules) -> bool:
    """Whether the attack takes another weapon in hand. A spell, a punch or a claw does not."""
    other = plan.weapon_index != plan.attacker.weapon
    return other and not (
        plan.weapon.spell or plan.weapon.per_turn or plan.weapon == rules.bare_hands
    )


def _guards(board: Board, attack: Attack, target: Creature, weapon: Weapon) -> list[Guard]:
    """The defences that the rules allow, best first. The GM may name a parry regardless."""
    rules, sheet = board.rules, target.sheet
    if target.id not in board.able and attack.defence in ("best", "none", "ask"):
        return []
    shared = _on_any_defence(board, target)
    notice, flips = None, tuple(attack.flips)
    if attack.target_notices:
        notice = board.base_pool_step(target.id, "awareness")
        notice += sum(
            m.dice
            for m in board.penalties(target.id, "awareness")
            if GUARD + m.id not in attack.flips
        )

    melee = board.level(target.id, "melee") - 1
    dodge = _guard("dodge", melee, _on_dodge(sheet, shared), notice, flips, attack.defence_dice)
    held = target.in_hand(rules)
    armed, shielded = parries_with(board, target, weapon)
    if not (shielded or armed or attack.defence == "parry"):
        return [dodge]
    skill = sheet.skill_for(held) if armed and not held.ranged else "melee"
    base = melee if skill == "melee" else board.level(target.id, skill) - 1
    modifiers = (SMALL, *shared) if held.small and not shielded else shared
    parry = _guard("parry", base, modifiers, notice, flips, attack.defence_dice)
    return [parry, dodge] if parry.step >= dodge.step else [dodge, parry]


def plain_dodge(board: Board, attacker: int, target: Creature) -> Guard | None:
    """The dodge against something that needs no attack roll, unless a condition forbids it."""
    if board.effects and _bars(board, board.effects.get(attacker, ()), target.id):
        return None
    modifiers = _on_dodge(target.sheet, _on_any_defence(board, target))
    return _guard("dodge", board.level(target.id, "melee") - 1, modifiers, None, (), 0)


def _on_any_defence(board: Board, target: Creature) -> tuple[Modifier, ...]:
    """The modifiers to both a parry and a dodge."""
    found = board.statuses[target.id].penalties
    if target.id in board.effects:
        found += effects.modifiers(board.effects[target.id], "defence")
    shared = tuple([Modifier(GUARD + m.id, m.label, m.dice, m.rule) for m in found])
    if target.defences and (each := board.rules.repeat_defence_dice):
        shared += (AGAIN._replace(dice=max(-10, -target.defences * each)),)
    return shared


def _on_dodge(sheet: Sheet, shared: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    return shared if sheet.specialist and sheet.unburdened else (DODGING, *shared)


@lru_cache(maxsize=1_024)  # a forecast meets the same few defences thousands of times
def _guard(
    kind: Literal["parry", "dodge"],
    base: int,
    modifiers: tuple[Modifier, ...],
    notice: int | None,
    flips: tuple[str, ...],
    dice: int,
) -> Guard:
    """A defence with its pool step, after the GM's switched modifiers and extra dice."""
    for modifier in modifiers:
        if modifier.id not in flips:
            dice += modifier.dice
    return Guard(kind, base + dice, base, modifiers, notice)


def parries_with(board: Board, target: Creature, weapon: Weapon) -> tuple[bool, bool]:
    """Whether the weapon in hand can parry, and whether a shield can."""
    held, arms = target.in_hand(board.rules), board.statuses[target.id].arms
    shielded = (
        target.sheet.shield
        and board.rules.shields_parry
        and arms > 1
        and not (held.two_hands or weapon.ignores_shields)
    )
    return held.parries and arms > 0, shielded
