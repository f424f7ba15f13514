from fractions import Fraction as F  # noqa: N817
from functools import partial
from random import Random

import pytest

from rip_core.analysis import (
    aid_odds,
    attack_odds,
    chance_to_land,
    chance_to_pass,
    defence_odds,
    landing_chances,
    percent,
    question_odds,
    soul_odds,
)
from rip_core.analysis.enumerator import count_ways
from rip_core.damage import MODELS as DAMAGE
from rip_core.damage.model import Hit, Job
from rip_core.dice import Answers, InOrder, Rolled, Unanswered
from rip_core.fight import apply, bestiary, sample
from rip_core.fight.commands import (
    Afflict,
    Aid,
    Attack,
    Flee,
    Harm,
    NextTurn,
    SetCircumstance,
    SetCondition,
    SetSoul,
    SetState,
    Skip,
)
from rip_core.fight.state.board import Board
from rip_core.rules import MINUTE, Blow, Refusal
from rip_core.rules.records import checked
from rip_core.rules.terms import SIDES
from tests.core.analysis.duels import MODELS, after, foe, hero, meet
from tests.core.playing import random_encounter

DUEL = meet(hero(2), foe(2, armour=["Chain"]))


def test_example_19_the_ladder():
    assert [chance_to_pass(step) for step in range(-2, 3)] == [
        F(1, 8), F(1, 4), F(1, 2), F(3, 4), F(7, 8),
    ]  # fmt: skip


def test_example_20_landing():
    assert chance_to_land(1, 1) == attack_odds(DUEL, Attack(2)).lands == F(251, 648)
    archery = meet(hero(2, "Long bow"), foe(2, None))
    assert chance_to_land(1, 0, ranged=True) == landing_chances(archery)[2] == F(20, 27)
    assert chance_to_land(0, None) == F(2, 3)


def test_example_21_a_cut_on_chain():
    odds = attack_odds(DUEL, Attack(2), {"attack:1": Rolled("hit")})
    assert list(odds.harm.items()) == [
        ("stunned", F(11, 54)), ("damaged", F(11, 27)), ("crippled", F(7, 18)),
    ]  # fmt: skip


def test_example_22_the_soul():
    assert soul_odds(DUEL, 1, 3) == [F(25, 36), F(125, 216), F(625, 1296)]


def test_a_soul_that_has_had_its_first_roll():
    dead = after(DUEL, SetState(1, "dead"), InOrder(2))
    assert soul_odds(dead, 1, 2) == [F(5, 6), F(25, 36)]
    assert soul_odds(after(dead, SetSoul(1, "gone")), 1, 2) == [0, 0]
    assert soul_odds(meet(foe(extra=True)), 1, 1) == [0]


def test_the_recoverable_dead_have_not_rolled_for_their_souls():
    harm = Harm((1,), Blow(), place="torso")
    dead = after(meet(hero(), model="progressive"), harm, InOrder("points 103", "dead"))
    assert soul_odds(dead, 1, 3)[-1] == F(625, 1296)


def test_the_bar_follows_each_answer():
    def odds(**answers):
        keys = {"attack": "attack:1", "parry": "defence:2", "place": "place:2", "d3": "wound:2"}
        return attack_odds(DUEL, Attack(2), {keys[name]: Rolled(v) for name, v in answers.items()})

    assert odds(attack=2) == (1, 0, {}, 0)
    assert odds(attack=4)[:2] == (0, F(3, 4))
    assert odds(attack=4, parry=4) == (0, 1, {}, 0)
    assert odds(attack=4, parry=3, place="head").harm == {"crippled": 1}
    assert odds(attack=4, parry=3, place="torso").harm == {"stunned": F(1, 3), "damaged": F(2, 3)}
    assert odds(attack=4, parry=3, place="torso", d3="blasted").harm == {"blasted": 1}


