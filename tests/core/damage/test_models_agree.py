"""What a sheet or a card promises holds in every damage model."""

from random import Random

import pytest

from rip_core.damage.model import Care
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.rules import DAY, MINUTE, Blow, Refusal, Rider, Traits, Weapon
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, ByTopic, Table, person

WIKIRPS = MODEL_IDS[1:]
COATED = Weapon("Kris", (Blow("cut", 2),), poison="Hemlock", poison_strength=4)
TROLL = Traits(regenerates=True)
SLOW = {"cycle_seconds": 60, "points_per_roll": 1}


def strike(table, damage=(3, 2), **how):
    dice = ByTopic(
        attack="hit", wound="damaged", bleed="bleed 0", place="torso", damage=[*damage], poison=0
    )
    table.run(c.Attack(BO, ANN, **how), dice)
    return [e.facts.source for e in table.events if e.kind in ("hit", "harm")]


@pytest.mark.parametrize("model", WIKIRPS)
def test_a_coating_is_further_damage_with_its_strength_as_the_step(model):
    table = Table(person(COATED), person(), model=model)
    assert strike(table) == ["Kris", "Hemlock"]
    assert (str(table.asked[-1].throw), table.asked[-1].about) == ("d8", "Hemlock")
    assert table.events[1].facts.amount == (10 if model == "progressive" else 2)


@pytest.mark.parametrize("model", WIKIRPS)
def test_a_coating_needs_a_wound_and_blood_to_work_on(model):
    table = Table(person(COATED), person("Plate"), model=model)
    assert strike(table, (1,)) == ["Kris"]
    table = Table(person(COATED), person(traits=Traits(bloodless=True)), model=model)
    strike(table)
    assert table.events[1].outcome == "no harm"


@pytest.mark.parametrize("place", ["left arm", "vitals"])
def test_a_coating_works_on_the_place_that_the_blade_struck(place):
    table = Table(person(COATED), person(), model="progressive")
    dice = ByTopic(attack="hit", place=[place, "head"], damage=[3, 2])
    table.run(c.Attack(BO, ANN), dice)
    assert [part.place for part in table.body(BO).parts if part.loss] == [place]


@pytest.mark.parametrize("place", ["vitals", "neck", "left arm"])
def test_a_coating_works_on_whichever_place_was_wounded(place):
    table = Table(person(COATED), person(), model="progressive")
    assert strike(table, place=place) == ["Kris", "Hemlock"]
    assert [part.loss for part in table.body(BO).parts] == [25]


def test_a_coating_poisons_once_with_rip_wounds():
    table = Table(person(COATED), person())
    strike(table)
    assert [(a.name, a.rating) for a in table.body(BO).afflictions] == [("Hemlock", 4)]


@pytest.mark.parametrize("model", MODEL_IDS)
@pytest.mark.parametrize("subdue", [False, True])
def test_a_subduing_blow_leaves_no_rider_and_no_poison(model, subdue):
    weapon = COATED._replace(rider=Rider("condition", "Dazed"))
    table = Table(person(weapon), person(), model=model)
    strike(table, subdue=subdue)
    assert table.encounter.status(BO).hurt
    poisoned = any("Hemlock" in (e.facts.source, e.facts.name) for e in table.events)
    assert (bool(table[BO].conditions), poisoned) == (not subdue, not subdue)


@pytest.mark.parametrize("resting", [False, True])
def test_a_troll_that_loses_a_limb_comes_out_of_shock(resting):
    table = Table(person(), person(traits=TROLL), model="progressive")
    table.strike(BO, "left leg", 100)
    assert table.body(BO).shock
    told = table.wait(MINUTE) if resting else table.do(c.NextTurn())
    assert "Bo is out of shock." in told
    assert (table.body(BO).shock, table.state(BO)) == (False, "standing")
    assert table.body(BO).part("left leg").gone


def test_the_knocked_out_come_round_after_a_day_of_care():
    table = Table(person("Mace"), person(), model="progressive")
    strike(table, ("points 70",), subdue=True)
    assert (table.state(BO), table.body(BO).shock) == ("unconscious", False)
    table.do(c.Tend((BO,), Care()))
    table.wait(DAY)
    assert table.state(BO) == "standing"


