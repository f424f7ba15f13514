"""A campaign's log is that of the table in play, in the order in which things happened."""

from functools import partial
from itertools import count
from random import Random

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign.merging import PLAY
from rip_core.fight import commands as c
from rip_core.saves.packing import pack
from rip_core.work import finish
from rip_web.storage.delivery import reading_any_file
from rip_web.storage.log import LogChunk, write_entry
from rip_web.storage.log_merging import SEGMENTS_KEPT
from tests.salt_road import salt_road
from tests.web.storage.browsers import WOUND, Browser, play_on, redo, undo
from tests.web.storage.test_campaign_storage import do, send
from tests.web.storage.test_stored_format_2 import CAMPAIGN, opened
from tests.web.tab import Tab


class Device:
    def __init__(self, source=None):
        self.browser = Browser()
        self.tab = self.browser.tab()
        self.game = self.take(source) if source else self.tab.add_campaign(salt_road("road"))

    def take(self, other, way="file", *, their_table=False):
        choices = [("road", PLAY)] * their_table
        if way == "link":
            self.game = send(other.tab, other.game, self.tab, choices=choices)
        else:
            file = other.tab.backup() if way == "backup" else other.tab.campaign_file(other.game)
            self.game = self.tab.deliver(finish(reading_any_file(file)), choices).game
        other.game.refresh()
        return self.game

    def log(self):
        """As a new tab reads it, without the news of merges and swaps."""
        events = self.browser.tab().open(self.game.id).events()
        return [event for event in events if event.outcome not in ("merged", "table swapped")]

    def swap(self):
        do(self.game, k.SwapTable(self.game.campaign.set_aside[0].id))


@pytest.fixture
def diverged():
    """The boss fight is tried out on the laptop, while the phone plays the real evening."""
    laptop = Device()
    do(laptop.game, c.SetHerbs(9))
    phone = Device(laptop)
    do(laptop.game, k.StartFight("tower"), WOUND)
    do(phone.game, k.StartFight("wells"))
    play_on(laptop.game, 40)
    play_on(phone.game, 60)
    return laptop, phone


@pytest.mark.parametrize("way", ["file", "backup"])
@pytest.mark.parametrize("their_table", [False, True])
def test_the_log_follows_the_table_through_a_merge_a_swap_and_undo(diverged, way, their_table):
    laptop, phone = diverged
    own, theirs = phone.log(), laptop.log()
    kept, aside = (theirs, own) if their_table else (own, theirs)
    game = phone.take(laptop, way, their_table=their_table)
    for step, expected in (
        (phone.swap, aside),
        (phone.swap, kept),
        (partial(undo, game), aside),
        (partial(undo, game), kept),
        (partial(undo, game), own),
        (partial(redo, game), kept),
        (partial(redo, game), aside),
    ):
        step()
        assert phone.log() == expected
        assert game.public_events(999) == [event for event in expected if event.public]


def as_format_2_left_it(device, kept=999):
    """The same campaign and log, with no marks or runs."""
    campaign, entries = device.game.campaign, device.game.log(kept)[::-1]
    log = [LogChunk(len(entries), pack("\n".join(map(write_entry, entries))))]
    device.tab.store.erase(device.game.id)
    device.game = device.tab.keep(campaign._replace(play=campaign.play._replace(runs=())), log)


@pytest.mark.parametrize("their_table", [False, True])
def test_copies_that_parted_under_format_2_keep_their_logs_apart(diverged, their_table):
    laptop, phone = diverged
    for device in diverged:
        as_format_2_left_it(device)
    kept, aside = (laptop.log(), phone.log()) if their_table else (phone.log(), laptop.log())
    for device, other in ((phone, laptop), (phone, laptop), (laptop, phone), (phone, laptop)):
        device.take(other, their_table=their_table)
        assert device.log() == kept
    for device in diverged:
        device.swap()
        assert device.log() == aside


def test_what_format_2_dropped_for_room_does_not_come_back_as_the_newest():
    laptop = Device()
    do(laptop.game, k.StartFight("wells"))
    play_on(laptop.game, 150)
    phone = Device(laptop)
    do(laptop.game, c.SetHerbs(999))
    as_format_2_left_it(laptop)
    as_format_2_left_it(phone, kept=40)
    phone.take(laptop)
    assert phone.log() == laptop.log()


