"""No secret reaches a player, in any view, link or recap."""

import re
from contextlib import suppress
from random import Random

import pytest

from rip_core import campaign
from rip_core.campaign.commands import LeaveFight, NewFight, StartFight
from rip_core.dice import Answers
from rip_core.fight import Job, find_foes, ready_foes
from rip_core.fight import commands as c
from rip_core.rules import Refusal, Sheet
from rip_core.saves import from_link, player_view, to_players_link
from rip_core.views.table import own_view, project
from tests.core.playing import MODEL_IDS, random_dice
from tests.core.table import ANN, BO, CY, ByTopic, Table, person
from tests.core.views.marked import MARKER, marked_campaign, marked_command

FOES_A_FIGHT = 5
COMMANDS_A_FIGHT = 45
GOBLIN = Sheet("Goblin", extra=True)


def seen(table):
    return player_view(table.encounter, table.log)


def told(table):
    return [line.text for line in reversed(seen(table).log)]


def for_players(state, log):
    """Everything that is made for the players, as one text."""
    projection = project(state.table, log)
    heroes = [one.id for one in projection.encounter.creatures if one.sheet.side == "party"]
    own = [own_view(projection, hero) for hero in heroes]
    readable = [event.text for event in log[-20:] if event.public or event.only_for]
    return repr((projection.view, own, readable, campaign.recap(state))).lower()


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_no_marker_reaches_the_players_in_random_play_with_the_whole_bestiary(model):
    rng, foes, secrets, lines = Random(model), ready_foes(), 0, 0
    for first in range(0, len(foes), FOES_A_FIGHT):
        state = marked_campaign(model, foes[first : first + FOES_A_FIGHT], rng.sample(foes, 2))
        laptop, log = campaign.stamped(state), []
        state = laptop
        for _ in range(COMMANDS_A_FIGHT):
            with suppress(Refusal):
                if rng.random() < 0.04:
                    laptop, _ = campaign.apply(
                        laptop, marked_command(laptop, rng), random_dice(rng)
                    )
                    state = campaign.merge(state, laptop).campaign
                state, events = campaign.apply(state, marked_command(state, rng), random_dice(rng))
                log += events
                shown = for_players(state, log)
                assert MARKER not in shown, events
                assert not re.search(r"\b7,?9[01]\d\b", shown), "A foe’s mana is shown."
        view = player_view(state.table, log)
        assert from_link(to_players_link(view)) == view
        secrets += sum(MARKER in event.text.lower() for event in log)
        lines += sum(event.public for event in log)
    assert min(secrets, lines) > 100


def ambushed(model, foe="Barrow wight"):
    table = Table(person(), find_foes(foe)[0].sheet, model=model)
    table.do(c.SetFlag(BO, "hidden", True))
    return table


def test_resisting_a_hidden_foes_blade_is_not_told():
    table = ambushed("rip")
    dice = ByTopic(attack="hit", place="left arm", wound="damaged", bleed=1, resist="pass")
    table.run(c.Attack(ANN, BO, defence="none"), dice)
    assert "Ann resists the grave blade." in [event.text for event in table.events]
    assert told(table) == ["Ann is hurt."]
    table.do(c.SetFlag(BO, "hidden", False))
    assert told(table) == ["Ann is hurt."]


def test_what_a_hidden_foe_does_to_a_hero_is_told_with_no_cause_and_no_die():
    table = ambushed("rip")
    dice = ByTopic(attack="hit", place="left arm", wound="damaged", bleed=1, resist=1)
    table.run(c.Attack(ANN, BO, defence="none"), dice)
    lines = [(line.text, line.rolls) for line in seen(table).log]
    assert lines == [("Ann is Dazed.", ()), ("Ann is hurt.", ())]


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_hidden_foes_blow_is_told_if_it_leaves_a_mark(model):
    outcomes = set()
    for seed in range(12):
        table = ambushed(model, "Goblin")
        table.run(c.Attack(ANN, BO, defence="none"), random_dice(Random(seed)))
        hurt = table.encounter.status_of(table.encounter.creature(ANN)).hurt
        assert ("Ann is hurt." in told(table)) == hurt
        outcomes.add(hurt)
    assert outcomes == {True, False}


def test_hiding_a_foe_afterwards_takes_its_weapon_out_of_the_log():
    table = ambushed("rip")
    table.do(c.SetFlag(BO, "hidden", False))
    dice = ByTopic(attack="hit", place="left arm", wound="damaged", bleed=1, resist="pass")
    table.run(c.Attack(ANN, BO, defence="none"), dice)
    assert told(table)[-1] == "Ann resists the grave blade."
    table.do(c.SetFlag(BO, "hidden", True))
    assert told(table) == []


def test_a_hidden_healers_work_is_not_told():
    table = ambushed("rip")
    table.do(c.SetWound(ANN, 0, "torso", "damaged", bleeding=2))
    table.run(c.Aid((Job(ANN, "bind", 1, BO),), wait=True), ByTopic(bind="pass"))
    assert "bound" in [event.outcome for event in table.events]
    assert told(table) == ["Time passes: 1 minute."]


def goblins(count, *hidden):
    table = Table(person("Sword"))
    table.do(c.AddCreatures(GOBLIN, count))
    for number in hidden:
        table.do(c.SetFlag(f"Goblin {number}", "hidden", True))
    return table


