"""Years of play fit in a phone's storage, which says once what it will drop."""

from functools import cache
from random import Random

import pytest

from benchmarks import years
from rip_core.campaign import commands as k
from rip_core.fight.commands import SetHerbs
from rip_core.rules import Refusal
from rip_core.saves import MAX_BYTES, files, read_file, to_file
from rip_core.saves.text import dump
from rip_web.storage import room
from rip_web.storage.log import LOST
from tests.salt_road import open_salt_road, salt_road
from tests.web.screens.test_two_devices import link_of, press, preview
from tests.web.storage.browsers import Browser, play_on
from tests.web.storage.test_campaign_storage import do
from tests.web.tab import Tab


@pytest.mark.slow
def test_two_weekly_campaigns_outlast_a_small_phone(monkeypatch):
    monkeypatch.setattr(files, "dump_indented", dump)  # indenting 48 files only takes time
    outcome = years.simulate(years.Size(weeks=12, characters=290_000, library=5, taps=10))
    [(week, notice)] = outcome.notices
    assert (notice, week < outcome.first_cut) == (room.NEARLY_FULL, True)
    for name in years.CAMPAIGNS:
        phone, laptop = (years.reopened(storage, name) for storage in outcome[:2])
        assert phone.campaign._replace(versions=()) == laptop.campaign._replace(versions=())
        assert {*outcome.written[name]} <= years.notes_in(phone.campaign)
        assert 3 <= years.whole_evenings(phone, outcome.evenings[name]) < 12
        assert years.whole_evenings(laptop, outcome.evenings[name]) == 12
        kept, whole = ([e for e in g.events() if e.outcome != "merged"] for g in (phone, laptop))
        assert kept == whole[-len(kept) :]
        assert phone.undo_label or name != years.CAMPAIGNS[-1]


@cache
def after_long_play():
    """What a laptop and a phone store, with the same long log. It is played once for all tests."""
    laptop, phone = Browser(), Browser()
    tab = laptop.tab()
    game = tab.add_campaign(salt_road("road"))
    do(game, k.StartFight("tower"))
    play_on(game, 600)
    phone.tab().restore(tab.campaign_file(game))
    return laptop.contents(), phone.contents()


@pytest.fixture
def full_phone(browser, repository):
    """A laptop, and a phone that is full of the same campaign's log."""
    phone = Browser()
    for device, contents in zip((browser, phone), after_long_play(), strict=True):
        device.update(contents)
    phone.fill()
    return repository.find_campaign("road"), phone


def add_fights(game, how_many, start=0, size=1_500):
    for number in range(start, start + how_many):
        notes = Random(number).randbytes(size).hex()
        do(game, k.NewFight(f"f{number}", "A fight"), k.SetFightNotes(f"f{number}", notes))


def test_a_merge_that_does_not_fit_says_so_and_costs_nothing(repository, full_phone):
    game, browser = full_phone
    add_fights(game, 40)
    before, phone = browser.contents(), browser.tab()
    with pytest.raises(Refusal, match="does not fit"):
        phone.restore(repository.campaign_file(game))
    assert (browser.contents(), phone.store.trouble) == (before, "")


def test_a_save_that_does_not_fit_costs_no_log(repository, full_phone):
    game, browser = full_phone
    add_fights(game, 40)
    before, there = browser.contents(), browser.tab().find_campaign("road")
    there.merge(game.campaign)
    assert (there.saved, browser.contents()) == (False, before)


def test_a_merge_that_needs_room_takes_the_oldest_log_which_stays_gone(repository, full_phone):
    game, browser = full_phone
    add_fights(game, 2)
    phone, file = browser.tab(), repository.campaign_file(game)
    assert phone.restore(file) == "“The Salt Road” is merged."
    assert phone.store.trouble == room.LOG_DROPPED
    there = browser.tab().find_campaign("road")
    kept = there.log(999, 1)
    assert 20 < len(kept) < 600
    assert (kept, LOST in kept) == (game.log(len(kept)), False)
    assert browser.tab().restore(file) == "“The Salt Road” is already here."
    tab = Tab(browser)
    tab.send(f"open-encounter?game={there.id}")
    tab.send("go?to=log&topic=99")
    assert "Older entries have gone" in tab.page.text


