"""Every sentence can be made from facts alone, and play reaches every one."""

from contextlib import suppress
from itertools import chain
from random import Random

import pytest

from rip_core.damage import MESSAGES
from rip_core.dice import Answers
from rip_core.fight import Care, Job, apply, sample
from rip_core.fight import commands as c
from rip_core.fight.state.board import Board
from rip_core.fight.turns.lookahead import coming
from rip_core.messages import combined, worded
from rip_core.rules import DAY, HOUR, Power, Refusal, Traits
from rip_core.rules.events import Event, Facts
from tests.core.playing import MODEL_IDS, THINGS, random_command, random_dice
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person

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
    table.aid(ANN, "stabilise", "pass", healer=BO)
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

    board = Board(table.encounter, Answers())
    c.perform(board, c.SetRules(board.rules))
    yield from board.events


def rare_afflictions():
    table = Table(person(), person())
    for kind in ("poison", "disease", "famine"):
        for name in ("", "the shakes"):
            table.run(c.Afflict((ANN,), kind, 2, name, hours=0), ByTopic(poison=0))
    table.run(c.Afflict((BO,), "poison", 0), ByTopic(poison=0))
    first, second, *_ = table.body().afflictions
    for result in ("fail", "pass"):
        table.aid(ANN, "diagnose", result, item=first.id, healer=BO)
    table.aid(ANN, "treat", item=first.id, healer=BO)
    table.do(c.SetAffliction(ANN, second.id, 1, 0, treated=True))
    table.do(c.SetAffliction(ANN, table.body().afflictions[-1].id, 0, 0))
    table.wait(30 * DAY)
    yield from table.log

    table = Table(person(), person())
    table.wound(ANN, "left arm", "crippled")
    while not table.body().afflictions and table.elapsed < 30 * DAY:
        table.wait(DAY, infection=1)
    table.aid(ANN, "treat", "fail", item=table.body().afflictions[0].id, healer=BO)
    yield from table.log


def rare_wounds():
    troll = person(traits=Traits(regenerates=True))
    table = Table(person("Fire bolt", healing=3), troll, person(), person())
    table.wound(BO, "left arm", "crippled")
    table.wait(HOUR, regeneration=6)
    for who in (CY, DI):
        table.wound(who, "left arm", "damaged", bleed=1)
    jobs = tuple(Job(who, "bind", table.body(who).wounds[0].id, ANN) for who in (CY, DI))
    table.run(c.Aid(jobs, wait=True), ByTopic(bind=["fail", "pass"]))
    table.do(c.Tend((CY,), Care(ANN)))
    table.do(c.SetHerbs(9))
    table.do(c.RemoveWound(DI, table.body(DI).wounds[0].id))
    burn = c.Attack(DI, ANN, defence="none", place="torso")
    table.run(burn, ByTopic(attack=6, wound="crippled", bleed="bleed 0", stay_up=6))
    table.wound(CY, "torso", "crippled", kind="fire", stay_up=6)
    table.run(c.SetState(DI, "dead"), ByTopic(soul=6))
    table.do(c.Afflict((DI,), "famine", 1))
    for soul in ("none", "gone"):
        table.run(c.SetState(DI, "dead"), ByTopic(soul=6))
        table.do(c.SetSoul(DI, soul))
        table.do(c.SetState(DI, "alive"))
    return table.log


def rare_losses():
    table = Table(person(traits=Traits(no_vitals=True)), person("Sword"), model="progressive")
    for _ in range(2):
        table.strike(ANN, "left arm", 100)
    table.do(c.Tend((ANN,), Care()))
    table.run(c.Attack(ANN, BO, defence="none", place="left arm"), ByTopic(attack=6, damage=9))
    table.do(c.SetPart(ANN, "head", 90))
    table.strike(ANN, "vitals", 100)
    table.aid(ANN, "stabilise", "fail", healer=BO)
    table.aid(ANN, "stabilise")
    table.do(c.Tend((ANN,), Care(bonus=99)))
    table.wait(400 * DAY, check="pass", handicap="no handicap")
    for command in (c.SetShock(ANN, True), c.SetShock(ANN, False), c.RepairArmour(ANN)):
        table.do(command)
    yield from table.log

    table = Table(person(traits=Traits(regenerates=True)), model="progressive")
    table.strike(ANN, "torso", 55)
    table.do(c.Tend((ANN,), Care()))
    table.wait(HOUR, regeneration=6)
    yield from table.log


