"""Cards and odds tell of the harm that is really there."""

import re

import pytest

from rip_core.fight import commands as c
from rip_core.rules import Blow, Rider, Sheet, Traits, Weapon
from rip_web.rolls import play
from tests.web.screens.test_monsters import facing

FANGS = Weapon("Fangs", (Blow("pierce", dice="d2+39"),), rider=Rider("poison", "Venom", 2))
VICTIM = Sheet("Victim", "party", vitality=200, body_plan="formless")


def answer(tab, number=0, word=""):
    key = play.current(tab.session)[2].key
    tab.send(f"answer?key={key}&number={number}&word={word}")


def biting(model, weapon, **how):
    tab, who = facing(Sheet("Adder", weapons=(weapon,)), model)
    play.start(tab.session, c.AddCreatures(VICTIM))
    victim = tab.session.encounter.last_id
    play.start(tab.session, c.Attack(victim, who, **how))
    answer(tab, word="hit")
    return tab, victim


def bar(tab):
    return re.findall(r"(\d+)(?:–\d+)?: \d+%", tab.page.text)


@pytest.mark.parametrize(("model", "each"), [("basic", 1), ("standard", 1), ("progressive", 5)])
def test_a_poisons_roll_shows_its_own_odds(model, each):
    blow = Blow("pierce", dice="d2+7")
    tab, _ = biting(model, FANGS._replace(blows=(blow,), poison="Hemlock", poison_strength=1))
    for name, totals in (("", (8, 9)), ("Hemlock", (1, 2)), ("Venom", (1, 2, 3, 4))):
        assert f"{name}. Roll" in tab.page.text or not name
        assert bar(tab) == [str(each * total) for total in totals]
        answer(tab, totals[0])


@pytest.mark.parametrize(("place", "worst"), [("head", "20"), ("torso", "10")])
def test_a_poisons_odds_are_those_of_the_place_that_was_bitten(place, worst):
    tab, who = facing(Sheet("Adder", weapons=(FANGS,)), "progressive")
    tough = Sheet("Victim", "party", traits=Traits(tough=2, weak_spot="head"))
    play.start(tab.session, c.AddCreatures(tough))
    play.start(tab.session, c.Attack(tab.session.encounter.last_id, who, place=place))
    answer(tab, word="hit")
    answer(tab, word="points 15")
    assert ("Venom. Roll" in tab.page.text, bar(tab)[-1]) == (True, worst)


def test_a_fire_as_the_next_turn_starts_shows_no_odds_of_the_attack():
    tab, who = facing(Sheet("Adder", weapons=(FANGS._replace(rider=None),)), "basic")
    play.start(tab.session, c.AddCreatures(VICTIM))
    victim = tab.session.encounter.last_id
    play.start(tab.session, c.SetCondition(tab.session.encounter.waiting, "Burning"))
    play.start(tab.session, c.Attack(victim, who))
    answer(tab, word="hit")
    answer(tab, 40)
    assert "Fire. Roll d8." in tab.page.text
    assert bar(tab) == []


def test_the_card_of_one_who_is_subdued_says_knocked_out():
    tab, victim = biting("progressive", FANGS, subdue=True)
    answer(tab, 40)
    tab.send(f"go?to=creature&topic={victim}")
    assert "Knocked out" in tab.page.text
    assert "Shock" not in tab.page.text
    assert "skills halved" not in tab.page.text
