"""The campaign that most tests play: RIP's sample heroes, and three fights from easy to deadly."""

import tomllib
from functools import cache
from pathlib import Path

from rip_core.campaign import new_campaign, prepared, stamped
from rip_core.campaign.records import added
from rip_core.fight.samples import sample, with_creatures
from rip_core.rules.things import HERBS, Thing

FIGHTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["fights"]


@cache  # a campaign is frozen, so tests can share one
def salt_road(campaign, model="rip", rules=None):
    heroes = (c.sheet for c in sample().creatures if c.sheet.side == "party")
    road = new_campaign(campaign, "The Salt Road", model, rules, heroes)
    road = road.with_table(road.table._replace(counters=(Thing(HERBS, 20),)))
    for entry in FIGHTS:
        foes = with_creatures(prepared.empty_like(road.table, entry["name"]), entry["creatures"])
        fight = prepared.prepared_from(foes, entry["id"]).with_notes(entry["notes"])
        road = road._replace(scenes=added(road.scenes, fight))
    return stamped(road)


def open_salt_road(tab, model="rip"):
    """Start it in a tab."""
    repository = tab.session.repository
    road = salt_road(repository.store.new_id(), model, repository.new_game_rules())
    tab.session.play(repository.add_campaign(road))
    tab.send("go?to=party")
    return tab
