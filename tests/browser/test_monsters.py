"""A pasted party meets a dragon, which takes its turn."""

from playwright.sync_api import expect

PASTE = """Dragon
Brann: party, strength +1, melee 2, sword, chain
Isa: party, ranged 2, long bow, leather
Odo: party, healing 2, staff, furr
Wren: party, melee 1, dagger"""


def test_a_party_and_a_dragon_are_one_paste_and_the_dragon_breathes(gm):
    gm.new_encounter("The kiln").tap("Add creature").fill(Creatures=PASTE).tap("Use fur")
    expect(gm.field("Creatures")).to_have_value(PASTE.replace("furr", "fur"))
    gm.dialog.get_by_role("radio", name="Deadly").check()
    gm.shows("Deadly, about", within=gm.dialog).tap("Add 5 creatures")
    assert gm.names() == ["Dragon", "Brann", "Isa", "Odo", "Wren"]

    gm.tap("Fire breath", "Brann", "Isa", "Odo", "Roll it all")
    assert gm.acting() != "Dragon"
    gm.open("Dragon").shows("Ready in").tap("Stat line")
    assert "weak spot: vitals" in gm.field("Stat line").input_value()
