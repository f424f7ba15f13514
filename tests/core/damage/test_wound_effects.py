"""What a RIP wound does: going down, dying and bleeding."""

import pytest

from rip_core.damage import MODELS
from rip_core.fight import commands as c
from rip_core.rules import DAY, MINUTE, Blow, Refusal
from tests.core.table import ANN, BO, Table, person

VITAL = ("vitals", "head", "neck")
ARMS, LEGS = ("left arm", "right arm"), ("left leg", "right leg")


def tags(table, who=ANN):
    creature, encounter = table[who], table.encounter
    signs = MODELS["rip"].signs(creature.body, creature.sheet, encounter.rules, encounter.now)
    return [tag.text for tag in signs.tags]


@pytest.mark.parametrize(
    ("severity", "places", "state", "arms", "slowed"),
    [
        ("damaged", (*ARMS, *LEGS, "torso", *VITAL), "standing", 2, False),
        ("crippled", (*ARMS, "torso"), "standing", 2, False),
        ("crippled", LEGS, "standing", 2, True),
        ("disabled", ARMS, "standing", 1, False),
        ("disabled", (*LEGS, "torso"), "down", 2, False),
        ("disabled", VITAL, "dying", 2, False),
        ("blasted", ARMS, "down", 1, False),
        ("blasted", LEGS, "down", 2, True),
        ("blasted", ("torso",), "dying", 2, False),
    ],
)
def test_the_effects_table(severity, places, state, arms, slowed):
    for place in places:
        table = Table()
        table.wound(ANN, place, severity)
        status = table.encounter.status(ANN)
        assert (status.state, status.able, status.arms) == (state, state == "standing", arms)
        assert ("Half speed" in tags(table)) == slowed
        assert [m.dice for m in status.attack_penalties] == [-1]


@pytest.mark.parametrize("place", VITAL)
def test_blasted_vitals_kill_and_the_log_says_only_that(place):
    table = Table(person(extra=True))
    assert table.wound(ANN, place, "blasted", bleed=5)[1:] == ["Ann is dead."]
    assert table[ANN].death.cause == f"a wound to the {place}"


@pytest.mark.parametrize("place", ["left arm", "left leg", "torso", "head"])
def test_a_stun_costs_the_next_action_and_leaves_no_wound(place):
    table = Table(person(), person())
    table.wound(BO, place, "stunned")
    assert table[BO].loses_action
    assert table.body(BO) == MODELS["rip"].fresh


@pytest.mark.parametrize("place", VITAL)
@pytest.mark.parametrize(("die", "state"), [(3, "down"), (4, "standing")])
def test_crippled_vitals_ask_for_constitution(place, die, state):
    table = Table()
    table.wound(ANN, place, "crippled", stay_up=die)
    assert table.state() == state


def test_the_test_has_no_modifiers_and_a_failure_is_retried_each_minute():
    table = Table(person(constitution=1))
    table.do(c.Afflict((ANN,), "disease", 5))
    harm = c.Harm((ANN,), Blow("cut"), place="head")
    assert table.step(harm, "crippled", "bleed 0") == 1
    table.do(harm, "crippled", "bleed 0", 1)
    table.do(c.Skip(59))
    table.do(c.Skip(1), 3)
    assert table.state() == "down"
    assert table.do(c.Skip(MINUTE), 4)[:-1] == ["Ann is back on their feet."]
    assert table.events[0].rolls[0].value == 4


@pytest.mark.parametrize(
    ("first", "second", "place", "tests"),
    [
        ("damaged", "crippled", "torso", 0),
        ("crippled", "damaged", "torso", 0),
        ("crippled", "crippled", "torso", 1),
        ("disabled", "crippled", "torso", 1),
        ("crippled", "crippled", "head", 1),
        ("crippled", "disabled", "right arm", 0),
        ("blasted", "crippled", "head", 0),
    ],
)
def test_a_second_bad_wound_asks_once_at_most(first, second, place, tests):
    table = Table()
    table.wound(ANN, "left arm", first)
    table.wound(ANN, place, second, stay_up=6)
    assert sum(question.topic.id == "stay-up" for question in table.asked) == tests


def test_a_failed_test_is_shown_with_the_fall():
    table = Table()
    texts = table.wound(ANN, "head", "crippled", bleed=3, stay_up=2)
    assert texts[1:] == ["Ann’s blood loss turns noticeable.", "Ann is down."]
    assert [roll.value for roll in table.events[-1].rolls] == [2]


def test_wounds_never_add_up():
    table = Table()
    for _ in range(10):
        table.wound(ANN, "torso", "damaged")
    assert tags(table) == ["Damaged torso"] * 10
    assert table.state() == "standing"


