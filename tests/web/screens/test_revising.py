"""Changing an earlier die from its log entry."""

import pytest

from rip_core.campaign import commands as k
from rip_web.storage import log, past
from tests.salt_road import salt_road
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, play
from tests.web.screens.test_volley import MODELS, goblins_turn, tap
from tests.web.storage.test_campaign_storage import do
from tests.web.tab import Tab


def attack(target, *dice):
    return [f"run?is=Attack&target={target}", *(f"answer?key={key}&{value}" for key, value in dice)]


def miss(who, target, die=1):
    return attack(target, (f"attack:{who}", f"number={die}"))


def change(tab, entry, die, *values):
    tab.send("go?to=log")
    tab.press(
        next(c for c in tab.page.controls if c.get("data-do", "").endswith(f"revise&entry={entry}"))
    )
    tab.press(next(c for c in tab.page.controls if c["text"].strip().startswith(die)))
    for value in values:
        tap(tab, value)


def story(tab):
    return tab.session.encounter, [event.text for event in tab.session.game.events()]


def test_a_changed_die_reads_as_if_it_had_been_played_so_and_one_undo_takes_it_back():
    later = [*miss(ISA, GOBLIN), "run?is=NextTurn"]
    tab = play(*miss(BRANN, GOBLIN), *later)
    before = story(tab)
    change(tab, 1, "Attack: 1", "5")
    assert "Goblin 1, roll your parry" in tab.page.text
    tap(tab, "6")
    assert "Goblin 1 parries Brann." in tab.page.text
    assert "2 other entries come out as before." in tab.page.text
    assert story(tab) == before
    tab = Tab(tab.storage, at=tab.frame.fragment)
    tap(tab, "Accept")
    parried = attack(GOBLIN, (f"attack:{BRANN}", "number=5"), (f"defence:{GOBLIN}", "number=6"))
    after = story(play(*parried, *later))
    assert story(Tab(tab.storage)) == after
    tab.send("undo")
    assert story(tab) == before
    tab.send("redo")
    assert story(tab) == after


def test_what_no_longer_makes_sense_is_shown_and_left_out():
    tab = play(*miss(BRANN, GOBLIN), *["run?is=NextTurn"] * 3, *miss(GOBLIN, ISA))
    tab.send("prefer?name=roll_everything&on=1")
    change(
        tab, 1, "Attack: 1", "It lands, undefended", "Head 6 then 5 or 6 then 6 then 1–3", "Blasted"
    )
    while "Accept" not in tab.page.text:
        tap(tab, "Roll it all")
    assert "No longer makes sense" in tab.page.text
    tap(tab, "Accept")
    assert "Goblin 1 misses Isa." not in story(tab)[1]
    assert tab.session.game.log_length == 4


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 2, 1), (2, 1, 3), (1, 3, 1, 2)])
def test_changes_follow_one_another_across_chunks_of_the_log(order, monkeypatch):
    monkeypatch.setattr(log, "CHUNK_SIZE", 300)
    tab = play(*(step for who in (1, 2, 3) for step in miss(who, GOBLIN)))
    dice, states = {1: 1, 2: 1, 3: 1}, []
    for entry in order:
        states.append(tab.session.game.log(9))
        change(tab, entry, "Attack", str(3 - dice[entry]), "Accept")
        dice[entry] = 3 - dice[entry]
        tab = Tab(tab.storage)
        played = play(*(step for who, die in dice.items() for step in miss(who, GOBLIN, die)))
        assert tab.session.game.log(9) == played.session.game.log(9)
    for state in reversed(states):
        tab.send("undo")
        assert tab.session.game.log(9) == state


def test_a_die_behind_a_changed_last_result_can_be_changed():
    tab = play(*miss(BRANN, GOBLIN), *miss(ISA, GOBLIN), f"change?key=attack:{ISA}")
    tap(tab, "2")
    change(tab, 1, "Attack: 1", "2", "Accept")
    assert [event.rolls[0].value for event in tab.session.game.events()] == [2, 2]


@pytest.mark.parametrize("model", MODELS)
def test_what_is_accepted_after_a_volley_is_what_was_shown(model):
    tab = goblins_turn(model=model)
    tap(tab, "Roll it all")
    tap(tab, "Change")
    tab.press(next(c for c in tab.page.controls if c["text"].strip().startswith("Attack")))
    tap(tab, "It lands, undefended")
    if "Accept" not in tab.page.text:
        tap(tab, "Roll it all")
    shown = tab.page.text
    tab = Tab(tab.storage, seed=9, at=tab.frame.fragment)
    tap(tab, "Accept")
    first = tab.session.game.last_events[0]
    assert (first.kind, first.rolls[0].value) == ("hit", "hit")
    assert first.parts[1].removesuffix(".") in shown


def test_a_preview_from_before_another_tabs_play_is_not_accepted():
    tab = play(*miss(BRANN, GOBLIN))
    change(tab, 1, "Attack: 1", "2")
    Tab(tab.storage).send("run?is=NextTurn")
    tap(tab, "Accept")
    assert "The fight has moved on." in tab.page.text
    tap(tab, "Accept")
    assert (tab.session.game.events()[0].rolls[0].value, tab.session.game.log_length) == (2, 2)


def test_a_die_too_far_back_says_so(monkeypatch):
    monkeypatch.setattr(past, "MAX_ENTRIES", 2)
    tab = play(
        *miss(BRANN, GOBLIN), "run?is=NextTurn", "run?is=NextTurn", "show?dialog=revise&entry=1"
    )
    assert "too far back" in tab.page.text


def test_a_campaigns_journal_and_plans_follow_and_a_finished_fight_stands():
    tab = Tab()
    tab.session.play(tab.session.repository.add_campaign(salt_road("road")))
    game, fight = tab.session.game, tab.session.campaign.fights[0].id
    do(game, k.StartFight(fight))
    foe = next(c.id for c in game.encounter.creatures if c.sheet.side == "foes")
    tab.send("go?to=fight")
    for step in (
        f"run?is=Attack&attacker={foe}&target={BRANN}&free=1",
        f"answer?key=attack:{foe}&number=1",
        "prefer?name=roll_everything&on=1",
    ):
        tab.send(step)
    entry = game.log_length
    do(game, k.NewFight("inn", "The inn"))
    change(tab, entry, "Attack: 1", "It lands, undefended", "Left arm 6 then 1–2", "Crippled")
    while "Accept" not in tab.page.text:
        tap(tab, "Roll it all")
    tap(tab, "Accept")
    campaign = Tab(tab.storage).session.campaign
    assert campaign.scene("inn").name == "The inn"
    wounds = [h for h in campaign.entries[-1].happenings if h.kind == "hurt"]  # he may bleed too
    assert [(h.name, h.severity) for h in wounds] == [("Brann", "crippled")]
    do(game, k.LeaveFight())
    tab.send(f"show?dialog=revise&entry={entry}")
    assert "A fight has been started or left since" in tab.page.text
