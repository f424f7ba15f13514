from collections import Counter, deque
from fractions import Fraction
from functools import partial

import pytest

from rip_core.analysis import Forecast, Tactics, attack_odds, landing_chances, what_ifs
from rip_core.analysis.enumerator import count_ways
from rip_core.analysis.forecast_board import ForecastBoard
from rip_core.analysis.sampler import Sampler
from rip_core.analysis.shares import share
from rip_core.dice import InOrder
from rip_core.fight import bestiary, sample
from rip_core.fight.attacks.exchange import Guard, exchange
from rip_core.fight.commands import AddCreatures, Attack, EndFight, Harm, SetCircumstance, SetState
from rip_core.fight.state.board import FIELDS, Board
from rip_core.rules import Blow, Weapon
from rip_core.rules.records import checked
from tests.core.analysis.duels import MODELS, after, foe, hero, meet
from tests.core.playing import random_encounter

TO_THE_END = Tactics(foes_break_at=0)
# Kills outright in every model, wherever it lands, unless it takes a limb.
DOOM = Weapon("Doom", (Blow("cut", 20, dice="200"),))
FEATHER = Weapon("Feather", (Blow("fire", 0, dice="0"),))


def agrees(sampled, exact):
    """Within about three standard deviations."""
    return abs(sampled.value - exact) < 1.5 * sampled.margin


def first_blood(first, second):
    """The chance that the first of two who take turns succeeds before the other."""
    return first / (1 - (1 - first) * (1 - second))


@pytest.mark.parametrize("model", ["rip", "basic", "standard"])
def test_a_duel_to_the_first_hit_agrees_with_exact_odds(model):
    duel = meet(hero(2, DOOM), foe(1, DOOM), model=model)
    ours, theirs = attack_odds(duel, Attack(2)).lands, attack_odds(duel, Attack(1, 2)).lands
    outlook = Forecast(duel, seed=1).run(1_500)
    wins = first_blood(ours, theirs)
    assert agrees(outlook.wins["party"], wins)
    assert agrees(outlook.wins["foes"], 1 - wins)
    assert outlook.heroes[0].down == outlook.heroes[0].wounded == outlook.wins["foes"]
    a_round_ends_it = 1 - (1 - ours) * (1 - theirs)
    assert agrees(share(outlook.rounds[1], 1_500), a_round_ends_it)
    assert outlook.mean_rounds == pytest.approx(float(1 / a_round_ends_it), abs=0.06)


@pytest.mark.parametrize(
    ("model", "fatal"),
    [("rip", Fraction(40, 72)), ("basic", 1), ("progressive", Fraction(28, 72))],
)
def test_dying_follows_the_place_chart(model, fatal):
    hopeless = meet(hero(1, FEATHER), foe(3, DOOM), model=model)
    outlook = Forecast(hopeless, seed=2).run(800)
    assert outlook.heroes[0].down.value == 1
    assert agrees(outlook.heroes[0].dying, fatal)


def test_the_first_round_agrees_with_the_bar():
    duel = meet(hero(2), foe(1, FEATHER, ["Chain"], extra=True))
    harm = attack_odds(duel, Attack(2, blow=1)).harm  # the point, which goes through chain
    assert agrees(share(Forecast(duel).run(1_000).rounds[1], 1_000), harm["crippled"])


def test_a_house_rule_moves_play_odds_and_forecast_together():
    figures = []
    for lost in (0, 3):
        encounter = meet(hero(1, DOOM._replace(least_strength=3)), foe(1, DOOM), weak_dice=lost)
        dice = InOrder(1)
        after(encounter, Attack(2), dice)
        lands = landing_chances(encounter)[2]
        wins = Forecast(encounter).run(600).wins["party"]
        assert agrees(wins, first_blood(lands, attack_odds(encounter, Attack(1, 2)).lands))
        figures.append((str(dice.asked[0][0].throw), lands, wins.value))
    (usual, lands, wins), (harsh, lands_less, wins_less) = figures
    assert (usual, harsh) == ("d6", "4d6kl1")
    assert lands_less < lands / 2
    assert wins_less < wins / 2


@pytest.mark.parametrize("model", MODELS)
def test_slicing_the_work_changes_nothing(model):
    sliced = Forecast(sample(model), seed=5)
    sliced.advance(3)
    assert sliced.result().fights == 0
    while sliced.fights < 20:
        sliced.advance(1)
    assert sliced.result() == Forecast(sample(model), seed=5).run(20)
    assert sliced.result() != Forecast(sample(model), seed=6).run(20)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_what_a_forecast_remembers_changes_no_fight(model, monkeypatch):
    """A key for `recall` that lacks something its rule reads shows here."""
    party = [one.sheet for one in sample().creatures if one.sheet.side == "party"]
    menagerie = [one.sheet for one in bestiary()[MODELS.index(model) :: 8]]
    fights = [
        sample(model),
        meet(*party, *party, *menagerie, model=model, repeat_defence_dice=1),
        after(meet(*party, *menagerie[:3], model=model), SetCircumstance("Dark", rounds=2)),
        *(random_encounter(seed, model, 30) for seed in range(3)),
    ]

    def outlooks():
        tactics = Tactics(others="fight everyone", weak_spots=True)
        return [Forecast(fight, tactics).run(12) for fight in fights]

    def run_anew(board, key, rule, *arguments):
        return board.dice.learn(key, None, rule, *arguments)

    remembering = outlooks()
    monkeypatch.setattr(ForecastBoard, "recall", run_anew)
    assert outlooks() == remembering


