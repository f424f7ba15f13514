"""An edit changes only what was edited, and leaves one consistent state."""

import pytest

from rip_core.analysis import attack_odds
from rip_core.damage.model import Care
from rip_core.damage.timers import Timer
from rip_core.fight import commands as c
from rip_core.fight.state.checks import LATEST
from rip_core.rules import DAY, HOUR, MINUTE, YEAR, Blow, Refusal, Weapon
from rip_core.saves import from_file, from_link, to_file, to_link
from tests.core.table import ANN, BO, ByTopic, Table, person


def edit(table, *answers, **fields):
    return table.do(c.EditCreature(ANN, table[ANN].sheet._replace(**fields)), *answers)


@pytest.mark.parametrize("model", ["basic", "standard"])
def test_a_lower_vitality_asks_the_ruling_and_a_higher_one_ends_the_dying(model):
    table = Table(model=model)
    table.injure(ANN, 17)
    edit(table, "survives", vitality=10)
    assert (table.state(), table.body().to("vitality").points) == ("unconscious", 14)
    edit(table, vitality=20)
    table.injure(ANN, 12)
    assert table.state() == "dying"
    assert "Ann is back on their feet." in edit(table, vitality=80)
    table.wait(DAY)
    assert table.body().to("vitality").points == 25


def test_a_house_rule_can_start_someone_dying():
    table = Table(model="basic")
    table.injure(ANN, 13)
    assert table.house(vitality=10)[-1] == "Ann is dying."


def test_a_lower_constitution_can_make_lost_blood_fatal():
    table = Table()
    table.do(c.SetBlood(ANN, 9))
    edit(table, "dead", 6, constitution=-1)
    assert table[ANN].death.cause == "blood loss"


def test_armour_taken_off_in_shock_starts_the_drain():
    table = Table(person("Plate"), model="progressive")
    table.do(c.SetPart(ANN, "torso", 40))
    table.do(c.SetShock(ANN, on=True))
    assert not table.body().part("torso").drain
    edit(table, armour=())
    assert table.body().part("torso").drain


@pytest.mark.parametrize(
    "hurt",
    [
        lambda table: table.wound(ANN, "left arm", "damaged"),
        lambda table: table.do(c.SetWound(ANN, 0, "left arm", "damaged")),
        lambda table: table.do(c.Afflict((ANN,), "disease", 1)),
    ],
)
def test_whoever_is_stood_up_falls_when_next_hurt(hurt):
    table = Table(person(), person())
    table.wound(ANN, "left leg", "disabled")
    table.do(c.SetState(ANN, "standing"))
    table.wait(DAY)
    assert table.state() == "standing"
    assert hurt(table)[-1] == "Ann is down."


def test_standing_a_dying_hero_up_keeps_the_timer():
    table = Table()
    table.wound(ANN, "vitals", "disabled")
    table.do(c.SetState(ANN, "standing"))
    assert table.state() == "standing"
    table.wait(5 * MINUTE, fate="dead")
    assert table.state() == "dead"


def test_a_wound_given_to_the_dead_starts_when_they_are_raised():
    table = Table()
    table.do(c.SetState(ANN, "dead"), 6)
    table.wait(3 * DAY)
    table.do(c.SetWound(ANN, 0, "vitals", "disabled"))
    assert from_file(to_file(table.encounter)) == table.encounter
    table.do(c.SetState(ANN, "alive"))
    assert table.body().wounds[0].dying.due == table.encounter.now + 5 * MINUTE


def test_a_removed_wound_takes_its_own_lost_blood_with_it():
    table = Table(person(constitution=9))
    table.wound(ANN, "torso", "damaged", bleed=1)
    table.wound(ANN, "left arm", "crippled", bleed=4)
    table.wait(2 * MINUTE)
    table.do(c.RemoveWound(ANN, 2))
    assert table.body().blood == 2


