"""The second window shows the room one game, and nothing else that the GM has."""

import pytest

from rip_core.fight.commands import NextTurn, Rename
from rip_web.app.registry import do
from tests.web.screens.test_aftermath import words, wound
from tests.web.screens.test_campaign import first_fight, in_a_fight, tap
from tests.web.tab import Tab


def second_window(tab):
    return Tab(tab.storage, at=f"#/tv?game={tab.session.game.id}")


def shown(tv):
    tv.send("refresh")
    return tv.frame.title, tv.frame.html


def new_encounter(tab, name):
    tap(tab, "Menu", "Campaigns and", "New encounter").submit(name=name)
    tap(tab, "Add creature", "Full sheet").submit(sheet__name="Lich")
    assert tab.session.encounter.creature("Lich")


def test_it_stays_on_its_fight_whatever_the_gm_does_in_other_games():
    tab = tap(Tab(), "Try a sample fight")
    tv = second_window(tab)
    before = shown(tv)
    new_encounter(tab, "The crypt")
    tab.send(wound(1, "torso", "damaged"))
    tab.send(do(NextTurn()))
    assert tab.session.encounter.begun
    assert shown(tv) == before
    tap(tab, "Menu", "Campaigns and", "Try a sample campaign", "Heroes", "Add a hero")
    tap(tab, "Full sheet").submit(sheet__name="Tam")
    tap(tab, first_fight(tab), "Play this scene", "Start the fight")
    assert shown(tv) == before


def test_opening_it_from_another_game_moves_it():
    tab = tap(Tab(), "Try a sample fight")
    tv = second_window(tab)
    new_encounter(tab, "The crypt")
    second_window(tab)
    assert "Lich" in shown(tv)[1]


def test_it_does_not_list_the_gms_games_when_its_own_is_gone():
    tab = tap(Tab(), "Try a sample fight")
    new_encounter(tab, "The crypt")
    tv = Tab(tab.storage, at="#/tv?game=gone")
    assert "Nobody is in sight" in words(tv)
    assert "crypt" not in tv.frame.html


@pytest.mark.parametrize("prepared", [True, False])
def test_a_fights_name_waits_until_the_gm_shows_it(prepared):
    tab = in_a_fight()
    if not prepared:
        new_encounter(tab, "The innkeeper is a vampire")
    name, tv = tab.session.encounter.name, second_window(tab)
    assert name not in "".join(shown(tv))
    tab.send("show?dialog=rename")
    tab.submit(shown="1")
    assert name in shown(tv)[0]


def test_preparing_does_not_push_the_last_blows_out_of_view():
    tab = in_a_fight()
    tab.send(do(NextTurn()))
    tv = second_window(tab)
    before = shown(tv)
    tap(tab, "Party", "Add a scene").submit(name="The vault")
    for count in range(80):
        tab.send(do(Rename(f"Vault {count}")))
    assert tab.session.game.log_length > 80
    assert "turn ends" in before[1]
    assert shown(tv) == before
