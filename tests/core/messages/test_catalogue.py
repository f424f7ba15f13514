"""Every sentence can be made from facts alone, and play reaches every one."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.damage import MESSAGES
from rip_core.dice import Answers
from rip_core.fight import Care, apply, sample
from rip_core.fight import commands as c
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns.lookahead import coming
from rip_core.messages import combined, worded
from rip_core.rules import DAY, Refusal
from rip_core.rules.events import Event, Facts
from tests.core.playing import MODEL_IDS, random_command, random_dice
from tests.core.table import ANN, BO, Table, person

OUTCOMES = {(kind, outcome) for kind in MESSAGES for outcome in MESSAGES[kind]}
# The look-ahead reports the first. The others are only in logs from 1.0 and 2.0.
NOT_FROM_PLAY = {("death", "foreseen"), ("roster", "party arrived"), ("encounter", "next fight")}
MOST_FIGHTS = 2_000


def test_every_outcome_has_a_sentence_whatever_its_facts():
    for kind, outcome in OUTCOMES:
        event = worded(Event("", 0, kind=kind, outcome=outcome), MESSAGES)
        assert event.text.endswith("."), (kind, outcome)
        assert not set("{*}") & set(event.text + event.aside), (kind, outcome)


def test_a_name_is_never_read_as_markup():
    facts = Facts("*{other}*", "{0}", place="torso", severity="damaged")
    event = worded(Event("", 0, kind="hit", outcome="wounded", facts=facts), MESSAGES)
    assert event.parts == ("{0} hits *{other}*: ", "Damaged torso.", "")


def test_an_outcome_cannot_have_two_sentences():
    with pytest.raises(ValueError, match="turn: held has two sentences"):
        combined(MESSAGES, {"turn": {"held": "{who} waits."}})


def rare_events():
    """What random play seldom or never comes to."""
    table = Table(person("Sword", "Fire bolt"), person())
    for command in (c.Draw(2), c.NextTurn(), c.Draw(1), c.NextTurn(), c.Cast("Fire bolt")):
        table.do(command)
    for command in (c.NextTurn(), c.NextTurn(), c.Rename("Ford", False), c.Rename("Ford", True)):
        table.do(command)
    yield from table.log

    table = Table()
    for _ in range(2):
        table.do(c.Afflict((ANN,), "disease", 1))
    maimed = table.body()._replace(lost=("left arm",), scars=("torso",))
    table.encounter = table.encounter._replace(creatures=(table[ANN]._replace(body=maimed),))
    for command in (c.RestoreLimb(ANN, "left arm"), c.RemoveScar(ANN, "torso")):
        table.do(command)
    yield from table.log

    table = Table(person(), person(), model="basic")
    table.injure(ANN, 26)
    table.aid(ANN, "stabilise", "fail", healer=BO)
    yield from table.log

    table = Table(person(), person(), model="progressive")
    table.strike(ANN, "torso", 100)
    table.aid(ANN, "stabilise")
    table.do(c.Tend((ANN,), Care(bonus=-99)))
    table.do(c.Tend((ANN,), Care(bonus=99)))
    table.wait(400 * DAY, check="pass", handicap="handicap")
    yield from table.log

    table = Table(person(), person(), model="progressive")
    table.strike(ANN, "torso", 103, fate="dead")
    table.aid(ANN, "recover", "fail", 6, healer=BO)
    yield from table.log

    scene = Scene(table.encounter, Answers())
    c.perform(scene, c.SetRules(scene.rules))
    yield from scene.events


def random_events(seed):
    rng, encounter = Random(seed), sample(MODEL_IDS[seed % len(MODEL_IDS)])
    for _ in range(100):
        with suppress(Refusal):
            encounter, events = apply(encounter, random_command(encounter, rng), random_dice(rng))
            yield from events


def test_play_reaches_every_outcome():
    unseen = OUTCOMES - NOT_FROM_PLAY - {(e.kind, e.outcome) for e in rare_events()}
    for seed in range(MOST_FIGHTS):
        unseen -= {(event.kind, event.outcome) for event in random_events(seed)}
        if not unseen:
            break
    assert unseen == set()


def test_a_death_is_foreseen_in_the_same_words():
    table = Table()
    table.do(c.Afflict((ANN,), "disease", 1, "plague"))
    assert coming(table.encounter)[-1].text == "Ann dies of plague"
