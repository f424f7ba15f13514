"""Where spells and zones meet Undo, mobs, campaigns and stored games."""

import pytest

from rip_core.fight.commands import (
    AddCreatures,
    Cast,
    EndFight,
    GiveTurn,
    Harm,
    SetState,
    SetZone,
    SetZones,
)
from rip_core.rules import Sheet
from rip_core.rules.house.reference import is_changed
from tests.web.live.test_host import run
from tests.web.screens.test_aftermath import words
from tests.web.screens.test_campaign import MODELS, tap
from tests.web.screens.test_dialogs import GOBLIN, SHAMAN, WREN, play
from tests.web.screens.test_spells import (
    after_the_fight,
    casters_turn,
    conditions,
    give_dice,
    give_spells,
    made_ready,
    mana,
)
from tests.web.screens.test_zones import row, type_line
from tests.web.storage.test_stored_format_2 import CAMPAIGN, ENCOUNTER, opened
from tests.web.tab import Tab


@pytest.mark.parametrize(("spell", "button"), [("Omen", "Cast for"), ("Call wolf", "Table dice")])
def test_a_spell_between_fights_survives_a_reload_and_is_one_step_to_undo(spell, button):
    tab = after_the_fight(spell)
    before = tab.session.encounter
    tab = Tab(tap(tab, "Cast a spell", spell, button).storage)
    give_dice(tab, 6)
    assert f"Isa casts {spell}." in tab.frame.announcement
    assert tap(tab, "Undo").session.encounter == before


def test_writing_a_spell_is_one_step_to_undo():
    tab = tap(play(), "Open Wren", "Teach a spell", "New spell")
    before = tab.session.encounter
    tab.submit(spell__name="Itch")
    assert "Itch" in tab.session.encounter.creature(WREN).sheet.spells
    assert tap(tab, "Undo").session.encounter == before


def test_a_dead_ally_is_not_left_behind_while_being_raised():
    tab = opened(CAMPAIGN)
    tab.send("cancel")
    give_spells(tab, 1, "Raise")
    run(tab, AddCreatures(Sheet("Guide", side="others")))
    guide = tab.session.encounter.last_id
    run(tab, SetState(guide, "dead"))
    run(tab, EndFight())
    tab.send(f"open-spell?who=1&name=Raise&among={guide}")
    give_dice(tap(tab, "Cast for 1 hour"), 6)
    assert tab.session.encounter.creature(guide).death is None


@pytest.mark.parametrize("model", ["basic", "progressive"])
def test_a_spell_that_can_help_nobody_says_so_before_its_mana_is_spent(model):
    tab = tap(after_the_fight("Purge", model=model), "Cast a spell", "Purge")
    assert "Purge would do nothing to anyone here." in words(tab)


def test_a_wall_of_flame_is_offered_for_the_enemys_zone_and_warns_of_friends():
    tab = casters_turn("Wall of flame")
    run(tab, SetZones(("bank", "wood")))
    tap(made_ready(tab, "Wall of flame"), "Release")
    assert "would also harm" not in words(tab)
    assert "It would also harm Brann, Isa, Odo and Wren." in words(tap(tab, "Bank"))


def test_a_row_that_the_ready_spell_cannot_reach_says_so_in_place_of_odds():
    tab = casters_turn("Sleep")
    run(tab, SetZones(("bank", "ford", "wood", "ridge")))
    run(tab, SetZone((SHAMAN,), "wood"))
    made_ready(tab, "Sleep")
    assert ("Out of range" in row(tab, "Goblins"), "%" in row(tab, "Goblins")) == (True, False)
    assert "%" in row(tab, "Goblin shaman")


def test_the_acting_casters_counter_comes_before_its_own_spells():
    tab = casters_turn("Dread", who=SHAMAN, tab=give_spells(play(), WREN, "Sleep"))
    run(tab, Cast("Dread"))
    run(tab, GiveTurn(WREN))
    assert "Let Wren counterSleep" in words(tab)


def test_a_mob_that_resists_a_spell_is_told_of_once():
    tab = tap(made_ready(casters_turn("Sleep"), "Sleep"), "Goblins foes", "Table dice")
    give_dice(tab, 6, 6, 6)
    assert "Wren casts Sleep. 3 goblins resist Sleep." in words(tab)
    assert (mana(tab), conditions(tab, GOBLIN)) == (12, [])


@pytest.mark.parametrize("model", MODELS)
def test_fire_in_a_mob_is_told_once_for_each_result(model):
    tab = play(model=model)
    run(tab, AddCreatures(Sheet("Rat", extra=True), 30))
    rats = tuple(creature.id for creature in tab.session.encounter.creatures[-30:])
    run(tab, Harm(rats, tab.session.rules.hazards[0].blow, source="Fire"))
    said = tab.send("roll-all").announcement
    assert "rats are hit by fire" in said
    assert words(tab).count("hit by fire") < 10


def test_a_zone_in_cover_is_not_marked_as_misspelt():
    tab = type_line(tap(play(), "Menu", "Zones"), "road, ridge (cover), wood (drak)")
    assert words(tab).count("names a condition that is not listed") == 1


@pytest.mark.parametrize("name", [ENCOUNTER, CAMPAIGN])
def test_a_stored_game_takes_the_new_defaults_in_one_tap_and_keeps_its_house_rules(name):
    tab = opened(name)
    tab.send("cancel")
    tab.send("go?to=house")
    before = tab.session.rules
    assert (before.hit_again, before.spells_cost_mana) == (False, False)
    assert "Spells cost mana: on" in words(tab)
    after = tap(tab, "Use the new defaults").session.rules
    assert (after.hit_again, after.spells_cost_mana) == (True, True)
    assert is_changed(before, "weapons")
    assert after.weapons == tuple(weapon for weapon in before.weapons if not weapon.spell)
    assert "Use the new defaults" not in words(tab)
    assert tap(tab, "Undo").session.rules == before
