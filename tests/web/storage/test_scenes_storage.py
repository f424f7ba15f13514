"""Scenes in a browser's storage: Undo, a reload, and changing a die."""

from random import Random

import pytest

from rip_core.campaign import attempts_at, command_for
from rip_core.campaign import commands as k
from rip_core.dice import InOrder, Rolled
from rip_core.fight import commands as c
from rip_core.rules import Refusal
from rip_core.work import finish
from rip_web.storage import Roll, past
from tests.core.campaign.adventure import ALOUD, STEP, TALK, drowned_bell
from tests.web.storage.test_campaign_storage import check_undo_and_redo, do


@pytest.fixture
def bell(repository):
    return repository.add_campaign(drowned_bell())


def test_each_step_of_an_evening_is_one_undo_and_survives_a_reload(browser, bell):
    check_undo_and_redo(
        browser,
        bell,
        k.AddScenes((bell.campaign.scene("road")._replace(id="back", adventure="Home"),)),
        k.PlayScene("road"),
        c.Show(ALOUD),
        k.EndScene(companions=("Reeve Alda",), words="Wet feet.", then="stair"),
        c.SpringTrap(STEP._replace(spot="", avoid=""), (1, 2)),
        k.SkipScene("bridge"),
        k.EndEvening(),
    )


def test_changing_a_tests_die_changes_the_result_beside_it_until_the_scene_ends(bell):
    do(bell, k.PlayScene("bridge"))
    talk, dice = command_for(bell.campaign, TALK, [1]), InOrder(1)
    bell.commit(*finish(bell.running(talk, dice)), Roll(talk, dice.used))
    entry = bell.log_length
    do(bell, c.Show(ALOUD))
    since = finish(past.tracing(bell, entry))
    six = {entry: dict.fromkeys(dice.used, Rolled(6))}
    revision = finish(past.changing(since, six, Random(0), lambda _: True))
    bell.take(finish(past.accepting(bell, since, revision)))
    assert [each.outcome for each in attempts_at(bell.campaign, TALK)] == ["passed"]
    do(bell, k.EndScene())
    with pytest.raises(Refusal, match="moved on since"):
        finish(past.tracing(bell, entry))
