"""Four players make heroes and fight from their phones, through a real Mosquitto on loopback."""

from playwright.sync_api import expect

from rip_core.dice import Answers
from rip_core.fight import apply, new_encounter
from rip_core.fight.commands import AddCreatures, SetZone, SetZones
from rip_core.rules import Sheet
from rip_core.rules.traits import Traits
from rip_core.saves import to_link
from tests.browser.gm import GM, RULINGS
from tests.browser.live_table import Player, go_live, until

PARTY = {"Hilda": "Fighter", "Tam": "Archer", "Mira": "Mage", "Oswin": "Healer"}
# A late tap does nothing, so this may be run at any time.
ROLL_IF_ASKED = "document.querySelector('#question .primary')?.click()"


def scarecrows():
    """Foes with bare hands that nothing hurts, so that the fight lasts whatever the dice."""
    encounter = new_encounter("The field")
    for command in (
        AddCreatures(Sheet("Scarecrow", traits=Traits(tough=20)), 2),
        SetZones(("Gate", "Furrows", "Hedge", "Barn")),
        SetZone((1, 2), "Barn"),
    ):
        encounter, _ = apply(encounter, command, Answers())
    return encounter


def make_hero(gm, phone, name):
    phone.is_live().tap(f"{PARTY[name]}…")
    phone.page.get_by_role("textbox", name="Your hero's name").fill(name)
    phone.tap("Join as…")
    gm.tap("Let in")
    expect(phone.page.locator("#pane-me h1")).to_have_text(name)


def take_turn(phone, name, number):
    """One action, as far as the phone takes it."""
    phone.shows(f"Your turn, {name}", f"Round {number}").ready()
    if (name, number) == ("Mira", 1):
        phone.tap("Fire bolt").tap("Begin casting")
    else:
        phone.page.get_by_role("list", name="Targets").get_by_role("button").first.click()
        dock = phone.page.get_by_role("region", name="Your turn")
        expect(dock).not_to_contain_text("What do you do?")
        dock.get_by_role("button").last.click()  # Roll for me, or else a run or loading
        expect(phone.page.locator("#turn [aria-pressed=true]")).to_have_count(0)
    phone.ready()


def play_foes(gm, phones):
    gm.tap("Play the foes’ turns")

    def settled():
        for phone in phones:
            phone.page.evaluate(ROLL_IF_ASKED)
        gm.tap(*(ruling for ruling in RULINGS if gm.button(ruling).count()))
        return not gm.dialog.count()

    until(settled, gm.page)


def test_four_phones_make_heroes_and_fight_three_rounds(relay, open_page, new_context, site_url):
    gm = GM(open_page(f"{site_url}#{to_link(scarecrows())}", live=True)).tap("Open encounter")
    link = go_live(gm, relay.address)
    gm.tap("Close")
    phones = {name: Player(new_context(live=True).new_page()) for name in PARTY}
    for name, phone in phones.items():
        phone.page.goto(link)
        make_hero(gm, phone, name)

    def moment():
        return gm.page.locator("#moment").get_attribute("data-moment")

    acted = set()
    for number in (1, 2, 3):
        if number == 2:
            phones["Hilda"].reload()
        if number == 3:
            relay.kill()
            phones["Tam"].warns("out of date")
            relay.start()
        while f"Round {number}" in gm.page.locator("#bar").inner_text():
            if (name := gm.acting()) in phones:
                before, taps = moment(), gm.taps
                take_turn(phones[name], name, number)
                until(lambda before=before: moment() != before, gm.page)
                assert (gm.taps, gm.dialog.count()) == (taps, 0)
                acted.add((name, number))
            else:
                for phone in phones.values():
                    phone.is_live()
                play_foes(gm, phones.values())

    assert {(name, 1) for name in PARTY} <= acted  # later a blow may cost any of them a turn
    assert {number for _, number in acted} == {1, 2, 3}
    gm.shows("Round 4").tap("Log").shows("Hilda moves to Furrows", "Mira starts casting Fire bolt")
    for phone in phones.values():
        phone.shows("Round 4")
