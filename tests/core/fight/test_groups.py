"""Mobs, volleys, morale, the players' own dice, and the other moves."""

from fractions import Fraction
from random import Random

import pytest

from rip_core.analysis import Forecast, Tactics, attack_odds, choice_odds, play_foes
from rip_core.dice import Answers
from rip_core.fight import Paused, app_rolls, apply, defence_answers, morale_due, pick_member
from rip_core.fight import commands as c
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.mobs import mobs
from rip_core.fight.state.board import Board
from rip_core.messages import by_victim
from rip_core.rules import DAY, Armour, Blow, Weapon
from rip_core.rules.things import Thing
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, ByTopic, Table, person

HERO = person("Sword", melee=2, side="party")


def ambush(count, weapon="Sword", model="rip"):
    """Ann and Bo, with the bandits ahead of them in the order."""
    table = Table(HERO, HERO, model=model)
    table.do(c.AddCreatures(person(weapon, name="Bandit", extra=True, melee=1), count, ANN))
    return table, mobs(table.encounter.creatures)[0].members


def struck(table):
    return [event.who[0] for event in table.events if event.kind in ("attack", "hit")]


def test_a_mob_is_alike_and_adjacent_and_a_member_can_leave_it():
    table, bandits = ambush(5)
    table.do(c.SetFlag(bandits[0], "alone", on=True))
    table.do(c.Reorder(bandits[4], 7))
    assert mobs(table.encounter.creatures) == [("Bandit", bandits[1:4])]


def test_the_rest_stay_one_mob_when_a_member_in_the_middle_leaves():
    table, bandits = ambush(5)
    table.do(c.SetFlag(bandits[2], "alone", on=True))
    assert mobs(table.encounter.creatures) == [("Bandit", bandits[:2] + bandits[3:])]


def test_a_tap_on_a_mob_means_a_hurt_member_that_still_stands():
    table, bandits = ambush(4)
    table.wound(bandits[1], "torso", "crippled")
    table.wound(bandits[3], "torso", "damaged")
    assert pick_member(table.encounter, bandits) == bandits[3]


def test_example_28_morale_is_offered_once_for_each_cause():
    table, bandits = ambush(6)
    table.do(c.AddCreatures(person(name="Captain")))
    offers = []
    for who in (*bandits[:4], "Captain"):
        table.do(c.SetState(who, "down"))
        offers.append(len(morale_due(table.encounter)))
        if offers[-1]:
            table.do(c.Morale(bandits[0]), 3 if who == "Captain" else 4)
    assert offers == [0, 0, 1, 0, 1]
    assert [table.state(who) for who in bandits[3:]] == ["down", "fled", "fled"]


def test_the_forecast_takes_morale_and_play_does_not():
    table, bandits = ambush(8)
    for who in bandits[:4]:
        table.do(c.SetState(who, "down"))
    tactics = Tactics(foes_break_at=0)
    assert 30 < Forecast(table.encounter, tactics).run(100).rounds[1] < 70
    _, events = play_foes(table.encounter, ByTopic(attack=1), tactics)
    assert {event.kind for event in events} == {"attack"}


@pytest.mark.parametrize("model", MODEL_IDS)
def test_example_29_a_volley_is_spread_evenly_and_uses_the_turns(model):
    table, bandits = ambush(5, model=model)
    table.run(c.Volley(bandits, ("Ann", "Bo")), ByTopic(attack=1))
    assert (struck(table), table.acting) == ([ANN, BO, ANN, BO, ANN], ANN)
    table.run(c.Volley(bandits, (BO,)), ByTopic(attack=1))
    assert (len(struck(table)), table.acting) == (5, ANN)


def test_once_a_target_is_out_the_rest_go_to_the_others():
    table, bandits = ambush(4)
    dice = ByTopic(attack=[1, "hit", 1, 1], place="torso", wound="disabled", bleed="bleed 0")
    table.run(c.Volley(bandits, (ANN, BO)), dice)
    assert struck(table) == [ANN, BO, ANN, ANN]
    assert [(v.text, len(v.attacks)) for v in by_victim(table.events).victims] == [
        ("One attack hits Bo: Disabled torso. Bo is down.", 1),
        ("Three attacks miss Ann.", 3),
    ]


def test_a_blow_that_metal_turns_rings_on_it_and_comes_before_a_miss():
    plate = Armour("Plate", ("torso",), 20, 20, metal=True)
    table = Table(HERO, HERO._replace(armour=(plate,)))
    table.do(c.AddCreatures(person("Short bow", name="Bandit"), 2, ANN))
    volley = c.Volley(mobs(table.encounter.creatures)[0].members, (ANN, BO))
    table.run(volley, ByTopic(attack=[1, "hit"], place="torso", wound=1))
    assert [victim.text for victim in by_victim(table.events).victims] == [
        "One arrow rings on Bo’s plate: no wound to the torso.",
        "One arrow misses Ann.",
    ]


