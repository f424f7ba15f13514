"""An attack: its pools and warnings, and all that follows from the dice."""

from typing import Annotated, Literal, NamedTuple

from rip_core.damage.model import Hit
from rip_core.damage.stage import Modifier
from rip_core.dice import USUAL_TARGET
from rip_core.fight import turns
from rip_core.fight.encounter import Choice, Creature
from rip_core.fight.exchange import HITS_ON, NOTICE, Guard, Outcome, exchange
from rip_core.fight.harm import inflict
from rip_core.fight.scene import Scene
from rip_core.rules import Blow, Refusal, Rules, Weapon
from rip_core.rules.records import Within
from rip_core.rules.terms import Face, Flips, Id, Level

GUARD = "guard-"  # starts the id of each modifier to the defence
SMALL = Modifier(GUARD + "small", "Small weapon", -1, "parry")
DODGING = Modifier(GUARD + "dodging", "Dodging", -1, "dodge")


class Attack(NamedTuple):
    """By default: the acting creature, its weapon in hand, and the target's best defence."""

    target: Id
    attacker: Id = 0
    weapon: Choice | None = None
    blow: Choice | None = None
    defence: Literal["best", "parry", "dodge", "none"] = "best"
    flips: Flips = ()  # switches a modifier that applies by rule off, and an optional one on
    dice: Level = 0
    defence_dice: Level = 0
    hits_on: Face = HITS_ON
    aim: Annotated[int, Within(-1, 1)] = 0
    snap: bool = False
    free: bool = False  # does not use the turn
    attacker_notices: bool = False  # these two ask for an awareness test first
    target_notices: bool = False
    through: bool = False  # a parried blow still does some damage

    def run(self, scene: Scene) -> None:
        resolve(scene, self, plan(scene, self))


class Plan(NamedTuple):
    """An attack worked out as far as it can be without dice."""

    attacker: Creature
    target: Creature
    grip: tuple[int, int]  # the weapon and the blow, by position
    weapon: Weapon
    blow: Blow
    skill: str
    base: int
    by_rule: list[Modifier]
    active: list[Modifier]
    step: int
    guards: list[Guard]  # best first
    guard: Guard | None


def optional_modifiers(rules: Rules, weapon: Weapon) -> list[Modifier]:
    """The modifiers that only the GM can judge."""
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


def plan(scene: Scene, attack: Attack) -> Plan:
    rules = scene.rules
    attacker, target = scene[attack.attacker or scene.acting], scene[attack.target]
    grip = attacker.weapon, attacker.blow if attack.blow is None else attack.blow
    weapon = attacker.in_hand(rules)
    if attack.weapon is not None and attack.weapon != attacker.weapon:
        grip = attack.weapon, attack.blow or 0
        weapon = attacker._replace(weapon=attack.weapon).in_hand(rules)
    if grip[1] >= len(weapon.blows):
        grip = grip[0], 0

    status = scene.statuses[attacker.id]
    by_rule = [*status.attack_penalties, *status.penalties]
    if status.might < weapon.least_strength and rules.weak_dice:
        by_rule.append(Modifier("weak", "Too heavy", -rules.weak_dice, "weak"))
    if attack.snap and rules.snap_dice:
        by_rule.append(Modifier("snap", "Snap shot", -rules.snap_dice, "snap"))
    active = by_rule
    if attack.flips or attack.dice:
        active = [m for m in by_rule if m.id not in attack.flips]
        active += [m for m in optional_modifiers(rules, weapon) if m.id in attack.flips]
        active += [Modifier("gm", "The GM", attack.dice, "test")] * bool(attack.dice)
    skill = attacker.sheet.skill_for(weapon)
    step = base = scene.skill_step(attacker.id, skill)
    for modifier in active:
        step += modifier.dice

    guards = _guards(scene, attack, target, weapon)
    chosen = [guard for guard in guards if attack.defence in ("best", guard.kind)]
    guard = chosen[0] if chosen else None
    blow = weapon.blows[grip[1]]
    return Plan(
        attacker, target, grip, weapon, blow, skill, base, by_rule, active, step, guards, guard
    )


