"""Healing and infection of RIP wounds."""

import pytest

from rip_core.damage.model import Care
from rip_core.fight import commands as c
from rip_core.rules import DAY, MINUTE, YEAR, Refusal
from tests.core.table import ANN, BO, Table, person

TIMES = [
    ("damaged", 7, 1, 1),
    ("crippled", 21, 1, 3),
    ("disabled", 60, 2, 6),
    ("blasted", 120, 3, 12),
]


def days_to_heal(table, **topics):
    table.wait(2 * YEAR, **topics)
    [healed] = [event for event in table.log if event.text.endswith(" heals.")]
    return (healed.at - table.start) / DAY


def patient(severity="damaged", skill=1, herbs=20, kind="cut"):
    table = Table(person(), person(healing=skill), herbs=herbs)
    table.wound(ANN, "left arm", severity, kind=kind)
    return table


@pytest.mark.parametrize(("severity", "days", "skill", "herbs"), TIMES)
@pytest.mark.parametrize(("kind", "factor"), [("cut", 1), ("fire", 2)])
@pytest.mark.parametrize(("less_skill", "fewer_herbs"), [(0, 0), (1, 0), (0, 1)])
def test_the_healing_table(severity, days, skill, herbs, kind, factor, less_skill, fewer_herbs):
    table = patient(severity, skill - less_skill, herbs - fewer_herbs, kind)
    table.do(c.Tend((ANN,), Care(BO)))
    untended = less_skill or fewer_herbs
    assert table.encounter.herbs == (herbs - fewer_herbs if untended else 0)
    assert any(event.tone == "warning" for event in table.events) == bool(untended)
    assert days_to_heal(table) == days * factor * (2 if untended else 1)


def test_progress_is_kept_when_care_changes_and_herbs_are_spent_once():
    table = patient("crippled")
    table.wait(14 * DAY)  # a third
    table.do(c.Tend((ANN,), Care(BO)))
    table.wait(7 * DAY)  # a third
    table.do(c.Tend((ANN,), None))
    table.wait(7 * DAY)  # a sixth
    table.do(c.Tend((ANN,), Care(BO)))
    assert days_to_heal(table) == 31.5
    assert table.encounter.herbs == 17


def test_scarce_herbs_go_to_the_worst_wound():
    table = patient(herbs=3)
    table.wound(ANN, "torso", "crippled")
    table.do(c.Tend((ANN,), Care(BO)))
    assert [wound.tended for wound in table.body().wounds] == [False, True]


@pytest.mark.parametrize(
    "loss",
    [
        c.SetState(BO, "down"),
        c.Flee(BO),
        c.RemoveCreature(BO),
        c.EditCreature(BO, person(name="Bo")),
    ],
)
def test_care_lasts_only_while_the_healer_can_give_it(loss):
    table = patient()
    table.do(c.Tend((ANN,), Care(BO)))
    table.do(loss)
    assert days_to_heal(table) == 14


def test_a_healer_who_is_down_cannot_start():
    table = patient()
    table.do(c.SetState(BO, "down"))
    with pytest.raises(Refusal, match="Bo is down"):
        table.do(c.Tend((ANN,), Care(BO)))


def test_a_blasted_limb_stays_lost_after_healing():
    table = patient("blasted")
    table.wait(240 * DAY)
    assert (table.body().wounds, table.state()) == ((), "standing")
    assert table.encounter.status(ANN).arms == 1


def test_each_untended_wound_rolls_weekly_and_a_tended_one_never():
    table = patient("crippled", herbs=3)
    table.do(c.Tend((ANN,), Care(BO)))
    table.wound(ANN, "torso", "damaged")
    table.wound(ANN, "head", "damaged")
    table.do(c.Skip(7 * DAY - 1))
    table.do(c.Skip(1), 2, 2)
    assert not table.body().afflictions


def infected():
    table = patient("crippled", herbs=0)
    table.wait(7 * DAY)
    assert table.do(c.Skip(YEAR), 1)[0] == "The wound to Ann’s left arm is infected."
    return table


def test_a_one_starts_a_disease_that_stops_the_clock_and_grows():
    table = infected()
    [infection] = table.body().afflictions
    assert (table.elapsed, infection.kind, infection.rating) == (14 * DAY, "disease", 2)
    table.do(c.Skip(7 * DAY))
    assert table.state() == "unconscious"


def test_an_infected_wound_waits_and_then_starts_from_nothing():
    table = infected()
    table.aid(ANN, "treat", item=2)
    table.do(c.Skip(12 * DAY))
    assert not table.body().afflictions
    assert days_to_heal(table) == 14 + 12 + 42


@pytest.mark.parametrize(("die", "rating"), [(3, 3), (4, 2)])
def test_a_carer_tries_the_infection_once_a_day(die, rating):
    table = infected()
    table.do(c.Tend((ANN,), Care(BO)))
    table.do(c.Skip(DAY - 1))
    table.do(c.Skip(1), die)
    assert table.body().afflictions[0].rating == rating


def test_a_try_by_hand_is_that_days_try():
    table = infected()
    table.do(c.Tend((ANN,), Care(BO)))
    assert "resists" in table.aid(ANN, "treat", 3, item=2, healer=BO)[1]
    table.do(c.Skip(DAY - MINUTE))
    table.do(c.Skip(MINUTE), 4)
    assert table.body().afflictions[0].shedding
