"""Four heroes against 14 bandits and their captain, in the dark, from surprise to rout."""

from contextlib import contextmanager

from playwright.sync_api import expect

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter
from rip_core.fight.commands import AddCreatures
from rip_core.rules import Armour, Sheet, default_rules
from rip_core.rules.sheet import Attribute, Skill
from rip_core.rules.terms import PLACES
from rip_core.saves import to_link
from tests.browser.gm import GM

HEROES = ("Brann", "Isa", "Odo", "Wren")


def ambush():
    """The app's dice are random, so this plate stops any arrow and these bandits are cowards."""
    weapon, plate = default_rules().weapon, Armour("Plate", PLACES, 20, 20, metal=True)
    hero = Sheet(
        "", "party", skills=(Skill("melee", 2),), weapons=(weapon("sword"),), armour=(plate,)
    )
    bandit = Sheet(
        "Bandit", extra=True, attributes=(Attribute("will", -10),), weapons=(weapon("short bow"),)
    )
    encounter = new_encounter("The toll road")
    for adding in (
        *(AddCreatures(hero._replace(name=name)) for name in HEROES),
        AddCreatures(bandit, 14),
        AddCreatures(Sheet("Captain", weapons=(weapon("sword"),))),
    ):
        encounter, _ = apply(encounter, adding, Answers())
    return encounter


@contextmanager
def within(gm, taps):
    gm.taps = 0
    yield
    assert gm.taps <= taps


def tap_row(gm, name):
    """Without opening any mob."""
    gm.order.get_by_role("listitem").filter(has_text=name).get_by_role("button").first.click()
    gm.taps += 1
    return gm


def from_surprise_to_rout(gm):
    with within(gm, 2):
        gm.tap("Add a condition or circumstance", "Dark…")
    with within(gm, 3):
        gm.tap("Add a condition or circumstance", "Foes", "Surprised…")

    # The surprised cannot defend, and lose their turns.
    with within(gm, 2):
        tap_row(gm, "Bandits").shows("Dark −1", "Surprised bars a defence").tap(1)
    gm.tap(*["Next turn"] * 3).told("14 bandits and Captain")
    gm.shows("Round 2", "Brann’s turn")
    gm.tap(*["Next turn"] * 4).shows("Bandits’ turn")

    with within(gm, 4):
        gm.tap("Volley").shows("14 attackers", "Dark −1", within=gm.dialog).tap("Roll it all")
    gm.told(*HEROES, "arrows").shows("Captain’s turn")

    # The same again, with enough dice that some arrows are on target, and the players rolling.
    gm.tap("Undo")
    with within(gm, 4):
        gm.tap("Volley", "Dark −1", "+ die", "Roll the attacks")
    gm.shows(", roll your ", "Waiting for ").reload()
    with within(gm, 14):
        while gm.button("No defence").count():
            gm.tap(6)
    gm.told(" parries ").tap("Why")
    expect(gm.dialog.get_by_role("list", name="By victim").get_by_role("listitem")).to_have_count(4)
    gm.tap("Close")

    # Brann's first die was really a 2, which still misses.
    gm.tap("Log")
    gm.button("Change", gm.page.get_by_role("listitem").filter(has_text="Brann misses")).click()
    gm.tap("Attack: 1…", 2).shows("Everything comes out as it did.").tap("Accept", "Fight")

    gm.tap("Next turn")
    with within(gm, 3):
        tap_row(gm, "Captain").tap(3, 6).told("Captain parries Brann")
    with within(gm, 2):
        tap_row(gm, "Bandits").tap("Roll it all")
    with within(gm, 5):
        tap_row(gm, "Captain").tap(6, 1, "Torso…", "Disabled").told("Captain: Disabled torso")
    with within(gm, 1):
        gm.tap("Test morale").told("breaks")
    gm.shows("Only one side is standing").tap("End the fight").shows("The fight is over")


def test_four_heroes_rout_fourteen_bandits_in_the_dark(open_page, site_url):
    from_surprise_to_rout(GM(open_page(f"{site_url}#{to_link(ambush())}")).tap("Open encounter"))