def test_a_lost_limb_and_a_scar_can_be_taken_back():
    table = Table()
    table.wound(ANN, "left arm", "blasted", kind="fire")
    table.wait(2 * YEAR)
    assert (table.body().lost, table.body().scars) == (("left arm",), ("left arm",))
    table.do(c.RestoreLimb(ANN, "left arm"))
    table.do(c.RemoveScar(ANN, "left arm"))
    assert (table.encounter.status(ANN).arms, table.body().scars) == (2, ())


def test_bare_hands_outlive_their_place_in_the_list():
    table = Table()
    unarmed, *rest = table.encounter.rules.weapons
    for weapons, held in (
        (rest, "Unarmed"),
        ([*rest, unarmed], "Unarmed"),
        ([unarmed._replace(name="Fists"), *rest], "Fists"),
    ):
        table.house(weapons=tuple(weapons))
        assert table[ANN].in_hand(table.encounter.rules).name == held


def test_as_set_up_keeps_what_the_gm_prepared_and_drops_what_play_did():
    table = Table(person("Sword"), person())
    table.do(c.SetWound(BO, 0, "left arm", "crippled", 2))
    table.do(c.SetFlag(BO, "hidden", on=True))
    prepared = table.encounter
    table.do(c.Restart(as_set_up=True))
    assert table.encounter == prepared
    table.do(c.Attack(BO), "hit", "torso", "damaged", 6)
    table.do(c.SetFlag(BO, "hidden", on=False))
    table.wait(HOUR)
    table.encounter = from_link(to_link(table.encounter))
    table.do(c.Restart(as_set_up=True))
    assert table.encounter == prepared


def test_blood_does_not_return_while_a_wound_still_bleeds():
    table = Table(person(constitution=9), bleed_minutes=999)
    table.do(c.SetWound(ANN, 0, "torso", "damaged", 1))
    table.do(c.SetWound(ANN, 1, "torso", "damaged", 12))
    table.wait(7 * DAY)
    assert table.body().wounds[0].bleeding == 2
    assert table.body().blood == 11


def test_a_fresh_dose_ends_the_treatment():
    table = Table()
    table.do(c.Afflict((ANN,), "poison", 2), 0)
    table.aid(ANN, "treat", item=1)
    table.do(c.Afflict((ANN,), "poison", 1), 0)
    table.wait(HOUR)
    [poison] = table.body().afflictions
    assert (poison.rating, poison.shedding) == (4, None)


def test_a_timer_that_is_too_short_does_not_load():
    table = Table()
    hero = table[ANN]._replace(body=table.body()._replace(faint=Timer(table.start + 30, 30)))
    with pytest.raises(Refusal, match="span"):
        from_file(to_file(table.encounter._replace(creatures=(hero,))))


def test_the_clock_stops_where_a_save_would():
    table = Table()
    table.encounter = table.encounter._replace(now=LATEST - 1)
    table.do(c.Skip(1))
    assert from_file(to_file(table.encounter)) == table.encounter
    for command in (c.Skip(1), c.NextTurn()):
        with pytest.raises(Refusal, match="clock can go no further"):
            table.do(command)


@pytest.mark.parametrize(("dice", "count"), [("100d10", 2), ("2d6", 96), ("d1000", 2)])
def test_dice_above_the_step_table_stay_within_the_limits(dice, count):
    maul = Weapon("Maul", (Blow(step=60),))
    table = Table(person(maul), person(), model="basic", high_step_dice=dice, high_step_span=1)
    throw = table.asks(c.Attack(BO), "hit").throw
    assert sum(group.dice for group in throw.groups) == count
    assert attack_odds(table.encounter, c.Attack(BO)).lands > 0


def test_a_skip_that_does_not_stop_runs_past_a_death():
    table = Table(person(), person(healing=1))
    table.do(c.Tend((BO,), Care(ANN)))
    table.wound(ANN, "vitals", "disabled")
    table.run(c.Skip(DAY, stops=False), ByTopic(fate="dead", soul=6))
    assert (table.state(), table.elapsed) == ("dead", DAY)
