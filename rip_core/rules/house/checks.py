"""Checks that changed house rules still make a playable game."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from rip_core.rules.records import Refusal, checked
from rip_core.rules.rulebook import Rules, default_rules
from rip_core.rules.tables import WeaknessRow, WoundRow

WOUND_TABLES = ("piercing", "burning", "firearm", "cutting", "blunt", "short_spikes")
# These have one row for each face, severity, step or type, named in the first column.
FIXED_TABLES = (
    "places", "burn_cover", "effects", "healing", "steps", "types", "attribute_costs",
    "skill_costs",
)  # fmt: skip
NAMED_TABLES = (
    "condition_list", "medicine", "weapons", "armour", "hazards", "spells", "ranges", "skill_list",
)  # fmt: skip


def playable(rules: Rules) -> Rules:
    """Check the rules and return them, or raise a `Refusal` that names the setting at fault."""
    rules = checked(rules)
    check_tables(rules)
    return rules


def check_tables(rules: Rules) -> None:
    for name in (*WOUND_TABLES, "weakness"):
        _check_bands(name, getattr(rules, name))
    for name in WOUND_TABLES:
        for row in getattr(rules, name):
            if row.least_bleed > row.most_bleed:
                raise Refusal(f"has a least bleed above the most, in the row from {row.low}", name)
    for name in FIXED_TABLES:
        wanted = _keys(getattr(default_rules(), name))
        if _keys(getattr(rules, name)) != wanted:
            raise Refusal(f"needs one row each for {', '.join(wanted)}, in that order", name)
    for name in NAMED_TABLES:
        [(key, count)] = Counter(_keys(getattr(rules, name))).most_common(1) or [("", 0)]
        if count > 1:
            raise Refusal(f"has {count} rows named “{key}”", name)
    for lower, upper in pairwise(rules.conditions):
        if upper.percent <= lower.percent:
            raise Refusal(f"“{upper.name}” must start above “{lower.name}”", "conditions")
    if rules.conditions[0].percent:
        raise Refusal("has a gap: the first row must start at 0", "conditions")


def _keys(rows: Iterable[tuple[Any, ...]]) -> list[str]:
    return [str(row[0]).lower() for row in rows]


def _check_bands(name: str, rows: Sequence[WoundRow | WeaknessRow]) -> None:
    covered = 0
    for row in rows:
        if row.low > row.high:
            raise Refusal(f"has a row that runs backwards, from {row.low} to {row.high}", name)
        if row.low > covered + 1:
            raise Refusal(f"has a gap: no row covers {covered + 1}", name)
        if row.low <= covered:
            raise Refusal(f"has an overlap: two rows cover {row.low}", name)
        covered = row.high
