"""A creature's character sheet: what it is, apart from what has happened to it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Annotated, NamedTuple

from rip_core.rules.bodies import BODY_PLANS, BodyPlan
from rip_core.rules.equipment import Armour, Power, Weapon
from rip_core.rules.names import name_key
from rip_core.rules.records import Length, Within
from rip_core.rules.spells import MAX_KNOWN
from rip_core.rules.terms import BodyPlanId, Figure, Label, Level, Name, Notes, Place, Side
from rip_core.rules.things import Pack
from rip_core.rules.traits import NO_TRAITS, Traits

BASIC_ATTRIBUTES = ("strength", "constitution")  # every sheet has a field for each
AVERAGE_UNLESS_LISTED = ("awareness", "will")
MAX_EARNED = 999
THROW = "throw"
Score = Annotated[int, Within(0, 999)]  # 0 takes the house default


class Skill(NamedTuple):
    name: Name
    level: Annotated[int, Within(0, 10)]


class Attribute(NamedTuple):
    name: Name
    level: Level


class Resistance(NamedTuple):
    name: Name  # a damage type or class
    points: Figure


class Sheet(NamedTuple):
    name: Name
    side: Side = "foes"
    extra: bool = False
    strength: Level = 0
    constitution: Level = 0
    attributes: Annotated[tuple[Attribute, ...], Length(20)] = ()
    skills: Annotated[tuple[Skill, ...], Length(40)] = ()
    weapons: Annotated[tuple[Weapon, ...], Length(12)] = ()
    armour: Annotated[tuple[Armour, ...], Length(12)] = ()
    shield: bool = False
    specialist: bool = False  # at dodging
    unburdened: bool = False
    soul: bool | None = None  # None leaves it to the house rule
    vitality: Score = 0
    health: Score = 0
    will: Score = 0
    resistances: Annotated[tuple[Resistance, ...], Length(20)] = ()
    notes: Notes = ""
    emblem: Label = ""  # left empty, this and the colour are picked when it is drawn
    colour: Label = ""
    calling: Label = ""  # the ready hero that it started from, such as "Mage"
    earned: Annotated[int, Within(0, MAX_EARNED)] = 0  # points from adventures, spent or not
    body_plan: BodyPlanId = "humanoid"
    traits: Traits = NO_TRAITS
    powers: Annotated[tuple[Power, ...], Length(12)] = ()
    counters: Pack = ()  # the things that it starts with
    figure: Label = ""  # how a humanoid is drawn; left empty, a hero's goes by its armour
    spells: Annotated[tuple[Name, ...], Length(MAX_KNOWN)] = ()  # by their names in the spellbook
    mounted: bool = False  # it arrives under the condition Mounted

    @property
    def plan(self) -> BodyPlan:
        return BODY_PLANS[self.body_plan]

    @property
    def weak_spot(self) -> Place | None:
        """Its weak spot, as this body has it."""
        return self.traits.weak_spot and self.plan.nearest(self.traits.weak_spot)

    def skill(self, name: str) -> int:
        """The level of a skill, in any letter case. A skill not listed is 0, unskilled."""
        return _level(self.skills, name)

    def skill_for(self, weapon: Weapon, *, throw_counts: bool = False) -> str:
        """A skill named after the weapon ("bow" for a long bow), or else the weapon's own.

        With `throw_counts`, a thrown weapon takes "throw" where that is higher.
        """
        skill = _named_after(self.skills, weapon.name) or weapon.skill
        is_thrown = throw_counts and weapon.ranged and name_key(weapon.name).startswith(THROW)
        return THROW if is_thrown and self.skill(THROW) > self.skill(skill) else skill

    def attribute(self, name: str) -> int | None:
        """The level of an attribute, or None if there is none of that name."""
        levels = {"strength": self.strength, "constitution": self.constitution}
        for attribute in self.attributes:
            levels[name_key(attribute.name)] = attribute.level
        return levels.get(name_key(name))

    def pool_step(self, name: str, skill: int | None = None, average: Iterable[str] = ()) -> int:
        """An attribute's or a skill's pool step. `skill` replaces the level, as when it is halved.

        Awareness, will and the names in `average` are one die for a sheet that lacks them.
        """
        if (level := self.attribute(name)) is not None:
            return level
        if own := self.skill(name):
            return (own if skill is None else skill) - 1
        return 0 if name_key(name) in map(name_key, chain(AVERAGE_UNLESS_LISTED, average)) else -1


# Every attack looks up several skills by name, and a forecast makes thousands of attacks.
@lru_cache(maxsize=1_024)
def _level(skills: tuple[Skill, ...], name: str) -> int:
    for skill in skills:
        if skill.name == name or name_key(skill.name) == name_key(name):
            return skill.level
    return 0


@lru_cache(maxsize=1_024)
def _named_after(skills: tuple[Skill, ...], weapon: str) -> str:
    # Only the noun counts, or a "Magic sword" would be swung with magic.
    noun = " " + name_key(weapon).partition(",")[0].partition(" of ")[0]
    for skill in skills:
        if noun.endswith(f" {name_key(skill.name)}"):
            return skill.name
    return ""
