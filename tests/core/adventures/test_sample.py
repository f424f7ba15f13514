"""The sample campaign."""

from random import Random

import pytest

from rip_core.campaign import apply, difficulty, forecast_of, next_scene, sample_campaign
from rip_core.campaign import commands as k
from rip_core.campaign.agenda import command_for
from rip_core.damage import MODELS
from rip_core.dice import Answers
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
