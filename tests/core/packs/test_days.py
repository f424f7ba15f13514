"""Rations, famine, gathering and resting until fit."""

import json

import pytest

from rip_core.campaign import apply, care_plan, new_campaign, rest_plan, told
from rip_core.dice import Answers
from rip_core.fight import Care
from rip_core.fight import commands as c
from rip_core.fight.packs.food import larder
from rip_core.rules import DAY, HOUR, YEAR, Refusal, Traits
from rip_core.rules.things import count_of, listed
from rip_core.saves import from_file
from tests.core.packs.test_things import hurt, things
from tests.core.playing import MODEL_IDS
from tests.core.saves.test_format_2 import fixture
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person

every_model = pytest.mark.parametrize("model", MODEL_IDS)


def travellers(rations, count=4, **table):
    table = Table(*[person(side="party", healing=1)] * count, **table)
    table.do(c.EndFight())
    table.do(c.SetCounter("rations", rations))
    return table


def hunger(table):
    return [creature.hunger for creature in table.encounter.creatures]


def rations(table):
    return count_of(table.encounter.counters, "rations")


@every_model
def test_example_11_four_heroes_with_6_rations_travel_for_3_sunrises(model):
    table = travellers(6, model=model)
    assert larder(table.encounter).runs_out == 2 * DAY + 6 * HOUR
    assert table.wait(DAY) == ["The party eats 4 rations, and has 2 left."]
    assert table.wait(DAY)[1:] == ["Cy goes without food.", "Di goes without food."]
    table.wait(DAY)
    assert hunger(table) == [1, 1, 2, 2]
    assert not any(table.encounter.status(who).hurt for who in table.order)
    table.wait(DAY)
    assert [table.encounter.status(who).hurt for who in table.order] == [False, False, True, True]


def test_famine_starts_at_rating_1_and_a_meal_treats_it():
    table = travellers(0, 1)
    table.wait(3 * DAY)
    assert [(a.kind, a.rating, a.shedding) for a in table.body().afflictions] == [
        ("famine", 1, None)
    ]
    table.do(c.SetCounter("rations", 9))
    assert "Ann eats again." in table.wait(DAY)
    assert table.body().afflictions[0].shedding


@every_model
def test_the_starving_die_and_the_fed_recover(model):
    table, fed = travellers(0, 1, model=model), travellers(0, 2, model=model)
    table.wait(90 * DAY, fate="dead")
    assert table[ANN].death.cause == "famine"
    fed.wait(5 * DAY)
    fed.do(c.SetCounter("rations", 99))
    fed.do(c.Tend((ANN,), Care(BO)))
    fed.wait(30 * DAY)
    assert not fed.encounter.status(ANN).hurt


