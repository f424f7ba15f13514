"""Where a campaign meets mobs, monsters and the log."""

import re

import pytest

from rip_core.campaign.commands import LeaveFight, SitOut, StartFight
from rip_core.campaign.journal import recap
from rip_core.fight.commands import SetFlag, Skip, UsePower
from rip_core.fight.mobs import mobs
from rip_core.rules import DAY
from rip_core.rules.wording import as_common_noun
from rip_web import play
from tests.web.screens.test_aftermath import words
from tests.web.screens.test_campaign import MODELS, foes, in_a_fight, on_the_road, roll_through, tap
from tests.web.tab import Page, Tab


def run(tab, *commands):
    for command in commands:
        play.start(tab.session, command, rolling_all=True)
    tab.send("refresh")


def test_harm_to_the_whole_party_spares_a_hero_who_sits_out():
    tab = in_a_fight()
    away, *others = tab.session.campaign.party
    run(tab, SitOut(away.id))
    tap(tab, "Harm")
    tab.press(next(c for c in tab.page.controls if "The whole party" in c["text"]))
    ticked = [
        c["value"] for c in tab.page.controls if c.get("name") == "targets" and "checked" in c
    ]
    assert ticked == [str(hero.id) for hero in others]


def test_a_prisoner_is_not_one_of_the_pursuers_mob():
    tab = in_a_fight()
    prisoner, *pursuers = (foe.id for foe in foes(tab.session.encounter))
    run(tab, LeaveFight((prisoner,), tuple(pursuers)), StartFight())
    assert [mob.members for mob in mobs(tab.session.encounter.creatures)] == [tuple(pursuers)]
    tab.send("go?to=players")
    assert "2 of 2 standing" in words(tab)


def test_the_log_counts_no_rounds_between_fights():
    tab = on_the_road()
    run(tab, Skip(DAY))
    tap(tab, tab.session.campaign.fights[0].name)
    tab.send("enlist-foe?name=Banshee")
    tap(tab, "Start the fight", "Log")
    assert "Day 2, 12:00" in words(tab)
    assert "Round" not in words(tab)


def test_a_power_is_a_common_noun_in_the_log():
    tab = in_a_fight()
    tab.send("enlist-foe?name=Banshee")
    banshee = tab.session.encounter.creature("Banshee")
    run(tab, UsePower((tab.session.campaign.party[0].id,), user=banshee.id))
    assert tab.session.game.last_events[0].text == "Banshee uses wail."


@pytest.mark.parametrize("name", ["EMP", "Medusa’s gaze", "Wrath of Set"])
def test_a_power_with_a_proper_name_keeps_it(name):
    assert as_common_noun(name) == name


@pytest.mark.parametrize("model", MODELS)
def test_the_recap_tells_of_wounds_from_a_hidden_foe_but_not_of_the_foe(model):
    tab = in_a_fight(model)
    tab.send("enlist-foe?name=Dragon")
    dragon, hero = tab.session.encounter.creature("Dragon"), tab.session.campaign.party[0]
    breath = UsePower((hero.id,), user=dragon.id, dodges=False)
    run(tab, SetFlag(dragon.id, "hidden", on=True), breath, breath)
    told = recap(tab.session.campaign)
    assert re.search(r"Brann was (hurt: \w+ \w+|(badly )?hurt\.)", told)
    assert "dragon" not in told.lower()


def test_the_players_see_no_fight_over_between_fights():
    tab = on_the_road()
    tab.send("go?to=players")
    assert "Between fights Day 1, 12:00" in words(tab)


def last_result(tab):
    return " ".join(Page(tab.frame.html.partition('aria-label="Last result">')[2]).text.split())


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("button", ["Test the party", "Harm"])
def test_a_result_between_fights_stays_on_screen(model, button):
    tab = tap(on_the_road(model), "Fight", button)
    if button == "Harm":
        tab.press(next(c for c in tab.page.controls if "The whole party" in c["text"]))
    tab.submit()
    roll_through(tab)
    sentence = tab.session.game.last_events[0].text
    assert "Brann" in sentence
    assert sentence in last_result(tab)
    assert sentence in last_result(Tab(tab.storage, at=tab.frame.fragment))
    assert sentence in last_result(tap(tab, "Party"))
