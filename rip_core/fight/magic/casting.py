"""What the GM should know before a spell: who could counter it, and what the rules object to."""

from rip_core.fight.conditions.effects import kind_of, stopped_by
from rip_core.fight.foes import foe_named
from rip_core.fight.magic import mana
from rip_core.fight.magic.book import MAGIC, as_weapon, caster_level, is_listed, known_spells
from rip_core.fight.magic.effects import has_effect, is_spared, would_affect
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Aim, Creature, Encounter
from rip_core.fight.zones.layout import zone_named
from rip_core.fight.zones.reach import distance_warnings
from rip_core.rules import MAGICS, Sheet, Spell
from rip_core.rules.wording import plural

_SOULS = {"gone": "{}’s soul has gone.", "none": "{} has no soul to raise."}


def counterers(encounter: Encounter, caster: int | str) -> list[Creature]:
    """The caster's standing enemies who have magic. Anyone else who sees it may try, unskilled."""
    casting = encounter.creature(caster)
    return [
        creature
        for creature in encounter.creatures
        if creature.sheet.side != casting.sheet.side
        and has_magic(creature.sheet)
        and not casting.hidden
        and encounter.status_of(creature).able
        and not stopped_by(encounter.effects_on(creature))
    ]


def has_magic(sheet: Sheet) -> bool:
    return any(map(sheet.skill, (MAGIC, *MAGICS)))


def casting_warnings(board: Board, who: int, spell: Spell) -> list[str]:
    """Warnings against beginning a spell. They never block it."""
    caster, rules = board[who], board.rules
    found = [f"This stops {caster.name} {caster.work.doing}."] if caster.work else []
    if not is_listed(spell.name, caster.sheet, rules):
        return found
    if spell not in known_spells(caster.sheet, rules):
        found.append(f"{caster.name} does not know {spell.name}.")
    if (level := caster_level(caster.sheet, spell)) < spell.level:
        found.append(f"{spell.name} needs level {spell.level}, and {caster.name} has {level}.")
    if not mana.can_afford(caster, spell, rules):
        left = mana.mana_left(caster, rules)
        found.append(f"{spell.name} costs {spell.mana} mana, and {caster.name} has {left}.")
    if spell.condition and not kind_of(spell.condition, rules).listed:
        found.append(f"{spell.condition} is not in the list of conditions, so it changes no dice.")
    if spell.summons and not foe_named(spell.summons):
        found.append(f"The bestiary has no {spell.summons} to summon.")
    return found


def aiming_warnings(board: Board, who: int, spell: Spell, aim: Aim) -> list[str]:
    """Warnings about a spell's targets or its zone. They never block it."""
    crowded = spell.on_creatures and len(aim.targets) > spell.targets
    found = [f"{spell.name} reaches {spell.targets} at most."] * crowded
    if board.zones and not board.over:
        found += range_warnings(board, who, spell, aim)
    useless = (target for target in aim.targets if not would_affect(board, spell, target))
    return found + [_why_useless(board[target], spell) for target in useless]


def range_warnings(board: Board, who: int, spell: Spell, aim: Aim) -> list[str]:
    """The warnings about an aim that come of distance, in a fight with zones."""
    if spell.strikes:
        return distance_warnings(board, who, aim.targets, as_weapon(board[who].sheet, spell))
    zones = {board[target].zone for target in aim.targets}
    if aim.zone:
        zones.add(zone_named(board.zones, aim.zone))
    found = ["The targets are not all in one zone."] * (len(zones) > 1)
    if any(abs(zone - board[who].zone) > spell.range for zone in zones):
        found.append(f"That is out of range: {spell.name} {reach_words(spell)}.")
    return found


def reach_words(spell: Spell) -> str:
    """Such as "reaches 2 zones"."""
    return f"reaches {plural(spell.reach, 'zone') if spell.reach else 'only the caster’s zone'}"


def _why_useless(target: Creature, spell: Spell) -> str:
    if is_spared(target, spell):
        return f"{target.name} is mindless."
    if target.death and spell.on == "the dead" and has_effect(spell):
        return _SOULS.get(target.death.soul, "{} is dead.").format(target.name)
    return f"{spell.name} would do nothing to {target.name}."