def test_grades_run_from_mildest():
    odds = attack_odds(meet(hero(1, None), foe(1, armour=["Fur"])), Attack(2))
    assert list(odds.harm) == ["no wound", "stunned", "damaged"]
    points = list(attack_odds(sample("progressive"), Attack(4)).harm)
    assert points == list(range(10, 125, 5))


def test_awareness_tests_count():
    plain = attack_odds(DUEL, Attack(2))
    assert attack_odds(DUEL, Attack(2, attacker_notices=True)).lands == plain.lands / 2
    assert attack_odds(DUEL, Attack(2, target_notices=True)).stopped == plain.stopped / 2


def test_a_blow_that_gets_through_a_parry_counts_as_harm():
    duel = meet(hero(), foe(), model="basic")
    odds = attack_odds(duel, Attack(2, through=True), {"attack:1": 3, "defence:2": 3})
    assert (odds.stopped, odds.lands) == (0, 1)
    assert (min(odds.harm), max(odds.harm)) == (1, 6)  # half of 2d6
    assert attack_odds(duel, Attack(2, through=True, defence="dodge")).stopped > 0


def test_defences_are_compared_against_the_known_attack():
    assert defence_odds(DUEL, Attack(2), {"attack:1": Rolled(5), "defence:2": Rolled(1)}) == {
        "parry": (F(5, 9), 0),
        "dodge": (F(1, 3), F(5, 6)),
    }
    assert defence_odds(DUEL, Attack(2), {"attack:1": Rolled(1)}) == defence_odds(DUEL, Attack(2))
    assert defence_odds(after(DUEL, SetState(2, "down")), Attack(2)) == {}


def test_a_missing_target_is_refused():
    with pytest.raises(Refusal):
        attack_odds(DUEL, Attack(9))


@pytest.mark.parametrize("model", MODELS)
def test_shared_work_gives_each_row_its_own_chance(model):
    rows = 0
    for seed in range(8):
        encounter = random_encounter(seed, model, 25)
        there = [c.id for c in encounter.creatures if not (c.death or c.fled)]
        targets = [who for who in there if who != encounter.acting] if encounter.acting else []
        each = {who: attack_odds(encounter, Attack(who)) for who in targets}
        assert landing_chances(encounter) == {who: odds.lands for who, odds in each.items()}
        assert all(o.miss + o.stopped + sum(o.harm.values()) == 1 for o in each.values())
        rows += len(each)
    assert rows > 15


def test_what_was_worked_out_for_earlier_turns_never_misleads():
    foes = foe(), foe(2, "Short bow"), *(one.sheet for one in bestiary()[::9])
    states = [meet(*foes, hero(3), model="standard")]
    last, rules = states[0].last_id, states[0].rules
    for command in SetCondition((4,), "Unseen"), Harm((last,), Blow(dice="9")), *[NextTurn()] * 9:
        states.append(after(states[-1], command, Answers(rng=Random(1))))
    harsh = rules._replace(conditions=tuple(row._replace(dice_lost=3) for row in rules.conditions))
    shooting = next(one for one in states[2:] if one.creature(one.acting).in_hand(rules).ranged)
    states += (after(shooting, SetCircumstance("In cover", side=side)) for side in SIDES)
    states += states[2], states[2]._replace(rules=harsh)
    seen = [(state, landing_chances(state), state.status(last)) for state in states]
    for state, chances, status in seen:
        afresh = checked(state)  # equal, but sharing no object
        assert chances == {who: attack_odds(afresh, Attack(who)).lands for who in chances}
        assert status == afresh.status(last)
        assert len(chances) > 5


def test_twins_differ_once_one_is_down():
    encounter = meet(hero(), foe(), foe(), foe(), foe())
    encounter = after(after(encounter, SetState(3, "down")), Flee(5))
    assert landing_chances(encounter) == {2: F(7, 18), 3: F(2, 3), 4: F(7, 18)}


