"""The tactics pick weapons and cross zones as a player would."""

from random import Random

import pytest

from rip_core.analysis import Forecast, Tactics, next_command, play_foes
from rip_core.campaign import Balancer
from rip_core.dice import Answers, InOrder
from rip_core.fight import apply, new_encounter, split_zones
from rip_core.fight.commands import (
    AddGroups,
    Attack,
    AttackAll,
    Cast,
    Draw,
    Flee,
    Group,
    Load,
    NextTurn,
    Run,
    SetCondition,
    SetFlag,
    SetState,
    SetZones,
    Surrender,
    UsePower,
)
from rip_core.saves import from_text
from tests.core.analysis.duels import MODELS, after
from tests.core.analysis.test_tactics import MISS, lenient

FIELD = "A, B, C, D, E, F, G, H"
HERO = "Hero: party, melee 2, sword, chain"


def fight(*lines, zones="", model="rip"):
    """Creatures from stat lines, with ids from 1. Each line may end in "@" and a zone."""
    encounter = after(new_encounter("Test", model), SetZones(split_zones(zones)))
    for line in lines:
        text, _, zone = line.partition(" @")
        [entry] = from_text(text)
        assert not entry.unread
        encounter = after(encounter, AddGroups((Group(entry.sheet, entry.count, zone=zone),)))
    return encounter


def turns(encounter, count):
    """The foes' next commands, while every attack misses and the party stands still."""
    found = []
    while True:
        command = next_command(encounter)
        found += [command] if command else []
        if len(found) == count:
            return found
        encounter = after(encounter, command or NextTurn(), InOrder(*[MISS] * 9))


def played_both_ways(encounter, seed):
    """The encounter after the foes' turns, which must be their commands applied one by one."""
    by_hand, dice = encounter, lenient(Random(seed))
    while command := next_command(by_hand):
        by_hand, _ = apply(by_hand, command, dice)
    assert play_foes(encounter, lenient(Random(seed)))[0] == by_hand
    return by_hand


@pytest.mark.parametrize("model", MODELS)
def test_a_bolt_is_better_than_a_sword_against_plate(model):
    wren = "Wren: melee 2, magic 2, sword, fire bolt"
    assert next_command(fight(wren, "Knight: party", model=model)) == Cast("Fire bolt")
    demon = "Demon: party, melee 3, sword, immune to fire"
    assert next_command(fight(wren, demon, model=model)) == Attack(2)


def test_the_blow_suits_the_armour():
    swordsman = "Foe: melee 2, sword"
    assert next_command(fight(swordsman, HERO)) == Attack(2, weapon=0, blow=1)
    assert next_command(fight(swordsman, "Bones: party, immune to pierce")) == Attack(2)


def test_a_better_weapon_is_drawn_only_if_that_pays():
    knight = "Foe: strength +1, melee 2, sword, warhammer"
    assert turns(fight(knight, "Knight: party"), 2) == [Draw(1), Attack(2, weapon=1, blow=1)]
    assert type(next_command(fight(knight, "Hero: party"))) is Attack


def test_nobody_swaps_weapons_for_ever_between_two_targets():
    proof = "Ann: party, immune to cut", "Bo: party, immune to blunt"
    commands = turns(fight("Foe: strength +1, melee 2, axe, mace", *proof), 4)
    assert {type(command) for command in commands} == {Attack}


def test_a_weapon_that_cannot_hurt_is_given_up():
    archer = "Foe: ranged 2, short bow, mace"
    assert next_command(fight(archer, "Bones: party, immune to pierce")) == Draw(1)


def test_a_fighter_closes_on_the_nearest_enemy():
    encounter = fight("Orc @D", f"{HERO} @H", f"{HERO} @A", zones=FIELD)
    assert turns(encounter, 2) == [Run("A"), Attack(3)]
    played, _ = play_foes(encounter, Answers())
    assert played.creature(1).zone == 1


