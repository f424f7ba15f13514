"""A place that has just been wounded is hurt worse by the next blow."""

import pytest

from rip_core.fight.commands import Harm, RemoveWound, SetTime, SetWound
from rip_core.rules import HOUR, MINUTE, Blow, Traits, default_rules
from rip_core.saves import from_file, to_file
from tests.core.table import ANN, ByTopic, Table, person

ARM = "left arm"


def strike(table, result=1, place=ARM, kind="cut"):
    """Deal a blow with this result on its table. A cut of 1 is Damaged."""
    wound = result if isinstance(result, str) else f"result {result}"
    return table.run(
        Harm((ANN,), Blow(kind), place=place), ByTopic(wound=wound, bleed=1, stay_up=6, soul=6)
    )


def severities(table):
    return [wound.severity for wound in table.body().wounds]


def test_three_blows_on_one_arm():
    table = Table()
    for _ in range(3):
        strike(table)
    assert severities(table) == ["damaged", "crippled", "disabled"]
    assert len({wound.bleed for wound in table.body().wounds}) == 1
    [hit] = [event for event in table.events if event.kind == "harm"]
    said = "Hit again: with 2 fresh wounds to the left arm, Damaged becomes Disabled"
    assert said in [why.text for why in hit.why]


def test_the_second_blow_comes_two_hours_after_the_first():
    table = Table()
    strike(table)
    table.wait(2 * HOUR)
    strike(table)
    strike(table)
    assert severities(table) == ["damaged", "damaged", "crippled"]


@pytest.mark.parametrize(
    ("house", "wait", "second"),
    [
        ({}, HOUR - MINUTE, "crippled"),
        ({}, HOUR, "damaged"),
        ({"hit_again_minutes": 180}, 2 * HOUR, "crippled"),
        ({"hit_again": False}, 0, "damaged"),
    ],
)
def test_how_long_a_wound_is_fresh(house, wait, second):
    table = Table(**house)
    strike(table)
    table.wait(wait)
    table.encounter = from_file(to_file(table.encounter))
    strike(table)
    assert severities(table) == ["damaged", second]


@pytest.mark.parametrize("shift", [-3 * HOUR, 3 * HOUR])
def test_setting_the_clock_does_not_age_a_wound(shift):
    fresh, old = Table(), Table()
    for table, wait in ((fresh, 0), (old, 2 * HOUR)):
        strike(table)
        table.wait(wait)
        table.do(SetTime(table.encounter.now + shift))
        strike(table)
    assert (severities(fresh)[1], severities(old)[1]) == ("crippled", "damaged")


def test_only_wounds_that_the_place_still_has_count():
    table = Table()
    strike(table, place="right arm")
    strike(table)
    table.do(RemoveWound(ANN, 2))
    strike(table, kind="blunt")  # Stunned, which leaves none
    strike(table)
    assert severities(table) == ["damaged", "damaged"]


@pytest.mark.parametrize(
    ("result", "kind", "added"),
    [
        (1, "blunt", ["damaged"]),
        (0, "cut", []),
        (9, "cut", ["blasted"]),
        ("damaged", "cut", ["damaged"]),
        ("stunned", "cut", []),
    ],
)
def test_stunned_no_wound_blasted_and_the_gms_word(result, kind, added):
    table = Table()
    table.do(SetWound(ANN, 0, ARM, "damaged"))
    strike(table, result, kind=kind)
    assert severities(table) == ["damaged", *added]


def test_it_comes_after_traits():
    table = Table(person(traits=Traits(half_damage=True, no_vitals=True)))
    strike(table, 4, "torso")
    strike(table, 1, "torso")
    strike(table, 4, "vitals")
    assert severities(table) == ["damaged", "crippled"]


def test_it_is_off_in_earlier_editions():
    assert [default_rules(edition).hit_again for edition in (1, 2, 3)] == [False, False, True]
