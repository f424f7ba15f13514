"""The ways to begin a campaign. The caller makes up an id that no other device will."""

import json
import pkgutil
from collections.abc import Iterable
from functools import cache

from rip_core.campaign import recording
from rip_core.campaign.commands import AddScenes
from rip_core.campaign.merging import stamped
from rip_core.campaign.records import Campaign, Scene
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply, new_encounter
from rip_core.fight.commands import AddCreatures, Restart
from rip_core.heroes import ready_hero
from rip_core.rules import Rules, Sheet, default_rules
from rip_core.rules.records import data_file, read, write
from rip_core.rules.terms import Code, ModelId
from rip_core.rules.things import HERBS, RATIONS, with_count


def new_campaign(
    campaign: str,
    name: str,
    model: ModelId = "rip",
    rules: Rules | None = None,
    party: Iterable[Sheet] = (),
) -> Campaign:
    """A campaign with this party and no fights. `campaign` is its id."""
    table = new_encounter(name, model, rules)
    table = table._replace(counters=with_count((), HERBS, table.rules.starting_herbs or None))
    for sheet in party:
        table, _ = apply(table, AddCreatures(sheet._replace(side="party")), Answers())
    return campaign_from(table, campaign)


def campaign_from(encounter: Encounter, campaign: str) -> Campaign:
    """A one-off encounter as a campaign's table. If it has foes, its fight is on."""
    fighting = any(creature.sheet.side == "foes" for creature in encounter.creatures)
    table = encounter if fighting else recording.at_rest(encounter)
    play = recording.first_play(table, "fight" if fighting else "rest")
    if fighting and table.begun:  # the journal tells the whole fight, from its set-up
        set_up, _ = apply(table, Restart(as_set_up=True), Answers())
        began = recording.standings(play._replace(table=set_up))
        play = play._replace(began=began, entry=play.entry._replace(start=set_up.now))
    return stamped(Campaign(read(campaign, Code), encounter.name, play))


def sample_campaign(campaign: str, model: ModelId = "rip", rules: Rules | None = None) -> Campaign:
    """Four ready heroes, and an adventure for one evening."""
    data, scenes = data_file("samples")["campaign"], _sample_scenes()
    heroes = (
        ready_hero(calling, rules or default_rules())._replace(name=name)
        for name, calling in data["heroes"].items()
    )
    start = new_campaign(campaign, scenes[0].adventure, model, rules, heroes)
    pack = with_count(start.table.counters, RATIONS, data["rations"])
    start = start.with_table(start.table._replace(counters=pack))
    return stamped(AddScenes(scenes).run(start, Answers())[0])


@cache
def _sample_scenes() -> tuple[Scene, ...]:
    """The scenes of `adventure.md`, as `rip_site.sample_adventure` has read them."""
    rules, scenes = write(default_rules()), []
    for data in json.loads(pkgutil.get_data("rip_core", "data/adventure.json") or b""):
        scene = read(data | {"foes": data["foes"] | {"rules": rules}}, Scene)
        scenes.append(scene._replace(foes=scene.foes._replace(rules=default_rules())))
    return tuple(scenes)