def test_several_attacks_and_powers_wait_until_they_reach_and_keep_to_one_zone():
    heroes = f"{HERO} @A", f"{HERO} @B", f"{HERO} @B"
    assert turns(fight("Ettin @E", *heroes, zones=FIELD), 2) == [Run("B"), AttackAll((4, 3))]
    run, breath = turns(fight("Dragon @H", *heroes, zones=FIELD), 2)
    assert (run, type(breath), set(breath.targets)) == (Run("B"), UsePower, {3, 4})


def test_a_shooter_keeps_shooting_and_draws_a_blade_when_caught():
    far = fight("Longbowman @B", f"{HERO} @A", zones=FIELD)
    assert turns(far, 3) == [Attack(2), Load(), Attack(2)]
    caught = fight("Longbowman @A", f"{HERO} @A", zones=FIELD)
    assert turns(caught, 2) == [Draw(1, zone="A"), Attack(2, weapon=1, blow=1)]
    assert next_command(fight("Longbowman", HERO)) == Attack(2)
    assert next_command(fight("Gangster @A", f"{HERO} @A", zones=FIELD)) == Attack(2)


def test_a_shooter_out_of_reach_runs_only_into_range():
    assert turns(fight("Goblin archer @F", f"{HERO} @A", zones=FIELD), 2) == [Run("C"), Attack(2)]


def test_a_narrow_zone_keeps_the_rest_waiting():
    encounter = fight("3 orcs @bank", f"{HERO} @bridge", zones="bridge (narrow 2), bank")
    assert [type(command) for command in turns(encounter, 6)] == [
        Attack, Attack, Run, Attack, Attack, NextTurn,
    ]  # fmt: skip


def test_whoever_is_held_stays_put():
    encounter = fight("Orc @C", f"{HERO} @A", zones=FIELD)
    assert next_command(after(encounter, SetCondition((1,), "Held"))) == NextTurn()


@pytest.mark.parametrize(("other", "command"), [("A", Flee()), ("C", Surrender((1,)))])
def test_a_broken_side_surrenders_if_it_is_cut_off(other, command):
    encounter = fight("Orc @B", "Ogre @B", f"{HERO} @A", f"{HERO} @{other}", zones="A, B, C")
    broken = after(encounter, SetState(2, "down"))
    assert next_command(broken, Tactics(foes_break_at=50)) == command


def test_a_hero_who_has_surrendered_is_not_down():
    encounter = after(fight(HERO, "Orc"), Surrender((1,)))
    outlook = Forecast(encounter).run(2)
    assert (outlook.wins["foes"].value, outlook.heroes[0].down.value) == (1, 0)


def ambush(model="rip", zones="bank, bridge (narrow 2), slope (rough), ridge (in cover)", at=""):
    return fight(f"2 {HERO}", f"5 longbowmen{at}", zones=zones, model=model)


@pytest.mark.parametrize("model", MODELS)
def test_distance_is_the_point_of_an_ambush(model):
    far, near = (Forecast(ambush(model, at=at)).run(60) for at in ("", " @bank"))
    assert far.wins["party"].value < near.wins["party"].value - 0.1


def test_hidden_foes_are_forecast_like_any_others():
    hidden = after(ambush(), SetFlag(3, "hidden", True))
    assert Forecast(hidden).run(20) == Forecast(ambush()).run(20)


@pytest.mark.parametrize("model", MODELS)
def test_the_foes_turns_across_zones_are_their_commands_one_by_one(model):
    encounter = fight("Lancer", "2 longbowmen", "Ettin", f"3 {HERO}", zones=FIELD, model=model)
    for seed in range(12):
        encounter = played_both_ways(encounter, seed)
        encounter = after(encounter, NextTurn(), lenient(Random(seed)))
    assert encounter.creature("Lancer").zone == 0


def test_balancing_places_foes_where_they_are_wanted():
    party = fight(HERO, zones="bank, bridge, slope, ridge")
    [archer] = from_text("Longbowman")
    [far], [near] = (
        Balancer(party, [Group(archer.sheet, zone=zone)], "Deadly").run().groups
        for zone in ("ridge", "bank")
    )
    assert (far.zone, far.copies < near.copies) == ("ridge", True)
