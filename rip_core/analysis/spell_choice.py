"""Which spell the tactics cast, and on whom."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from rip_core.analysis.worth import WITH_A_RIDER, Odds, burden, per_turn
from rip_core.damage.model import Hit
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.planning import plan, plan_key
from rip_core.fight.attacks.powers import aim
from rip_core.fight.attacks.resolving import hit_of
from rip_core.fight.conditions import effects
from rip_core.fight.magic.book import as_weapon, casting_skill, known_spells
from rip_core.fight.magic.effects import is_spared
from rip_core.fight.magic.mana import cost_of
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.scene import Scene
from rip_core.fight.zones.reach import is_out_of_reach
from rip_core.rules import Power, Rules, Sheet, Spell
from rip_core.rules.names import name_key

TURNS_A_MANA = 0.15  # what a point counts as, since there may be another fight today


class Sides(NamedTuple):
    """Whom the acting creature has to think about."""

    targets: list[int]  # the enemies that it would attack, its own target first
    enemies: list[int]
    friends: list[int]  # itself among them


class Use(NamedTuple):
    """The aim of a spell."""

    worth: float  # a turn
    targets: tuple[int, ...] = ()
    zone: str = ""


def is_for_fighting(spell: Spell) -> bool:
    """Whether the tactics would cast it. They mend, raise and summon nobody."""
    acts = spell.blow or spell.condition or spell.ends
    is_slow = spell.ritual_minutes or spell.summons or spell.heals != "nothing"
    return bool(acts) and not is_slow and spell.on != "the dead"


def fighting_spells(sheet: Sheet, rules: Rules) -> list[Spell]:
    return [spell for spell in known_spells(sheet, rules) if is_for_fighting(spell)]


def best_use(
    scene: Scene, odds: Odds, spell: Spell, sides: Sides, attacks: Mapping[int, Attack]
) -> Use | None:
    """How the acting creature would aim a spell, or None if it could do no good.

    `attacks` has the plain attack on each creature, which says how that defends.
    """
    caster, creatures = scene.creatures[scene.acting], scene.creatures
    nearest = creatures[sides.targets[0]]
    under_fire = spell.condition and nearest.in_hand(scene.rules).ranged

    def harm_to(who: int) -> float:
        attack = attacks[who]
        lying = creatures[who].conditions, scene.circumstances
        key = "spell", spell.name, under_fire, lying, plan_key(scene, attack, caster.id, who)
        return scene.recall(key, _harm, scene, odds, spell, attack, bool(under_fire))

    targets: tuple[int, ...] = ()
    zone = ""
    if spell.on == "enemies":
        worth, targets = _first_few(sides.targets, harm_to, spell.targets)
    elif spell.on == "a zone":
        worth, at = max(
            (_on_zone(scene, at, sides, harm_to), at) for at in {caster.zone, nearest.zone}
        )
        zone = scene.zones[at].name if scene.zones else ""
    elif spell.on == "allies":
        near = [who for who in sides.friends if creatures[who].zone == caster.zone]
        worth, targets = _first_few(near, lambda who: -harm_to(who), spell.targets)
    else:
        worth = -harm_to(caster.id)
    if worth <= 0:
        return None
    each = (spell.turns or 1) + TURNS_A_MANA * cost_of(spell, scene.rules)
    return Use(per_turn(worth, each, first=int(not spell.is_instant)), targets, zone)


def _first_few(
    creatures: Iterable[int], worth_of: Callable[[int], float], most: int
) -> tuple[float, tuple[int, ...]]:
    """The first creatures on whom a spell is worth anything, and its worth on them all."""
    total, found = 0.0, []
    for who in creatures:
        if (worth := worth_of(who)) > 0:
            total += worth
            found.append(who)
            if len(found) == most:
                break
    return total, tuple(found)


def _on_zone(scene: Scene, zone: int, sides: Sides, harm_to: Callable[[int], float]) -> float:
    """A spell's worth on a zone. It is 0 if it would harm a friend."""
    friends, enemies = (
        [harm_to(who) for who in side if scene.creatures[who].zone == zone]
        for side in (sides.friends, sides.enemies)
    )
    return 0 if any(harm > 0 for harm in friends) else sum(enemies) - sum(friends)


def _harm(scene: Scene, odds: Odds, spell: Spell, attack: Attack, under_fire: bool) -> float:
    """The mean harm of the acting creature's spell to one target. Help is less than 0."""
    caster, target = scene[scene.acting], scene[attack.target]
    distance = abs(caster.zone - target.zone)
    if is_spared(target, spell):
        return 0
    if spell.strikes:
        weapon = as_weapon(caster.sheet, spell)
        planned = plan(scene, attack._replace(improvised=weapon))
        harm = odds.harm(target, hit_of(scene, attack, planned))
        harm *= odds.lands(planned.step, planned.guard, ranged=True)
        in_reach = not is_out_of_reach(distance, weapon, scene.rules)
        return in_reach * harm * (WITH_A_RIDER if weapon.rider else 1)
    if distance > spell.range:
        return 0
    harm = odds.harm(target, Hit(spell.blow, spell.name)) if spell.blow else 0
    harm += _added_burden(scene, spell, target, under_fire=under_fire)
    power = Power(spell.name, avoid=spell.avoid)
    if not spell.is_resisted:
        step = scene.pool_step(caster.id, casting_skill(caster.sheet, spell))
        return harm * odds.passes(step, scene.rules.spell_target)
    if not power.dodged:
        return harm * (1 - odds.passes(scene.pool_step(target.id, spell.avoid)))
    _, dodge = aim(scene, caster.id, power, target.id, dodges=attack.defence != "none")
    return harm * (1 - odds.dodges(dodge))


def _added_burden(scene: Scene, spell: Spell, target: Creature, *, under_fire: bool) -> float:
    """How much worse off a target would be for the condition that a spell sets or ends."""
    own = [held for held in target.conditions if name_key(held.name) != name_key(spell.ends)]
    own += [effects.Condition(spell.condition)] * bool(spell.condition)
    around = scene.circumstances + scene.zone_conditions(target.id)
    lying = effects.lying_on(target.sheet, tuple(own), around)
    before = set(scene.effects.get(target.id, ()))
    after = set(effects.in_effect(target.sheet, lying, scene.rules))
    gained, lost = (
        sum(burden(kind, spell.lasts_rounds, under_fire=under_fire) for kind in kinds)
        for kinds in (after - before, before - after)
    )
    return gained - lost
