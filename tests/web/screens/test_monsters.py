"""Bodies, traits, several attacks and powers, as the GM meets them."""

import re

import pytest

from rip_core.fight import ready_foes
from rip_core.fight.commands import AddCreatures
from rip_core.rules import BODY_PLANS, Rider, Sheet, Traits
from rip_core.rules.things import Thing
from rip_core.saves import player_view
from rip_site.assets import sprite
from rip_web.rolls import play as playing
from tests.web.screens.test_dialogs import BRANN, ISA, WREN, control, play
from tests.web.screens.test_volley import MODELS, tap

FOES = {sheet.name: sheet for sheet in ready_foes()}


def facing(sheet, model="rip", *, acts=True):
    tab = play(f"run?is=SetModel&model={model}")
    assert tab.session.encounter.model == model
    playing.start(tab.session, AddCreatures(FOES.get(sheet, sheet)))
    who = tab.session.encounter.last_id
    tab.send(f"run?is=GiveTurn&who={who}" if acts else "refresh")
    return tab, who


def starting(tab, words):
    return [c for c in tab.page.controls if c["text"].strip().startswith(words)]


def blows(tab):
    events = tab.session.game.last_events
    return [(e.facts.source, e.who[0]) for e in events if e.kind in ("attack", "hit")]


def save(tab):
    tab.press(starting(tab, "Save")[0])


@pytest.mark.parametrize("model", MODELS)
def test_every_body_is_drawn_with_shapes_that_exist(model):
    shapes = set(re.findall(r' id="([^"]+)"', sprite.markup()))
    for body, plan in BODY_PLANS.items():
        sheet = Sheet("Thing", "party", body_plan=body, traits=Traits(weak_spot=plan.places[-1]))
        tab, who = facing(sheet._replace(figure="plate"), model, acts=False)
        for screen in ("fight", "party", f"creature&topic={who}", "players"):
            used = set(re.findall(r'href="#([^"]+)"', tab.send(f"go?to={screen}").html))
            assert f"body-{body}" in used
            assert used <= shapes
            assert any(name.startswith("weak-") for name in used) == ("creature" in screen)


def test_the_players_see_a_foes_shape_and_none_of_its_traits():
    tab, _ = facing("Dragon")
    view = player_view(tab.session.encounter, tab.session.game.events())
    assert view.rows[-1].body_plan == "winged"
    assert not re.search("vitals|half|tough|breath", repr(view), re.IGNORECASE)


def test_menus_offer_only_the_creatures_places():
    tab, who = facing("Mire adder", acts=False)
    places = list(BODY_PLANS["serpent"].places)
    tab.send(f"show?dialog=wound&who={who}")
    assert control(tab, "place")["options"] == places
    tab.send(f"show?dialog=harm&who={who}")
    assert control(tab, "place")["options"] == ["", *places]
    tab.enter(control(tab, "targets", str(BRANN)))
    assert "left arm" in control(tab, "place")["options"]
    tab.send(f"run?is=Attack&target={who}")
    tap(tab, "More")
    assert control(tab, "Aim at")["options"] == ["", *places]
    tap(tab, "It lands, undefended")
    picks = {
        c["data-place"]: " ".join(c["text"].split()[1:])
        for c in tab.page.controls
        if "data-place" in c
    }
    assert picks == {
        "head": "6 then 1–4",
        "neck": "6 then 5–6",
        "torso": "3–4",
        "vitals": "5",
        "tail": "1–2",
    }


@pytest.mark.parametrize("model", MODELS)
def test_one_chip_aims_at_the_weak_spot(model):
    tab, who = facing("Elder frost dragon", model, acts=False)
    tab.send(f"run?is=Attack&target={who}")
    assert "Half damage" in tab.page.text
    tap(tab, "At the weak spot")
    assert tab.session.game.pending.command.place == ("head" if model == "progressive" else "neck")


@pytest.mark.parametrize("model", MODELS)
def test_all_attacks_at_one_hero_take_two_taps_and_one_undo(model):
    tab, who = facing("Dragon", model)
    before = tab.session.encounter
    tab.press(starting(tab, "Brann")[0])
    tap(tab, "Roll it all")
    assert blows(tab)[0] == ("Bite", BRANN)
    assert {target for _, target in blows(tab)} == {BRANN}
    assert tab.session.encounter.acting != who
    tab.send("undo")
    assert tab.session.encounter == before


def test_each_attack_has_its_own_target():
    tab, _ = facing("Dragon")
    tab.press(starting(tab, "Isa")[0])
    tab.press(starting(tab, "Wren")[2])
    tap(tab, "Roll it all")
    assert tab.session.game.last_command.command.targets == (ISA, ISA, WREN)
    assert blows(tab)[::2] == [("Bite", ISA), ("Claw", WREN)]


