"""A player's own sheet and pack, and what the GM shows or whispers."""

import re
from contextlib import suppress
from random import Random
from unittest.mock import Mock

import pytest

from rip_core.fight import ready_foes
from rip_core.fight.commands import (
    AddCreatures,
    AddThings,
    Afflict,
    EditCreature,
    GivePoints,
    GiveTurn,
    NextTurn,
    SetCondition,
    SetWound,
)
from rip_core.heroes import advancements
from rip_core.rules import Refusal, Sheet, Thing
from rip_core.rules.things import count_of
from rip_web.app.registry import do, screens
from tests.core.playing import MODEL_IDS
from tests.core.views.marked import MARKER, marked_command
from tests.web.live.phones import LiveTab, Phone, marked_table
from tests.web.live.test_host import live, run
from tests.web.live.test_joining import empty_campaign, joined
from tests.web.live.test_seats import tap_link
from tests.web.screens.test_dialogs import BRANN, ISA

MIRA, OSWIN = 1, 2


def two_heroes():
    tab = empty_campaign()
    return tab, joined(tab, "Mira"), joined(tab, "Oswin", "Healer")


def count(tab, who, name):
    table = tab.session.table
    return count_of((table.creature(who) if who else table).counters, name)


def test_the_sheet_has_dice_mana_spells_the_pack_and_the_rules():
    tab, mira, _ = two_heroes()
    sleep = tab.session.rules.spell("Sleep").text
    for words in (
        "Magic highest of 3",
        "Mana 15 of 15",
        sleep,
        "2 candles",
        "12 herbs",
        "Roll d6s",
    ):
        assert words in mira.text


def test_dice_follow_open_conditions_and_no_secret_changes_the_view():
    tab, mira, _ = two_heroes()
    before, sheet = mira.html, tab.session.table.creature(MIRA).sheet
    run(tab, SetCondition((MIRA,), "Dazed", secret=True))
    run(tab, EditCreature(MIRA, sheet._replace(notes="A changeling")))
    assert tab.session.table.creature(MIRA).conditions
    assert mira.html == before
    run(tab, SetCondition((MIRA,), "Dazed"))
    assert "Lore one die" in mira.text


def test_a_point_is_spent_once_and_only_on_what_it_pays_for():
    tab, mira, _ = two_heroes()
    assert mira.token("Bow 1") is None
    run(tab, GivePoints((MIRA,), 2))
    token = mira.token("Bow 1")
    assert ("Spend 2 points" in mira.text, mira.token("Magic 3")) == (True, None)
    assert mira.offer(token).offer(token).told == ""
    assert tab.session.table.creature(MIRA).sheet.skill("bow") == 1


def test_advancements_are_worked_out_again_only_when_a_level_or_the_points_change(monkeypatch):
    tab, mira, _ = two_heroes()
    run(tab, GivePoints((MIRA,), 2))
    newcomer = tab.join("new", "Mage").tap("Change")
    spy = Mock(wraps=advancements)
    for module in ("joining", "sheet"):
        monkeypatch.setattr(f"rip_web.live.{module}.advancements", spy)
    run(tab, SetCondition((MIRA,), "Dazed"))
    tab.send("undo")
    newcomer.tap("Sleep")
    assert spy.call_count == 0
    mira.tap("Bow 1")
    newcomer.offer(re.findall(r'data-do="(\w+)"', newcomer.html)[0])
    assert spy.call_count == 2


def test_things_are_given_taken_and_used_once_a_tap():
    tab, mira, oswin = two_heroes()
    token = mira.token("Silver: give 1 to Oswin")
    mira.offer(token).offer(token).tap("Herbs: take 10")
    assert (count(tab, OSWIN, "silver"), count(tab, MIRA, "herbs")) == (6, 10)
    assert oswin.token("Healing draught: use") is None
    run(tab, SetWound(MIRA, 0, "left arm", "crippled"))
    oswin.tap("Healing draught: use on Mira")
    assert ("Damaged left arm" in mira.text, count(tab, OSWIN, "healing draught")) == (True, 0)
    tab.send("undo")
    assert "Crippled left arm" in mira.text


def test_an_antidote_does_not_tell_a_poison_from_a_disease():
    def seen_with(kind):
        tab, _, oswin = two_heroes()
        run(tab, Afflict((MIRA,), kind, 3, "Grey rot"))
        return oswin.html.count("Antidote: use on")

    assert seen_with("poison") == seen_with("disease") == 2


def test_in_a_fight_things_are_given_only_on_ones_own_turn():
    tab = live()
    phone = tab.join("a", "Brann")
    run(tab, AddThings((Thing("rope", 1),), BRANN))
    token = phone.token("Rope: give it to Isa")
    run(tab, GiveTurn(ISA))
    assert (phone.offer(token).told, count(tab, BRANN, "rope")) == ("", 1)
    run(tab, GiveTurn(BRANN))
    phone.tap("Rope: give it to Isa")
    assert (count(tab, ISA, "rope"), tab.session.table.acting) == (1, BRANN)


