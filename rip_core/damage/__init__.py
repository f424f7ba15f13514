"""The four damage models. Turn, attack and clock code see them only as a `Model`."""

from typing import Any

from rip_core.damage.capacity import PROGRESSIVE, Capacities
from rip_core.damage.capacity.overrides import Override as CapacitiesOverride
from rip_core.damage.capacity.overrides import RepairArmour, SetPart, SetShock
from rip_core.damage.injury import BASIC, STANDARD, Injuries
from rip_core.damage.injury.harm import SetInjury
from rip_core.damage.model import Model
from rip_core.damage.wounds import RIP, Wounds
from rip_core.damage.wounds.overrides import Override as WoundsOverride
from rip_core.damage.wounds.overrides import (
    RemoveScar,
    RemoveWound,
    RestoreLimb,
    SetAffliction,
    SetBlood,
    SetWound,
)
from rip_core.messages import COMMON, combined
from rip_core.rules.records import tag_by_class
from rip_core.rules.terms import ModelId

Body = Wounds | Injuries | Capacities
tag_by_class(Body)
Override = WoundsOverride | SetInjury | CapacitiesOverride
MODELS: dict[ModelId, Model[Any]] = {
    "rip": RIP,
    "basic": BASIC,
    "standard": STANDARD,
    "progressive": PROGRESSIVE,
}
# Two models may be variants that share their messages.
_OWN_MESSAGES = {id(model.messages): model.messages for model in MODELS.values()}
MESSAGES = combined(COMMON, *_OWN_MESSAGES.values())

__all__ = [
    "MESSAGES", "MODELS", "Body", "Capacities", "Injuries", "Model", "Override", "RemoveScar",
    "RemoveWound", "RepairArmour", "RestoreLimb", "SetAffliction", "SetBlood", "SetInjury",
    "SetPart", "SetShock", "SetWound", "Wounds",
]  # fmt: skip
