"""Setting up and playing a RIP fight on a phone."""

from playwright.sync_api import expect

from tests.browser.gm import GM

ODD_NAMES = ("Väinö", "李", "سيف", "🐉", "A&B <x> #%+")


def test_a_whole_fight_from_the_forms_to_the_end_and_back_to_the_start(gm):
    gm.new_encounter("Cellar")
    empty = gm.screen()
    gm.add("Ada", "More: melee", party=True, Add_armour="Chain")
    gm.add("Goblin", Count=3)
    assert gm.names() == ["Ada", "Goblin 1", "Goblin 2", "Goblin 3"]

    gm.target("Goblin 1").tap(2).told("Ada misses Goblin 1")
    assert (gm.taps, gm.acting()) == (2, "Goblin 1")
    gm.target("Ada").tap(4, 4).told("Ada parries Goblin 1")
    assert (gm.taps, gm.acting()) == (3, "Goblin 2")
    gm.tap("Next turn", "Next turn").shows("Round 2")

    gm.target("Goblin 2").tap(5)
    halfway = gm.screen()
    assert gm.reload().screen() == halfway
    gm.tap(1, "Left leg…", 2).told("Ada hits Goblin 2: Crippled left leg", "Goblin 2 is down")
    assert (gm.taps, gm.acting()) == (5, "Goblin 1")

    gm.target("Ada").tap("Roll it all")
    assert gm.taps == 2
    gm.settle().told("Goblin 1")
    while not gm.button("End the fight").count():
        if acting := gm.acting():
            gm.target(gm.standing()[0] if acting == "Ada" else "Ada").settle()
        else:
            gm.tap("Next turn")
    gm.tap("End the fight").shows("The fight is over")

    end = gm.reload().screen()
    while gm.button("Undo").is_enabled():
        gm.tap("Undo")
    assert gm.tap("Fight").screen() == empty
    gm.tap("Party").reload()
    while gm.button("Redo").is_enabled():
        gm.tap("Redo")
    assert gm.screen() == end


def test_closing_the_tab_after_a_wound_or_in_mid_attack_loses_nothing(gm, open_page):
    def reopened(closing):
        seen, context = closing.screen(), closing.page.context
        closing.page.close()
        again = GM(open_page(context=context))
        assert again.screen() == seen
        return again

    gm.sample().target("Goblin 1").tap(6, 1, "Torso…", 3)
    gm = reopened(gm).target("Goblin 2").tap("Long range −1", 4)
    gm = reopened(gm).shows("Needs 6")
    assert gm.dice(gm.dialog) == ["Attack 4"]


def test_table_dice_are_used_once_each_and_cancelling_changes_nothing(gm):
    before = gm.sample().unfold().screen()
    gm.target("Goblin 1").tap(5, 2, "Vitals…", "Cancel")
    assert gm.screen() == before
    gm.target("Goblin 1").tap(5, 2, "Take back the last die", 3, "Left arm…", 1)
    assert gm.told("Crippled left arm").dice(gm.result)[:3] == ["Attack 5", "Parry 3", "Wound 1"]
    assert "Place left arm" in gm.tap("Why").dice(gm.dialog)


def test_back_closes_a_sheet_and_keeps_what_was_entered(gm):
    gm.sample().target("Goblin 1").tap(5)
    gm.page.go_back()
    expect(gm.dialog).to_have_count(0)
    assert gm.tap("Resume").dice(gm.dialog) == ["Attack 5"]
    gm.tap(6).told("parries")
    gm.tap("Add creature").fill(Creatures="Half-typed")
    gm.page.go_back()
    expect(gm.dialog).to_have_count(0)
    expect(gm.tap("Add creature").field("Creatures")).to_have_value("Half-typed")
    expect(gm.reload().field("Creatures")).to_have_value("Half-typed")


def test_back_leaves_a_screen_in_one_press_however_many_sheets_were_used(gm):
    gm.sample()
    for _ in range(3):
        gm.tap("Other action", "Move…")
    gm.page.go_back()
    gm.shows("Campaigns and encounters")


def test_a_result_can_be_explained_and_changed(gm):
    gm.sample().target("Goblin 1").tap(5, 2, "Torso…", 1, "Why")
    gm.shows("d3 rolled 1", "book", "source", "house", within=gm.dialog)
    gm.tap("Change", "Parry: 2…", 5).told("Goblin 1 parries Brann")
    assert "Crippled" not in gm.row("Goblin 1").inner_text()
    gm.tap("A very strong blow: let some through", "Head…", "Blasted").told("Blasted head", "dead")
    gm.tap("Undo", "Undo").told("Crippled torso")
    gm.tap("Why", "Attack: highest of 2…").shows("An attack tests the weapon")


def test_chips_change_the_pool_and_one_off_ones_clear(gm):
    gm.sample().open_figure("Brann").tap("Left arm", "Save", "Fight").target("Goblin 1")
    gm.shows("Roll one die").tap("Wounded −1").shows("Roll 2 dice, keep the highest")
    gm.tap("Poor position −1", "Unfamiliar −1").shows("Roll 2 dice, keep the lowest")
    gm.tap(1).give_turn("Brann").target("Goblin 1").shows("Roll one die")


def test_newcomers_in_round_two_keep_the_order_and_nobody_acts_twice(gm):
    gm.new_encounter("Ford").add("A").add("B").add("C").tap(*["Next turn"] * 4)
    for name, before in (("Early", "Before A"), ("Late", "Before C")):
        gm.tap("Add creature", "Full sheet").page.get_by_text("Attributes, notes and more").click()
        gm.fill(Name=name, Place_in_the_order=before).tap("Add")
    assert gm.names() == ["Early", "A", "B", "Late", "C"]
    turns = [gm.acting()] + [gm.tap("Next turn").acting() for _ in range(4)]
    assert turns == ["B", "Late", "C", "Early", "A"]


