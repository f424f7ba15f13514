"""Poison, disease and famine."""

import pytest

from rip_core.damage import MODELS
from rip_core.damage.model import Care
from rip_core.fight import commands as c
from rip_core.rules import DAY, HOUR, MINUTE, Refusal, default_rules
from tests.core.table import ANN, BO, Table, person


def ratings(table, who=ANN):
    return [affliction.rating for affliction in table.body(who).afflictions]


@pytest.mark.parametrize(
    ("rating", "name", "in_a_fight", "at_ease", "state", "feeble"),
    [
        (1, "occasional", -1, 0, "standing", False), (2, "occasional", -1, 0, "standing", False),
        (3, "noticeable", -1, -1, "standing", False), (4, "noticeable", -1, -1, "standing", False),
        (5, "severe", -2, -2, "standing", False), (6, "severe", -2, -2, "standing", False),
        (7, "dangerous", -2, -2, "standing", True), (8, "dangerous", -2, -2, "standing", True),
        (9, "critical", -2, -2, "unconscious", False), (10, "fatal", -2, -2, "dead", False),
    ],
)  # fmt: skip
def test_the_weakness_table(rating, name, in_a_fight, at_ease, state, feeble):
    table = Table(person(extra=True))
    table.do(c.Afflict((ANN,), "disease", rating))
    assert table.events[0].aside == f"Rating {rating}: {name}."
    assert (table.penalty(), table.state()) == (in_a_fight, state)
    assert bool(table.encounter.status(ANN).warning) == feeble
    table.do(c.EndFight())
    assert table.penalty() == at_ease


def test_the_worst_affliction_counts_on_every_roll_on_top_of_wounds():
    table = Table(person("Sword", melee=1), person())
    table.do(c.Afflict((ANN,), "disease", 3))
    table.do(c.Afflict((ANN,), "famine", 5))
    table.wound(ANN, "torso", "damaged", bleed=4)
    assert table.step(c.Test(ANN, "strength")) == -2
    assert table.step(c.Attack(ANN, BO), 6) == -2
    assert table.step(c.Attack(BO)) == -3


@pytest.mark.parametrize(
    ("roll", "constitution", "dose", "rating"),
    [(-1, 0, 0, [3]), (1, 0, 0, [5]), (0, 2, 0, [2]), (0, -1, 2, [7]), (0, 1, -2, [1]),
     (-1, 1, -2, []), (-1, 5, 0, [])],
)  # fmt: skip
def test_a_poisons_rating(roll, constitution, dose, rating):
    table, poison = (
        Table(person(constitution=constitution)),
        c.Afflict((ANN,), "poison", 4, "", dose),
    )
    assert list(table.asks(poison).throw.distribution()) == [-1, 0, 1]
    table.do(poison, roll)
    assert ratings(table) == rating


def test_more_of_the_same_poison_adds():
    table = Table()
    for name in ("Hemlock", "hemlock", "Wolfsbane"):
        table.do(c.Afflict((ANN,), "poison", 2, name), 0)
    assert ratings(table) == [4, 2]


@pytest.mark.parametrize(
    ("dice", "rating"), [(("no wound",), []), (("stunned",), []), (("damaged", 6, 0), [3])]
)
def test_a_coated_weapon_poisons_only_when_it_wounds(dice, rating):
    coated = default_rules().weapon("Dagger")._replace(poison="venom", poison_strength=3)
    table = Table(person(coated), person())
    table.do(c.Attack(BO), "hit", "torso", *dice)
    assert ratings(table, BO) == rating
    assert not any("venom" in event.text for event in table.events if event.public)


@pytest.mark.parametrize(
    ("kind", "hours", "each"),
    [
        ("poison", None, HOUR),
        ("disease", None, DAY),
        ("famine", None, 3 * DAY),
        ("poison", 5, 5 * HOUR),
    ],
)
def test_it_grows_until_it_kills(kind, hours, each):
    table = Table(person(extra=True))
    table.do(c.Afflict((ANN,), kind, 3, hours=hours), *["rating 3"] * (kind == "poison"))
    table.wait(each - 1)
    assert ratings(table) == [3]
    table.wait(1)
    assert ratings(table) == [4]
    table.wait(100 * DAY)
    assert table[ANN].death.at - table.start == 7 * each


def test_it_can_be_set_never_to_grow():
    table = Table()
    table.do(c.Afflict((ANN,), "disease", 3, hours=0))
    table.wait(100 * DAY)
    assert ratings(table) == [3]


@pytest.mark.parametrize(
    ("care", "days"),
    [(Care(), 3), (None, 6), (Care(supplies=False), 6), (Care(skill=0), 6)],
)
def test_treatment_stops_the_growth_and_sheds_points(care, days):
    table = Table()
    table.do(c.Afflict((ANN,), "poison", 2), 0)
    table.do(c.SetBlood(ANN, 2))
    table.do(c.Tend((ANN,), care))
    table.aid(ANN, "treat", item=1)
    for seconds, left in ((days * DAY - 1, 2), (1, 1), (days * DAY - 1, 1)):
        table.wait(seconds)
        assert (ratings(table), table.body().blood) == ([left], left)
    assert table.wait(1) == ["Ann is rid of the poison.", "Ann makes up the lost blood."]


def test_blood_returns_only_once_the_bleeding_has_stopped():
    table = Table()
    table.wound(ANN, "torso", "damaged", bleed=2)
    table.wait(2 * MINUTE + 6 * DAY - 1)
    assert table.body().blood == 4
    table.wait(1)
    assert table.body().blood == 3


def test_a_fresh_dose_undoes_the_treatment():
    table = Table()
    table.do(c.Afflict((ANN,), "poison", 2), 0)
    table.aid(ANN, "treat", item=1)
    table.do(c.Afflict((ANN,), "poison", 1), 0)
    table.wait(HOUR)
    assert ratings(table) == [4]


@pytest.mark.parametrize(("die", "seen"), [(3, "Unwell"), (4, "Hemlock 4")])
def test_players_learn_the_rating_only_by_diagnosis(die, seen):
    table = Table(person(), person(healing=1))
    table.do(c.Afflict((ANN,), "poison", 4, "hemlock"), 0)
    table.aid(ANN, "diagnose", die, item=1, healer=BO)
    signs = MODELS["rip"].signs(table.body(), table[ANN].sheet, table.encounter.rules, 0)
    assert [tag.for_players or tag.text for tag in signs.tags] == [seen]


def test_the_gm_changes_or_ends_an_affliction():
    table = Table()
    table.do(c.Afflict((ANN,), "disease", 2))
    table.do(c.SetAffliction(ANN, 1, 8, hours=2))
    table.wait(2 * HOUR)
    assert table.state() == "unconscious"
    table.do(c.SetAffliction(ANN, 1, 0, hours=2))
    assert (ratings(table), table.state()) == ([], "standing")


@pytest.mark.parametrize("model", ["basic", "standard", "progressive"])
def test_afflictions_are_rips_alone(model):
    with pytest.raises(Refusal, match="does not apply"):
        Table(model=model).do(c.Afflict((ANN,), "disease", 2))
