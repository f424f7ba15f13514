"""What turns, attacks and the clock rely on, from all four damage models alike."""

from random import Random

import pytest

from rip_core.damage import MODELS
from rip_core.damage.model import Care, Job
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.fight.turns.lookahead import coming
from rip_core.rules import DAY, HOUR, YEAR, Blow
from rip_core.rules.records import checked
from tests.core.table import ANN, BO, ByTopic, Table, person

HARM = c.Harm((ANN,), Blow("cut"), place="torso")
# For each model: a hit that does nothing, a light one, one that kills or cripples if left, and
# one that kills outright.
INJURIES = [{"damage": f"net {net}"} for net in (0, 3, 26, 99)]
HITS = {
    "rip": [{"wound": word, "bleed": "bleed 0"} for word in ("no wound", "damaged", "blasted")]
    + [{"wound": "damaged", "bleed": "bleed 20"}],
    "basic": INJURIES,
    "standard": INJURIES,
    "progressive": [{"damage": f"points {points}"} for points in (0, 20, 60, 200)],
}
NOTHING, LIGHT, GRAVE, FATAL = range(4)


@pytest.fixture(params=MODELS)
def table(request):
    return Table(person(), person("Sword", healing=3), model=request.param, herbs=50)


def hit(table, how, **topics):
    table.run(HARM, ByTopic(**HITS[table.encounter.model][how], **topics))
    assert checked(table.encounter) == table.encounter


def model(table):
    return MODELS[table.encounter.model]


def signs(table):
    return model(table).signs(table.body(), table[ANN].sheet, table.encounter.rules, table.start)


def needs(table):
    return model(table).needs(table.body(), table.encounter.now)


def test_a_fresh_body_is_well_and_stays_so(table):
    hit(table, NOTHING)
    table.do(c.Skip(10 * YEAR))
    status = table.encounter.status(ANN)
    assert table.body() == model(table).fresh
    assert (status.able, status.hurt, status.penalties) == (True, False, ())
    assert (needs(table), signs(table).tags, signs(table).looks) == ((), (), "unhurt")


def test_a_light_hit_shows_and_heals_with_care(table):
    hit(table, LIGHT)
    assert table.encounter.status(ANN).hurt
    assert signs(table).tags
    assert signs(table).looks != "unhurt"
    table.do(c.Tend((ANN,), Care(BO)))
    table.do(c.Skip(7 * DAY))
    assert not table.encounter.status(ANN).hurt


def test_a_grave_hit_gets_worse_just_when_foreseen(table):
    hit(table, GRAVE)
    worst, state = coming(table.encounter)[-1], table.state()
    table.wait(worst.at - table.encounter.now - 1)
    assert table.state() == state
    table.wait(1, fate="dead")
    assert table.state() in ("dead", "critical")


def test_the_aid_that_it_asks_for_saves_it_and_care_cures_it(table):
    hit(table, GRAVE)
    [need] = needs(table)
    table.do(c.Aid((Job(ANN, need.task, need.item, BO),), wait=True), "pass")
    assert not needs(table)
    table.do(c.Tend((ANN,), Care(BO)))
    table.do(c.Skip(YEAR))
    status = table.encounter.status(ANN)
    assert (status.able, status.hurt) == (True, False)


def test_a_survivor_is_helpless_and_out_of_danger(table):
    hit(table, FATAL, fate="survives")
    table.do(c.Skip(HOUR))
    assert not table.encounter.status(ANN).able
    assert (table[ANN].death, len(table[ANN].lasting)) == (None, 1)


def test_the_dead_stay_as_they_are_until_raised(table):
    hit(table, FATAL, fate="dead", soul=1)
    body = table.body()
    table.do(HARM)
    table.do(c.Skip(YEAR))
    assert (table.state(), table.body(), needs(table)) == ("dead", body, ())
    table.do(c.SetState(ANN, "standing"))
    table.do(c.Skip(HOUR))
    assert table.state() == "standing"


def test_an_attack_lands_through_the_same_command(table):
    table.run(c.Attack(ANN, BO), Answers({"attack:2": "hit"}, Random(3)))
    assert table.events[0].text.startswith("Bo hits Ann: ")
    assert table.encounter.status(ANN).hurt


@pytest.mark.parametrize("other", MODELS)
def test_changing_the_model_resets_the_bodies(table, other):
    hit(table, GRAVE)
    table.do(c.SetModel(other))
    assert table.body() == MODELS[other].fresh
    assert table[BO].sheet.skill("healing") == 3
