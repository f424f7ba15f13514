"""Scenes through their screens: preparing one, playing it, ending it, and ending the evening."""

import re

import pytest

from rip_core.campaign import Passage, ReadyTest, Trap, status_of
from rip_core.campaign.commands import EditScene, Prepare
from rip_core.fight.commands import SetTreasure
from rip_core.rules import DAY, HOUR, Blow, Rider, Thing
from rip_core.rules.equipment import Hazard
from tests.web.screens.test_aftermath import words, wound
from tests.web.screens.test_campaign import MODELS, foes, on_the_road, roll_through, tap
from tests.web.screens.test_campaign_fights import last_result, run
from tests.web.screens.test_second_window import second_window
from tests.web.tab import Tab

ALOUD, NOTE = "One lantern swings.", "They would rather be bribed."
CREAK = ReadyTest("A rope creaks", "awareness", everyone=True, secret=True)
TALK = ReadyTest("Talk them down", "persuasion", against="thief 1", against_skill="will")
SPIKE = Trap("Spiked step", harm=Hazard("A spike", Blow()), rider=Rider("poison", "Nightshade", 4))


def with_scenes(tab, aloud=ALOUD, note=NOTE):
    """Give the sample's first scene one of every part, and its second an hour."""
    passages = Passage("aloud", aloud), Passage("note", note)
    run(
        tab,
        EditScene("wells", passages, (CREAK, TALK), (SPIKE,), takes=2 * HOUR),
        Prepare("wells", SetTreasure((Thing("silver", 40),))),
        EditScene("tower", time_of_day=23 * HOUR),
    )
    return tab


def at_the_wells(model="rip"):
    return tap(with_scenes(on_the_road(model)), "Next scene")


def scene(tab):
    return tab.session.campaign.scene(tab.session.route.scene)


def test_every_part_of_a_scene_is_added_changed_and_removed_on_its_screens():
    tab = tap(on_the_road(), "Add a scene")
    tab.submit(name="The crypt")
    tap(tab, "Text to read aloud").submit(text=ALOUD)
    tap(tab, "Notes").submit(text=NOTE)
    tap(tab, "Test").submit(name="A bribe", skill="persuasion", against_level="2")
    tap(tab, "Trap", "No harm", "Add a poison").submit(name="Needle", rider__name="Nightshade")
    tap(tab, "Treasure").submit(text="40 silver, rope")
    tap(tab, "When, and").submit(hour="23", minute="30", amount="3")
    made = scene(tab)
    assert (made.read_aloud, made.notes) == (ALOUD, NOTE)
    assert made.tests == (ReadyTest("A bribe", "persuasion", against_level=2),)
    assert made.traps == (
        Trap("Needle", "awareness", "agility", None, Rider("poison", "Nightshade")),
    )
    assert (made.time_of_day, made.takes) == (23.5 * HOUR, 3 * DAY)
    assert "Persuasion · against level +2" in words(tab)

    tap(tab, "Edit: They would").submit(text=" ")
    tap(tab, "Edit: One lantern").submit(text="Dark.")
    tap(tab, "At 23:30 · takes 3 days").submit(hour="")
    tap(tab, "A bribe", "Remove", "Needle", "Remove", "Remove 40 silver")
    left = scene(tab)
    assert (left.passages, left.tests, left.traps) == ((Passage("aloud", "Dark."),), (), ())
    assert (left.time_of_day, left.takes, len(left.foes.treasure)) == (None, 3 * DAY, 1)


def test_too_long_a_time_is_refused_and_stays_typed():
    tab = tap(on_the_road(), "The toll tower", "When, and")
    tab.submit(amount="11", unit="years")
    assert ("Ten years at most" in words(tab), scene(tab).takes) == (True, 0)


def test_only_the_text_that_is_shown_reaches_the_players():
    tab = at_the_wells()
    window = second_window(tab)
    assert (ALOUD in words(tab), NOTE in words(tab), ALOUD in words(window)) == (True, True, False)
    tap(tab, "Show the players")
    assert tab.session.table.shown == ALOUD
    tap(tab, "Roll: A rope creaks", "Everyone")
    window.send("refresh")
    assert not re.search("bribed|creaks|wells|wareness|silver|Spiked", window.frame.html)
    tab.send("show-passage?at=1")
    assert tap(tab, "Showing").session.table.shown == ""


