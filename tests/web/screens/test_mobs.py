"""A closed mob on the fight screen: one tap acts for all of it, and one sentence tells of it."""

import pytest

from rip_core.campaign import draft
from rip_core.fight import find_foes
from rip_core.fight.commands import (
    AddCreatures,
    EditCreature,
    Move,
    NextTurn,
    SetCondition,
    SetFlag,
    SetFlags,
    SetState,
)
from rip_core.fight.mobs import mobs
from tests.salt_road import open_salt_road
from tests.web.screens.test_fight import ADD, GOBLINS, fight, given, held, order, tap, words
from tests.web.tab import Tab


def goblins_turn(panes=1):
    return given(fight(panes=panes), *[NextTurn()] * 4)


def ids(tab):
    return [creature.id for creature in tab.session.encounter.creatures]


@pytest.mark.parametrize(
    ("closed", "each", "sentence"),
    [
        (["Hold"], ["Hold"], "4 goblins hold."),
        (["Move"], ["Other action", "Move"], "4 goblins move."),
        (["Other action", "Move"], ["Other action", "Move"], "4 goblins move."),
        (["Other action", "Flee"], ["Other action", "Flee"], "4 goblins flee."),
        (["Other action", "Unarmed"], ["Other action", "Unarmed"], "4 goblins switch to"),
        (
            ["Other action", "Go after", "Isa"],
            ["Other action", "Go after", "Isa"],
            "4 goblins will",
        ),
        (["Next turn"], ["Next turn"], "4 goblins end their turn."),
    ],
)
def test_a_closed_mob_acts_as_its_members_do_one_at_a_time(closed, each, sentence):
    tab, other = goblins_turn(), tap(goblins_turn(), "One at a time", *each * 4)
    before = tab.session.encounter
    tap(tab, *closed)
    assert tab.session.encounter == other.session.encounter
    assert tab.session.game.undo_label.startswith(sentence)
    assert sentence in tab.page.text
    assert "Goblin 2" not in tab.page.text
    assert tab.frame.announcement.startswith(sentence)
    tab.send("go?to=log")
    assert sentence in tab.page.text
    assert tap(tab, "Undo").session.encounter == before


def test_a_closed_mob_casts_or_works_from_a_form():
    tab = tap(goblins_turn(), "Other action", "Something else")
    tab.submit(name="digging", turns="2")
    assert "4 goblins start digging." in tab.page.text


def test_a_closed_mob_loads_in_one_tap():
    tab = goblins_turn()
    given(tab, AddCreatures(tab.session.encounter.creature(9).sheet, 2, before=9))
    given(tab, *(SetFlag(who, "loaded", on=False) for who in (9, 11, 12)))
    assert "Goblin archers are acting." in tap(tab, "Next turn").frame.announcement
    assert "3 goblin archers start loading" in tap(tab, "Load").page.text


def test_a_mob_s_action_that_waits_for_a_die_survives_a_reload():
    tab = given(fight(), SetCondition((7,), "Held"), *[NextTurn()] * 4)
    tap(tab, "Move")
    assert (tab.session.game.pending.command.who, tab.session.encounter.acting) == (GOBLINS, 5)
    tab = Tab(tab.storage)
    tab.send("show?dialog=roll")
    assert "4 goblins move." in tap(tab, "Roll it all").page.text
    assert tab.session.encounter.acting == 9


def test_a_prepared_fight_s_mobs_are_moved_as_in_play():
    tab = tap(open_salt_road(Tab()), "The toll tower")
    before = draft(tab.session.campaign, tab.session.route.scene).creatures
    tap(tab, "Order", "Move Toll guards up")
    after = draft(tab.session.campaign, tab.session.route.scene).creatures
    [guards] = [mob for mob in mobs(after) if mob.name == "Toll guard"]
    assert guards in mobs(before)
    for who in guards.members:
        assert [c.id for c in after].index(who) == [c.id for c in before].index(who) - 1


def test_a_second_tap_on_a_mob_s_hold_does_nothing():
    tab = goblins_turn()
    hold = next(c for c in tab.page.controls if "Hold" in c.get("data-do", ""))
    tab.press(hold)
    tab.press(hold)
    assert tab.session.encounter.acting == 9


def test_a_closed_mob_steps_in_as_one_and_gives_what_its_members_give():
    tab = tap(goblins_turn(), "Hold", "Next turn", "Next turn")
    assert "Holding" in order(tab)[4]
    other = Tab(dict(tab.storage))
    tap(tab, "Step in")
    assert ("4 goblins step in." in tab.page.text, "Goblins’ turn" in tab.page.text) == (True, True)
    tap(tab, "Next turn")
    tap(other, "Open Goblins", *["Step in", "Next turn"] * 4)
    assert tab.session.encounter == other.session.encounter
    assert ids(tab) == [*GOBLINS, 1, 2, 3, 4, 9, 10]