def test_a_recalled_rule_keeps_its_exact_odds():
    board = ForecastBoard(meet(), seed=0)
    evenly = iter([(at + 0.5) / 432 for at in range(432)] * 2)
    board.dice.random = evenly.__next__
    rule = partial(exchange, board, 1, 2, 1, Guard("dodge", 0), False)
    drawn = Counter(board.recall("exchange", rule) for _ in range(864))
    assert drawn == {outcome: 4 * ways for outcome, ways in count_ways(board, rule).items()}


def test_a_branch_of_a_board_shares_nothing_that_play_changes():
    board = Board(sample(), Sampler(0))
    branch = board.branch()
    shared = [getattr(board, n) for n in FIELDS if getattr(board, n) is getattr(branch, n)]
    assert not [value for value in shared if isinstance(value, (list, dict, set, deque))]
    assert branch.encounter() == sample()


def test_a_slice_stays_small_in_a_huge_fight_that_is_already_won():
    crowd = after(meet(), AddCreatures(foe(), 500))
    forecast = Forecast(crowd)
    forecast.advance(100)
    assert forecast.run(0).fights <= 1


@pytest.mark.parametrize("model", MODELS)
def test_any_state_of_play_can_be_forecast(model):
    for seed in range(10):
        encounter = random_encounter(seed, model, 30)
        outlook = Forecast(encounter, Tactics(others="fight everyone"), seed).run(2)
        assert sum(part.value for part in (*outlook.wins.values(), outlook.unfinished)) == 1
        assert all(one.dying.value <= one.down.value for one in outlook.heroes)


def test_it_starts_from_the_fight_as_it_stands():
    duel = meet(hero(), foe(), model="basic")
    hurt = after(duel, Harm((1,), Blow()), InOrder("net 19"))
    assert Forecast(duel).run(200).wins["party"].value > 0.4
    assert Forecast(hurt).run(200).wins["party"].value < 0.1
    won = Forecast(after(duel, SetState(2, "down"))).run(3)
    assert (won.wins["party"].value, won.rounds) == (1, {0: 3})


def test_a_fight_that_has_been_ended_starts_again():
    duel = meet(hero(), foe())
    assert Forecast(after(duel, EndFight())).run(30) == Forecast(duel).run(30)


def test_fights_that_do_not_end_are_counted():
    outlook = Forecast(meet(hero(1, FEATHER), foe(1, FEATHER))).run(3)
    assert (outlook.unfinished.value, outlook.rounds, outlook.mean_rounds) == (1, {}, 0)
    assert Forecast(meet()).run(1).unfinished.value == 1


def test_a_body_with_no_room_for_wounds_ends_nothing():
    mob = meet(hero(0, FEATHER), wound_effects=False, blood_loss=False)
    assert Forecast(after(mob, AddCreatures(foe(3), 20))).run(1).unfinished.value == 1


def test_a_side_that_breaks_loses_sooner_and_falls_less():
    outnumbered = meet(hero(), hero(), foe(3), foe(3), foe(3))
    stays, runs = (Forecast(outnumbered, Tactics(party_breaks_at=at)).run(150) for at in (0, 50))
    assert runs.mean_rounds < stays.mean_rounds
    assert sum(h.down.value for h in runs.heroes) < sum(h.down.value for h in stays.heroes) - 0.2


@pytest.mark.parametrize(
    ("others", "winner"),
    [("stay out", None), ("help the party", "party"), ("help the foes", "foes"),
     ("fight everyone", "others")],
)  # fmt: skip
def test_a_third_side(others, winner):
    encounter = meet(hero(1, FEATHER), foe(1, FEATHER), foe(3, DOOM, side="others"))
    outlook = Forecast(encounter, Tactics(others=others)).run(3)
    assert (outlook.wins[winner] if winner else outlook.unfinished).value == 1


def test_the_margin_covers_the_wilson_interval():
    assert share(50, 100).margin == pytest.approx(0.5 - 0.4038, abs=1e-4)
    assert [share(n, 100).margin for n in (0, 100)] == pytest.approx([0.037, 0.037], abs=1e-4)
    assert Forecast(sample()).result().wins == {"party": (0, 1), "foes": (0, 1)}


def test_what_ifs_change_one_thing():
    encounter = sample()
    changed = {what_if.label: what_if.encounter for what_if in what_ifs(encounter)}
    assert len(changed) == len({what_if.id for what_if in what_ifs(encounter)}) == 18
    assert all(checked(other) != encounter for other in changed.values())
    assert changed["One more Goblin"].creatures[8].name == "Goblin 5"
    assert "Goblin 4" not in [creature.name for creature in changed["One Goblin fewer"].creatures]
    trained = changed["Isa’s fighting skill up 1"]
    levels = map(trained.creature("Isa").sheet.skill, ("ranged", "melee", "awareness"))
    assert list(levels) == [3, 2, 2]
    assert trained.creatures[2:] == encounter.creatures[2:]


def test_what_ifs_move_the_forecast_the_right_way():
    encounter = sample("basic")
    changed = {what_if.label: what_if.encounter for what_if in what_ifs(encounter)}
    labels = ("One more Bandit", "The foes’ fighting skill up 1", "One Bandit fewer")
    now, more, abler, fewer = (
        Forecast(fight, TO_THE_END).run(150).wins["party"].value
        for fight in (encounter, *map(changed.get, labels))
    )
    assert max(more, abler) < now < fewer


def test_what_ifs_stay_within_the_limits():
    labels = [
        what_if.label for what_if in what_ifs(after(meet(hero(10)), AddCreatures(foe(0), 499)))
    ]
    assert labels == [
        "One Foe fewer", "The party’s fighting skill down 1", "The foes’ fighting skill up 1",
    ]  # fmt: skip


def test_the_heroes_usually_win_the_first_sample():
    assert Forecast(sample()).run(200).wins["party"].value > 0.75
