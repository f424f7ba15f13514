"""The forecast remembers what rules gave under cache keys. It must still play as `apply` does.

A rule that reads something missing from its key gets a result that was worked out for another
creature or another moment, and plain `apply` then disagrees with the forecast on the same dice.
"""

from contextlib import suppress
from itertools import cycle
from operator import attrgetter
from random import Random

import pytest

from rip_core.analysis import Tactics
from rip_core.analysis.battle import Battle
from rip_core.analysis.forecast_board import ForecastBoard
from rip_core.damage import model as model_module
from rip_core.dice import Answers, Rolled
from rip_core.fight import apply, bestiary, sample
from rip_core.fight.commands import Harm, SetCircumstance, SetCondition, SetZone, SetZones
from rip_core.fight.state import board as board_module
from rip_core.fight.state.board import Board
from rip_core.rules import Blow, Refusal, Weapon
from rip_core.rules.things import Thing
from tests.core.analysis.duels import MODELS, after, hero, meet
from tests.core.playing import random_dice, random_encounter

WARMING_FIGHTS = 4  # these fill the cache, so that most of the checked fight comes from it
MOST_COMMANDS = 120
TACTICS = (
    Tactics(others="fight everyone"),
    Tactics("gang up", "always dodge", 0, others="fight everyone", weak_spots=True),
    Tactics("finish the hurt", weak_spots=True),
)


class RecordingBoard(ForecastBoard):
    """Lists in `dice.rolls` every roll, including those behind a remembered result."""

    __slots__ = ()

    def load(self, encounter):
        dice, roll = self.dice, self.dice.roll
        dice.rolls = []

        def recorded(topic, who, throw, *more):
            answer = roll(topic, who, throw, *more)
            dice.rolls.append((topic.id, throw.weights, answer))
            return answer

        dice.roll = recorded
        super().load(encounter)

    def recall(self, key, rule, *arguments):
        rolls = self.dice.rolls
        first = len(rolls)
        result, rolls[first:] = super().recall(key, lambda: (rule(*arguments), rolls[first:]))
        return result


class SameRolls(Answers):
    """Gives recorded rolls back, and checks that each is asked for with the same dice."""

    def __init__(self, rolls):
        super().__init__()
        self.left = list(rolls)

    def _answer(self, question):
        if question.throw is None:
            return Rolled(question.options[0])
        assert self.left, f"Only `apply` rolls {question.key}."
        topic, weights, answer = self.left.pop(0)
        assert (question.topic.id, question.throw.weights) == (topic, weights)
        return Rolled(answer)


def state(encounter):
    """Without what only `apply` keeps. The forecast's alike creatures share one name."""
    creatures = [c._replace(sheet=c.sheet._replace(name="")) for c in encounter.creatures]
    return encounter._replace(creatures=creatures, set_up=None)


def commands(start, battle):
    """Plays one fight, giving each command once it has been played, with its rolls."""
    battle.start_over(start.branch())
    with suppress(Refusal):
        for _ in range(MOST_COMMANDS):
            if battle.decided:
                return
            start.dice.rolls.clear()
            battle.play(command := battle.command())
            yield command, start.dice.rolls


def check(encounter, tactics):
    """Gives the number of commands that were compared."""
    start = RecordingBoard(encounter, seed=0)
    battle, compared = Battle(start, tactics), 0
    for _ in range(WARMING_FIGHTS):
        list(commands(start, battle))
    for command, rolls in commands(start, battle):
        if not compared % 24:  # a battle that remembers nothing picks the same
            assert Battle(Board(encounter, Answers(), logging=False), tactics).command() == command
        dice = SameRolls(rolls)
        encounter, _ = apply(encounter, command, dice)
        assert not dice.left
        assert state(battle.board.encounter()) == state(encounter)
        compared += 1
    return compared


