"""Making a hero on a phone, and the GM's answer."""

import re
from html import unescape

import pytest

from rip_core.campaign import new_campaign
from rip_core.fight.commands import AddCreatures, NextTurn
from rip_core.fight.commands import Test as SkillTest
from rip_core.heroes import points_left
from rip_core.rules import Sheet
from rip_core.saves import to_link
from rip_web.app.registry import do
from rip_web.screens.sharing.players import view_of
from tests.web.live.phones import LiveTab, Phone
from tests.web.live.test_host import attack, live, run, told
from tests.web.live.test_seats import hero_of, tap_link


def empty_campaign():
    tab = LiveTab(at=f"#{to_link(new_campaign('c1', 'The North'))}")
    tab.send("receive")
    return tab.go_live()


def ask(tab, name, calling="Mage", phone=None):
    phone = tab.join(phone or name, calling)
    return phone.offer(phone.token("Join as"), name)


def let_in_button(tab):
    return unescape(re.findall('data-do="(let-in.*?)"', tab.frame.html)[0])


def joined(tab, name, calling="Mage"):
    phone = ask(tab, name, calling)
    tap_link(tab, "Let in")
    return phone


def test_a_player_makes_a_hero_in_an_empty_campaign_and_rolls():
    tab = empty_campaign()
    tab.send("go-live")
    phone = ask(tab, "  Mira  the\tRed ")
    assert ("The GM has been asked" in phone.text, tab.session.table.creatures) == (True, ())
    tap_link(tab, "Let in")
    [mira] = tab.session.campaign.party
    assert (mira.name, mira.sheet.calling, hero_of(phone)) == ("Mira the Red", "Mage", mira.name)
    assert (tab.session.route.dialog, "Let in" in tab.page.text) == ("live", False)
    phone.tap("Lore")
    assert "lore" in told(tab)
    assert tab.session.game.last_events[-1].text in phone.text.partition("Tap to roll")[2]


@pytest.mark.parametrize("next_one", [Sheet("Orc"), Sheet("Mira", side="party")])
def test_undoing_a_newcomer_takes_their_unasked_roll_with_them(next_one):
    tab = live()
    tab.join("a", "Brann")
    tab.send("go-live")
    joined(tab, "Mira").tap("Lore")
    Phone(tab, "a").tap("Melee")
    tab.send("undo")
    run(tab, AddCreatures(next_one))
    assert [e.facts.name for e in tab.session.game.events() if e.facts.unasked] == ["melee"]
    assert not any("lore" in line.text for line in view_of(tab.session).log)


def test_an_unasked_roll_is_not_shown_as_anothers_when_a_merge_gives_its_hero_a_new_id():
    tab = empty_campaign()
    other = LiveTab(type(tab.storage)(tab.storage))
    tab.send("go-live")
    joined(tab, "Mira").tap("Lore")
    run(other, AddCreatures(Sheet("Orc")))
    game = other.session.game
    game.merge(tab.session.game.for_sharing(), tab.session.game.packed_log())
    [roll] = (event for event in game.events() if event.facts.unasked)
    assert game.encounter.creature(*roll.who).name == "Orc"
    assert roll not in game.public_events(9)


def test_requests_wait_in_turn_through_taps_and_a_reload_and_count_once():
    tab = live()
    mira, tam = ask(tab, "Mira"), ask(tab, "Tam", "Archer")
    assert ask(tab, "mira", phone="late").told == "That name is taken."
    tab.send(do(NextTurn()))
    tab = mira.tab = tam.tab = LiveTab(tab.storage, at=tab.frame.fragment)
    tab.tell(state="live", phones=["Mira", "Tam"])
    assert "Mira the mage asks to join" in tab.page.text
    let_in = let_in_button(tab)
    for _ in range(2):
        tab.send(let_in)
    tap_link(tab, "Refuse")
    assert [c.name for c in tab.session.table.creatures if c.sheet.calling] == ["Mira"]
    assert (hero_of(mira), "The GM said no" in tam.text) == ("Mira", True)
    tam.offer(tam.token("Join as"), "Tom")
    assert "Tom the archer asks to join" in tab.page.text


def test_letting_in_keeps_a_half_done_roll_and_never_goes_into_a_draft():
    tab = live()
    attack(tab)
    answers = tab.session.game.pending.answers
    ask(tab, "Mira")
    tab.send(let_in_button(tab))
    assert "Mira" in [creature.name for creature in tab.session.table.creatures]
    assert (tab.session.game.pending.answers, tab.session.route.dialog) == (answers, "roll")

    tab = live("sample-campaign")
    tab.send(do(SkillTest(1, "will")))
    ask(tab, "Kit")
    tab.send(let_in_button(tab))
    assert (tab.session.route.dialog, tab.session.notice) == ("roll", None)
    tab.send("cancel")
    tab.send(f"open-scene?scene={tab.session.campaign.scenes[0].id}")
    route, scenes = tab.session.route, tab.session.campaign.scenes
    assert hero_of(joined(tab, "Zed")) == "Zed"
    assert (tab.session.route, tab.session.campaign.scenes) == (route, scenes)


def test_changes_stay_within_the_points_and_the_gm_is_told_of_them():
    tab = live()
    phone = tab.join("a", "Mage").tap("Change")
    assert (phone.token("More: bow"), phone.token("Dread")) == (None, None)
    phone.tap("Less: magic", "More: bow", "More: bow", "More: stealth")
    assert ("Fireball" in phone.text, phone.token("More: bow")) == (False, None)
    phone.tap("Ward", "Dread", "Back", "Mage")
    phone.offer(phone.token("Join as"), "Mira")
    assert "Dread" in tab.page.text
    tap_link(tab, "Let in")
    sheet = tab.session.table.creature("Mira").sheet
    assert (sheet.skill("magic"), sheet.skill("bow")) == (2, 2)
    assert sheet.spells == ("Fire bolt", "Sleep", "Light", "Dread")
    assert points_left(sheet, tab.session.rules) == 0


@pytest.mark.parametrize(
    ("name", "reason"),
    [("x" * 31, "at most 30"), ("…", "a letter"), ("Orc 3", "a number"), ("GOBLIN", "taken")],
)
def test_a_bad_name_is_declined_with_its_reason(name, reason):
    tab = live()
    assert reason in ask(tab, name).told
    assert "Let in" not in tab.page.text


def test_a_name_stays_text():
    tab = live()
    phone = ask(tab, "<script>\u202e\0\ud800{{ 1 }}</b>", phone="a")
    assert "script" not in tab.page.tags
    tap_link(tab, "Let in")
    assert tab.session.table.creatures[-1].name == "<script>{{ 1 }}</b>"
    assert ("<script" in phone.html, "script" in tab.page.tags) == (False, False)


def test_a_name_cannot_probe_for_a_hidden_creature():
    def seen_with(hidden):
        tab = live()
        run(tab, AddCreatures(Sheet(hidden), 2, hidden=True))
        phone = ask(tab, "Wight")
        seen = [phone.told, phone.text]
        tap_link(tab, "Let in")
        phone.tap("Lore")
        return [*seen, phone.text, tab.join("other").text]

    assert seen_with("Wight") == seen_with("Ghoul")


def test_the_gm_can_refuse_to_hand_a_hero_over():
    tab = live()
    old = tab.join("old", "Brann")
    tab.tell(state="live", phones=[])
    new = tab.join("new", "Brann")
    tap_link(tab, "Refuse")
    assert (hero_of(old), "The GM said no" in new.text) == ("Brann", True)
