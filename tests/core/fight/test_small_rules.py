"""Small rules of time, defence, death and mobs, one to a test."""

from fractions import Fraction

import pytest

from rip_core import campaign
from rip_core.analysis import question_odds
from rip_core.campaign.commands import LeaveFight, StartFight
from rip_core.damage.model import Care
from rip_core.fight import commands as c
from rip_core.fight.turns.lookahead import ahead
from rip_core.rules import DAY, HOUR, MINUTE, Blow, Power, Sheet, Traits, default_rules
from rip_core.saves import from_file, to_file
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person

TROLL = person(traits=Traits(regenerates=True))


def rounds_left(conditions):
    return [condition.rounds for condition in conditions]


def test_a_short_skip_counts_off_only_the_rounds_that_pass():
    table = Table(person(), person())
    table.do(c.SetCondition((BO,), "Dazed", rounds=10))
    table.wait(3 * table.encounter.rules.cycle_seconds)
    assert rounds_left(table[BO].conditions) == [7]


def test_a_circumstance_loses_one_round_each_round():
    table = Table(person(), person())
    table.do(c.SetCircumstance("Dark", rounds=5))
    for _ in range(2):
        table.do(c.NextTurn())
    assert rounds_left(table.encounter.circumstances) == [4]


def test_setting_the_clock_keeps_what_is_left_of_an_interrupted_skip():
    table = Table(person(), person())
    table.encounter = table.encounter._replace(skip_until=table.start + DAY)
    table.do(c.SetTime(table.start + 5 * HOUR))
    assert table.encounter.skip_until - table.encounter.now == DAY


def test_the_next_fight_starts_with_no_defence_made_and_no_herb_spent():
    table = Table(person("Sword"), person("Sword"), herbs=5, repeat_defence_dice=1)
    table.do(c.Attack(ANN, BO), 4, 6)
    assert table[ANN].defences == 1
    state = campaign.campaign_from(table.encounter._replace(herbs_spent=2), "c1")
    for command in (LeaveFight(), StartFight()):
        state, _ = campaign.apply(state, command, ByTopic())
    assert (state.table.creature(ANN).defences, state.table.herbs_spent) == (0, 0)


def test_seeing_in_the_dark_or_having_no_mind_is_no_help_against_other_conditions():
    table = Table(person(), person(traits=Traits(mindless=True, sees_in_the_dark=True)))
    table.do(c.SetCondition((BO,), "Dazed"))
    assert table.penalty(BO) == -1


def test_a_parry_is_rolled_with_the_skill_named_after_the_weapon():
    table = Table(person("Axe"), person("Sword", melee=1, sword=3))
    assert table.step(c.Attack(BO, ANN, defence="parry"), 4) == 2


def test_another_weapon_strikes_in_its_first_way_and_becomes_the_one_in_hand():
    table = Table(person("Axe", "Sword"), person())
    table.do(c.Attack(BO, ANN, weapon=1), "miss")
    assert (table[ANN].weapon, table[ANN].blow) == (1, 0)


def test_a_way_to_attack_that_the_weapon_lacks_gives_way_to_its_first():
    table = Table(person("Sword", "Axe"), person())
    table.do(c.Attack(BO, ANN, weapon=1, blow=3), "miss")
    assert (table[ANN].weapon, table[ANN].blow) == (1, 0)


def test_losing_the_weapon_in_hand_forgets_the_way_it_was_used():
    rules = default_rules()
    hands = rules.bare_hands._replace(blows=(Blow(), Blow(damage=1)))
    table = Table(person("Sword"), person(), weapons=(hands, *rules.weapons[1:]))
    sword = table[ANN].sheet.weapons[0]._replace(blows=hands.blows, listed="")
    table.do(c.EditCreature(ANN, table[ANN].sheet._replace(weapons=(sword,))))
    table.do(c.Attack(BO, ANN, blow=1), "miss")
    table.do(c.EditCreature(ANN, table[ANN].sheet._replace(weapons=())))
    assert (table[ANN].in_hand(table.encounter.rules), table[ANN].blow) == (hands, 0)


def test_only_a_six_dodges_a_power_that_is_aimed():
    spit = Power("Spit", Blow(), skill="ranged", avoid="dodge")
    table = Table(person(powers=(spit,), ranged=1), person(melee=2))
    assert table.asks(c.UsePower((BO,), 0), 4).need == 6


