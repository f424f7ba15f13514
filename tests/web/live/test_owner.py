"""The GM's dock, the app's dice and the phones agree on who is asked, and on the defence picked."""

import pytest

from rip_core.dice import Rolled
from rip_core.fight import ready_foes
from rip_core.fight.commands import (
    AddCreatures,
    Attack,
    AttackAll,
    GiveTurn,
    SetFlag,
    UsePower,
    Volley,
)
from rip_web.app.registry import do
from rip_web.rolls import play
from rip_web.rolls.owner import asked_of_players
from rip_web.rolls.series import place_in_series
from rip_web.rolls.trial import current
from tests.web.live.phones import LiveTab
from tests.web.live.test_host import answer, attack, live, run, told
from tests.web.screens.test_dialogs import BRANN, GOBLIN, ISA


def marked_live(tab):
    return "live-light" in tab.frame.html.partition('id="roll-ask"')[2]


def volley(tab):
    while not tab.session.game.pending:
        run(tab, Volley((GOBLIN,), (BRANN,)))


@pytest.mark.parametrize("begin", [attack, volley])
@pytest.mark.parametrize(("hidden", "asked"), [(False, True), (True, False)])
def test_the_dock_says_live_only_if_the_phone_is_asked(begin, hidden, asked):
    tab = live()
    phone = tab.join("a", "Brann")
    tab.send(do(SetFlag(GOBLIN, "hidden", hidden)))
    begin(tab)
    assert (marked_live(tab), bool(phone.token("Dodge"))) == (asked, asked)


def test_roll_it_all_does_not_wait_for_a_phone_about_a_hidden_attacker():
    tab = live()
    tab.join("a", "Brann")
    tab.send(do(SetFlag(GOBLIN, "hidden", on=True)))
    while "parries" not in told(tab):
        for action in (do(Attack(BRANN, GOBLIN, dice=5)), "roll-all"):
            tab.send(action)
        assert not marked_live(tab)


@pytest.mark.parametrize("own_dice", [False, True])
def test_a_breath_waits_for_a_phone_only_if_the_heros_own_dice_are_on(own_dice):
    tab = live()
    phone = tab.join("a", "Brann")
    tab.send(do(SetFlag(BRANN, "own_dice", own_dice)))
    run(tab, AddCreatures(next(foe for foe in ready_foes() if foe.name == "Dragon")))
    dragon = tab.session.encounter.last_id
    tab.send(do(GiveTurn(dragon)))
    play.start(tab.session, UsePower((BRANN,), asks=True), rolling_all=True)
    tab.send("refresh")
    assert (marked_live(tab), bool(phone.token(6))) == (own_dice, own_dice)
    assert ("Brann, roll your dodge" in tab.page.text) == own_dice


@pytest.mark.parametrize("begin", [attack, volley])
@pytest.mark.parametrize("by", ["the GM", "the phone", "the GM after a reload"])
def test_a_dodge_that_the_player_picked_is_a_dodge_whoever_enters_the_die(begin, by):
    tab = live()
    phone = tab.join("a", "Brann")
    begin(tab)
    phone.tap("Dodge")
    if begin is attack:
        tab.send("tweak?field=defence_dice&value=1")
    assert "Brann, roll your dodge" in tab.page.text
    if by == "the GM after a reload":
        tab = LiveTab(tab.storage)
    phone.tap(6) if by == "the phone" else answer(tab, 6)
    assert "Brann dodges Goblin 1" in told(tab)


def test_the_gm_who_will_not_wait_rolls_the_defence_that_the_player_picked():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    phone.tap("Dodge")
    tab.send("roll-all")
    assert tab.session.game.last_events[0].facts.defence == "dodge"


def test_one_heros_dodge_is_not_carried_to_another_target():
    tab = live()
    phone = tab.join("a", "Brann")
    attack(tab)
    phone.tap("Dodge")
    tab.send(do(Attack(ISA)))
    assert tab.session.game.pending.command.defence == "best"


def places_asked(tab, command):
    """Where each attack that Brann is asked about stands. Every attack is on target."""
    session, places = tab.session, []
    run(tab, command)
    while session.game.pending:
        roll, trial, _ = current(session)
        attacker = asked_of_players(session)[BRANN].involved[0]
        places.append(place_in_series(session.encounter, roll, trial, attacker))
        play.answer_from_seat(session, BRANN, Rolled("stopped"))
    return places


def test_each_of_several_attacks_says_where_it_stands():
    tab = live()
    tab.join("a", "Brann")
    run(tab, AddCreatures(next(foe for foe in ready_foes() if foe.name == "Brown bear")))
    bear = AttackAll((BRANN,), tab.session.encounter.last_id, dice=10)
    assert places_asked(tab, bear) == ["Attack 1 of 2", "Attack 2 of 2"]
    tab.send(do(SetFlag(GOBLIN + 3, "hidden", on=True)))
    run(tab, Volley(tuple(range(GOBLIN, GOBLIN + 4)), (BRANN,), dice=10))
    roll, trial, _ = current(tab.session)
    assert place_in_series(tab.session.encounter, roll, trial, GOBLIN) == "Attack 1 of 3"
