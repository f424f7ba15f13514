import gc
import sys
from functools import partial

import pytest

from rip_core.analysis import Tactics
from rip_core.dice import Rolled
from rip_core.fight import sample
from rip_core.fight.commands import Attack, NextTurn
from rip_core.rules.events import Event
from rip_web.storage import Roll
from rip_web.storage.game import MAX_UNDO
from rip_web.storage.pending import PlayFoes
from tests.core.playing import MODEL_IDS
from tests.core.saves.fights import awkward, random_play
from tests.web.storage.browsers import (
    WOUND,
    everything,
    play,
    play_on,
    redo,
    undo,
    undo_depth,
)

HALF_AN_ATTACK = Roll(Attack(5), {"attack:1": Rolled(5, (2, 5))})


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_every_move_survives_reload_undo_and_redo(browser, repository, model):
    game = repository.add(sample(model))
    states, log = [everything(game)], []
    for encounter, events, command, answers in random_play(5, model, 90):
        before = game.encounter
        game.commit(encounter, events, Roll(command, answers))
        log.insert(0, events)
        game = browser.tab().open(game.id)
        assert (game.encounter, game.before, game.last_events) == (encounter, before, events)
        assert game.last_command == (Roll(command, answers) if 0 < len(answers) <= 200 else None)
        states.append((encounter, log[:]))
    for state in reversed(states[:-1]):
        undo(game)
        game = browser.tab().open(game.id)
        assert (game.encounter, game.log(999)) == state[:2]
    for state in states[1:]:
        redo(game)
        assert (game.encounter, game.log(999)) == state


def test_names_in_any_script_come_back_unchanged(browser, repository):
    game = repository.add(awkward())
    for _ in game.encounter.creatures:
        play(game, NextTurn())
    assert everything(browser.tab().open(game.id)) == everything(game)
    assert "half \ud83d" in game.log(2)[1][0].text


def test_labels_name_the_nearest_steps_and_a_new_move_ends_redo(browser, game):
    assert (game.undo_label, game.redo_label, game.last_events) == ("", "", ())
    first, second = play(game, NextTurn())[0].text, play(game, WOUND)[0].text
    undo(game)
    assert (game.undo_label, game.redo_label) == (first, second)
    play(game, NextTurn())
    assert game.redo_label == ""
    assert sum(":step:" in key for key in browser.contents()) == 2


@pytest.mark.parametrize("move", [HALF_AN_ATTACK, Roll(PlayFoes(Tactics("gang up")), {})])
def test_a_half_finished_move_survives_reload_until_cancelled(browser, game, move):
    record = browser.get(browser.key(game))
    game.set_pending(move)
    pending = browser.tab().open(game.id).pending
    assert (pending, type(pending.command)) == (move, type(move.command))
    game.set_pending(None)
    assert browser.tab().open(game.id).pending is None
    assert browser.get(browser.key(game)) == record


def test_commit_undo_and_redo_each_clear_the_pending_move(browser, game):
    for action in (
        lambda: play(game, WOUND),
        partial(undo, game),
        partial(redo, game),
        partial(redo, game),
    ):
        game.set_pending(HALF_AN_ATTACK)
        action()
        assert game.pending is browser.tab().open(game.id).pending is None


def test_a_change_replaces_the_log_entry_and_can_be_changed_again_and_undone(browser, game):
    play(game, WOUND)
    start, states = game.encounter, []
    for die in (1, 6, 2):
        events = play(game, Attack(5), {"attack:1": die}, changing=bool(states))
        game = browser.tab().open(game.id)
        assert (game.before, game.log_length, game.last_events) == (start, 2, events)
        assert game.last_command.answers["attack:1"].value == die
        states.append(everything(game))
    for state in states[1::-1]:
        undo(game)
        assert everything(game)[:3] == state[:3]
        assert game.before == start
    redo(game)
    assert everything(game)[:3] == states[1][:3]


def test_a_move_with_too_many_answers_cannot_be_changed(game):
    answers = {f"soul:{number}": Rolled(2) for number in range(201)}
    game.commit(game.encounter, [Event("Years pass.", 0)], Roll(NextTurn(), answers))
    assert (game.last_command, game.undo_label) == (None, "Years pass.")


def test_an_enormous_entry_keeps_its_ends(browser, game):
    events = [Event(f"Line {number} " + "." * 300, 0) for number in range(20_000)]
    game.commit(game.encounter, events, Roll(NextTurn(), {}))
    kept = browser.tab().open(game.id).last_events
    assert (kept[0], kept[-1]) == (events[0], events[-1])
    assert kept[len(kept) // 2].text == f"{20_001 - len(kept):,} more lines are left out."


@pytest.mark.slow
def test_a_long_game_stays_small_pages_its_log_and_opens_from_the_record_alone(browser, game):
    def memory():
        gc.collect()
        return sys.getallocatedblocks()

    play_on(game, 600)
    warm = memory()
    play_on(game, 1_500)
    assert memory() - warm < 500
    assert browser.used < 400_000
    browser.reads.clear()
    game = browser.tab().open(game.id)
    assert not [key for key in browser.reads if ":log:" in key or ":step:" in key]
    whole = game.log(9_999)
    assert len(whole) == game.log_length == 2_100
    for skip in (0, 7, 333, 2_095, 2_100):
        assert game.log(60, skip) == whole[skip : skip + 60]
    assert undo_depth(game) == MAX_UNDO
    assert game.log(9_999) == whole[MAX_UNDO:]
