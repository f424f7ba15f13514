"""A half-done roll is part of one turn, and never gives a second action or a lost one."""

from collections import Counter
from random import Random

import pytest

from rip_core.fight import commands as c
from rip_core.fight import ready_foes
from rip_web.app.registry import do
from rip_web.rolls import play as playing
from rip_web.rolls.trial import current
from tests.core.one_action import check_one_action_each
from tests.core.playing import MODEL_IDS
from tests.web.screens.test_aftermath import answer
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, WREN, play
from tests.web.tab import Tab

ODO = 3


def button(tab, label):
    return next((one for one in tab.page.controls if one["text"].strip().startswith(label)), None)


def tap(tab, *labels):
    for label in labels:
        tab.press(button(tab, label))


def told(tab):
    return [event.text for event in tab.session.game.events()]


def isa_attacks_while_brann_holds():
    tab = play(do(c.Hold()), do(c.Attack(GOBLIN)))
    answer(tab, 5)
    tab.send("set-aside")
    return tab


def parried(tab):
    answer(tab, 6)
    assert told(tab).count("Goblin 1 parries Isa.") == 1


def test_resume_after_a_step_in_is_the_attackers_turn_and_the_holder_is_next():
    tab = isa_attacks_while_brann_holds()
    tab.send(do(c.StepIn(BRANN)))
    assert "Brann’s turn" in tab.page.text
    tab = Tab(tab.storage)
    tap(tab, "Resume Isa’s roll")
    parried(tab)
    assert tab.session.encounter.acting == BRANN
    tab.send(do(c.Move()))
    assert tab.session.encounter.acting == ODO


def test_a_roll_stored_with_no_turn_by_an_older_format_is_still_its_makers_action():
    tab = isa_attacks_while_brann_holds()
    tab.send(do(c.StepIn(BRANN)))
    tab.session.game.set_pending(tab.session.game.pending._replace(turn=None))
    tab = Tab(tab.storage)
    tap(tab, "Resume Isa’s roll")
    parried(tab)
    assert ISA not in (tab.session.encounter.acting, *tab.session.encounter.waiting)


def test_a_roll_whose_turn_was_passed_outlives_undo_and_redo():
    tab = isa_attacks_while_brann_holds()
    for action in (do(c.NextTurn()), "undo", "redo"):
        tab.send(action)
    tap(tab, "Resume")
    parried(tab)
    assert tab.session.encounter.acting == ODO


def test_a_roll_waits_with_its_dice_until_whoever_stepped_in_has_acted():
    tab = isa_attacks_while_brann_holds()
    for action in (do(c.StepIn(BRANN)), "show?dialog=roll", "roll-all", do(c.Attack(GOBLIN + 1))):
        tab.send(action)
    answer(tab, 1)
    tap(tab, "Resume")
    parried(tab)
    assert tab.session.encounter.acting == ODO


def test_a_roll_whose_maker_holds_is_resumed_by_stepping_in():
    tab = isa_attacks_while_brann_holds()
    tab.send(do(c.Hold()))
    tap(tab, "Resume")
    parried(tab)
    assert (tab.session.encounter.acting, "Isa steps in." in told(tab)) == (ODO, True)


def snap_at_isa(tab, *answers):
    tab.send(do(c.Attack(ISA, GOBLIN + 1, defence="dodge", snap=True)))
    for given in answers:
        field = "word" if isinstance(given, str) else "number"
        tab.send(f"answer?key={current(tab.session)[2].key}&{field}={given}")


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("dice", [(5, "lands", "torso", "stunned"), (3, 3)])
def test_a_snap_shot_that_costs_the_action_ends_its_roll_and_undo_brings_it_back(dice, free):
    tab = play(do(c.NextTurn()))
    tab.send(do(c.Attack(GOBLIN, free=free)))
    answer(tab, 5)
    snap_at_isa(tab, *dice)
    assert told(tab)[-1] == "Isa loses this action."
    assert (tab.session.game.pending, "roll is off" in tab.page.text) == (None, True)
    tab = Tab(tab.storage)
    for action in ("undo", "redo"):
        tab.send(action)
    assert tab.session.game.pending is None
    tab.send("undo")
    tap(tab, "Resume")
    parried(tab)


def test_a_changed_die_that_saves_the_action_brings_its_roll_back():
    tab = isa_attacks_while_brann_holds()
    snap_at_isa(tab, 5, "lands", "torso", "stunned")
    tab.send(f"change?key=attack:{GOBLIN + 1}")
    answer(tab, 1)
    parried(tab)


@pytest.mark.parametrize(
    "commands",
    [
        [c.Move()],
        [c.StepIn(BRANN), c.SetFlag(ISA, "loses_action", on=True)],
        [c.NextTurn(), c.SetCondition((ISA,), "Helpless")],
        [c.NextTurn()] * 9,
    ],
)
def test_a_roll_ends_with_its_turn(commands):
    tab = isa_attacks_while_brann_holds()
    for command in commands:
        playing.start(tab.session, command)
    assert tab.session.game.pending is None


