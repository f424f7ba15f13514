"""The dice that zones give and take, in play, in the odds and when an earlier die is changed."""

from itertools import product

import pytest

from rip_core.analysis import attack_odds, landing_chances
from rip_core.dice import InOrder
from rip_core.fight import apply, reaches
from rip_core.fight import commands as c
from rip_core.fight.replay import Step, revise
from rip_core.rules import Blow, Traits, Weapon, default_rules
from rip_core.rules.rulebook import former_bolts
from tests.core.analysis import oracle
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, CY, DI, ByTopic, person
from tests.core.zones.ground import BOW, SWORD, Ground

RULES = default_rules()
SHOT = c.Attack(BO)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_example_3_a_short_bow(model):
    steps = [Ground("A" + zone, BOW, SWORD, model=model).step(SHOT) for zone in "CDE"]
    assert steps == [1, 0, 0]


def test_example_4_a_thrown_dagger():
    table = Ground("AD", person("Thrown dagger"), SWORD)
    kinds = [reach.kind for reach in reaches(table.encounter, ANN)]
    assert kinds == ["here", "in range", "long range", "out of reach", "out of reach"]
    assert table.warnings(SHOT) == ["Bo is out of reach, 1 turn away."]
    assert table.do(SHOT, 1) == ["Ann misses Bo."]


@pytest.mark.parametrize(
    ("weapon", "zones"),
    [
        *zip(map(RULES.weapon, ("Throwing axe", "Thrown spear", "Pistol")), (1, 1, 2), strict=True),
        *zip(map(RULES.weapon, ("Light crossbow", "Long bow", "Rifle")), (3, 4, 7), strict=True),
        (RULES.weapon("Heavy crossbow")._replace(name="Old Meg"), 4),
        (RULES.weapon("Long bow")._replace(range=5), 5),
        (former_bolts()["Fire bolt"], 2),
        (Weapon("Sling", ranged=True), 2),
    ],
)
def test_ranges(weapon, zones):
    table = Ground("AH", SWORD, SWORD, line="A, B, C, D, E, F, G, H")
    kinds = [reach.kind for reach in reaches(table.encounter, ANN, weapon)]
    assert (kinds.count("in range"), kinds.count("long range")) == (zones, min(zones, 7 - zones))


def test_every_chip_sets_itself_is_explained_and_can_be_switched_off():
    table = Ground("ABA", BOW, SWORD, SWORD, line="A, B, C, D (in cover)")
    table.do(c.NextTurn())
    table.do(c.Run("D"))
    table.do(c.NextTurn())
    chips = ["target-is-in cover", "far", "fast", "position"]
    assert table.chips(SHOT) == chips
    for chip in chips:
        assert table.chips(c.Attack(BO, flips=(chip,))) == [each for each in chips if each != chip]
    table.do(SHOT, 1)
    assert table.why[1:6] == [
        "Target: In cover: −1 die",
        "Long range: −1 die",
        "Fast target: −1 die",
        "Poor position: −1 die",
        "The target is 3 zones away, and the range is 2",
    ]


def test_a_chip_that_the_zones_do_not_set_can_still_be_switched_on():
    table = Ground("AB", BOW, SWORD)
    assert table.chips(c.Attack(BO, flips=("far", "fast"))) == ["far", "fast"]


def test_speed_and_long_range_each_count_once():
    table = Ground("AB", BOW, SWORD._replace(traits=Traits(fast=True)))
    table.do(c.SetCircumstance("Long range"))
    table.do(c.NextTurn())
    table.do(c.Run("E"))
    assert table.chips(SHOT) == ["quick", "is-long range"]


@pytest.mark.parametrize("command", [c.NextTurn(), c.Hold(), c.SetFlag(BO, "loses_action", True)])
def test_a_runner_is_fast_until_it_has_had_another_turn(command):
    table = Ground("AE", BOW, SWORD)
    table.do(c.NextTurn())
    table.do(c.Run("C"))
    table.do(c.NextTurn())
    assert table.chips(c.Attack(BO, ANN, snap=True)) == ["snap", "fast"]
    if isinstance(command, c.SetFlag):
        table.do(c.GiveTurn(ANN))
    table.do(command)
    table.do(c.NextTurn())
    assert table[BO].zones_moved == 0


