"""Tests that phones are asked for, and skills that players roll unasked."""

from collections import Counter
from itertools import count

import pytest

from rip_core.campaign import attempts_at, command_for
from rip_core.campaign.commands import PlayScene
from rip_core.dice import Rolled, parse, pool
from rip_core.fight import commands as c
from rip_core.work import finish
from rip_web.app.registry import do, screens
from rip_web.rolls import play
from rip_web.rolls.apparent import converted
from rip_web.screens.sharing.players import view_of
from rip_web.storage import past
from tests.core.views.marked import MARKER, TESTS, TRAP
from tests.web.live.phones import LiveTab, marked_table
from tests.web.live.test_host import answer, attack, live, run, told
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
    assert ("Your die is in" in wren.text, "Your die is in" in isa.text) == (True, False)
    assert brann.offer(early).told is None
    for words in ("Brann: 2, fails", "Isa: asked", "Odo: to roll"):
        assert words in tab.page.text
    tab.send("roll-all")
    events = tab.session.game.last_events
    assert (len(events), events[0].rolls[0].value, events[3].rolls[0].value) == (4, 2, 6)


def test_a_die_in_a_secret_test_of_several_changes_no_view():
    tab, _ = table()
    views = dict(tab.views)
    run(tab, EVERYONE._replace(secret=True))
    answer(tab, 4)
    assert (len(tab.session.game.pending.answers), tab.views) == (1, views)


def test_a_player_sees_their_own_result_above_those_of_the_others():
    tab, (brann, isa) = scene_with_phones()
    run(tab, c.GroupTest((BRANN, ISA), "awareness"))
    brann.tap(6)
    isa.tap(1)
    on_table = [phone.html.partition('id="pane-me"')[0] for phone in (brann, isa)]
    assert ["live-latest" in html for html in on_table] == [True, False]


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


@pytest.mark.parametrize(
    ("level", "die", "outcome"),
    [(0, 4, "passed"), (0, 3, "failed"), (6, 4, "failed"), (-6, 3, "passed")],
)
def test_in_an_opposed_test_a_player_rolls_their_own_dice_and_the_opponent_still_counts(
    level, die, outcome
):
    tab, (brann, *_) = table()
    tab.session.rng.random = lambda: 0.5
    run(tab, c.Test(BRANN, "melee", dice=1, against_level=level))
    asked = brann.text.partition("Roll melee")[2]
    assert ("Roll 3 dice, keep the highest" in asked, "Needs" in asked) == (True, False)
    assert ("even a 6 can fail" in asked, "their own dice" in tab.page.text) == (True, True)
    brann.tap(die)
    [event] = tab.session.game.last_events
    shifted = [("Counts as", event.rolls[0].value)] * bool(level)
    assert (event.outcome, "Counts as" in tab.page.text) == (outcome, bool(level))
    assert view_of(LiveTab(tab.storage).session).log[0].rolls == (("Melee", die), *shifted)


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
    tab = marked_table()
    run(tab, PlayScene("f1"))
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


@pytest.mark.parametrize(("ready", "taps"), list(zip(TESTS, ([6], [], [6]), strict=True)))
def test_a_ready_test_reaches_the_phones_unless_it_is_secret_and_keeps_its_name(ready, taps):
    tab, phones = scene_with_phones()
    run(tab, command_for(tab.session.campaign, ready, (BRANN, ISA)))
    for phone in phones:
        assert MARKER not in phone.html.lower()
        assert ("Your roll" in phone.html, bool(phone.token(6))) == (bool(taps),) * 2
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
    assert (game.encounter.acting, unasked(game)) == (BRANN, ["ranged"] * 8)


def unasked(game):
    return [event.facts.name for event in game.events() if event.facts.unasked]


@pytest.mark.parametrize("game", ["sample", "sample-campaign"])
def test_unasked_rolls_stay_in_the_log_through_undo_redo_and_a_reload(game):
    tab = live(game)
    heroes = [one for one in tab.session.table.creatures if one.sheet.side == "party"][:2]
    for hero, skill in zip(heroes, ("Strength", "Agility"), strict=True):
        run(tab, c.SetCondition((hero.id,), "prone"))
        tab.join(hero.name, hero.name).tap(skill)
    for step, prone in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)):
        tab = LiveTab(tab.storage)
        tab.send(step)
        assert unasked(tab.session.game) == ["strength", "agility"]
        assert sum(event.kind == "condition" for event in tab.session.game.events()) == prone


@pytest.mark.parametrize("later", [False, True])
def test_an_unasked_roll_stays_once_when_the_die_before_it_is_changed(later):
    tab, (brann, isa, _) = table()
    game, second = tab.session.game, {"attack:1": Rolled(2)}
    brann.tap("Goblins", 1)
    isa.tap("Ranged")
    if later:
        run(tab, c.NextTurn())
        since = finish(past.tracing(game, game.log_length - 1))
        changes = {since.steps[0].id: second}
        revision = finish(past.changing(since, changes, tab.session.rng, lambda _: True))
        game.retrace(finish(past.accepting(game, since, revision)))
    else:
        play.proceed(tab.session, game.last_roll._replace(answers=second, changing=True))
    for step, die in (("refresh", 2), ("undo", 1), ("redo", 2)):
        tab.send(step)
        attack = next(event for event in game.events() if event.rolls)
        assert (attack.rolls[0].value, unasked(game)) == (die, ["ranged"])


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
