"""Work that outlasts a slice: its progress, and all that can meet it half way."""

import json
import re
from random import Random
from urllib.parse import quote

import pytest

from rip_core.fight.commands import AddCreatures, Attack, Harm, NextTurn, SetHerbs, Skip, Volley
from rip_core.rules import YEAR
from rip_core.rules.events import Event
from rip_core.saves.packing import pack
from rip_web.app import navigation
from rip_web.app.dispatch import App
from rip_web.app.registry import do
from rip_web.rolls import play
from rip_web.rolls.play import OVERTAKEN
from rip_web.rolls.trial import current
from rip_web.storage.log import LogChunk, write_entry
from tests.salt_road import open_salt_road
from tests.web.live.phones import LiveTab
from tests.web.live.test_host import attack
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA
from tests.web.storage.browsers import Browser, undo
from tests.web.tab import Page, Tab

VOLLEY = f"start-volley?who={GOBLIN}&rolling_all=1&picks={json.dumps({'targets': [BRANN, ISA]})}"
CANCEL = "cancel-work"


def fight(storage=None, model="rip", *, sliced=True):
    tab = Tab(storage, sliced=sliced)
    tab.send(f"sample?model={model}")
    return tab


def games(tab):
    return {key: text for key, text in tab.storage.items() if ":game:" in key}


def names(tab):
    return sorted(summary.name for summary in tab.session.repository.listing())


def go_on(tab, frame, until):
    while until not in frame.progress:
        assert frame.progress, f"it never came to {until}"
        frame = tab.post("idle")
    return frame


@pytest.fixture(scope="module")
def backup():
    tab = Tab()
    for model in ("rip", "basic", "standard"):
        tab.send(f"sample?model={model}")
        tab.send(do(NextTurn()))
    return tab.send("back-up").download.text.encode()


def test_short_work_is_answered_at_once_however_short_the_slice():
    tab = fight()
    for action in (do(NextTurn()), "undo", "run?is=Attack&target=5", "roll-all", "go?to=log"):
        frame = tab.post(action)
        assert frame.html
        assert not frame.progress


