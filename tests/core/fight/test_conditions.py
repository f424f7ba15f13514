"""Conditions and circumstances: what they do, how they end, and who may know."""

from fractions import Fraction

import pytest

from rip_core.analysis import Forecast, attack_odds, landing_chances, next_command
from rip_core.fight import commands as c
from rip_core.fight.badges import badges
from rip_core.rules import DAY, MINUTE, Refusal
from rip_core.saves import from_link, player_view, to_link, to_players_link
from tests.core.playing import MODEL_IDS
from tests.core.table import ANN, BO, CY, ByTopic, Table, person

FENCER = person("Sword", melee=3)


def table_of(count=2, model="rip"):
    return Table(*[FENCER] * count, model=model)


def shown(table, who=0):
    return [badge.text for badge in badges(table.encounter, table[who] if who else None)]


def defends(table, attacker=ANN, target=BO, **more):
    return table.asks(c.Attack(target, attacker, **more), 6).topic.id == "defence"


@pytest.mark.parametrize("model", MODEL_IDS)
def test_example_23_prone_and_dazed_add_up_and_can_be_switched_off(model):
    table = table_of(model=model)
    table.do(c.SetCondition(("ann",), "PRONE"))
    table.do(c.SetCondition((ANN,), " dazed "))
    assert table.step(c.Attack(BO)) == 0
    assert table.step(c.Attack(BO, flips=("is-prone",))) == 1
    assert table.step(c.Attack(ANN, BO), 6) == 0
    assert table.step(c.Attack(ANN, BO, flips=("guard-is-prone",)), 6) == 1
    assert table.step(c.Test(ANN, "strength")) == -1
    table.do(c.Attack(BO), 1)
    assert {"Prone: −1 die", "Dazed: −1 die"} <= {why.text for why in table.events[0].why}


def test_example_24_blindness_lasts_to_the_end_of_the_second_turn_even_if_postponed():
    table = table_of(3)
    table.do(c.SetCondition((BO,), "Blinded", 2))
    for command in (c.NextTurn(), c.Postpone(CY), c.NextTurn(), c.NextTurn(), c.NextTurn()):
        table.do(command)
    assert (table.encounter.round, table.acting, shown(table, BO)) == (2, CY, ["Blinded, 1 round"])
    table.do(c.NextTurn())
    assert (defends(table), shown(table, BO)) == (False, ["Blinded, this turn"])
    assert defends(table, flips=("guard-is-blinded",))
    assert "Bo is no longer Blinded." in table.do(c.NextTurn())
    assert defends(table)


@pytest.mark.parametrize("then", [c.StepIn(BO), c.NextTurn()])
def test_a_held_turn_ends_when_it_is_taken_or_lapses(then):
    table = table_of()
    for command in (c.SetCondition((BO,), "Dazed", 1), c.NextTurn(), c.Hold()):
        table.do(command)
    assert shown(table, BO) == ["Dazed, this turn"]
    table.do(then)
    assert bool(shown(table, BO)) == isinstance(then, c.StepIn)
    table.do(c.NextTurn())
    assert shown(table, BO) == []


def test_the_turn_under_way_does_not_count_and_one_spent_down_does():
    table = table_of(3)
    table.do(c.SetCondition((ANN, CY), "Marked", 1))
    table.do(c.SetState(CY, "down"))
    for command in (c.Postpone(BO), c.NextTurn(), c.NextTurn()):
        table.do(command)
    assert (shown(table, ANN), shown(table, CY)) == (["Marked, 1 round"], [])


@pytest.mark.parametrize(
    "surprise", [c.SetCircumstance("surprised", "party"), c.SetCondition((ANN,), "Surprised")]
)
def test_the_surprised_lose_the_first_round_even_at_the_head_of_the_order(surprise):
    table = table_of()
    table.do(surprise)
    assert (table.acting, defends(table, BO, ANN)) == (BO, False)
    assert "Ann is Surprised, and loses this action." in table.do(c.NextTurn())
    assert (table.encounter.round, table.acting, defends(table, BO, ANN)) == (2, ANN, True)


