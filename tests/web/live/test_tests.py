"""Tests that phones are asked for, and skills that players roll unasked."""

from collections import Counter
from itertools import count

import pytest

from rip_core.campaign import attempts_at, command_for
from rip_core.campaign.commands import PlayScene
from rip_core.dice import parse, pool
from rip_core.fight import commands as c
from rip_core.saves import to_link
from rip_web.app.registry import do, screens
from rip_web.rolls import play
from rip_web.rolls.apparent import converted
from tests.core.views.marked import MARKER, TESTS, TRAP, marked_campaign
from tests.web.live.phones import LiveTab
from tests.web.live.test_host import attack, live, run, told
from tests.web.live.test_turn import gm_taps
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA, SHAMAN, WREN

ODO = 3
EVERYONE = c.GroupTest((BRANN, ISA, ODO, WREN), "awareness")


def table():
    tab = live()
    return tab, [tab.join(name, name) for name in ("Brann", "Isa", "Wren")]


def test_everyone_is_asked_at_once_and_answers_in_any_order():
    tab, (brann, isa, wren) = table()
    run(tab, EVERYONE)
    assert all("Roll awareness" in phone.text for phone in (brann, isa, wren))
    early = brann.token(2)
    wren.tap(6)
    assert (wren.token(6), "Wren: 6, passes" in tab.page.text) == (None, True)
    assert brann.offer(early).told is None
    for words in ("Brann: 2, fails", "Isa: asked", "Odo: to roll"):
        assert words in tab.page.text
    tab.send("roll-all")
    events = tab.session.game.last_events
    assert (len(events), events[0].rolls[0].value, events[3].rolls[0].value) == (4, 2, 6)


def test_when_the_app_rolls_it_waits_only_for_the_phones():
    tab, phones = table()
    play.start(tab.session, EVERYONE, rolling_all=True)
    tab.send("refresh")
    for phone in reversed(phones):
        phone.tap("Roll for me")
    assert (tab.session.game.pending, len(tab.session.game.last_events)) == (None, 4)


def test_the_gm_can_roll_for_one_of_them():
    tab, (brann, isa, _) = table()
    run(tab, EVERYONE)
    tab.press(next(each for each in tab.page.controls if "Isa: asked" in each["text"]))
    assert (isa.token(6), bool(brann.token(6))) == (None, True)


@pytest.mark.parametrize(
    ("before", "test"),
    [
        ((), EVERYONE._replace(secret=True)),
        ([c.SetFlag(SHAMAN, "hidden", on=True)], c.Test(BRANN, "awareness", against=SHAMAN)),
        (
            [c.SetFlag(SHAMAN, "hidden", on=True)],
            c.Cast("Dread", instant=True, who=SHAMAN, targets=(BRANN,)),
        ),
    ],
)
def test_a_secret_test_is_never_put_to_a_phone(before, test):
    tab, _ = table()
    for command in before:
        run(tab, command)
    views = dict(tab.views)
    run(tab, test)
    assert (bool(tab.session.game.pending), tab.views) == (True, views)


def test_an_opposed_test_does_not_say_how_many_dice():
    tab, (brann, *_) = table()
    run(tab, c.Test(BRANN, "melee", against=GOBLIN))
    assert (brann.token(6), "keep the" in brann.text.partition("Roll melee")[2]) == (None, False)
    brann.tap("Roll for me")
    assert tab.session.game.last_events[0].outcome in ("won", "lost")


@pytest.mark.parametrize("secret", [False, True])
def test_a_player_rolls_to_shake_off_a_condition_unless_it_is_secret(secret):
    tab, (brann, isa, _) = table()
    run(tab, c.SetCondition((ISA,), "afraid", secret=secret))
    brann.tap("Pass")
    assert ("To shake off Afraid" in isa.text, bool(tab.session.game.pending)) == (not secret,) * 2


def test_a_player_rolls_to_resist_without_learning_what():
    tab, (brann, *_) = table()
    run(tab, c.Cast("Dread", instant=True, who=SHAMAN, targets=(BRANN,)))
    assert "Roll will To resist" in brann.text
    brann.tap(6)
    assert "Brann resists" in told(tab)


def test_a_player_rolls_to_stay_up():
    tab, (brann, *_) = table()
    run(tab, c.Attack(BRANN, GOBLIN, defence="none", place="head"))
    tab.send("answer?key=attack:5&word=hit")
    tab.send("answer?key=wound:1&word=crippled")
    assert "To stay up" in brann.text
    brann.tap(6)
    assert "stayed up" in [event.outcome for event in tab.session.game.last_events]


def test_a_test_from_a_card_can_be_made_secret_before_the_phone_hears_of_it():
    tab, (brann, *_) = table()
    views = dict(tab.views)
    tab.send(do(screens.creature, topic=BRANN))
    gm_taps(tab, "Melee")
    tab.submit(secret=True)
    assert (tab.session.game.pending.command.secret, tab.views) == (True, views)
    tab.send("cancel")
    gm_taps(tab, "Melee")
    tab.submit()
    assert "Roll melee" in brann.text


