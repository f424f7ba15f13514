"""The last chance, and the soul."""

import pytest

from rip_core.fight import commands as c
from rip_core.rules import DAY, HOUR, MINUTE, Blow
from tests.core.table import ANN, Table, person

BEHEADING = c.Harm((ANN,), Blow("cut"), place="neck"), "blasted", "bleed 0"


@pytest.mark.parametrize(
    ("answers", "state"),
    [
        (("dead", 6), "dead"),
        (("test", 3, 6), "dead"),
        (("test", 4), "down"),
        (("survives",), "down"),
    ],
)
def test_an_important_creature_never_dies_unasked(answers, state):
    table = Table(person(constitution=2))
    assert table.asks(*BEHEADING).options == ("dead", "test", "survives")
    assert table.step(*BEHEADING, "test") == 2
    table.do(*BEHEADING, *answers)
    assert (table.state(), len(table[ANN].lasting)) == (state, int(state != "dead"))


def test_a_survivor_of_poison_stays_at_nine_until_a_new_cause():
    table = Table()
    table.do(c.Afflict((ANN,), "poison", 12), 0, "survives")
    table.do(c.Skip(30 * DAY))
    assert (table.body().afflictions[0].rating, table.state()) == (9, "unconscious")
    assert table.asks(c.Afflict((ANN,), "poison", 1), 0).topic.id == "fate"


def test_a_survivor_of_bleeding_may_still_die_of_the_wound():
    table = Table(person(constitution=1))
    table.wound(ANN, "vitals", "disabled", bleed=11, fate="survives")
    table.do(c.Skip(5 * MINUTE - 1))
    assert table.body().blood == 10
    assert table.asks(c.Skip(1)).about == "a wound to the vitals"


def test_wikirps_survivors_are_just_short_of_death():
    basic, progressive = Table(model="basic"), Table(model="progressive")
    basic.injure(ANN, 50, fate="survives")
    progressive.strike(ANN, "head", 150, fate="survives")
    assert (basic.body().to("vitality").points, basic.state()) == (29, "unconscious")
    assert (progressive.body().part("head").left, progressive.state()) == (0, "critical")


@pytest.mark.parametrize(
    ("sheet", "dice", "soul"),
    [
        (person(), (2,), "here"),
        (person(), (1,), "gone"),
        (person(soul=False), (), "none"),
        (person(extra=True), (), "none"),
        (person(extra=True, soul=True), (2,), "here"),
    ],
)
def test_who_has_a_soul_and_the_roll_is_secret(sheet, dice, soul):
    table = Table(sheet)
    table.do(c.SetState(ANN, "dead"), *dice)
    assert table[ANN].death.soul == soul
    assert [(e.text, e.rolls) for e in table.events if e.public] == [("Ann is dead.", ())]


def test_death_at_sunrise_rolls_once():
    table = Table()
    table.do(c.SetTime(6 * HOUR))
    table.do(c.SetState(ANN, "dead"), 2)
    table.do(c.Skip(DAY - 1))
    table.do(c.Skip(1), 2)


def test_sunrise_follows_the_clock_and_the_house_rule():
    table = Table()
    table.do(c.SetState(ANN, "dead"), 2)
    table.do(c.SetTime(5 * HOUR))
    table.do(c.Skip(HOUR), 2)
    table.house(sunrise_hour=8)
    table.do(c.Skip(2 * HOUR), 2)


@pytest.mark.parametrize(("die", "warned"), [(2, False), (1, True)])
def test_raising_stops_the_rolls_and_warns_once_the_soul_has_gone(die, warned):
    table = Table()
    table.do(c.SetState(ANN, "dead"), die)
    table.do(c.SetState(ANN, "alive"))
    assert ("no mortal magic" in table.events[0].aside) == warned
    table.do(c.Skip(7 * DAY))
    assert table.state() == "standing"


def test_time_stands_still_for_a_dead_body():
    table = Table(person(soul=False))
    table.do(c.Afflict((ANN,), "poison", 3), 0)
    table.wait(HOUR - 1)
    table.do(c.SetState(ANN, "dead"))
    table.wait(DAY)
    table.do(c.SetState(ANN, "alive"))
    assert table.body().afflictions[0].rating == 3
    table.wait(1)
    assert table.body().afflictions[0].rating == 4


def test_mending_a_corpse_does_not_raise_it():
    table = Table(person(extra=True))
    table.do(*BEHEADING)
    table.do(c.RemoveWound(ANN, 1))
    assert table.state() == "dead"


def test_standing_on_the_gms_word_ends_with_the_next_hurt_or_with_recovery():
    table = Table(model="basic")
    table.injure(ANN, 20)
    table.do(c.SetState(ANN, "standing"))
    assert table.state() == "standing"
    table.injure(ANN, 1)
    assert table.state() == "unconscious"
    table.do(c.SetState(ANN, "standing"))
    table.wait(2 * DAY)
    table.do(c.SetInjury(ANN, "vitality", 20))
    assert table.state() == "unconscious"