def test_killing_or_removing_whoever_is_acting_passes_the_turn(gm):
    gm.new_encounter("Pit").add("A").add("B").add("C").add("D")
    gm.open("A").tap("Set state", "Dead", "Fight")
    assert gm.acting() == "B"
    gm.tap("Next turn", "Next turn").open("D").tap("Remove").shows("Round 2")
    assert gm.acting() == "B"
    gm.open("B").tap("Remove").open("C").tap("Set state", "Dead", "Fight")
    gm.shows("Round 2", "Nobody can act")


def test_postponing_holding_and_reordering(gm):
    gm.new_encounter("Hall").add("A").add("B").add("C").add("D", party=True)
    gm.tap("Other action", "Go after…", "C", "Hold", "Next turn", "Next turn", "Step in")
    assert (gm.names(), gm.acting()) == (["C", "A", "B", "D"], "B")
    gm.tap("Next turn", "Next turn").shows("Round 2")
    gm.tap("Menu", "Change the order", "Party first", "Move B up")
    handle = gm.dialog.locator("[data-drag]")
    handle.first.drag_to(handle.last, target_position={"x": 20, "y": 40})
    assert (gm.tap("Done").names(), gm.acting()) == (["C", "B", "A", "D"], "C")


def test_labels_stay_unique_and_odd_names_survive_save_file_and_link(gm, open_page, tmp_path):
    gm.new_encounter("<b>{{ 7*7 }}</b>").add("Orc ×3").open("Orc 2").tap("Remove").add("Orc")
    for name in ODD_NAMES:
        gm.add(name)
    names = ["Orc 1", "Orc 3", "Orc 4", *ODD_NAMES]
    assert gm.reload().shows("<b>{{ 7*7 }}</b>").names() == names
    assert GM(open_page(gm.link())).tap("Open encounter").names() == names
    gm.tap("Share").download("Save file").save_as(tmp_path / "fight.json")
    other = GM(open_page()).tap("Backup…")
    other.field("Open a file").set_input_files(tmp_path / "fight.json")
    assert other.tap("<b>{{ 7*7 }}</b>…").names() == names


def test_home_made_gear_and_a_slip_in_the_form(gm):
    gm.new_encounter("Forge").add("Dummy").tap("Add creature", "Full sheet", "Remove Sword")
    gm.fill(Name="Smith", Add_weapon="Home-made…").fill(Weapon="Sledge", Damage="lots").tap("Add")
    expect(gm.alert).to_have_text("Must be a whole number.")
    expect(gm.field("Damage")).to_be_focused()
    gm.fill(Damage=" 6 ").tap("Add", "Next turn").target("Dummy").lands().tap("Torso…", 1)
    gm.told("Smith hits Dummy: Disabled torso")


def test_an_input_method_keeps_the_focus_and_the_text(gm):
    gm.sample().tap("Add creature")
    keyboard = gm.page.context.new_cdp_session(gm.page)
    keyboard.send("Input.imeSetComposition", {"text": "り", "selectionStart": 1, "selectionEnd": 1})
    gm.page.set_viewport_size({"width": 820, "height": 740})  # makes Python redraw
    gm.shows("Log, newest first")
    keyboard.send("Input.insertText", {"text": "李"})
    expect(gm.field("Creatures")).to_be_focused()
    expect(gm.field("Creatures")).to_have_value("李")


def test_a_whole_fight_by_keyboard_keeps_the_focus_and_announces_results(gm):
    page, keys = gm.page, gm.page.keyboard

    def reach(name):
        for _ in range(60):
            keys.press("Tab")
            if page.locator("button:focus").and_(gm.buttons(f"{name}…")).count():
                return keys.press("Enter")
        raise AssertionError(f"Tab never reaches {name}")

    def press(*names):
        for name in names:
            keys.press(name)
            page.wait_for_function("() => document.activeElement.closest('#app :not([inert] *)')")

    reach("New encounter")
    press("Enter")
    for line in ("Ada: party, melee 1, sword", "Orc: custom, extra, melee 1, sword"):
        reach("Add creature")
        keys.type(line)
        press("Control+Enter")
    reach("Orc")
    press("Escape")
    expect(gm.row("Orc").get_by_role("button").first).to_be_focused()
    press("Enter", "2")
    expect(page.get_by_role("status")).to_contain_text("Ada misses Orc.")
    press("Enter")
    assert gm.acting() == "Ada"
    reach("Orc")
    press("5", "Control+z", "6", "1")
    reach("Torso")
    press("3")
    expect(page.get_by_role("status")).to_contain_text("Ada hits Orc: Crippled torso.")
    reach("End the fight")
    gm.shows("Fight over")


def test_the_dice_screen_needs_no_encounter(gm):
    gm.tap("Dice…").fill(Level="Attribute −1").shows("Lowest of 2, for 4+", "25%")
    gm.tap(3).shows("3 Failure").tap("Opposed").fill(Level="Skill 3", Against="Skill 2")
    gm.shows("Highest of 2").tap(5).shows("5 Success").tap("Typed dice")
    for text, read_as in (("2D6 kl1", "2d6kl1"), ("d%", "d100"), ("4d1 + 3", "4d1+3")):
        gm.fill(Dice_to_roll=text).tap("Roll").shows(f"{read_as} averages")
    expect(gm.page.get_by_role("status")).to_contain_text("4d1+3: 7")
    gm.fill(Dice_to_roll="101d6").tap("Roll")
    expect(gm.alert).to_contain_text("100 at most")
