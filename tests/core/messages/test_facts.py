"""What an event knows beside its sentence."""

import pytest

from rip_core.dice import InOrder
from rip_core.fight import commands as c
from rip_core.fight.state.board import Board
from rip_core.rules import DAY, Blow
from rip_core.rules.events import Facts, Penalty
from rip_core.rules.terms import SEVERITIES
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, ByTopic, Table, person


def duel(**house):
    return Table(person("Sword", melee=2), person("Sword", melee=1), **house)


def test_a_hit_says_who_hurt_whom_and_how():
    table = duel()
    table.do(c.Attack(BO, flips=("position",)), 5, 2, "right arm", "damaged", "bleed 2")
    hit = table.events[0]
    assert (hit.kind, hit.outcome, hit.who) == ("hit", "wounded", (BO, ANN))
    assert hit.facts == Facts(
        who="Bo",
        other="Ann",
        source="Sword",
        defence="parry",
        penalties=(Penalty("position", -1),),
        place="right arm",
        severity="damaged",
        item=table.body(BO).wounds[0].id,
        bleed=2,
    )
    assert hit.parts == ("Ann hits Bo: ", "Damaged right arm.", "")


def test_rolls_name_their_topic_and_dice():
    table = duel()
    table.run(c.Attack(BO), ByTopic(attack=5, defence=2, place="left arm", wound=1, bleed=6))
    assert [(roll.topic, roll.dice) for roll in table.events[0].rolls[:4]] == [
        ("attack", "2d6kh1"),
        ("defence", "d6"),
        ("place", ""),
        ("wound", "d3"),
    ]


@pytest.mark.parametrize(
    ("defence", "dice", "outcome"),
    [("best", (1,), "missed"), ("parry", (3, 6), "parried"), ("dodge", (3, 6), "dodged")],
)
def test_an_attack_that_fails_is_about_its_target_too(defence, dice, outcome):
    table = duel()
    table.do(c.Attack(BO, defence=defence), *dice)
    [event] = table.events
    assert (event.kind, event.outcome, event.who) == ("attack", outcome, (BO, ANN))
    assert (event.facts.source, event.parts) == ("Sword", (event.text, "", ""))


@pytest.mark.parametrize("model", MODEL_IDS)
def test_harm_is_graded_on_one_scale_in_every_model(model):
    table = Table(model=model)
    dice = ByTopic(wound="damaged", bleed=6, damage=6)
    table.run(c.Harm((ANN,), Blow("cut", dice="d6"), "A trap", "left arm"), dice)
    harm = table.events[0]
    assert (harm.kind, harm.facts.source) == ("harm", "A trap")
    assert harm.facts.severity in SEVERITIES


def test_a_healing_names_the_wound_that_was_dealt():
    table = Table()
    table.wound(ANN, "left leg", "damaged")
    table.wait(100 * DAY)
    [healed] = [event.facts for event in table.log if event.outcome == "wound healed"]
    dealt = table.log[0].facts
    assert (healed.item, healed.place, healed.severity) == (dealt.item, "left leg", "damaged")


def test_nothing_is_built_when_nothing_is_logged():
    board = Board(duel().encounter, InOrder(5, 2, "left arm", 1, 6), logging=False)
    c.perform(board, c.Attack(BO))
    assert board[BO].body.wounds
    assert (board.events, board.reasons) == ([], [])
