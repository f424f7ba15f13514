"""Tests, attacks and defences."""

from itertools import product

import pytest

from rip_core.fight import commands as c
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.state.board import Board
from rip_core.rules import Refusal
from tests.core.table import ANN, BO, CY, ByTopic, Table, person

FACES = range(1, 7)


def outcome(table, attack, /, **dice):
    """The verb of the first log line, leaving the encounter as it was."""
    before = table.encounter
    texts = table.run(attack, ByTopic(place="torso", wound="no wound", **dice))
    table.after, table.encounter = table.encounter, before
    return texts[0].split()[1]


def cautions(table, attack):
    board = Board(table.encounter, ByTopic())
    return warnings(board, attack, plan(board, attack))


@pytest.mark.parametrize(
    ("command", "step", "need"),
    [
        (c.Test(ANN, "Lore"), 2, 4),
        (c.Test(ANN, "swimming"), -1, 4),
        (c.Test(ANN, "strength"), -2, 4),
        (c.Test(ANN, "lore", dice=-3, target=6), -1, 6),
        (c.Test(ANN, "awareness"), 0, 4),
        (c.Test(ANN, "lore", against=BO), 3, 4),
        (c.Test(ANN, "lore", against=BO, against_name="strength"), 1, 4),
    ],
)
def test_the_pool_and_target_of_a_test(command, step, need):
    table = Table(person(lore=3, strength=-2), person(strength=1))
    assert table.step(command) == step
    assert " fails " in table.do(command, need - 1)[0]
    assert " passes " in table.do(command, need)[0]
    assert " passes " in table.do(command, "pass")[0]
    assert table.acting == ANN


def test_an_attack_hits_on_three_and_a_miss_asks_for_no_defence():
    table = Table(person(), person())
    assert table.asks(c.Attack(BO), 3).topic.label == "Dodge"
    assert table.do(c.Attack(BO), 2) == ["Ann misses Bo."]
    assert not table[BO].loses_action


@pytest.mark.parametrize(
    ("weapon", "attack", "step"),
    [
        ("Sword", {}, 2),
        ("Sword", {"flips": ("unfamiliar",)}, 1),
        ("Sword", {"flips": ("position", "position")}, 1),
        ("Sword", {"flips": ("position", "unfamiliar"), "dice": 1}, 1),
        ("Sword", {"flips": ("far", "fast")}, 2),
        ("Axe", {}, 1),
        ("Axe", {"flips": ("weak",)}, 2),
        ("Long bow", {}, 3),
        ("Light crossbow", {}, 1),
        ("Light crossbow", {"snap": True}, 0),
        ("Throwing axe", {"flips": ("far",)}, 0),
        ("Fire bolt", {"flips": ("far", "fast")}, -2),
    ],
)
def test_the_attackers_pool(weapon, attack, step):
    table = Table(person(weapon, melee=3, ranged=2, bow=4, magic=1), person())
    assert table.step(c.Attack(BO, **attack)) == step


def test_being_wounded_costs_one_die_on_attacks_only():
    table = Table(person("Sword", melee=2), person())
    table.wound(ANN, "torso", "damaged")
    table.wound(ANN, "left arm", "crippled")
    assert table.step(c.Attack(BO)) == 0
    assert table.step(c.Attack(BO, flips=("wounded",))) == 1
    assert table.step(c.Attack(ANN, BO), 6) == 1
    assert table.step(c.Test(ANN, "melee")) == 1


@pytest.mark.parametrize(
    ("weapon", "defender", "defence", "step"),
    [
        ("Sword", person("Sword"), "Parry", 1),
        ("Sword", person("Dagger"), "Parry", 0),
        ("Sword", person("Dagger", shield=True), "Parry", 1),
        ("Sword", person(shield=True), "Parry", 1),
        ("Flail", person(shield=True), "Dodge", 0),
        ("Sword", person("Long bow", shield=True), "Dodge", 0),
        ("Sword", person(), "Dodge", 0),
        ("Sword", person(specialist=True), "Dodge", 0),
        ("Sword", person(unburdened=True), "Dodge", 0),
        ("Sword", person("Dagger", specialist=True, unburdened=True), "Dodge", 1),
    ],
)
def test_the_best_defence_and_its_pool(weapon, defender, defence, step):
    table = Table(person(weapon), defender._replace(skills=person(melee=2).skills))
    assert table.asks(c.Attack(BO), 4).topic.label == defence
    assert table.step(c.Attack(BO), 4) == step
    assert table.step(c.Attack(BO, defence_dice=2), 4) == step + 2


@pytest.mark.parametrize("weapon", ["Sword", "Short bow", "Thrown spear", "Fire bolt"])
@pytest.mark.parametrize(("defence", "verb"), [("parry", "parries"), ("dodge", "dodges")])
def test_every_attack_die_against_every_defence_die(weapon, defence, verb):
    table = Table(person(weapon), person("Sword"))
    for attack, kept in product(FACES[2:], FACES):
        found = outcome(
            table, c.Attack(BO, defence=defence, free=True), attack=attack, defence=kept
        )
        stopped = kept >= attack if weapon == "Sword" else kept == 6
        assert found == (verb if stopped else "hits")
        assert table.after.creature(BO).loses_action == (defence == "dodge" and kept < 6)