def test_the_same_one_twice_keeps_the_later_end():
    table = table_of()
    for rounds in (2, 5, 1):
        table.do(c.SetCondition((BO,), "Dazed", rounds))
    table.do(c.SetCircumstance("Dazed"))
    assert (shown(table, BO), table.penalty(BO)) == (["Dazed, 5 rounds"], -1)


def test_held_forbids_a_dodge_and_is_tested_once_as_each_turn_starts():
    table = table_of(3)
    table.do(c.SetCondition((BO,), "Held"))
    assert (defends(table), defends(table, defence="dodge")) == (True, False)
    assert "Bo is still Held." in table.do(c.NextTurn(), 3)
    for command in (c.Postpone(CY), c.NextTurn(), c.NextTurn(), c.NextTurn()):
        table.do(command)
    assert "Bo is no longer Held." in table.do(c.NextTurn(), 4)


def test_will_that_is_not_listed_is_one_die():
    table = table_of()
    table.do(c.SetCircumstance("Afraid", "foes"))
    assert (table.step(c.NextTurn()), table.step(c.Test(ANN, "Will"))) == (0, 0)


@pytest.mark.parametrize("model", MODEL_IDS)
def test_fire_burns_as_the_turn_starts_until_it_is_put_out(model):
    table = table_of(model=model)
    table.do(c.SetCondition((BO,), "Burning"))
    table.run(c.NextTurn(), ByTopic(place="torso", wound=0, damage=2))
    assert table.encounter.status(BO).hurt
    assert next_command(table.encounter) == c.ShakeOff()
    assert table.do(c.ShakeOff()) == ["Bo puts out the fire."]
    assert table.acting == ANN
    with pytest.raises(Refusal, match="no such condition"):
        table.do(c.ShakeOff())


def test_cover_range_and_darkness_reach_the_odds():
    table = Table(person("Short bow", ranged=1), FENCER, FENCER)
    table.do(c.SetCondition((BO,), "In cover"))
    chances = landing_chances(table.encounter)
    assert chances[BO] == attack_odds(table.encounter, c.Attack(BO)).lands < chances[CY]
    far = attack_odds(table.encounter, c.Attack(CY, flips=("far",)))
    table.do(c.SetCircumstance("Long range"))
    for flips in ((), ("far",)):
        assert attack_odds(table.encounter, c.Attack(CY, flips=flips)) == far
    table.do(c.SetCircumstance("Dark"))
    assert (table.step(c.Attack(BO)), table.step(c.Test(ANN, "Awareness"))) == (-3, -1)


def test_the_unseen_strike_once_with_no_defence():
    table = table_of()
    table.do(c.SetCondition((ANN,), "Unseen"))
    assert table.step(c.Attack(ANN, BO)) == 0
    assert attack_odds(table.encounter, c.Attack(BO)).lands == Fraction(26, 27)
    assert "Ann is no longer Unseen." in table.do(c.Attack(BO), 1)


def test_the_clock_ends_each_at_its_own_moment():
    table = table_of()
    table.do(c.SetCondition((BO,), "Summoned"))
    table.do(c.SetCircumstance("Dark", seconds=5 * MINUTE))
    table.do(c.SetCondition((ANN,), "Burning"))
    assert "Ann is no longer Burning." in table.do(c.EndFight())
    table.do(c.SetTime(table.start + DAY))
    table.do(c.Skip(DAY))
    ends = [(e.facts.name, e.at - table.start - DAY) for e in table.events if e.outcome == "ended"]
    assert (ends, table.state(BO)) == ([("Summoned", 40), ("Dark", 300)], "fled")


def test_the_forecast_follows():
    table = table_of()
    table.do(c.SetCondition((ANN,), "Helpless"))
    assert Forecast(table.encounter).run(20).wins["party"].value == 0


def test_a_restart_and_another_model_keep_what_was_set_up():
    table = table_of()
    table.do(c.SetCircumstance("Dark"))
    table.do(c.SetCondition((BO,), "Surprised"))
    table.do(c.SetModel("basic"))
    ready = table.encounter
    for command in (c.NextTurn(), c.EndCircumstance("dark"), c.Restart(as_set_up=True)):
        table.do(command)
    assert table.encounter == ready == from_link(to_link(ready))
    table.do(c.Restart())
    assert (shown(table), shown(table, BO)) == (["Dark"], [])


