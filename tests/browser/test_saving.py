"""A killed browser, unsaved play, tabs that write at once, and files on an iPhone."""

import json
import os
import re
import signal
from contextlib import suppress

from playwright.sync_api import expect

from tests.browser.gm import GM
from tests.browser.test_storage import FILL

JOURNALLED = """() => new Promise((done) => {
    indexedDB.open("rip-table-journal").onsuccess = ({ target }) =>
        (target.result.transaction("writes", "readwrite").oncomplete = done);
}).then(() => true)"""
JOURNAL_HANGS = """{
    const { open } = IDBFactory.prototype;
    IDBFactory.prototype.open = function (name, ...rest) {
        return name === "rip-table-journal" ? {} : open.call(this, name, ...rest);
    };
}"""
# Makes `journal` the connection that the page has last used.
WATCH_JOURNAL = """() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...given) {
        if (this.name === "rip-table-journal") window.journal = this;
        return transaction.apply(this, given);
    };
}"""
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148"
HOME_SCREEN = """
    Object.assign(window, { shared: [], refusals: [], persisted: 0 });
    navigator.standalone = true;
    HTMLAnchorElement.prototype.click = () => {};
    if (navigator.storage) navigator.storage.persist = async () => Boolean(++persisted);
    navigator.share = async ({ files: [file] }) => {
        if (refusals.length) throw new DOMException("", refusals.shift());
        shared.push([file.name, await file.text()]);
    };
"""
# Every slice is over at once, the next waits for `goOn`, and the tap's leave to share has run out.
HELD_UP = """() => {
    let now = performance.now();
    performance.now = () => (now += 100);
    Object.defineProperty(navigator, "userActivation", { value: { isActive: false } });
    const [{ postMessage }, held] = [MessagePort.prototype, []];
    MessagePort.prototype.postMessage = function () { held.push(this); };
    window.goOn = () => {
        Object.assign(MessagePort.prototype, { postMessage });
        for (const port of held) port.postMessage(0);
    };
}"""


def kill(context):
    found = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    # The browser's own process goes first, so that it cannot tidy up after the others.
    for process in sorted(found["processInfo"], key=lambda process: process["type"] != "browser"):
        with suppress(ProcessLookupError):
            os.kill(process["id"], signal.SIGKILL)


def test_a_killed_browser_loses_no_move_and_brings_back_nothing_deleted(
    new_context, open_page, tmp_path
):
    context = new_context(profile=tmp_path)
    GM(open_page(context=context)).new_encounter("Doomed").leave()
    context.close()

    context = new_context(profile=tmp_path)
    gm = GM(open_page(context=context)).tap("More for Doomed", "Delete").sample()
    acting = gm.tap(*["Next turn"] * 3).acting()
    gm.page.evaluate(JOURNALLED)
    kill(context)

    gm = GM(open_page(context=new_context(profile=tmp_path)))
    assert gm.acting() == acting == "Wren"
    assert gm.tap("Undo").acting() == "Odo"
    expect(gm.leave().encounters).to_have_text([re.compile("Ambush")])


def test_a_journal_that_never_opens_holds_up_neither_start_nor_saving(new_context, open_page):
    context = new_context()
    context.add_init_script(JOURNAL_HANGS)
    assert GM(open_page(context=context)).sample().tap("Next turn").reload().acting() == "Isa"


def test_a_journal_whose_connection_is_dropped_opens_again_and_catches_up(gm):
    gm.page.evaluate(WATCH_JOURNAL)
    gm.sample().page.wait_for_function("() => window.journal")
    gm.page.evaluate("(window.dropped = journal).close()")  # as in Safari, this fires no event
    gm.tap("Next turn").page.wait_for_function("() => journal !== dropped")
    newest = """() => new Promise((done) => {
        const all = journal.transaction("writes").objectStore("writes").getAll();
        all.onsuccess = () => done(all.result.find(({ key }) => key.endsWith(":save")));
    })"""
    write = gm.page.evaluate(newest)
    assert write["value"] == gm.page.evaluate("(key) => localStorage[key]", write["key"])


