"""What a spell does once it works, whether it was cast or came from a thing."""

from rip_core.damage.model import Hit
from rip_core.damage.traits import harm_by_type, immunity
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import Condition, is_immune, kind_of
from rip_core.fight.foes import foe_named
from rip_core.fight.health.harm import inflict
from rip_core.fight.magic import healing
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.numbering import labels, taken_names
from rip_core.fight.zones.layout import zone_named
from rip_core.messages import reasons
from rip_core.rules import MINUTE, Rules, Spell
from rip_core.rules.lists import from_library
from rip_core.rules.names import name_key
from rip_core.rules.terms import MAX_CREATURES


def take_effect(
    board: Board, spell: Spell, user: int, target: int = 0, zone: str = "", item: int = 0
) -> None:
    """Apply a spell's effect to one target, with no roll to cast or resist it, and no mana.

    With no target it lies on the `zone`: by default the user's own, or else the whole fight.
    `item` is the wound or affliction to cure, by default the worst.
    """
    if spell.summons:
        _summon(board, spell, user)
    elif target:
        _on_creature(board, spell, user, target, item)
    elif spell.on == "a zone":
        own = board.zones[board[user].zone].name if board.zones else ""
        _on_zone(board, spell, user, zone or own)
    elif spell.on == "nobody" and has_effect(spell):
        _on_creature(board, spell, user, user, item)


def has_effect(spell: Spell) -> bool:
    """Whether it does more than its words."""
    heals = spell.heals != "nothing"
    return bool(spell.blow or spell.condition or spell.ends or heals or spell.summons)


def is_spared(creature: Creature, spell: Spell) -> bool:
    """Whether a spell cannot touch a creature at all."""
    return spell.magic == "mind" and creature.sheet.traits.mindless


def would_affect(board: Board, spell: Spell, who: int) -> bool:
    """Whether a spell that worked would bring this creature anything new."""
    creature = board[who]
    if is_spared(creature, spell):
        return False
    if not has_effect(spell):
        return bool(creature.death) == (spell.on == "the dead")
    if creature.death:
        return healing.can_raise(creature, spell)
    kind = kind_of(spell.condition, board.rules) if spell.condition else None
    held = {name_key(condition.name) for condition in creature.conditions}
    return bool(
        (spell.blow and not immunity(creature.sheet, harm_by_type(spell.blow)))
        or (kind and name_key(kind.name) not in held and not is_immune(creature.sheet, kind))
        or name_key(spell.ends) in held
        or (spell.cure and healing.curable(creature, board.model, board.now, spell.cure))
    )


def is_wasted(board: Board, spell: Spell, who: int) -> bool:
    """Whether a spell can do nothing to a creature, not even make its condition last longer."""
    creature, kind = board[who], kind_of(spell.condition, board.rules) if spell.condition else None
    renews = kind and not (creature.death or is_immune(creature.sheet, kind))
    return is_spared(creature, spell) or not (renews or would_affect(board, spell, who))


def _condition_of(spell: Spell, rules: Rules) -> Condition:
    kind = kind_of(spell.condition, rules)
    seconds = spell.lasts_minutes * MINUTE
    rounds = 0 if seconds else spell.lasts_rounds or kind.rounds
    return Condition(kind.name, rounds or None, seconds or None, until_hurt=spell.until_hurt)


def _on_creature(board: Board, spell: Spell, user: int, who: int, item: int) -> None:
    creature = board[who]
    if is_wasted(board, spell, who):
        board.report("spell", "no effect", creature, board[user], name=spell.name)
        return
    board.why("spellbook", reasons.SPELL, name=spell.name)
    if spell.blow:
        inflict(board, who, Hit(spell.blow, spell.name, board[user]))
    if healing.can_raise(creature, spell):
        healing.raise_dead(board, who)
    if spell.cure:
        healing.apply_cure(board, who, spell.cure, item)
    if spell.ends:
        conditions.end_named(board, who, spell.ends)
    if spell.condition and board[who].is_present:
        conditions.put(board, who, _condition_of(spell, board.rules))
    if not has_effect(spell):
        board.report("spell", "worked", creature, board[user], name=spell.name)


def _on_zone(board: Board, spell: Spell, user: int, zone: str) -> None:
    """Conditions are set and ended on the zone, and any other effect reaches whoever is there."""
    if spell.ends:
        conditions.end_named(board, zone or conditions.FIGHT, spell.ends)
    if spell.condition:
        conditions.put_around(board, _condition_of(spell, board.rules), zone)
    rest = spell._replace(condition="")
    at = zone_named(board.zones, zone) if zone else 0
    for who in [who for who in board.order if board[who].zone == at] if has_effect(rest) else ():
        if board[who].is_present and would_affect(board, rest, who):
            _on_creature(board, rest, user, who, 0)


def _summon(board: Board, spell: Spell, user: int) -> None:
    """A creature of the bestiary joins the user's side, in its zone, and acts last."""
    encounter, summoner, foe = board.encounter(), board[user], foe_named(spell.summons)
    if not foe or len(encounter.creatures) >= MAX_CREATURES:
        board.report("spell", "no effect", summoner, summoner, name=spell.name)
        return
    # Its own name keeps it out of the numbering of wild ones, which may be hidden.
    [name] = labels(taken_names(encounter), f"Summoned {foe.name.lower()}", 1)
    sheet = from_library(foe.sheet, board.rules)._replace(name=name, side=summoner.sheet.side)
    creature = Creature(
        encounter.last_id + 1,
        sheet._replace(extra=True),
        board.model.fresh,
        counters=sheet.counters,
        zone=summoner.zone,
        hidden=summoner.hidden,
        summoned=True,
    )
    board.reload(
        creatures=(*encounter.creatures, creature),
        waiting=encounter.waiting + (creature.id,) * (not board.over),
        last_id=creature.id,
    )
    condition = _condition_of(spell, board.rules) if spell.condition else None
    # A condition that only times its stay needs no sentence of its own.
    stay = condition if kind_of(spell.condition, board.rules).then_leaves else None
    board.report("spell", "summoned", creature, left=(stay and stay.rounds) or 0)
    if condition:
        conditions.put(board, creature.id, condition, quietly=bool(stay))