@pytest.mark.parametrize("name", [row.name for row in Table().encounter.rules.condition_list])
def test_players_get_the_open_ones_and_no_trace_of_a_secret_one(name):
    table = table_of(3)
    view = player_view(table.encounter, ())
    table.do(c.SetCondition((ANN, BO), name, secret=True))
    table.do(c.SetCircumstance(name, "party", secret=True))
    assert player_view(table.encounter, table.log) == view
    for _ in range(4):
        table.run(c.NextTurn(), ByTopic(place="torso", wound="stunned", shake_off=1))
    assert {event.kind for event in table.log if event.public} == {"turn"}
    assert name not in str(player_view(table.encounter, table.log))
    table.run(c.SetCondition((CY,), name), ByTopic(shake_off=1))
    view = player_view(table.encounter, table.log)
    assert name in str(view.rows[2].tags)
    assert from_link(to_players_link(view)) == view


def test_a_hidden_creature_s_turn_never_makes_the_players_view_ask_for_a_roll():
    table = table_of()
    table.do(c.NextTurn())
    table.do(c.SetCondition((ANN,), "Held"))
    table.do(c.SetFlag(BO, "hidden", on=True))
    assert [row.acting for row in player_view(table.encounter, ()).rows] == [True]


@pytest.mark.parametrize("who", [BO, 0])
@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("ended", [True, False])
def test_a_secret_and_an_open_condition_of_one_name_are_kept_apart(who, first, ended):
    table = table_of()
    for secret in (first, not first):
        terms = {"name": "Dazed", "rounds": 9 if secret else 1, "secret": secret}
        table.do(c.SetCondition((who,), **terms) if who else c.SetCircumstance(**terms))
    assert sorted(shown(table, who)) == ["Dazed, 1 round", "Dazed, 9 rounds"]
    assert table.penalty(BO) == -1
    view = str(player_view(table.encounter, table.log))
    assert ("Dazed, 1 round" in view, "9 rounds" in view) == (True, False)
    table.do(
        c.EndCondition((who,), "dazed", ended) if who else c.EndCircumstance("dazed", "", ended)
    )
    assert shown(table, who) == ["Dazed, 1 round" if ended else "Dazed, 9 rounds"]
    assert ([event.public for event in table.events], table.penalty(BO)) == ([not ended], -1)


def test_a_secret_and_an_open_condition_share_one_test_and_one_departure():
    table = table_of(3)
    table.do(c.SetCondition((BO,), "Held", secret=True))
    table.do(c.NextTurn(), 1)
    table.do(c.Postpone(CY))
    table.do(c.SetCondition((BO,), "Held"))
    table.do(c.NextTurn())  # its turn starts again, with no second test in the round
    table.do(c.SetCondition((CY,), "Summoned", 2, secret=True))
    table.do(c.SetCondition((CY,), "Summoned", 1))
    table.do(c.EndCondition((CY,), "Summoned", secret=False))
    assert table.state(CY) == "standing"
    table.do(c.EndCondition((CY,), "Summoned"))
    table.do(c.NextTurn())
    table.do(c.NextTurn(), 6)
    assert (table.state(CY), shown(table, BO)) == ("fled", [])


def test_a_condition_on_its_last_turn_ends_with_the_fight():
    table = table_of()
    table.do(c.SetCondition((BO,), "Dazed", 1))
    table.do(c.SetCondition((BO,), "Blinded", 2))
    table.do(c.NextTurn())
    assert shown(table, BO) == ["Dazed, this turn", "Blinded, 1 round"]
    table.do(c.EndFight())
    assert shown(table, BO) == ["Blinded, 1 round"]


def test_a_turn_that_a_condition_takes_away_counts():
    table = table_of()
    table.do(c.NextTurn())
    assert "Bo is Surprised, and loses this action." in table.do(c.SetCondition((BO,), "Surprised"))
    table.do(c.NextTurn())
    assert (table.encounter.round, table.acting) == (2, BO)
