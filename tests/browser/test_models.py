"""Each WikiRPS model from the first hit to full recovery, and the house rules."""

from playwright.sync_api import expect


def skip_days(gm, days):
    return gm.tap("Time", "Any span…").fill(How_many=days).tap("Skip")


def type_amount(gm, kind, amount):
    gm.dialog.get_by_text("Type the").click()
    return gm.set({"What the figure is": kind, "Figure": amount}).tap("Use")


def test_basic(gm):
    gm.sample("Basic damage").target("Toll-keeper").tap(5, 2, 9).told("Net 7", "hurt")
    assert gm.taps == 4
    type_amount(gm.target("Toll-keeper").lands(), "Net", 19).told("dying")
    gm.tap("Time").shows("Toll-keeper dies", "in 4 minutes")
    gm.open("Toll-keeper").shows("Vitality 20", "Injury 26").tap("Stabilise")
    gm.set({"Let the time pass now": True}).tap("Start", 4).told("stabilised")
    gm.tap("Tend", "Tend").shows("whole in 13 days")
    skip_days(gm, 13).told("Toll-keeper is fully healed")


def test_standard(gm):
    gm.sample("Standard damage").target("Skeleton 1").fill(Weapon="Sword, pierce").tap(5, 2, 7)
    gm.told("Net 3").give_turn("Barrow wight").target("Marek").lands()
    type_amount(gm, "Gross", 50).told("overwhelmed")
    gm.open("Ysolde").tap("Harm", "Gas", "Deal harm", 10).told("health")
    gm.shows("Wounded: −1 die to every roll")
    skip_days(gm, 20).told("Marek is fully healed", "Ysolde is fully healed")


def test_progressive(gm):
    gm.sample("Progressive damage").target("Smuggler 1").tap(5, 2, "Torso…", 14).told("in shock")
    assert gm.taps == 5
    gm.give_turn("Smuggler 1").target("Okafor")
    expect(gm.alert).to_contain_text("no offensive move")
    gm.lands().tap("Torso…", 4).told("armour").open("Okafor").shows("120%")
    gm.open("Smuggler 1").shows("Depleted in 3 minutes").tap("Time", "An hour").told("critical")

    gm.open("Smuggler 1").tap("Stabilise").fill(Skill="Emergency Medicine")
    gm.set({"Bonus, if not +18": 40, "Let the time pass now": True}).shows("CR 24 · 100%")
    gm.tap("Start", 1).told("stabilised")
    skip_days(gm, 7).tap("Handicap").told("90%").open("Smuggler 1").shows("Standing", "90%")


def test_the_dead_can_be_recovered_in_time(gm):
    gm.sample("Progressive damage").open_figure("Doc Reyes").tap("Head…").fill(Points_left="−3")
    gm.tap("Save", "Dead").shows("Recoverable").tap("Recover")
    gm.fill(Healer="Done, on the GM’s word").tap("Start").shows("Critical")


def test_changing_the_model_warns_and_can_be_undone(gm):
    gm.sample().target("Goblin 1").lands().tap("Torso…", 3, "Menu", "House rules")
    gm.tap("Damage model…")
    expect(gm.alert).to_contain_text("wipes every wound")
    gm.tap("Basic damage…", "Back to the fight")
    assert "Crippled" not in gm.row("Goblin 1").inner_text()
    gm.tap("Undo").shows("Crippled torso", within=gm.row("Goblin 1"))


def test_a_house_rule_moves_play_and_odds_and_travels(gm, open_page):
    gm.sample().target("Goblin 1").lands().tap("Left arm…", 1).told("Crippled")
    gm.tap("Menu", "House rules", "Most argued over").fill(Extras_go_down_at="Blasted")
    gm.shows("Usually Crippled").tap("Back", "RIP wounds 1 changed")
    gm.fill(Dice_for_the_bleed="2q").page.keyboard.press("Tab")
    expect(gm.alert).to_contain_text("Cannot read")
    gm.tap("Edit: Cutting table").set({"To, row 1": 1}).tap("Save")
    expect(gm.alert).to_contain_text("gap: no row covers 2")
    gm.set({"To, row 1": 2, "Severity, row 2": "Damaged"}).tap("Save", "Keep for new encounters")

    gm.tap("Back", "Back to the fight").shows("Down", "Crippled", within=gm.row("Goblin 1"))
    gm.give_turn("Brann").target("Goblin 2").shows("Damaged", within=gm.dialog)
    gm.lands().tap("Left arm…", 1).told("Damaged left arm")
    expect(open_page(gm.link()).locator("#app")).to_contain_text("Cutting table")
    gm.leave().new_encounter("Next").tap("Menu", "House rules")
    gm.tap("Most argued over 1 changed").shows("Changed").tap("Reset all")
    expect(gm.field("Extras go down at")).to_have_value("crippled")
    expect(gm.tap("Undo").field("Extras go down at")).to_have_value("blasted")


def test_the_rules_can_be_searched(gm):
    gm.tap("Rules…").fill(Search_the_rules=" NETHERWORLD ").shows("The soul")
    gm.fill(Search_the_rules="warhammer").shows("short spike")
    gm.fill(Search_the_rules="zzz").shows("No rule has those words")