@pytest.mark.parametrize("model", MODELS)
def test_a_ready_test_or_trap_takes_two_taps_and_its_result_stays_beside_it(model):
    tab = tap(at_the_wells(model), "Roll: A rope creaks", "Everyone", "Roll: Talk them down", "Isa")
    assert "Mule thief 1" in last_result(tab)
    before = tab.session.campaign
    tap(tab, "Roll: Spiked step", "Odo")
    roll_through(tab)
    shown = words(Tab(tab.storage, at=tab.frame.fragment))
    noticing = shown.partition("everyone · secret")[2].partition("Talk them down")[0]
    assert all(hero.name in noticing for hero in before.party)
    assert re.search("thief 1’s will Isa (passed|failed)", shown)
    assert re.search("Nightshade Odo (walked into it|came to no harm)", shown)
    assert tap(tab, "Undo").session.campaign == before


def test_table_dice_are_asked_for_and_a_half_done_test_can_be_resumed():
    tab = tap(at_the_wells(), "Roll: A rope creaks", "Table dice", "Everyone", "6", "Log", "Scene")
    tap(tab, "Resume", "1", "1", "6")
    assert "Brann and Wren noticed. Isa and Odo noticed nothing." in words(tab)


def test_a_test_against_someone_with_no_sheet_takes_four_taps():
    tab = tap(at_the_wells(), "Another test", "Persuasion", "Expert", "Isa")
    test = tab.session.game.last_roll.command
    assert (test.who, test.name, test.against_level) == (2, "persuasion", 2)
    assert re.search("Isa (passes|fails) the persuasion test", last_result(tab))


def test_the_notes_are_one_tap_from_the_fight_and_one_back():
    tab = tap(at_the_wells(), "Start the fight", "Notes", "Show the players")
    assert (NOTE in words(tab), tab.session.table.shown) == (True, ALOUD)
    assert NOTE not in words(tap(tab, "Back to the fight"))
    assert "Notes" not in words(tap(on_the_road(), "Menu", "Start a fight"))


@pytest.mark.parametrize("model", MODELS)
def test_four_taps_lead_to_the_next_scene_at_its_hour(model):
    tab = tap(at_the_wells(model), "Start the fight")
    while not tab.session.table.status(1).hurt:
        tab.send("show?dialog=harm&who=1")
        tab.submit()
        roll_through(tab)
    roll_through(tap(tab, "Menu", "End the fight", "Look after the party"))
    before = tab.session.campaign
    roll_through(tap(tab, "On to the toll tower"))
    table = tab.session.table
    assert (table.name, table.now // HOUR, bool(table.creature(1).body.care)) == (
        "The toll tower",
        23,
        True,
    )
    assert "Start the fight" in words(tab)
    assert tap(tab, "Undo").session.campaign == before
    assert "For the journal" in words(tab)


