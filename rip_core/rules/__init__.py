"""What the rules are made of: tables, house numbers, equipment and character sheets."""

from rip_core.rules.bodies import BODY_PLANS, BodyPlan
from rip_core.rules.equipment import Armour, Blow, Hazard, Power, Rider, Weapon
from rip_core.rules.records import Refusal
from rip_core.rules.rulebook import EDITION, Rules, default_rules
from rip_core.rules.sheet import Attribute, Resistance, Sheet, Skill
from rip_core.rules.spells import MAGICS, Spell
from rip_core.rules.terms import DAY, HOUR, MINUTE, YEAR
from rip_core.rules.things import Thing
from rip_core.rules.traits import Traits

__all__ = [
    "BODY_PLANS",
    "DAY",
    "EDITION",
    "HOUR",
    "MAGICS",
    "MINUTE",
    "YEAR",
    "Armour",
    "Attribute",
    "Blow",
    "BodyPlan",
    "Hazard",
    "Power",
    "Refusal",
    "Resistance",
    "Rider",
    "Rules",
    "Sheet",
    "Skill",
    "Spell",
    "Thing",
    "Traits",
    "Weapon",
    "default_rules",
]
