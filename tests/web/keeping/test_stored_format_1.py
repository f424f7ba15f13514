"""What format 1 stored must always open. Never regenerate these fixtures."""

import json

from rip_core.dice import Rolled
from rip_core.fight.commands import Attack
from rip_core.saves import from_file
from rip_web.keeping import Move
from tests.core.saves.test_format_1 import fixture
from tests.web.keeping.browsers import undo_depth


def opened(shelf):
    [summary] = shelf.listing()
    game = shelf.open(summary.id)
    assert game.encounter == from_file(fixture("encounter.json"))
    assert (game.log_length, game.last_events[0].text) == (3, "Väinö misses Orc 1.")
    assert shelf.house_rules() == game.encounter.rules
    assert [kind[0].name for kind in shelf.library()] == ["Ogre", "Us", "Ladle", "Pot"]
    return game


def test_the_save_still_opens_with_its_steps(browser):
    for key, value in json.loads(fixture("storage.json")).items():
        browser.set(key, value)
    game = opened(browser.tab())
    assert game.pending == Move(Attack(1), {"attack:2": Rolled(5, (5, 6))})
    assert game.last_move == Move(Attack(2), {"attack:1": Rolled(1)})
    game.redo()
    assert undo_depth(game) == 4
    assert game.encounter.creature("Väinö").body.wounds == ()


def test_the_backup_still_restores(shelf):
    shelf.restore(fixture("backup.json"))
    opened(shelf)
