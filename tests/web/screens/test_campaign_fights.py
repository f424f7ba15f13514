"""Where a campaign meets mobs, monsters and the log."""

import re

import pytest

from rip_core.campaign import recap
from rip_core.campaign.commands import LeaveFight, Prepare, SitOut, StartFight
from rip_core.fight import said_once
from rip_core.fight.commands import (
    AddCreatures,
    EditCreature,
    RemoveWound,
    SetFlag,
    SetState,
    SetWound,
    Skip,
    UsePower,
)
from rip_core.fight.mobs import mobs
from rip_core.rules import DAY, Sheet, Skill
from rip_core.rules.wording import as_common_noun
from rip_web.rolls import play
from tests.web.screens.test_aftermath import words
from tests.web.screens.test_campaign import (
    MODELS,
    TO_BLOWS,
    foes,
    in_a_fight,
    on_the_road,
    roll_through,
    tap,
)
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
    tap(tab, *TO_BLOWS, "Log")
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
    assert re.search(r"Brann was (badly )?hurt( in the \w+|\.)", told)
    assert "dragon" not in told.lower()


def test_the_players_see_no_fight_over_between_fights():
    tab = on_the_road()
    tab.send("go?to=players")
    assert "Between fights Day 1, 12:00" in words(tab)


def last_result(tab):
    return " ".join(Page(tab.frame.html.partition('aria-label="Last result">')[2]).text.split())


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("button", ["Roll a test", "Harm"])
def test_a_result_between_fights_stays_on_screen(model, button):
    tab = tap(on_the_road(model), "Scene", button)
    if button == "Harm":
        tab.press(next(c for c in tab.page.controls if "The whole party" in c["text"]))
        tab.submit()
    else:
        tap(tab, "Everyone")
    roll_through(tab)
    sentence = said_once(tab.session.game.last_events)[0].text
    assert "Brann" in sentence
    assert sentence in last_result(tab)
    assert sentence in last_result(Tab(tab.storage, at=tab.frame.fragment))
    assert sentence in last_result(tap(tab, "Party"))


def sitting_out(tab):
    return [c.name for c in tab.session.encounter.creatures if c.sitting_out]


def ticked(tab):
    return [
        c["aria-label"].removesuffix(" sits out")
        for c in tab.page.controls
        if c.get("aria-label", "").endswith(" sits out")
    ]


def with_a_prisoner():
    tab = in_a_fight()
    run(tab, LeaveFight((tab.session.encounter.creature("Mule thief 1").id,)))
    return tap(tab, "Party")


def test_sits_out_belongs_to_its_fight_and_survives_a_reload():
    tab = tap(on_the_road(), "The toll tower", "Isa takes part")
    tab = Tab(tab.storage, at=tab.frame.fragment)
    assert ticked(tab) == ["Isa"]
    assert ticked(tap(tab, "Undo")) == []
    assert ticked(tap(tab, "Redo", "Party", "Thieves at the wells")) == []
    assert sitting_out(tap(tab, "Party", "The toll tower", *TO_BLOWS)) == ["Isa"]


def test_a_fight_is_graded_without_those_who_sit_it_out():
    tab = tap(on_the_road(), "The toll tower")
    tap(tab, *(f"{hero.name} takes part" for hero in tab.session.campaign.party))
    assert "No heroes to face it" in words(tab)
    assert "No heroes to face it" not in words(tap(tab, "Isa sits out"))


def test_a_prisoner_who_is_moved_to_the_party_fights():
    tab = with_a_prisoner()
    assert "Mule thief 1 Prisoner" in words(tab)
    thief = tab.session.encounter.creature("Mule thief 1")
    run(tab, EditCreature(thief.id, thief.sheet._replace(side="party")))
    assert "prisoner" not in words(tab).lower().replace("was taken prisoner", "")
    assert sitting_out(tap(tab, "The toll tower", *TO_BLOWS)) == []


def test_a_dead_prisoner_is_shown_but_not_counted():
    tab = with_a_prisoner()
    run(tab, SetState("Mule thief 1", "dead"))
    assert "Mule thief 1 Dead" in words(tab)
    assert "1 prisoner" not in words(tab)


def test_the_plan_tells_of_a_prisoner_who_will_die():
    tab = with_a_prisoner()
    run(tab, SetWound("Mule thief 1", 0, "vitals", "disabled"))
    assert "Mule thief 1 dies of" in words(tab).partition("The party needs care")[2]


@pytest.mark.parametrize(("side", "role"), [("others", "Companion"), ("foes", "Foe")])
def test_a_person_added_between_fights_is_shown_and_fights_only_when_told_to(side, role):
    tab = on_the_road()
    run(tab, AddCreatures(Sheet("Marta", side)))
    for screen in ("Scene", "Party"):
        assert f"Marta {role}" in words(tap(tab, screen))
        assert ticked(tab) == ["Marta"]
    assert "Marta" not in words(tap(tab, "The toll tower"))
    assert sitting_out(tap(tab, *TO_BLOWS)) == ["Marta"]
    tap(tab, "Menu", "End the fight", "Move on", "Marta sits out")
    assert not tab.session.route.dialog
    assert "Joining from the party’s road: Marta." in words(tap(tab, "Thieves at the wells"))
    assert sitting_out(tap(tab, *TO_BLOWS)) == []


def test_a_foe_added_between_fights_is_in_an_unprepared_fight():
    tab = on_the_road()
    run(tab, AddCreatures(Sheet("Wolf")), AddCreatures(Sheet("Marta", "others")))
    assert sitting_out(tap(tab, "Scene", "Start the fight")) == ["Marta"]


def test_an_ally_gets_first_aid_but_no_herbs_and_can_be_kept():
    tab, knight = on_the_road(), Sheet("Knight", "party", skills=(Skill("healing", 3),))
    run(tab, Prepare("tower", AddCreatures(knight)))
    assert "Knight Ally" in words(tap(tab, "The toll tower"))
    tap(tab, *TO_BLOWS)
    run(tab, SetWound("Knight", 0, "torso", "damaged", 2), SetWound("Isa", 0, "torso", "damaged"))
    tap(tab, "Menu", "End the fight")
    assert "Foes: 5 standing" in words(tab)
    assert "Bind Knight" in words(tab)
    assert "Tend Isa: by Odo, with 1 herb" in words(tab)
    tap(tab, "Joins the party: Knight", "Move on")
    assert "Knight" in [hero.name for hero in tab.session.campaign.party]


def test_a_scene_is_on_the_table_until_the_party_moves_on():
    tab = tap(in_a_fight(), "Menu", "End the fight", "Party")
    assert "Thieves at the wells On the table" in words(tab)
    tap(tab, "Continue", "Move on")
    assert "Last time: The party fought 3 mule thieves." in words(tab)
    assert "1 played Thieves at the wells" in words(tab)


def test_a_correction_after_moving_on_survives_a_reload_and_can_be_undone():
    tab = in_a_fight()
    run(tab, SetWound(1, 0, "left arm", "damaged"), LeaveFight(), RemoveWound(1, 1))
    tab = Tab(tab.storage)
    assert "Brann" not in recap(tab.session.campaign)
    assert "Brann was hurt in the left arm." in recap(tap(tab, "Undo").session.campaign)
