"""The sample encounters."""

from functools import lru_cache
from typing import Any

from rip_core.dice import Answers
from rip_core.fight.commands import AddCreatures, apply
from rip_core.fight.state.encounter import Encounter, new_encounter
from rip_core.rules import Rules, Sheet, default_rules
from rip_core.rules.records import data_file, read, write
from rip_core.rules.terms import ModelId
from rip_core.rules.things import HERBS, with_count


def _sheet(entry: dict[str, Any]) -> Sheet:
    """A sheet from the data files, which name listed equipment and write levels as tables."""
    rules = default_rules()
    fields = {key: value for key, value in entry.items() if key != "count"}
    for key, listed in (("weapons", rules.weapon), ("armour", rules.piece)):
        items = entry.get(key, ())
        fields[key] = [write(listed(item)) if isinstance(item, str) else item for item in items]
    for key, figure in (("skills", "level"), ("resistances", "points")):
        fields[key] = [{"name": name, figure: n} for name, n in entry.get(key, {}).items()]
    return read(fields, Sheet)


@lru_cache(maxsize=8)
def sample(model: ModelId = "rip", rules: Rules | None = None) -> Encounter:
    """A fight that is ready to play. RIP's is four heroes against six goblins."""
    data = data_file("samples")[model]
    encounter = new_encounter(data["name"], model, rules)
    encounter = encounter._replace(counters=with_count((), HERBS, data.get("herbs")))
    return with_creatures(encounter, data["creatures"])


def with_creatures(encounter: Encounter, entries: list[dict[str, Any]]) -> Encounter:
    """The encounter with creatures added from entries in the data files."""
    for entry in entries:
        add = AddCreatures(_sheet(entry), entry.get("count", 1))
        encounter, _ = apply(encounter, add, Answers())
    return encounter
