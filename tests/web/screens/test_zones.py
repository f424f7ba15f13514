"""Zones, by the buttons that a GM taps, and as the players see them."""

import re

import pytest

from rip_core.fight.commands import (
    AddCreatures,
    NextTurn,
    SetCircumstance,
    SetFlag,
    SetZone,
    SetZones,
)
from rip_core.rules import Sheet
from rip_core.saves import to_link
from tests.salt_road import open_salt_road
from tests.web.live.test_host import live, run
from tests.web.screens.test_fight import ADD, GOBLINS, MODELS, fight, given, order, tap, words
from tests.web.screens.test_second_window import second_window
from tests.web.tab import Tab

BRIDGE = SetZones(("Near bank", "Bridge (narrow 2)", "Far bank", "Ridge (in cover)"))
BRANN, ISA, ARCHER = 1, 2, 9


def strip(html, label="Zones"):
    """What a screen reader says of each zone."""
    group = re.search(f'role="group"\\s+aria-label="{label}">(.*?)</div>', html, re.DOTALL)
    if not group:
        return None
    said = re.sub('(?s)<span class="zone-tokens.*?(?=<small)', "", group[1])
    return [words(button) for button in re.findall("(?s)<button.*?</button>", said)]


def zones_of(tab, *who):
    encounter = tab.session.encounter
    return {encounter.zones[encounter.creature(one).zone].name for one in who}


def row(tab, name):
    return next(text for text in order(tab) if text.startswith(name))


def type_line(tab, text):
    tab.enter(next(c for c in tab.page.controls if c["tag"] == "textarea"), text)
    return tab


def chips(tab):
    """The switches of the open roll or dialog, and whether each is on."""
    html = tab.frame.html.rpartition('role="dialog"')[2]
    found = re.findall(r'<button[^>]*aria-pressed="(\w+)"[^>]*>(.*?)</button>', html, re.DOTALL)
    return {words(label): on == "true" for on, label in found}


def test_a_fight_without_zones_has_no_sign_of_them():
    assert "zone" not in fight().frame.html.lower()


@pytest.mark.parametrize("model", MODELS)
def test_a_ready_layout_takes_four_taps_and_a_run_one(model):
    tab = tap(fight(model), "Menu", "Zones", "Bridge", "Use 4 zones")
    runner = tab.session.encounter.acting
    assert strip(tab.frame.html)[1] == "Bridge Narrow 2 Here: nobody. Run to Bridge"
    tap(tab, "Bridge")
    assert zones_of(tab, runner) == {"Bridge"}
    assert tab.session.encounter.acting != runner
    assert zones_of(tap(tab, "Undo"), runner) == {"Near bank"}


def test_a_zone_that_is_too_far_says_where_the_run_would_end():
    tab = given(fight(), BRIDGE)
    assert strip(tab.frame.html)[3].endswith("Run to Far bank")
    assert "Brann runs to Far bank." in tap(tab, "Ridge").frame.announcement


def test_a_closed_mob_runs_as_one_and_an_open_one_by_members():
    tab = tap(given(fight(), BRIDGE, *[NextTurn()] * 4), "Far bank")
    assert zones_of(tab, *GOBLINS) == {"Far bank"}
    assert "4 goblins run to Far bank." in tab.frame.announcement
    tap(tab, "Undo", "One at a time", "Far bank")
    assert "1 at Far bank, 3 at Ridge" in row(tab, "Goblins")


def test_a_split_mob_gathers_in_the_zone_of_the_member_who_acts_first():
    tab = given(fight(), BRIDGE, SetZone(GOBLINS[:1], "Far bank"), *[NextTurn()] * 4)
    assert zones_of(tap(tab, "Far bank"), *GOBLINS) == {"Far bank"}


def test_rows_say_where_and_how_far_and_give_odds_only_within_reach():
    tab = given(fight(), BRIDGE, SetZone((ARCHER,), "Bridge"))
    assert "Near bank · sword" in row(tab, "Brann")
    assert re.search(r"Move and strike \d+%", row(tab, "Goblin archer"))
    assert re.search("3 zones away [^%]*Ridge · in cover[^%]*$", row(tab, "Goblins"))
    assert re.search(r"3 zones \d+%", row(tap(tab, "Next turn"), "Goblins"))