def twins(model, rng):
    """Creatures with one sheet a side, who differ at random in what they hold and have suffered."""
    blows = (Blow("blunt", 0, step=1), Blow("cut", 1, step=3))
    weapons = (
        Weapon("Pole", blows),
        Weapon("Sling", blows, ranged=True, load_turns=1, parries=False),
        Weapon("Dart", blows, ranged=True, load_turns=1),
        Weapon("Bolt", blows[:1], spell=True, parries=False),
    )
    ours = hero()._replace(weapons=weapons, shield=True)
    fight = meet(*[ours, ours._replace(name="Foe", side="foes")] * 10, model=model)
    for who in rng.sample(range(1, 21), 6):
        harm = Harm((who,), Blow("cut", 5, dice="25"), place="left arm")
        fight = after(fight, harm, Answers(rng=rng)) if model in ("rip", "progressive") else fight

    def varied(creature):
        return creature._replace(
            weapon=rng.randrange(4),
            blow=rng.randrange(2),
            unloaded=rng.choice(((), ("Sling",), ("Dart",))),
            spell=rng.choice(("", "", "Bolt")),
            hidden=rng.random() < 0.3,
            counters=rng.choice(((), (Thing("Stones", 2),))),
        )

    return fight._replace(creatures=tuple(map(varied, fight.creatures)))


def scattered(fight, rng):
    """The fight across zones of every kind, with a few creatures placed at random."""
    names = "camp (dark)", "ford (rough)", "gate (narrow 1)", "yard", "wall (in cover)"
    fight = after(fight, SetZones(names))
    for creature in rng.sample(fight.creatures, 8):
        fight = after(fight, SetZone((creature.id,), rng.choice(fight.zones).name))
    return fight


def casters(model, rng):
    """Two sides who know a part of the spellbook each."""
    book = [spell.name for spell in sample().rules.spells]
    mages = [
        hero(3, "Staff")._replace(side=side, spells=tuple(rng.sample(book, 6)))
        for side in ("party", "foes") * 4
    ]
    return after(meet(*mages * 2, model=model), SetCircumstance("Dark", rounds=3))


def fights(model):
    """Twins, the whole bestiary with some of it in zones or under conditions, and random play."""
    rng = Random(model)
    yield from (twins(model, rng) for _ in TACTICS)
    yield from (scattered(twins(model, rng), rng), scattered(casters(model, rng), rng))
    yield casters(model, rng)
    party = [one.sheet for one in sample().creatures if one.sheet.side == "party"]
    foes = [foe.sheet for foe in bestiary()]
    conditions = cycle(row.name for row in sample().rules.condition_list)
    for at in range(0, len(foes), 4):
        fight = meet(*party * 3, *foes[at : at + 4] * 2, model=model, repeat_defence_dice=at % 3)
        if at % 8:
            fight = after(fight, SetCircumstance("Dark", rounds=2))
            for creature in rng.sample(fight.creatures, 6):
                command = SetCondition((creature.id,), next(conditions))
                fight = after(fight, command, random_dice(rng))
        yield fight if at % 3 else scattered(fight, rng)
    for seed in range(4):
        if not (fight := random_encounter(seed, model, 30)).over:
            yield fight


def check_all(model):
    return sum(map(check, fights(model), cycle(TACTICS)))


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_the_forecast_plays_as_apply_does(model):
    assert check_all(model) > 500


class FieldNames:
    """A stand-in for a record, on which a key function gives the names of the fields it reads."""

    def __getattr__(self, name):
        return name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "key", "field"),
    [
        (board_module, "_TARGET_KEY", "weapon"),
        (board_module, "_ATTACKER_KEY", "unloaded"),
        (board_module, "_ATTACKER_STATUS_KEY", "attack_penalties"),
        (model_module, "_FORCE", "blow"),
    ],
)
def test_a_field_dropped_from_a_key_is_noticed(module, key, field, monkeypatch):
    names = list(getattr(module, key)(FieldNames()))
    names.remove(field)
    monkeypatch.setattr(module, key, attrgetter(*names))
    with pytest.raises(AssertionError):
        check_all("rip")
