"""The clock, and what it says is coming."""

from random import Random

import pytest

from rip_core.damage.model import Care, Job
from rip_core.dice import Answers, Rolled
from rip_core.fight import apply
from rip_core.fight import commands as c
from rip_core.fight.turns.lookahead import coming
from rip_core.rules import DAY, HOUR, MINUTE, YEAR, Refusal
from tests.core.playing import MODEL_IDS, random_encounter
from tests.core.table import ANN, BO, CY, Table, person


class Steady(Answers):
    """The same answer to the same question, so that the dice play no part."""

    def _answer(self, question):
        return Rolled(question.throw.weights[-1][0] if question.throw else question.options[0])


def skipped(encounter, *spans):
    told = []
    for seconds in spans:
        until = encounter.now + seconds
        while encounter.now < until:
            encounter, events = apply(encounter, c.Skip(until - encounter.now), Steady())
            told += [(e.at, e.text) for e in events if not e.text.startswith("Time passes")]
    return encounter, told


@pytest.mark.parametrize("model", MODEL_IDS)
@pytest.mark.parametrize("seed", range(8))
def test_one_long_skip_equals_many_short_ones(model, seed):
    rng = Random(seed)
    encounter, _ = apply(random_encounter(seed, model, 25), c.EndFight(), Steady())
    spans = [rng.randint(1, most) for most in (5, MINUTE, HOUR, DAY, 40 * DAY) for _ in range(4)]
    assert skipped(encounter, *spans) == skipped(encounter, sum(spans))


def test_loading_ends_before_a_later_fall_in_a_long_skip_too():
    table = Table(person("Heavy crossbow"), person())
    table.do(c.Afflict((ANN,), "poison", 8), 0)
    table.do(c.SetFlag(ANN, "loaded", False))
    table.do(c.Load())
    long = skipped(table.encounter, HOUR)
    assert long == skipped(table.encounter, *[3] * 10, HOUR - 30)
    assert [at - table.start for at, _ in long[1]] == [16, HOUR, HOUR]
    assert not long[0].creature(ANN).unloaded


def test_a_skip_runs_in_time_order_and_stops_at_the_partys_death_alone():
    table = Table(person(extra=True), person(extra=True))
    table.do(c.Afflict((ANN,), "disease", 9))
    table.do(c.Afflict((BO,), "poison", 9), 0)
    assert table.do(c.Skip(YEAR)) == [
        "Bo’s poison turns fatal.",
        "Bo is dead.",
        "Ann’s disease turns fatal.",
        "Ann is dead.",
        "Time passes: 1 day.",
    ]
    assert [event.at - table.start for event in table.events[1:4:2]] == [HOUR, DAY]
    assert table.events[-1].aside == "The clock stopped with 364 days to go."
    assert table.encounter.skip_until == table.start + YEAR
    table.do(c.Skip(MINUTE))
    assert table.encounter.skip_until == table.start + YEAR
    table.do(c.Skip(YEAR - DAY - MINUTE))
    assert table.encounter.skip_until == 0


def test_a_skip_is_ten_years_at_most():
    table = Table()
    table.do(c.Skip(10 * YEAR))
    for seconds in (0, 11 * YEAR):
        with pytest.raises(Refusal):
            table.do(c.Skip(seconds))


def test_setting_the_time_keeps_what_each_timer_has_left():
    table = Table(person(extra=True))
    table.wound(ANN, "head", "disabled")
    table.do(c.SetTime(0))
    table.do(c.Skip(DAY))
    assert table[ANN].death.at == 5 * MINUTE


def test_binding_comes_before_bleeding_and_death():
    table = Table(person(extra=True, constitution=5), person())
    table.wound(ANN, "head", "disabled", bleed=6)
    table.wait(4 * MINUTE)
    table.aid(ANN, "bind", 4, item=1, healer=BO)
    assert (table.state(), table.body().blood) == ("down", 10)


def test_bleeding_then_afflictions_then_healing_then_infection_then_death_then_the_soul():
    table = Table(person(), person())
    table.wound(BO, "torso", "damaged")
    table.wound(BO, "left arm", "crippled")
    table.do(c.Afflict((BO,), "disease", 2, hours=14 * 24))
    table.do(c.Afflict((ANN,), "famine", 9, hours=14 * 24))
    table.wait(14 * DAY - MINUTE)
    table.wound(BO, "head", "damaged", bleed=1)
    assert table.wait(MINUTE, infection=1, fate="dead") == [
        "Ann’s famine turns fatal.",
        "The wound to Bo’s head stops bleeding.",
        "Bo’s disease turns noticeable.",
        "The wound to Bo’s torso heals.",
        "The wound to Bo’s left arm is infected.",
        "Ann is dead.",
        "Ann’s soul lingers.",
    ]


def test_a_healer_who_dies_as_the_day_ends_has_given_that_days_care():
    table = Table(person(extra=True), person(), model="basic")
    table.injure(BO, 5)
    table.injure(ANN, 22)
    table.do(c.SetState(ANN, "standing"))
    table.do(c.Tend((BO,), Care(ANN)))
    table.wait(DAY - MINUTE)
    care = table.body(BO).care
    table.do(c.SetInjury(ANN, "vitality", 29))
    table.do(c.SetState(ANN, "standing"))
    table.do(c.Tend((BO,), care))
    table.wait(MINUTE)
    assert (table.state(ANN), table.body(BO).to("vitality").points) == ("dead", 3)


def test_healers_work_side_by_side_and_each_through_a_queue():
    table = Table(person(constitution=9), person(), person())
    for _ in range(3):
        table.wound(ANN, "torso", "damaged", bleed=3)
    jobs = Job(ANN, "bind", 1, BO), Job(ANN, "bind", 2, BO), Job(ANN, "bind", 3, CY)
    table.do(c.Aid(jobs, wait=True), 4, 4, 4)
    assert (table.elapsed, table.body().blood) == (2 * MINUTE, 10)


def foreseen(table):
    return [(item.at - table.start, item.text) for item in coming(table.encounter)]


def test_nothing_is_coming_for_the_unhurt():
    assert coming(Table().encounter) == []


def test_what_is_coming_soonest_first():
    table = Table(person(), person(), person())
    table.do(c.Afflict((ANN,), "poison", 6), 0)
    table.wound(BO, "vitals", "damaged", bleed=1)
    table.do(c.SetState(CY, "dead"), 2)
    assert foreseen(table) == [
        (MINUTE, "The wound to Bo’s vitals stops bleeding"),
        (HOUR, "Ann’s poison turns dangerous"),
        (3 * HOUR, "Ann’s poison turns critical"),
        (3 * HOUR, "Ann is unconscious"),
        (4 * HOUR, "Ann’s poison turns fatal"),
        (4 * HOUR, "Ann dies of poison"),
        (18 * HOUR, "Cy’s soul may leave"),
        (12 * DAY + MINUTE, "Bo makes up the lost blood"),
        (14 * DAY, "The wound to Bo’s vitals heals"),
    ]


def test_drain_and_the_end_of_recovery_are_foreseen():
    table = Table(person(), person(extra=True), model="progressive")
    table.strike(ANN, "left arm", 70)
    table.strike(ANN, "torso", 60)
    table.strike(BO, "head", 102)
    assert foreseen(table) == [
        (3 * MINUTE, "Ann’s left arm is lost"),
        (4 * MINUTE, "Ann is critical"),
        (5 * MINUTE, "Bo can no longer be recovered"),
    ]
