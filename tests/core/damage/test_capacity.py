"""WikiRPS progressive damage."""

from functools import partial

import pytest

from rip_core.damage.model import Care, Job
from rip_core.fight import commands as c
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.state.board import Board
from rip_core.rules import DAY, MINUTE, Blow, Refusal
from tests.core.table import ANN, BO, ByTopic, Table, person

Progressive = partial(Table, model="progressive")


def left(table, place="torso"):
    return table.body().part(place).left


def hurt(points, place="torso", **topics):
    table = Progressive(person(), person())
    table.strike(ANN, place, points, **topics)
    return table


def test_a_hit_is_five_points_for_each_rolled():
    table = Progressive()
    table.do(c.Harm((ANN,), Blow(step=7), place="neck"), 9)
    assert left(table, "head") == 55


def test_armour_is_spent_first_and_refills_only_on_repair():
    table = Progressive(person("Chain"))
    table.strike(ANN, "torso", 40)
    table.strike(ANN, "left leg", 5)
    assert (left(table), left(table, "left leg")) == (100, 95)
    table.do(c.Tend((ANN,), Care()))
    table.wait(30 * DAY)
    table.strike(ANN, "torso", 1)
    assert left(table) == 99
    table.do(c.RepairArmour(ANN))
    table.strike(ANN, "torso", 41)
    assert left(table) == 98


@pytest.mark.parametrize(
    ("half_of", "points", "shock"),
    [("body and armour", 69, False), ("body and armour", 70, True),
     ("body alone", 89, False), ("body alone", 90, True)],
)  # fmt: skip
def test_what_half_means(half_of, points, shock):
    table = Progressive(person("Chain"), half_of=half_of)
    table.strike(ANN, "torso", points)
    assert table.body().shock == shock


def test_shock_needs_a_hit_that_reaches_the_body():
    table = Progressive(person("Plate"), points_per_reduction=30)
    table.strike(ANN, "torso", 180)
    assert not table.body().shock
    table.strike(ANN, "torso", 1)
    assert table.body().shock


@pytest.mark.parametrize(("points", "state"), [(49, "standing"), (50, "unconscious")])
def test_half_the_head_is_unconscious(points, state):
    assert hurt(points, "head").state() == state


@pytest.mark.parametrize(("level", "step"), [(0, -1), (1, -1), (2, 0), (3, 0), (4, 1)])
def test_shock_halves_skills_and_warns_against_attacks(level, step):
    table = Progressive(person("Sword", melee=level, strength=2), person())
    table.strike(ANN, "left leg", 50)
    attack, board = c.Attack(BO), Board(table.encounter, ByTopic())
    assert (table.step(attack), table.step(c.Attack(ANN, BO, defence="parry"), 6)) == (step, step)
    assert table.step(c.Test(ANN, "strength")) == 2
    assert "no offensive move" in warnings(board, attack, plan(board, attack))[0]


def test_each_place_drains_on_its_own_minute_and_stops_at_zero():
    table = hurt(55)
    table.wait(30)
    table.strike(ANN, "left leg", 50)
    table.strike(ANN, "head", 49)
    table.wait(30)
    assert (left(table), left(table, "left leg")) == (35, 50)
    table.wait(DAY)
    assert [left(table, place) for place in ("torso", "left leg", "head")] == [0, 0, 51]
    assert table.state() == "critical"


@pytest.mark.parametrize(
    ("points", "trunk", "recoverable"),
    [(100, "critical", False), (101, "dead", True), (105, "dead", True), (106, "dead", False)],
)
def test_a_depleted_place(points, trunk, recoverable):
    for place, house in (("head", {}), ("torso", {}), ("vitals", {"abdomen": "as the torso"})):
        table = Progressive(person(extra=True), **house)
        table.strike(ANN, place, points)
        assert (table.state(), bool(table.body().recoverable)) == (trunk, recoverable)
    for ruling in ("critical", "dead"):
        assert hurt(points, "vitals", abdomen=ruling, fate="dead").state() == ruling
    table = hurt(points, "right arm")
    assert (table.state(), table.encounter.status(ANN).arms) == ("standing", 1)


@pytest.mark.parametrize(
    ("method", "crs"),
    [
        ("First Aid", (2, 4, 6, 8)),
        ("Emergency Medicine", (6, 12, 18, 24)),
        ("Modern Medicine", (10, 20, 30, 40)),
        ("Traditional Medicine", (10, 20, 30, 40)),
    ],
)
def test_the_suggested_cr(method, crs):
    for loss, band in ((49, 0), (50, 1), (74, 1), (75, 2), (99, 2), (100, 3)):
        table = hurt(loss)
        table.do(c.SetShock(ANN, True))
        job = Job(ANN, "stabilise", healer=BO, method=method)
        assert table.asks(c.Aid((job,), wait=True)).about.endswith(f"CR {crs[band]}")


