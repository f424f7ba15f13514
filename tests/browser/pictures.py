"""Retakes the pictures in the docs: python -m tests.browser.pictures"""

import io
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import PHONE, Host, chromium_path, wait_ready
from tests.browser.gm import GM
from tests.browser.live_table import Player, Relay, go_live
from tests.site.building import build

FOLDER = Path(__file__).parents[2] / "docs/pictures"
SCALE, GAP = 1.5, 24
LARGE_PHONE = {"width": 412, "height": 915}
BRIDGE = "The bridge over nothing"
ADVENTURE = """## The ferry
> A bell hangs from a post. The far bank is lost in fog.

- When: dusk
- Zones: jetty, ferry, reeds
- 3 bandits: at reeds, hidden
- Test: Ripples: awareness
- Treasure: 20 silver"""


def shot(gm):
    gm.page.mouse.move(0, 0)
    return Image.open(io.BytesIO(gm.page.screenshot(animations="disabled")))


def save(name, *shots):
    width, height = shots[0].size
    strip = Image.new("RGB", ((width + GAP) * len(shots) + GAP, height + 2 * GAP), "#0b0a09")
    for at, picture in enumerate(shots):
        strip.paste(picture, (GAP + at * (width + GAP), GAP))
    strip.save(FOLDER / f"{name}.webp", lossless=True)


def graded(gm):
    expect(gm.page.locator("main > :not(.inactive) [aria-busy]")).to_have_count(0, timeout=120_000)
    return gm


def take_evening(gm, phone, relay):
    for each in (gm, phone):
        each.page.set_viewport_size(LARGE_PHONE)
    phone.page.goto(go_live(gm.tap("Try a sample campaign"), relay.address))
    phone.pick("Hilda")
    scenes = shot(graded(gm.tap("Close").shows(BRIDGE)))
    scene = shot(gm.tap(f"{BRIDGE}…", "Play this scene").settle().shows("Talk her round"))

    gm.tap("Start the fight").give_turn("Sergeant Brack")
    gm.target("Mira").lands().tap("Right leg…", "Damaged").settle()
    phone.shows("Your turn, Hilda").ready()
    fight = shot(gm)
    phone.page.get_by_role("list", name="Targets").get_by_role("button").first.click()
    turn = shot(phone.shows("Roll for me").ready())

    gm.open("Sergeant Brack").tap("Set state", "Surrendered")
    save("evening", scenes, scene, fight, turn, shot(gm.tap("Menu", "End the fight")))


def take_preparing(gm):
    gm.tap("Try a sample campaign", f"{BRIDGE}…").shows("If it comes to a fight")
    scene = shot(graded(gm))
    gm.tap("Add creature").fill(Creatures="6 orcs\nUgluz: melee 3, great axe, chain\n2 wolves")
    adding = shot(gm.shows("Add 9 creatures"))
    gm.tap("Close").page.go_back()
    gm.tap("Write").fill(Adventure=ADVENTURE).shows("Add 1 scene")
    save("preparing", scene, adding, shot(graded(gm)))


def take_fights(gm):
    gm.sample().roll_everything_by_hand()
    gm.target("Goblin 1").tap(5, 2, "Left leg…", 2, 4).target("Goblin 2").tap(2)
    gm.tap("Hold", "Fire bolt", "Begin casting")
    gm.target("Odo").tap(5, 2, "Torso…", 3, 3)
    gm.target("Brann").tap(6, 3, "Right arm…", 1, 6)
    fight = shot(gm)
    attack = shot(gm.target("Isa"))
    save("fight", fight, attack, shot(gm.tap(5, 1)))
    gm.tap("Cancel").page.set_viewport_size({"width": 1180, "height": 720})
    save("tablet", shot(gm.shows("Log, newest first")))
    gm.page.set_viewport_size(PHONE)

    gm.open("Odo").tap("Harm", "Poison or disease…", "Afflict", 0)
    save("aftermath", shot(gm), shot(gm.tap("Menu", "End the fight")), shot(gm.tap("Time")))

    gm.leave().sample("Standard damage")
    standard = shot(gm.target("Barrow wight").lands().tap(11).open("Barrow wight"))
    gm.leave().sample("Progressive damage").give_turn("Smuggler 1")
    progressive = shot(gm.target("Okafor").lands().tap("Left leg…", 14).open("Okafor"))
    gm.leave().sample("Basic damage").tap("Forecast")
    gm.button("Run more").wait_for(timeout=120_000)
    save("more", standard, progressive, shot(gm))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        host = Host(build(Path(site)))
        with (
            host.in_background(),
            Relay() as relay,
            playwright.chromium.launch(executable_path=chromium_path()) as browser,
        ):

            def new_page():
                return browser.new_page(
                    viewport=PHONE, color_scheme="dark", device_scale_factor=SCALE
                )

            @contextmanager
            def new_gm():
                with new_page() as page:
                    page.goto(host.url)
                    yield GM(wait_ready(page))

            with new_gm() as gm:
                take_evening(gm, Player(new_page()), relay)
            for take in (take_preparing, take_fights):
                with new_gm() as gm:
                    take(gm)