def test_a_creatures_screen_gives_ranges_only_where_there_are_zones():
    assert "Range 3 zones" in tap(given(fight(), BRIDGE), "Open Isa").page.text
    assert "Range 3" not in tap(fight(), "Open Isa").page.text


def test_an_attack_out_of_reach_warns_and_is_still_allowed():
    tab = tap(given(fight(), BRIDGE), "Goblin archer")
    assert re.search('role="alert".*Goblin archer is out of reach', tab.frame.html, re.DOTALL)
    assert zones_of(tap(tab, "Roll it all"), BRANN) == {"Ridge"}


def test_range_and_speed_chips_set_themselves_and_can_be_switched_off():
    tab = tap(given(fight(), BRIDGE, *[NextTurn()] * 8), "Isa")
    assert chips(tab)["Long range −1"]
    assert "Fast target −1" not in chips(tab)
    assert not chips(tap(tab, "Long range"))["Long range −1"]
    assert words(tab.frame.html.partition('id="roll"')[2]).count("Long range") == 1


def test_a_volley_is_aimed_at_those_in_reach_and_warns_of_others():
    tab = tap(given(fight(), BRIDGE, SetZone((ISA,), "Far bank"), *[NextTurn()] * 4), "Volley")
    targets = re.search('aria-label="Targets">(.*?)</div>', tab.frame.html, re.DOTALL)[1]
    assert re.findall(r'aria-pressed="(\w+)"', targets) == ["false", "true", "false", "false"]
    assert "out of reach" not in tab.page.text
    assert "Brann is out of reach" in tap(tab, "Brann").page.text


def test_the_app_plays_the_foes_no_further_than_they_can_go():
    tab = tap(given(fight(), BRIDGE, *[NextTurn()] * 4), "Play the foes’ turns")
    while tab.session.game.pending:
        tap(tab, "Roll it all")
    assert zones_of(tab, *GOBLINS) == {"Bridge"}
    assert zones_of(tab, ARCHER) == {"Ridge"}
    assert "4 Goblins" in strip(tab.frame.html)[1]
    assert zones_of(tap(tab, "Undo"), *GOBLINS) == {"Ridge"}


def test_a_half_done_attack_keeps_its_die_while_its_target_is_put_elsewhere():
    tab = tap(given(fight(), BRIDGE, NextTurn()), "Goblin shaman", "6")
    tab.send("put-in-zone?zone=Bridge&among=10")
    assert zones_of(tab, 10) == {"Bridge"}
    tap(tab, "Resume")
    assert "Goblin shaman, roll your" in tab.page.text


def test_a_move_can_go_with_drawing_a_weapon():
    tab = tap(given(fight(), BRIDGE), "Other action", "Move and draw")
    assert "Move to Far bank" not in tab.page.text
    brann = tap(tab, "Unarmed").session.encounter.creature(BRANN)
    assert (brann.zone, brann.in_hand(tab.session.rules).name) == (1, "Unarmed")


def test_anyone_can_be_put_anywhere_by_buttons_and_it_uses_no_turn():
    tab = tap(given(fight(), BRIDGE), "Place creatures", "Far bank", "Goblins", "Isa", "Done")
    assert zones_of(tab, ISA, *GOBLINS) == {"Far bank"}
    tap(tab, "Menu", "Several at once", "Party", "Put in a zone", "Bridge")
    assert zones_of(tab, BRANN, ISA) == {"Bridge"}
    assert zones_of(tap(tab, "Open Isa", "Set state", "Ridge"), ISA) == {"Ridge"}
    assert tab.session.encounter.acting == BRANN


def test_a_stat_line_says_where_its_creatures_arrive_and_a_wrong_zone_is_marked():
    tab = type_line(tap(given(fight(), BRIDGE), "Add creature"), "Ugluz: sword, at brige")
    assert "<u>at brige</u>" in tab.frame.html
    tap(type_line(tab, "Ugluz: sword, mounted, at BRIDGE"), "Add 1 creature")
    assert re.search("Mounted.*Bridge · sword", row(tab, "Ugluz"))


