"""Encounters, and the commands that change them."""

from rip_core.damage.model import Care, Job
from rip_core.fight.attacks.arsenal import ready_in, several_attacks
from rip_core.fight.attacks.own_dice import app_rolls, defence_answers
from rip_core.fight.commands import Command, apply
from rip_core.fight.foes import Foe, bestiary, find_foes, foe_kinds, ready_foes
from rip_core.fight.groups.shared_news import said_once
from rip_core.fight.magic.book import known_spells, ready_spell
from rip_core.fight.magic.casting import counterers
from rip_core.fight.magic.mana import mana_of
from rip_core.fight.mobs import morale_due, pick_member
from rip_core.fight.samples import sample
from rip_core.fight.state.encounter import Creature, Encounter, Zone, new_encounter
from rip_core.fight.turns.paused import Paused
from rip_core.fight.zones.layout import ready_layouts, zones_line
from rip_core.fight.zones.reach import Reach, reaches, run_ends
from rip_core.text.zones import split_zones

__all__ = [
    "Care",
    "Command",
    "Creature",
    "Encounter",
    "Foe",
    "Job",
    "Paused",
    "Reach",
    "Zone",
    "app_rolls",
    "apply",
    "bestiary",
    "counterers",
    "defence_answers",
    "find_foes",
    "foe_kinds",
    "known_spells",
    "mana_of",
    "morale_due",
    "new_encounter",
    "pick_member",
    "reaches",
    "ready_foes",
    "ready_in",
    "ready_layouts",
    "ready_spell",
    "run_ends",
    "said_once",
    "sample",
    "several_attacks",
    "split_zones",
    "zones_line",
]