def test_a_link_takes_out_the_blows_of_the_table_it_replaces_and_a_file_fills_the_gap(diverged):
    laptop, phone = diverged
    tried, evening = laptop.log(), phone.log()
    laptop.take(phone, "link", their_table=True)
    assert laptop.log() == tried[:1]
    do(laptop.game, c.SetHerbs(1))
    later = laptop.log()[1:]
    laptop.take(phone)
    assert laptop.log() == evening + later
    laptop.swap()
    assert laptop.log() == tried


def test_a_new_device_gets_the_log_of_a_table_that_is_set_aside(diverged):
    laptop, phone = diverged
    tried, evening = laptop.log(), phone.log()
    phone.take(laptop)
    tablet = Device(phone)
    assert tablet.log() == evening
    tablet.swap()
    assert tablet.log() == tried


def test_what_was_undone_after_sending_leaves_the_other_log_too():
    phone = Device()
    do(phone.game, c.SetHerbs(1), c.SetHerbs(2))
    laptop = Device(phone)
    undo(phone.game)
    do(phone.game, c.SetHerbs(3))
    laptop.take(phone)
    assert laptop.log() == phone.log()


def test_preparing_and_play_are_in_the_order_of_the_clock_on_both_devices():
    laptop = Device()
    phone, expected = Device(laptop), []
    for turn in range(6):
        device = (laptop, phone)[turn % 2]
        device.browser.now += 10 * (turn + 1)
        do(device.game, c.SetHerbs(turn) if turn % 2 else k.NewFight(f"f{turn}", f"Fight {turn}"))
        laptop.browser.now = phone.browser.now = device.browser.now
        expected += device.game.last_events
    phone.take(laptop)
    laptop.take(phone)
    assert laptop.log() == phone.log() == expected


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_after_any_play_and_exchanges_the_log_leads_to_the_table(seed):
    """Each step of play sets the herbs to a new number, so a table names the steps behind it."""
    rng, numbers, first = Random(seed), count(21), Device()
    devices, steps_to = [first, Device(first), Device(first)], {20: []}
    for device in devices:
        device.browser.now += rng.randrange(-999, 999)
    for _ in range(50):
        device, other = rng.sample(devices, 2)
        game, move = device.game, rng.choice(["play", "play", "take", "take", "swap", "undo"])
        if move == "play":
            before = game.encounter.herbs
            do(game, c.SetHerbs(next(numbers)))
            steps_to[game.encounter.herbs] = [*steps_to[before], *game.last_events]
        elif move == "take":
            device.take(other, rng.choice(["file", "backup"]), their_table=rng.random() < 0.5)
        elif move == "swap" and game.campaign.set_aside:
            device.swap()
        elif move == "undo":
            undo(game)
        assert device.log() == steps_to[device.game.encounter.herbs]


def test_a_campaign_of_format_2_is_stored_up_to_date_with_its_first_command():
    tab = opened(CAMPAIGN)
    game = tab.session.game
    versions = game.campaign.versions
    assert game.encounter == game.campaign.table
    do(game, c.SetHerbs(3))
    assert Tab(tab.storage).session.repository.open(game.id).campaign.versions == versions
    while game.undo_label:
        undo(game)
        assert game.encounter == game.campaign.table


def test_the_log_outlasts_the_runs_that_a_table_remembers():
    laptop = Device()
    phone, expected = Device(laptop), []
    do(laptop.game, k.StartFight("tower"), WOUND)
    for herbs in range(SEGMENTS_KEPT + 5):
        phone.game = phone.tab.open(phone.game.id)  # as after a reload
        do(phone.game, c.SetHerbs(100 + herbs))
        expected += phone.game.last_events
    tried = laptop.log()
    laptop.take(phone, their_table=True)
    assert laptop.log() == expected
    for log in (tried, expected):
        laptop.swap()
        assert laptop.log() == log


@pytest.mark.parametrize("way", ["link", "swap"])
def test_format_2s_blows_at_another_table_never_reach_the_players(diverged, way):
    """Nothing says which table such an entry is of, so it stays in the GM's log."""
    laptop, phone = diverged
    play_on(laptop.game, 40)  # played further, so a merge keeps it
    tried = laptop.log()
    if way == "swap":
        laptop.take(phone, "link")
    for device in diverged:
        as_format_2_left_it(device)
    if way == "swap":
        laptop.swap()
    else:
        assert laptop.game.public_events(9)
        laptop.take(phone, "link", their_table=True)
    assert (laptop.game.encounter.name, laptop.log()) == (phone.game.encounter.name, tried)
    assert laptop.game.public_events(999) == []
    play_on(laptop.game, 9)
    since = [event for event in laptop.log()[len(tried) :] if event.public]
    assert laptop.game.public_events(999) == since != []