def _guards(scene: Scene, attack: Attack, target: Creature, incoming: Weapon) -> list[Guard]:
    """The defences that the rules allow, best first. The GM may name a parry regardless."""
    rules, status, sheet = scene.rules, scene.statuses[target.id], target.sheet
    if not status.able and attack.defence in ("best", "none"):
        return []
    shared = [modifier._replace(id=GUARD + modifier.id) for modifier in status.penalties]
    if target.defences and rules.repeat_defence_dice:
        lost = -target.defences * rules.repeat_defence_dice
        shared.append(Modifier(GUARD + "again", "Defending again", max(-10, lost), "defence"))
    notice = None
    if attack.target_notices:
        notice = scene.base_step(target.id, "awareness")
        notice += sum(m.dice for m in status.penalties if GUARD + m.id not in attack.flips)

    def guard(kind: Literal["parry", "dodge"], skill: str, own: list[Modifier]) -> Guard:
        base = scene.skill_step(target.id, skill)
        modifiers = (*own, *shared)
        step = base + sum([m.dice for m in modifiers if m.id not in attack.flips])
        return Guard(kind, target.id, step + attack.defence_dice, base, modifiers, notice)

    dodge = guard("dodge", "melee", [] if sheet.specialist and sheet.unburdened else [DODGING])
    held = target.in_hand(rules)
    shielded = (
        sheet.shield
        and rules.shields_parry
        and status.arms > 1
        and not (held.two_hands or incoming.ignores_shields)
    )
    armed = held.parries and status.arms > 0
    if not (shielded or armed or attack.defence == "parry"):
        return [dodge]
    skill = sheet.skill_for(held) if armed and not held.ranged else "melee"
    parry = guard("parry", skill, [SMALL] if held.small and not shielded else [])
    return [parry, dodge] if parry.step >= dodge.step else [dodge, parry]


def warnings(scene: Scene, attack: Attack, plan: Plan) -> list[str]:
    """What the rules hold against this attack. They warn, and never block."""
    attacker, target, weapon = plan.attacker, plan.target, plan.weapon
    status = scene.statuses[attacker.id]
    found = [
        (not status.able, f"{attacker.name} is {status.state}."),
        (bool(status.warning), f"{attacker.name} {status.warning}."),
        (weapon.name in attacker.unloaded, f"{weapon.name} is not loaded."),
        (attack.snap and not weapon.load_turns, "A snap shot needs a loaded bow or crossbow."),
        (status.arms < 1 + weapon.two_hands, f"{attacker.name} lacks the arms for this weapon."),
        (attacker.sheet.side == target.sheet.side, f"{target.name} is on the same side."),
        (bool(target.death or target.fled), f"{target.name} is {scene.statuses[target.id].state}."),
    ]
    if plan.guard and target.work:
        risk = "A parry stops" if plan.guard.kind == "parry" else "A dodge may stop"
        found.append((True, f"{risk} {target.name} {target.work.doing}."))
    return [text for applies, text in found if applies]


def hit_of(scene: Scene, attack: Attack, plan: Plan, percent: int = 100) -> Hit:
    weapon = plan.weapon
    return Hit(
        plan.blow,
        weapon.name,
        plan.attacker,
        strength=0 if weapon.ranged else plan.attacker.sheet.strength,
        penetration_lost=scene.rules.long_range_penetration
        * (weapon.ranged and "far" in attack.flips),
        aim=attack.aim,
        percent=percent,
        poison=weapon.poison,
        poison_strength=weapon.poison_strength,
    )


def trade_blows(scene: Scene, attack: Attack, plan: Plan) -> Outcome:
    ranged = plan.weapon.ranged
    return exchange(
        scene, plan.attacker.id, plan.step, plan.guard, ranged=ranged, need=attack.hits_on
    )


