import base64
import json
import zlib
from random import Random

import pytest

from rip_core.fight import new_encounter, sample
from rip_core.fight.commands import AddCreatures, NextTurn
from rip_core.rules import Refusal, Sheet, default_rules
from rip_core.rules.events import Event
from rip_core.saves import MAX_BYTES, to_file
from rip_core.saves.library import Library
from rip_web.storage import Roll
from tests.core.saves.fights import awkward, damaged_data, damaged_text, run
from tests.web.storage.browsers import WOUND, Browser, play, play_on, save_library

RULES = default_rules()._replace(cycle_seconds=6)


def holdings(repository):
    games = [repository.open(summary.id) for summary in repository.listing()]
    return (
        [(g.encounter, g.log(9_999)) for g in games],
        repository.entries(),
        repository.house_rules(),
    )


def test_a_backup_is_readable_and_brings_back_everything_once(repository, game):
    play_on(game, 100)
    for encounter in (awkward(), sample("basic"), sample("basic")):
        repository.add(encounter)
    repository.save_entries({"a": Sheet("Ogre")})
    repository.save_house_rules(RULES)
    backup = repository.backup()
    assert game.log(1, 99)[0][0].text in backup
    other = Browser().tab()
    assert other.restore(backup.encode()).startswith("Added 4 encounters.")
    assert holdings(other) == holdings(repository)
    for place in (repository, other):
        assert place.restore(backup) == "No encounter was added. 4 were already here."


def test_restoring_merges_and_never_overwrites(repository, game):
    save_library(repository, Library((Sheet("Ogre"), Sheet("Imp"))))
    repository.save_house_rules(RULES)
    backup = repository.backup()
    play(game, WOUND)
    save_library(repository, Library((Sheet("Ogre", strength=3),)))
    repository.save_house_rules(RULES._replace(cycle_seconds=9))
    for _ in range(2):
        assert "yours are kept" in repository.restore(backup)
        names = sorted(summary.name for summary in repository.listing())
        assert names == ["Ambush at the ford", "Ambush at the ford (restored)"]
        assert repository.library().creatures == (Sheet("Imp"), Sheet("Ogre", strength=3))
    assert (repository.open(game.id).encounter, repository.house_rules().cycle_seconds) == (
        game.encounter,
        9,
    )


def test_a_single_encounter_file_is_restored_once(repository):
    assert repository.restore(to_file(sample())) == "Added “Ambush at the ford”."
    assert repository.restore(to_file(sample())) == "“Ambush at the ford” is already here."
    assert len(repository.listing()) == 1


@pytest.mark.parametrize("kind", ["file", "backup"])
def test_opening_the_same_file_after_play_brings_its_state_back_once(repository, game, kind):
    file, other = repository.backup() if kind == "backup" else to_file(sample()), Browser().tab()
    other.restore(file)
    played = other.open(other.listing()[0].id)
    play(played, WOUND)
    assert other.restore(file).startswith("Added")
    assert "already here" in other.restore(file)
    states = {other.open(summary.id).encounter for summary in other.listing()}
    assert states == {played.encounter, sample()._replace(name="Ambush at the ford (restored)")}
    assert len(other.listing()) == 2


def test_a_restore_keeps_the_starter_foes_and_the_ids_of_entries(repository):
    repository.save_entries({"a": Sheet("Lich")}, list(repository.entries()))
    other = Browser().tab()
    starters = other.entries()
    assert other.restore(repository.backup()).endswith("Added 1 to the library.")
    assert other.entries() == starters | {"a": Sheet("Lich")}
    assert "library" not in other.restore(repository.backup())


def test_log_entries_that_cannot_be_read_are_reported(repository, game):
    play_on(game, 3)
    content = json.loads(repository.backup())
    log = content["encounters"][0]["log"]
    log[0][1] = [{"text": 7}]
    assert Browser().tab().restore(json.dumps(content)).endswith("1 log entry could not be read.")
    log.append({"entries": 4, "packed": "spoilt"})
    assert Browser().tab().restore(json.dumps(content)).endswith("5 log entries could not be read.")


def test_one_bad_encounter_does_not_hold_back_the_rest(repository, game):
    repository.add(sample("basic"))
    content = json.loads(repository.backup())
    content["encounters"][1]["encounter"]["acting"] = 99
    said = Browser().tab().restore(json.dumps(content))
    assert said.startswith("Added 1 encounter. 1 could not be read. Encounter 2, acting: names")
    del content["encounters"][0]
    with pytest.raises(Refusal, match="names creature 99"):
        Browser().tab().restore(json.dumps(content))


def fill_with_logs(repository):
    game, rng = repository.add(sample()), Random(0)
    while game.saved:
        events = [Event(rng.randbytes(2_000).hex() + " and so on" * 1_000, 0)] * 2
        game.commit(game.encounter, events, Roll(NextTurn(), {}))


def fill_with_notes(repository):
    host = run(new_encounter("Host"), AddCreatures(Sheet("Orc", notes="李" * 4_000), 50))
    while repository.add(host).saved:
        pass


@pytest.mark.parametrize("fill", [fill_with_logs, fill_with_notes])
def test_a_backup_of_a_full_store_can_be_restored(fill):
    repository, other = Browser(2_000_000).tab(), Browser().tab()
    fill(repository)
    backup = repository.backup().encode()
    assert len(backup) <= MAX_BYTES
    other.restore(backup)
    assert holdings(other) == holdings(repository)


def test_a_store_far_past_its_budget_leaves_out_the_oldest_log_and_says_so():
    browser, other = Browser(), Browser().tab()
    repository, rng = browser.tab(), Random(0)
    game = repository.add(sample())
    for _ in range(60):
        game.commit(sample(), [Event(rng.randbytes(70_000).hex(), 0)], Roll(NextTurn(), {}))
    other.restore(repository.backup())
    assert "did not fit" in repository.store.trouble
    log = other.open(game.id).log(60)
    assert 40 < len(log) < 60
    assert log == game.log(len(log))


def test_packed_encounters_cannot_inflate_without_end(repository, game):
    content = json.loads(repository.backup())
    bomb = base64.b64encode(zlib.compress(b" " * (4 * MAX_BYTES + 1))).decode()
    content["encounters"] = [content["encounters"][0] | {"encounter": bomb}] * 100
    with pytest.raises(Refusal, match="over the limit"):
        repository.restore(json.dumps(content))


@pytest.mark.slow
def test_a_damaged_backup_is_refused_or_leaves_a_repository_that_works(repository):
    game = repository.add(run(new_encounter("Duel"), AddCreatures(Sheet("Orc"), 2)))
    play_on(game, 3)
    save_library(repository, Library((Sheet("Ogre"),), weapons=RULES.weapons[:1]))
    repository.save_house_rules(RULES)
    backup, rng, taken = repository.backup(), Random(0), 0
    for number in range(400):
        text = json.dumps(damaged_data(json.loads(backup), rng))
        browser = Browser()
        try:
            browser.tab().restore(text if number % 4 else damaged_text(backup, rng))
        except Refusal:
            assert browser.contents() == {}
            continue
        taken += 1
        other = Browser().tab()
        other.restore(browser.tab().backup())
        assert holdings(other) == holdings(browser.tab())
    assert taken > 40
