"""Whole evenings: an ambush and the month after, and a campaign with phones live."""

from playwright.sync_api import expect

from tests.browser.gm import GM
from tests.browser.live_table import Player, go_live

KEEP_EVERY_VIEW = """window.views = [];
new MutationObserver(() => views.push(document.title + document.body?.innerHTML)).observe(
    document, { subtree: true, childList: true, characterData: true, attributes: true });"""
SECRETS = ("wight", "grave blade", "toll tower", "bribed", "salt pans", "traitor")


def test_the_evening_and_the_month_after(gm):
    gm.sample().roll_everything_by_hand()
    gm.open("Goblin archer").tap("Edit", "Short bow")
    gm.set({"Coated with poison": "venom", "Poison’s strength": 3}).tap("Save", "Fight")

    # The archer snaps a poisoned arrow at Brann, having spotted him.
    gm.tap("React: Goblin archer", "Brann", "More", "Awareness first", 4, 5, "None")
    gm.tap("Left leg…", 1, 3, 1).told("Crippled left leg", "poisoned with venom", "Rating 3")
    assert gm.acting() == "Brann"
    gm.target("Goblin 1").shows("Wounded −1", "Venom −1", within=gm.dialog).tap(1)

    gm.target("Goblin 1").tap(5, 3, "Torso…", 2, 5).told("Crippled torso")
    gm.shows("Empty", within=gm.row("Isa"))
    gm.tap("Hold").shows("Holding", within=gm.row("Odo"))
    gm.tap("Fire bolt", "Begin casting")
    gm.shows("Casting Fire bolt", within=gm.row("Wren"))
    gm.target("Wren")
    expect(gm.alert).to_contain_text("A parry stops Wren casting Fire bolt")
    gm.tap(3, "Dodge…", 6).told("Wren dodges").shows("Casting Fire bolt", within=gm.row("Wren"))
    gm.tap("Step in", "Other action", "Something else…")
    gm.set({"Doing what, such as “picking the lock”": "cutting the rope"}).tap("Start")

    gm.tap("Other action", "Flee", "Other action", "Move…", "Load")
    gm.tap("Other action", "Cast a spell").fill(Spell="Hex").tap("Cast")
    gm.tap("React: Wren", "Goblin shaman…", 4, "Carries on").told("Wren counters")
    gm.tap("Next turn", "Load").shows("Loading 1 of 2", within=gm.row("Isa"))
    gm.told("Wren finishes casting Fire bolt")
    gm.target("Goblin 2").lands().tap("Head…")
    gm.told("Goblin 2: Damaged head")
    assert gm.acting() == "Wren"

    # Odo is killed. Nobody important dies unasked.
    gm.tap("Next turn").target("Odo").lands().tap("Neck…", "Blasted", 1)
    gm.shows("Odo would die", within=gm.dialog).tap("Constitution test", 2, 4)
    gm.told("Odo is dead", "soul lingers").tap("Menu", "End the fight")

    gm.tap("Time").shows("Brann’s venom turns fatal", "in 7 hours")
    gm.tap("Party").shows("12 herbs", "bleeds 2 more", "83%")
    gm.open("Wren").tap("Edit", "More: healing", "Save", "Party")
    gm.tap("Give aid").shows("Bind Brann", "50%").tap("Start", 4).settle().told("is bound")
    gm.tap("Daily care", "Tend").shows("Tended by Wren", "9 herbs")
    gm.tap("Time", "An hour").settle().tap("Party").shows("Venom 4")
    gm.tap("Diagnose", "Start", 5).told("Rating 4").tap("Treat", "Start").shows("gone in 12 days")

    gm.tap("Time", "Next sunrise", 3).told("soul lingers").shows("Day 2, 06:00")
    gm.tap("Undo").shows("Day 1, 13:").tap("Next sunrise", 1).told("leaves for the Netherworld")
    gm.open("Odo").tap("Raise")
    expect(gm.alert).to_contain_text("The soul has left")
    gm.tap("Close", "Party", "Make it a campaign…", "Scene", "Move on")

    # The party goes on, with its wounds and its clock.
    gm.tap("Menu", "Start a fight").shows("A fight", "Round 1 · Day 2, 06:00")
    assert gm.names() == ["Brann", "Isa", "Wren", "Odo"]
    gm.shows("Crippled left leg", "Venom 4", within=gm.row("Brann"))
    gm.tap("Time", "Any span…").fill(How_many=30).tap("Skip").told("rid of the venom", "heals")
    assert "Crippled" not in gm.tap("Scene").row("Brann").inner_text()