def test_an_attack_by_hand_keeps_the_turn_until_the_last():
    tab, who = facing("Dragon")
    for attack, acts in (("1, Bite", True), ("3, Claw", False)):
        tab.press(starting(tab, "Brann")[0])
        tap(tab, f"By hand: Attack {attack}")
        tap(tab, "1")
        assert (tab.session.encounter.acting == who) == acts


@pytest.mark.parametrize("model", MODELS)
def test_a_breath_asks_each_hero_and_then_recharges(model):
    tab, who = facing("Dragon", model)
    for label in ("Fire breath", "Brann", "Isa", "Wren"):
        tap(tab, label)
    assert "Dodged" in tab.page.text
    tap(tab, "Ask the players")
    assert "Brann, roll your dodge" in tab.page.text
    tap(tab, "6")
    assert "Brann dodges the fire breath." in tab.page.text
    assert "Isa, roll your dodge" in tab.page.text
    tap(tab, "No defence")
    tap(tab, "Roll it all")
    assert "Fire breath hits Isa: " in tab.page.text
    tab.send(f"run?is=GiveTurn&who={who}")
    tab.press(starting(tab, "Fire breath · ready in")[0])
    assert 'role="alert"' in tab.frame.html


def test_a_power_that_cannot_reach_everyone_waits_for_targets():
    tab, _ = facing("Dragon")
    tap(tab, "Fire breath")
    tap(tab, "Roll it all")
    assert "Pick at least one target." in tab.page.text


def test_a_hero_rolls_their_own_test_against_a_gaze():
    tab, _ = facing("Vampire")
    for label in ("Gaze", "Brann", "Isa", "Ask the players"):
        tap(tab, label)
    assert tab.session.game.pending.command.targets == (ISA,)
    tap(tab, "1")
    assert [held.name for held in tab.session.encounter.creature(ISA).conditions] == ["Dazed"]


def test_a_monster_is_made_on_the_sheet():
    tab, who = facing(Sheet("Thing", weapons=FOES["Wolf"].weapons))
    tab.send(f"show?dialog=edit&who={who}")
    assert not [c for c in tab.page.controls if "traits." in c.get("name", "")]
    tap(tab, "Bite")
    tab.enter(control(tab, "sheet.weapons[0].per_turn"), "2")
    tap(tab, "Add a poison, disease or condition")
    tab.press(starting(tab, "Body, traits and powers")[0])
    tab.enter(control(tab, "sheet.body_plan"), "bird")
    assert control(tab, "sheet.traits.weak_spot")["options"] == ["", *BODY_PLANS["bird"].places]
    tab.enter(control(tab, "sheet.traits.weak_spot"), "left wing")
    tab.enter(control(tab, "sheet.traits.flying"))
    tab.enter(control(tab, "sheet.traits.immune", "fire"))
    tap(tab, "Add thing")
    tab.enter(control(tab, "sheet.counters[0].name"), "fury")
    tap(tab, "Add power")
    tap(tab, "Remove harm")
    tab.enter(control(tab, "sheet.powers[0].condition"), "Prone")
    save(tab)
    made = tab.session.encounter.creature(who)
    assert made.sheet.traits == Traits(weak_spot="left wing", flying=True, immune=("fire",))
    assert made.sheet.weapons[0].per_turn == 2
    assert made.sheet.weapons[0].rider == Rider("poison", "Venom")
    assert (made.sheet.powers[0].blow, made.sheet.powers[0].condition) == (None, "Prone")
    assert made.counters == (Thing("fury", 1),)
    tab.send(f"show?dialog=edit&who={who}")
    tab.press(starting(tab, "Body, traits and powers")[0])
    tap(tab, "Remove thing 1")
    save(tab)
    assert tab.session.encounter.creature(who).counters == ()


@pytest.mark.parametrize("name", ["Dragon", "Elder frost dragon"])
def test_looking_through_a_sheet_changes_nothing(name):
    tab, who = facing(name)
    tab.send(f"show?dialog=edit&who={who}")
    for fold in ("Claw", "Scales", "Body, traits", FOES[name].powers[0].name):
        tab.press(starting(tab, fold)[0])
        assert "left arm" not in [c.get("value") for c in tab.page.controls]
    save(tab)
    sheet = tab.session.encounter.creature(who).sheet
    assert sheet._replace(armour=()) == FOES[name]._replace(armour=())
    covered = {place for piece in sheet.armour for place in piece.covers}
    assert covered == set(sheet.plan.places)


def test_the_foes_turns_stop_for_a_heros_dodge_of_a_breath():
    tab, _ = facing("Dragon")
    tap(tab, "Play the foes’ turns")
    assert "roll your dodge" in tab.page.text
    tap(tab, "No defence")
    assert "Fire breath hits" in tab.page.text
