"""A sheet's attributes and skills as one list, each with its level and its dice."""

from typing import NamedTuple

from rip_core.rules import Attribute, Rules, Sheet, Skill
from rip_core.rules.names import name_key, row_named
from rip_core.rules.sheet import BASIC_ATTRIBUTES
from rip_core.rules.wording import signed


class Rating(NamedTuple):
    """An attribute or a skill as a sheet has it."""

    name: str
    is_attribute: bool
    level: int
    step: int  # of its pool, before any penalty

    @property
    def level_text(self) -> str:
        return signed(self.level) if self.is_attribute and self.level else str(self.level)

    def __str__(self) -> str:
        return f"{self.name} {self.level_text}"


def skill_kind(name: str, rules: Rules) -> str:
    """What the skill list calls a name. One that it lacks is a secondary skill."""
    row = row_named(name, rules.skill_list)
    return row.kind if row else "secondary"


def rating(sheet: Sheet, name: str, rules: Rules) -> Rating:
    """One attribute or skill. A listed attribute that is written as a skill counts by its step."""
    step = sheet.pool_step(name, average=rules.average_tests())
    if sheet.attribute(name) is not None:
        return Rating(name, is_attribute=True, level=step, step=step)
    if skill_kind(name, rules) == "attribute":
        return Rating(name, is_attribute=True, level=step if sheet.skill(name) else 0, step=step)
    return Rating(name, is_attribute=False, level=sheet.skill(name), step=step)


def ratings(sheet: Sheet, rules: Rules) -> list[Rating]:
    """Everything on the skill list, at level 0 if the sheet lacks it, then the sheet's others."""
    listed = (name for name, _ in (*rules.skill_list, *sheet.attributes, *sheet.skills))
    names = {name_key(name): name for name in (*listed, *BASIC_ATTRIBUTES)}
    return [rating(sheet, name, rules) for name in names.values()]


def with_level(sheet: Sheet, name: str, level: int, rules: Rules) -> Sheet:
    """The sheet with an attribute or a skill at a new level. A skill at 0 is left off."""
    key = name_key(name)
    skills = {name_key(row.name): row for row in sheet.skills}
    attributes = {name_key(row.name): row for row in sheet.attributes}
    if key in BASIC_ATTRIBUTES:
        attributes.pop(key, None)
        sheet = sheet._replace(**{key: level})  # type: ignore[arg-type]
    elif rating(sheet, name, rules).is_attribute:
        skills.pop(key, None)
        attributes[key] = attributes.get(key, Attribute(name, 0))._replace(level=level)
    elif level:
        skills[key] = skills.get(key, Skill(name, 0))._replace(level=level)
    else:
        skills.pop(key, None)
    return sheet._replace(skills=tuple(skills.values()), attributes=tuple(attributes.values()))