def scene_with_phones():
    tab = LiveTab(at=f"#{to_link(marked_campaign('rip', (), ()))}")
    tab.send("receive")
    run(tab.go_live(), PlayScene("f1"))
    return tab, [tab.join(name, name) for name in ("Brann", "Isa")]


def test_a_trap_asks_each_phone_for_its_own_next_step_and_keeps_its_name():
    tab, (brann, isa) = scene_with_phones()
    run(tab, command_for(tab.session.campaign, TRAP._replace(spot="awareness"), (BRANN, ISA)))
    brann.tap(1)
    assert ("Roll agility" in brann.text, "Roll awareness" in isa.text) == (True, True)
    assert isa.tap(6).token(6) is None
    brann.tap(1)
    while tab.session.game.pending:
        assert MARKER not in "".join(tab.views.values()).lower()
        tab.send("roll-all")
    traps = [event.outcome for event in tab.session.game.last_events if event.kind == "trap"]
    assert (traps[0], traps[-1], MARKER in brann.html.lower()) == ("sprung", "spotted", False)


@pytest.mark.parametrize(
    ("ready", "taps"), list(zip(TESTS, (["Roll for me"], [], [6]), strict=True))
)
def test_a_ready_test_reaches_the_phones_unless_it_is_secret_and_keeps_its_name(ready, taps):
    tab, phones = scene_with_phones()
    run(tab, command_for(tab.session.campaign, ready, (BRANN, ISA)))
    for phone in phones:
        assert MARKER not in phone.html.lower()
        assert ("Your roll" in phone.html, bool(phone.token(6))) == (bool(taps), taps == [6])
        phone.tap(*taps)
    assert len(attempts_at(tab.session.campaign, ready)) == 2 * len(taps)


def test_unasked_rolls_are_lines_that_flood_neither_the_log_nor_undo():
    tab, (brann, isa, _) = table()
    game = tab.session.game
    run(tab, c.NextTurn())
    before, length, lines = game.encounter, game.log_length, len(game.last_events)
    assert (brann.tap("Melee").told, brann.tap("Melee").told) == (
        None,
        "Wait a moment, and roll again.",
    )
    clock = count(10, 10)
    tab.session.repository.store.clock = lambda: next(clock)
    for _ in range(9):
        isa.tap("Ranged")
    assert (game.encounter, game.log_length, len(game.last_events)) == (before, length, lines + 8)
    tab.send("undo")
    assert (game.encounter.acting, game.log_length) == (BRANN, length - 1)


def test_an_unasked_roll_leaves_the_last_result_and_redo():
    tab, (brann, isa, _) = table()
    brann.tap("Goblins", 1)
    run(tab, c.NextTurn())
    later = tab.session.table
    tab.send("undo")
    isa.tap("Ranged")
    result = tab.page.text
    assert ("Brann misses" in result, "ranged test" in result, "ranged" in isa.text) == (True,) * 3
    assert tab.session.game.last_command.command == c.Attack(GOBLIN)
    assert "ranged" in told(LiveTab(tab.storage))
    tab.send("redo")
    assert tab.session.table == later


@pytest.mark.parametrize("at_the_table", [True, False])
def test_an_entry_that_gains_an_unasked_roll_merges_as_one(at_the_table):
    tab = live("sample-campaign")
    game, hero = tab.session.game, tab.session.campaign.party[0]
    phone = tab.join("a", hero.name)
    run(tab, c.SetCondition((hero.id,), "prone"))
    copy, other = game.for_sharing(), LiveTab(type(tab.storage)(tab.storage)).session.game
    phone.tap("Melee")
    ours, theirs = (game, other) if at_the_table else (other, game)
    ours.merge(copy, theirs.packed_log())
    assert [event.kind for event in ours.events() if hero.id in event.who] == ["condition", "test"]


def test_an_unasked_roll_leaves_anothers_question_and_the_gms_dock_open():
    tab, (brann, isa, _) = table()
    attack(tab)
    six = brann.token(6)
    assert brann.tap("Melee").told == "First roll the die that you are asked for."
    isa.tap("Ranged")
    assert ("ranged" in told(tab), tab.session.route.dialog) == (True, "roll")
    brann.offer(six)
    assert "Brann parries" in told(tab)


class Luck:
    def __init__(self, share):
        self.random = lambda: share


@pytest.mark.parametrize(("thrown", "due"), [(pool(1), pool(0)), (pool(0), pool(-1))])
def test_a_converted_die_has_the_chances_of_the_dice_that_were_due(thrown, due):
    found = Counter()
    for kept, chance in thrown.distribution().items():
        steps = int(chance * 36)
        found.update(converted(kept, thrown, due, Luck((n + 0.5) / steps)) for n in range(steps))
    assert found == {total: chance * 36 for total, chance in due.distribution().items()}
    assert converted(7, parse("2d6"), parse("2d6"), Luck(0)) == 7