def test_redo_of_an_attack_ends_another_begun_in_the_same_turn():
    tab = play(do(c.Attack(GOBLIN)))
    answer(tab, 1)
    tab.send("undo")
    tab.send(do(c.Attack(GOBLIN)))
    answer(tab, 5)
    tab.send("redo")
    assert (tab.session.game.pending, tab.session.encounter.acting) == (None, ISA)


def test_a_half_done_volley_waits_for_a_step_in_and_keeps_its_dice():
    tab = play(do(c.Hold()), *[do(c.NextTurn())] * 3)
    while not tab.session.game.pending:
        tab.send(do(c.GiveTurn(GOBLIN)))
        playing.start(tab.session, c.Volley(tuple(range(GOBLIN, GOBLIN + 4)), (ISA, WREN)))
    dice = tab.session.game.pending.answers
    for command in (c.StepIn(BRANN), c.Move()):
        tab.send(do(command))
    tap(tab, "Resume")
    assert tab.session.game.pending.answers == dice


def test_letting_some_through_is_told_as_one_blow():
    tab = play(do(c.Attack(GOBLIN)))
    answer(tab, 5)
    answer(tab, 6)
    tap(tab, "A very strong blow")
    tab.send("roll-all")
    assert "Goblin 1 parries Brann’s sword, but some of the blow gets through" in tab.page.text
    assert "2 attacks" not in tab.page.text


def any_tap(tab, rng):
    """Mostly leaves a roll half done, and then does something else."""
    encounter = tab.session.encounter
    acting = encounter.acting or encounter.creatures[0].id
    others = [one for one in encounter.creatures if one.id != acting and one.is_present]
    anyone = rng.choice(others).id
    holder = rng.choice([one.id for one in others if one.holding] or [anyone])
    taps = {
        do(c.Attack(anyone)): 2,
        do(c.Attack(acting, anyone, defence="dodge", snap=True)): 1.5,
        do(c.Hold()): 1.5,
        do(c.StepIn(holder)): 2,
        do(c.Postpone(holder)): 0.5,
        do(c.Move()): 0.5,
        do(c.NextTurn()): 0.7,
        "play-foes": 0.5,
        "undo": 1,
        "redo": 0.7,
        "reload": 0.3,
    }
    if resume := button(tab, "Resume"):
        taps[resume["data-do"]] = 8
    if tab.session.route.dialog == "roll":
        question = current(tab.session)[2]
        word = f"answer?key={question.key}&word={question.options[0]}" if question.options else ""
        taps[word or "roll-all"] = 6
        if question.topic.id == "attack":
            taps[f"answer?key={question.key}&number={rng.choice((3, 4))}"] = 40
    return rng.choices([*taps], [*taps.values()])[0]


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_in_random_play_nobody_has_two_actions_in_a_round_or_one_that_it_has_lost(model):
    rng, seen = Random(model), Counter()
    for seed in range(3):
        tab = Tab(seed=seed)
        tab.send(f"sample?model={model}")
        tab.send("prefer?name=hide_odds&on=1")
        playing.start(
            tab.session, c.AddCreatures(next(f for f in ready_foes() if f.name == "Brown bear"))
        )
        for _ in range(80):
            chosen = any_tap(tab, rng)
            if chosen == "reload":
                tab = Tab(tab.storage, rng.random())
            else:
                tab.send(chosen)
            check_one_action_each(tab.session.game.events())
            seen.update([chosen, *(w for w in ("roll is off", "’s roll") if w in tab.page.text)])
    assert all(
        seen[each] for each in ("resume", "undo", "redo", "reload", "roll is off", "’s roll")
    )


def test_the_dock_names_a_half_done_roll_and_enter_resumes_it():
    tab = isa_attacks_while_brann_holds()
    assert "Isa attacks Goblin 1. Its dice are kept." in tab.page.text
    [enter] = (one for one in tab.page.controls if one.get("data-key") == "Enter")
    tab.press(enter)
    parried(tab)


def test_the_dock_goes_on_to_the_next_turn_when_a_half_done_one_is_passed():
    tab = isa_attacks_while_brann_holds()
    tap(tab, "Next turn")
    assert "Odo’s turn" in tab.page.text
    tap(tab, "Resume Isa’s roll")
    parried(tab)


def test_a_roll_is_off_once_its_target_has_fled():
    tab = isa_attacks_while_brann_holds()
    tab.send(do(c.Flee(GOBLIN)))
    assert "The half-done roll is off. Goblin 1 has fled." in tab.page.text
    assert (tab.session.game.pending, tab.session.encounter.acting) == (None, ISA)
