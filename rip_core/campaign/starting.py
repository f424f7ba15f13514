"""The ways to begin a campaign. The caller makes up an id that no other device will."""

from collections.abc import Iterable

from rip_core.campaign import prepared, recording
from rip_core.campaign.merging import stamped
from rip_core.campaign.records import Campaign, added
from rip_core.dice import Answers
from rip_core.fight import Encounter, apply, new_encounter, sample
from rip_core.fight.commands import AddCreatures, Restart
from rip_core.fight.samples import with_creatures
from rip_core.rules import Rules, Sheet
from rip_core.rules.records import data_file, read
from rip_core.rules.terms import Code, ModelId
from rip_core.rules.things import HERBS, Thing, with_count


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
    """The four sample heroes, and three fights from easy to deadly."""
    data = data_file("samples")["campaign"]
    heroes = (c.sheet for c in sample().creatures if c.sheet.side == "party")
    start = new_campaign(campaign, data["name"], model, rules, heroes)
    start = start.with_table(start.table._replace(counters=(Thing(HERBS, data["herbs"]),)))
    for entry in data["fights"]:
        foes = with_creatures(prepared.empty_like(start.table, entry["name"]), entry["creatures"])
        fight = prepared.prepared_from(foes, entry["id"]).with_notes(entry["notes"])
        start = start._replace(scenes=added(start.scenes, fight))
    return stamped(start)
