"""Conditions, mobs, selections and ammunition, by the buttons that a GM taps."""

import re
from html import unescape

import pytest

from rip_core.fight.commands import AddCreatures, Attack, NextTurn, SetCondition, SetFlag, SetState
from rip_core.rules.name_counts import in_plural
from rip_web.rolls import play
from tests.web.tab import Tab

MODELS = ("rip", "basic", "standard", "progressive")
GOBLINS = (5, 6, 7, 8)
ADD = "Add a condition or circumstance"


def tap(tab, *names):
    """By the start of a button's name. In a dialog, only its own buttons count."""
    for name in names:
        html = tab.frame.html.rpartition('role="dialog"')[2]
        buttons = re.findall(r"<button([^>]*)>(.*?)</button>", html, re.DOTALL)
        named = [
            (label[1] if (label := re.search('aria-label="(.*?)"', tag)) else words(body), tag)
            for tag, body in buttons
        ]
        tags = [t for n, t in named if n == name] or [t for n, t in named if n.startswith(name)]
        assert tags, f"no button {name!r} among {[n for n, _ in named]}"
        do = unescape(re.search('data-do="(.*?)"', tags[0])[1])
        tab.press(next(control for control in tab.page.controls if control.get("data-do") == do))
    return tab


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def order(tab):
    listed = re.search(r'aria-label="Turn order">(.*?)</ol>', tab.frame.html, re.DOTALL)[1]
    return [words(item) for item in re.findall(r"<li.*?</li>", listed, re.DOTALL)]


def field(tab, name):
    return next(control for control in tab.page.controls if control.get("name") == name)


def held(tab):
    creatures = tab.session.encounter.creatures
    return {c.id: [each.name for each in c.conditions] for c in creatures if c.conditions}


def given(tab, *commands):
    for command in commands:
        play.start(tab.session, command)
    tab.send("refresh")
    return tab


def fight(model="rip", panes=1):
    tab = Tab(panes=panes)
    tab.send(f"sample?model={model}")
    return tab


@pytest.mark.parametrize("model", MODELS)
def test_a_condition_takes_three_taps_and_a_circumstance_two_and_both_reach_the_roll(model):
    tab = fight(model)
    hero, foe = tab.session.encounter.creatures[0], tab.session.encounter.creatures[3]
    tap(tab, ADD, hero.name, "Dazed")
    tap(tab, ADD, "Dark")
    assert "Dazed 2" in order(tab)[0]
    tab.send(f"run?is=Attack&target={foe.id}")
    roll = words(tab.frame.html.partition('id="roll"')[2])
    assert "Dazed" in roll
    assert "Dark" in roll
    tab.send("cancel")
    tap(tab, "Dark")
    assert not tab.session.encounter.circumstances


@pytest.mark.parametrize(
    ("name", "who"),
    [(name, 2) for name in ("Prone", "Dazed", "Blinded", "Held", "Afraid", "Inspired", "Unseen")]
    + [(name, 2) for name in ("Dark", "Long range")]
    + [(name, 5) for name in ("Surprised", "Prone", "Dazed", "Blinded", "Held", "Helpless")]
    + [(name, 5) for name in ("In cover", "Unseen")],
)
def test_each_effect_on_a_shot_is_a_chip_that_can_be_switched_off(name, who):
    tab = given(fight(), NextTurn(), SetCondition((who,), name))
    tap(tab, "Goblins")
    if (name, who) in (("Prone", 5), ("Dazed", 5)):  # these change the defence die
        tap(tab, "5")
    chips = re.findall(
        r'<button class="chip[^>]*pressed="true".*?</button>', tab.frame.html, re.DOTALL
    )
    assert [chip for chip in chips if name in words(chip)]


def test_the_list_of_conditions_is_a_house_rule():
    tab = fight()
    tab.send("show?dialog=table&name=condition_list")
    tab.submit(**{"condition_list[2].name": "Reeling", "condition_list[2].rounds": "4"})
    tab.send("go?to=fight")
    assert "Reeling, 4 rounds" in tap(tab, ADD, "Reeling").page.text


def test_a_condition_goes_on_a_mob_or_a_side_and_ends_for_all_at_once():
    tab = tap(fight(), ADD, "Goblins", "Prone")
    assert held(tab) == {who: ["Prone"] for who in GOBLINS}
    assert "Prone" in order(tab)[4]
    tap(tab, ADD, "End Prone", ADD, "Foes", "Surprised")
    assert not held(tab)
    assert "Foes: Surprised, 1 round" in tab.page.text


def test_a_made_up_secret_condition_has_its_length_and_stays_from_the_players():
    tab = tap(fight(), "Open Isa", "Add a condition")
    tab.submit()
    assert "Type a name" in tab.page.text
    tab.submit(name="Hexed", length="10 minutes", secret="1")
    assert "Hexed, 10 minutes, secret" in tab.page.text
    tap(tab, "Add a condition", "Blinded", "Party")
    assert "Hexed, 10 min" in tab.page.text
    tab.send("lock")
    assert "Blinded, 2 rounds" in tab.page.text
    assert "Hexed" not in tab.frame.html


def test_the_dock_offers_standing_up_to_a_hero_and_to_a_whole_mob():
    tab = tap(fight(), ADD, "Prone", "Stand up")
    assert 1 not in held(tab)
    tap(tab, "Next turn", "Next turn", "Next turn", "Stand up")
    assert set(held(tab)) == {2, 3, 4, 9, 10}
    assert tab.session.encounter.acting == 9


