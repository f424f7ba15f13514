"""The ready foes, and how dangerous they are."""

import pytest

from rip_core.analysis import Forecast, Tactics, measure_threat, threat_of
from rip_core.analysis.threat import against_heroes, fingerprint
from rip_core.fight import bestiary, find_foes, foe_kinds
from rip_core.rules.records import data_file
from rip_core.saves import from_text
from tests.core.analysis.duels import MODELS, meet

FOES = {foe.name: foe for foe in bestiary()}


def test_it_can_be_searched_and_filtered():
    assert len(FOES) == len(bestiary()) >= 60
    assert all(find_foes(kind=kind) for kind in foe_kinds())
    assert [foe.name for foe in find_foes("marsh", "horrors")] == ["Bog sludge", "Reed stalker"]
    assert find_foes("MARSH")[0].name == "Marsh hydra"


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_every_foe_fights_to_the_end(model):
    for foe in bestiary():
        outlook = Forecast(against_heroes(foe.sheet, 1, model)).run(2)
        assert sum(outlook.rounds.values()) == 2, foe.name


def test_the_threats_are_those_of_the_forecast():
    stale = "Run `python -m rip_site.threats > rip_core/data/threats.toml`."
    assert data_file("threats")["fingerprint"] == fingerprint(), stale
    for name, model in zip(("Orc", "Troll", "Ghoul", "Wolf"), MODELS, strict=True):
        assert threat_of(name, model) == measure_threat(FOES[name].sheet, model), stale
    assert (threat_of("Dragon", "rip").word, threat_of("Giant rat", "rip").level) == ("Dire", 1)


@pytest.mark.parametrize("model", MODELS)
def test_a_dragon_beats_ordinary_heroes_and_loses_to_prepared_ones(model):
    dragon = FOES["Dragon"].sheet
    assert Forecast(against_heroes(dragon, 1, model)).run(40).wins["foes"].value > 0.7
    [slayer] = from_text("Slayer: party, strength +1, melee 3, great sword, chain, helmet")
    fight = meet(*[slayer.sheet] * 4, dragon, model=model)
    assert Forecast(fight, Tactics(weak_spots=True)).run(40).wins["party"].value > 0.7
