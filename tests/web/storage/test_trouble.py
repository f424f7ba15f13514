"""A full or blocked store, damage, a newer release, two tabs and a closed tab lose nothing."""

from contextlib import suppress
from functools import partial
from itertools import count
from random import Random

import pytest

from rip_core.fight import sample
from rip_core.fight.commands import Attack, NextTurn, SetHerbs
from rip_core.rules import Sheet
from rip_core.saves.library import Library
from rip_web.storage import Roll, Unreadable
from tests.core.saves.fights import damaged_text
from tests.web.storage.browsers import (
    WOUND,
    Browser,
    Closed,
    everything,
    play,
    play_on,
    redo,
    save_library,
    undo,
    undo_depth,
)


def restored(repository):
    other = Browser().tab()
    other.restore(repository.backup())
    return other


def test_a_full_store_keeps_the_old_save_plays_on_and_resumes(browser, repository, game):
    browser.fill()
    play(game, WOUND)
    play_on(game, 100)
    undo(game)
    game.set_pending(Roll(Attack(5), {}))
    assert repository.store.trouble.startswith("Not saved: ")
    assert not game.saved
    assert browser.tab().open(game.id).encounter == sample()
    assert everything(repository.open(game.id)) == everything(game)
    assert everything(restored(repository).open(game.id))[:2] == everything(game)[:2]

    browser.limit = None
    game.refresh()
    assert (game.saved, repository.store.trouble) == (True, "")
    reopened = browser.tab().open(game.id)
    assert (everything(reopened), reopened.pending) == (everything(game), game.pending)
    assert undo_depth(reopened) == 100


def test_deleting_from_a_full_store_makes_room_and_can_still_be_undone(browser, repository, game):
    old = repository.add(sample("basic"))
    play_on(old, 100)
    browser.fill()
    play(game, WOUND)
    repository.delete(old.id)
    assert (game.saved, repository.store.trouble, repository.deleted().id) == (True, "", old.id)
    repository.undelete(old.id)
    assert everything(repository.open(old.id))[:2] == everything(old)[:2]
    assert repository.store.trouble.startswith("Not saved: ")
    browser.limit = None
    repository.listing()
    assert everything(browser.tab().open(old.id))[:2] == everything(old)[:2]


def test_old_undo_steps_go_first_and_nothing_of_another_site(browser, repository, game):
    browser["other-site"] = "x" * 1_000
    browser["rip-table:screen"] = "<html>"
    play_on(game, 60)
    browser.now += 60
    newer = repository.add(sample("basic"))
    play_on(newer, 30)
    browser.limit = browser.used
    play_on(newer, 10)
    assert (newer.saved, repository.store.trouble) == (True, "")
    assert "rip-table:screen" not in browser
    assert browser.get("other-site")
    assert browser.get(browser.key(game, "spare"))
    browser.limit = None
    older = browser.tab().open(game.id)
    assert everything(older) == everything(game)
    assert 0 < undo_depth(older) < 60
    assert undo_depth(browser.tab().open(newer.id)) == 40


def test_idle_games_give_up_undo_steps_before_the_store_is_full(browser, repository, game):
    play_on(game, 60)
    browser["rip-table:setting:ballast"] = "0" * (1_500_000 - browser.used)
    newer = repository.add(sample("basic"))
    assert repository.store.used() <= 1_500_000
    assert 0 < undo_depth(browser.tab().open(game.id)) < 60
    play_on(newer, 100)
    assert browser.tab().open(game.id).redo_label == ""
    assert undo_depth(browser.tab().open(newer.id)) == 100


def test_a_blocked_store_says_what_to_do_and_everything_works_in_memory(browser):
    browser.blocked = True
    repository = browser.tab()
    assert "allow cookies and site data" in repository.store.trouble
    game = repository.add(sample())
    play(game, WOUND)
    repository.set_setting("open", game.id)
    save_library(repository, Library((Sheet("Ogre"),)))
    repository.delete(game.id)
    assert (repository.listing(), repository.deleted().id) == ([], game.id)
    repository.undelete(game.id)
    assert everything(repository.open(repository.setting("open", ""))) == everything(game)
    assert restored(repository).open(game.id).encounter == game.encounter

    browser.blocked = False
    game.refresh()
    assert repository.store.trouble == ""
    assert everything(browser.tab().open(game.id)) == everything(game)
    assert browser.tab().library() == Library((Sheet("Ogre"),))