def test_the_odds_agree_with_icepool():
    line = "A, B, C, D, E (in cover)"
    for zone, ran, engaged, skill in product("BCDE", (0, 1), (0, 1), (0, 3)):
        archer = person("Short bow", ranged=skill)
        table = Ground("A" + zone + "BA"[engaged], archer, SWORD, SWORD, line=line)
        bo, *others = (table[who] for who in (BO, ANN, CY))
        fight = table.encounter._replace(creatures=(*others, bo._replace(zones_moved=2 * ran)))
        far = zone in "DE"
        step = skill - 1 - far - (zone == "E") - ran - engaged
        trade = oracle.exchange(step, 0, ranged=True)
        assert attack_odds(fight, SHOT)[:3] == oracle.attack(
            trade, oracle.wound("pierce", 2, 1 - far, ())
        )
        assert landing_chances(fight)[BO] == trade.probability("lands")


def test_long_range_costs_penetration_unless_it_is_switched_off():
    sling = Weapon("Sling", (Blow("pierce", 3, 1),), ranged=True)
    table = Ground("AD", person(sling, melee=2), person("Chain"))
    for flips, step, penetration in (((), 0, 0), (("far",), 1, 1)):
        odds = attack_odds(table.encounter, c.Attack(BO, defence="none", flips=flips))
        harm = oracle.wound("pierce", 3, penetration, ("Chain",))
        assert odds[:3] == oracle.attack(oracle.exchange(step, None), harm)


def test_a_strike_is_made_under_the_conditions_of_the_zone_that_it_ends_in():
    table = Ground("BACB", SWORD, SWORD, SWORD, SWORD, line="A, B (dark), C (dark, inspired)")
    assert [table.step(c.Attack(who)) for who in (2, 3, 4)] == [0, 0, -1]
    chances = landing_chances(table.encounter)
    assert [chances[who] for who in (2, 3, 4)] == [
        oracle.exchange(step, 0).probability("lands") for step in (0, 0, -1)
    ]


def test_changing_a_die_that_fells_an_enemy_frees_a_later_shot():
    table = Ground("AAAC", SWORD, BOW._replace(side="party"), SWORD, SWORD)
    start = fight = table.encounter
    steps = []
    for number, command in enumerate((c.Attack(CY, defence="none"), c.Attack(DI)), 1):
        fight, events = apply(fight, command, dice := InOrder(1))
        steps.append(Step(number, command, dice.used))
    assert "Poor position: −1 die" in [why.text for why in events[0].why]
    fells = {"attack:1": "hit", "place:3": "torso", "wound:3": "disabled", "bleed:3": "bleed 0"}
    shot = revise(start, steps, {1: fells}).steps[1].now[0]
    assert (shot.text, shot.facts.penalties) == ("Bo misses Di.", ())


def test_a_zones_condition_lies_on_whoever_is_there_while_they_are_there():
    table = Ground("AE", SWORD, SWORD)
    assert table.do(c.SetCircumstance("dazed", rounds=2, zone="b")) == ["At B: Dazed."]
    penalties = []
    for zone in "ABCB":
        table.do(c.SetZone((ANN,), zone))
        penalties.append(table.penalty())
    assert (penalties, table[ANN].conditions) == ([0, -1, 0, -1], ())
    told = [text for _ in range(4) for text in table.do(c.NextTurn())]
    assert (told[-1], table.penalty()) == ("At B: no longer Dazed.", 0)


def test_a_zones_condition_runs_out_in_skipped_time_with_nobody_there():
    table = Ground("AE", SWORD, SWORD)
    table.do(c.SetCircumstance("Dark", seconds=600, zone="C"))
    assert table.wait(599) == []
    assert table.wait(1) == ["At C: no longer Dark."]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_burning_zone_burns_once_as_each_turn_starts_there(model):
    table = Ground("AB", SWORD, SWORD, line="A, B (burning), C", model=model)
    table.do(c.SetCondition((BO,), "Burning"))
    dice = {"place": "torso", "wound": "damaged", "bleed": "bleed 0", "damage": 1}
    for _ in range(2):
        table.run(c.NextTurn(), ByTopic(**dice))
        assert [event.facts.source for event in table.events].count("Fire") == 1
        table.do(c.ShakeOff() if table[BO].conditions else c.Run("C"))
    assert table.do(c.NextTurn()) == ["Ann’s turn ends."]
