"""Loading, casting, and the reactions that foil them."""

import pytest

from rip_core.damage.model import Job
from rip_core.fight import commands as c
from rip_core.rules import MINUTE, Refusal
from tests.core.table import ANN, BO, ByTopic, Table, person


@pytest.mark.parametrize(
    ("bow", "turns"), [("Short bow", 1), ("Light crossbow", 2), ("Heavy crossbow", 4)]
)
def test_a_shot_empties_and_loading_ends_just_before_a_free_turn(bow, turns):
    table = Table(person(bow), person())
    table.do(c.Attack(BO), 1)
    table.do(c.NextTurn())
    table.do(c.Load())
    for _ in range(turns):
        assert (table.acting, table[ANN].unloaded) == (BO, (bow,))
        table.do(c.NextTurn())
    assert (table.acting, table[ANN].unloaded) == (ANN, ())
    table.do(c.Attack(BO, snap=True), 1)
    assert (table.acting, table[ANN].unloaded) == (ANN, (bow,))


def test_a_sword_is_never_loaded_or_empty():
    for command in (c.Load(), c.SetFlag(ANN, "loaded", False)):
        with pytest.raises(Refusal, match="needs no loading"):
            Table(person("Sword")).do(command)


def test_a_spell_just_cast_is_aimed_for_free_once():
    table = Table(person("Fire bolt"), person())
    table.do(c.Cast("Fire bolt"))
    assert table.do(c.NextTurn())[-1] == "Ann finishes casting Fire bolt."
    table.do(c.Attack(BO), 1)
    assert table.acting == ANN
    table.do(c.Attack(BO), 1)
    assert table.acting == BO


def working(**house):
    table = Table(person("Sword", magic=3), person(magic=2), **house)
    table.do(c.Begin("picking the lock", 3))
    return table


@pytest.mark.parametrize(
    ("defence", "attack", "kept", "foiled"),
    [
        ("parry", 2, 6, False), ("parry", 4, 6, True), ("parry", 4, 1, True),
        ("dodge", 4, 6, False), ("dodge", 4, 5, True), ("dodge", 4, 1, True),
        ("none", 4, 1, False),
    ],
)  # fmt: skip
def test_which_defences_foil(defence, attack, kept, foiled):
    table = working()
    dice = ByTopic(attack=attack, defence=kept, place="torso", wound="no wound")
    texts = table.run(c.Attack(ANN, defence=defence, free=True), dice)
    assert (table[ANN].work is None) == foiled
    assert ("Ann stops picking the lock." in texts) == foiled


@pytest.mark.parametrize(("ruling", "goes_on"), [("interrupted", False), ("carries on", True)])
@pytest.mark.parametrize("severity", ["stunned", "damaged"])
def test_a_wound_asks_the_gm(severity, ruling, goes_on):
    table = working()
    table.wound(ANN, "torso", severity, interrupt=ruling)
    assert bool(table[ANN].work) == goes_on


def test_a_hit_that_armour_takes_asks_nothing():
    table = Table(person("Plate"), person(), model="progressive")
    table.do(c.Cast())
    table.strike(ANN, "torso", 60)
    assert table[ANN].work
    table.strike(ANN, "torso", 1, interrupt="interrupted")
    assert not table[ANN].work


def test_interrupted_work_starts_over():
    table = working()
    table.do(c.NextTurn())
    assert table[ANN].work.done == 2
    table.do(c.StopWork(ANN))
    table.do(c.NextTurn())
    table.do(c.Begin("picking the lock", 3))
    assert table[ANN].work.done == 1


def test_a_snap_shot_comes_first_and_costs_no_action():
    table = Table(person(), person("Light crossbow"))
    table.do(c.Attack(ANN, BO, snap=True), 1)
    assert table.acting == ANN
    table.do(c.NextTurn())
    assert table.acting == BO


def test_dodging_a_snap_shot_costs_the_turn_under_way():
    table = Table(person(), person("Light crossbow"))
    texts = table.do(c.Attack(ANN, BO, snap=True), 3, 1, "torso", "no wound")
    assert texts[1:] == ["Ann loses this action."]
    assert (table.acting, table[ANN].loses_action) == (BO, False)


@pytest.mark.parametrize(
    "reaction",
    [c.Attack(ANN, BO, snap=True, attacker_notices=True), c.Counterspell(BO, ANN, notices=True)],
)
def test_an_awareness_test_may_come_before_a_reaction(reaction):
    table = Table(person(), person("Light crossbow", awareness=2))
    assert table.step(reaction) == 1
    assert table.asks(reaction, 4).topic.id in ("attack", "counter")
    assert table.do(reaction, 3) == ["Bo does not see it in time."]
    assert not table[BO].unloaded


@pytest.mark.parametrize(("die", "countered"), [(3, False), (4, True)])
@pytest.mark.parametrize(("ruling", "goes_on"), [("interrupted", False), ("carries on", True)])
def test_a_counterspell_is_opposed_magic(die, countered, ruling, goes_on):
    table = working()
    table.do(c.Cast("Sleep", 2))
    assert table.step(c.Counterspell(ANN, BO)) == 1
    table.do(c.Counterspell(ANN, BO), die, ruling)
    assert (table[BO].work is None, bool(table[ANN].work)) == (countered, goes_on)


def test_binding_in_a_fight_takes_fifteen_rounds_of_the_healers_turns():
    table = Table(person(healing=1), person())
    table.wound(BO, "torso", "damaged", bleed=1)
    table.do(c.Aid((Job(BO, "bind", 1, ANN),)))
    for _ in range(14):
        table.do(c.NextTurn())
        assert table.acting == BO
    table.do(c.NextTurn(), 4)
    assert (table.acting, table.elapsed, table.body(BO).blood) == (ANN, MINUTE, 1)
