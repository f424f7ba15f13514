"""Several blows, summed up to be read aloud."""

import re

import pytest

from rip_core.fight import commands as c
from rip_core.messages import by_victim
from rip_core.rules import Blow, Weapon
from rip_core.saves import player_view
from tests.core.table import ANN, BO, CY, ByTopic, Table, person

BEAR = person(
    Weapon("Claw", (Blow(),), per_turn=2), Weapon("Bite", (Blow(),), per_turn=1), name="Bear"
)
HERO = person("Sword", melee=2)


def told(table):
    return [victim.text for victim in by_victim(table.events).victims]


def test_what_gets_through_a_parry_is_one_attack_with_its_attacker():
    table = Table(person("Great axe", strength=2), HERO)
    table.do(c.Attack(BO, through=True), 5, 5, "torso", 1, 6)
    [bo] = by_victim(table.events).victims
    assert (bo.counted, bo.tone, bo.text) == (
        "1 attack",
        "crippled",
        "Bo parries Ann’s great axe, but some of the blow gets through: Crippled torso.",
    )


@pytest.mark.parametrize("name", ["Bear", "Bear 2"])
def test_several_attacks_name_the_monster_and_each_weapon(name):
    table = Table(HERO, BEAR._replace(name=name))
    dice = ByTopic(attack=[5, 5, 1], guard="parry", defence=[6, 1], place="torso", wound="stunned")
    table.run(c.AttackAll((ANN,), BO), dice)
    [ann] = told(table)
    assert ann == (
        f"Ann parries {name}’s claw. {name}’s claw hits Ann: Stunned by a blow to the torso. "
        f"{name}’s bite misses Ann."
    )
    assert " ".join(line.text for line in player_view(table.encounter, table.events).log[::-1]) == (
        f"Ann parries {name}’s claw. {name}’s claw hits Ann: Stunned by a blow to the torso. "
        f"Ann loses this action. {name}’s bite misses Ann."
    )


def test_a_weapon_with_a_plural_name_takes_a_plural_verb():
    table = Table(HERO, person(Weapon("Talons", (Blow(),), per_turn=3)))
    table.run(c.AttackAll((ANN,), BO), ByTopic(attack=1))
    assert told(table) == ["Bo’s talons miss Ann three times."]


def test_a_mobs_several_attacks_are_told_once_by_kind_and_weapon():
    table = Table(HERO)
    table.do(c.AddCreatures(BEAR, 2))
    table.run(c.Volley((BO, CY), (ANN,)), ByTopic(attack=1))
    assert told(table) == ["Four bear claw attacks miss Ann. Two bear bite attacks miss Ann."]


def test_each_of_several_blows_has_its_place_beside_its_figures():
    table = Table(HERO, BEAR, model="progressive")
    places = ["torso", "head", "left leg"]
    dice = ByTopic(attack=5, place=places.copy(), damage=["points 10", "points 5", "points 2"])
    table.run(c.AttackAll((ANN,), BO, defence="none"), dice)
    [ann] = by_victim(table.events).victims
    assert re.findall(r"(\w[\w ]*): (\d+) points", ann.aside) == [
        ("Torso", "10"),
        ("Head", "5"),
        ("Left leg", "2"),
    ]


def test_a_crowd_of_two_kinds_is_told_by_kind():
    table = Table(HERO)
    for name, weapon in (("Orc", "Axe"), ("Bandit", "Sword")):
        table.do(c.AddCreatures(person(weapon, name=name), 2))
    table.run(c.Volley((2, 3, 4, 5), (ANN,)), ByTopic(attack=1))
    assert told(table) == ["Two orc axe attacks miss Ann. Two bandit sword attacks miss Ann."]
