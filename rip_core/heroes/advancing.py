"""The ways in which a hero can grow next, and what each would cost."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rip_core.heroes.budget import cautions, points, points_left
from rip_core.heroes.levels import Rating, rating, ratings, with_level
from rip_core.rules import Rules, Sheet


class Advancement(NamedTuple):
    """One attribute or skill, raised by a level."""

    rating: Rating  # as it would be
    sheet: Sheet  # likewise
    cost: float
    affordable: bool
    cautions: tuple[str, ...]  # those that it would add

    @property
    def is_legal(self) -> bool:
        return self.affordable and not self.cautions


def advancement_in(sheet: Sheet, name: str, rules: Rules) -> Advancement:
    """What raising one attribute or skill by a level would give and cost."""
    return next(_raising(sheet, [rating(sheet, name, rules)], rules))


def advancements(sheet: Sheet, rules: Rules) -> list[Advancement]:
    """One for everything that the sheet or the skill list has, up to the cost tables' ends."""
    top_attribute, top_skill = rules.attribute_costs[-1].level, rules.skill_costs[-1].level
    below_the_top = (
        each
        for each in ratings(sheet, rules)
        if each.level < (top_attribute if each.is_attribute else top_skill)
    )
    return list(_raising(sheet, below_the_top, rules))


def _raising(sheet: Sheet, raised: Iterable[Rating], rules: Rules) -> Iterator[Advancement]:
    spent, left, already = points(sheet, rules), points_left(sheet, rules), cautions(sheet, rules)
    for each in raised:
        grown = with_level(sheet, each.name, each.level + 1, rules)
        cost = points(grown, rules) - spent
        added = tuple(caution for caution in cautions(grown, rules) if caution not in already)
        yield Advancement(rating(grown, each.name, rules), grown, cost, cost <= left, added)
