"""Moves, runs and what stops them; mobs; surrender."""

import pytest

from rip_core.analysis import power_warnings
from rip_core.fight import commands as c
from rip_core.fight import pick_member, reaches, run_ends, said_once
from rip_core.rules import Blow, Power, Refusal, Traits, Weapon, default_rules
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person
from tests.core.zones.ground import BOW, SWORD, Ground

FAST, FLIER = (SWORD._replace(traits=Traits(**{trait: True})) for trait in ("fast", "flying"))
EIGHT = "A, B, C, D, E, F, G, H"
MOB = (BO, CY, DI)


def kinds(table, who=ANN):
    return [reach.kind for reach in reaches(table.encounter, who)]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_examples_5_and_6_a_swordsman_closes_on_an_archer(model):
    table = Ground("AD", SWORD, BOW, model=model)
    assert table.warnings(c.Attack(BO)) == ["Bo is out of reach, 1 turn away."]
    assert table.do(c.Run("D")) == ["Ann runs to C."]
    assert (table.chips(c.Attack(ANN)), table.step(c.Attack(ANN))) == (["fast"], 0)
    table.do(c.NextTurn())
    assert table.warnings(c.Attack(BO)) == []
    assert table.do(c.Attack(BO), 1) == ["Ann moves to D.", "Ann misses Bo."]
    assert (table.chips(c.Attack(ANN)), table.step(c.Attack(ANN))) == (["position"], 0)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_example_7_a_run_stops_at_a_standing_enemy(model):
    table = Ground("AB", SWORD, SWORD, model=model)
    assert run_ends(table.encounter, ANN) == (0, 1, 1, 1, 1)
    table.do(c.Run("E"))
    assert (table.at(), table.acting) == ("B", BO)
    assert "Bo stands in the way" in table.why
    assert run_ends(table.encounter, ANN)[4] == 3  # leaving an enemy's zone is free


@pytest.mark.parametrize(
    "command",
    [
        c.SetState(BO, "down"),
        c.Surrender((BO,)),
        c.Flee(BO),
        c.SetFlag(BO, "hidden", True),
        c.SetCondition((BO,), "Helpless"),
        c.EditCreature(BO, SWORD._replace(name="Bo", side="others")),
        c.EditCreature(BO, SWORD._replace(name="Bo", side="party")),
        c.EditCreature(ANN, FLIER._replace(name="Ann", side="party")),
    ],
)
def test_who_is_in_nobodys_way(command):
    table = Ground("AB", SWORD, SWORD)
    table.do(command)
    table.do(c.Run("C"))
    assert table.at() == "C"


@pytest.mark.parametrize(
    ("sheet", "mounted", "lame", "strikes", "runs"),
    [
        (SWORD, False, False, 1, 2),
        (FAST, False, False, 2, 4),
        (FLIER, False, False, 2, 4),
        (SWORD, True, False, 2, 4),
        (FAST, True, False, 2, 4),
        (SWORD, False, True, 0, 1),
        (SWORD, True, True, 1, 2),
    ],
)
def test_speed(sheet, mounted, lame, strikes, runs):
    table = Ground("AH", sheet._replace(mounted=mounted), SWORD, line=EIGHT)
    if lame:
        table.wound(ANN, "left leg", "crippled")
    assert kinds(table).count("move and strike") == strikes
    assert run_ends(table.encounter, ANN)[-1] == runs


def test_a_lost_leg_or_a_house_condition_halves_speed_in_wikirps():
    table = Ground("AE", SWORD._replace(body_plan="many-legged"), SWORD, model="progressive")
    table.do(c.EditCreature(ANN, SWORD._replace(name="Ann", side="party")))
    table.do(c.SetPart(ANN, "left leg", 0))
    assert table.encounter.status(ANN).half_speed

    listed = default_rules().condition_list
    slowed = listed[0]._replace(name="Slowed", stops="nothing", speed="half", listed="")
    table = Ground("AE", SWORD, SWORD, model="basic", condition_list=(*listed, slowed))
    table.do(c.SetCondition((ANN,), "Slowed"))
    assert run_ends(table.encounter, ANN)[-1] == 1


