"""What has changed between editions of the default rules, and moving a game to the latest."""

from typing import Any

from rip_core.rules.names import name_key
from rip_core.rules.records import data_file
from rip_core.rules.rulebook import EDITION, Rules, default_rules, former_bolts


def changes_in(rules: Rules) -> dict[str, Any]:
    """The settings and tables that differ from their edition's defaults, by name."""
    usual = rules.usual._asdict()
    return {name: value for name, value in rules._asdict().items() if value != usual[name]}


def with_new_defaults(rules: Rules) -> Rules:
    """The rules in the latest edition. What the GM has changed stays, and lists gain new rows."""
    if rules.edition == EDITION:
        return rules
    own, latest = changes_in(rules), default_rules()._asdict()
    for name, added in data_file("edition-3")["add"].items():
        if name in own:
            has = {key for row in own[name] for key in (name_key(row.name), name_key(row.listed))}
            own[name] += tuple(
                r for r in latest[name][-len(added) :] if name_key(r.name) not in has
            )
    if "weapons" in own:
        weapons = tuple(row for row in own["weapons"] if row not in former_bolts().values())
        own["weapons"] = weapons or latest["weapons"]
    return default_rules()._replace(**own)