def test_numbers_give_no_sign_of_hidden_creatures():
    assert seen(goblins(4, 1, 2, 3)) == seen(goblins(4, 2, 3, 4)) == seen(goblins(1))
    assert seen(goblins(4, 1, 3)) == seen(goblins(2))


def test_the_log_uses_the_numbers_that_players_know():
    table = goblins(4, 1, 3)
    table.do(c.Attack("Goblin 4"), 1)
    assert told(table) == ["Ann misses Goblin 2."]
    table.do(c.SetFlags(("Goblin 1", "Goblin 3"), "hidden", False))
    assert told(table) == ["Ann misses Goblin 4."]


def test_a_hidden_creature_that_is_removed_or_renamed_leaves_no_gap():
    table = goblins(4, 1, 3)
    table.do(c.RemoveCreature("Goblin 1"))
    table.do(c.EditCreature("Goblin 3", Sheet("Snaggle")))
    assert seen(table) == seen(goblins(2))


def test_a_creature_that_players_saw_go_keeps_its_number():
    table = goblins(3, 1)
    table.do(c.RemoveCreature("Goblin 2"))
    assert [row.name for row in seen(table).rows] == ["Ann", "Goblin 2"]


def test_a_prepared_name_waits_until_the_gm_shows_it():
    name, log = "The innkeeper is a vampire", []
    state = campaign.new_campaign("c1", "The North", party=[person(name="Ann")])
    for command in (NewFight("f1", name), StartFight("f1")):
        state, events = campaign.apply(state, command, Answers())
        log += events
    assert "vampire" not in f"{player_view(state.table, log)} {campaign.recap(state)}"
    assert not any("vampire" in event.text for event in log if event.public)
    state, _ = campaign.apply(state, c.Rename(name, shown=True), Answers())
    assert player_view(state.table, log).name == name
    assert name in campaign.recap(state)


def test_a_hidden_hero_is_in_its_own_players_view_alone():
    table = ambushed("rip")
    table.do(c.SetFlag(ANN, "hidden", True))
    assert seen(table).rows == ()
    assert [row.name for row in project(table.encounter, table.log, viewer=ANN).view.rows] == [
        "Ann"
    ]


def test_a_hidden_heros_own_player_reads_what_happens_to_it_and_nobody_else_does():
    table = ambushed("rip")
    table.do(c.AddCreatures(Sheet("Guard")))
    table.do(c.SetFlag(ANN, "hidden", True))
    table.do(c.Attack("Guard", ANN, free=True), 1)
    table.do(c.Attack(ANN, BO, free=True), 1)
    table.do(c.SetCondition((ANN,), "Burning", secret=True))
    for _ in range(6):
        table.run(c.NextTurn(), random_dice(Random(1)))
    assert "harm" in [event.kind for event in table.log]
    own = project(table.encounter, table.log, viewer=ANN).view
    assert own.log[-1].text == "Ann misses Guard."
    assert not any(word in line.text for line in own.log for word in ("Barrow", "Burning", "Fire"))
    table.do(c.SetFlag(ANN, "hidden", False))
    assert "Ann misses Guard." not in told(table)


@pytest.mark.parametrize(
    "gone",
    [
        [c.AddCreatures(GOBLIN, hidden=True), c.RemoveCreature("Goblin")],
        [
            c.AddCreatures(GOBLIN, 2, hidden=True),
            c.Remove(("Goblin 1", "Goblin 2")),
            LeaveFight(),
            StartFight(),
        ],
    ],
)
def test_a_hidden_creature_that_has_gone_does_not_renumber_those_who_take_its_number(gone):
    state = campaign.new_campaign("c1", "The North", party=[person(name="Ann")])
    for command in (StartFight(), *gone, c.AddCreatures(GOBLIN, 3)):
        state, _ = campaign.apply(state, command, Answers())
    names = [row.name for row in player_view(state.table, ()).rows]
    assert names == ["Ann", "Goblin 1", "Goblin 2", "Goblin 3"]
    state, _ = campaign.apply(state, c.RemoveCreature("Goblin 1"), Answers())
    assert [row.name for row in player_view(state.table, ()).rows] == [
        "Ann",
        "Goblin 2",
        "Goblin 3",
    ]


def test_foes_who_stay_after_a_fight_give_no_sign_of_those_who_were_never_seen():
    state = campaign.new_campaign("c1", "The North", party=[person(name="Ann")])

    def names_after(*commands):
        nonlocal state
        for command in commands:
            state, _ = campaign.apply(state, command, Answers())
        return [row.name for row in player_view(state.table, ()).rows]

    hide = c.SetFlags(("Goblin 1", "Goblin 3"), "hidden", True)
    known = names_after(StartFight(), c.AddCreatures(GOBLIN, 4), hide)
    assert names_after(LeaveFight(pursuers=(3, 5))) == known == ["Ann", "Goblin 1", "Goblin 2"]
    assert names_after(StartFight()) == known


def test_the_view_is_drawn_when_a_hidden_turn_comes_before_a_roll_to_regenerate():
    table = Table(person(), person(), find_foes("Troll")[0].sheet, model="progressive")
    table.strike(CY, "torso", 60)
    table.do(c.SetFlag(BO, "hidden", True))
    table.do(c.NextTurn())
    assert table.asks(c.NextTurn()).topic.id == "regeneration"
    assert [row.name for row in seen(table).rows] == ["Ann", "Troll"]
