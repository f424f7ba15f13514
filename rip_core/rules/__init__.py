"""What the rules are made of: tables, house numbers, equipment and character sheets."""

from rip_core.rules.equipment import Armour, Blow, Hazard, Weapon
from rip_core.rules.records import Refusal
from rip_core.rules.rulebook import EDITION, Rules, default_rules
from rip_core.rules.sheet import Attribute, Resistance, Sheet, Skill
from rip_core.rules.terms import DAY, HOUR, MINUTE, YEAR

__all__ = [
    "DAY",
    "EDITION",
    "HOUR",
    "MINUTE",
    "YEAR",
    "Armour",
    "Attribute",
    "Blow",
    "Hazard",
    "Refusal",
    "Resistance",
    "Rules",
    "Sheet",
    "Skill",
    "Weapon",
    "default_rules",
]