def test_mounted_works_under_a_list_that_lacks_it():
    listed = default_rules().condition_list[:3]
    table = Ground("AE", SWORD, SWORD, condition_list=listed)
    table.do(c.SetCondition((ANN,), "mounted"))
    assert run_ends(table.encounter, ANN)[-1] == 4


def test_rough_ground_counts_twice_but_a_run_always_gains_a_zone():
    table = Ground("AE", SWORD, SWORD, line="A, B (rough), C, D (rough), E")
    assert (kinds(table)[1], run_ends(table.encounter, ANN)[-1]) == ("out of reach", 1)
    table.do(c.SetZone((ANN,), "B"))
    table.do(c.Run("E"))
    assert (table.at(), table.why[-1]) == ("C", "Entering a rough zone counts as 2")
    table.wound(ANN, "left leg", "crippled")
    assert run_ends(table.encounter, ANN)[-1] == 3


def test_whoever_is_held_strikes_only_where_it_stands():
    table = Ground("AB", SWORD, SWORD)
    table.do(c.SetCondition((ANN,), "Held"))
    assert kinds(table)[:2] == ["here", "out of reach"]


def test_turns_away_count_every_stop_on_the_way():
    table = Ground("AHB", SWORD, SWORD, SWORD, line=EIGHT)
    assert [reach.turns for reach in reaches(table.encounter, ANN)] == [0, 0, 1, 2, 2, 3, 3, 4]


def test_an_attack_that_is_out_of_reach_is_still_made():
    table = Ground("AE", SWORD, SWORD)
    assert table.do(c.Attack(BO), 1) == ["Ann moves to E.", "Ann misses Bo."]
    assert "The target is 2 turns away, but the GM allows it" in table.why


def test_shooting_loading_and_drawing():
    table = Ground("AC", person("Short bow", "Sword"), SWORD)
    table.do(c.Attack(BO), 1)
    table.do(c.NextTurn())
    assert table.do(c.Draw(1, zone="E")) == ["Ann moves to B.", "Ann switches to Sword."]


def test_being_put_somewhere_takes_no_turn_and_makes_no_fast_target():
    table = Ground("AE", SWORD, BOW)
    assert table.do(c.SetZone(("ann", "Bo"), " c ")) == ["Ann is now at C.", "Bo is now at C."]
    assert (table.acting, table.encounter.begun, table[ANN].zones_moved) == (ANN, False, 0)


def test_move_and_a_run_to_where_one_is_only_use_the_turn():
    table = Ground("AE", SWORD, SWORD)
    assert table.do(c.Move()) + table.do(c.Run("E")) == ["Ann moves.", "Bo moves."]
    assert table.places == "AE"
    with pytest.raises(Refusal, match="This fight has no zones"):
        Table().do(c.Run("A"))


def mob_at(at, sheet=SWORD, **options):
    table = Ground(at, SWORD, *[sheet._replace(name="Orc 1", extra=True)] * 3, **options)
    table.do(c.NextTurn())
    return table


def test_a_mob_runs_as_one():
    table = mob_at("AEEE")
    table.do(c.Together(MOB, c.Run("A")))
    assert [event.text for event in said_once(table.events)] == ["3 orcs run to C."]
    assert (table.places, table.acting) == ("ACCC", ANN)


def test_a_volley_runs_when_it_is_too_far_and_then_moves_and_strikes():
    table = mob_at("ADDD")
    table.do(c.Volley(MOB, (ANN,)))
    assert table.places == "ABBB"
    table.do(c.NextTurn())
    table.do(c.Volley(MOB, (ANN,)), 1, 1, 1)
    assert (table.places, table.acting) == ("AAAA", ANN)


def test_a_volley_goes_for_those_whom_it_can_reach():
    table = mob_at("BCCC")
    table.do(c.AddCreatures(SWORD._replace(name="Eve", side="party")))
    table.do(c.Volley(MOB, ("Eve", ANN)), 1, 1, 1)
    assert {event.facts.who for event in table.events if event.kind == "attack"} == {"Ann"}


