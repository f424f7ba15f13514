"""Changing an earlier die."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.analysis import play_foes
from rip_core.damage.model import Job
from rip_core.dice import Answers, InOrder, Rolled
from rip_core.fight import apply, sample
from rip_core.fight import commands as c
from rip_core.fight.replay import Step, revise
from rip_core.rules import Blow, Refusal, Weapon
from tests.core.playing import MODEL_IDS, random_command, random_dice
from tests.core.table import ANN, BO, CY, ByTopic, Table, person

FELLS = ("hit", "torso", "disabled", "bleed 0")
START = Table(person("Sword"), person("Sword"), person("Sword")).encounter


def played(*moves):
    encounter, steps = START, []
    for number, (command, *answers) in enumerate(moves, 1):
        dice = InOrder(*answers)
        encounter, _ = apply(encounter, command, dice)
        steps.append(Step(number, command, dice.used))
    return steps


def fates(revision):
    return [each.fate for each in revision.steps]


def test_a_turn_never_becomes_someone_else_s():
    steps = played((c.Attack(BO), 1), (c.Attack(ANN), 1), (c.Move(),))
    keys = ("attack:1", "place:2", "wound:2", "bleed:2")
    revision = revise(START, steps, {1: dict(zip(keys, FELLS, strict=True))})
    assert fates(revision) == ["different", "dropped", "same"]
    assert revision.steps[1].reason == "Bo no longer has this turn."


@pytest.mark.parametrize("blow", [c.AttackAll((ANN,), BO), c.Attack(ANN, free=True)])
def test_no_attack_of_a_turn_is_played_again_once_that_action_is_lost(blow):
    table = Table(person("Sword"), person(Weapon("Claw", (Blow(),), per_turn=2)), person())
    before, dice = table.encounter, ByTopic(attack=1)
    table.do(c.Attack(BO), 1)
    table.run(blow, dice)
    steps = [Step(1, c.Attack(BO), {"attack:1": 1}), Step(2, blow, dice.used)]
    stuns = {"attack:1": "hit", "place:2": "torso", "wound:2": "stunned"}
    assert revise(before, steps, {1: stuns}).steps[1].reason == "Bo no longer has this turn."


def test_whoever_now_stands_has_its_turn_passed():
    steps = played((c.Attack(BO), *FELLS), (c.Attack(ANN), 1))
    revision = revise(START, steps, {1: {"attack:1": 1}})
    assert fates(revision) == ["different", "passed", "same"]
    assert revision.steps[2].now[0].who == (ANN, CY)


def test_the_foes_turns_keep_each_one_s_own_dice():
    def run(encounter, command, dice):
        return play_foes(encounter, dice) if command == "foes" else apply(encounter, command, dice)

    turns = Step(2, "foes", {"attack:2@1.2": 1, "attack:3@1.3": 2})
    fell = dict(zip(("attack:1", "place:2", "wound:2", "bleed:2"), FELLS, strict=True))
    revision = revise(START, [*played((c.Attack(BO), 1)), turns], {1: fell}, run=run)
    assert revision.steps[1].step.answers == {"attack:3@1.3": Rolled(2)}


def test_a_new_die_is_asked_for_or_rolled():
    steps, change = played((c.Attack(BO), 1)), {1: {"attack:1": 3}}
    need = revise(START, steps, change).need
    assert (need.step, need.question.key) == (1, "defence:2")
    rolled = revise(START, steps, change, Random(1)).steps[0].rolled
    assert rolled[0] == need.question
    with pytest.raises(ValueError, match="cannot be 7"):
        revise(START, steps, {1: {"attack:1": 7}})


def test_aid_never_goes_to_another_wound():
    cuts = [
        (c.Harm((BO,), Blow("cut"), place=place), "damaged", "bleed 2")
        for place in ("torso", "head")
    ]
    steps = played(*cuts, (c.Aid((Job(BO, "bind", 1),)),))
    assert fates(revise(START, steps, {1: {"wound:2": "no wound"}}))[2] == "dropped"


def random_steps(start, rng):
    encounter, steps, rolls = start, [], []
    while len(steps) < 12 or not rolls:
        command, dice = random_command(encounter, rng), random_dice(rng)
        with suppress(Refusal):
            encounter, _ = apply(encounter, command, dice)
            steps.append(Step(len(steps), command, dice.used))
            rolls += [(len(steps) - 1, question) for question, _ in dice.asked if question.throw]
    return encounter, steps, rolls


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_changing_an_old_die_equals_having_played_it_so(model):
    seen = set()
    for seed in range(40):
        rng, start = Random(seed), sample(model)
        end, steps, rolls = random_steps(start, rng)
        untouched = revise(start, steps, {})
        assert (untouched.encounter, set(fates(untouched))) == (end, {"same"})

        at, question = rng.choice(rolls)
        value = question.throw.throw(rng)[0]
        changes = {at: {question.key: value}}
        while need := (revision := revise(start, steps, changes)).need:
            changes.setdefault(need.step, {})[need.question.key] = random_dice(rng)._answer(
                need.question
            )
        assert revision.steps[at].step.answers[question.key] == Rolled(value)

        encounter = start
        for step, fate, _, now, *_ in revision.steps:
            seen.add(fate)
            if fate != "dropped":
                # Every die is the one that the step had, or one that the GM has given since.
                had = {} if fate == "passed" else steps[step.id].answers
                given = had | changes.get(step.id, {})
                dice = Answers({key: given[key] for key in step.answers})
                encounter, events = apply(encounter, step.command, dice)
                assert events == now
        assert encounter == revision.encounter
    assert {"same", "different"} <= seen
