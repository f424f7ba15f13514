"""Results with spells and zones, as they are read aloud and after a changed die."""

from rip_core.fight.commands import Attack, EndCondition, NextTurn, SetCondition, SetZone, SetZones
from rip_core.saves import player_view
from tests.web.live.test_host import run
from tests.web.screens.test_campaign import tap
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, SHAMAN, WREN, play
from tests.web.screens.test_revising import change
from tests.web.screens.test_spells import casters_turn, give_dice, made_ready


def last_result(tab):
    return tab.frame.html.partition('aria-label="Last result"')[2].partition("</p>")[0]


def test_a_summoned_creature_comes_and_goes_in_one_sentence_each():
    tab = made_ready(casters_turn("Call wolf"), "Call wolf")
    give_dice(tap(tab, "Release Call wolf", "Table dice"), 6)
    assert "Summoned wolf appears. For 10 rounds." in tab.frame.announcement
    run(tab, EndCondition((tab.session.encounter.last_id,), "Summoned"))
    told = [event.text for event in tab.session.game.events() if "Summoned" in event.text]
    assert told == ["Summoned wolf appears.", "Summoned wolf leaves the fight."]


def test_what_a_fireball_does_to_a_mob_is_said_once():
    tab = made_ready(casters_turn("Fireball"), "Fireball")
    tap(tab, "Release Fireball", "Roll it all")
    said = "4 goblins are hit by Fireball: Damaged."
    assert tab.frame.announcement.startswith(f"Wren casts Fireball.  {said}")
    assert "Goblin" not in last_result(tab)
    seen = player_view(tab.session.encounter, tab.session.game.last_events)
    assert said in [line.text for line in seen.log]


def test_the_foes_moves_are_told_before_their_blows():
    tab = play()
    run(tab, SetZones(("Road", "Ditch")))
    while tab.session.encounter.creature(tab.session.encounter.acting).sheet.side == "party":
        run(tab, NextTurn())
    tap(tab, "Play the foes’ turns")
    if tab.session.game.pending:
        tap(tab, "Roll it all")
    lead, *blows = last_result(tab).split('class="by-victim"')[1:]
    assert "to Road." in lead
    assert blows
    assert "to Road." not in "".join(blows)


def test_a_changed_die_warns_of_an_attack_that_is_now_out_of_reach():
    tab = play()
    run(tab, SetZones(("Road", "Ditch", "Wood")))
    run(tab, SetZone((GOBLIN,), "Ditch"))
    run(tab, SetCondition((ISA,), "Mounted"))
    run(tab, Attack(GOBLIN, defence="none", place="head"))
    tab.send(f"answer?key=attack:{BRANN}&number=5")
    tap(tab, "Blasted")
    entry = tab.session.game.log_length
    run(tab, Attack(SHAMAN, improvised=tab.session.encounter.creature(BRANN).sheet.weapons[0]))
    give_dice(tab, 1)
    change(tab, entry, "Attack: 5", "1")
    assert "Goblin shaman is out of reach" in tab.page.text
    assert "It is kept all the same." in tab.page.text
    tap(tab, "Accept")
    assert tab.session.encounter.creature(GOBLIN).is_present


def test_a_spell_that_is_countered_after_all_is_not_released():
    tab = tap(casters_turn("Sleep"), "Sleep", "Begin casting", "Let Goblin shaman counter")
    give_dice(tab, 1)
    entry = tab.session.game.log_length
    while tab.session.encounter.acting != WREN:
        tap(tab, "Next turn")
    tap(tab, "Release Sleep", "Roll it all")
    change(tab, entry, "Counter", "6")
    assert "No longer makes sense" in tab.page.text
    tap(tab, "Accept")
    assert not any(creature.conditions for creature in tab.session.encounter.creatures)