def test_only_so_many_of_a_side_strike_in_a_narrow_zone_each_round():
    table = mob_at("ABBB", line="A (narrow 2), B")
    for _ in range(2):
        assert table.do(c.Volley(MOB, (ANN,)), 1, 1)[-1] == "Orc 3 has no room to strike."
        assert (table.places, table.warnings(c.Attack(BO))) == ("AAAA", [])
        table.do(c.Attack(BO), 1)
    table.do(c.Attack(ANN), 1)
    table.do(c.Attack(ANN), 1)
    assert table.warnings(c.Attack(ANN)) == [
        "A is narrow: only 2 of a side can strike there in a round."
    ]
    assert table.do(c.Attack(ANN), 1) == ["Orc 3 misses Ann."]


def test_shots_take_no_room():
    table = mob_at("ABBB", BOW, line="A (narrow 1), B")
    table.do(c.Volley(MOB, (ANN,)), 1, 1, 1)
    assert table.places == "ABBB"


def test_an_attack_on_a_mob_means_its_nearest_member():
    assert pick_member(Ground("AEBD", *[SWORD] * 4).encounter, MOB) == CY


def test_several_attacks_come_with_one_move():
    claws = person(Weapon("Claw", (Blow(),), per_turn=3), traits=Traits(fast=True))
    table = Ground("ACDC", claws, SWORD, SWORD, SWORD)
    table.do(c.AttackAll(MOB), 1, 1, 1)
    assert [event.facts.who for event in table.events] == ["Ann", "Bo", "Di", "Bo"]
    assert (table.at(), table[ANN].zones_moved) == ("C", 2)


def test_a_powers_targets_come_from_one_zone():
    breath = Power("Breath", condition="Dazed", targets=3)
    table = Ground("ABBH", person(powers=(breath,)), SWORD, SWORD, SWORD, line=EIGHT)
    assert power_warnings(table.encounter, c.UsePower((BO, CY))) == []
    assert power_warnings(table.encounter, c.UsePower(MOB)) == [
        "The targets are not all in one zone.",
        "Di is out of reach, 2 turns away.",
    ]


def test_each_of_a_mob_uses_its_power_on_one_zone():
    breather = person(powers=(Power("Breath", condition="Dazed", targets=3),), side="party")
    table = Ground("AABC", breather, breather, SWORD, SWORD)
    table.do(c.UsePower((CY, DI), others=(BO,)))
    struck = [event.facts[:2] for event in table.events if event.outcome == "struck"]
    assert struck == [("Cy", "Ann"), ("Di", "Bo")]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_surrender_takes_a_creature_out_unhurt_until_the_gm_says_otherwise(model):
    table = Table(SWORD, SWORD, SWORD, model=model)
    table.do(c.NextTurn())
    assert table.do(c.Surrender((BO,))) == ["Bo surrenders."]
    assert (table.state(BO), table.acting) == ("surrendered", CY)
    assert table.body(BO) == table.body(CY)
    with pytest.raises(Refusal, match="None of them is left"):
        table.do(c.Surrender((BO,)))
    table.do(c.SetState(BO, "standing"))
    assert (table.state(BO), table[BO].ruled) == ("standing", "")


def test_heroes_who_surrendered_can_look_after_themselves_once_the_fight_is_over():
    table = Table(SWORD, SWORD)
    table.do(c.Surrender((ANN, BO)))
    table.do(c.EndFight())
    assert (table.state(ANN), table.state(BO)) == ("standing", "surrendered")
    table.do(c.Restart())
    assert table.state(BO) == "standing"


def test_those_who_break_and_cannot_flee_surrender():
    table = mob_at("CCCC", extras_drop_at="blasted")
    table.do(c.SetCondition((BO,), "Held"))
    table.wound(CY, "left leg", "crippled")
    table.run(c.Morale(BO), ByTopic(morale="fail"))
    assert [table.state(who) for who in MOB] == ["surrendered", "surrendered", "fled"]


def test_a_mob_that_is_cut_off_surrenders():
    table = mob_at("ECCA")
    table.do(c.AddCreatures(SWORD._replace(name="Eve", side="party"), zone="B"))
    table.run(c.Morale(BO), ByTopic(morale="fail"))
    assert [table.state(who) for who in MOB] == ["surrendered", "surrendered", "fled"]


def test_in_a_game_of_an_earlier_edition_the_held_still_flee():
    table = Table(SWORD, SWORD)
    table.do(c.SetRules(default_rules(2)))
    table.do(c.SetCondition((BO,), "Held"))
    table.do(c.Morale(BO), "fail")
    assert table.state(BO) == "fled"
