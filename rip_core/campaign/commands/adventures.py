"""Commands that bring in several scenes: an adventure, or another copy of one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import Annotated, Literal, NamedTuple

from rip_core.campaign import prepared, recording
from rip_core.campaign.commands.preparing import placed
from rip_core.campaign.commands.results import Result, news
from rip_core.campaign.records import (
    MAX_EARLIER,
    Campaign,
    Scene,
    digest,
    replaced,
)
from rip_core.campaign.travelling import Traveller, rules_with, with_conditions
from rip_core.dice import Dice
from rip_core.fight import Creature, Encounter, Zone
from rip_core.fight import commands as at_table
from rip_core.rules import Rules, Sheet, default_rules
from rip_core.rules.consistency import check_distinct
from rip_core.rules.events import Event
from rip_core.rules.records import BaseCommand, Length

MAX_SCENES = 200  # in one adventure
Scenes = Annotated[tuple[Scene, ...], Length(MAX_SCENES, 1)]
Fate = Literal["new", "updated", "same", "played", "edited", "older", "removed"]
_FATE_WORDS: dict[Fate, str] = {
    "new": "added",
    "updated": "updated",
    "played": "kept as played",
    "edited": "kept as edited",
    "older": "kept as newer",
    "removed": "left out as deleted",
}
TAKEN_ANYWAY: dict[Fate, Fate] = {"older": "updated", "removed": "new"}
_OF_THIS_CAMPAIGN = ("id", "number", "moves", "sitting_out", "heroes")


class Arrival(NamedTuple):
    """What would become of one scene of an adventure. Only "new" and "updated" change anything."""

    scene: Scene
    fate: Fate
    here: Scene | None = None  # the campaign's own copy


def arrivals(campaign: Campaign, scenes: Sequence[Scene]) -> list[Arrival]:
    """Match scenes with the campaign's own: by id, or else by name within the same adventure.

    A deleted scene stays out, unless none of the others is here either.
    """
    own = {scene.id: scene for scene in campaign.scenes}
    matches = [own.pop(scene.id, None) for scene in scenes]
    by_name: defaultdict[tuple[str, str], list[Scene]] = defaultdict(list)
    for scene in reversed(own.values()):
        by_name[scene.title].append(scene)
    for at, scene in enumerate(scenes):
        if not matches[at] and by_name[scene.title]:
            matches[at] = by_name[scene.title].pop()
    traces = campaign.removed if any(matches) else ()
    removed = {key for trace in traces for key in (trace.scene, trace.title)}
    found = []
    for scene, here in zip(scenes, matches, strict=True):
        if here:
            found.append(Arrival(scene, _fate(campaign, scene, here), here))
        else:
            was_here = scene.id in removed or digest(*scene.title) in removed
            found.append(Arrival(scene, "removed" if was_here else "new"))
    return found


def _fate(campaign: Campaign, scene: Scene, here: Scene) -> Fate:
    if _content(scene, campaign.table) == _content(here, campaign.table):
        return "same"
    if campaign.times_played(here.id):
        return "played"
    if here.edited:
        return "edited"
    return "older" if _is_older(scene, here) else "updated"


def _is_older(scene: Scene, here: Scene) -> bool:
    """Markdown has no revision, so it is known to be older only if it has been here before."""
    if scene.revision not in (0, here.revision):
        return scene.revision < here.revision
    return bool(here.earlier) and _digest_of(scene) in here.earlier


def _content(scene: Scene, table: Encounter) -> Scene:
    """A scene as it would play at this table, for comparing."""
    foes = prepared.adapted(scene.foes, table)
    return prepared.for_any_party(scene)._replace(id="", foes=foes, revision=0)


def _digest_of(scene: Scene) -> str:
    """A digest that outlasts any change to the campaign's clock, model or rules."""
    return _content(scene, Encounter("", default_rules())).fingerprint


class AddScenes(BaseCommand):
    """Add an adventure's scenes, with any spells and conditions of its own that they need.

    A scene that is here already is updated, unless it has been played or edited. An older copy of
    a scene, or one that the GM has deleted, is taken only with `anyway`.
    """

    scenes: Scenes
    anyway: bool = False

    def run(self, campaign: Campaign, dice: Dice) -> Result:
        check_distinct([scene.id for scene in self.scenes], "scenes[{}].id")
        plan = arrivals(campaign, self.scenes)
        if self.anyway:
            plan = [a._replace(fate=TAKEN_ANYWAY.get(a.fate, a.fate)) for a in plan]
        after, of_rules = with_rules_for(campaign, plan, dice)
        after = after._replace(scenes=_merged(campaign.scenes, plan))
        counts = Counter(arrival.fate for arrival in plan)
        told = (f"{counts[fate]} {word}" for fate, word in _FATE_WORDS.items() if counts[fate])
        return after, (news(after, "scenes arrived", ", ".join(told)), *of_rules)


def with_rules_for(campaign: Campaign, plan: Sequence[Arrival], dice: Dice) -> Result:
    """The campaign with any spells and conditions added that the scenes need."""
    table, events = campaign.table, tuple[Event, ...]()
    if (rules := rules_for(plan, table.rules)) != table.rules:
        table, events = at_table.apply(table, at_table.SetRules(rules), dice)
    return recording.after_writing(campaign, table), events


def _merged(scenes: tuple[Scene, ...], plan: list[Arrival]) -> tuple[Scene, ...]:
    """The scenes, with each new one after the scene that it follows in its adventure."""
    ids = [scene.id for scene in scenes]
    position = min((ids.index(here.id) for _, _, here in plan if here), default=len(ids))
    for scene, fate, here in plan:
        if fate == "new":
            new = prepared.for_any_party(scene)._replace(revision=scene.revision or 1)
            scenes = placed(scenes, new, position)
            position += 1
        elif here:
            position = [each.id for each in scenes].index(here.id) + 1
            if fate == "updated":
                scenes = replaced(scenes, _updated(scenes[position - 1], scene))
    return scenes


def _updated(here: Scene, scene: Scene) -> Scene:
    earlier = () if _is_older(scene, here) else (*here.earlier, _digest_of(here))
    return prepared.for_any_party(scene)._replace(
        revision=scene.revision or here.revision + 1,
        earlier=earlier[-MAX_EARLIER:],
        **{field: getattr(here, field) for field in _OF_THIS_CAMPAIGN},
    )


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
