"""One turn is one action, whoever holds, steps in, goes after another or reacts."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rip_core.dice import Answers
from rip_core.fight import apply, ready_foes, sample, several_attacks
from rip_core.fight import commands as c
from rip_core.fight.mobs import mob_of
from rip_core.rules import Refusal, Sheet
from tests.core.fight.test_turns import four, turns
from tests.core.one_action import check_one_action_each
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, CY, DI, ByTopic, Table, person

FOES = {foe.name: foe for foe in ready_foes()}
SHUFFLES = [
    c.AddCreatures(Sheet("Goblin"), 2),
    c.CopyCreature(DI),
    c.Reorder(DI, 2),
    c.SideFirst("party"),
]


def bo_goes_after_ann_who_holds():
    table = four()
    table.do(c.Hold())
    table.do(c.Postpone(ANN))
    return table


@pytest.mark.parametrize("shuffle", SHUFFLES)
def test_whoever_goes_after_a_holder_acts_last_unless_it_steps_in(shuffle):
    table = bo_goes_after_ann_who_holds()
    table.do(shuffle)
    assert table.encounter.waiting[-1] == BO
    table.do(c.StepIn(ANN))
    assert turns(table, 3) == [(1, ANN), (1, BO), (1, CY)]


def test_going_after_someone_who_has_held_since_the_last_round_follows_them():
    table = four()
    turns(table, 3)
    table.do(c.Hold())
    table.do(c.Postpone(DI))
    table.do(c.StepIn(DI))
    assert turns(table, 8) == [(n, who) for n in (2, 3) for who in (DI, ANN, BO, CY)]


def test_a_follower_stays_with_its_holder_into_the_next_round():
    table = four()
    turns(table, 1)
    table.do(c.Hold())
    table.do(c.Postpone(BO))
    assert turns(table, 2) == [(1, DI), (1, CY)]
    table.do(c.StepIn(BO))
    assert turns(table, 4) == [(2, BO), (2, CY), (2, ANN), (2, DI)]


def test_going_after_a_follower_follows_the_same_holder():
    table = bo_goes_after_ann_who_holds()
    table.do(c.Postpone(BO))
    table.do(c.AddCreatures(Sheet("Late")))
    table.do(c.StepIn(ANN))
    assert turns(table, 5) == [(1, ANN), (1, BO), (1, CY), (1, DI), (1, 5)]


def test_a_neighbour_does_not_follow_and_nor_does_a_follower_that_the_gm_has_moved():
    table = bo_goes_after_ann_who_holds()
    table.do(c.Reorder(BO, 3))
    table.do(c.StepIn(ANN))
    assert turns(table, 4) == [(1, ANN), (1, CY), (1, DI), (1, BO)]


def test_a_later_hold_has_no_followers_from_an_earlier_one():
    table = bo_goes_after_ann_who_holds()
    turns(table, 3)
    table.do(c.Hold())
    turns(table, 2)
    table.do(c.StepIn(ANN))
    assert turns(table, 6) == [(2, ANN), (2, DI), (3, BO), (3, CY), (3, ANN), (3, DI)]


@pytest.mark.parametrize("holds", [False, True])
def test_a_mob_that_goes_after_someone_keeps_its_order(holds):
    table = Table(person(), person())
    table.do(c.AddCreatures(Sheet("Orc"), 3, BO))
    orcs = table.order[1:4]
    table.do(c.Hold() if holds else c.NextTurn())
    for _ in orcs:
        table.do(c.Postpone(ANN if holds else BO))
    table.do(c.StepIn(ANN)) if holds else turns(table, 1)
    assert [who for _, who in turns(table, 3 + holds)] == [ANN] * holds + orcs


def test_an_action_lost_before_the_first_turn_stays_lost_when_its_owner_is_put_first():
    table = four()
    table.do(c.SetFlag(BO, "loses_action", on=True))
    table.do(c.Reorder(BO, 0))
    assert turns(table, 4) == [(1, ANN), (1, CY), (1, DI), (2, BO)]


def test_an_instant_spell_is_the_whole_turn_though_someone_steps_in_before_it_is_aimed():
    table = Table(person(), person("Fire bolt", magic=2), person())
    table.do(c.Hold())
    table.do(c.Cast("Fire bolt", instant=True))
    table.do(c.StepIn(ANN))
    table.do(c.Move())
    table.do(c.Attack(ANN), 1)
    assert table.acting == CY


def test_several_attacks_out_of_turn_go_on_after_one_costs_the_target_its_turn():
    table = Table(person(), person(), FOES["Brown bear"])
    table.run(c.AttackAll((ANN, BO), CY, "dodge", free=True), ByTopic(attack=3, defence=3))
    blows = [event for event in table.events if event.kind == "attack"]
    assert "Ann loses this action." in [event.text for event in table.events]
    assert len(blows) == len(several_attacks(table.encounter, CY)) > 1


def any_move(encounter, rng):
    acting = encounter.creature(encounter.acting or encounter.creatures[0].id)
    others = [one for one in encounter.creatures if one is not acting and one.is_present]
    anyone = rng.choice(others or [acting]).id
    holder = rng.choice([one.id for one in others if one.holding] or [anyone])
    mob = mob_of(encounter.creatures, acting).members
    moves = {
        c.Attack(anyone, defence="dodge"): 3,
        c.Attack(acting.id, anyone, defence="dodge", snap=True): 2,
        c.AttackAll((anyone, holder)): 3,
        c.Volley(mob, (anyone,)): 1,
        c.Move(): 2,
        c.Begin("picking a lock", 2): 1,
        c.NextTurn(): 1,
        c.Hold(): 3,
        c.StepIn(holder): 3,
        c.Postpone(holder): 3,
        c.Reorder(anyone, rng.randrange(9)): 1,
        c.SideFirst(rng.choice(("party", "foes"))): 0.3,
        c.AddCreatures(FOES[rng.choice(("Goblin", "Brown bear"))], 2, anyone): 0.4,
        c.SetCondition((anyone,), "Surprised"): 0.3,
    }
    return rng.choices([*moves], [*moves.values()])[0]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_in_random_play_nobody_has_two_actions_in_a_round_or_one_that_it_has_lost(model):
    totals = Counter()
    for seed in range(12):
        rng, encounter, log = Random(seed), sample(model), []
        for _ in range(80):
            with suppress(Refusal):
                encounter, events = apply(encounter, any_move(encounter, rng), Rulings(rng))
                log += events
        taken, lost = check_one_action_each(log)
        totals += {"taken": taken, "lost": lost}
        totals.update(event.outcome for event in log)
    assert min(totals[each] for each in ("taken", "lost", "stepped in", "postponed")) > 10


class Rulings(Answers):
    """The app's dice, and the first option of any ruling."""

    def __init__(self, rng):
        super().__init__(rng=rng)

    def rule(self, _topic, _who, options, _about=""):
        return options[0]
