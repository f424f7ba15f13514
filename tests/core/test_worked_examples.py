"""The worked examples of the rules, with every face thrown by the app's own dice."""

from random import Random

import pytest

from rip_core.damage.model import Care
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.rules import DAY, HOUR, MINUTE, Armour, Blow
from tests.core.table import ANN, BO, CY, DI, Table, person


class Faces(Random):
    def __init__(self, faces):
        super().__init__()
        self.faces = list(faces)

    def randint(self, low, high):
        assert low <= self.faces[0] <= high
        return self.faces.pop(0)


def thrown(table, command, *faces):
    """Run a command on exactly these faces. A blow that lands leaves no wound."""
    rng = Faces(faces)
    harmless = {
        f"{topic}:{BO}": word for topic, word in (("place", "torso"), ("wound", "no wound"))
    }
    texts = table.run(command, Answers(harmless, rng))
    assert not rng.faces
    return texts


LANDS = "Ann hits Bo: no wound to the torso."


@pytest.mark.parametrize(
    ("strength", "faces", "kept", "result"),
    [(2, [2, 5, 3], 5, "passes"), (0, [3], 3, "fails"), (-1, [6, 3], 3, "fails")],
)
def test_1_attribute_tests(strength, faces, kept, result):
    table = Table(person(strength=strength))
    assert thrown(table, c.Test(ANN, "strength"), *faces) == [f"Ann {result} the strength test."]
    [roll] = table.events[0].rolls
    assert (roll.value, list(roll.faces)) == (kept, faces)


@pytest.mark.parametrize(
    ("level", "faces", "result"), [(0, [4, 1], "fails"), (1, [4], "passes"), (2, [1, 4], "passes")]
)
def test_2_skill_tests(level, faces, result):
    table = Table(person(climbing=level))
    assert thrown(table, c.Test(ANN, "climbing"), *faces) == [f"Ann {result} the climbing test."]


def test_3_opposed():
    table = Table(person(wrestling=3), person(wrestling=2))
    assert "Ann passes" in thrown(table, c.Test(ANN, "wrestling", against=BO), 2, 5)[0]


def test_4_undefended_attacks():
    table = Table(person(melee=1), person())
    attack = c.Attack(BO, ANN, defence="none")
    assert thrown(table, attack, 3) == [LANDS]
    assert thrown(table, attack, 2) == ["Ann misses Bo."]
    table.wound(ANN, "torso", "damaged")
    assert thrown(table, attack, 5, 2) == ["Ann misses Bo."]


def test_5_a_parry_wins_ties():
    table = Table(person(melee=1), person("Sword", melee=2))
    assert thrown(table, c.Attack(BO, ANN), 4, 4, 1) == ["Bo parries Ann."]
    assert thrown(table, c.Attack(BO, ANN), 4, 3, 3) == [LANDS]


def loading(**traits):
    table = Table(person(melee=1), person("Heavy crossbow", melee=2, **traits))
    table.do(c.NextTurn())
    table.do(c.Load())
    return table


def test_6_an_ordinary_dodge_costs_the_action_and_the_loading():
    table = loading()
    assert thrown(table, c.Attack(BO, free=True), 3, 3)[0] == "Bo dodges Ann."
    assert table[BO].loses_action
    assert not table[BO].work


def test_7_a_specialists_six_costs_nothing():
    table = loading(specialist=True, unburdened=True)
    assert thrown(table, c.Attack(BO, free=True), 6, 2, 6) == ["Bo dodges Ann."]
    assert not table[BO].loses_action
    assert table[BO].work.kind == "loading"


def test_8_only_a_six_dodges_an_arrow():
    table = Table(person("Short bow", ranged=1), person(melee=2))
    assert thrown(table, c.Attack(BO, free=True), 3, 5)[0] == LANDS
    assert thrown(table, c.Attack(BO, free=True), 6, 6) == ["Bo dodges Ann."]


def test_9_postponing_lasts():
    table = Table(*[person()] * 4)
    table.do(c.NextTurn())
    table.do(c.Postpone(CY))
    turns = [ANN]
    for _ in range(11):
        turns.append(table.acting)
        table.do(c.NextTurn())
    assert turns == [ANN, CY, BO, DI] * 3