def test_progress_names_the_work_and_rises_and_nothing_else_is_drawn():
    tab = fight()
    frame, shown = tab.post(VOLLEY), []
    assert "Playing the volley" in frame.progress
    assert [control["data-do"] for control in Page(frame.progress).controls] == [CANCEL]
    while frame.progress:
        assert (frame.html, frame.busy) == (None, True)
        shown.append(int(re.search(r'aria-valuenow="(\d+)"', frame.progress)[1]))
        frame = tab.post("idle")
    assert shown == sorted(shown)
    assert shown[0] < shown[len(shown) // 2] < shown[-1] == 100
    assert frame.announcement


@pytest.mark.parametrize("model", ["rip", "basic", "standard", "progressive"])
def test_sliced_commands_give_the_same_results_and_one_undo_each(model):
    def played(sliced):
        tab, states = fight(model=model, sliced=sliced), []
        game, hazard = tab.session.game, tab.session.rules.hazards[0].blow
        foes = tuple(c.id for c in game.encounter.creatures if c.sheet.side == "foes")
        for command in (Volley(foes, (BRANN, ISA)), Harm(foes, hazard), Skip(YEAR, stops=False)):
            states.append(game.encounter)
            play.start(tab.session, command, rolling_all=True)
            assert tab.session.long_work.unfinished == sliced
            while tab.session.long_work.unfinished:
                tab.session.long_work.go_on()
            while game.pending:
                question = current(tab.session)[2]
                tab.send(f"answer?key={quote(question.key)}&word={question.options[0]}")
        stored = Tab(tab.storage).session.game
        result = stored.encounter, stored.events()
        assert result == (game.encounter, game.events())
        for state in reversed(states):
            undo(stored)
            assert stored.encounter == state
        return result

    assert played(sliced=True) == played(sliced=False)


@pytest.mark.parametrize("way_out", [CANCEL, "visit?at=%23/start"])
def test_cancel_or_back_at_any_point_changes_nothing(way_out):
    tab = fight()
    at, before = tab.frame.fragment, games(tab)
    for slices in range(100):
        frame = tab.post(VOLLEY)
        for _ in range(slices):
            frame = tab.post("idle")
        if CANCEL not in frame.progress:
            break
        assert games(tab) == before  # so a reload loses nothing either
        tab.send(way_out)
        assert "Nothing was changed" in tab.page.text
        assert tab.frame.fragment == (at if way_out == CANCEL else "#/start")
        assert games(tab) == before
        tab.send(f"visit?at={quote(at)}")
    assert slices > 3


def test_a_cancelled_skip_keeps_what_was_typed():
    tab = fight()
    tab.send("show?dialog=skip")
    typed = {"form": tab.session.dialog_form_name, "fields": {"amount": "7", "unit": "weeks"}}
    assert "Letting time pass" in tab.post("skip", **typed).progress
    tab.send(CANCEL)
    now = tab.session.encounter.now
    tab.submit()
    assert tab.session.encounter.now - now == 49 * 24 * 3600
    assert not tab.session.route.dialog


def test_taps_during_the_work_do_nothing_but_the_pages_own_news_is_kept():
    tab = fight()
    for action in (VOLLEY, VOLLEY, "undo", do(SetHerbs(77)), "refresh?update=1"):
        assert tab.post(action).progress
    while tab.send("idle").busy:
        pass
    assert tab.session.game.log_length == 1
    assert "A new version is ready" in tab.page.text


@pytest.mark.parametrize("sample", ["sample", "sample-campaign"])
def test_a_command_that_another_tab_overtakes_is_refused_and_theirs_stands(sample):
    tab = Tab(sliced=True)
    tab.send(sample)
    now = tab.session.encounter.now
    assert tab.post(do(Skip(60))).progress
    Tab(tab.storage).send(do(SetHerbs(77)))
    tab.send("refresh")
    assert OVERTAKEN in tab.page.text
    assert (tab.session.encounter.herbs, tab.session.encounter.now) == (77, now)
    assert len(names(tab)) == 1


def test_cancelling_what_a_page_waits_for_goes_back_to_the_last_page():
    tab = Tab(sliced=True)
    open_salt_road(tab)
    at = tab.frame.fragment
    assert "Making the link" in tab.post("show?dialog=share").progress
    frame = tab.send(CANCEL)
    assert (frame.fragment, frame.history) == (at, "replace")  # the dialog never had an entry
    assert tab.send("show?dialog=share").history == "push"
    link = next(c["value"] for c in tab.page.controls if c.get("aria-label") == "Link")
    other = Tab(sliced=True)
    assert "Reading the link" in other.post(f"begin?at=%23{link.partition('#')[2]}").progress
    assert other.send(CANCEL).fragment == "#/start"


@pytest.mark.parametrize("action", ["show?dialog=share", "export"])
def test_the_cover_is_painted_ahead_of_a_long_step_and_only_then(action):
    tab = Tab()
    tab.send("sample")
    patient = App(tab.session.repository, "https://table.test/", slice_seconds=3600)
    patient.handle({"do": f"begin?at={quote(tab.frame.fragment)}"})
    assert not patient.handle({"do": action}).progress
    play.start(tab.session, AddCreatures(tab.session.encounter.creature(GOBLIN).sheet, 150))
    frame = patient.handle({"do": action})
    assert (frame.cover_now, bool(frame.progress), frame.download) == (True, True, None)
    while frame.progress:
        frame = patient.handle({"do": "idle"})
    assert frame.download if action == "export" else frame.fragment.endswith("dialog=share")
    assert not frame.cover_now


def test_a_sliced_backup_is_the_same_file(backup):
    tab = Tab()
    tab.send("restore", backup)
    whole = tab.send("back-up").download
    assert Tab(tab.storage, sliced=True).send("back-up").download.text == whole.text


def test_a_restore_can_be_cancelled_until_it_writes_and_then_guards_the_page(backup):
    tab = Tab(sliced=True)
    go_on(tab, tab.post("restore", backup), "Checking the backup")
    tab.send(CANCEL)
    assert not games(tab)
    frame = go_on(tab, tab.post("restore", backup), "Restoring")
    assert frame.unsaved
    assert not Page(frame.progress).controls
    assert not tab.send(CANCEL).unsaved
    assert "Added 3 encounters" in tab.page.text
    assert navigation.CUT_SHORT not in Tab(tab.storage).page.text


def test_a_restore_that_is_cut_short_says_so_and_can_be_finished(backup):
    closed = Tab(sliced=True)
    go_on(closed, closed.post("restore", backup), "Restoring")
    tab = Tab(closed.storage)
    assert navigation.CUT_SHORT in tab.page.text
    tab.send("restore", backup)
    assert "Added 2 encounters. 1 was already here." in tab.page.text
    assert navigation.CUT_SHORT not in Tab(tab.storage).page.text


def test_a_store_that_fills_during_a_restore_says_how_many_are_not_saved(backup):
    browser = Browser()
    tab = Tab(browser, sliced=True)
    go_on(tab, tab.post("restore", backup), "Restoring")
    browser.fill()
    assert tab.send("idle").unsaved
    assert "Added 3 encounters. 2 could not be saved" in tab.page.text
    assert len(names(tab)) == 3


def test_a_merge_takes_in_what_another_tab_writes_meanwhile():
    here = Tab(sliced=True)
    open_salt_road(here)
    at, away = here.frame.fragment, Tab()
    away.send("restore", here.send("export").download.text.encode())
    away.send("receive")
    away.send("delete-scene?scene=tower")
    here.send("restore", away.send("export").download.text.encode())
    assert here.post("receive").progress
    for _ in range(2):  # by now it has read the campaign and merged it
        assert CANCEL in here.post("idle").progress
    Tab(here.storage, at=at).send(do(SetHerbs(77)))
    here.send("idle")
    merged = Tab(here.storage, at=at).session.campaign
    assert (merged.table.herbs, len(merged.fights)) == (77, len(away.session.campaign.fights))
    here.send("undo")
    assert (here.session.encounter.herbs, len(here.session.campaign.fights)) == (77, 3)


def test_a_merge_that_brings_a_long_log_is_undone_and_redone_after_a_reload():
    here = Tab()
    open_salt_road(here)
    at, rng, game = here.frame.fragment, Random(0), here.session.game
    here.send(do(SetHerbs(77)))
    lines = [write_entry([Event(rng.randbytes(300).hex(), 0)]) for _ in range(200)]
    before = game.events()
    game.merge(game.campaign, [LogChunk(len(lines), pack("\n".join(lines)))])
    after, tab = game.events(), Tab(here.storage, at=at, sliced=True)
    assert tab.session.game.undo_label == game.undo_label != ""
    for action, events in (("undo", before), ("redo", after), ("undo", before)):
        assert tab.post(action).progress
        tab.send("idle")
        assert Tab(here.storage, at=at).session.game.events() == events
    assert not [key for key in here.storage if re.search(r":log:\d", key)]


def test_a_players_die_waits_for_the_work_and_then_counts():
    tab = LiveTab(sliced=True)
    tab.send("sample")
    phone = tab.go_live().join("a", "Brann")
    attack(tab)
    token, waiting = phone.tap("Dodge").token(6), tab.session.game.pending
    assert tab.post("back-up").progress
    assert tab.post("live", news={"phone": "a", "tap": token}).progress
    assert tab.send("idle").download
    assert tab.session.game.pending == waiting
    tab.send("idle")
    assert tab.session.game.pending != waiting


@pytest.mark.parametrize("tap", ["show?dialog=menu", "go?to=log&dialog=menu", "visit?at={menu}"])
def test_a_dialog_opens_though_leaving_the_roll_takes_up_an_interrupted_one(tap):
    tab = fight()
    menu = quote(f"{tab.frame.fragment}&dialog=menu")
    tab.send(VOLLEY.replace("&rolling_all=1", ""))
    tab.send(f"answer?key={quote(current(tab.session)[2].key)}&number=1")
    tab.send(do(Attack(GOBLIN)))
    assert tab.post(tap.format(menu=menu)).progress
    tab.send("idle")
    assert tab.session.route.dialog == "menu"
    assert isinstance(tab.session.game.pending.command, Volley)


@pytest.mark.parametrize("tap", [VOLLEY, "show?dialog=share"])
def test_a_lock_from_another_tab_takes_hold_after_the_work_and_nothing_is_read_out(tap):
    tab = fight()
    assert tab.post(tap).progress
    Tab(tab.storage).send("lock")
    frames = [tab.post("refresh")]
    while frames[-1].busy:
        frames.append(tab.post("idle"))
    assert tab.frame.fragment.startswith("#/players")
    assert not any(frame.announcement for frame in frames)


def test_work_on_a_players_screen_cannot_be_cancelled_into_the_gms():
    tab = Tab()
    open_salt_road(tab)
    tv = Tab(tab.storage, at="#/start", sliced=True)
    frame = tv.post(f"begin?at={quote(f'#/tv?game={tab.session.game.id}')}")
    assert frame.progress
    assert not Page(frame.progress).controls
    assert tv.send(CANCEL).fragment.startswith("#/tv")


def test_news_that_waited_for_the_work_does_not_bring_back_an_old_layout():
    tab = fight()
    tab.post(VOLLEY)
    tab.post("refresh?update=1", panes=1)
    while tab.post("idle", panes=3).busy:
        pass
    assert tab.session.panes == 3
