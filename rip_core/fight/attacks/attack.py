"""An attack as the GM orders it. `planning` works out its pools, and `resolving` rolls them."""

from dataclasses import fields
from functools import cached_property, lru_cache
from typing import Annotated, Literal

from rip_core.fight.attacks.exchange import HITS_ON
from rip_core.fight.state.encounter import Choice
from rip_core.rules import Weapon
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import Face, Flips, Label, Level, Place, Who


class Attack(BaseCommand):
    """By default: the acting creature, its weapon in hand, and the target's best defence."""

    target: Who
    attacker: Who = 0
    weapon: Choice | None = None
    blow: Choice | None = None
    defence: Literal["best", "parry", "dodge", "none", "ask"] = "best"  # "ask": once it hits
    flips: Flips = ()  # switches a modifier that applies by rule off, and an optional one on
    dice: Level = 0
    defence_dice: Level = 0
    hits_on: Face = HITS_ON
    aim: Annotated[int, Within(-1, 1)] = 0
    snap: bool = False
    free: bool = False  # does not use the turn
    attacker_notices: bool = False  # these two ask for an awareness test first
    target_notices: bool = False
    through: bool = False  # a parried blow still does some damage
    place: Place | None = None  # aimed at
    subdue: bool = False
    skill: Label = ""  # any skill or attribute, in place of the weapon's
    improvised: Weapon | None = None  # used once, and never put on the sheet

    @cached_property
    def manner(self) -> tuple[object, ...]:
        """The fields that are not at their defaults, less who attacks whom. Part of a cache key."""
        return tuple(
            [
                (name, getattr(self, name))
                for name, usual in _DEFAULTS
                if getattr(self, name) != usual
            ]
        )


_DEFAULTS = [(f.name, f.default) for f in fields(Attack) if f.name not in ("target", "attacker")]
# For rules that make the same attacks again and again: finding one is quicker than making one.
cached_attack = lru_cache(maxsize=1_024)(Attack)
changed_attack = lru_cache(maxsize=1_024)(Attack._replace)