def notices(scene: Scene, who: int, flips: tuple[str, ...]) -> bool:
    """An awareness test before a reaction."""
    seen = scene.test(NOTICE, who, scene.step(who, "awareness", flips), USUAL_TARGET, "awareness")
    if not seen:
        scene.tell(scene[who], "{who} does not see it in time.", public=True)
    return seen


def resolve(scene: Scene, attack: Attack, plan: Plan) -> None:
    attacker, target, guard = plan.attacker, plan.target, plan.guard
    if attacker.id == target.id:
        raise Refusal("A creature cannot attack itself. Use Harm for that.")
    if attack.attacker_notices and not notices(scene, attacker.id, attack.flips):
        return
    scene.explain(attacker.id, plan.skill, plan.base, plan.active)
    outcome = trade_blows(scene, attack, plan)
    _wield(scene, plan)
    if scene.logging and guard and outcome.defended:
        # The defence's pool is explained just ahead of its roll, which came last.
        rolled = scene.reasons.pop()
        used = [m for m in guard.modifiers if m.id not in attack.flips]
        used += [Modifier("gm", "The GM", attack.defence_dice, "test")] * bool(attack.defence_dice)
        scene.explain(target.id, guard.kind, guard.base, used)
        scene.reasons.append(rolled)

    parried = outcome.result == "stopped" and guard and guard.kind == "parry"
    if outcome.result == "miss":
        scene.tell(target, "{other} misses {who}.", public=True, other=attacker)
    elif outcome.result == "stopped":
        text = "{who} parries {other}." if parried else "{who} dodges {other}."
        scene.tell(target, text, tone="defended", public=True, other=attacker)
    foiled = guard and outcome.defended and _pay_for_defence(scene, guard, outcome)
    if outcome.result == "lands":
        inflict(scene, target.id, hit_of(scene, attack, plan))
    elif parried and attack.through:
        inflict(scene, target.id, hit_of(scene, attack, plan, scene.rules.through_percent))
    if outcome.off_balance and scene.statuses[target.id].able and not scene[target.id].loses_action:
        scene.change(target.id, loses_action=True)
        scene.why("dodge-cost", "Only a dodge of {}+ keeps the action", scene.rules.dodge_keeps_on)
        scene.tell(target, "{who} loses the next action.", public=True)
    if foiled and target.work and guard and scene.statuses[target.id].able:
        scene.why("reaction", "The {} foils a continuous action", guard.kind)
        scene.tell(target, "{who} stops {0}.", target.work.doing, public=True)

    free = attack.free or attack.snap or (plan.weapon.spell and attacker.spell)
    if attacker.id == scene.acting and not free:
        turns.end_turn(scene)
    else:
        turns.spend_lost_action(scene)


def _wield(scene: Scene, plan: Plan) -> None:
    """The weapon used is now the one in hand, and a shot empties it."""
    attacker, weapon = plan.attacker, plan.weapon
    if plan.grip != (attacker.weapon, attacker.blow):
        scene.change(attacker.id, weapon=plan.grip[0], blow=plan.grip[1])
    if weapon.load_turns and weapon.name not in attacker.unloaded:
        scene.change(attacker.id, unloaded=(*attacker.unloaded, weapon.name))
    if weapon.spell and attacker.spell:
        scene.change(attacker.id, spell="")
    if attacker.work:
        scene.change(attacker.id, work=None)


def _pay_for_defence(scene: Scene, guard: Guard, outcome: Outcome) -> bool:
    """Count the defence, and say whether it foils the defender's work."""
    rules, target = scene.rules, scene[guard.who]
    if rules.repeat_defence_dice:
        scene.change(guard.who, defences=target.defences + 1)
    foils = outcome.off_balance
    if guard.kind == "parry":
        foils = outcome.result == "stopped" or rules.failed_parry_foils
    if foils and target.work:
        scene.change(guard.who, work=None)
    return foils
