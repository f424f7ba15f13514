"""Three evenings of one campaign, prepared on a laptop and played on a phone."""

import io

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.gm import GM

LAPTOP = {"width": 1440, "height": 900}


def fights(gm):
    return gm.tap("Party").page.get_by_role("list", name="Scenes")


def open_fight(gm, name):
    fights(gm)
    for fold in gm.page.locator("#played-scenes:not([open]) > summary").all():
        fold.click()
    gm.button(f"{name}…", within=gm.page.locator(".party-home .scenes")).click()
    return gm


def note(gm, fight, words):
    return open_fight(gm, fight).tap("Notes").fill(Notes=words).tap("Save", "Party")


def scanned(gm):
    """The addresses that a camera reads from Share's QR codes."""
    gm.tap("Share")
    if gm.button("Show it as…").count():
        gm.tap("Show it as…")
    gm.shows("Code 1 of")
    found = []
    while len(set(found)) == len(found):
        picture = gm.page.get_by_role("img", name="QR code").screenshot()
        found.append(zxingcpp.read_barcode(Image.open(io.BytesIO(picture))).text)
        gm.tap("Next code")
    gm.tap("Close")
    return found[:-1]


def send_file(sender, receiver, path):
    sender.tap("Share").download("Save file").save_as(path)
    sender.tap("Close")
    receiver.tap("Share").field("Open a file").set_input_files(path)
    return receiver.shows("Nothing has changed yet")


def journal(gm):
    gm.tap("Party", "Journal…")
    return gm.page.get_by_role("list", name="Journal").inner_text()


def test_three_evenings_on_two_devices(open_page, tmp_path):
    laptop, phone = GM(open_page(viewport=LAPTOP, device_scale_factor=2)), GM(open_page())

    # The first evening goes to the phone as QR codes, last first. Brann is badly hurt.
    laptop.open_salt_road().tap("Add a scene").fill(Name="The mill").tap("Create")
    laptop.add("Miller").tap("Party")
    first, *rest = scanned(laptop)
    for code in reversed(rest):
        phone.page.goto(code)
    phone.shows("Still missing: 1.").reload().page.goto(first)
    phone.shows("New to this device", "The mill").tap("Open campaign")
    open_fight(phone, "The mill").tap("Play this scene", "Start the fight").give_turn("Miller")
    phone.target("Brann").tap("It hits", "None", "Left leg…", "Crippled").settle()
    phone.tap("Menu", "End the fight", "Look after the party").settle().tap("Move on")

    # Meanwhile both have changed the same fight, and the laptop has a new one.
    note(phone, "The mill", "The wheel is broken")
    note(laptop, "The mill", "The miller has a brother")
    laptop.tap("Add a scene").fill(Name="The ferry").tap("Create").add("Ferryman").tap("Party")
    send_file(phone, laptop, tmp_path / "first.json").shows("Changed on both", "Brann (hurt)")
    laptop.tap("Merge").shows("Crippled", "The mill (other version)")
    laptop.tap("Undo")
    assert "Crippled" not in laptop.screen()
    laptop.tap("Redo", "Log").shows("Crippled left leg")
    open_fight(laptop, "The mill (other version)").shows("The wheel is broken")

    # The second evening goes by link. Isa dies, and the others rest for over a month.
    phone.page.goto(laptop.tap("Party").link())
    phone.shows("The ferry", "The miller has a brother").tap("Merge")
    open_fight(phone, "The ferry").tap("Play this scene", "Start the fight").give_turn("Ferryman")
    phone.target("Isa").tap("It hits", "None", "Neck…", "Blasted").settle().told("Isa is dead")
    phone.tap("Menu", "End the fight", "Move on", "Time", "Any span…")
    phone.fill(How_many=45).tap("Skip").settle()
    phone.shows("Day 46")

    # The laptop's table has moved too, and the one that was really played is the default.
    laptop.tap("Time", "An hour").settle()
    laptop.page.goto(phone.link())
    laptop.shows("Played further", "Isa: dead").tap("Merge").shows("Day 46")
    laptop.tap("See it").shows("Day 1,", within=laptop.dialog).tap("Discard")

    # The third evening is played on the laptop, while a note is written on the phone.
    open_fight(laptop, "The ferry").tap("Play this scene", "Start the fight")
    assert "Crippled" not in laptop.row("Brann").inner_text()
    laptop.shows("Dead", within=laptop.row("Isa")).tap("Menu", "End the fight", "Move on")
    note(phone, "The ferry", "He wants his fare")
    send_file(laptop, phone, tmp_path / "third.json").tap("Merge")
    send_file(phone, laptop, tmp_path / "back.json").tap("Merge")
    send_file(laptop, phone, tmp_path / "again.json").shows("already has all").tap("Merge")

    assert journal(phone.reload()) == journal(laptop.reload())
    for gm in (phone, laptop):
        gm.shows("Brann was hurt: crippled left leg", "Isa died", "Brann healed")
        expect(gm.tap("Party").page.locator(".party-home .scenes li")).to_have_count(6)
        open_fight(gm, "The ferry").shows("He wants his fare", "Played 2 times")
        gm.page.goto(gm.page.url.partition("#")[0] + "#/start")
        gm.shows("1 on this device")
