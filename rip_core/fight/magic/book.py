"""Finds a creature's spells, and the skill that it casts them with."""

from rip_core.fight.state.encounter import UNNAMED_SPELL, Creature
from rip_core.rules import Power, Rider, Rules, Sheet, Spell, Weapon
from rip_core.rules.names import name_key

MAGIC = "magic"  # the skill


def known_spells(sheet: Sheet, rules: Rules) -> tuple[Spell, ...]:
    """The spells that a sheet lists, after any that it was stored with as weapons."""
    names = (*(weapon.name for weapon in sheet.weapons if weapon.spell), *sheet.spells)
    return tuple(dict.fromkeys(spell_named(name, sheet, rules) for name in names))


def spell_named(name: str, sheet: Sheet, rules: Rules) -> Spell:
    """What a sheet casts under this name. An unlisted spell is free, and has no effect by rule."""
    listed = rules.spell(name)
    if stored := _stored_weapon(name, sheet):
        like = listed or Spell(name, "elemental")
        return Spell(stored.name, like.magic, 1, like.mana, like.text, blow=stored.blows[0])
    return listed or Spell(name or UNNAMED_SPELL, mana=0, on="nobody")


def is_listed(name: str, sheet: Sheet, rules: Rules) -> bool:
    """Whether the rules know what the spell of this name does."""
    return bool(rules.spell(name) or _stored_weapon(name, sheet))


def _stored_weapon(name: str, sheet: Sheet) -> Weapon | None:
    for weapon in sheet.weapons:
        if weapon.spell and name_key(weapon.name) == name_key(name):
            return weapon
    return None


def ready_spell(creature: Creature, rules: Rules) -> Spell | None:
    """The spell that a creature has finished casting, and has yet to release."""
    if not creature.spell:
        return None
    at = creature.spell_to_aim
    name = creature.spell if at is None else creature.sheet.weapons[at].name
    return spell_named(name, creature.sheet, rules)


def ready_strike(creature: Creature, rules: Rules) -> Weapon | None:
    """A creature's ready spell as a weapon, if that spell is a ranged attack."""
    spell = ready_spell(creature, rules)
    return as_weapon(creature.sheet, spell) if spell and spell.strikes else None


def as_weapon(sheet: Sheet, spell: Spell) -> Weapon:
    """The weapon that a spell which strikes counts as. Its condition comes with a wound."""
    return _stored_weapon(spell.name, sheet) or Weapon(
        spell.name,
        (spell.blow,) if spell.blow else Weapon._field_defaults["blows"],
        casting_skill(sheet, spell),
        ranged=True,
        parries=False,
        spell=True,
        rider=Rider("condition", spell.condition) if spell.condition else None,
        range=spell.reach,
    )


def as_power(spell: Spell) -> Power:
    """The power that a spell which is resisted counts as, for its targets' rolls."""
    return Power(spell.name, avoid=spell.avoid)


def casting_skill(sheet: Sheet, spell: Spell) -> str:
    """The skill named after the spell's magic, or else magic. Of several, the lowest."""
    return min((magic if sheet.skill(magic) else MAGIC for magic in spell.magics), key=sheet.skill)


def caster_level(sheet: Sheet, spell: Spell) -> int:
    return sheet.skill(casting_skill(sheet, spell))
