"""A pasted adventure, played to its recap with a phone live, and then by another GM's party."""

from playwright.sync_api import expect

from tests.browser.gm import GM
from tests.browser.live_table import Player, go_live
from tests.browser.test_evening import KEEP_EVERY_VIEW

ALOUD = "One lantern swings over <i>black</i> water."
ADVENTURE = f"""# The Drowned Bell

## The reeve's offer
> The reeve counts out ten coins.

She means to cheat them.

- Reeve Alda: others, will +1
- Test: Haggle: persuasion against Alda's will
- Treasure: 10 silver
- Takes: 2 hours

## The toll bridge
> {ALOUD}

Maul would rather be bribed than hurt.

- When: 23:00, dark
- Sergeant Maul: bandit, important
- Lurker: goblin, hidden
- Test: A bowstring creaks: awareness, everyone

## The crypt stair
- Trap: Spiked step: spot awareness, avoid agility, poison nightshade 1
"""
SECRETS = ("cheat", "haggle", "bribed", "lurker", "bowstring", "toll bridge", "crypt", "spiked")
COUNT_KEYBOARDS = """() => {
    window.keyboards = 0;
    const typed = "textarea:not([readonly]), input[type=text]:not([readonly])";
    addEventListener("focusin", (event) => { keyboards += event.target.matches(typed); });
}"""


def with_a_party(page, **heroes):
    gm = GM(page).tap("New campaign", "Create")
    for calling, name in heroes.items():
        gm.tap(f"{calling}…").fill(Name=name).tap(f"Add {name}")
    return gm.tap("Done")


def scenes(gm):
    return gm.page.get_by_role("list", name="Scenes", exact=True).get_by_role("listitem")


def test_an_adventure_from_its_text_to_its_recap_and_on_to_another_table(
    relay, open_page, new_context
):
    gm = with_a_party(open_page(live=True), Fighter="Hilda", Archer="Tam")
    gm.tap("Write").fill(Adventure=ADVENTURE).tap("Add 3 scenes")
    expect(scenes(gm)).to_contain_text(["The reeve", "round", "1 trap"], timeout=60_000)
    context = new_context(live=True)
    context.add_init_script(KEEP_EVERY_VIEW)
    tam = Player(open_page(go_live(gm, relay.address), context=context, ready=False)).pick("Tam")
    gm.tap("Close").page.evaluate(COUNT_KEYBOARDS)

    # Talk. Hilda has no phone, so the app rolls for her.
    gm.tap("Next scene…", "Show the players")
    tam.shows("The reeve counts out ten coins.")
    gm.tap("Roll: Haggle", "Hilda…").told("Hilda", "Reeve Alda")
    gm.tap("Move on", "Give 10 silver to Tam", "On to the toll bridge…")

    # A test that Tam rolls on his phone, and then a fight at night.
    gm.shows("Day 1, 23:00 · Dark").tap("Show the players")
    tam.shows(ALOUD)
    gm.tap("Roll: A bowstring creaks", "Everyone")
    tam.ready().tap("Roll for me")
    gm.shows("Tam", within=gm.page.get_by_role("list", name="Tests"))
    gm.tap("Start the fight", "Notes").shows("rather be bribed", within=gm.dialog)
    gm.tap("Back to the fight").give_turn("Sergeant Maul")
    gm.target("Hilda").lands().tap("Left arm…", "Damaged").settle()
    assert gm.acting() == "Hilda"
    gm.cripple("Sergeant Maul").settle()
    gm.tap("Menu", "End the fight", "Prisoner: Sergeant Maul", "Look after the party").settle()
    gm.tap("On to the crypt stair").settle()

    # A trap, and the end of the evening.
    gm.tap("Roll: Spiked step", "Hilda…").settle().told("Hilda")
    gm.tap("Move on", "End the evening").button("End the evening", gm.dialog).click()
    recap = (
        "Last time",
        "Tam came away with 10 silver",
        "Hilda was hurt in the left arm",
        "a trap",
    )
    gm.shows(*recap, within=gm.dialog)
    tam.shows(*recap)
    assert gm.download("Back up now").suggested_filename.endswith(".json")
    assert gm.page.evaluate("keyboards") == 0
    shown = "\n".join(tam.page.evaluate("views")).lower()
    assert [secret for secret in (*SECRETS, "<i>black") if secret in shown] == []

    # Another GM gets it all unplayed, with nothing of the first party.
    link = gm.tap("Close").link("Adventure")
    friend = with_a_party(open_page(), Mage="Mira", Healer="Oswin")
    friend.page.goto(link)
    friend.tap("I am the GM", "Add 3 scenes")
    expect(scenes(friend)).to_contain_text(["The reeve", "round", "1 trap"], timeout=60_000)
    scenes(friend).nth(1).get_by_role("button").first.click()
    friend.tap("Play this scene").shows(ALOUD, "23:00").tap("Start the fight")
    assert sorted(friend.names()) == ["Lurker", "Mira", "Oswin", "Sergeant Maul"]
    friend.give_turn("Oswin").cripple("Sergeant Maul").settle()
    friend.tap("Menu", "End the fight", "On to the crypt stair", "Roll: Spiked step", "Mira…")
    friend.settle().told("Mira")