def test_a_library_out_of_sight_while_blocked_is_not_lost(browser, repository):
    save_library(repository, Library((Sheet("Ogre"),)))
    browser.blocked = True
    later = browser.tab()
    save_library(later, Library((Sheet("Imp"),)))
    browser.blocked = False
    later.listing()
    assert "changed elsewhere" in later.store.trouble
    assert "Ogre" in later.backup()


@pytest.mark.parametrize("kept", [0, 0.05, 0.5, 0.999])
def test_a_cut_record_offers_the_last_good_copy_and_neither_is_overwritten(browser, game, kept):
    play_on(game, 100)
    whole = browser.get(browser.key(game))
    cut = whole[: int(len(whole) * kept)]
    browser[browser.key(game)] = cut
    repository, before = browser.tab(), browser.contents()
    assert [summary.name for summary in repository.listing()] == [game.encounter.name]
    with pytest.raises(Unreadable) as raised:
        repository.open(game.id)
    assert (raised.value.raw, raised.value.newer, raised.value.has_last_good) == (cut, False, True)
    assert restored(repository).open(game.id).encounter == game.encounter
    recovered = repository.recover(game.id)
    assert everything(recovered)[:2] == everything(game)[:2]
    play(recovered, WOUND)
    assert repository.recover(game.id).id == recovered.id != game.id
    assert before.items() <= browser.contents().items()


def test_the_only_good_copy_never_gives_way(browser, repository, game):
    other = repository.add(sample("basic"))
    browser[browser.key(game)] = "broken"
    browser.limit = 0
    play(other, NextTurn())
    assert repository.recover(game.id).encounter == sample()


def test_a_record_from_a_newer_release_is_left_alone(browser, repository, game):
    newer = "rip-table save 4 anything\nthat this release cannot know"
    key = browser.key(game)
    browser[key] = newer
    with pytest.raises(Unreadable, match="newer release") as raised:
        repository.open(game.id)
    assert raised.value.newer
    game.refresh()
    play(game, WOUND)
    assert browser.get(key) == newer
    assert browser.tab().open(game.id).encounter == game.encounter


def test_an_unreadable_library_is_set_aside_not_overwritten(browser, repository):
    save_library(repository, Library((Sheet("Ogre"),)))
    browser["rip-table:library"] = browser.get("rip-table:library")[:-5]
    assert len(repository.library().creatures) == 12
    assert "library could not be read" in repository.store.trouble
    save_library(repository, Library())
    assert repository.library() == Library()
    assert "Ogre" in repository.backup()


@pytest.mark.slow
def test_damage_to_any_stored_value_gives_a_refusal_or_a_true_state(browser, repository, game):
    states = {game.encounter}
    for _ in range(12):
        play_on(game, 1)
        states.add(game.encounter)
    game.commit(game.encounter, game.last_events * 60, Roll(NextTurn(), {}))
    play(game, WOUND)
    states.add(game.encounter)
    game.set_pending(Roll(Attack(5), {}))
    save_library(repository, Library((Sheet("Ogre"),)))
    rng, good = Random(1), browser.contents()
    for key in list(good) * 6:
        copy = Browser()
        for name, text in (good | {key: damaged_text(good[key], rng)}).items():
            copy[name] = text
        tab = copy.tab()
        try:
            opened = tab.open(game.id)
        except Unreadable:
            opened = tab.recover(game.id)
        assert (opened.encounter, len(opened.log(99))) == (game.encounter, 14)
        assert restored(tab).listing()
        undo_depth(opened)
        assert opened.encounter in states