def test_a_mob_is_one_row_that_opens_and_a_member_leaves_and_comes_back():
    tab = given(fight(), SetState(5, "down"))
    assert [row for row in order(tab) if "Goblins foes, 3 of 4 standing" in row]
    assert len(order(tab)) == 7
    tap(tab, "Goblins")
    assert tab.session.game.pending.command.target == 6
    tab.send("cancel")
    assert len(order(tap(tab, "Open Goblins"))) == 11
    tap(tab, "Take out of the mob: Goblin 2", "Open Goblins")
    assert "2 of 3 standing" in order(tab)[4]
    assert order(tab)[5].startswith("Goblin 2")
    assert "3 of 4 standing" in order(tap(tab, "Put back in the mob"))[4]


def test_next_turn_passes_a_folded_mob_and_one_member_of_an_open_one():
    tab = tap(fight(), *["Next turn"] * 4)
    assert "Goblins’ turn" in tab.page.text
    assert tap(tab, "Next turn").session.encounter.acting == 9
    assert tap(tab, "Undo", "One at a time", "Next turn").session.encounter.acting == 6


@pytest.mark.parametrize(("first", "targets"), [("Isa", {2}), ("Volley", {1, 2, 3, 4})])
def test_a_folded_mob_attacks_in_two_taps_and_an_open_one_singly(first, targets):
    tab = tap(fight(), *["Next turn"] * 4, first, "Roll it all")
    volley = tab.session.game.last_command.command
    assert (volley.attackers, set(volley.targets)) == (GOBLINS, targets)
    tap(tab, "Undo", "One at a time", "Isa")
    assert tab.session.game.pending.command == Attack(2)


def test_fallen_foes_fold_away_and_fallen_heroes_do_not():
    tab = given(fight(), SetState(9, "down"), SetState(3, "down"))
    assert [row.split()[0] for row in order(tab)] == [
        "Brann",
        "Isa",
        "Odo",
        "Wren",
        "Goblins",
        "Goblin",
    ]
    tap(tab, "Out of the fight", "Open Goblin archer")
    assert tab.session.route.topic == "9"


@pytest.mark.parametrize("answer", ["Test morale", "They hold"])
def test_morale_is_offered_once_and_takes_one_tap(answer):
    tab = given(fight(), SetState(5, "down"))
    assert "waver" not in tab.page.text
    given(tab, SetState(6, "dead"))
    offer = next(c for c in tab.page.controls if "take-morale" in c.get("data-do", ""))
    tap(tab, answer)
    assert "waver" not in tab.page.text
    told = [event for event in tab.session.game.last_events if event.kind == "morale"]
    assert bool(told[0].rolls) == (answer == "Test morale")
    logged = tab.session.game.log_length
    tab.press(offer)
    assert tab.session.game.log_length == logged


def several(tab, *names):
    return tap(tab, "Menu", "Several at once", "Goblins", "Goblin 1", "Isa", *names)


def test_a_selection_is_hidden_routed_or_removed_together():
    tab, picked = fight(), [2, 6, 7, 8]
    for verb, flag in (("Hide", "hidden"), ("Rout", "fled")):
        assert [
            c.id for c in several(tab, verb).session.encounter.creatures if getattr(c, flag)
        ] == picked
        tap(tab, "Undo")
    assert [c.id for c in several(tab, "Remove").session.encounter.creatures] == [1, 3, 4, 5, 9, 10]


def test_a_selection_is_given_a_condition_tested_in_secret_and_harmed():
    tab, picked = fight(), (2, 6, 7, 8)
    assert tuple(held(several(tab, "Condition", "Inspired"))) == picked
    several(tab, "Test").submit(name="will", secret="1")
    events = tap(tab, "Roll it all").session.game.last_events
    assert [(event.who[0], event.public) for event in events] == [(who, False) for who in picked]
    several(tab, "Harm").submit()
    assert tab.session.game.pending.command.targets == picked


def test_a_weapon_spends_its_counter_and_the_dock_warns_at_none():
    tab = tap(fight(), "Open Brann", "Edit", "Sword")
    field(tab, next(c["name"] for c in tab.page.controls if c.get("name", "").endswith("spends")))[
        "value"
    ] = "oil"
    tab.submit()
    tap(tab, "Add oil").submit(text="1 oil")
    tap(tab, "More: oil", "Less: oil", "Fight", "Goblins", "Roll it all", "Open Brann")
    assert "None left" in tab.page.text
    tap(tab, "Set state", "Give the turn", "Fight")
    assert "Brann is out of oil." in tab.page.text


def test_heroes_roll_their_own_defence_until_the_gm_says_otherwise():
    tab = tap(fight(), "Menu", "Who rolls", "Isa")
    reopened = Tab(tab.storage).session.encounter
    assert [c.name for c in reopened.creatures if c.rolls_own] == ["Brann", "Odo", "Wren"]


@pytest.mark.parametrize(("side", "whose"), [("party", "allies’"), ("others", "bystanders’")])
def test_the_app_plays_allies_and_bystanders(side, whose):
    tab = fight()
    sheet = tab.session.encounter.creature(5).sheet._replace(name="Porter", side=side)
    given(tab, AddCreatures(sheet, before=2))
    tap(tab, "Next turn", f"Play the {whose} turns")
    if tab.session.game.pending:
        tap(tab, "Roll it all")
    assert tab.session.encounter.acting == 2


def test_the_players_see_a_mob_as_one_and_no_sign_of_a_hidden_member():
    tab = given(fight(), SetState(5, "down"), SetFlag(6, "hidden", on=True))
    tab.send("lock")
    assert order(tab)[4] == "Goblins 2 of 3 standing"


def test_mobs_are_named_in_the_plural():
    names = "Fen wolves", "Men-at-arms", "Harpies", "Witches", "Shamans", "Undead", "ゴブリン"
    ones = "Fen wolf", "Man-at-arms", "Harpy", "Witch", "Shaman", "Undead", "ゴブリン"
    assert tuple(map(in_plural, ones)) == names
