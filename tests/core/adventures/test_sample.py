"""The sample campaign."""

from random import Random

import pytest

from rip_core.campaign import apply, difficulty, forecast_of, next_scene, recap, sample_campaign
from rip_core.campaign import commands as k
from rip_core.campaign.agenda import command_for
from rip_core.damage import MODELS
from rip_core.dice import Answers, InOrder
from rip_core.fight import commands as c
from rip_core.rules.things import RATIONS, count_of


@pytest.mark.parametrize("model", MODELS)
def test_it_plays_from_the_first_scene_to_the_last_with_food_to_spare(model):
    campaign, dice = sample_campaign("mere", model), Answers(rng=Random(0))
    while scene := next_scene(campaign):
        campaign, _ = apply(campaign, k.PlayScene(scene.id, wait=True), dice)
        for ready in (*scene.tests, *scene.traps):
            campaign, _ = apply(campaign, command_for(campaign, ready, ["Hilda"]), dice)
        campaign, _ = apply(campaign, k.EndScene(), dice)
    assert sum(entry.is_scene for entry in campaign.journal) == 7
    assert count_of(campaign.table.counters, RATIONS) > 0


@pytest.mark.parametrize("model", MODELS)
def test_its_first_fight_is_gentle_and_its_last_is_not_deadly(model):
    campaign = sample_campaign("mere", model)
    fights = [scene.id for scene in campaign.scenes if scene.has_foes]
    first, last = (difficulty(forecast_of(campaign, fight).run(50)) for fight in fights)
    assert first.grade in ("Easy", "Fair")
    assert last.grade in ("Easy", "Fair", "Hard")


def test_its_recap_tells_what_the_players_saw_and_did_and_nothing_else():
    campaign = sample_campaign("mere")
    mill, river, _, _, street, _, mill_again = campaign.scenes

    def play(command, *dice):
        nonlocal campaign
        campaign, _ = apply(campaign, command, InOrder(*dice))

    play(k.PlayScene(mill.id))
    play(c.Show("Five minutes’ break."))
    play(command_for(campaign, mill.tests[0]), 6, 6, 6, 6)  # a secret one
    play(k.PlayScene(river.id))
    play(c.Show(river.read_aloud))
    play(command_for(campaign, river.tests[0]), 1, 6, 6, 1)
    play(k.EndScene(companions=("Old Pell",), then=street.id))
    play(c.Show(street.read_aloud))
    play(c.Show())
    play(command_for(campaign, street.tests[1]), 6, 6, 1, 6)
    play(k.EndScene(then=mill_again.id))
    first, second, third, last = recap(campaign).split("\n\n")[1:-1]
    assert (first, last) == ("The party met Agnes Thorne.", "The party met Agnes Thorne again.")
    assert second == (
        "“The riverbed makes a good road. Fish lie along it, stiff as shoes.” The party met Old "
        "Pell. Tam and Mira found the trail. Old Pell came along. 2 days went by."
    )
    assert third == (
        "“Beyond the dam there is no lake. There is a street.” "
        "Hilda, Tam and Oswin were strong enough, but not Mira."
    )