@pytest.mark.parametrize(
    ("healer", "gm", "job", "works"),
    [(7, 3, {}, False), (8, 3, {}, True), (5, 3, {"bonus": 3}, True), (8, 3, {"cr": 5}, False)],
)
def test_the_check_must_beat_the_gms(healer, gm, job, works):
    table = hurt(50, "head")
    table.aid(ANN, "stabilise", healer, gm, healer=BO, **job)
    assert table.elapsed == MINUTE
    assert (table.state(), left(table, "head")) == (
        ("standing", 50) if works else ("unconscious", 40)
    )


def test_one_success_covers_the_person_and_shock_returns_only_for_a_place_at_half():
    table = hurt(60)
    table.strike(ANN, "left leg", 60)
    table.aid(ANN, "stabilise")
    table.strike(ANN, "left arm", 49)
    table.wait(10 * MINUTE)
    assert (table.body().shock, left(table), left(table, "left leg")) == (False, 40, 40)
    table.strike(ANN, "torso", 1)
    assert table.body().shock


def test_without_care_or_in_shock_nothing_heals():
    table = hurt(30)
    table.wait(5 * DAY)
    table.strike(ANN, "left arm", 100)
    assert "cannot heal until stabilised" in table.do(c.Tend((ANN,), Care()))[1]
    table.wait(5 * DAY)
    assert left(table) == 70
    table.aid(ANN, "stabilise")
    table.wait(2 * DAY)
    assert (left(table), left(table, "left arm")) == (90, 0)


def test_stabilising_with_a_lesser_skill_keeps_the_best_care():
    table = hurt(60)
    table.do(c.Tend((ANN,), Care(method="Modern Medicine")))
    table.aid(ANN, "stabilise", method="First Aid")
    table.wait(DAY)
    assert left(table) == 90


@pytest.mark.parametrize(("ruling", "capacity"), [("no handicap", 100), ("handicap", 90)])
def test_the_critical_need_a_daily_check_and_stay_helpless_until_whole(ruling, capacity):
    table = hurt(100)
    table.strike(ANN, "left arm", 100)
    table.aid(ANN, "stabilise", method="Modern Medicine", bonus=40)
    for dice, points in (((5, 5), 0), ((6, 5), 50)):
        table.do(c.Skip(DAY), *dice)
        assert (left(table), table.state()) == (points, "critical")
    table.do(c.Skip(DAY), 6, 5, ruling)
    table.wait(30 * DAY)
    assert (left(table), table.state()) == (capacity, "standing")


def test_care_that_can_never_pass_the_check_says_so():
    texts = hurt(100).aid(ANN, "stabilise", method="Modern Medicine")
    assert texts[-1] == "Ann needs a better healer to get well."


def test_a_destroyed_abdomen_heals_only_once_rebuilt():
    table = hurt(150, "vitals", abdomen="critical")
    table.aid(ANN, "stabilise")
    table.wait(100 * DAY)
    assert (left(table, "vitals"), table.state()) == (0, "critical")
    table.do(c.SetPart(ANN, "vitals", 1))
    table.wait(10 * DAY, check="pass", handicap="no handicap")
    assert table.state() == "standing"


def test_a_handicap_lowers_the_half_too():
    table = Progressive()
    table.do(c.SetPart(ANN, "torso", 80, capacity=80))
    table.strike(ANN, "torso", 40)
    assert (left(table), table.body().shock) == (40, True)


def test_recovering_the_dead_is_a_check_at_the_critical_cr():
    table = hurt(103, fate="dead")
    table.wait(4 * MINUTE)
    assert table.aid(ANN, "recover", 10, 1, healer=BO)[1:-1] == ["Ann lives again."]
    assert (left(table), table.state(), table.body().shock) == (0, "critical", False)
    assert table.body().day.due == table.encounter.now + DAY


def test_there_is_one_try_and_then_the_soul_rolls():
    table = hurt(103, fate="dead")
    assert not table[ANN].death.sunrise
    table.aid(ANN, "recover", 9, 1, 6, healer=BO)
    with pytest.raises(Refusal):
        table.aid(ANN, "recover")


def test_a_try_that_ends_after_five_minutes_is_too_late():
    table = hurt(103, fate="dead")
    table.wait(4 * MINUTE + 1)
    table.aid(ANN, "recover", 6, healer=BO)
    assert [question.topic.id for question in table.asked] == ["soul"]
    assert table.state() == "dead"


def test_a_further_hit_settles_the_death_at_once():
    table = hurt(105, fate="dead")
    assert table.strike(ANN, "torso", 1, soul=1)[-1] == "Ann’s soul leaves for the Netherworld."
