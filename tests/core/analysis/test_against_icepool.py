"""Our odds come from running the rules. Here they meet a model that shares no code with them."""

from itertools import product

import icepool
import pytest

from rip_core.analysis import aid_odds, attack_odds, chance_to_land, chance_to_pass, defence_odds
from rip_core.damage.model import Job
from rip_core.dice import InOrder
from rip_core.fight.commands import Attack, Harm, SetWound
from rip_core.rules import Blow, Resistance, Weapon
from rip_core.rules.terms import DAMAGE_TYPES
from tests.core.analysis import oracle
from tests.core.analysis.duels import after, foe, hero, meet

pytestmark = pytest.mark.slow

STEPS = range(-4, 5)
SUITS = ((), ("Fur",), ("Leather",), ("Chain", "Helmet"), ("Plate",), ("Plate", "Helmet"))


def strike(model, blow, armour, strength=0, resistances=(), **choices):
    """The odds for melee 2 against a parry of melee 1."""
    attacker = hero(2, Weapon("Thing", (blow,)), strength=strength)
    encounter = meet(attacker, foe(1, "Sword", armour, resistances=resistances), model=model)
    return attack_odds(encounter, Attack(2, **choices))[:3]


def expected(harm):
    return oracle.attack(oracle.exchange(1, 0), harm)


def test_tests():
    for step, need in product(STEPS, range(1, 7)):
        assert chance_to_pass(step, need) == oracle.passes(step, need)


def test_landing():
    for case in product(STEPS, (None, *STEPS), (False, True)):
        assert chance_to_land(*case) == oracle.exchange(*case).probability("lands"), case


@pytest.mark.parametrize(("weapon", "ranged"), [("Sword", False), ("Long bow", True)])
@pytest.mark.parametrize(
    ("guard", "parry", "dodge"),
    [
        ({"weapon": "Sword"}, 0, -1),
        ({"weapon": "Dagger"}, -1, -1),
        ({"weapon": "Dagger", "shield": True}, 0, -1),
        ({"weapon": None}, None, -1),
        ({"weapon": None, "specialist": True}, None, -1),
        ({"weapon": "Dagger", "specialist": True, "unburdened": True}, -1, 0),
    ],
)
def test_pools_and_defences(weapon, ranged, guard, parry, dodge):
    for skill, melee, poor in product(range(4), range(4), (0, 1)):
        encounter = meet(hero(skill, weapon), foe(melee, **guard))
        attack, step = Attack(2, flips=("position",) * poor), skill - 1 - poor
        steps = {"dodge": melee - 1 + dodge}
        if parry is not None:
            steps["parry"] = melee - 1 + parry
        assert defence_odds(encounter, attack) == {
            kind: oracle.defence(step, own, ranged, kind == "dodge") for kind, own in steps.items()
        }
        landing = oracle.exchange(step, max(steps.values()), ranged)
        odds = attack_odds(encounter, attack)
        for result in ("miss", "stopped", "lands"):
            assert getattr(odds, result) == landing.probability(result)


@pytest.mark.parametrize("armour", SUITS)
@pytest.mark.parametrize("kind", ["cut", "pierce", "blunt", "firearm"])
def test_rip_wounds(kind, armour):
    for damage, penetration, strength in product((0, 1, 3, 5, 7), range(4), (-1, 1)):
        blow = Blow(kind, damage, penetration)
        harm = oracle.wound(kind, damage + strength, penetration, armour)
        assert strike("rip", blow, armour, strength) == expected(harm), (blow, strength)


@pytest.mark.parametrize("armour", SUITS)
def test_short_spikes_and_aiming(armour):
    for damage, aim in product(range(2, 8), (-1, 0, 1)):
        blow = Blow("pierce", damage, 1, short_spike=True)
        harm = oracle.wound("pierce", damage, 1, armour, spike=True, aim=aim)
        assert strike("rip", blow, armour, aim=aim) == expected(harm), (damage, aim)


@pytest.mark.parametrize("armour", SUITS)
def test_burns(armour):
    for kind, damage in product(("fire", "cold", "lightning"), range(14)):
        harm = oracle.burn(kind, damage, armour)
        assert strike("rip", Blow(kind, damage), armour) == expected(harm), (kind, damage)


@pytest.mark.parametrize("armour", SUITS)
def test_hit_again(armour):
    places = ("left arm", "left arm", "torso", "left leg", "left leg", "left leg")
    fresh = [place.removeprefix("left ") for place in places]
    burnt = oracle.burn("fire", 3, armour)
    again = icepool.map(
        lambda grade, at, left: oracle.worse(grade, fresh.count(at) * (left or at == "torso")),
        burnt,
        oracle.place(),
        icepool.Die([True, False]),
    )
    harms = {Blow("fire", 3): again}
    for kind, damage in product(("cut", "blunt"), (0, 2, 6)):
        harms[Blow(kind, damage)] = oracle.wound(kind, damage, 0, armour, fresh=fresh)
    for blow, harm in harms.items():
        encounter = meet(hero(2, Weapon("Thing", (blow,))), foe(1, "Sword", armour))
        for place in places:
            encounter = after(encounter, SetWound(2, 0, place, "damaged"))
        assert attack_odds(encounter, Attack(2))[:3] == expected(harm), blow


@pytest.mark.parametrize("armour", SUITS)
def test_basic_and_progressive_damage(armour):
    for step in (*range(1, 23), 60):
        blow, roll = Blow(step=step), oracle.gross(step)
        assert strike("basic", blow, armour) == expected(oracle.basic(roll, armour)), step
        assert strike("progressive", blow, armour) == expected(oracle.progressive(roll)), step


@pytest.mark.parametrize("armour", SUITS)
def test_standard_damage(armour):
    for damage_type, step, resisted in product(DAMAGE_TYPES, (2, 8, 15), (0, 3)):
        resistances = (Resistance(damage_type, resisted),)
        harm = oracle.standard(oracle.gross(step), armour, damage_type, resisted)
        odds = strike("standard", Blow(type=damage_type, step=step), armour, 0, resistances)
        assert odds == expected(harm), (damage_type, step)


@pytest.mark.parametrize(
    ("dice", "roll"),
    [
        ("4d6kh3+2", icepool.d6.highest(4, 3) + 2),
        ("d%", icepool.d100),
        ("10d100", 10 @ icepool.d100),
        ("d1000", icepool.d(1000)),
    ],
)
def test_a_weapons_own_dice(dice, roll):
    assert strike("basic", Blow(dice=dice), ["Chain"]) == expected(oracle.basic(roll, ["Chain"]))
    assert strike("progressive", Blow(dice=dice), []) == expected(oracle.progressive(roll))


def test_the_medical_check():
    encounter = meet(hero(), foe(), model="progressive")
    encounter = after(encounter, Harm((2,), Blow(), place="torso"), InOrder("points 60"))
    for bonus, cr in product(range(-2, 14, 3), (1, 4, 9, 20)):
        job = Job(2, "stabilise", healer=1, bonus=bonus, cr=cr)
        assert aid_odds(encounter, job) == oracle.medical_check(bonus, cr)