def test_two_tabs_taking_turns_lose_neither_edit(browser, repository, game):
    other = browser.tab().open(game.id)
    play(game, WOUND)
    other.refresh()
    play(other, SetHerbs(3))
    other.set_pending(Roll(Attack(5), {}))
    game.refresh()
    assert (everything(game), game.pending) == (everything(other), other.pending)
    assert (game.encounter.herbs, game.encounter.status(1).hurt) == (3, True)
    other.set_pending(None)
    game.refresh()
    assert game.pending is None
    assert (len(repository.listing()), repository.store.trouble) == (1, "")


@pytest.mark.parametrize("was_full", [False, True])
def test_a_clash_between_tabs_keeps_both_versions(browser, repository, game, was_full):
    play_on(game, 100)
    other = browser.tab().open(game.id)
    if was_full:
        browser.fill()
        play(game, WOUND)
        browser.limit = None
    play(other, SetHerbs(3))
    game.refresh() if was_full else play(game, WOUND)
    assert "Both versions are kept" in repository.store.trouble
    assert {summary.id for summary in repository.listing()} == {game.id, other.id} != {game.id}
    for version in (game, other):
        assert everything(browser.tab().open(version.id)) == everything(version)
    assert game.log(999)[1:] == other.log(999)[1:]
    browser.now += 61
    assert repository.store.trouble == ""


def at_once(browser, first, second):
    """The second tab writes before the first one's writes have reached it, and so wins each key."""
    before = browser.contents()
    first()
    written = {key: text for key, text in browser.contents().items() if key not in before}
    for key, text in before.items():
        browser[key] = text
    second()
    for key in written.keys() - browser.contents().keys():
        browser[key] = written[key]


def test_two_tabs_that_write_at_once_lose_neither_edit(browser, repository, game):
    play_on(game, 100)
    start, other, onlooker = (
        game.encounter,
        browser.tab().open(game.id),
        browser.tab().open(game.id),
    )
    at_once(
        browser, lambda: (play(game, WOUND), onlooker.refresh()), lambda: play(other, SetHerbs(3))
    )
    for tab in (game, other, onlooker):
        tab.refresh()
    assert "Both versions are kept" in repository.store.trouble
    hurt, stocked = (browser.tab().open(version.id) for version in (game, other))
    assert (hurt.encounter.status(1).hurt, stocked.encounter.herbs) == (True, 3)
    assert (len(repository.listing()), hurt.log(999)[1:]) == (2, stocked.log(999)[1:])
    for version in (hurt, stocked):
        undo(version)
        assert version.encounter == start


def test_two_tabs_that_change_the_library_at_once_lose_neither_entry(browser, repository):
    save_library(repository, Library())
    other = browser.tab()
    at_once(
        browser,
        lambda: repository.save_entries({"a": Sheet("Imp")}),
        lambda: other.save_entries({"b": Sheet("Lich")}),
    )
    assert (
        repository.entries() == browser.tab().entries() == {"a": Sheet("Imp"), "b": Sheet("Lich")}
    )


def test_playing_on_brings_back_what_another_tab_deleted(browser, repository, game):
    browser.tab().delete(game.id)
    play(game, WOUND)
    assert [summary.id for summary in repository.listing()] == [game.id]


@pytest.mark.parametrize("undone", [0, 1, 2])
@pytest.mark.parametrize("action", ["commit", "undo", "redo"])
def test_a_tab_closed_at_any_write_leaves_the_old_save_or_the_new(action, undone):
    def prepared():
        browser = Browser()
        game = browser.tab().add(sample())
        events = play(game, WOUND)
        for _ in range(3):  # each of these fills a chunk of log
            game.commit(game.encounter, events * 200, Roll(NextTurn(), {}))
        for _ in range(undone):
            undo(game)
        game.set_pending(Roll(Attack(5), {}))
        acts = {"commit": lambda game: play(game, NextTurn()), "undo": undo, "redo": redo}
        act = partial(acts[action], game)
        return browser, game, act

    _, game, act = prepared()
    old = everything(game), game.pending
    act()
    new = everything(game), None
    for writes in count():
        browser, game, act = prepared()
        browser.writes_left = writes
        with suppress(Closed):
            act()
        reopened = browser.tab().open(game.id)
        found = everything(reopened), reopened.pending
        assert found in (old, new)
        if browser.writes_left >= 0:
            break
    assert found == new