def test_the_dead_are_no_longer_under_care():
    table = Table(person(healing=1), person())
    table.wound(BO, "torso", "damaged")
    table.do(c.Tend((BO,), Care(ANN)))
    table.do(c.SetState(BO, "dead"), 6)
    assert table.body(BO).care is None


def test_the_souls_roll_shows_five_chances_in_six():
    assert question_odds(Table().asks(c.SetState(ANN, "dead"))) == Fraction(5, 6)


def test_a_soul_that_is_said_to_be_gone_waits_for_no_sunrise():
    table = Table()
    table.do(c.SetState(ANN, "dead"), 6)
    table.do(c.SetSoul(ANN, "gone"))
    assert (table[ANN].death.soul, table[ANN].death.sunrise) == ("gone", None)


def test_what_is_coming_names_a_fall_once():
    table = Table(person(), person(), model="basic")
    table.injure(BO, 25)
    assert [coming.tone for coming in ahead(table.encounter, table[BO])] == ["dead"]


def test_a_restart_keeps_care_from_the_first_creature_only_while_it_is_there():
    table = Table(person(healing=1), person(), person())
    table.wound(BO, "torso", "damaged")
    table.do(c.Tend((BO,), Care(ANN)))
    table.do(c.NextTurn())
    table.do(c.RemoveCreature(ANN))
    table.do(c.Restart(as_set_up=True))
    assert table.body(BO).care.healer == 0


def test_a_postponed_turn_regenerates_once_even_after_a_reload():
    table = Table(person(), TROLL, person(), model="basic")
    table.injure(BO, 9)
    table.do(c.NextTurn(), 2)
    table.do(c.Postpone(CY))
    table.encounter = from_file(to_file(table.encounter))
    table.do(c.NextTurn())
    assert (table.acting, table.body(BO).to("vitality").points) == (BO, 7)


@pytest.mark.parametrize(("places", "named"), [(["torso"], "torso"), (["torso", "head"], "")])
def test_a_skips_regeneration_names_a_place_only_if_it_is_the_one(places, named):
    table = Table(person(), TROLL, model="progressive", cycle_seconds=60, points_per_roll=1)
    for place in places:
        table.strike(BO, place, 9)
    table.do(c.Skip(10 * MINUTE))
    facts = table.events[0].facts
    assert (facts.place, facts.amount) == (named, 9 * len(places))


@pytest.mark.parametrize(("copies", "outcome"), [(1, "joined"), (3, "several joined")])
def test_newcomers_are_announced_as_one_or_as_several(copies, outcome):
    table = Table()
    table.do(c.AddCreatures(Sheet("Orc"), copies))
    assert [(event.outcome, event.facts.amount) for event in table.events] == [(outcome, copies)]


def archers(count=3):
    table = Table(person())
    table.do(c.AddCreatures(person("Short bow", name="Archer", extra=True), count))
    return table


def test_a_volley_out_of_turn_does_not_load_an_empty_bow():
    table = archers(2)
    table.do(c.SetFlag(BO, "loaded", False))
    table.run(c.Volley((BO, CY), (ANN,)), ByTopic(attack="miss"))
    assert (table[BO].unloaded, table[BO].work, table.acting) == (("Short bow",), None, ANN)


def test_a_member_of_a_volley_who_cannot_attack_still_uses_its_turn():
    table = archers(2)
    table.do(c.SetWound(BO, 0, "left arm", "disabled"))
    table.do(c.SetState(BO, "standing"))
    table.do(c.NextTurn())
    table.run(c.Volley((BO, CY), (ANN,)), ByTopic(attack="miss"))
    assert [event.outcome for event in table.events][:2] == ["no attack", "missed"]
    assert (table.acting, table.encounter.round) == (ANN, 2)


def test_a_member_moved_to_the_end_of_its_mob_stays_in_it():
    table = archers()
    table.do(c.Reorder(BO, 3))
    assert table.order == [ANN, CY, DI, BO]
    assert not table[BO].alone


def test_a_moved_mob_is_told_its_place_counted_from_one():
    table = archers(2)
    table.do(c.ReorderTogether((BO, CY), 0))
    assert (table.order, table.events[0].facts.level) == ([BO, CY, ANN], 1)
