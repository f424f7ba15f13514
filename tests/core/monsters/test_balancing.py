"""Finding how many foes make a fight as hard as the GM wants."""

import pytest

from rip_core.analysis import Forecast
from rip_core.campaign import Balancer, difficulty
from rip_core.campaign.balancing import LONG
from rip_core.fight.commands import AddGroups, SetInjury
from rip_core.rules import Refusal
from rip_core.saves import from_text
from tests.core.analysis.duels import after, hero, meet


def party(model="basic"):
    return meet(*[hero(2, armour=("Chain",))] * 3, model=model)


def foes(text):
    return [entry.sheet for entry in from_text(text)]


def test_the_answer_holds_under_another_seed_and_wounds_lower_it():
    found = Balancer(party(), foes("Goblin"), "deadly").run()
    outlook = Forecast(after(party(), AddGroups(found.groups)), seed=9).run(100)
    assert (found.fits, difficulty(outlook).grade) == (True, "Deadly")
    hurt = after(after(party(), SetInjury(1, "vitality", 16)), SetInjury(2, "vitality", 16))
    assert Balancer(hurt, foes("Goblin"), "Deadly").run().groups[0].copies < found.groups[0].copies


def test_it_answers_early_and_keeps_a_leader_single():
    balancer = Balancer(party("progressive"), foes("Hedge witch\nGoblin\nWolf"), "Deadly")
    assert balancer.result() is None
    balancer.advance(6_000)
    witch, goblins, wolves = (group.copies for group in balancer.result().groups)
    assert (balancer.done, witch) == (False, 1)
    assert goblins - wolves in (0, 1)


def test_of_two_numbers_that_fit_it_takes_the_shorter_fight():
    fight = meet(*[hero(3, armour=("Plate", "Helmet"), shield=True)] * 2, model="basic")
    found = Balancer(fight, foes("Town guard"), "Easy").run()
    [group] = found.groups
    more = after(fight, AddGroups((group._replace(copies=group.copies + 1),)))
    longer = difficulty(Forecast(more).run(100))
    assert (found.fits, longer.grade) == (True, "Easy")
    assert found.difficulty.rounds < min(longer.rounds, LONG)


def test_it_says_when_no_number_fits():
    found = Balancer(meet(hero()), foes("Dragon"), "Easy").run()
    assert (found.groups[0].copies, found.fits, found.difficulty.grade) == (1, False, "Deadly")


@pytest.mark.parametrize(
    ("fight", "text", "grade", "reason"),
    [
        (party, "", "Hard", "one foe"),
        (party, "Orc", "Spicy", "Deadly"),
        (meet, "Orc", "Hard", "Nobody"),
    ],
)
def test_refusals(fight, text, grade, reason):
    with pytest.raises(Refusal, match=reason):
        Balancer(fight(), foes(text), grade)
