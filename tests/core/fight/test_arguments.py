"""What a caller may pass, and how a mistake is refused."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.analysis import aid_odds, attack_odds, defence_odds, soul_odds
from rip_core.dice import Answers
from rip_core.fight import Care, Job, apply, new_encounter, sample
from rip_core.fight import commands as c
from rip_core.fight.arguments import understood
from rip_core.fight.attacks.planning import optional_modifiers, plan
from rip_core.fight.state.board import Board
from rip_core.rules import Blow, Refusal
from tests.core.playing import MODEL_IDS, random_command, random_dice
from tests.core.table import ANN, BO, Table, person


@pytest.fixture
def table():
    return Table(person("Sword", healing=1), person("Sword"))


@pytest.mark.parametrize(
    "command",
    [
        lambda ann, bo: c.Attack(bo, ann),
        lambda ann, bo: c.Harm([ann, bo], Blow()),
        lambda ann, bo: c.Aid((Job(bo, "bind", 1, ann),)),
        lambda ann, bo: c.Tend((bo,), Care(ann)),
        lambda ann, bo: c.Test(ann, "Bo", against=bo),
        c.Counterspell,
        lambda _, bo: c.AddCreatures(person(name="Ann"), before=bo),
        lambda _, bo: c.Postpone(bo),
        lambda _, bo: c.SetWound(bo, 1, "head", "damaged"),
    ],
)
def test_a_name_does_what_an_id_does(table, command):
    table.wound(BO, "left arm", "damaged", bleed=3)
    by_name, by_id = (
        apply(table.encounter, command(*pair), random_dice(Random(1)))
        for pair in ((" ann", "ＢＯ"), (ANN, BO))
    )
    assert by_name == by_id


def test_odds_take_names(table):
    table.wound(BO, "left arm", "damaged", bleed=3)
    fight = table.encounter
    assert attack_odds(fight, c.Attack("ann", "bo")) == attack_odds(fight, c.Attack(ANN, BO))
    assert defence_odds(fight, c.Attack("bo")) == defence_odds(fight, c.Attack(BO))
    assert aid_odds(fight, Job("bo", "bind", 1, "ann")) == aid_odds(fight, Job(BO, "bind", 1, ANN))
    assert soul_odds(fight, "bo", 2) == soul_odds(fight, BO, 2)


def test_a_name_that_two_share_is_refused(table):
    twin = table[BO]._replace(sheet=table[BO].sheet._replace(name="ANN"))
    fight = table.encounter._replace(creatures=(table[ANN], twin))
    with pytest.raises(Refusal, match=r"who: More than one .* “Ann”\. Give an id: 1, 2\."):
        apply(fight, c.Flee("Ann"), Answers())


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        (c.Attack("Cy"), "target: Nobody in this encounter is called “Cy”."),
        (c.Tend((BO,), Care("Cy")), "healer: Nobody in this encounter is called “Cy”."),
        (c.Harm("Bo", Blow()), "targets: must be a list"),
        (c.Aid(Job(BO, "bind")), "jobs: must be a list"),
        (c.Attack(BO, weapon=2), "weapon: Ann has no weapon 2: 0 is Sword, 1 is "),
        (c.Draw(2), "weapon: Ann has no weapon 2"),
        (c.Load(2), "weapon: Ann has no weapon 2"),
        (c.Attack(BO, flips=("postion",)), "flips: There is no modifier “postion”. These exist"),
        (c.Attack(BO, flips="far"), "flips: must be a list"),
        (c.Test(ANN, "melee", ("weakess",)), "flips: There is no modifier “weakess”"),
        (c.Aid((Job(BO, "bind", flips=("x",)),)), "flips: There is no modifier “x”"),
    ],
)
def test_a_mistake_is_refused_by_name(table, command, refusal):
    with pytest.raises(Refusal) as refused:
        table.do(command)
    assert str(refused.value).startswith(refusal)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_every_modifier_on_offer_can_be_switched(model):
    rng, fight = Random(2), sample(model)
    for _ in range(300):
        with suppress(Refusal):
            fight, _ = apply(fight, random_command(fight, rng), random_dice(rng))
        for creature in fight.creatures[:3]:
            attack = c.Attack(creature.id, creature.id, snap=True)
            planned = plan(Board(fight, Answers()), attack)
            offered = [*planned.by_rule, *optional_modifiers(fight.rules, planned.weapon)]
            offered += [modifier for guard in planned.guards for modifier in guard.modifiers]
            attack = attack._replace(flips=tuple(modifier.id for modifier in offered))
            assert understood(fight, attack) == attack


@pytest.mark.parametrize(
    ("arguments", "place"),
    [
        (("",), "name"),
        ((7,), "name"),
        (("Cellar", "RIP"), "model"),
        (("Cellar", "rip", {}), "rules"),
    ],
)
def test_a_bad_argument_to_new_encounter_is_named(arguments, place):
    with pytest.raises(Refusal) as refused:
        new_encounter(*arguments)
    assert refused.value.place == place


def test_a_command_is_true_and_equals_only_its_own_kind():
    assert c.Move()
    assert c.Move() == c.Move()
    assert c.Move() != c.Hold()
    assert len({c.Move(), c.Hold(), (), c.StepIn(1), c.GiveTurn(1), c.StepIn(1)}) == 5
