"""Saves that hold `NextFight` and `BringParty`, which are gone. Never regenerate these fixtures.

Each release played an attack, `NextFight`, `BringParty` and `NextFight` in the sample encounter,
undid the last, and stored one more of the two commands as half done.
"""

import json
from pathlib import Path

import pytest

from rip_core.saves import player_view
from tests.web.tab import Tab

FOLDER = Path(__file__).parents[2] / "fixtures" / "removed-commands"
# The name, the herbs and the creatures' ids: at the start, and after each command.
STATES = [
    ("Ambush at the ford", 12, [*range(1, 11)]),
    ("Ambush at the ford", 12, [*range(1, 11)]),
    ("The ford", 12, [1, 2, 3, 4]),
    ("The ford", 9, [11, 12, 3, 4]),
    ("The mill", 9, [11, 12, 3, 4]),
]


@pytest.fixture(params=["1.0", "2.0"])
def tab(request):
    tab = Tab(json.loads((FOLDER / f"{request.param}.json").read_text("utf-8")))
    [summary] = tab.session.repository.listing()
    tab.send(f"open-encounter?game={summary.id}")
    return tab


def state(tab):
    encounter = tab.session.game.encounter
    return encounter.name, encounter.herbs, [creature.id for creature in encounter.creatures]


def test_the_save_opens_with_its_log_and_without_the_half_done_command(tab):
    game = tab.session.game
    assert (state(tab), game.pending) == (STATES[3], None)
    assert player_view(game.encounter, game.events()).log[0].text == "The party arrives."
    tab.send("go?to=log")
    assert "A new fight: The ford." in tab.page.text


def test_every_command_can_be_undone_and_redone_across_a_reload(tab):
    for expected in STATES[2::-1]:
        tab.send("undo")
        assert state(tab) == expected
    tab = Tab(tab.storage)
    for expected in STATES[1:]:
        tab.send("redo")
        assert state(tab) == expected


def test_play_goes_on_from_it(tab):
    tab.send("run?is=SetHerbs&herbs=1")
    assert state(tab)[1] == 1
    tab.send("undo")
    tab.send("undo")
    assert state(tab) == STATES[2]


def test_a_die_from_before_them_stands_and_the_gm_is_told_why(tab):
    tab.send("show?dialog=revise&entry=1")
    assert "cannot be played again: The party arrives." in tab.page.text
    assert state(tab) == STATES[3]