def test_a_pending_roll():
    def pending(*answers):
        with pytest.raises(Unanswered) as asked:
            apply(DUEL, Attack(2), InOrder(*answers))
        return question_odds(asked.value.question)

    assert [pending(), pending(5), pending(5, 1)] == [F(8, 9), F(5, 9), None]


def _hurt(model, *answers, **house_rules):
    encounter = meet(hero(2), foe(), model=model, **house_rules)
    return after(encounter, Harm((2,), Blow("cut"), place="torso"), InOrder(*answers))


def _first_job(encounter, **fields):
    need = DAMAGE[encounter.model].needs(encounter.creature(2).body, encounter.now)[0]
    return Job(2, need.task, need.item, **fields)


def test_binding_and_stabilising():
    bleeding = _hurt("rip", "disabled", 1)
    assert aid_odds(bleeding, _first_job(bleeding, healer=1)) == F(3, 4)
    assert aid_odds(bleeding, _first_job(bleeding, healer=1, dice=-1)) == F(1, 2)
    assert aid_odds(bleeding, _first_job(bleeding)) == 1
    assert aid_odds(bleeding, Job(2, "bind", 99, healer=1)) == 0
    for model in ("basic", "standard"):
        dying = _hurt(model, "net 26", stabilise_target=6)
        assert aid_odds(dying, _first_job(dying, healer=1)) == F(11, 36)


def test_diagnosis_needs_a_roll_and_an_antidote_does_not():
    poisoned = after(meet(hero(2), foe()), Afflict((2,), "poison", 3), InOrder(0))
    poison = poisoned.creature(2).body.afflictions[0].id
    assert aid_odds(poisoned, Job(2, "diagnose", poison, healer=1)) == F(3, 4)
    assert aid_odds(poisoned, Job(2, "treat", poison, healer=1)) == 1


def test_recovering_the_dead_must_end_in_time():
    dead = _hurt("progressive", "points 103", "dead")
    job = _first_job(dead, healer=1, bonus=8)
    assert aid_odds(dead, job) == F(45, 100)
    late = after(dead, Skip(4 * MINUTE + 1))
    assert aid_odds(late, job) == 0
    in_time = after(after(dead, Skip(4 * MINUTE - 10)), Aid((job,)))
    assert aid_odds(after(in_time, Skip(30)), job) == F(45, 100)


@pytest.mark.parametrize("model", MODELS)
def test_the_grade_that_odds_use_is_the_one_that_play_measures(model):
    board = Board(meet(foe(armour=["Chain"]), model=model), Answers(), logging=False)
    target, rules = board[1], board.model

    def chances(rule):
        ways = count_ways(board, rule)
        return {grade: F(count, sum(ways.values())) for grade, count in ways.items()}

    for hazard in board.rules.hazards:
        struck = board, target, target.body, Hit(hazard.blow, hazard.name)
        measured = chances(lambda struck=struck: rules.measure(*struck).grade)
        assert chances(partial(rules.grade, *struck)) == measured


def test_odds_agree_with_the_apps_own_dice():
    rng, tries = Random(1), 1_500
    odds = attack_odds(DUEL, Attack(2)).harm
    seen = [
        wound.severity
        for _ in range(tries)
        for wound in after(DUEL, Attack(2), Answers(rng=rng)).creature(2).body.wounds
    ]
    for severity in ("damaged", "crippled"):
        assert seen.count(severity) / tries == pytest.approx(float(odds[severity]), abs=0.03)


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (F(0), "0%"),
        (F(1, 10**400), "<1%"),
        (F(1, 201), "<1%"),
        (F(1, 200), "1%"),
        (F(1, 8), "13%"),
        (F(994, 1000), "99%"),
        (F(199, 200), ">99%"),
        (1 - F(1, 10**400), ">99%"),
        (F(1), "100%"),
        (0.29, "29%"),
    ],
)
def test_percent(chance, text):
    assert percent(chance) == text
