"""What format 2 kept in a browser must always open. Never regenerate these fixtures."""

import json

import pytest

from tests.core.saves.meaning import meaning
from tests.core.saves.test_format_2 import fixture, meant
from tests.web.live.phones import LiveTab, Phone
from tests.web.screens.test_campaign import tap
from tests.web.tab import Tab

ENCOUNTER, CAMPAIGN = "storage-encounter.json", "storage-campaign.json"
LIBRARY = {"Brann", "Mule thief 2", "Pet adder", "Ladle", "Goblin"}


def opened(name, kind=Tab):
    return kind(json.loads(fixture(name)))


def shown(tab):
    return " ".join(tab.page.text.split())


def flattened(facts, path=""):
    if not isinstance(facts, dict):
        return {path.removeprefix("/"): facts}
    parts = (flattened(value, f"{path}/{name}") for name, value in facts.items())
    return {name: value for part in parts for name, value in part.items()}


def history(name):
    """The meaning after each step, oldest first. The fixture lists only what each step changed."""
    states, state = [], {}
    for changes in meant(name)["history"]:
        state = {path: value for path, value in (state | changes).items() if value is not None}
        states.append(state)
    return states


def library(tab):
    return {item.name for item in tab.session.repository.entries().values()}


@pytest.mark.parametrize("name", [ENCOUNTER, CAMPAIGN])
def test_the_game_opens_with_its_log(name):
    game = opened(name).session.game
    assert meaning(game.state) == meant(name)["now"]
    assert [event.text for event in game.events()] == meant(name)["log"]


@pytest.mark.parametrize("name", [ENCOUNTER, CAMPAIGN])
def test_every_step_can_be_undone_and_redone(name):
    """The steps cross a changed die and, in the campaign, fights, a retirement and a merge."""
    tab, states = opened(name), history(name)
    while tab.session.game.pending:
        tab.send("cancel")
    for _ in range(meant(name)["steps to redo"]):
        tab.send("redo")
    for state in states[:0:-1]:
        assert flattened(meaning(tab.session.game.state)) == state
        tab.send("undo")
    tab = Tab(tab.storage)
    assert not tab.session.game.undo_label
    for state in states[:-1]:
        assert flattened(meaning(tab.session.game.state)) == state
        tab.send("redo")
    assert flattened(meaning(Tab(tab.storage).session.game.state)) == states[-1]


@pytest.mark.parametrize("name", [ENCOUNTER, CAMPAIGN])
def test_a_new_step_and_the_old_ones_undo_alike(name):
    tab = opened(name)
    while tab.session.game.pending:
        tab.send("cancel")
    tab.send("run?is=SetHerbs&herbs=1")
    tab = Tab(tab.storage)
    assert tab.session.encounter.herbs == 1
    while tab.session.game.undo_label:
        tab.send("undo")
    assert flattened(meaning(tab.session.game.state)) == history(name)[0]


@pytest.mark.parametrize(("name", "foe"), [(ENCOUNTER, "Goblin 1"), (CAMPAIGN, "Sergeant Maul")])
def test_the_snap_shot_goes_on_and_then_the_attack_that_it_interrupted(name, foe):
    tab = opened(name)
    tab.send("go?to=fight&dialog=roll")
    assert f"Isa attacks {foe}" in shown(tab)
    tap(tab, "It works")
    assert f"{foe} attacks Brann" in shown(tab)
    tap(tab, "It works")
    attacks = [event for event in tab.session.game.events() if event.kind == "attack"][-2:]
    assert [(e.facts.other, e.facts.who, e.rolls[0].value) for e in attacks] == [
        ("Isa", foe, 6),
        (foe, "Brann", 5),
    ]
    assert not tab.session.game.pending


def test_the_journal_the_prisoner_the_library_and_the_house_rules_are_there():
    tab = opened(CAMPAIGN)
    assert "1 prisoner" in shown(tab)
    tab.send("go?to=journal")
    assert "Brann was hurt: crippled left arm." in shown(tab)
    assert "The thief knows a way into the tower." in shown(tab)
    assert library(tab) >= LIBRARY
    assert tab.session.repository.house_rules() == tab.session.encounter.rules


def test_the_live_link_is_the_same_and_the_phone_keeps_its_hero():
    live, tab = json.loads(fixture("live.json")), opened(CAMPAIGN, LiveTab)
    tab.send("go-live")
    assert (tab.orders["seed"], tab.orders["relay"]) == (live["seed"], live["relay"])
    assert f"live.html#{live['fragment']}" in tab.frame.html
    tab.tell(state="live", phones=[live["phone"]])
    assert tab.session.live.heroes == {tab.session.encounter.creature(live["hero"]).id}
    assert "Crippled left arm" in Phone(tab, live["phone"]).text


def test_the_backup_restores():
    tab = Tab()
    tab.send("restore", fixture("backup.json").encode())
    assert "list: Prone Attack -2 Thieves at the wells" in shown(tab)  # and no newer condition
    tab.send("receive")
    repository = tab.session.repository
    games = {each.name: meaning(repository.open(each.id).state) for each in repository.listing()}
    assert games == {
        "The Salt Road": meant(CAMPAIGN)["now"],
        "The cold barrow": meant("encounter-standard.json"),
    }
    assert library(tab) >= LIBRARY


def test_the_stored_campaign_knows_an_older_file_of_itself():
    tab = opened(CAMPAIGN)
    tab.send("restore", fixture("campaign.json").encode())
    assert "already has all of this" in shown(tab)


def test_diverged_files_merge_on_the_screens():
    tab = Tab()
    for name in ("diverged-laptop.json", "diverged-phone.json"):
        tab.send("restore", fixture(name).encode())
        tab.send("receive")
    assert meaning(tab.session.campaign) == meant("merged")
    assert library(tab) >= LIBRARY
