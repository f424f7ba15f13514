"""What a spell does once it works, whether it was cast or came from a thing."""

from rip_core.damage.model import Hit
from rip_core.damage.traits import harm_by_type, immunity
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import Condition, is_immune, kind_of
from rip_core.fight.foes import foe_named
from rip_core.fight.health.harm import inflict
from rip_core.fight.magic import healing
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.numbering import labels, taken_names
from rip_core.fight.state.scene import Scene
from rip_core.fight.zones.layout import zone_named
from rip_core.messages import reasons
from rip_core.rules import MINUTE, Rules, Spell
from rip_core.rules.lists import from_library
from rip_core.rules.names import name_key
from rip_core.rules.terms import MAX_CREATURES


def take_effect(
    scene: Scene, spell: Spell, user: int, target: int = 0, zone: str = "", item: int = 0
) -> None:
    """Apply a spell's effect to one target, with no roll to cast or resist it, and no mana.

    With no target it lies on the `zone`: by default the user's own, or else the whole fight.
    `item` is the wound or affliction to cure, by default the worst.
    """
    if spell.summons:
        _summon(scene, spell, user)
    elif target:
        _on_creature(scene, spell, user, target, item)
    elif spell.on == "a zone":
        own = scene.zones[scene[user].zone].name if scene.zones else ""
        _on_zone(scene, spell, user, zone or own)
    elif spell.on == "nobody" and has_effect(spell):
        _on_creature(scene, spell, user, user, item)


def has_effect(spell: Spell) -> bool:
    """Whether it does more than its words."""
    heals = spell.heals != "nothing"
    return bool(spell.blow or spell.condition or spell.ends or heals or spell.summons)


def is_spared(creature: Creature, spell: Spell) -> bool:
    """Whether a spell cannot touch a creature at all."""
    return spell.magic == "mind" and creature.sheet.traits.mindless


def would_affect(scene: Scene, spell: Spell, who: int) -> bool:
    """Whether a spell that worked would bring this creature anything new."""
    creature = scene[who]
    if is_spared(creature, spell):
        return False
    if not has_effect(spell):
        return bool(creature.death) == (spell.on == "the dead")
    if creature.death:
        return healing.can_raise(creature, spell)
    kind = kind_of(spell.condition, scene.rules) if spell.condition else None
    held = {name_key(condition.name) for condition in creature.conditions}
    return bool(
        (spell.blow and not immunity(creature.sheet, harm_by_type(spell.blow)))
        or (kind and name_key(kind.name) not in held and not is_immune(creature.sheet, kind))
        or name_key(spell.ends) in held
        or (spell.cure and healing.curable(creature, scene.model, scene.now, spell.cure))
    )


def is_wasted(scene: Scene, spell: Spell, who: int) -> bool:
    """Whether a spell can do nothing to a creature, not even make its condition last longer."""
    creature, kind = scene[who], kind_of(spell.condition, scene.rules)
    renews = spell.condition and not (creature.death or is_immune(creature.sheet, kind))
    return is_spared(creature, spell) or not (renews or would_affect(scene, spell, who))


def _condition_of(spell: Spell, rules: Rules) -> Condition:
    kind = kind_of(spell.condition, rules)
    seconds = spell.lasts_minutes * MINUTE
    rounds = 0 if seconds else spell.lasts_rounds or kind.rounds
    return Condition(kind.name, rounds or None, seconds or None, until_hurt=spell.until_hurt)


def _on_creature(scene: Scene, spell: Spell, user: int, who: int, item: int) -> None:
    creature = scene[who]
    if is_wasted(scene, spell, who):
        scene.report("spell", "no effect", creature, scene[user], name=spell.name)
        return
    scene.why("spellbook", reasons.SPELL, name=spell.name)
    if spell.blow:
        inflict(scene, who, Hit(spell.blow, spell.name, scene[user]))
    if healing.can_raise(creature, spell):
        healing.raise_dead(scene, who)
    if spell.cure:
        healing.apply_cure(scene, who, spell.cure, item)
    if spell.ends:
        conditions.end_named(scene, who, spell.ends)
    if spell.condition and scene[who].is_present:
        conditions.put(scene, who, _condition_of(spell, scene.rules))
    if not has_effect(spell):
        scene.report("spell", "worked", creature, scene[user], name=spell.name)


def _on_zone(scene: Scene, spell: Spell, user: int, zone: str) -> None:
    """Conditions are set and ended on the zone, and any other effect reaches whoever is there."""
    if spell.ends:
        conditions.end_named(scene, zone or conditions.FIGHT, spell.ends)
    if spell.condition:
        conditions.put_around(scene, _condition_of(spell, scene.rules), zone)
    rest = spell._replace(condition="")
    at = zone_named(scene.zones, zone) if zone else 0
    for who in [who for who in scene.order if scene[who].zone == at] if has_effect(rest) else ():
        if scene[who].is_present and would_affect(scene, rest, who):
            _on_creature(scene, rest, user, who, 0)


def _summon(scene: Scene, spell: Spell, user: int) -> None:
    """A creature of the bestiary joins the user's side, in its zone, and acts last."""
    encounter, summoner, foe = scene.encounter(), scene[user], foe_named(spell.summons)
    if not foe or len(encounter.creatures) >= MAX_CREATURES:
        scene.report("spell", "no effect", summoner, summoner, name=spell.name)
        return
    # Its own name keeps it out of the numbering of wild ones, which may be hidden.
    [name] = labels(taken_names(encounter), f"Summoned {foe.name.lower()}", 1)
    sheet = from_library(foe.sheet, scene.rules)._replace(name=name, side=summoner.sheet.side)
    creature = Creature(
        encounter.last_id + 1,
        sheet._replace(extra=True),
        scene.model.fresh,
        counters=sheet.counters,
        zone=summoner.zone,
        hidden=summoner.hidden,
        summoned=True,
    )
    scene.reload(
        creatures=(*encounter.creatures, creature),
        waiting=encounter.waiting + (creature.id,) * (not scene.over),
        last_id=creature.id,
    )
    scene.report("spell", "summoned", creature)
    if spell.condition:
        conditions.put(scene, creature.id, _condition_of(spell, scene.rules))
