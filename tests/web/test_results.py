"""Screens learn what happened from an event's facts."""

import pytest

from rip_core.dice import InOrder
from rip_core.fight import apply
from rip_core.fight.commands import Attack, EditCreature
from rip_web.storage import Roll
from rip_web.ui.throws import thrown
from tests.web.storage.browsers import Browser
from tests.web.tab import Tab


def after(command, *dice):
    """A tab on the sample fight, in which this has just been played."""
    tab = Tab()
    tab.send("sample?model=rip")
    fight, answers = tab.session.encounter, InOrder(*dice)
    command = command(fight)
    tab.session.game.commit(*apply(fight, command, answers), Roll(command, answers.used))
    tab.send("go?to=fight")
    return tab


def offers_damage_through(defence):
    tab = after(lambda fight: Attack(fight.creatures[-1].id, defence=defence), 3, 6)
    return any("through" in control.get("data-do", "") for control in tab.page.controls)


def test_damage_is_offered_through_a_parry_but_not_a_dodge():
    assert (offers_damage_through("parry"), offers_damage_through("dodge")) == (True, False)


def test_the_end_of_the_fight_is_said_once():
    tab = Tab()
    tab.send("sample?model=rip")
    for action in ("run?is=EndFight", "run?is=SetHerbs&herbs=77"):
        tab.send(action)
        tab.send("go?to=fight")
        assert tab.page.text.count("The fight is over") == 1


def test_an_arrow_in_a_name_does_not_split_the_heading():
    tab = after(lambda fight: EditCreature(1, fight.creature(1).sheet._replace(name="A → B")))
    tab.send("run?is=Attack&target=5")
    assert "A → B attacks Goblin 1" in tab.page.text


def test_the_dying_have_their_time_on_the_row():
    tab = Tab()
    tab.send("sample?model=rip")
    tab.send("run?is=SetWound&who=3&wound=0&place=vitals&severity=disabled")
    assert "Dying, 5 min" in tab.page.text


@pytest.mark.parametrize(
    ("value", "faces", "dice", "drawn", "total"),
    [
        (5, (2, 5, 5), "3d6kh1", [(2, True), (5, False), (5, True)], ""),
        (4, (), "2d6kl1", [(4, False)], ""),
        (9, (3, 4), "2d6+2", [(3, False), (4, False)], "9"),
        (6, (), "d6+2", [], "6"),
        (3, (3,), "nonsense", [], "3"),
    ],
)
def test_only_the_dice_that_count_are_solid(value, faces, dice, drawn, total):
    found = thrown(value, faces, dice)
    assert ([die[:2] for die in found.dice], found.total) == (drawn, total)


def test_the_theme_is_kept_for_the_next_visit():
    tab = Tab()
    tab.send("set-theme?name=light")
    assert 'data-theme="light"' in Tab(tab.storage).frame.html


def test_the_bar_says_not_saved_only_while_that_is_so():
    browser = Browser()
    tab, badge = Tab(browser), ">Not saved</bdi>"
    assert badge not in tab.send("sample").html
    browser.fill()
    assert badge in tab.send("run?is=NextTurn").html
    browser.limit = None
    assert badge not in tab.send("run?is=NextTurn").html
