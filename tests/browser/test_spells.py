"""A spell from the book to the battlefield, counting taps."""


def test_a_spell_is_taught_begun_and_aimed_within_its_taps(gm):
    gm.sample().counting().tap("Open Wren", "Teach a spell", "Dazzle…")
    assert gm.taps == 3
    gm.tap("Done").shows("Mana 10 of 10").tap("Fight", *["Next turn"] * 3)

    gm.counting().tap("Dazzle").shows("Goblin shaman could counter it").tap("Begin casting")
    assert gm.taps == 2
    gm.shows("Casting Dazzle", within=gm.row("Wren"))
    gm.tap("Let Goblin shaman counter", 1).told("fails to counter")
    gm.tap(*["Next turn"] * 6).shows("Dazzle is ready")

    gm.target("Goblin archer").shows("Works 50%", within=gm.dialog).tap("Table dice", 1)
    gm.told("Wren casts Dazzle", "Goblin archer is Blinded").shows("8 mana")
