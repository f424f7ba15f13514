"""What format 1 stored must always open. Never regenerate these fixtures."""

import json

from rip_core.dice import Rolled
from rip_core.fight import sample
from rip_core.fight.commands import Attack, SetRules
from rip_core.rules import default_rules
from rip_core.saves import from_file
from rip_web.storage import Roll
from tests.core.saves.test_format_1 import fixture
from tests.web.storage.browsers import play, redo, undo, undo_depth


def opened(repository):
    [summary] = repository.listing()
    game = repository.open(summary.id)
    assert game.encounter == from_file(fixture("encounter.json"))
    assert (game.log_length, game.last_events[0].text) == (3, "Väinö misses Orc 1.")
    assert repository.house_rules() == game.encounter.rules
    assert {"Ogre", "Us", "Ladle", "Pot"} <= {item.name for item in repository.entries().values()}
    return game


def test_the_save_still_opens_with_its_steps(browser):
    game = opened(stored_in(browser))
    assert game.pending == Roll(Attack(1), {"attack:2": Rolled(5, (5, 6))})
    assert game.last_command == Roll(Attack(2), {"attack:1": Rolled(1)})
    redo(game)
    assert undo_depth(game) == 4
    assert game.encounter.creature("Väinö").body.wounds == ()


def test_the_backup_still_restores(repository):
    repository.restore(fixture("backup.json"))
    opened(repository)


def stored_in(browser):
    for key, value in json.loads(fixture("storage.json")).items():
        browser[key] = value
    return browser.tab()


def test_what_format_1_stored_is_known_again_in_its_own_files(browser):
    repository = stored_in(browser)
    assert repository.restore(fixture("encounter.json")) == "“The old mill” is already here."
    assert (
        repository.restore(fixture("backup.json")) == "No encounter was added. 1 was already here."
    )


def test_new_moves_and_old_steps_undo_alike(browser):
    game = opened(stored_in(browser))
    before = game.encounter
    play(game, SetRules(default_rules()))
    game = browser.tab().open(game.id)
    undo(game)
    assert game.encounter == before
    assert undo_depth(game) == 3


def test_a_link_received_under_format_1_still_leads_to_its_game(repository):
    game = repository.add(sample())
    game.came_from("f46dc88e96da2859")  # the fingerprint that format 1 gave the old mill
    assert repository.receive(from_file(fixture("encounter.json"))).id == game.id
