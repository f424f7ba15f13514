"""The commonest jobs take few taps. Those of a single attack are counted in test_fight.py."""

from playwright.sync_api import expect

ADD_CONDITION = "Add a condition or circumstance"


def test_conditions_a_volley_and_morale(gm):
    assert gm.sample().counting().tap(ADD_CONDITION, "Dark…").taps == 2
    gm.shows("Dark", within=gm.page.get_by_role("group", name="Circumstances"))
    assert gm.counting().tap(ADD_CONDITION, "Isa", "Prone…").taps == 3
    gm.shows("Prone", within=gm.row("Isa"))

    gm.tap(*["Next turn"] * 4).counting().tap("Volley", "Roll it all")
    assert gm.taps <= 4
    gm.settle().told("Brann", "Isa", "Odo", "Wren").tap("Undo")

    for name in ("Goblin 1", "Goblin 2"):
        gm.open(name).tap("Set state", "Dead", "Fight")
    gm.shows("Goblins waver").tap("Test morale")
    expect(gm.dialog).to_have_count(0)
    expect(gm.button("Test morale")).to_have_count(0)
    gm.told("Goblin")


def test_a_party_or_a_fights_foes_take_one_paste(gm):
    gm.new_encounter("Ford").counting().tap("Add creature")
    gm.fill(Creatures="Ada: party, melee 2, sword\nBo: party, ranged 1, long bow\n6 orcs\ntroll")
    assert gm.tap("Add 9 creatures").taps == 2
    assert len(gm.names()) == 9


def test_into_a_scenes_fight_and_back_to_the_campaign_with_the_party_in_care(gm):
    gm.open_salt_road()
    assert gm.counting().tap("The toll tower…", "Play this scene", "Start the fight").taps == 3
    gm.give_turn("Sergeant Maul").target("Isa").lands().tap("Left arm…", "Crippled").settle()

    gm.counting().tap("Menu", "End the fight", "Look after the party")
    taps = gm.taps
    assert taps + gm.settle().counting().tap("Move on").taps == 4
    gm.shows("Tended by Odo")
    expect(gm.page.get_by_role("list", name="Scenes")).to_be_visible()
