"""What a sheet costs in points, and the warnings for a hero who breaks the rules of making one."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rip_core.heroes.levels import Rating, ratings, skill_kind
from rip_core.rules import Rules, Sheet, Skill, default_rules
from rip_core.rules.names import name_key, row_named
from rip_core.rules.spells import MAGICS
from rip_core.rules.wording import in_points, plural


def points(sheet: Sheet, rules: Rules | None = None) -> float:
    """What a sheet's attributes and skills cost, in whole or half points."""
    rules = rules or default_rules()
    for_magic = rules.magic_cost if any(map(sheet.skill, ("magic", *MAGICS))) else 0
    return for_magic + sum(_cost(sheet, each, rules) for each in ratings(sheet, rules))


def points_left(sheet: Sheet, rules: Rules) -> float:
    """The points that a hero has to spend. It is negative for one who is over the budget."""
    return rules.hero_points + sheet.earned - points(sheet, rules)


def _cost(sheet: Sheet, rating: Rating, rules: Rules) -> float:
    costs: list[float]
    if rating.is_attribute:
        rows = sorted(rules.attribute_costs, key=lambda row: abs(row.level))
        costs = [row.cost for row in rows if row.level * rating.level > 0]
    elif (kind := skill_kind(_costs_as(sheet, rating.name, rules), rules)) == "secondary":
        costs = [row.secondary_halves / 2 for row in rules.skill_costs]
    else:
        costs = [row.melee if kind == "melee" else row.primary for row in rules.skill_costs]
    return _from_table([0, *costs], abs(rating.level))


def _costs_as(sheet: Sheet, skill: str, rules: Rules) -> str:
    """The skill that an unlisted one stands in for: melee for "sword", or magic for "dark"."""
    if row_named(skill, rules.skill_list):
        return skill
    if name_key(skill) in MAGICS:
        return "magic"
    alone = sheet._replace(skills=(Skill(skill, 1),))
    used = [each for each in (*rules.weapons, *sheet.weapons) if alone.skill(alone.skill_for(each))]
    if not used:
        return skill
    return "ranged" if all(weapon.ranged for weapon in used) else "melee"


def _from_table(costs: Sequence[float], level: int) -> float:
    """The cost of a level. Past the table's end, each level costs what the last one did."""
    if level < len(costs):
        return costs[level]
    return costs[-1] + (level - len(costs) + 1) * (costs[-1] - costs[-2])


def cautions(sheet: Sheet, rules: Rules) -> list[str]:
    """A sentence for each rule of making heroes that the sheet breaks. None of them blocks it."""
    skills = [each for each in ratings(sheet, rules) if not each.is_attribute]
    found = []
    if (left := points_left(sheet, rules)) < 0:
        found.append(f"This is {in_points(-left)} over the budget.")
    if sum(_cost(sheet, skill, rules) for skill in skills) < rules.least_skill_points:
        found.append(f"At least {in_points(rules.least_skill_points)} should go on skills.")
    counts = Counter(skill.level for skill in skills)
    for lower, higher in pairwise(range(1, max(counts, default=0) + 1)):
        if counts[lower] < counts[higher]:
            found.append(f"There are fewer skills at level {lower} than at level {higher}.")
    if len(sheet.spells) > (most := spells_allowed(sheet, rules)):
        found.append(f"Magic {sheet.skill('magic')} allows {plural(most, 'spell')}.")
    return found


def spells_allowed(sheet: Sheet, rules: Rules) -> int:
    return rules.spells_per_level * sheet.skill("magic")
