from random import Random
from typing import get_args

import pytest

from rip_core.analysis import Tactics, next_command, play_foes
from rip_core.analysis.foes import MAX_ROUNDS
from rip_core.dice import Answers, InOrder, Unanswered
from rip_core.fight import apply, sample
from rip_core.fight.commands import (
    Attack,
    Begin,
    Cast,
    Draw,
    EndFight,
    Flee,
    Harm,
    Load,
    NextTurn,
    SetState,
    SideFirst,
)
from rip_core.rules import Blow, Weapon
from rip_core.rules.records import read, write
from rip_core.rules.rulebook import former_bolts
from tests.core.analysis.duels import MODELS, after, foe, hero, meet

MELEE = meet(foe(), foe(), foe(), foe(), hero(), hero(), hero())
MISS = 1


def targets(encounter, targeting):
    """Who the four foes attack, over two rounds of misses."""
    picked = []
    while len(picked) < 8:
        command = next_command(encounter, Tactics(targeting))
        picked += [command.target] if command else []
        encounter = after(encounter, command or NextTurn(), InOrder(MISS))
    return picked


def test_targeting():
    assert targets(MELEE, "spread out") == [5, 6, 7, 5, 6, 7, 5, 6]
    assert targets(MELEE, "pair off") == [5, 6, 7, 5] * 2
    assert targets(MELEE, "gang up") == [5] * 8
    assert targets(MELEE, "finish the hurt") == targets(MELEE, "spread out")
    hurt = after(MELEE, Harm((7,), Blow(), place="torso"), InOrder("damaged"))
    assert targets(hurt, "finish the hurt") == [7] * 8
    assert targets(after(MELEE, SetState(5, "down")), "gang up") == [6] * 8


def test_defence():
    choices = get_args(Tactics.__annotations__["defence"])
    picked = [next_command(MELEE, Tactics(defence=choice)).defence for choice in choices]
    assert picked == ["best", "dodge", "none"]


def own_turns(sheet, count):
    encounter, kinds = meet(sheet, hero()), []
    while len(kinds) < count:
        command = next_command(encounter)
        kinds += [(encounter.round, type(command))] if command else []
        encounter = after(encounter, command or NextTurn(), InOrder(MISS))
    return kinds


def test_loading_and_casting():
    assert own_turns(foe(1, "Light crossbow"), 3) == [(1, Attack), (2, Load), (4, Attack)]
    assert own_turns(foe(1, former_bolts()["Fire bolt"]), 3) == [(1, Cast), (2, Attack), (2, Cast)]


def test_one_arm_cannot_hold_a_staff():
    harm = Harm((1,), Blow(), place="left arm")
    maimed = after(meet(foe(1, "Staff"), hero()), harm, InOrder("disabled", 6))
    assert type(next_command(maimed)) is Draw
    drawn = after(after(maimed, next_command(maimed)), NextTurn())
    assert type(next_command(drawn)) is Attack


def test_shock_allows_no_attack():
    encounter = meet(foe(), foe(), hero(), model="progressive")
    shocked = after(encounter, Harm((1,), Blow(), place="torso"), InOrder("points 60"))
    assert type(next_command(shocked)) is NextTurn


def test_foes_break_at_exactly_the_share_given():
    halved = after(after(MELEE, SetState(3, "down")), Flee(4))
    picked = [type(next_command(halved, Tactics(foes_break_at=at))) for at in (0, 50, 51)]
    assert picked == [Attack, Flee, Attack]
    left, events = play_foes(halved, Answers(), Tactics(foes_break_at=50))
    assert [event.text for event in events] == [
        f"{left.creature(who).name} flees." for who in (1, 2)
    ]


def test_nothing_is_played_for_the_party_or_after_the_fight():
    duel = meet(foe(), hero())
    for encounter in (sample(), after(duel, EndFight()), after(duel, SetState(2, "down")), meet()):
        assert next_command(encounter) is None
        assert play_foes(encounter, Answers()) == (encounter, ())


def lenient(rng):
    """Dice that roll everything, and take the first option of every ruling."""

    class Lenient(Answers):
        def rule(self, topic, who, options, about=""):
            return options[0]

    return Lenient(rng=rng)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("targeting", get_args(Tactics.__annotations__["targeting"]))
def test_playing_the_foes_is_playing_their_commands_one_by_one(model, targeting):
    tactics, played = Tactics(targeting), 0
    encounter = after(sample(model), SideFirst("foes"))
    for seed in range(40):
        by_hand, log, dice = encounter, [], lenient(Random(seed))
        while command := next_command(by_hand, tactics):
            by_hand, events = apply(by_hand, command, dice)
            log += [event.text for event in events]
        encounter, events = play_foes(encounter, lenient(Random(seed)), tactics)
        assert (encounter, [event.text for event in events]) == (by_hand, log)
        played += len(log)
        encounter = after(encounter, NextTurn(), lenient(Random(seed)))
    assert played > 10


def test_fate_is_still_asked_and_the_same_answers_replay():
    encounter = meet(
        foe(3, Weapon("Doom", (Blow(dice="99"),))), foe(), hero(0), hero(), model="basic"
    )
    dice = Answers({"attack:1": 6, "defence:3": 1}, Random(1))
    with pytest.raises(Unanswered) as asked:
        play_foes(encounter, dice)
    assert asked.value.question.key == "fate:3"
    dice = Answers({**dice.used, "fate:3": "survives", "attack:2": MISS})
    played = play_foes(encounter, dice)
    assert played == play_foes(encounter, Answers(dice.used))
    assert played[0].creature(3).lasting
    assert played[0].acting == 4


def test_play_stops_even_if_the_party_never_gets_a_turn():
    class Misses(Answers):
        def roll(self, *_):
            return MISS

    busy = after(meet(hero(), foe()), Begin("a ritual", 99))
    assert play_foes(busy, Misses())[0].round == 1 + MAX_ROUNDS


def test_every_choice_has_its_own_words_and_can_be_stored():
    choices = [Tactics(foes_break_at=0), Tactics(party_breaks_at=30)] + [
        Tactics(**{name: choice})
        for name in ("targeting", "defence", "others")
        for choice in get_args(Tactics.__annotations__[name])
    ]
    assert len({tuple(tactics.in_words()) for tactics in choices}) == len(set(choices))
    assert [read(write(tactics), Tactics) for tactics in choices] == choices
