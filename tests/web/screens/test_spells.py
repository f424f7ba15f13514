"""Spells as the GM uses them: teaching, casting, aiming, countering, and rituals."""

import re

import pytest

from rip_core.fight.commands import (
    Afflict,
    EditCreature,
    EndFight,
    GiveTurn,
    Harm,
    SetFlag,
    SetState,
    SetTime,
    SetZones,
    Skip,
)
from rip_core.fight.magic.mana import mana_of
from rip_core.rules import DAY, HOUR, MINUTE, Skill
from tests.web.live.test_host import live, run, told
from tests.web.screens.test_aftermath import words, wound
from tests.web.screens.test_campaign import MODELS, tap
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, SHAMAN, WREN, control, play
from tests.web.screens.test_second_window import second_window
from tests.web.tab import Tab


def give_spells(tab, who, *spells, magic=3):
    sheet = tab.session.encounter.creature(who).sheet
    skills = (*(skill for skill in sheet.skills if skill.name != "magic"), Skill("magic", magic))
    run(tab, EditCreature(who, sheet._replace(skills=skills, spells=spells)))
    return tab


def casters_turn(*spells, who=WREN, tab=None):
    tab = give_spells(tab or play(), who, *spells)
    if tab.session.encounter.acting != who:
        run(tab, GiveTurn(who))
    return tab


def made_ready(tab, spell):
    who = tab.session.encounter.acting
    tap(tab, spell, "Begin casting")
    while tab.session.encounter.acting != who:
        tap(tab, "Next turn")
    return tab


def give_dice(tab, *faces):
    for face in faces:
        tab.press(next(c for c in tab.page.controls if c.get("data-key") == str(face)))


def mana(tab, who=WREN):
    return mana_of(tab.session.encounter.creature(who), tab.session.rules).left


def conditions(tab, who):
    return [condition.name for condition in tab.session.encounter.creature(who).conditions]


def test_a_spell_is_begun_in_two_taps_that_show_its_mana_and_who_could_counter_it():
    tab = tap(casters_turn("Sleep", "Mend"), "Sleep")
    assert "Mana 15 of 15, and this takes 3" in words(tab)
    assert "Goblin shaman could counter it." in words(tab)
    tap(tab, "Begin casting")
    assert (mana(tab), "Casting Sleep" in words(tab)) == (12, True)
    tap(tab, "Undo")
    assert mana(tab) == 15


def test_a_fight_with_no_caster_acting_or_casting_has_no_shortcuts():
    assert "fight-shortcuts" not in play().frame.html


@pytest.mark.parametrize(
    ("model", "spell"),
    [("rip", "Dread"), ("basic", "Fireball"), ("standard", "Wither"), ("progressive", "Fire bolt")],
)
def test_a_ready_spell_takes_effect_on_one_target_in_two_taps(model, spell):
    tab = made_ready(casters_turn(spell, who=1, tab=play(model=model)), spell)
    foe = tab.session.encounter.creatures[-1]
    assert f"{spell} is ready. Tap a target." in words(tab)
    tap(tab, "Smugglers foes" if foe.mob else f"{foe.name} foes")
    assert 'aria-label="Odds' in tab.frame.html
    tap(tab, "Roll it all")
    assert (tab.session.encounter.creature(1).spell, tab.session.encounter.acting) == ("", 1)
    assert foe.name.removesuffix(" 3") in told(tab)


def test_a_ready_bolt_is_the_weapon_until_the_gm_picks_another():
    tab = tap(made_ready(casters_turn("Fire bolt"), "Fire bolt"), "Goblin archer foes")
    tab.enter(control(tab, "Weapon"), "0,0")
    assert tab.session.game.pending.command.weapon == 0
    tab.enter(control(tab, "Weapon"), ",")
    tap(tab, "Roll it all")
    assert (tab.session.encounter.acting, tab.session.encounter.creature(WREN).spell) == (WREN, "")


def test_a_tap_on_a_mob_aims_at_as_many_as_it_reaches_and_table_dice_survive_a_reload():
    tab = made_ready(casters_turn("Sleep"), "Sleep")
    run(tab, SetFlag(GOBLIN, "hidden", on=True))
    tap(tab, "Goblins foes")
    assert "Targets: 3 of 3" in words(tab)
    tap(tab, "Goblin 4", "Table dice")
    give_dice(tab, 1)
    tab = Tab(tab.storage)
    give_dice(tab, 6)
    asleep = [who for who in range(GOBLIN, GOBLIN + 4) if "Helpless" in conditions(tab, who)]
    assert asleep == [GOBLIN + 1]


