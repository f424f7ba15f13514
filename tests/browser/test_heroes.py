"""Four heroes from an empty start, through a fight, its loot, a week's rest and an advance."""

import re

from playwright.sync_api import expect

from tests.browser.driving import PHONE

HEROES = {"Fighter": "Hilda", "Archer": "Tam", "Mage": "Mira", "Healer": "Bartholomew"}
LINES = """name => {
    const words = document.createRange();
    words.selectNodeContents(name);
    return words.getClientRects().length;
}"""


def test_four_new_heroes_fight_loot_rest_and_grow(gm):
    gm.counting().tap("New campaign", "Create")
    for calling, name in HEROES.items():
        expect(gm.tap(f"{calling}…").field("Name")).to_be_focused()
        gm.fill(Name=name).tap(f"Add {name}")
    party = gm.tap("Done").page.get_by_role("list", name="Party")
    expect(party.get_by_role("listitem")).to_contain_text(list(HEROES.values()))
    assert gm.taps + len(HEROES) <= 16  # with a tap in the box for each name

    gm.page.set_viewport_size({"width": 320, "height": 740})
    assert len({hero.bounding_box()["y"] for hero in party.get_by_role("listitem").all()}) == 1
    assert party.get_by_text("Bartholomew").evaluate(LINES) == 1
    gm.page.set_viewport_size(PHONE)

    gm.tap("Menu", "Start a fight", "Add creature")
    gm.fill(Creatures='Maul: bandit, staff, 40 silver, healing draught, item: "<i>eye</i>"')
    gm.tap("Add 1 creature").give_turn("Maul")
    gm.target("Tam").lands().tap("Left arm…", "Damaged").settle()
    gm.cripple("Maul").settle()

    gm.tap("Menu", "End the fight", "Give healing draught to Mira", "Take it all")
    gm.shows("40 silver", "<i>eye</i>").tap("Look after the party", "Rest until fit", "Rest 7 days")
    expect(party.get_by_text("Unhurt")).to_have_count(len(HEROES))
    gm.shows("Day 8").tap("Undo").shows("Day 1", "Damaged left arm").tap("Redo").shows("Day 8")

    gm.tap("Give points", "Give").counting().tap("Tam…", "Spend 1 point", "Stealth 1…")
    assert gm.told("Tam advances to stealth 1.").taps == 3
    gm.reload().tap("Party", "Journal…")
    gm.shows("Tam was hurt", "40 silver", "Hilda earned 1 point.", "Tam advanced to stealth 1.")

    pdf = gm.tap("Party", "Print sheets").page.pdf()
    assert len(re.findall(rb"/Type /Page\b", pdf)) == len(HEROES)
