from random import Random

import pytest

from rip_core.dice import Answers, InOrder, Rolled, Topic, Unanswered, parse, pool
from rip_core.fight import apply, sample
from rip_core.fight.commands import Attack

TOPIC = Topic("luck", "Luck", words=("pass",), amounts=("net",))


def test_each_roll_of_a_topic_has_its_own_key():
    dice = Answers({"luck:1": 2, "luck:1:2": 3, "luck:2": 4})
    assert [dice.roll(TOPIC, who, pool(0)) for who in (1, 2, 1)] == [2, 4, 3]


@pytest.mark.parametrize("answer", [2, 12, "pass", "net 0", "net 9999"])
def test_a_total_a_word_or_an_amount_is_taken(answer):
    assert InOrder(answer).roll(TOPIC, 1, parse("2d6")) == answer


@pytest.mark.parametrize("answer", [1, 13, True, "4", "fail", "net", "net -1", "net 10000", "x 1"])
def test_an_impossible_answer_is_refused(answer):
    with pytest.raises(ValueError, match="Luck cannot be"):
        InOrder(answer).roll(TOPIC, 1, parse("2d6"))


def test_the_app_rolls_only_what_it_may_and_never_rules():
    dice = Answers({"luck:1": 5}, Random(0), rolls=lambda question: question.who != 3)
    dice.roll(TOPIC, 1, pool(2))
    dice.roll(TOPIC, 2, pool(2))
    assert dice.used["luck:1"] == Rolled(5)
    assert len(dice.used["luck:2"].faces) == 3
    with pytest.raises(Unanswered):
        dice.roll(TOPIC, 3, pool(2))
    with pytest.raises(Unanswered):
        dice.rule(TOPIC, 2, ("yes", "no"))


def test_three_table_dice_are_each_used_once_and_cancelling_changes_nothing():
    before, attack = sample(), Attack(5)
    untouched = repr(before)
    given = {}
    for key, answer in (("attack:1", 5), ("defence:5", 2), ("place:5", "torso"), ("wound:5", 1)):
        with pytest.raises(Unanswered) as pending:
            apply(before, attack, Answers(given))
        assert pending.value.question.key == key
        assert repr(sample()) == untouched
        given[key] = answer
    _, events = apply(before, attack, Answers({**given, "bleed:5": 6}))
    assert [roll.value for event in events for roll in event.rolls] == [5, 2, "torso", 1, 6]
