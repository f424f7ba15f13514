"""What has changed between editions of the default rules, and moving a game to the latest."""

import json
from functools import cache

from rip_core.rules.names import name_key
from rip_core.rules.records import data_file, write
from rip_core.rules.rulebook import EDITION, Rules, default_rules, former_bolts


def with_new_defaults(rules: Rules) -> Rules:
    """The rules in the latest edition. What the GM has changed stays, and lists gain new rows."""
    if rules.edition == EDITION:
        return rules
    usual, latest = rules.usual._asdict(), default_rules()._asdict()
    own = {name: value for name, value in rules._asdict().items() if value != usual[name]}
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


@cache
def _additions_in_json() -> list[str]:
    new, written = data_file("edition-3"), write(default_rules(2))
    settings = [json.dumps({name: written[name]})[1:-1] for name in new if name in written]
    rows = [row for name, added in new["add"].items() for row in written[name][-len(added) :]]
    return [f", {text}" for text in (*settings, *map(json.dumps, rows))]


def without_additions(json_text: str) -> str:
    """JSON without what edition 2 has gained since its release, so that stored checksums match."""
    if f'"edition": {EDITION}' in json_text:  # no earlier release has a checksum of it
        return json_text
    for addition in _additions_in_json():
        json_text = json_text.replace(addition, "")
    return json_text