def test_a_tap_on_a_zone_lays_a_spell_there_or_aims_at_those_in_it():
    tab = casters_turn("Fog", "Sleep")
    run(tab, SetZones(("bank", "ford", "wood")))
    made_ready(tab, "Fog").send("aim-spell?zone=ford")
    tap(tab, "Table dice")
    give_dice(tab, 6)
    assert [len(zone.conditions) for zone in tab.session.encounter.zones] == [0, 1, 0]
    made_ready(tab, "Sleep")
    tab.press(next(c for c in tab.page.controls if c.get("data-do", "").endswith("zone=Wood")))
    assert "Targets: 3 of 3" in words(tab)


def test_an_instant_spell_is_aimed_at_its_own_caster_and_takes_the_turn():
    tab = tap(casters_turn("Ward"), "Ward", "Cast it", "Wren party", "Table dice")
    give_dice(tab, 5)
    assert conditions(tab, WREN)
    assert tab.session.encounter.acting != WREN


def test_a_foes_spell_is_countered_from_the_dock_and_players_never_learn_it():
    tab = casters_turn("Dread", who=SHAMAN, tab=live())
    phone, window = tab.join("a", "Brann"), second_window(tab)
    tap(tab, "Dread", "Begin casting")
    seen = [phone.text, window.send("refresh").html]
    tap(tab, "Let Wren counter")
    give_dice(tab, 6)
    assert (tab.session.encounter.creature(SHAMAN).work, mana(tab, SHAMAN)) == (None, 13)
    seen += [phone.text, window.send("refresh").html]
    assert "Wren counters" in phone.text
    assert not [text for text in seen if re.search(r"(?i)Dread|\d mana|mana \d", text)]


def test_a_player_dodges_a_foes_fireball_on_their_phone():
    tab = casters_turn("Fireball", who=SHAMAN, tab=live())
    phone = tab.join("a", "Brann")
    made_ready(tab, "Fireball")
    assert "Fireball" not in phone.text
    tap(tab, "Brann party", "Roll it all")
    assert "Roll for me" in phone.text
    tab.tell(phone="a", tap=phone.token("Roll for me"))
    assert not tab.session.game.pending
    assert "Fireball" in phone.text


def test_a_spell_is_taught_in_three_taps_and_taken_away_by_a_fourth():
    tab = tap(play(), "Open Brann", "Teach a spell", "Sleep")
    assert tab.session.encounter.creature(BRANN).sheet.spells == ("Sleep",)
    tap(tab, "Sleep")
    assert tab.session.encounter.creature(BRANN).sheet.spells == ()


def test_the_sheets_form_picks_spells_from_the_book():
    tab = play("show?dialog=edit&who=1")
    for name in ("Spells", "Ward", "Save"):
        tab.press(
            next(c for c in reversed(tab.page.controls) if c["text"].strip().startswith(name))
        )
    assert tab.session.encounter.creature(BRANN).sheet.spells == ("Ward",)


def test_a_mob_of_casters_begins_a_spell_together_and_each_releases_its_own():
    tab = play()
    for who in range(GOBLIN, GOBLIN + 4):
        give_spells(tab, who, "Dread")
    made_ready(tap(tab, *["Next turn"] * 4), "Dread")
    assert [mana(tab, who) for who in range(GOBLIN, GOBLIN + 4)] == [13] * 4
    for who in range(GOBLIN, GOBLIN + 4):
        assert tab.session.encounter.creature(who).spell == "Dread"
        tap(tab, "Brann party", "Roll it all", "Next turn")


def test_a_new_spell_needs_only_a_name_that_is_free_and_stays_text():
    tab = tap(play(), "Open Wren", "Teach a spell", "New spell")
    tab.submit(spell__name=" sLEEP ")
    assert "already has a spell of that name" in words(tab)
    tab.submit(spell__name="<blink>Itch", spell__condition="Dazed", spell__avoid="will")
    assert tab.session.rules.spell("<blink>itch").condition == "Dazed"
    tap(tab, "<blink>Itch")
    assert "Dazed · will avoids it" in words(tab)
    assert "blink" not in tab.page.tags


def test_an_unlisted_spell_is_cast_by_its_name_alone():
    tab = tap(casters_turn("Sleep"), "Other action", "Cast a spell")
    tab.submit(spell="Rain of frogs")
    assert ("Casting Rain of frogs" in words(tab), mana(tab)) == (True, 15)


def test_the_spellbook_is_changed_in_the_house_rules_and_the_reference_follows():
    tab = play("go?to=house", "show?dialog=table&name=spells")
    tab.press(next(c for c in tab.page.controls if c["text"].strip() == "Dread"))
    tab.submit(**{"spells[0].mana": "7"})
    tab.send("go?to=rules&topic=spellbook")
    assert "Dread Dark 1 · 7 mana · a turn" in words(tab)


