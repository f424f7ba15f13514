"""Small encounters, made to order."""

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter
from rip_core.fight.commands import AddCreatures
from rip_core.rules import Sheet, Skill, default_rules

MODELS = ("rip", "basic", "standard", "progressive")


def fighter(name, level=1, weapon="Sword", armour=(), side="foes", **fields):
    """Someone with every skill at one level. The weapon is a record, a listed name or None."""
    rules = default_rules()
    weapons = (rules.weapon(weapon),) if isinstance(weapon, str) else (weapon,) * bool(weapon)
    return Sheet(
        name,
        side,
        skills=tuple(Skill(skill, level) for skill in ("melee", "ranged", "magic", "healing")),
        weapons=weapons,
        armour=tuple(map(rules.piece, armour)),
        **fields,
    )


def hero(*arguments, name="Hero", **fields):
    return fighter(name, *arguments, side="party", **fields)


def foe(*arguments, name="Foe", **fields):
    return fighter(name, *arguments, **fields)


def meet(*sheets, model="rip", **house_rules):
    """An encounter whose creatures have ids 1, 2, 3 and so on, and act in that order."""
    encounter = new_encounter("Test", model, default_rules()._replace(**house_rules))
    for sheet in sheets:
        encounter = after(encounter, AddCreatures(sheet))
    return encounter


def after(encounter, command, dice=None):
    return apply(encounter, command, dice or Answers())[0]