def test_a_hero_goes_after_a_closed_mob_and_not_into_it():
    tab = tap(fight(), "Other action", "Go after", "Goblins")
    assert ids(tab) == [2, 3, 4, *GOBLINS, 1, 9, 10]


def test_a_mob_is_listed_where_it_acts_and_not_where_its_first_member_fell():
    tab = given(tap(fight(), "Hold"), SetState(5, "down"), *[NextTurn()] * 3)
    assert [row.split()[0] for row in order(tap(tab, "Step in"))[3:5]] == ["Brann", "Goblins"]


def test_a_closed_mob_moves_as_one_in_the_order():
    tab = tap(fight(), "Menu", "Change the order", "Move Goblins up", "Move Brann down")
    tap(tab, "Move Goblin archer up", "Move Goblin archer up")
    assert ids(tab) == [2, 1, 3, 9, *GOBLINS, 4, 10]
    assert [mob.members for mob in mobs(tab.session.encounter.creatures)] == [GOBLINS]


def test_any_selection_of_one_side_can_be_made_a_mob():
    tab = tap(fight(), "Menu", "Several at once", "Foes", "Make a mob")
    assert "Goblins foes, 6 of 6 standing" in order(tab)[4]


def test_a_note_splits_the_mob_for_nobody_and_undo_and_a_reload_keep_it():
    tab = fight()
    given(tab, EditCreature(6, tab.session.encounter.creature(6).sheet._replace(name="Snaga")))
    given(tab, SetState(5, "down"), NextTurn())
    tab = tap(Tab(tab.storage), "Undo")
    assert "Goblins foes, 3 of 4 standing" in order(tab)[4]
    assert "waver" not in tab.page.text
    tab.send("lock")
    assert "3 of 4 standing" in tab.page.text


def test_players_get_one_line_for_a_large_mob_and_no_sign_of_its_hidden_members():
    tab = fight()
    given(tab, AddCreatures(tab.session.encounter.creature(5).sheet._replace(name="Orc"), 70))
    orcs = tuple(ids(tab)[10:])
    given(tab, SetFlags(orcs[:3], "hidden", on=True), SetCondition(orcs, "Dazed"))
    assert "70 orcs are Dazed." in words(tab.frame.html).replace(" .", ".")
    tab.send("lock")
    assert tab.page.text.count("67 orcs are Dazed.") == 1
    assert "70" not in tab.page.text


def test_the_gm_is_told_what_players_call_a_renumbered_creature():
    tab = tap(given(fight(), SetFlag(5, "hidden", on=True)), "Open Goblins")
    assert "Seen as no. 1" in next(row for row in order(tab) if row.startswith("Goblin 2"))


@pytest.mark.parametrize(("button", "secret"), [("End Dazed", True), ("End Dazed, secret", False)])
def test_a_secret_and_an_open_condition_each_have_their_own_button(button, secret):
    both = SetCondition((2,), "Dazed", 9, secret=True), SetCondition((2,), "Dazed", 1)
    for way in (["Open Isa", button], [ADD, f"{button}: Isa"]):
        tab = tap(given(fight(), *both), *way)
        assert held(tab) == {2: ["Dazed"]}
        assert tab.session.encounter.creature(2).conditions[0].secret == secret


def test_a_closed_mob_uses_its_power_as_one():
    tab = given(fight(), AddCreatures(find_foes("Reed stalker")[0].sheet, 3, before=1))
    tap(tab, "Web", "Brann", "Isa")
    assert "3 reed stalkers: Web" in tab.page.text
    assert "Targets: 2 of 3" in tab.page.text
    tap(tab, "Roll it all")
    assert "3 reed stalkers use web" in words(tab.frame.html)
    assert sum(bool(one.recharging) for one in tab.session.encounter.creatures) == 3


def test_players_see_that_a_mob_has_fled():
    tab = tap(goblins_turn(), "Other action", "Flee")
    tab.send("lock")
    assert "All 4 fled" in tab.page.text


def test_a_member_who_has_acted_goes_with_its_closed_mob_to_a_later_place():
    tab = given(goblins_turn(), Move())
    [mob] = mobs(tab.session.encounter.creatures)
    tap(tab, "Other action", "Go after", "Isa")
    assert ids(tab)[2:6] == [*mob.members]
    assert mob.members[0] not in tab.session.encounter.waiting