def test_with_the_switch_on_a_gift_waits_for_the_gm():
    tab, mira, _ = two_heroes()
    tab.send("prefer?name=allow_each_action&on=1")
    mira.tap("Silver: give all to The party")
    assert ("waits for the GM" in mira.told, count(tab, 0, "silver")) == (True, 0)
    assert "yet to answer" in mira.tap("Herbs: take 10").told
    tab.send(do(screens.log))
    assert "Mira: Silver: give all to The party." in tab.page.text
    tap_link(tab, "Allow")
    assert (count(tab, 0, "silver"), "Allow" in tab.page.text) == (5, False)


def test_a_request_can_be_refused_or_withdrawn():
    tab, mira, _ = two_heroes()
    tab.send("prefer?name=allow_each_action&on=1")
    run(tab, AddCreatures(Sheet("Lurker"), hidden=True))
    assert "Waiting for the GM" in mira.tap("Herbs: take 10").text
    tap_link(tab, "Refuse")
    assert "Waiting for the GM" not in mira.text
    mira.tap("Herbs: take 10", "Back")
    assert (count(tab, MIRA, "herbs"), "Allow" in tab.page.text) == (0, False)


def whisper(tab, name, words):
    tab.send("show?dialog=show-words")
    tab.enter(next(c for c in tab.page.controls if c["tag"] == "textarea"), words)
    tab.press(next(c for c in tab.page.controls if c.get("aria-label") == f"Whisper to {name}"))


def test_words_reach_every_screen_as_text_until_they_are_taken_back():
    tab = live()
    phones = tab.join("a", "Brann"), tab.join("tv", "Just watch")
    tab.send("show?dialog=show-words")
    tab.submit(text="A <b>bell</b> tolls.\r\n\r\nTwice.")
    window = LiveTab(tab.storage, at=f"#/tv?game={tab.session.game.id}")
    for html in (*(phone.html for phone in phones), window.frame.html):
        assert "A &lt;b&gt;bell&lt;/b&gt; tolls.</p>" in html
    tab.send("show?dialog=show-words")
    tap_link(tab, "Take back")
    assert not any("tolls" in phone.text for phone in phones)


def test_a_whisper_is_in_one_view_alone_and_lasts_through_a_reload():
    tab = live()
    for name, seat in (("a", "Brann"), ("b", "Isa"), ("tv", "Just watch"), ("new", "Mage")):
        tab.join(name, seat)
    whisper(tab, "Brann", "Isa is lying.")
    tab = LiveTab(tab.storage, at=tab.frame.fragment)
    tab.send(do(NextTurn()))
    assert [seat for seat, html in tab.views.items() if "lying" in html] == [str(BRANN)]
    assert "lying" not in tab.send("back-up").download.text

    phone = Phone(tab, "a")
    late = phone.token("Put away")
    whisper(tab, "Brann", "So is Odo.")
    assert "So is Odo.Isa is lying." in phone.offer(late).text
    assert "lying" not in phone.tap("Put away").text


def test_a_whisper_goes_with_a_hand_over_but_not_to_the_heros_next_player():
    tab = live()
    tab.join("old", "Brann")
    whisper(tab, "Brann", "Isa is lying.")
    tab.tell(state="live", phones=[])
    new = tab.join("new", "Brann")
    assert "lying" not in new.text
    tap_link(tab, "Hand over")
    assert "lying" in new.text
    new.tap("Pick another hero")
    assert "lying" not in tab.join("next", "Brann").text


def test_the_party_is_listed_once_in_a_fight_and_out_of_one():
    for tab in (live(), live("sample-campaign")):
        hero = [c for c in tab.session.table.creatures if c.sheet.side == "party"][-1]
        listed = tab.join("tv", "Just watch").text.partition("Packs")[0]
        assert listed.count(hero.name) == 1


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
def test_no_marker_and_no_others_whisper_is_on_a_sheet_or_a_newcomers_phone(model):
    rng = Random(model)
    tab = marked_table(model, rng.sample(ready_foes(), 2), rng.sample(ready_foes(), 1))
    mira, oswin = joined(tab, "Mira"), joined(tab, "Oswin", "Healer")
    newcomer = tab.join("new", "Druid").tap("Change")
    heroes = tuple(hero.id for hero in tab.session.campaign.party[-2:])
    run(tab, GivePoints(heroes, 4))
    for who in heroes:
        run(tab, EditCreature(who, tab.session.table.creature(who).sheet._replace(notes=MARKER)))
    whisper(tab, "Mira", "plugh")
    leave = mira.token("Pick another hero")
    for step in range(26):
        if tab.session.game.pending:
            tab.send("roll-all")
        elif step < 6 or step % 3 == 0:  # at first, before the fight has begun
            phone = rng.choice((mira, oswin, newcomer))
            sheet = phone.html.rpartition('id="pane-me"')[2].replace(leave, "")
            phone.offer(rng.choice(re.findall(r'data-do="(\w+)"', sheet) or ["none"]), "Kit")
        else:
            with suppress(Refusal):
                run(tab, marked_command(tab.session.campaign, rng))
        told = " ".join(tab.refused.values())
        assert MARKER not in (" ".join(tab.views.values()) + told).lower()
        assert {seat for seat, html in tab.views.items() if "plugh" in html} == {str(heroes[0])}
    assert any(MARKER in event.text.lower() for event in tab.session.game.events())
