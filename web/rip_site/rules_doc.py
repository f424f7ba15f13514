"""Writes docs/rules.md from the data files: python -m rip_site.rules_doc > docs/rules.md"""

from itertools import groupby
from typing import Any

from rip_core.rules import Blow, default_rules
from rip_core.rules.house.reference import reference, settings_of

INTRO = """\
# The rules

RIP Table plays two published rule texts:

- **RIP**, 3rd edition, "Game System", by Kalle Marjola (1996): dice, attacks, turns, wounds,
  healing and the soul.
- **WikiRPS**, "Damage", first published on Basilicus: basic, standard and progressive damage.

The figures are theirs and the wording is ours. Neither text is complete, so each rule has a mark:

| Mark | Meaning |
|---|---|
| book | One of the two texts says so. |
| source | Our reading of pages that they lean on. From Marjola's RIP: the equipment list, \
the 3rd edition's cost summary and magic, the 2nd's mana and the 1st's ranges. From his site, \
Syndicate's 1st-edition damage rules. From Basilicus, its checks. |
| house | Our default, where the texts leave a hole. |

An encounter uses one damage model. Tests, attacks, turns, survival, the soul and the clock serve
all four. The numbers and tables below are the defaults, which an encounter's house rules can
change. The last row of a wound or weakness table runs on for ever.

This page is generated from `rip_core/data/`, and a test fails if the two differ. To update it, run
`python -m rip_site.rules_doc > docs/rules.md`."""


def _cell(value: object) -> str:
    if isinstance(value, Blow):
        spike = " (short spike)" if value.short_spike else ""
        rip = f"{value.kind} {value.damage}/{value.penetration}{spike}"
        return f"{rip} or {value.type} {value.dice or f'step {value.step}'}"
    if isinstance(value, tuple):
        return "; ".join(map(_cell, value))
    if isinstance(value, bool):
        return "yes" if value else ""
    return str(value).replace("-", "−") if isinstance(value, int) else str(value)


def _table(rows: tuple[Any, ...]) -> str:
    usual = rows[0]._field_defaults
    fields = [f for f in rows[0]._fields if any(getattr(row, f) != usual.get(f) for row in rows)]
    lines = [[field.replace("_", " ").capitalize() for field in fields], ["---"] * len(fields)]
    for row in rows:
        # The lowest least strength stands for none at all.
        blank = "least_strength" if getattr(row, "least_strength", 0) == -10 else ""
        lines.append(["" if field == blank else _cell(getattr(row, field)) for field in fields])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def page() -> str:
    rules, parts = default_rules(), [INTRO]
    for section, entries in groupby(reference().values(), lambda rule: rule.section):
        parts.append(f"## {section}")
        for rule in entries:
            parts.append(f"**{rule.title}** [{rule.mark}]. {rule.wording(rules)}")
            if rule.id in ("weapons", "hazards"):
                parts.append("A blow gives RIP's damage/penetration, then WikiRPS's type and step.")
            values = (getattr(rules, setting.name) for setting in settings_of(rule.id))
            parts += (_table(rows) for rows in values if isinstance(rows, tuple))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(page(), end="")
