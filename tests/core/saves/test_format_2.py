"""What format 2 wrote must always open, and mean the same. Never regenerate these fixtures.

Version 2.0 wrote them all, and `meanings.json` is what `meaning` gave for each in that version.
"""

import json
from pathlib import Path

import pytest

from rip_core.campaign import apply, draft, merge, new_campaign, recap
from rip_core.campaign.commands import AddFight, Rejoin, SwapTable
from rip_core.dice import Answers
from rip_core.saves import from_file, from_link, join_link, read_file, read_link, to_file
from tests.core.saves.meaning import meaning, order

FOLDER = Path(__file__).parents[2] / "fixtures" / "format-2"


def fixture(name):
    return (FOLDER / name).read_text("utf-8")


def meant(name):
    return json.loads(fixture("meanings.json"))[name]


def campaign_in(name):
    return read_file(fixture(name)).campaign


@pytest.mark.parametrize("model", ["rip", "basic", "standard", "progressive"])
def test_an_encounter_opens_from_its_file_and_its_link(model):
    name = f"encounter-{model}.json"
    encounter = from_file(fixture(name))
    assert meaning(encounter) == meant(name)
    assert from_link(fixture(f"link-{model}.txt")) == encounter
    assert from_file(to_file(encounter)) == encounter


def test_the_players_link_opens():
    view = from_link(fixture("players-link.txt"))
    assert [row.name for row in view.rows if row.acting] == ["Goblin 1"]
    assert [tag.text for tag in view.rows[0].tags] == ["Damaged left arm"]
    assert "Goblin 1 parries Brann." in [line.text for line in view.log]


def test_a_campaign_opens_from_its_file_its_link_and_its_qr_codes():
    parts = [read_link(part) for part in fixture("campaign-qr-parts.txt").split()]
    for parcel in (
        read_file(fixture("campaign.json")),
        read_link(fixture("campaign-link.txt")),
        read_link(join_link(parts[::-1])),
    ):
        assert meaning(parcel.campaign) == meant("campaign.json")


def test_the_recap_tells_the_old_fight_without_the_notes():
    text = recap(campaign_in("campaign.json"))
    assert "Brann was badly hurt in the left arm." in text
    assert "a way into the tower" not in text


def test_the_retired_hero_and_the_table_set_aside_come_back():
    campaign = campaign_in("campaign.json")
    rejoined, _ = apply(campaign, Rejoin(campaign.retired[0].id), Answers())
    assert [hero.name for hero in rejoined.party] == ["Brann", "Isa", "Odo", "Wren"]
    swapped, _ = apply(campaign, SwapTable(campaign.set_aside[0].id), Answers())
    assert (campaign.table.herbs, swapped.table.herbs) == (12, 3)


def test_a_prepared_fight_opens_from_its_file_and_its_link():
    fight = read_file(fixture("prepared-fight.json"))
    assert read_link(fixture("prepared-fight-link.txt")) == fight
    assert fight.notes == "The wight waits under the salt."
    campaign, _ = apply(new_campaign("other", "Another road"), AddFight(fight), Answers())
    assert order(draft(campaign, fight.id)) == (
        "Salt King, Reaver 1, Reaver 2, Reaver 3, Reaver 4, Barrow wight (hidden), Battle mage"
    )


def test_copies_that_diverged_in_format_2_merge_without_a_conflict():
    laptop, phone = campaign_in("diverged-laptop.json"), campaign_in("diverged-phone.json")
    assert meaning(laptop) == meant("diverged-laptop.json")
    assert meaning(phone) == meant("diverged-phone.json")
    for merged in (merge(laptop, phone), merge(phone, laptop)):
        assert not merged.conflicts
        assert meaning(merged.campaign) == meant("merged")