def test_unsaved_play_stops_an_update_and_asks_before_a_reload(gm):
    gm.sample().page.wait_for_function("() => localStorage['rip-table:screen']?.includes('Brann')")
    # These would give way to the new play, which would then be saved.
    gm.page.evaluate(
        "for (const k in localStorage) if (/screen|spare/.test(k)) delete localStorage[k]"
    )
    gm.page.evaluate(FILL)
    gm.add("Straggler" * 8).add("Laggard" * 8).shows("Not saved")
    gm.page.evaluate("""() => {
        window.updates = 0;
        ripBoot.update = () => updates++;
        dispatchEvent(new Event("rip:update"));
    }""")
    gm.tap("Update").shows("Not updated")
    assert gm.page.evaluate("updates") == 0
    with gm.page.expect_event("dialog") as asked:
        gm.page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()

    gm.page.evaluate("for (const k in localStorage) if (/^ballast/.test(k)) delete localStorage[k]")
    gm.tap("Update")
    assert gm.page.evaluate("updates") == 1
    gm.reload().shows("Straggler", "Laggard")


def test_two_tabs_that_tap_at_the_same_moment_lose_neither_move(gm, open_page):
    tabs = gm.sample(), GM(open_page(context=gm.page.context))
    tap_at = """([at, action]) => void setTimeout(() => {
        while (Date.now() < at);
        ripPage.send({ do: action });
        window.tapped = true;
    })"""
    at = gm.page.evaluate("Date.now() + 1000")
    for tab, name in zip(tabs, ("First", "Second"), strict=True):
        tab.page.evaluate(tap_at, [at, f"run?is=Rename&name={name}"])
    # A tab that heard of the other's move in time has made its own on top of it.
    both = """() => {
        const saves = Object.entries(localStorage).filter(([key]) => key.endsWith(":save"));
        const steps = saves.flatMap(([, text]) => JSON.parse(text.split("\\n")[2]).undo);
        return window.tapped && steps.length === 2;
    }"""
    for tab in tabs:
        tab.page.wait_for_function(both, polling=50)


def test_a_home_screen_app_shares_files_and_counts_only_a_backup_that_was_saved(
    new_context, open_page
):
    context = new_context(user_agent=IPHONE, has_touch=True)
    context.add_init_script(HOME_SCREEN)
    gm = GM(open_page(context=context))
    assert gm.page.evaluate("persisted") == 0
    gm.sample().tap("Share", "Save file", "Close", "Menu", "Backup")
    assert gm.page.evaluate("[shared[0][0], persisted]") == ["Ambush-at-the-ford.json", 1]

    gm.page.evaluate("refusals = ['NotAllowedError', 'AbortError']")
    for button in ("Back up everything", "Save it"):
        gm.tap(button).shows("The file was not saved")
        assert "rip-table:backed-up" not in gm.stored()
    gm.tap("Save it").shows("The backup is made")
    name, text = gm.page.evaluate("shared[1]")
    assert re.fullmatch(r"RIP-Table-backup-\d{4}-\d\d-\d\d-\d{4}\.json", name)
    assert len(json.loads(text)["encounters"]) == 1
    assert "rip-table:backed-up" in gm.stored()


def test_a_long_backup_shows_progress_can_be_cancelled_and_waits_for_a_tap(new_context, open_page):
    context = new_context(user_agent=IPHONE, has_touch=True)
    context.add_init_script(HOME_SCREEN)
    gm = GM(open_page(context=context)).sample().tap("Menu", "Backup")
    gm.page.evaluate(HELD_UP)
    bar, start = gm.page.get_by_role("progressbar", name="Making the backup"), "Back up everything"
    gm.button(start).click()
    expect(bar).to_be_visible()
    gm.page.keyboard.press("Escape")
    gm.shows("Nothing was changed")
    expect(gm.button(start)).to_be_focused()

    gm.button(start).click()
    expect(bar).to_be_visible()
    gm.page.evaluate("goOn()")
    gm.shows("The file is ready")
    assert gm.page.evaluate("shared") == []
    gm.tap("Save it").shows("The backup is made")
    assert len(json.loads(gm.page.evaluate("shared[0][1]"))["encounters"]) == 1
