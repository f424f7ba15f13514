"""Three longbowmen hold a ridge, and a swordsman has to cross a narrow bridge."""

import re

from playwright.sync_api import expect

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter
from rip_core.fight import commands as c
from rip_core.rules import Sheet
from rip_core.saves import to_link
from tests.browser.driving import PHONE
from tests.browser.gm import GM

ZONES = "road, near bank, bridge (narrow 1), far bank, ridge (in cover)"
LINES = "Hilda: party, melee 2, sword, chain\n3 longbowmen: bow 2, long bow, dagger, at ridge"


def zone(gm, name):
    return gm.button(f"{name}…", gm.page.get_by_role("group", name="Zones", exact=True))


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(gm, start, end):
    gm.page.mouse.move(*middle(zone(gm, start)))
    gm.page.mouse.down()
    gm.page.mouse.move(*middle(zone(gm, end)), steps=3)
    gm.page.mouse.up()


def chance_to_win(gm):
    gm.tap("Menu").button("Forecast", gm.dialog).click()
    gm.page.get_by_text(re.compile(r"^([3-9]\d\d|\d,\d+) fights$")).wait_for(timeout=120_000)
    percent = re.search(r"Party wins\D+(\d+)%", gm.screen())[1]
    gm.tap("Fight")
    return int(percent)


def chips_on(gm):
    modifiers = gm.page.get_by_role("group", name="Modifiers")
    return modifiers.get_by_role("button", pressed=True)


def test_longbowmen_shoot_while_a_swordsman_crosses_the_bridge(gm):
    gm.new_encounter("The toll bridge").tap("Menu", "Zones").fill(Zones=ZONES).tap("Use 5 zones")
    gm.tap("Add creature").fill(Creatures=LINES).tap("Add 4 creatures")
    bowmen = gm.order.get_by_role("listitem").filter(has_text="Longbowmen")
    gm.shows("4 zones away", within=bowmen)
    gm.page.set_viewport_size({"width": 1280, "height": 740})
    gm.shows("Log, newest first").page.set_viewport_size(PHONE)  # the strip must outlast this
    expect(gm.page.get_by_text("Log, newest first")).to_have_count(0)

    from_afar = chance_to_win(gm)
    drag(gm, "Road", "Ridge")
    expect(zone(gm, "Ridge")).to_have_accessible_name(re.compile("Hilda, 3 Longbowmen"))
    assert chance_to_win(gm) > from_afar + 30
    gm.tap("Undo")

    zone(gm, "Ridge").click()
    gm.told("Hilda runs to Bridge.").tap("One at a time")
    for number in (1, 2, 3):
        expect(chips_on(gm.target("Hilda"))).to_have_text(["Fast target −1"])
        gm.tap(1).told(f"Longbowman {number} misses Hilda")

    zone(gm, "Far bank").press("Enter")
    gm.told("Hilda runs to Far bank.").tap("Load", "Load", "Load")
    gm.shows("Move and strike", within=gm.row("Longbowman 1"))
    gm.target("Longbowman 1").tap(1).told("Hilda moves to Ridge.", "misses")
    expect(chips_on(gm.target("Hilda"))).to_have_text(["Target: In cover −1", "Poor position −1"])


def test_a_small_phone_cuts_no_distance_for_a_badge_and_no_wound_for_a_zone(open_page, site_url):
    fight = new_encounter("The gate")
    for command in (
        *(c.AddCreatures(Sheet(name, "party")) for name in ("Hilda", "Odo")),
        c.AddCreatures(Sheet("Reed stalker", "foes")),
        c.SetZones(("Yard", "Gate")),
        c.SetZone(("Reed stalker",), "Gate"),
        c.SetCondition(("Reed stalker",), "Prone"),
        c.SetWound("Odo", 0, "head", "crippled", 2),
        c.SetState("Odo", "down"),
    ):
        fight, _ = apply(fight, command, Answers())
    gm = GM(open_page(f"{site_url}#{to_link(fight)}")).tap("Open encounter")
    gm.shows("Prone", within=gm.row("Reed stalker")).shows("Bleeding 2", within=gm.row("Odo"))
    for words in ("Move and strike", "Crippled head"):
        assert gm.order.get_by_text(words).evaluate("it => it.scrollWidth <= it.clientWidth"), words
