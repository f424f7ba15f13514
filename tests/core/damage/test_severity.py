"""Where a RIP blow lands and how hard."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rip_core.fight.commands import Attack, Harm
from rip_core.rules import Armour, Blow
from tests.core.table import ANN, BO, ByTopic, Table, person


class Loaded:
    def __init__(self, faces):
        self.faces = iter(faces)

    def randint(self, _low, _high):
        return next(self.faces)


def place_chart(model="rip", aim=0):
    return Table(person(), person(), model=model).asks(Attack(BO, aim=aim), "hit").throw


@pytest.mark.parametrize(
    ("faces", "rip", "progressive"),
    [
        ((1,), "left leg", "left leg"), ((2,), "right leg", "right leg"),
        ((3,), "torso", "vitals"), ((4,), "torso", "torso"), ((5,), "vitals", "torso"),
        ((6, 1), "left arm", "left arm"), ((6, 2), "left arm", "left arm"),
        ((6, 3), "right arm", "right arm"), ((6, 4), "right arm", "right arm"),
        ((6, 5), "head", "head"), ((6, 6, 1), "head", "head"), ((6, 6, 3), "head", "head"),
        ((6, 6, 4), "neck", "head"), ((6, 6, 6), "neck", "head"),
    ],
)  # fmt: skip
def test_the_place_dice(faces, rip, progressive):
    assert place_chart().throw(Loaded(faces)) == (rip, faces)
    assert place_chart("progressive").throw(Loaded(faces)) == (progressive, faces)


def test_the_chance_of_each_place():
    in_72 = {place: Fraction(ways * 72, 216) for place, ways in place_chart().weights}
    assert in_72 == {
        "left leg": 12, "right leg": 12, "torso": 24, "vitals": 12, "left arm": 4, "right arm": 4,
        "head": 3, "neck": 1,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("aim", "places"),
    [
        (1, ["right leg", "torso", "torso", "vitals", "left arm", "left arm"]),
        (-1, ["left leg", "left leg", "right leg", "torso", "torso", "vitals"]),
    ],
)
def test_aiming_shifts_only_the_first_die(aim, places):
    chart = place_chart(aim=aim)
    assert [chart.throw(Loaded((face, 2)))[0] for face in range(1, 7)] == places
    thrown = Counter(chart.throw(Loaded(faces))[0] for faces in product(range(1, 7), repeat=3))
    assert dict(chart.weights) == thrown


def suffered(table, command, who=ANN, **topics):
    """The severity that a command deals, with its bleed."""
    before = table.encounter
    table.run(command, ByTopic(**{"bleed": 6, "stay_up": 6, **topics}))
    wounds = table.body(who).wounds
    table.encounter = before
    return table.events[0].tone, wounds[-1].bleed if wounds else 0


def column(text):
    """Results 1 to 9 of a wound table, as the rules print them."""
    cells = [cell.split() for cell in text.split(",")]
    rows = [(cell[0], *map(int, (cell[1:] or ["0-0"])[0].split("-"))) for cell in cells]
    assert len(rows) == 9
    return {**dict(enumerate(rows, 1)), 10: rows[-1], 40: rows[-1], 0: ("", 0, 0)}


PIERCING = column("damaged 0-1," * 2 + "crippled 0-4," * 3 + "disabled 1-6," * 3 + "disabled 1-6")
SPIKES = {**PIERCING, 6: ("crippled", 0, 4), 7: ("crippled", 0, 4)}
BURNING = column(
    "stunned," + "damaged," * 3 + "crippled 0-2," * 2 + "disabled 1-4," * 2 + "blasted 2-6"
)
FIREARM = column(
    "damaged 0-2, damaged 0-2, crippled 0-2, crippled 0-3, crippled 0-4, crippled 0-5,"
    "crippled 1-6, disabled 2-7, blasted 3-8"
)
BLUNT = column(
    "stunned," * 2 + "damaged," * 2 + "crippled 0-1," * 2 + "disabled 0-3," * 2 + "blasted 1-6"
)


@pytest.mark.parametrize(
    ("blow", "place", "expected"),
    [
        (Blow("pierce"), "left arm", PIERCING),
        (Blow("pierce", short_spike=True), "left arm", SPIKES),
        (Blow("pierce", short_spike=True), "right leg", SPIKES),
        (Blow("pierce", short_spike=True), "torso", PIERCING),
        (Blow("pierce", short_spike=True), "head", PIERCING),
        (Blow("fire"), "left arm", BURNING),
        (Blow("cold"), "left arm", BURNING),
        (Blow("lightning"), "left arm", BURNING),
        (Blow("firearm"), "left arm", FIREARM),
        (Blow("cut"), "left arm", FIREARM),
        (Blow("blunt"), "left arm", BLUNT),
    ],
)
def test_every_row_of_the_wound_tables_with_every_bleed_die(blow, place, expected):
    table = Table(person(constitution=5))
    for (result, (severity, least, most)), d6 in product(expected.items(), range(1, 7)):
        found = suffered(table, Harm((ANN,), blow, place=place), wound=f"result {result}", bleed=d6)
        assert found == (severity, max(least, most + 1 - d6)), (result, d6)


def result_of(table, command, who=ANN, die=3, **topics):
    """The table and the result, from the line that the log shows."""
    suffered(table, command, who, wound=die, **topics)
    lines = [why.text for why in table.events[0].why if " table: " in why.text]
    return lines[0].partition(" is ")[0].replace(" table:", "") if lines else "no wound"


MAIL = Armour("Mail", stop=2, padding=2)


@pytest.mark.parametrize(
    ("armour", "blow", "place", "result"),
    [
        ((), Blow("pierce", 4), "torso", "Piercing 7"),
        ((MAIL,), Blow("pierce", 4), "left leg", "Piercing 7"),
        ((MAIL,), Blow("pierce", 4, 1), "torso", "Blunt 5"),
        ((MAIL,), Blow("pierce", 4, 2), "torso", "Piercing 5"),
        ((MAIL,), Blow("pierce", 4, 3), "torso", "Piercing 6"),
        ((MAIL,), Blow("pierce", 4, 4), "torso", "Piercing 7"),
        ((MAIL,), Blow("pierce", 4, 5), "torso", "Piercing 7"),
        ((MAIL,), Blow("blunt", 4, 5), "torso", "Blunt 5"),
        (("Plate",), Blow("cut", 1), "torso", "Blunt 1"),
        (("Plate",), Blow("cut", 0), "torso", "no wound"),
        (("Fur",), Blow("cut", 2), "torso", "Cutting 4"),
        (("Leather",), Blow("cut", 1), "torso", "Blunt 3"),
        (("Leather",), Blow("cut", 2), "torso", "Cutting 4"),
        (("Fur", "Plate", "Chain"), Blow("cut", 4, 1), "torso", "Blunt 4"),
        (("Plate", "Helmet"), Blow("cut", 1), "neck", "Cutting 4"),
    ],
)
def test_penetration_against_armour(armour, blow, place, result):
    assert result_of(Table(person(*armour)), Harm((ANN,), blow, place=place)) == result


@pytest.mark.parametrize("die", [1, 2, 3])
def test_the_result_is_a_d3_and_the_damage(die):
    table, harm = Table(), Harm((ANN,), Blow("cut", 2), place="torso")
    assert str(table.asks(harm).throw) == "d3"
    assert result_of(table, harm, die=die) == f"Cutting {2 + die}"


@pytest.mark.parametrize(
    ("weapon", "strength", "armour", "attack", "result"),
    [
        ("Sword", 2, (), {}, "Cutting 7"),
        ("Sword", -1, (), {}, "Cutting 4"),
        ("Sword", 0, (), {"blow": 1}, "Piercing 5"),
        ("Short bow", 2, (), {}, "Piercing 5"),
        ("Thrown spear", 2, (), {}, "Piercing 5"),
        ("Dagger", 1, ("Leather",), {}, "Blunt 3"),
        ("Dagger", 2, ("Leather",), {}, "Cutting 4"),
        ("Short bow", 0, ("Chain",), {}, "Piercing 4"),
        ("Short bow", 0, ("Chain",), {"flips": ("far",)}, "Blunt 4"),
        ("Thrown dagger", 0, ("Fur",), {"flips": ("far",)}, "Piercing 3"),
        ("Axe", 1, ("Chain",), {"flips": ("far",)}, "Cutting 6"),
    ],
)
def test_strength_counts_in_melee_and_range_blunts_a_shot(weapon, strength, armour, attack, result):
    table = Table(person(weapon, strength=strength), person(*armour))
    assert result_of(table, Attack(BO, **attack), BO, attack="hit", place="torso") == result


@pytest.mark.parametrize(
    ("armour", "kind", "result"),
    [
        ((), "fire", 8),
        (("Helmet",), "fire", 6),
        (("Chain",), "cold", 6),
        (("Plate",), "fire", 5),
        (("Plate", "Helmet"), "fire", 4),
        (("Plate", "Helmet"), "lightning", 8),
        (("Plate", "Fur"), "lightning", 6),
    ],
)
def test_cover_against_burning(armour, kind, result):
    table, harm = Table(person(*armour)), Harm((ANN,), Blow(kind, 8), place="left leg")
    assert table.asks(harm).throw.distribution() == {0: 1}
    assert result_of(table, harm, die=0) == f"Burning {result}"


def test_the_gm_may_pick_the_severity_and_the_bleed():
    table, harm = Table(), Harm((ANN,), Blow("pierce"), place="left arm")
    assert suffered(table, harm, wound="blasted", bleed="bleed 2") == ("blasted", 2)
    assert suffered(table, harm, wound="no wound") == ("", 0)
    assert table.rules_cited["override"] == "house"


def test_no_wound_is_not_passed_off_as_the_sources():
    table = Table(person("Plate"))
    table.do(Harm((ANN,), Blow(), place="torso"), 1)
    assert table.rules_cited == {"stopped": "house", "result": "source", "no-wound": "house"}


def test_harm_to_several_rolls_for_each():
    table = Table(person(), person())
    texts = table.do(Harm((ANN, BO), Blow("blunt", 2), "A fall"), "head", 1, "left leg", 2)
    assert texts == [
        "Ann is hit by a fall: Damaged head.",
        "Bo is hit by a fall: Damaged left leg.",
    ]