@pytest.mark.parametrize(("severity", "state"), [("damaged", "standing"), ("crippled", "down")])
def test_an_extra_drops_at_crippled(severity, state):
    table = Table(person(extra=True))
    table.wound(ANN, "left arm", severity)
    assert table.state() == state


def test_down_lasts_until_the_wound_heals_or_the_gm_says():
    table = Table(person(), person())
    for who in (ANN, BO):
        table.wound(who, "torso", "disabled")
    table.do(c.SetState(BO, "standing"))
    table.wait(119 * DAY)
    assert (table.state(ANN), table.state(BO)) == ("down", "standing")
    table.wait(DAY)
    assert table.state(ANN) == "standing"


def test_the_dying_die_in_five_minutes_even_with_no_bleed():
    table = Table(person(extra=True))
    table.wound(ANN, "vitals", "disabled")
    table.wait(5 * MINUTE - 1)
    assert tags(table)[0] == "Dead in 1 second"
    assert table.wait(1) == ["Ann is dead."]
    assert "dying" in table.rules_cited


def test_binding_a_deadly_wound_leaves_the_patient_down():
    table = Table(person(), person(healing=1))
    table.wound(ANN, "vitals", "disabled")
    table.aid(ANN, "bind", 4, item=1, healer=BO)
    table.wait(DAY)
    assert table.state() == "down"


def test_bleed_costs_its_points_at_once_and_again_by_the_minute():
    table = Table(person(constitution=2))
    table.wound(ANN, "torso", "damaged", bleed=3)
    table.wait(30)
    table.wound(ANN, "left leg", "damaged", bleed=1)
    lost = []
    for _ in range(7):
        lost.append(table.body().blood)
        table.wait(30)
    assert lost == [4, 5, 6, 7, 7, 8, 8]


def test_a_burn_bleeds_only_at_the_time_and_scars_for_good():
    table = Table()
    table.wound(ANN, "torso", "crippled", bleed=2, kind="fire")
    table.wait(10 * MINUTE)
    assert table.body().blood == 2
    table.wait(84 * DAY)
    assert (table.body().wounds, table.body().scars) == ((), ("torso",))


@pytest.mark.parametrize("constitution", [-1, 0, 2])
@pytest.mark.parametrize(
    ("rating", "dice", "state"),
    [
        (2, 0, "standing"), (3, -1, "standing"), (4, -1, "standing"), (5, -2, "standing"),
        (8, -2, "standing"), (9, -2, "unconscious"), (10, -2, "dead"),
    ],
)  # fmt: skip
def test_lost_blood_less_constitution_is_an_affliction(constitution, rating, dice, state):
    table = Table(person(extra=True, constitution=constitution))
    table.do(c.SetBlood(ANN, rating + constitution))
    assert (table.penalty(), table.state()) == (dice, state)


def test_binding_takes_a_minute_and_can_be_tried_again():
    table = Table(person(constitution=5), person(healing=2))
    table.wound(ANN, "torso", "damaged", bleed=4)
    assert "does not hold" in table.aid(ANN, "bind", 3, item=1, healer=BO)[1]
    assert str(table.asked[0].throw) == "2d6kh1"
    table.aid(ANN, "bind", 4, item=1, healer=BO)
    assert table.elapsed == 2 * MINUTE
    table.wait(10 * MINUTE)
    assert table.body().blood == 5
    with pytest.raises(Refusal, match="does not need"):
        table.aid(ANN, "bind", item=1)


def test_with_effects_and_blood_off_the_app_only_records():
    table = Table(person(extra=True), wound_effects=False, blood_loss=False)
    table.wound(ANN, "head", "blasted", bleed=8)
    table.wound(ANN, "vitals", "crippled", bleed=4)
    table.wound(ANN, "head", "stunned")
    table.wait(DAY)
    assert [(w.name, w.bleed) for w in table.body().wounds] == [
        ("Blasted head", 8), ("Crippled vitals", 4),
    ]  # fmt: skip
    assert (table.state(), table.body().blood) == ("standing", 0)


def test_the_gm_adds_changes_and_removes_a_wound_without_dice():
    table = Table()
    table.do(c.SetWound(ANN, 0, "vitals", "disabled"))
    assert table.state() == "dying"
    table.do(c.SetWound(ANN, 1, "left leg", "disabled"))
    table.wait(DAY)
    assert table.state() == "down"
    table.do(c.RemoveWound(ANN, 1))
    assert (table.state(), table.body().wounds) == ("standing", ())
    with pytest.raises(Refusal, match="no longer there"):
        table.do(c.RemoveWound(ANN, 1))