def test_fire_on_several_and_a_disease_that_stops_the_clock(gm):
    gm.sample().tap("Harm", "Fire").fill(Damage=8, Place="Left arm", Brann=True, Wren=True)
    gm.tap("Deal harm").told("Crippled left arm", "scar", "Disabled left arm")
    gm.open("Isa").tap("Harm", "Poison or disease…").field("Disease").check()
    gm.fill(Rating=8).tap("Afflict", "Time").shows("Isa’s disease turns fatal")
    gm.tap("A week…", "Survives").told("survives, barely", "5 days to go").shows("Day 3, 12:00")
    gm.open("Isa").shows("Unconscious", "Lasting harm from disease")


def test_a_campaign_for_an_evening_with_phones_live(relay, open_page, new_context):
    def join(link, hero):
        context = new_context(live=True)
        context.add_init_script(KEEP_EVERY_VIEW)
        return Player(open_page(link, context=context, ready=False)).pick(hero)

    gm = GM(open_page(live=True)).open_salt_road().roll_everything_by_hand()
    link = go_live(gm, relay.address)
    brann, isa = join(link, "Brann"), join(link, "Isa")

    # Odo is hurt on the road, and brings his wound and the clock to a fight with a hidden foe.
    gm.tap("Close", "Odo…").page.locator(".creature-page summary", has_text="Unhurt").click()
    gm.tap("Torso").set({"Damaged": True}).tap("Save", "Time", "An hour").settle()
    gm.tap("Party", "The toll tower…", "Add creature").fill(Creatures="Barrow wight: hidden")
    gm.tap("Add 1 creature", "Play this scene", "Start the fight").shows("Day 1, 13:00")
    isa.shows("Toll guards", "Damaged torso", within=isa.order)

    # Brann holds, and steps in while the sergeant's blow at Isa is half rolled.
    gm.tap("Hold", "Next turn", "Next turn", "Next turn").target("Isa").tap(5)
    expect(isa.question).to_contain_text("Sergeant Maul attacks you with a 5")
    gm.tap("Step in…").target("Lookout").lands().tap("Torso…", "Crippled", 6)
    gm.tap("Resume…")
    isa.ready().tap("Dodge…", 6)
    gm.told("Isa dodges Sergeant Maul")
    expect(gm.order.locator("[aria-current]")).to_contain_text("Toll guards")

    # The guards run as one, and something unseen cuts Brann, who withstands its chill.
    gm.tap("Other action", "Flee").target("Brann").tap(5, "None")
    gm.tap("Left arm…", "Crippled", 1, 6).told("Barrow wight", "resists the grave blade")
    brann.has_on_sheet("Crippled left arm")

    # A wound that is given by mistake and removed has never happened.
    gm.open_figure("Wren").tap("Head").set({"Damaged": True}).tap("Save", "Head…", "Remove…")
    gm.tap("Menu", "End the fight").shows("Tend Odo, Brann: by Odo, with 4 herbs")
    gm.tap("Look after the party")
    while gm.dialog.count():
        gm.tap(6)
    gm.told("Odo tends Brann").tap("Move on").shows("16 herbs").tap("Time", "A week").settle()
    brann.shows("Day 8")
    isa.shows("Day 8")

    gm.tap("Party", "Journal…", "Write a note").fill(Notes="Odo is the traitor").tap("Save")
    recap = gm.tap("Last time…").page.get_by_role("group", name="Recap").get_by_role("paragraph")
    fought = "The party beat Lookout, but not Sergeant Maul. 3 toll guards fled."
    assert [" ".join(part.split()) for part in recap.all_inner_texts()] == [
        "Last time, in The Salt Road…",
        "Odo was hurt in the torso.",
        "The party rested for 1 hour.",
        f"{fought} Brann was badly hurt in the left arm.",
        "The party rested for a week. Odo’s wounds were mending.",
        "It is now Day 8, 13:01.",
    ]
    for phone in (brann, isa):
        shown = "\n".join(phone.page.evaluate("views")).lower()
        assert "isa dodges sergeant maul" in shown
        assert [secret for secret in SECRETS if secret in shown] == []