@pytest.mark.parametrize(
    ("penetration", "line"),
    [(0, "Blunt table: 2 is Stunned"), (1, "Piercing table: 2 is"), (2, "Piercing table: 3 is")],
)
def test_10_penetration_against_armour(penetration, line):
    table = Table(person(Armour("Mail", stop=1, padding=2)))
    harm = c.Harm((ANN,), Blow("pierce", 3, penetration), place="torso")
    table.run(harm, Answers({"wound:1": 1, "bleed:1": 6}))
    assert any(why.text.startswith(line) for why in table.events[0].why)


SUIT = Armour("Suit", ("head", "torso", "left arm", "right arm", "left leg", "right leg"))


@pytest.mark.parametrize(
    ("kind", "armour", "result", "severity", "scars"),
    [
        ("fire", "Fur", 6, "crippled", True),
        ("fire", SUIT, 4, "damaged", False),
        ("lightning", SUIT._replace(metal=True), 8, "disabled", True),
    ],
)
def test_11_burning(kind, armour, result, severity, scars):
    table = Table(person(armour))
    table.run(c.Harm((ANN,), Blow(kind, 8), place="left arm"), Answers(rng=Random(0)))
    [wound] = table.body().wounds
    assert (wound.severity, wound.scars) == (severity, scars)
    assert any(why.text.startswith(f"Burning table: {result} ") for why in table.events[0].why)


def test_12_poison_of_five_is_severe():
    table = Table()
    thrown(table, c.Afflict((ANN,), "poison", 5), 2)
    assert table.events[0].aside == "Rating 5: severe."
    assert table.penalty() == -2


def test_13_the_soul_leaves_on_the_first_one():
    table = Table()
    thrown(table, c.SetState(ANN, "dead"), 2)
    thrown(table, c.Skip(18 * HOUR), 6)
    thrown(table, c.Skip(DAY - 1))
    assert table[ANN].death.soul == "here"
    thrown(table, c.Skip(1), 1)
    assert table[ANN].death.soul == "gone"
    thrown(table, c.Skip(30 * DAY))


def test_14_gross_net_and_injury():
    table = Table(person(Armour("Coat", reduction=3)), model="basic")
    table.injure(ANN, 2)
    injuries = []
    for gross in (9, 3, 1):
        thrown(table, c.Harm((ANN,), Blow(step=5)), gross)
        injuries.append(table.body().to("vitality").points)
    assert injuries == [8, 8, 8]


def test_15_losses_are_not_added_across_places():
    table = Table(model="progressive")
    table.strike(ANN, "torso", 49)
    table.strike(ANN, "left leg", 49)
    assert not table.body().shock
    table.strike(ANN, "torso", 1)
    assert table.body().shock


def test_16_shock_drains_an_arm():
    table = Table(model="progressive")
    table.strike(ANN, "left arm", 50)
    left = []
    for _ in range(5):
        table.wait(MINUTE)
        left.append(table.body().part("left arm").left)
    assert left == [40, 30, 20, 10, 0]
    table.wait(DAY)
    assert table.body().part("left arm").gone
    assert table.state() == "standing"


@pytest.mark.parametrize(
    ("loss", "last_word"),
    [
        (99, "Ann is in shock."),
        (100, "Ann is critical."),
        (105, "Ann is dead, but recoverable."),
        (106, "Ann is dead."),
    ],
)
def test_17_the_torsos_margins(loss, last_word):
    table = Table(person(extra=True), model="progressive")
    assert table.strike(ANN, "torso", loss)[1:] == [last_word]


@pytest.mark.parametrize(
    ("method", "days"),
    [
        ("First Aid", [50, 60, 70, 80, 90, 100]),
        ("Emergency Medicine", [70, 100]),
        ("Modern Medicine", [90, 100]),
        ("Traditional Medicine", [90, 100]),
    ],
)
def test_18_daily_healing(method, days):
    table = Table(model="progressive")
    table.strike(ANN, "torso", 60)
    table.aid(ANN, "stabilise")
    table.do(c.Tend((ANN,), Care(method=method)))
    for left in days:
        table.wait(DAY)
        assert table.body().part("torso").left == left
