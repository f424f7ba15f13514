"""A trap stops at the first step that saves its victim."""

import pytest

from rip_core.fight import commands as c
from rip_core.rules import Armour, Rider
from rip_core.rules.terms import PLACES
from tests.core.campaign.adventure import STEP
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, ByTopic, Table, person

every_model = pytest.mark.parametrize("model", MODEL_IDS)
HARM = {"place": "left leg", "wound": "damaged", "bleed": 1, "poison": 0, "damage": 5}


def outcomes(table):
    return [event.outcome for event in table.events if event.kind == "trap"]


def is_poisoned(table):
    """By an affliction or, in a model that has none, by a further hit."""
    hits = [event.facts.source for event in table.events if event.kind == "harm"]
    return bool(getattr(table.body(), "afflictions", ())) or "Poison" in hits


@every_model
@pytest.mark.parametrize(("dice", "told"), [([4], ["spotted"]), ([3, 4], ["sprung", "avoided"])])
def test_spotting_or_avoiding_it_ends_it(model, dice, told):
    table = Table(person(), model=model)
    table.do(c.SpringTrap(STEP, (ANN,)), *dice)
    assert (outcomes(table), table.encounter.status(ANN).hurt) == (told, False)


@every_model
def test_its_harm_brings_its_poison(model):
    table = Table(person(), model=model)
    table.run(c.SpringTrap(STEP, (ANN,)), ByTopic(test=[3, 3], **HARM))
    assert (table.encounter.status(ANN).hurt, is_poisoned(table)) == (True, True)


@every_model
def test_armour_that_stops_the_harm_stops_the_poison(model):
    table = Table(person()._replace(armour=(Armour("Wall", PLACES, 99, 99, 99),)), model=model)
    table.run(c.SpringTrap(STEP, (ANN,)), ByTopic(test=[3, 3], **HARM | {"wound": 1}))
    assert (outcomes(table), is_poisoned(table)) == (["sprung", "unharmed"], False)


@every_model
def test_a_poison_alone_needs_no_wound_and_whoever_is_down_rolls_nothing(model):
    table = Table(person(), person(), model=model)
    table.do(c.SetState(ANN, "down"))
    table.run(c.SpringTrap(STEP._replace(harm=None), (ANN,)), ByTopic(**HARM))
    assert is_poisoned(table)


def test_a_snare_sets_its_condition_and_a_hard_one_costs_dice():
    table, snare = Table(), STEP._replace(harm=None, rider=Rider("condition", "Held"), dice=-1)
    assert str(table.asks(c.SpringTrap(snare, (ANN,))).throw) == "2d6kl1"
    table.do(c.SpringTrap(snare, (ANN,)), 1, 1)
    assert [condition.name for condition in table[ANN].conditions] == ["Held"]


def test_a_victim_may_resist_the_trap():
    snare = STEP._replace(harm=None, rider=Rider("condition", "Held", test="strength"))
    assert Table().do(c.SpringTrap(snare, (ANN,)), 1, 1, 6)[-1] == "Ann resists the trap."


def test_a_dodge_is_melee_with_a_die_fewer():
    dart = c.SpringTrap(STEP._replace(spot="", avoid="Dodge"), (ANN,))
    assert str(Table(person(melee=4)).asks(dart).throw) == "3d6kh1"


def test_a_hidden_victim_is_not_given_away():
    table = Table()
    table.do(c.SetFlag(ANN, "hidden", True))
    table.run(c.SpringTrap(STEP, (ANN,)), ByTopic(test=[3, 3], **HARM))
    assert not any(event.public for event in table.events)
