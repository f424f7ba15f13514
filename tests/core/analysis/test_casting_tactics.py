"""The tactics cast with sense."""

from random import Random

import pytest

from rip_core.analysis import next_command, play_foes
from rip_core.dice import Answers, InOrder, Unanswered
from rip_core.fight import apply
from rip_core.fight.commands import (
    Attack,
    Cast,
    NextTurn,
    Release,
    Run,
    SetCircumstance,
    SetCondition,
    SetCounter,
    SetWound,
)
from rip_core.fight.magic.mana import mana_left
from tests.core.analysis.duels import MODELS, after
from tests.core.analysis.test_choices import FIELD, HERO, fight, played_both_ways
from tests.core.analysis.test_tactics import lenient

MAGE = "Mage: magic 3, staff, fire bolt"


def ready(encounter):
    """The encounter once the first creature has cast what it picks, and may release it."""
    encounter = after(encounter, next_command(encounter))
    while encounter.acting != 1:
        encounter = after(encounter, NextTurn())
    return encounter


@pytest.mark.parametrize("model", MODELS)
def test_a_fireball_is_kept_for_a_crowd(model):
    mage = f"{MAGE}, fireball"
    assert next_command(fight(mage, "Hero: party", model=model)) == Cast("Fire bolt")
    crowd = ready(fight(mage, "5 Hero: party", model=model))
    assert mana_left(crowd.creature(1), crowd.rules) == 11
    assert next_command(crowd) == Release((3, 4, 5, 6))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("calling", ["mage", "druid"])
def test_a_ready_caster_can_strike_at_once_when_crowded(calling, model):
    crowded = fight(f"Mira: {calling}, foes", "4 goblins: party", model=model)
    assert "Thunderclap" in crowded.creature(1).sheet.spells
    clap = Cast("Thunderclap", targets=(2, 3, 4, 5))
    _, events = apply(crowded, clap, Answers(rng=Random(0)))
    assert any(event.kind == "hit" for event in events)


@pytest.mark.parametrize("calling", ["mage", "druid"])
def test_the_tactics_can_choose_a_spell_that_strikes_at_once(calling):
    crowded = fight(f"Mira: {calling}, foes", "4 goblins: party", model="progressive")
    assert next_command(crowded) == Cast("Thunderclap")


def test_a_caster_casts_only_what_it_can_pay_for():
    crowd = fight(f"{MAGE}, fireball", "5 Hero: party")
    picked = [next_command(after(crowd, SetCounter("mana", left, 1))) for left in (4, 3, 0)]
    assert picked == [Cast("Fireball"), Cast("Fire bolt"), Attack(2)]


def test_sleep_is_not_wasted_and_sleepers_are_left_for_last():
    assert next_command(fight(f"{MAGE}, sleep", "3 skeletons: party")) == Cast("Fire bolt")
    cast = ready(fight(f"{MAGE}, sleep", "Orc", f"3 {HERO}"))
    assert next_command(cast) == Release((4, 5, 3))
    slept = after(cast, next_command(cast), InOrder(1, 6, 1))
    assert next_command(after(slept, NextTurn())).target == 5


def test_nobody_is_mended_or_summoned_in_mid_fight():
    healer = fight("Druid: magic 3, staff, mend, purge, call wolf", HERO)
    assert next_command(after(healer, SetWound(1, 0, "torso", "crippled"))) == Attack(2)


def test_friends_are_helped_where_it_changes_something():
    camp = fight("Priest: magic 2, quench, light", "3 goblins", f"{HERO}, sees in the dark")
    assert type(next_command(camp)) is Attack
    assert next_command(after(camp, SetCircumstance("Dark"))) == Cast("Light")
    assert next_command(ready(after(camp, SetCondition((3,), "Burning")))) == Release((3,))


def test_a_wall_of_flame_goes_where_no_friend_stands():
    mage, heroes = "Mage: magic 3, staff, wall of flame @C", f"3 {HERO} @A"
    assert next_command(ready(fight(mage, heroes, zones=FIELD))) == Release(zone="A")
    assert next_command(fight(mage, heroes, "Orc @A", zones=FIELD)) == Run("A")


def test_a_spell_waits_until_it_is_in_range():
    mage = "Mage: magic 2, staff, sleep"
    picked = [next_command(fight(f"{mage} @{at}", f"{HERO} @A", zones=FIELD)) for at in "CD"]
    assert picked == [Cast("Sleep"), Run("A")]


def test_heroes_who_roll_are_asked_whether_they_dodge():
    crowd = ready(fight(f"{MAGE}, fireball", "5 Hero: party"))
    with pytest.raises(Unanswered) as asked:
        play_foes(crowd, Answers(), heroes_roll=True)
    assert asked.value.question.topic.id == "guard"


@pytest.mark.parametrize("model", MODELS)
def test_every_spell_of_the_book_can_be_played(model):
    book = [spell.name for spell in fight().rules.spells]
    casters = (f"Mage: magic 3, {', '.join(book[at::6])} @B" for at in range(6))
    encounter = fight(*casters, f"6 {HERO}, vitality 90 @A", zones=FIELD, model=model)
    for seed in range(3):
        encounter = played_both_ways(encounter, seed)
        while encounter.acting > 6:
            encounter = after(encounter, NextTurn(), lenient(Random(seed)))
    assert sum(mana_left(mage, encounter.rules) < 15 for mage in encounter.creatures[:6]) > 3


def test_a_caster_who_can_fight_does_so_while_outnumbered():
    wren = "Wren: melee 2, magic 2, sword, fire bolt"
    assert type(next_command(fight(wren, "2 knights: party"))) is Attack
    assert type(next_command(fight(wren, "Orc", "2 knights: party"))) is Cast
    assert type(next_command(fight(wren, "2 knights: party", zones="A, B"))) is Cast
