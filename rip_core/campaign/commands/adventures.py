"""Commands that bring in several scenes: an adventure, a newer copy of one, or the GM's text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import Annotated, Literal, NamedTuple

from rip_core.campaign import prepared, recording
from rip_core.campaign.commands.preparing import placed
from rip_core.campaign.commands.results import Result, news
from rip_core.campaign.records import (
    Campaign,
    Scene,
    replaced,
)
from rip_core.campaign.travelling import Traveller, rules_with, with_conditions
from rip_core.dice import Dice
from rip_core.fight import Creature, Encounter, Zone
from rip_core.fight import commands as at_table
from rip_core.rules import Rules, Sheet
from rip_core.rules.consistency import check_distinct
from rip_core.rules.events import Event
from rip_core.rules.names import name_key
from rip_core.rules.records import BaseCommand, Length

MAX_SCENES = 200  # in one adventure
Scenes = Annotated[tuple[Scene, ...], Length(MAX_SCENES, 1)]
Fate = Literal["new", "updated", "same", "played", "edited"]
_FATE_WORDS: dict[Fate, str] = {
    "new": "added",
    "updated": "updated",
    "played": "kept as played",
    "edited": "kept as edited",
}


class Arrival(NamedTuple):
    """What would become of one scene of an adventure. Only "new" and "updated" change anything."""

    scene: Scene
    fate: Fate
    here: Scene | None = None  # the campaign's own copy


def arrivals(campaign: Campaign, scenes: Sequence[Scene]) -> list[Arrival]:
    """Match scenes with the campaign's own: by id, or else by name within the same adventure."""
    own = {scene.id: scene for scene in campaign.scenes}
    matches = [own.pop(scene.id, None) for scene in scenes]
    by_name: defaultdict[tuple[str, str], list[Scene]] = defaultdict(list)
    for scene in reversed(own.values()):
        by_name[_title(scene)].append(scene)
    found = []
    for scene, by_id in zip(scenes, matches, strict=True):
        namesakes = by_name[_title(scene)]
        here = by_id or (namesakes.pop() if namesakes else None)
        found.append(Arrival(scene, _fate(campaign, scene, here), here))
    return found


def _title(scene: Scene) -> tuple[str, str]:
    return name_key(scene.adventure), name_key(scene.name)


def _fate(campaign: Campaign, scene: Scene, here: Scene | None) -> Fate:
    if here is None:
        return "new"
    if _content(scene, campaign.table) == _content(here, campaign.table):
        return "same"
    if campaign.times_played(here.id):
        return "played"
    return "edited" if here.edited else "updated"


def _content(scene: Scene, table: Encounter) -> Scene:
    """A scene as it would play at this table, for comparing."""
    foes = prepared.adapted(scene.foes, table)
    return prepared.for_any_party(scene)._replace(id="", foes=foes)


class AddScenes(BaseCommand):
    """Add an adventure's scenes, with any spells and conditions of its own that they need.

    A scene that is here already is updated, unless it has been played or edited. With `own`, these
    are the GM's own edits, which replace it all the same.
    """

    scenes: Scenes
    own: bool = False

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        check_distinct([scene.id for scene in self.scenes], "scenes[{}].id")
        plan = arrivals(campaign, self.scenes)
        if self.own:
            plan = [a if a.fate in ("new", "same") else a._replace(fate="updated") for a in plan]
        table, of_rules = campaign.table, tuple[Event, ...]()
        if (rules := rules_for(plan, table.rules)) != table.rules:
            table, of_rules = at_table.apply(table, at_table.SetRules(rules), dice)
        after = recording.after_writing(campaign, table)
        after = after._replace(scenes=self._merged(campaign.scenes, plan))
        counts = Counter(arrival.fate for arrival in plan)
        told = (f"{counts[fate]} {word}" for fate, word in _FATE_WORDS.items() if counts[fate])
        return after, (news(after, "scenes arrived", ", ".join(told)), *of_rules)

    def _merged(self, scenes: tuple[Scene, ...], plan: list[Arrival]) -> tuple[Scene, ...]:
        """The scenes, with each new one after the scene that it follows in its adventure."""
        ids = [scene.id for scene in scenes]
        position = min((ids.index(here.id) for _, _, here in plan if here), default=len(ids))
        for scene, fate, here in plan:
            new = prepared.for_any_party(scene)._replace(edited=self.own)
            if here is None:
                scenes = placed(scenes, new, position)
                position += 1
                continue
            position = [each.id for each in scenes].index(here.id) + 1
            if fate == "updated":
                kept = {field: getattr(scenes[position - 1], field) for field in _OF_THIS_CAMPAIGN}
                scenes = replaced(scenes, new._replace(**kept))
        return scenes


_OF_THIS_CAMPAIGN = ("id", "number", "sitting_out", "heroes")


def rules_for(plan: Sequence[Arrival], rules: Rules) -> Rules:
    """The rules with the spells and conditions that the new and the updated scenes need."""
    taken = (arrival.scene for arrival in plan if arrival.fate in ("new", "updated"))
    return reduce(_rules_with, taken, rules)


def _rules_with(rules: Rules, scene: Scene) -> Rules:
    """The rules with what a scene's people, treasure and traps need of its own rules."""
    foes = scene.foes
    holders: tuple[Zone | Creature, ...] = (*foes.zones, *foes.creatures)
    held = (*foes.circumstances, *(c for each in holders for c in each.conditions))
    riders = (trap.rider for trap in scene.traps if trap.rider and trap.rider.kind == "condition")
    sheets = dict.fromkeys(c.sheet_with_pack._replace(name="") for c in foes.creatures)
    for sheet in (*sheets, Sheet("", counters=foes.treasure)):
        rules = rules_with(Traveller(sheet, foes.rules.spells, foes.rules.condition_list), rules)
    names = [*(condition.name for condition in held), *(rider.name for rider in riders)]
    return with_conditions(rules, names, foes.rules.condition_list)
