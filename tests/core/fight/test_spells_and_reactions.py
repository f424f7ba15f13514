"""Nothing that a creature has begun is dropped in silence."""

from random import Random

import pytest

from rip_core.analysis import play_foes
from rip_core.dice import Answers
from rip_core.fight import apply, sample
from rip_core.fight import commands as c
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.state.board import Board
from tests.core.table import ANN, BO, CY, DI, Table, person


def warned(table, attack):
    board = Board(table.encounter, Answers())
    return warnings(board, attack, plan(board, attack))


def mage():
    return Table(person("Staff", "Fire bolt", "Dagger", magic=2), person(magic=1), person())


@pytest.mark.parametrize("spell", ["", "fire BOLT"])
def test_a_ready_spell_is_the_default_attack_and_leaves_the_staff_in_hand(spell):
    table = mage()
    for command in (c.Cast(spell), c.NextTurn(), c.NextTurn()):
        table.do(command)
    assert warned(table, c.Attack(BO)) == []
    assert warned(table, c.Attack(BO, weapon=0)) == ["The spell just cast will be lost."]
    table.do(c.Attack(BO), "hit", "left arm", "damaged")
    assert table.body(BO).wounds[0].source == "Fire bolt"
    assert (table[ANN].weapon, table[ANN].spell, table.acting) == (0, "", ANN)


def test_an_uncast_spell_and_a_swapped_weapon_are_warned_of():
    table = mage()
    assert warned(table, c.Attack(BO, weapon=1)) == ["Ann has not cast Fire bolt."]
    assert warned(table, c.Attack(BO, weapon=2)) == ["Drawing Dagger takes a turn of its own."]
    assert warned(table, c.Attack(BO, weapon=3)) == []


def test_an_instant_spell_can_be_countered_until_the_next_turn_ends():
    table = mage()
    table.do(c.Cast("Sleep", instant=True))
    assert (table.acting, table.encounter.is_casting(table[ANN])) == (BO, True)
    table.do(c.NextTurn())
    assert not table.encounter.is_casting(table[ANN])


@pytest.mark.parametrize(
    ("then", "answers"), [(c.Attack(BO), (1,)), (c.Counterspell(BO, ANN), (6,))]
)
def test_an_instant_bolt_takes_the_turn_whether_aimed_or_countered(then, answers):
    table = mage()
    table.do(c.Cast("Fire bolt", instant=True))
    assert table.acting == ANN
    table.do(then, *answers)
    assert (table.acting, table.encounter.is_casting(table[ANN])) == (BO, False)


def four():
    table = Table(person(), person(), person(), person())
    table.do(c.Hold())
    table.do(c.Postpone(ANN))
    return table


def test_going_after_a_holder_acts_when_the_holder_has():
    table = four()
    table.do(c.NextTurn())
    table.do(c.StepIn(ANN))
    assert (table.order, table.acting) == ([CY, ANN, BO, DI], ANN)
    assert table.encounter.waiting == (BO, DI)


def test_going_after_a_holder_who_never_acts_still_has_its_turn():
    table = four()
    table.do(c.NextTurn())
    table.do(c.NextTurn())
    assert (table.acting, table.encounter.round) == (BO, 1)


def test_giving_the_turn_says_what_it_stops():
    table = Table(person("Heavy crossbow"), person())
    table.do(c.Load())
    assert table.do(c.GiveTurn(ANN))[0] == "Ann stops loading Heavy crossbow."


def test_a_hit_that_the_gm_calls_can_still_be_defended():
    table = Table(person("Sword"), person("Sword", melee=1))
    asked = table.asks(c.Attack(BO), "on target")
    assert (asked.topic.label, asked.need) == ("Parry", 4)


def test_a_one_armed_creature_has_no_arm_for_its_shield():
    table = Table(person("Sword"), person("Dagger", shield=True, melee=2))
    assert table.step(c.Attack(BO, defence="parry"), 4) == 1
    table.do(c.SetWound(BO, 0, "left arm", "disabled"))
    assert table.step(c.Attack(BO, defence="parry"), 4) == 0


@pytest.mark.parametrize(
    ("model", "answers", "harm"),
    [
        ("basic", (10,), "Net 5"),
        ("standard", ("gross 10",), "Net 5"),
        ("basic", ("net 10",), "Net 10"),
        ("progressive", ("torso", "points 50"), "25 points"),
    ],
)
def test_half_gets_through_a_parry_whether_tapped_or_typed(model, answers, harm):
    table = Table(person("Sword"), person("Sword"), model=model)
    table.do(c.Attack(BO, through=True, defence="parry"), 4, 4, *answers)
    assert table.events[1].aside.startswith(harm)


@pytest.mark.parametrize("seed", range(8))
def test_changing_one_foes_die_leaves_the_others_their_own(seed):
    fight = apply(sample(), c.SideFirst("foes"), Answers())[0]
    # Two goblins to each hero, so that one hero defends more than once.
    fight = apply(apply(fight, c.RemoveCreature(4), Answers())[0], c.RemoveCreature(3), Answers())[
        0
    ]

    def rolls(given):
        dice = Answers(given, Random(seed + len(given)))
        _, events = play_foes(fight, dice)
        by_attacker = {e.who[-1]: e.rolls[:2] for e in events if len(e.who) == 2}
        return dice.used, by_attacker

    used, before = rolls({"attack:5": 1, "attack:7": 3, "defence:1": 6})
    first = next(iter(used))
    _, after = rolls(used | {first: 3, f"defence:1@{first.partition('@')[2]}": 5})
    assert (after[5][1].value, after[7]) == (5, before[7])
