"""Many attacks at once, and players who roll their own defences."""

from random import Random

import pytest

from rip_core.dice import Answers
from rip_core.fight import apply
from rip_core.fight.commands import AddCreatures, Attack, Volley
from rip_core.fight.mobs import mob_of
from rip_core.rules import Sheet
from rip_web.rolls import play as playing
from tests.core.table import ByTopic
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, control, play
from tests.web.tab import Tab

MODELS = ("rip", "basic", "standard", "progressive")


def tap(tab, label):
    names = [
        c.get("aria-label") or " ".join(c["text"].removesuffix("Enter").split())
        for c in tab.page.controls
    ]
    tab.press(tab.page.controls[names.index(label)])


def goblins_turn(*first, model="rip"):
    tab = play(*first, model=model)
    while tab.session.encounter.acting != GOBLIN:
        tab.send("run?is=NextTurn")
    tab.send(f"show?dialog=volley&who={GOBLIN}")
    return tab


def blows(tab):
    return [e for e in tab.session.game.last_events if e.kind in ("attack", "hit")]


def at_brann_alone():
    """The goblins' volley, stopped for Brann's defence."""
    tab = goblins_turn()
    for hero in tab.session.encounter.creatures[1:4]:
        tap(tab, hero.name)
    tap(tab, "+ die")
    tap(tab, "Roll the attacks")
    return tab


@pytest.mark.parametrize("model", MODELS)
def test_a_volley_is_spread_over_the_party_and_is_one_undo(model):
    tab = goblins_turn(model=model)
    before = tab.session.encounter
    mob = mob_of(before.creatures, before.creature(GOBLIN))
    party = [c.id for c in before.creatures if c.sheet.side == "party"]
    due = {before.acting, *before.waiting} & {*mob.members}
    tap(tab, "Roll it all")
    assert [blow.who[0] for blow in blows(tab)] == (party * 2)[: len(due)]
    assert tab.frame.html.count('class="by-victim"') >= len(due)
    tab.send("undo")
    assert tab.session.encounter == before


def test_a_volley_with_no_target_is_refused_and_keeps_its_dialog():
    tab = goblins_turn()
    for hero in tab.session.encounter.creatures[:4]:
        tap(tab, hero.name)
    tap(tab, "Roll it all")
    assert "Pick at least one target." in tab.page.text
    tab = Tab(tab.storage, at=tab.frame.fragment)
    tap(tab, "Isa")
    tap(tab, "Roll it all")
    assert {blow.who[0] for blow in blows(tab)} == {ISA}


def test_each_own_defence_takes_one_tap_and_the_choice_can_be_changed_first():
    tab = at_brann_alone()
    assert "Brann, roll your parry" in tab.page.text
    assert "Waiting for Brann" in tab.page.text
    tab.press(next(c for c in tab.page.controls if "kind=dodge" in c.get("data-do", "")))
    tab = Tab(tab.storage)
    assert "Brann, roll your dodge" in tab.page.text
    taps = 0
    while tab.session.game.pending:
        six = control(tab, "6")
        tab.press(six)
        tab.press(six)  # a late second tap is not the next defence's die
        taps += 1
    stopped = [blow.outcome for blow in blows(tab) if blow.outcome != "missed"]
    assert stopped == ["dodged"] + ["parried"] * (taps - 1)


def test_a_hero_left_to_the_app_is_not_asked_and_stays_so():
    tab = goblins_turn()
    for hero in range(4):
        tab.press([c for c in tab.page.controls if "own_dice" in c.get("data-do", "")][hero])
    assert "Roll the attacks" not in tab.page.text
    tab = Tab(tab.storage)
    tab.send("play-foes")
    assert blows(tab)


def test_taking_back_a_defence_keeps_the_attacks_and_roll_it_all_finishes():
    tab = at_brann_alone()
    tap(tab, "6")
    attacks = {k: v for k, v in tab.session.game.pending.answers.items() if "attack" in k}
    tap(tab, "Take back the last die")
    assert "Brann parries" not in tab.page.text
    tap(tab, "Roll it all")
    assert attacks.items() <= tab.session.game.last_command.answers.items()


def test_the_foes_turns_stop_for_a_players_defence():
    tab = goblins_turn()
    tab.send("play-foes")
    assert playing.current(tab.session)[2].topic.id == "guard"
    tap(tab, "No defence")
    assert any(
        r.value == "none"
        for r in (tab.session.game.pending or tab.session.game.last_command).answers.values()
    )


def test_why_opens_one_victims_attacks():
    tab = goblins_turn()
    tap(tab, "Roll it all")
    tap(tab, "Why")
    assert (
        'class="reasons"'
        not in tab.frame.html.partition('aria-label="By victim"')[2].partition("</ol>")[0]
    )
    tap(tab, "Each attack on Isa")
    assert next(b for b in blows(tab) if b.who[0] == ISA).why[0].text in tab.page.text


def test_an_aimed_subduing_blow_with_another_skill_and_an_improvised_weapon():
    tab = play(f"run?is=Attack&target={GOBLIN}", "more-chips")
    before, club = tab.session.encounter, tab.session.rules.weapon("staff")
    tab.enter(control(tab, "Aim at"), "head")
    tab.enter(control(tab, "Skill"), "strength")
    tab.enter(control(tab, "Improvised weapon"), club.name)
    tap(tab, "Subdue")
    tap(tab, "Roll it all")
    attack = Attack(GOBLIN, place="head", subdue=True, skill="strength", improvised=club)
    dice = Answers(tab.session.game.last_command.answers, Random(0))
    assert tab.session.game.last_command.command == attack
    assert tab.session.encounter == apply(before, attack, dice)[0]
    assert tab.session.encounter.creature(BRANN).sheet == before.creature(BRANN).sheet


def test_aiming_is_not_offered_where_places_do_not_matter():
    tab = play(f"run?is=Attack&target={GOBLIN}", "more-chips", model="basic")
    assert {c.get("aria-label") for c in tab.page.controls} & {"Aim at", "Skill"} == {"Skill"}


def test_a_test_shows_the_dark_and_can_be_secret():
    tab = play("run?is=SetCircumstance&name=Dark", f"run?is=Test&who={BRANN}&name=awareness")
    tap(tab, "Dark −1")
    tap(tab, "Secret")
    tap(tab, "Roll it all")
    [event] = tab.session.game.last_events
    assert not event.public
    assert "Dark" not in event.why[0].text


def test_a_grouped_result_still_tells_the_gm_of_a_poison():
    tab = play()
    spear = tab.session.rules.weapon("spear")._replace(poison="venom", poison_strength=3)
    playing.start(tab.session, AddCreatures(Sheet("Imp", weapons=(spear,)), 2))
    imps = [c.id for c in tab.session.encounter.creatures[-2:]]
    dice = ByTopic(attack="hit", place="left arm", wound="damaged", bleed="bleed 1", poison=1)
    after, events = apply(tab.session.encounter, Volley(tuple(imps), (BRANN, ISA)), dice)
    tab.session.game.commit(after, events, None)
    tab.send("refresh")
    assert tab.frame.html.count('class="by-victim"') == 2
    assert "Isa is poisoned with venom" in tab.page.text


def test_on_a_laptop_the_turn_can_move_on_in_mid_roll():
    tab = Tab(panes=3)
    for action in ("sample", f"run?is=Attack&target={GOBLIN}"):
        tab.send(action)
    tap(tab, "Hold")
    assert (tab.session.encounter.acting, tab.session.game.pending) == (ISA, None)