def test_a_burn_entered_by_hand_bleeds_as_one_that_was_rolled():
    rolled, entered = Table(), Table()
    rolled.wound(ANN, "torso", "crippled", 2, kind="fire")
    entered.do(c.SetWound(ANN, 0, "torso", "crippled", 2, burn=True))
    for table in (rolled, entered):
        table.wait(10 * MINUTE)
    [wound] = rolled.body().wounds
    assert entered.body() == rolled.body()._replace(wounds=(wound._replace(source=""),))
    assert entered.body().blood == 2


def test_a_wound_changed_to_a_burn_stops_bleeding():
    table = Table()
    table.wound(ANN, "torso", "crippled", 3)
    table.do(c.SetWound(ANN, 1, "torso", "crippled", 3, burn=True))
    table.wait(10 * MINUTE)
    assert table.body().blood == 3
    table.do(c.SetWound(ANN, 1, "torso", "crippled", 2, burn=True))
    assert (table.body().blood, table.body().wounds[0].bleeding) == (5, 0)
    table.do(c.RemoveWound(ANN, 1))
    assert table.body().blood == 0


def test_a_fatal_burn_entered_by_hand_is_called_a_burn():
    table = Table(person(), person(extra=True))
    table.do(c.SetWound(BO, 0, "head", "blasted", burn=True))
    assert table[BO].death.cause == "a burn to the head"


def test_the_bloodless_cannot_be_given_a_bleeding_wound():
    table = Table(person(traits=Traits(bloodless=True)))
    with pytest.raises(Refusal, match="Ann is bloodless"):
        table.do(c.SetWound(ANN, 0, "torso", "crippled", 2))


@pytest.mark.parametrize("place", ["vitals", "torso"])
def test_a_depleted_place_regenerates_however_slowly(place):
    troll = person(extra=True, traits=TROLL._replace(no_vitals=True))
    table = Table(person(), troll, model="progressive", **SLOW)
    table.strike(BO, place, 100)
    table.do(c.Skip(30 * DAY))
    assert [e.facts.amount for e in table.events if e.outcome == "regenerated"] == [100]
    assert len(table.events) <= 4
    assert (table.elapsed, table.encounter.status(BO).hurt) == (30 * DAY, False)


def test_regeneration_that_only_matches_the_dying_stops_a_skip_at_the_cap(monkeypatch):
    monkeypatch.setattr("rip_core.fight.turns.clock.MAX_HAPPENINGS", 100)
    troll = person(extra=True, traits=TROLL)
    table = Table(person(), troll, model="basic", dying_injury=3, **SLOW)
    table.injure(BO, 26)
    table.do(c.Skip(30 * DAY))
    assert [event.outcome for event in table.events] == ["regenerated", "passed"]
    assert table.events[0].aside == "It heals 303."
    assert table.events[1].facts.left == 30 * DAY - 101 * MINUTE


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_longer_skip_tells_no_more_of_regeneration(model):
    rng = Random(5)
    for _ in range(25):
        traits = TROLL._replace(no_vitals=rng.random() < 0.5, bloodless=rng.random() < 0.3)
        troll = person(extra=True, vitality=rng.choice((20, 300)), traits=traits)
        house = {"cycle_seconds": rng.choice((4, 45, 60)), "points_per_roll": rng.choice((1, 5))}
        table = Table(person(), troll, model=model, abdomen="as the torso", **house)
        for _ in range(rng.randint(1, 4)):
            blow = Blow("cut", rng.randint(0, 4), dice=str(rng.choice((5, 12, 20, 60, 100))))
            table.run(c.Harm((BO,), blow), Answers(rng=rng))
        start, counts = table.encounter, []
        for days in (1, 300):
            table.encounter = start
            table.run(c.Skip(days * DAY), Answers(rng=Random(1)))
            assert table.encounter.now - start.now == days * DAY
            counts.append(sum(event.outcome != "blood restored" for event in table.events))
        assert counts[0] == counts[1] < 30