def after_the_fight(*spells, model="rip"):
    tab = give_spells(give_spells(play(model=model), WREN), ISA, *spells)
    run(tab, EndFight())
    tab.send("go?to=party")
    return tab


def test_a_ritual_is_begun_from_the_party_screen_and_ends_on_the_clock():
    tab = after_the_fight("Omen")
    began = tab.session.encounter.now
    tap(tab, "Cast a spell", "Omen", "Only begin")
    assert "Let 10 minutes pass" in words(tab)
    tap(tab, "Time")
    assert "Isa finishes casting Omen in 10 minutes" in words(tab)
    tap(tab, "The ritual", "Roll it all")
    assert (tab.session.encounter.now - began, mana(tab, ISA)) == (10 * MINUTE, 13)
    assert tab.session.encounter.creature(ISA).work is None


def test_between_fights_an_unlisted_spell_needs_a_name_and_a_test():
    tab = tap(after_the_fight(), "Cast a spell")
    tab.submit(spell=" ")
    assert "Tap a spell, or type its name." in words(tab)
    tab.submit(spell="Dry socks")
    give_dice(tap(tab, "Table dice"), 6)
    assert "Isa casts Dry socks" in told(tab)


def test_a_spell_with_no_target_is_cast_between_fights():
    tab = tap(after_the_fight("Call wolf"), "Cast a spell", "Call wolf", "Table dice")
    give_dice(tab, 6)
    assert tab.session.encounter.creatures[-1].name == "Summoned wolf"


@pytest.mark.parametrize("model", MODELS)
def test_looking_after_the_party_mends_and_is_one_step_to_undo(model):
    tab = after_the_fight("Mend", model=model)
    if model == "rip":
        tab.send(wound(BRANN, "left arm", "crippled", 0))
    while not tab.session.encounter.status(1).hurt:
        run(tab, Harm((1,), tab.session.rules.hazards[0].blow))
        tab.send("roll-all")
    before = tab.session.encounter
    assert f"Mend on {before.creature(1).name}" in words(tab)
    tap(tab, "With spells")
    give_dice(tab, 6)
    if tab.session.game.pending:
        tap(tab, "Roll it all")
    assert any(event.kind == "healing" for event in tab.session.game.last_events)
    assert (mana(tab, ISA), "Mend on" in words(tab)) == (11, False)
    assert tap(tab, "Undo").session.encounter == before


def test_looking_after_the_party_purges_first_stops_with_the_mana_and_casts_only_if_asked():
    tab = after_the_fight("Mend", "Purge")
    for place in ("left arm", "right arm", "left leg", "right leg"):
        tab.send(wound(BRANN, place, "damaged", 0))
    run(tab, Afflict((WREN,), "poison", 3, "Hemlock"))
    tab.send("roll-all")
    assert "Mend on Brann: by Isa, 12 mana Purge on Wren: by Isa, 3 mana" in words(tab)
    tap(tab, "Look after the party")
    assert tab.session.encounter.creature(BRANN).body.care
    assert mana(tab, ISA) == 15
    tap(tab, "With spells")
    give_dice(tab, 6, 6)
    tab = Tab(tab.storage)
    give_dice(tab, 1, 6)
    brann, wren = (tab.session.encounter.creature(who).body for who in (BRANN, WREN))
    assert (mana(tab, ISA), len(brann.wounds)) == (0, 2)
    assert wren.afflictions[0].shedding


def test_no_ritual_is_offered_while_a_hero_would_die_during_it():
    tab = after_the_fight("Mend")
    tab.send(wound(BRANN, "left arm", "damaged"))
    assert "Mend on Brann" in words(tab)
    run(tab, Afflict((WREN,), "disease", 9, "Plague", hours=1))
    run(tab, Skip(55 * MINUTE, stops=False))
    assert "Mend on" not in words(tab)


def test_raise_shows_its_odds_against_a_sunrise_within_the_ritual():
    tab = after_the_fight("Raise")
    run(tab, SetState(BRANN, "dead"))
    tap(tab, "Raise")
    assert "1 hour · works 88%" in words(tab)
    tap(tab, "Close")
    run(tab, SetTime(DAY + 5 * HOUR + 30 * MINUTE))
    tap(tab, "Raise", "Isa: Raise")
    assert "Soul leaves at sunrise 17%Fizzles 10%Lives 73%" in words(tab)
    tap(tab, "Cast for 1 hour")
    give_dice(tab, 6)
    assert tab.session.encounter.creature(BRANN).death is None
