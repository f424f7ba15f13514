"""Weapons, armour and hazards. Each carries its figures for every damage model."""

from typing import Annotated, Literal, NamedTuple

from rip_core.rules.names import name_key
from rip_core.rules.records import Length, Within
from rip_core.rules.terms import (
    DamageStep,
    DamageType,
    Figure,
    Kind,
    Label,
    Level,
    Name,
    OptionalDice,
    Places,
)


class Blow(NamedTuple):
    """One way to do harm. `type`, `step` and `dice` are for WikiRPS, and the rest for RIP."""

    kind: Kind = "blunt"
    damage: Figure = 0
    penetration: Figure = 0
    type: DamageType = "bash"
    step: DamageStep = 2
    dice: OptionalDice = ""  # rolled in place of the damage step's dice
    short_spike: bool = False


class Rider(NamedTuple):
    """What comes with a wound, unless the victim passes the test."""

    kind: Literal["poison", "disease", "condition"]
    name: Name
    strength: Annotated[int, Within(1, 60)] = 3  # of a poison or disease; a WikiRPS damage step
    test: Label = ""  # a skill or attribute


class Weapon(NamedTuple):
    name: Name
    blows: Annotated[tuple[Blow, ...], Length(4, 1)] = (Blow(),)
    skill: Name = "melee"
    ranged: bool = False
    load_turns: Annotated[int, Within(0, 20)] = 0
    least_strength: Level = -10
    parries: bool = True
    small: bool = False
    two_hands: bool = False
    ignores_shields: bool = False
    spell: bool = False  # a bolt that was stored before the spellbook, or a spell as it strikes
    poison: Label = ""  # what it is coated with
    poison_strength: Figure = 0
    spends: Label = ""  # the counter that each attack takes one from
    per_turn: Annotated[int, Within(0, 8)] = 0  # its attacks in a turn of several
    needs: Places = ()  # it is lost with these places
    rider: Rider | None = None
    listed: Label = ""  # the id of its row in the house list; see `lists.py`
    range: Figure = 0  # in zones; 0 takes it from the house rules


class Power(NamedTuple):
    """A breath, a gaze or a grenade. It does a harm, sets a condition, or both."""

    name: Name
    blow: Blow | None = None
    condition: Label = ""
    targets: Annotated[int, Within(1, 20)] = 1
    skill: Label = ""  # with one, it must hit each target as a ranged attack
    avoid: Label = ""  # "dodge", or a skill or attribute to test
    recharge: Figure = 0  # rounds until it is ready again
    spends: Label = ""  # a counter
    needs: Places = ()
    rider: Rider | None = None

    @property
    def dodged(self) -> bool:
        return name_key(self.avoid) == "dodge"


class Armour(NamedTuple):
    name: Name
    covers: Places = ("torso", "vitals", "left arm", "right arm")
    stop: Figure = 0
    padding: Figure = 0
    reduction: Figure = 0
    metal: bool = False
    weak_only: bool = False  # its stop holds only against weak attacks
    listed: Label = ""  # as a weapon's


class Hazard(NamedTuple):
    name: Name
    blow: Blow


def is_modern(item: Weapon | Armour | Hazard) -> bool:
    """Whether it is a gun, a gunshot or the vest that stops one."""
    if isinstance(item, Armour):
        return item.listed == "Vest"
    blows = item.blows if isinstance(item, Weapon) else (item.blow,)
    return any(blow.kind == "firearm" for blow in blows)