def rare_actions():
    powers = (Power("Gaze", avoid="will"), Power("Web", skill="ranged", avoid="dodge"))
    table = Table(person("Light crossbow", powers=powers), person())
    for power, answers in ((0, ["pass"]), (0, ["fail"]), (1, ["miss"]), (1, [4, 6])):
        table.do(c.UsePower((BO,), power, ANN, free=True), *answers)
    table.do(c.SetFlag(ANN, "loaded", False))
    table.do(c.NextTurn())
    table.do(c.Volley((ANN,), (BO,)))
    table.do(c.SetFlag(BO, "alone", True))
    table.do(c.SideFirst("party"))
    table.do(c.Test(ANN, "will", against=BO), "fail")
    table.do(c.SetCounter("arrows", 1, ANN))
    table.do(c.Spend("arrows", ANN))
    for name in ("Prone", "Burning"):
        table.do(c.SetCondition((table.acting,), name))
        table.do(c.ShakeOff())
    return table.log


def rare_moves():
    table = Table(person("Sword"), person("Sword"), person("Sword"))
    table.do(c.SetZones(("Door (narrow 1, dark)", "Hall")))
    table.do(c.EndCircumstance("Dark", zone="Door"))
    table.do(c.NextTurn())
    table.do(c.Volley((BO, CY), (ANN,)), 1)
    return table.log


def rare_days():
    table = Table(person(), model="basic")
    for command in (c.SetCounter("rations", 0), c.SetTreasure(()), c.AddThings(THINGS, ANN)):
        table.do(command)
    for command in (c.Equip("chain", ANN), c.Equip("shield", ANN), c.Give("rope", ANN)):
        table.do(command)
    table.do(c.UseThing("antidote"))
    table.wait(9 * DAY)
    for dice in (["fail"], ["pass", 3]):
        table.do(c.Rest(1, rations=(ANN,), stops=False), *dice)
    table.wait(DAY)
    return table.log


def rare_growth():
    table = Table(person())
    for points in (2, -1):
        table.do(c.GivePoints((ANN,), points))
    return table.log


def rare_spells():
    table = Table(person(magic=1), person(), model="basic")
    table.do(c.EndFight())
    table.injure(BO, 9)
    for name, targets, answers in (
        ("Mend", (BO,), (6, 7)),
        ("Mend", (BO,), (6,)),
        ("Eavesdrop", (BO,), (1,)),
        ("Dread", (BO,), (6,)),
        ("Ward", (BO,), (1,)),
        ("Call wolf", (), (6,)),
        ("Beast speech", (), (6,)),
    ):
        table.do(c.Cast(name, 1, who=ANN))
        table.do(c.Release(targets, who=ANN), *answers)
    table.wait(DAY)
    return table.log


def random_events(seed):
    rng, encounter = Random(seed), sample(MODEL_IDS[seed % len(MODEL_IDS)])
    for _ in range(100):
        with suppress(Refusal):
            encounter, events = apply(encounter, random_command(encounter, rng), random_dice(rng))
            yield from events


@pytest.mark.slow
def test_play_reaches_every_outcome():
    scripted = chain(
        rare_events(),
        rare_afflictions(),
        rare_wounds(),
        rare_losses(),
        rare_actions(),
        rare_days(),
        rare_moves(),
        rare_growth(),
        rare_spells(),
    )
    unseen = OUTCOMES - NOT_FROM_PLAY - {(event.kind, event.outcome) for event in scripted}
    for seed in range(MOST_FIGHTS):
        unseen -= {(event.kind, event.outcome) for event in random_events(seed)}
        if not unseen:
            break
    assert unseen == set()


def test_a_death_is_foreseen_in_the_same_words():
    table = Table()
    table.do(c.Afflict((ANN,), "disease", 1, "plague"))
    assert coming(table.encounter)[-1].text == "Ann dies of plague"
