"""The ways in which a hero can grow next, and what each would cost."""

from collections.abc import Iterable
from typing import NamedTuple

from rip_core.heroes.budget import cautions, points, points_left
from rip_core.heroes.levels import Rating, rating, ratings, with_level
from rip_core.rules import Rules, Sheet


class Step(NamedTuple):
    """One attribute or skill, raised by a level."""

    rating: Rating  # as it would be
    sheet: Sheet  # likewise
    cost: float
    affordable: bool
    cautions: tuple[str, ...]  # those that it would add

    @property
    def is_legal(self) -> bool:
        return self.affordable and not self.cautions


def step_up(sheet: Sheet, name: str, rules: Rules) -> Step:
    """What raising one attribute or skill by a level would give and cost."""
    return _steps(sheet, [rating(sheet, name, rules)], rules)[0]


def _steps(sheet: Sheet, raised: Iterable[Rating], rules: Rules) -> list[Step]:
    spent, left, already = points(sheet, rules), points_left(sheet, rules), cautions(sheet, rules)
    steps = []
    for each in raised:
        grown = with_level(sheet, each.name, each.level + 1, rules)
        cost = points(grown, rules) - spent
        added = tuple(caution for caution in cautions(grown, rules) if caution not in already)
        steps.append(Step(rating(grown, each.name, rules), grown, cost, cost <= left, added))
    return steps


def next_steps(sheet: Sheet, rules: Rules) -> list[Step]:
    """A step for everything that the sheet or the skill list has, up to the cost tables' ends."""
    top_attribute, top_skill = rules.attribute_costs[-1].level, rules.skill_costs[-1].level
    below_the_top = (
        each
        for each in ratings(sheet, rules)
        if each.level < (top_attribute if each.is_attribute else top_skill)
    )
    return _steps(sheet, below_the_top, rules)