@every_model
def test_a_day_without_food_puts_recovery_back_a_day(model):
    days = []
    for first_meals in (8, 0):
        table = travellers(first_meals, model=model, herbs=9)
        hurt(table, ANN)
        table.do(c.Tend((ANN,), Care(BO)))
        table.wait(2 * DAY)
        table.do(c.SetCounter("rations", 999))
        table.do(c.Rest())
        days.append(table.elapsed // DAY)
    assert days[1] == days[0] + 2


def test_the_hungriest_eat_first_then_the_hurt_and_the_dead_and_bloodless_never():
    table = travellers(1)
    table.do(c.EditCreature(ANN, table[ANN].sheet._replace(traits=Traits(bloodless=True))))
    table.run(c.SetState(BO, "dead"), ByTopic(soul=1))
    hurt(table, DI)
    table.wait(DAY)
    assert hunger(table) == [0, 0, 1, 0]
    table.do(c.AddThings(things("ration"), DI))
    table.wait(DAY)
    assert hunger(table) == [0, 0, 0, 1]


def test_nobody_counts_food_unless_the_party_s_pack_lists_it():
    table = travellers(0)
    table.wait(DAY)
    table.do(c.SetCounter("rations", None))
    table.do(c.AddThings(things("5 rations"), ANN))
    table.do(c.Skip(10 * YEAR))
    assert (hunger(table), listed(table[ANN].counters)) == ([0] * 4, "5 rations")


def test_a_skip_stops_when_food_runs_out_and_tells_the_meals_in_one_line():
    table = travellers(4_000)
    assert table.do(c.Skip(10 * YEAR))[0] == "The party eats 4,000 rations, and has none left."
    assert (len(table.events), table.elapsed // DAY) == (6, 1_000)


def test_a_stored_game_keeps_its_herbs_as_a_thing_and_eats_no_rations():
    data = json.loads(fixture("encounter-rip.json"))
    data["encounter"] |= {"herbs": 7, "counters": [{"name": "Rations", "left": 2}]}
    table = Table()
    table.encounter = from_file(json.dumps(data))
    table.wait(9 * DAY, fate="dead", down="pass")
    assert listed(table.encounter.counters) == "2 rations, 7 herbs"
    assert not any(hunger(table))


def test_a_day_s_gathering_is_a_test_of_4_and_a_d6():
    table = travellers(4)
    rest = c.Rest(1, herbs=(ANN, BO), rations=(CY,))
    assert (table.step(rest), table.step(rest, 3, 3), table.asks(rest).need) == (0, -1, 4)
    assert table.do(rest, 4, 5, 3, 6, 2)[1:4] == [
        "Ann gathers 5 herbs.", "Bo finds no herbs.", "Cy gathers 2 rations.",
    ]  # fmt: skip
    assert (table.encounter.herbs, rations(table), table.elapsed) == (5, 2, DAY)


def test_one_who_tends_or_is_down_cannot_gather():
    table = travellers(9)
    hurt(table, ANN)
    table.do(c.Tend((ANN,), Care(BO)))
    table.do(c.SetState(CY, "down"))
    for who in (BO, CY):
        with pytest.raises(Refusal, match="cannot gather"):
            table.do(c.Rest(1, (who,)))


@every_model
def test_a_rest_takes_as_long_and_costs_as_much_as_its_plan_says(model):
    table = travellers(200, model=model, herbs=5)
    hurt(table, DI)
    plan = rest_plan(table.encounter, care_plan(table.encounter).command)
    table.do(plan.command)
    assert plan.days == {"rip": 21, "progressive": 3}.get(model, 4) == table.elapsed / DAY
    assert (200 - rations(table), 5 - table.encounter.herbs) == (plan.rations, plan.herbs)
    assert not table.encounter.status(DI).hurt
    assert [hero.name for hero in plan.gatherers] == ["Bo", "Cy", "Di"]
    with pytest.raises(Refusal, match="nobody"):
        table.do(c.Rest())


def test_gatherers_feed_a_rest_and_their_herbs_shorten_it():
    table = travellers(4)
    hurt(table, DI)
    plan = rest_plan(table.encounter, care_plan(table.encounter).command)
    assert (plan.days, plan.lacking, plan.warnings[0].outcome) == (42, 164, "lacks herbs")
    rest = plan.command._replace(herbs=(BO,), rations=(CY,))
    told = table.run(rest, ByTopic(gathering=6, found=4))
    assert told[-3:-1] == ["Bo gathers 88 herbs.", "Cy gathers 88 rations."]
    assert (table.elapsed, any(hunger(table))) == (22 * DAY, False)
    assert [line for line in told if " eats " in line][-1].endswith(f"has {rations(table)} left.")


def test_a_new_campaign_has_12_herbs_and_its_journal_tells_what_is_gathered():
    road = new_campaign("road", "The road", party=[person()._replace(name="Ann")])
    assert listed(road.table.counters) == "12 herbs"
    road, _ = apply(road, c.Rest(2, ("Ann",)), ByTopic(gathering=6, found=2))
    assert told(road.entries[-1]) == ["The party gained: 4 herbs."]
    assert apply(road, c.Skip(DAY), Answers())[0].table.herbs == 16
