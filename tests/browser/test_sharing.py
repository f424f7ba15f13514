"""Links, QR codes, and what the players get to see."""

import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.gm import GM


def test_a_link_adds_a_copy_keeps_the_first_fight_and_never_doubles(gm, open_page):
    gm.sample().cripple("Goblin 1")
    link, fresh = gm.link(), gm.link("As set up")
    assert len(fresh.partition("#")[2]) <= 450

    other = GM(open_page()).new_encounter("Mine").add("Ada")
    for _ in range(2):
        other.page.goto(link)
        other.shows("Ambush at the ford", "10 creatures").tap("Open encounter")
        other.shows("Crippled torso", within=other.row("Goblin 1")).tap("Next turn")
    expect(other.leave().encounters).to_have_count(2)
    assert other.tap("Mine…").names() == ["Ada"]
    assert "Crippled" not in GM(open_page(fresh)).tap("Open encounter").screen()


def test_a_mangled_link_opens_and_a_cut_one_is_named(gm, open_page):
    link = gm.sample().link()
    other = GM(open_page(link[:-40]))
    expect(other.alert).to_contain_text("cut")
    wrapped = "\n  ".join(link[at : at + 60] for at in range(0, len(link), 60))
    other.tap("Paste a link").set({"Link, as it came": f"Here (<{wrapped}>)."}).tap("Preview")
    assert other.tap("Open encounter").names() == gm.names()


def test_the_qr_code_and_the_clipboard_hold_the_link(open_page):
    gm = GM(open_page(permissions=["clipboard-read", "clipboard-write"], device_scale_factor=2))
    link = gm.sample().link()
    picture = gm.tap("Share").page.get_by_role("img", name="QR code").screenshot()
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(picture))).text == link
    gm.tap("Copy").shows("Copied")
    assert gm.page.evaluate("navigator.clipboard.readText()") == link


def test_a_huge_fight_is_offered_as_a_file(gm):
    gm.new_encounter("Horde").tap("Add creature", "Full sheet").fill(Name="Orc")
    gm.page.get_by_text("Attributes, notes and more").click()
    gm.fill(Notes="".join(chr(0x4E00 + n * n % 20_000) for n in range(2_000))).tap("Add", "Share")
    gm.shows("a file is easiest", "Save file")
    expect(gm.page.get_by_role("img", name="QR code")).to_have_count(0)


def secretive(gm):
    gm.new_encounter("Crypt").add("Ada", party=True).add("Lurker").add("Orc").add("Bo", party=True)
    gm.open("Lurker").tap("Set state", "Hidden from players", "Close")
    gm.open("Ada").tap("Harm", "Poison or disease…").fill(Called="wolfsbane").tap(
        "Afflict", "Fight"
    )
    return gm


def test_a_second_window_follows_live_and_never_names_the_hidden(gm):
    secretive(gm).tap("Share")
    with gm.page.context.expect_page() as opened:
        gm.tap("Second window", "Close")
    tv = GM(opened.value)
    # The hidden one's turn looks like that of whoever is next.
    for acting in ("Ada", "Orc", "Orc", "Bo", "Ada"):
        expect(tv.order.locator("[aria-current] .name")).to_have_text([acting], timeout=60_000)
        assert tv.names() == ["Ada", "Orc", "Bo"]
        assert not re.search("lurker|wolfsbane", tv.page.content(), re.IGNORECASE)
        gm.tap("Next turn")
    gm.open("Lurker").tap("Set state", "Hidden from players")
    tv.shows("Lurker")


def test_the_handed_over_view_holds_until_the_gm_presses_and_holds(gm, open_page):
    players_link = secretive(gm).link("For players")
    gm.tap("Share", "Player view", "GM: press and hold to return")
    gm.page.go_back()
    gm.page.keyboard.press("Control+z")
    for view in (lambda: gm, gm.reload, lambda: GM(open_page(players_link))):
        viewer = view().shows("Unwell", "Orc")
        assert "lurker" not in viewer.page.content().lower()
        assert "wolfsbane" not in viewer.page.content().lower()
    gm.button("GM: press and hold to return").click(delay=1_600)
    gm.shows("Lurker", "Wolfsbane")


def test_the_screen_is_kept_awake_in_a_fight_only(new_context, open_page):
    context = new_context()
    context.add_init_script(
        """window.awake = 0;
        if (window.WakeLock) WakeLock.prototype.request =
            async () => (awake++, { release: () => awake-- });"""
    )
    gm = GM(open_page(context=context))
    for steps, awake in (((), 0), (("Try a sample fight",), 1), (("Menu", "End the fight"), 0)):
        gm.tap(*steps).page.wait_for_function("n => awake === n", arg=awake)