def test_a_volley_reads_aloud_and_empty_weapons_are_loaded():
    table, bandits = ambush(5, "Short bow")
    table.do(c.SetFlag(bandits[2], "loaded", on=False))
    table.run(
        c.Volley(bandits, (ANN,)), ByTopic(attack=[1, "hit", 1, 2], place="torso", wound="stunned")
    )
    [ann], rest = by_victim(table.events)
    assert ann.text == (
        "Three arrows miss Ann. One hits: Stunned by a blow to the torso. "
        "Ann loses the next action."
    )
    assert [event.outcome for event in rest] == ["started", "lost"]


@pytest.mark.parametrize("volley", [True, False])
def test_play_stops_at_the_defence_of_a_hero_who_rolls_and_nowhere_else(volley):
    table, bandits = ambush(4)
    table.do(c.SetFlags((ANN,), "own_dice", on=False))
    table.do(c.SetFlags((BO,), "own_dice", on=True))
    fight, stops = table.encounter, []
    given = {f"attack:{who}@1.{who}": 5 for who in bandits}
    given |= {f"defence:{ANN}@1.{who}": 6 for who in bandits}
    while True:
        dice = Answers(given, Random(1), app_rolls(fight))
        try:
            _, events = (
                apply(fight, c.Volley(bandits, (ANN, BO)), dice)
                if volley
                else play_foes(fight, dice)
            )
            break
        except Paused as paused:
            odds = choice_odds(fight.rules, paused.question.throw)
            assert (odds["parry"].stops, odds["dodge"].stops) == (Fraction(5, 9), Fraction(1, 3))
            stops.append([victim.text for victim in by_victim(paused.events).victims])
            given |= dice.used | defence_answers(paused.question, "dodge", 6)
    assert stops == [
        ["Ann parries one attack."],
        ["Ann parries two attacks.", "Bo dodges one attack."],
    ]
    assert by_victim(events).victims[1].text == "Bo dodges two attacks."


def test_the_app_can_play_an_ally_and_leave_the_foes():
    table, _ = ambush(2)
    table.do(c.SideFirst("party"))
    after, events = play_foes(table.encounter, ByTopic(attack=1), sides=(), allies=("Ann",))
    assert (after.acting, len(events)) == (BO, 1)


def test_a_selection_is_tested_hidden_routed_and_removed_together():
    table, bandits = ambush(3)
    table.do(c.SetCondition((BO,), "Dazed"))
    table.do(c.GroupTest((ANN, BO), "melee", secret=True), 4, 3)
    assert [str(question.throw) for question in table.asked] == ["2d6kh1", "d6"]
    assert [(e.outcome, e.public) for e in table.events] == [("passed", False), ("failed", False)]
    table.do(c.SetFlags(bandits, "hidden", on=True))
    table.do(c.Rout(bandits[:2]))
    assert [(table[who].hidden, table[who].fled) for who in bandits[1:]] == [
        (True, True),
        (True, False),
    ]
    table.do(c.Remove(bandits))
    assert (table.order, table.acting) == ([ANN, BO], ANN)


def test_aiming_costs_two_dice_and_lands_there():
    table = Table(HERO, person())
    assert table.step(c.Attack(BO, place="head")) == -1
    table.do(c.Attack(BO, place="head"), "hit", "stunned")
    assert table.events[0].facts.place == "head"


@pytest.mark.parametrize("model", MODEL_IDS)
def test_the_hardest_blow_to_subdue_only_fells(model):
    table = Table(HERO, person(), model=model)
    maul = Weapon("Maul", (Blow("cut", 30, dice="99"),))
    attack = c.Attack(BO, place="head", subdue=True, improvised=maul)
    table.run(attack, ByTopic(attack="hit", wound=3, damage=99))
    assert table.state(BO) in ("down", "unconscious")
    assert table[ANN].in_hand(table.encounter.rules).name == "Sword"
    table.wait(DAY)
    assert table.state(BO) in ("down", "unconscious", "standing")


def test_the_odds_of_subduing_stop_at_unconscious():
    table = Table(HERO, person(vitality=4), model="basic")
    assert max(attack_odds(table.encounter, c.Attack(BO, subdue=True)).harm) == 4


def test_any_skill_can_attack():
    assert Table(person(cooking=4), HERO).step(c.Attack(BO, skill="Cooking")) == 3


@pytest.mark.parametrize("owner", [0, ANN])
def test_a_weapon_spends_a_counter_and_warns_at_0(owner):
    table = Table(person(Weapon("Darts", spends="darts"), name="Ann"), person())
    table.do(c.SetCounter("Darts", 2, owner))
    attack = c.Attack(BO, ANN)
    said = [table.do(attack, 1)[1:] for _ in range(3)]
    assert said == [[], *[[f"{'Ann' if owner else 'The party'} is out of Darts."]] * 2]
    board = Board(table.encounter, Answers())
    assert "Darts: none left." in warnings(board, attack, plan(board, attack))
    table.do(c.Restart())
    assert (table[ANN] if owner else table.encounter).counters == (Thing("Darts", 2),)