def test_the_end_of_a_scene_keeps_spoils_company_and_the_gms_words():
    tab = tap(at_the_wells(), "Move on", "Give 40 silver to Isa", "Comes along: Mule thief 2")
    box = next(control for control in tab.page.controls if control["tag"] == "textarea")
    assert "Isa came away with 40 silver" in box["value"]
    tab.enter(box, "A deal was struck.")
    tap(tab, "Undo")  # which changes the draft
    tap(tab, "First let 9 hours pass, until 23:00", "Log", "Scene", "Move on")
    campaign = tap(tab, "On to the toll").session.campaign
    assert (campaign.table.now // HOUR, campaign.journal[0].words) == (14, "A deal was struck.")
    assert [foe.name for foe in foes(campaign.table) if "thief" in foe.name] == ["Mule thief 2"]


def test_a_hero_whose_wound_stays_untended_is_not_called_tended():
    tab = tap(at_the_wells(), "Start the fight")
    tab.send(wound(1, "torso", "crippled"))
    tab.send("run?is=SetHerbs&herbs=0")
    roll_through(tap(tab, "Menu", "End the fight", "Look after the party"))
    assert "stays untended" in words(tab)
    assert ("Tended" in words(tab), "In care" in words(tab)) == (False, True)


def test_a_rest_from_the_end_of_a_fight_keeps_its_prisoner():
    tab = tap(at_the_wells(), "Start the fight")
    tab.send(wound(1, "torso", "damaged"))
    tap(tab, "Menu", "End the fight", "Prisoner: Mule thief 1", "Look after", "Rest until fit")
    assert "The scene ends first, which takes 2 hours." in words(tab)
    tab.submit()
    roll_through(tab)
    assert "Mule thief 1 Prisoner" in words(tab)
    assert not tab.session.table.status(1).hurt
    assert "Fight over" in words(tap(tab, "Undo", "Scene"))


def test_a_ready_test_takes_extra_dice_for_one_roll_and_shows_the_pools_that_they_give():
    tab = tap(at_the_wells(), "Roll: A rope creaks")
    assert "Brann one die" in words(tab)
    assert "Brann highest of 3" in words(tap(tab, "More: Extra dice", "More: Extra dice"))
    tap(tab, "Brann")
    assert len(tab.session.game.last_events[0].rolls[0].faces) == 3
    assert "Brann noticed" in words(tab)
    assert "Brann one die" in words(tap(tab, "Roll: A rope creaks"))


def test_a_test_for_everyone_is_one_sentence_for_each_outcome_with_the_dice_by_name():
    tab = tap(at_the_wells(), "Roll: A rope creaks", "Everyone")
    names = [hero.name for hero in tab.session.campaign.party]
    assert words(tab).count("the awareness test") <= 2 < len(names)
    assert re.findall(r'class="roll">\s*<bdi>(\w+)', tab.frame.html) == names


def test_stressed_words_lose_their_marks_at_the_table_and_for_the_players():
    aloud = "It *drips*, __<s>loudly</s>__, 2 * 3 * 4 on old_stone_steps."
    tab = tap(with_scenes(on_the_road(), aloud), "Next scene", "Show the players")
    shown = "It <em>drips</em>, <strong>&lt;s&gt;loudly&lt;/s&gt;</strong>, 2 * 3 * 4 on old_stone"
    assert shown in tab.frame.html
    assert shown in tap(tab, "Share", "Player view").frame.html


def test_share_on_a_scenes_page_starts_with_that_scene():
    tab = tap(on_the_road(), "The toll tower", "Share")
    pressed = [c["text"].strip() for c in tab.page.controls if c.get("aria-pressed") == "true"]
    assert pressed == ["Scene", "The toll tower"]
    labels = [control["text"].strip() for control in tab.page.controls]
    assert labels.index("The toll tower") < labels.index("Thieves at the wells")


def test_scenes_are_skipped_moved_played_in_any_order_and_made_up():
    tab = tap(on_the_road(), "The toll tower", "Earlier", "Party")
    assert "Next scene The toll tower" in words(tab)
    tap(tab, "The toll tower Work", "Skip it", "Party")
    assert re.search("1 skipped The toll tower.* Next scene Thieves at the wells", words(tab))
    last = tab.session.campaign.scenes[-1]
    tap(tab, "Next scene", "Party", last.name, "Play this scene", "Move on", "Move on")
    campaign = tab.session.campaign
    statuses = [status_of(campaign, each.id) for each in campaign.scenes]
    assert (statuses, "Working out" in words(tab)) == (["skipped", "played", "played"], False)
    assert "Forecast" not in words(tap(tab, last.name))
    assert "Start the fight" not in words(tap(tab, "Scene", "Make up a scene"))
    tap(tab, "Add creature").submit(text="2 wolves")
    assert "Here Harm Add 2 wolves" in words(tap(tab, "Add 2 creatures"))
    assert tap(tab, "Start the fight").session.campaign.in_fight


def test_the_evening_ends_with_points_the_rewritten_recap_and_a_backup():
    tab = tap(at_the_wells(), "Move on", "Move on", "Journal", "Rewrite")
    tab.submit(words="They shared the water.")
    tap(tab, "End the evening").submit(points="2", who=["1", "2"])
    table = tab.session.table
    assert [hero.sheet.earned for hero in tab.session.campaign.party] == [2, 2, 0, 0]
    assert ("They shared the water." in table.shown, NOTE in table.shown) == (True, False)
    backup = next(c for c in tab.page.controls if "Back up now" in c["text"])
    assert "They shared the water." in words(tab)
    assert tab.press(backup).download


def test_a_scenes_words_stay_text():
    markup = '<blink>{{ 7*7 }}</blink>" onfocus="x'
    tab = tap(with_scenes(on_the_road(), markup, markup), "Thieves at the wells Work")
    for name in ("Edit: <blink>", "Close", "Play this scene", "Start the fight", "Notes"):
        assert "blink" not in tap(tab, name).page.tags
        assert not any("onfocus" in control for control in tab.page.controls)
    assert tab.page.text.count(markup) == 2