def test_a_condition_on_a_zone_is_set_shown_and_ended():
    tab = tap(given(fight(), BRIDGE), ADD, "At Near bank", "Dark")
    assert strip(tab.frame.html)[0].startswith("Near bank Dark")
    assert not tab.session.encounter.circumstances
    tap(tab, "Near bank", "End Dark")
    assert not tab.session.encounter.zones[0].conditions
    tap(tab, ADD, "At Bridge", "Isa", "Isa", "Dark")
    assert [held.name for held in tab.session.encounter.circumstances] == ["Dark"]


def test_a_closed_mob_surrenders_as_one():
    tab = tap(given(fight(), *[NextTurn()] * 4), "Other action", "Surrender")
    assert {tab.session.encounter.status(who).state for who in GOBLINS} == {"surrendered"}
    assert not any(text.startswith("Goblins") for text in order(tab))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("a, b, c, d, e, f, g, h, i", "from 2 to 8 zones"),
        ("hall, Hall", "Two zones are called"),
        ("hall, stair (narrow", "A bracket is missing"),
    ],
)
def test_a_bad_line_is_refused_and_kept(line, reason):
    tab = type_line(tap(fight(), "Menu", "Zones"), line)
    assert reason in tab.page.text
    tab.submit()
    assert not tab.session.encounter.zones
    assert reason in tab.page.text
    assert line in tab.page.text


def test_a_misspelt_condition_is_marked_and_mended():
    tab = type_line(tap(fight(), "Menu", "Zones"), "darc wood, cave (darc)")
    assert "darc wood, cave (<u>darc</u>)" in tab.frame.html
    assert strip(tap(tab, "Use dark").frame.html, "Understood")[1].startswith("Cave Dark")
    assert "<u>" not in tab.frame.html


def test_zones_are_changed_and_removed_in_mid_fight():
    tab = tap(given(fight(), BRIDGE), "Bridge", "Menu", "Zones")
    tap(type_line(tab, "near bank, ford (rough), far bank, ridge"), "Use 4 zones")
    assert zones_of(tab, BRANN) == {"Ford"}
    assert strip(tap(tab, "Menu", "Zones", "None", "Remove the zones").frame.html) is None


def test_a_prepared_fight_keeps_its_zones_and_who_is_where():
    tab = Tab()
    open_salt_road(tab)
    tap(tab, "The toll tower", "Menu", "Zones", "Bridge", "Use 4 zones")
    tap(tab, "Far bank", "Sergeant Maul", "Bridge", "Brann", "Done")
    assert not tab.session.table.zones
    assert "Sergeant Maul" in strip(tap(tab, "Forecast").frame.html)[2]
    tap(tab, "Back", "Play this scene", "Start the fight")
    assert zones_of(tab, "Sergeant Maul") == {"Far bank"}
    assert zones_of(tab, "Brann") == {"Bridge"}


def test_a_links_preview_shows_the_zones():
    link = to_link(given(fight(), BRIDGE).session.encounter)
    assert strip(Tab(at=f"#{link}").frame.html)[0] == "Near bank Here: Brann, Isa, Odo, Wren."


def test_a_crowd_is_counted_where_its_emblems_do_not_fit():
    tab = given(fight(), BRIDGE, *(AddCreatures(Sheet(f"Foe {name}")) for name in "ABCDEFGH"))
    assert "Foe H" in strip(tab.frame.html)[3]
    assert "+7" in tab.page.text


def test_players_see_the_zones_as_if_what_is_hidden_were_not_there():
    tab = live()
    phone = tab.join("a", "Odo")  # not acting, so no zone offers a run
    run(tab, BRIDGE)
    before = phone.html, second_window(tab).frame.html
    assert strip(before[0]) == strip(before[1])
    assert strip(before[0])[3] == "Ridge In cover Here: 4 Goblins, Goblin archer, Goblin shaman."
    assert re.search(r"Goblin archer Ridge\W*Unhurt", phone.text)
    run(tab, AddCreatures(Sheet("Troll"), hidden=True, zone="Bridge"))
    run(tab, SetZone((tab.session.encounter.creature("Troll").id,), "Far bank"))
    run(tab, SetCircumstance("Dark", secret=True, zone="Far bank"))
    assert "Troll (hidden)" in strip(tab.frame.html)[2]
    assert (phone.html, second_window(tab).frame.html) == before
    run(tab, SetFlag(GOBLINS[0], "hidden", on=True))
    assert "3 Goblins" in strip(phone.html)[3]