def test_settings_the_library_and_other_games_are_saved_in_a_storage_full_of_log(full_phone):
    _, browser = full_phone
    phone = browser.tab()
    phone.set_setting("theme", "dark")
    other = phone.add_campaign(salt_road("other"))
    do(other, SetHerbs(1))
    again = browser.tab()
    assert (again.setting("theme", ""), again.open(other.id).encounter.herbs) == ("dark", 1)
    assert again.open(other.id).undo_label
    assert LOST not in again.find_campaign("road").log(999)


def test_storage_that_is_blocked_for_a_while_has_dropped_no_log(full_phone):
    game, browser = full_phone
    browser.limit, there = None, browser.tab().find_campaign("road")
    browser.blocked = True
    there.refresh()
    browser.blocked = False
    do(there, SetHerbs(1))
    assert browser.tab().find_campaign("road").log(999, 1) == game.log(999)


def test_undo_steps_alone_bring_no_warning(repository, monkeypatch):
    monkeypatch.setattr(room, "ROOMY", 60_000)
    game = repository.add_campaign(salt_road("road"))
    do(game, k.StartFight("tower"))
    play_on(game, 200)
    assert (repository.store.used() > room.ROOMY, repository.store.trouble) == (True, "")


def test_a_campaign_too_big_for_a_plain_file_is_packed_with_its_log(repository):
    campaign = salt_road("road")
    fight = campaign.fights[0].with_notes("李" * 4_000)
    fights = tuple(fight._replace(id=f"f{n}", number=n) for n in range(450))
    game = repository.add_campaign(campaign._replace(scenes=fights))
    do(game, SetHerbs(1))
    assert read_file(to_file(game.campaign)).campaign.fights == fights
    file, phone = repository.campaign_file(game), Browser().tab()
    assert len(file.encode()) < MAX_BYTES
    phone.restore(file)
    there = phone.find_campaign("road")
    assert (there.campaign, there.log(9)) == (game.campaign, game.log(9))


def test_share_leads_with_codes_while_they_are_few_and_then_with_the_file():
    tab = Tab()
    open_salt_road(tab)

    def main_button():
        tab.send("show?dialog=share")
        return next(c["text"].strip() for c in tab.page.controls if "primary" in c.get("class", ""))

    assert (main_button(), "Code 1 of" in tab.page.text) == ("Copy", True)
    add_fights(tab.session.game, 1, size=500)
    assert (main_button(), "Code 1 of" in tab.page.text) == ("Save file", True)
    assert "too long for most chats" in tab.page.text
    add_fights(tab.session.game, 3, start=1)
    assert (main_button(), "Code 1 of" in tab.page.text) == ("Save file", False)
    assert "Code 1 of" in press(tab, "part=1").page.text


@pytest.mark.parametrize("way", ["link", "file"])
def test_the_sender_can_leave_the_library_out(way):
    laptop, phone = Tab(), Tab()
    open_salt_road(laptop)
    laptop.session.repository.save_entries({"imp": laptop.session.campaign.party[0].sheet})
    with_library = link_of(laptop)
    laptop.send("show?dialog=share")
    assert len(link_of(press(laptop, "send-library"))) < len(with_library)
    press(preview(laptop, phone, way), "receive")
    assert "imp" not in phone.session.repository.entries()
    laptop.send("show?dialog=share")
    press(preview(press(laptop, "send-library"), phone, way), "receive")
    assert "imp" in phone.session.repository.entries()


def test_share_puts_the_players_first_and_warns_of_secrets_before_the_code():
    tab = Tab()
    open_salt_road(tab)
    tab.send("show?dialog=share")
    places = [
        tab.page.text.index(words) for words in ("Invite players", "your secrets. It", "Code 1 of")
    ]
    assert places == sorted(places)


@pytest.mark.parametrize("way", ["link", "file"])
def test_the_campaign_stays_open_behind_a_preview(way):
    laptop, phone = Tab(), Tab()
    open_salt_road(laptop)
    press(preview(laptop, phone), "receive")
    do(laptop.session.game, k.NewFight("new", "The ford"))
    game = phone.session.game
    assert "Nothing has changed yet" in preview(laptop, phone, way).page.text
    assert phone.session.open_game is game
    assert "Back to the party" in (control.get("aria-label") for control in phone.page.controls)
    assert press(phone, "receive").session.campaign.scene("new").name == "The ford"


def test_a_library_that_does_not_fit_is_not_said_to_be_kept(repository):
    repository.save_entries({"imp": salt_road("road").party[0].sheet})
    full = Browser()
    full.fill()
    said = [browser.tab().restore(repository.backup()) for browser in (Browser(), full)]
    assert ["library could not be saved" in text for text in said] == [False, True]