@pytest.mark.parametrize(
    ("attack", "dodge", "loses"),
    [(4, 4, True), (4, 5, False), (6, 5, True), (4, "stopped", False), (4, "lands", True)],
)
def test_a_failed_dodge_costs_the_action_however_high_the_die(attack, dodge, loses):
    table = Table(person(), person(), dodge_keeps_on=5)
    outcome(table, c.Attack(BO, free=True), attack=attack, defence=dodge)
    assert table.after.creature(BO).loses_action == loses


def test_there_is_no_limit_to_defences_and_lost_actions_do_not_stack():
    table = Table(person(), person(melee=2))
    for _ in range(3):
        assert table.step(c.Attack(BO, free=True), 3) == 0
        table.do(c.Attack(BO, free=True), 3, 3)
    assert table.do(c.NextTurn())[1:] == ["Bo loses this action."]
    table.do(c.NextTurn())
    assert table.acting == BO


def test_the_repeat_penalty_lasts_until_the_defenders_turn():
    table = Table(person(), person("Sword", melee=3), repeat_defence_dice=1)
    for step in (2, 1, 0):
        assert table.step(c.Attack(BO, free=True), 3) == step
        table.do(c.Attack(BO, free=True), 3, 3)
    table.do(c.NextTurn())
    assert table.step(c.Attack(BO, ANN), 3) == 2


@pytest.mark.parametrize(("die", "verb"), [(3, "hits"), (4, "parries")])
def test_an_unseen_attack_is_not_defended(die, verb):
    table = Table(person(), person("Sword"))
    assert (
        outcome(table, c.Attack(BO, target_notices=True), attack=3, notice=die, defence=6) == verb
    )


def test_the_down_do_not_defend():
    table = Table(person(), person("Sword"))
    table.do(c.SetState(BO, "down"))
    assert outcome(table, c.Attack(BO), attack=3) == "hits"


def test_the_gm_may_call_a_hit_or_a_miss():
    table = Table(person(), person("Sword"))
    assert [outcome(table, c.Attack(BO), attack=word) for word in ("hit", "miss")] == [
        "hits", "misses",
    ]  # fmt: skip


def test_damage_gets_through_a_parry_only_when_asked():
    table = Table(person("Great axe", strength=2), person("Sword"))
    assert outcome(table, c.Attack(BO), attack=5, defence=5) == "parries"
    assert len(table.events) == 1
    texts = table.do(c.Attack(BO, through=True), 5, 5, "torso", 1, 6)
    assert texts == ["Bo parries Ann.", "Ann hits Bo: Crippled torso."]
    assert "Damage 3 + d3 rolled 1 = 4" in [why.text for why in table.events[1].why]


def test_the_log_gives_the_arithmetic_in_order_with_its_marks():
    table = Table(person("Sword", melee=2), person("Dagger", "Chain", melee=2))
    table.do(c.Attack(BO, blow=1, flips=("position",)), 5, 2, "torso", 2, 3)
    assert [(why.text, why.mark) for why in table.events[0].why] == [
        ("Ann’s melee is step +1", "house"),
        ("Poor position: −1 die", "book"),
        ("Attack: one die kept 5, needing 3+", "book"),
        ("Bo’s parry is step +1", "house"),
        ("Small weapon: −1 die", "book"),
        ("Parry: one die kept 2, needing 5+", "book"),
        ("It lands on the torso", "source"),
        ("Penetration 1 goes through Chain (stop 1): 2 − padding 1 = 1", "source"),
        ("Damage 1 + d3 rolled 2 = 3", "source"),
        ("Piercing table: 3 is Crippled, bleed 0–4", "book"),
        ("Bleed: 5 − 3 on the d6, and at least 0, is 2", "house"),
    ]
    assert table.events[0].aside == "Bleed 2."


@pytest.mark.parametrize(
    ("setup", "attack", "caution"),
    [
        (c.SetFlag(ANN, "loaded", False), c.Attack(BO), "Short bow is not loaded."),
        (c.SetState(ANN, "down"), c.Attack(BO, ANN), "Ann is down."),
        (c.Afflict((ANN,), "famine", 7), c.Attack(BO), "Ann is too feeble for exertion."),
        (c.SetWound(ANN, 0, "left arm", "disabled"), c.Attack(BO), "Ann lacks the arms"),
        (c.Flee(BO), c.Attack(BO), "Bo has fled."),
        (c.SetState(BO, "down"), c.Attack(BO, defence="dodge"), "Bo is down and cannot defend."),
        (c.NextTurn(), c.Attack(CY), "Cy is on the same side."),
        (c.NextTurn(), c.Attack(ANN, snap=True), "A snap shot needs a loaded bow"),
        (c.NextTurn(), c.Attack(ANN, defence="parry"), "Ann has nothing to parry with."),
        (c.Cast("Sleep"), c.Attack(ANN), "A dodge may stop Ann casting Sleep."),
        (c.Cast("Sleep"), c.Attack(BO, ANN), "This stops Ann casting Sleep."),
    ],
)
def test_a_rule_warns_and_never_blocks(setup, attack, caution):
    table = Table(person("Short bow"), person(), person())
    assert cautions(table, c.Attack(BO)) == []
    table.do(setup)
    [found] = cautions(table, attack)
    assert found.startswith(caution)
    assert " misses " in " ".join(table.do(attack, 1))


@pytest.mark.parametrize("target", [ANN, 99])
def test_an_attack_needs_someone_else_to_aim_at(target):
    with pytest.raises(Refusal):
        Table().do(c.Attack(target))
