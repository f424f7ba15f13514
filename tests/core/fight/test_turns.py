"""The order of turns, and creatures coming and going."""

import pytest

from rip_core.fight import commands as c
from rip_core.rules import Refusal, Sheet
from rip_core.rules.records import checked
from tests.core.table import ANN, BO, CY, DI, Table, person


def four():
    return Table(*[person(extra=True)] * 4)


def turns(table, count):
    """The next turns, as (round, who)."""
    found = []
    for _ in range(count):
        found.append((table.encounter.round, table.acting))
        table.do(c.NextTurn())
    return found


def test_the_order_stays_and_a_round_is_four_seconds():
    table = four()
    assert turns(table, 8) == [(n, who) for n in (1, 2) for who in (ANN, BO, CY, DI)]
    assert table.elapsed == 8


def test_before_the_first_turn_whoever_is_first_acts():
    table = four()
    table.do(c.SideFirst("foes"))
    table.do(c.Reorder(DI, 0))
    assert turns(table, 4) == [(1, DI), (1, BO), (1, CY), (1, ANN)]


@pytest.mark.parametrize(
    ("command", "dice"),
    [(c.Move(), ()), (c.Draw(0), ()), (c.Attack(BO), (1,)), (c.Cast(instant=True), ())],
)
def test_an_instant_action_takes_the_turn_and_is_over(command, dice):
    table = four()
    table.do(command, *dice)
    assert (table.acting, table[ANN].work) == (BO, None)


def test_a_held_turn_is_taken_between_two_others_for_good():
    table = four()
    table.do(c.Hold())
    turns(table, 1)
    table.do(c.StepIn(ANN))
    assert turns(table, 7) == [(1, ANN), (1, CY), (1, DI), (2, BO), (2, ANN), (2, CY), (2, DI)]


def test_a_turn_held_into_the_next_round_is_that_rounds_turn():
    table = four()
    turns(table, 2)
    table.do(c.Hold())
    turns(table, 2)
    table.do(c.StepIn(CY))
    assert turns(table, 4) == [(2, CY), (2, BO), (2, DI), (3, ANN)]


def test_a_held_turn_lapses_at_the_old_place():
    table = four()
    table.do(c.Hold())
    turns(table, 3)
    assert (table.acting, table.log[-1].text) == (ANN, "Ann’s held turn lapses.")
    with pytest.raises(Refusal, match="not holding"):
        table.do(c.StepIn(ANN))


def test_two_who_each_postpone_end_the_round_in_the_new_order():
    table = four()
    table.do(c.Postpone(DI))
    table.do(c.Postpone(ANN))
    assert turns(table, 8) == [(n, who) for n in (1, 2) for who in (CY, DI, ANN, BO)]


def test_a_round_in_which_everyone_holds_ends():
    table = Table(person(), person())
    table.do(c.Hold())
    table.do(c.Hold())
    assert turns(table, 2) == [(2, ANN), (2, BO)]


def test_postponing_until_after_someone_who_has_acted_gives_up_the_turn():
    table = four()
    turns(table, 2)
    table.do(c.Postpone(ANN))
    assert turns(table, 4) == [(1, DI), (2, ANN), (2, CY), (2, BO)]


def test_newcomers_before_and_after_the_acting_creature():
    table = four()
    turns(table, 6)
    table.do(c.AddCreatures(Sheet("Early"), before=CY))
    table.do(c.AddCreatures(Sheet("Late"), before=DI))
    assert turns(table, 9) == [
        (2, CY), (2, 6), (2, DI), (3, ANN), (3, BO), (3, 5), (3, CY), (3, 6), (3, DI),
    ]  # fmt: skip


def test_reordering_gives_nobody_a_second_turn_and_robs_nobody():
    table = four()
    turns(table, 1)
    table.do(c.Reorder(ANN, 3))
    table.do(c.Reorder(DI, 0))
    assert turns(table, 4) == [(1, BO), (1, DI), (1, CY), (2, DI)]


@pytest.mark.parametrize("end", [lambda who: c.SetState(who, "dead"), c.RemoveCreature, c.Flee])
@pytest.mark.parametrize(
    ("count", "played", "then"),
    [(3, 0, (1, BO)), (3, 3, (2, BO)), (3, 2, (2, ANN)), (1, 1, (2, 0))],
)
def test_losing_the_acting_creature_passes_the_turn_on(end, count, played, then):
    table = Table(*[person(extra=True)] * count)
    turns(table, played)
    table.do(end(table.acting))
    assert (table.encounter.round, table.acting) == then


def test_labels_stay_unique_and_unchanged():
    table = Table()
    table.do(c.AddCreatures(Sheet("Orc"), 3))
    table.do(c.RemoveCreature(table["Orc 2"].id))
    table.do(c.AddCreatures(Sheet("Orc")))
    table.do(c.RemoveCreature(table["Orc 4"].id))
    table.encounter = checked(table.encounter)
    table.do(c.CopyCreature(table["Orc 1"].id))
    assert [creature.name for creature in table.encounter.creatures][1:] == [
        "Orc 1",
        "Orc 3",
        "Orc 5",
    ]


def test_an_encounter_holds_five_hundred():
    table = Table()
    table.do(c.AddCreatures(Sheet("Orc"), 499))
    with pytest.raises(Refusal, match="500 creatures"):
        table.do(c.CopyCreature(ANN))


def test_the_gm_may_hand_over_the_turn():
    table = four()
    table.do(c.GiveTurn(CY))
    assert turns(table, 5) == [(1, CY), (1, ANN), (1, BO), (1, DI), (2, ANN)]


def test_a_restart_leaves_everyone_unhurt_in_round_one():
    table = four()
    fresh = table.encounter
    table.wound(BO, "head", "blasted")
    turns(table, 5)
    table.do(c.Restart())
    assert table.encounter == fresh
