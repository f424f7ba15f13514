"""Tells the GM which places have just been wounded, so that a blow there would be worse."""

from rip_core.damage import MODELS
from rip_core.fight import Creature, Encounter
from rip_core.rules.terms import Place


def hit_again_notes(encounter: Encounter, target: Creature) -> dict[Place, str]:
    """A few words for each such place, as "Hit again: 1 worse"."""
    model = MODELS[encounter.model]
    fresh = model.fresh_wounds(target.body, target.sheet, encounter.rules, encounter.now)
    return {place: f"Hit again: {wounds} worse" for place, wounds in fresh.items()}
