"""Storage that fails, records that break, two tabs, backups and the library."""

import json

from playwright.sync_api import expect

from tests.browser.gm import GM

FILL = """() => {
    for (let size = 1 << 20, n = 0; size; n++) {
        try { localStorage.setItem(`ballast ${n}`, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""
EMPTY = "for (const key in localStorage) if (/^ballast/.test(key)) delete localStorage[key]"
HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def records(gm):
    return {key: text for key, text in gm.stored().items() if key.endswith(":save")}


def test_a_full_store_says_so_keeps_the_old_save_and_still_exports(gm, open_page):
    gm.sample().page.wait_for_function("() => localStorage['rip-table:screen']?.includes('Brann')")
    saved = records(gm)
    gm.page.evaluate("localStorage.removeItem('rip-table:screen')")
    gm.page.evaluate(FILL)
    gm.cripple("Goblin 1").told("Crippled torso")
    expect(gm.alert).to_contain_text("Not saved")
    assert saved
    assert records(gm) == saved
    assert "crippled" in gm.download("Export").path().read_text()
    assert gm.tap("Next turn").acting() == "Odo"

    gm.page.evaluate(EMPTY)
    expect(gm.tap("Next turn").alert).to_have_count(0)
    assert gm.reload().shows("Crippled torso").acting() == "Wren"


def test_a_page_that_is_hidden_tries_once_more_to_save(gm):
    gm.sample().page.wait_for_function("() => localStorage['rip-table:screen']?.includes('Brann')")
    gm.page.evaluate("localStorage.removeItem('rip-table:screen')")
    gm.page.evaluate(FILL)
    gm.cripple("Goblin 1").shows("Not saved").page.evaluate(EMPTY)
    assert "crippled" not in str(records(gm))
    gm.page.evaluate(HIDE)
    expect(gm.alert).to_have_count(0)
    assert "crippled" in str(records(gm))


def test_a_blocked_store_says_why_and_play_goes_on(new_context, open_page):
    context = new_context()
    context.add_init_script(
        """Object.defineProperty(window, "localStorage", {
            get() { throw new DOMException("Access is denied", "SecurityError"); } });"""
    )
    gm = GM(open_page(context=context))
    expect(gm.alert).to_contain_text("block")
    gm.sample().cripple("Goblin 1").shows("Not saved", "Crippled torso")
    gm.tap("Share", "Player view").page.go_back()
    gm.shows("press and hold")


def test_a_cut_record_offers_the_last_good_copy_and_overwrites_nothing(gm):
    gm.sample().cripple("Goblin 1").tap("Next turn")
    [(key, text)] = records(gm).items()
    cut = text[: len(text) // 2]
    gm.page.evaluate("([key, cut]) => localStorage.setItem(key, cut)", [key, cut])
    expect(gm.reload().alert).to_be_visible()
    assert gm.download("Download the record").path().read_text() == cut
    gm.tap("Open the last good copy").shows("Crippled torso", within=gm.row("Goblin 1"))
    assert gm.stored()[key] == cut


def test_two_tabs_lose_neither_edit(gm, open_page):
    gm.sample()
    other = GM(open_page(context=gm.page.context))
    gm.add("First")
    other.add("Second")
    gm.shows("First", "Second", within=gm.order).target("Goblin 1").tap(5)
    other.shows("A roll is half done")
    gm.tap(6).told("parries")
    other.told("parries")


def test_encounters_can_be_found_copied_restarted_and_deleted_with_undo(gm):
    gm.sample().cripple("Goblin 1")
    for name in ("Bridge", "Cave", "Docks", "Elm"):
        gm.leave().new_encounter(name)
    gm.leave().fill(Find_an_encounter_or_creature="SHAMAN")
    expect(gm.encounters).to_have_count(1)
    gm.tap("More for Ambush at the ford", "Make a copy", "More for Ambush at the ford", "Delete")
    expect(gm.encounters).to_have_count(1)
    gm.tap("Undo", "More for Ambush at the ford (copy)", "Restart…")
    assert "Crippled" not in gm.order.inner_text()
    gm.tap("Menu", "Campaigns and encounters", "Ambush at the ford Round…").shows("Crippled torso")


def test_a_backup_merges_into_another_device_without_doubling(gm, open_page, tmp_path):
    gm.sample().cripple("Goblin 1").open("Brann").tap("Keep in library", "Log")
    assert "Crippled torso" in gm.download("Export the log as text").path().read_text()
    gm.tap("Menu", "Backup").shows("Space in use")
    backup = tmp_path / "backup.json"
    gm.download("Back up everything").save_as(backup)
    assert json.loads(backup.read_text())

    other = GM(open_page()).new_encounter("Mine").tap("Menu", "Backup")
    other.field("Open a file").set_input_files(backup)
    other.shows("Added 1 encounter", "Mine").tap("Backup…")
    other.field("Open a file").set_input_files(backup)
    other.shows("already here").tap("Library…").shows("Brann", "Troll")


def test_a_deeply_nested_file_is_refused_and_python_lives(gm):
    upload = {"name": "deep.json", "mimeType": "application/json", "buffer": b"[" * 100_000}
    gm.tap("Backup…").field("Open a file").set_input_files(upload)
    expect(gm.alert).to_contain_text("32")
    gm.tap("Back to the start").sample().shows("Brann")


def test_a_backup_is_asked_for_when_it_is_overdue(gm):
    gm.sample().leave()
    expect(gm.button("Back up now")).to_have_count(0)
    gm.page.add_init_script("{ const now = Date.now; Date.now = () => now() + 8 * 864e5; }")
    gm.reload().download("Back up now")
    expect(gm.button("Back up now")).to_have_count(0)


def test_the_library_keeps_gear_for_any_encounter(gm):
    gm.sample().tap("Menu", "Library")
    gm.tap("Weapons", "New weapon").fill(Weapon="Moonblade").tap("Save")
    gm.tap(
        "Delete Moonblade", "Take it back", "Back to the fight", "Menu", "Campaigns and encounters"
    )
    gm.new_encounter("Later")
    gm.tap("Add creature", "Full sheet").fill(
        Start_from_the_library="Wolf", Add_weapon="Moonblade", Count=2
    )
    assert gm.tap("Add").names() == ["Wolf 1", "Wolf 2"]
    gm.open("Wolf 2").shows("Moonblade")
