"""A campaign in a browser's storage, and between two browsers."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import commands as k
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.fight import sample
from rip_core.rules import Sheet
from rip_core.saves import read_link, to_file, to_link
from rip_core.work import finish
from rip_web.storage import Roll, Unreadable, room
from rip_web.storage import campaign as storage
from rip_web.storage.delivery import delivery_of
from rip_web.storage.incoming import LIBRARY
from tests.salt_road import salt_road
from tests.web.storage.browsers import WOUND, Browser, Closed, play, play_on, redo, undo


def do(game, *commands):
    for command in commands:
        dice = Answers(rng=Random(0))
        game.commit(*finish(game.running(command, dice)), Roll(command, dice.used))


def check_undo_and_redo(browser, game, *commands):
    """Do the commands. A new tab must then undo each in one step, and redo each."""
    states = [game.campaign]
    for command in commands:
        do(game, command)
        states.append(game.campaign)
    for step, expected in ((undo, states[-2::-1]), (redo, states[1:])):
        for state in expected:
            step(browser.tab().open(game.id))
            game.refresh()
            assert game.campaign == state


def send(sender, game, receiver, take=(), choices=()):
    choices = [*choices, *((LIBRARY, entry) for entry in take)]
    return receiver.deliver(delivery_of(read_link(to_link(sender.shared(game)))), choices).game


def conflicts(sender, game, receiver):
    found = receiver.differences(delivery_of(sender.shared(game)))
    return [conflict.part for difference in found for conflict in difference.conflicts]


@pytest.fixture
def road(repository):
    return repository.add_campaign(salt_road("road"))


def test_one_undo_history_covers_everything_and_survives_a_reload(browser, road):
    check_undo_and_redo(
        browser,
        road,
        k.NewFight("inn", "The inn"),
        k.Prepare("inn", c.AddCreatures(Sheet("Thug"), 2)),
        k.StartFight("inn"),
        WOUND,
        k.LeaveFight(),
        k.Retire("Isa"),
        k.RemoveFight("inn"),
    )


def test_a_table_committed_alone_reaches_the_journal_and_the_search(road):
    play(road, WOUND)
    play(road, c.SetHerbs(3))
    noted = [(each.name, each.kind) for each in road.campaign.entries[0].happenings]
    assert noted == [("Brann", "hurt"), ("Brann", "afflicted")]  # the wound bleeds
    assert len(list(filter(None, road.search("torso", who=1)))) == 1


def test_a_tap_at_the_table_writes_no_other_part(browser, road):
    do(road, k.StartFight("wells"))
    books = {key: text for key, text in browser.contents().items() if "book" in key}
    play_on(road, 5)
    assert books == {key: text for key, text in browser.contents().items() if "book" in key}


def test_a_tab_closed_at_any_write_leaves_the_old_campaign_or_the_new():
    for writes in range(12):
        browser = Browser()
        road = browser.tab().add_campaign(salt_road("road"))
        browser.writes_left = writes
        with suppress(Closed):
            do(road, k.RemoveFight("pans"))
        browser.writes_left = None
        assert len(browser.tab().open(road.id).campaign.fights) in (2, 3)


@pytest.mark.parametrize("lagging", [False, True])
def test_two_tabs_that_write_at_once_end_as_one_campaign(browser, road, lagging):
    do(road, c.SetHerbs(7))
    other, before = browser.tab().open(road.id), browser.contents()
    do(other, k.RemoveFight("pans"))
    if lagging:  # this tab has not seen the other's write, and replaces it
        browser.update(before)
    do(road, c.SetHerbs(1))
    for game in (other, road, other):
        game.refresh()
    [summary] = browser.tab().listing()
    one = browser.tab().open(summary.id)
    assert one.campaign == road.campaign == other.campaign
    assert (len(one.campaign.fights), one.encounter.herbs, one.campaign.set_aside) == (2, 1, ())
    assert one.log_length == 4


def test_two_tabs_that_both_play_keep_both_tables(browser, road):
    do(browser.tab().open(road.id), c.SetHerbs(2))
    do(road, c.SetHerbs(1))
    [aside] = road.campaign.set_aside
    assert (road.encounter.herbs, aside.play.table.herbs) == (1, 2)
    assert road._store.trouble == storage.BOTH_PLAYED


def test_a_deleted_campaign_that_comes_back_joins_its_other_copy(repository, road):
    file = repository.campaign_file(road)
    do(road, k.RemoveFight("pans"))
    repository.delete(road.id)
    repository.restore(file)
    do(repository.find_campaign("road"), c.SetHerbs(1))
    repository.undelete(road.id)
    [summary] = repository.listing()
    one = repository.open(summary.id)
    assert (len(one.campaign.fights), one.encounter.herbs) == (2, 1)


def test_a_file_brings_the_log_once_and_one_undo_takes_all_of_it_back(repository, road):
    phone = Browser().tab()
    do(road, k.StartFight("tower"))
    phone.restore(repository.campaign_file(road))
    there = phone.find_campaign("road")
    play_on(there, 200)
    phone.save_entries({"a": Sheet("Imp")}, [phone.namesake(Sheet("Troll"))])
    before, file = (
        (road.campaign.play, road.log(999), repository.entries()),
        phone.campaign_file(there),
    )
    for _ in range(2):
        repository.restore(file)
        assert "already here" in repository.restore(file)
        road.refresh()
        assert (road.log(999, 1), repository.entries()) == (there.log(999), phone.entries())
        undo(road)
        assert (road.campaign.play, road.log(999), repository.entries()) == before
    redo(road)
    assert (road.log(999, 1), repository.entries()) == (there.log(999), phone.entries())
    assert "already here" in phone.restore(repository.campaign_file(road))


def test_the_log_filter_keeps_apart_two_creatures_with_one_id(repository, road):
    phone = Browser().tab()
    there = send(repository, road, phone)
    for game, name in ((road, "Ann"), (there, "Bo")):
        do(game, c.AddCreatures(Sheet(name, side="party")), WOUND._replace(who=5))
    repository.restore(phone.campaign_file(there))
    road.refresh()
    for name in ("Ann", "Bo"):
        found = list(filter(None, road.search(who=5)))
        assert {entry[0].facts.who for entry in found} == {name}
        do(road, k.SwapTable(road.campaign.set_aside[0].id))


def test_backups_merge_the_library_either_way(repository):
    phone = Browser().tab()
    repository.save_entries({"a": Sheet("Imp")})
    old = repository.backup()
    phone.restore(old)
    phone.save_entries({"a": Sheet("Imp", strength=2)})
    for backup in (phone.backup(), old):
        repository.restore(backup)
        assert repository.entries() == phone.entries()


def test_undo_after_sending_is_a_later_state_and_undoing_a_merge_deletes_nothing(repository, road):
    phone = Browser().tab()
    do(road, c.SetHerbs(1))
    send(repository, road, phone)
    undo(road)
    there = send(repository, road, phone)
    assert (there.encounter.herbs, there.campaign.set_aside) == (20, ())
    do(there, k.NewFight("inn", "The inn"))
    road = send(phone, there, repository)
    undo(road)
    assert len(road.campaign.fights) == 3
    assert len(send(repository, road, phone).campaign.fights) == 4
    assert len(phone.listing()) == 1


def test_libraries_merge_with_no_twins(repository, road):
    phone = Browser().tab()
    goblin, troll = (repository.namesake(Sheet(name)) for name in ("goblin", "Troll"))
    repository.save_entries({goblin: Sheet("Goblin", strength=1), "a": Sheet("Imp")}, [troll])
    phone.save_entries({"b": Sheet("Imp")})
    assert conflicts(repository, road, phone) == []
    there = send(repository, road, phone)
    assert phone.entries() == repository.entries()
    for strength, device in enumerate((repository, phone)):
        device.save_entries({"a": Sheet("Imp", strength=strength + 1)})
    assert conflicts(repository, road, phone) == ["a"]
    send(repository, road, phone, take=["a"])
    send(phone, there, repository)
    imps = [(s.name, s.strength) for s in repository.library().creatures if "Imp" in s.name]
    assert imps == [("Imp", 1), ("Imp (other version)", 2)]


def test_a_backup_or_a_file_merges(repository, road):
    do(road, k.StartFight("wells"), WOUND)
    old, fresh = repository.backup(), Browser().tab()
    assert fresh.restore(old) == "Added “The Salt Road”."
    there = fresh.find_campaign("road")
    assert (there.campaign.play, there.log_length) == (road.campaign.play, 2)
    do(there, k.LeaveFight())
    assert fresh.restore(old) == "“The Salt Road” is already here."
    assert repository.restore(to_file(fresh.shared(there))) == "“The Salt Road” is merged."
    road.refresh()
    assert (road.campaign, len(repository.listing())) == (there.campaign, 1)


def test_an_encounter_goes_only_once_its_campaign_is_safe(browser, repository):
    game = repository.add(sample())
    play(game, WOUND)
    browser.fill()
    assert not repository.make_campaign(game.id).saved
    browser.limit, tab = None, browser.tab()
    assert [summary.id for summary in tab.listing()] == [game.id]
    made = tab.make_campaign(game.id)
    assert (made.encounter, made.log(1)) == (game.encounter, game.log(1))
    assert [summary.id for summary in tab.listing()] == [made.id]


def test_full_storage_is_foretold_and_costs_old_log_but_not_the_journal(browser, road, monkeypatch):
    monkeypatch.setattr(room, "ROOMY", 10_000)
    do(road, k.StartFight("wells"), WOUND, k.LeaveFight(), k.StartFight("tower"))
    play_on(road, 400)
    assert road._store.trouble == room.NEARLY_FULL
    browser.fill()
    do(road, k.LeaveFight())
    again = browser.tab().open(road.id)
    assert again.campaign == road.campaign
    assert len(again.campaign.journal) == 2
    assert 0 < again.log_length < 400


def test_a_damaged_book_has_a_spare_and_failing_that_the_table_is_saved(browser, road):
    for part in (":log:book", ":spare:book"):
        assert browser.tab().open(road.id).campaign == road.campaign
        browser.update({key: "broken" for key in browser.contents() if part in key})
    with pytest.raises(Unreadable):
        browser.tab().open(road.id)
    assert browser.tab().recover(road.id).encounter == road.encounter
