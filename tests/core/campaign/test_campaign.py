"""A campaign through its commands, in every damage model."""

from random import Random

import pytest

from rip_core.analysis import Forecast
from rip_core.campaign import (
    apply,
    campaign_from,
    care_plan,
    difficulty,
    draft,
    forecast_of,
    is_sought,
    new_campaign,
    prepared_from,
    recap,
    told,
)
from rip_core.campaign import commands as k
from rip_core.dice import Answers, Unanswered
from rip_core.fight import Care, sample
from rip_core.fight import commands as c
from rip_core.rules import DAY, Refusal, Sheet
from rip_core.rules.things import Thing
from rip_core.saves import read_file, to_file
from tests.core.playing import MODEL_IDS, random_command, random_dice
from tests.salt_road import salt_road

every_model = pytest.mark.parametrize("model", MODEL_IDS)


def run(campaign, *commands, seed=0):
    """With the app's dice, and the first option of any ruling."""
    for command in commands:
        given = {}
        while True:
            try:
                campaign, _ = apply(campaign, command, Answers(given, Random(seed)))
                break
            except Unanswered as asked:
                given[asked.question.key] = asked.question.options[0]
    return campaign


def names(encounter):
    return [creature.name for creature in encounter.creatures]


@pytest.fixture
def road():
    return salt_road("road")


def cut(who, bleeding=0):
    return c.SetWound(who, 0, "left arm", "damaged", bleeding)


def test_a_fight_starts_in_its_prepared_order_with_its_wounds_and_can_be_played_again(road):
    edits = (c.Reorder("Isa", 6), c.Reorder("Mule thief 2", 0), cut("Mule thief 1", 2))
    road = run(road, *(k.Prepare("wells", edit) for edit in edits), c.Skip(30 * DAY))
    order = ["Mule thief 2", "Brann", "Odo", "Wren", "Mule thief 1", "Mule thief 3", "Isa"]
    first = run(road, k.StartFight("wells"))
    again = run(first, c.NextTurn(), c.EndFight(), k.StartFight("wells"))
    for table in (draft(road, "wells"), first.table, again.table):
        assert names(table) == order
        assert table.creature(table.acting).name == "Mule thief 2"
        assert table.creature("Mule thief 1").body.wounds[0].bleeding == 2
    assert len(again.cast()) == 4 + 3 + 3
    assert again.times_played("wells") == 2


def test_preparing_leaves_the_table_alone_and_cannot_touch_the_party(road):
    after, events = apply(road, k.Prepare("wells", cut("Mule thief 1")), Answers())
    assert after.play == road.play
    assert not any(event.public or event.who for event in events)
    for command in (cut("Brann"), c.RemoveCreature("Isa"), c.Skip(60), c.SetModel("basic")):
        with pytest.raises(Refusal, match="belong to the campaign"):
            run(road, k.Prepare("wells", command))


def test_a_prepared_fight_follows_the_rules_and_keeps_its_wounds_for_its_own_model(road):
    road = run(road, k.Prepare("wells", cut("Mule thief 1")), c.SetModel("basic"))
    assert not draft(road, "wells").status("Mule thief 1").hurt
    rules = road.table.rules
    weapons = tuple(w._replace(small=False) if w.name == "Dagger" else w for w in rules.weapons)
    road = run(road, c.SetModel("rip"), c.SetRules(rules._replace(weapons=weapons)))
    thief = draft(road, "wells").creature("Mule thief 1")
    assert thief.body.wounds
    assert not thief.sheet.weapons[0].small


def test_prisoners_sit_out_pursuers_join_and_no_name_is_doubled(road):
    road = run(road, k.StartFight("wells"), k.LeaveFight(("Mule thief 1",), ("Mule thief 2",)))
    assert names(road.table)[4:] == ["Mule thief 1", "Mule thief 2"]
    road = run(road, k.StartFight("wells"))
    assert len(set(names(road.table))) == 9
    assert [x.name for x in road.table.creatures if x.sitting_out] == ["Mule thief 1"]
    assert names(run(road, k.LeaveFight()).table)[4:] == ["Mule thief 1"]


def test_a_carer_who_is_left_behind_stops(road):
    tend = c.Tend(("Brann",), Care("Mule thief 1"))
    road = run(road, k.StartFight("wells"), cut("Brann"), tend, k.LeaveFight())
    assert road.table.creature("Brann").body.care is None


def test_a_hero_who_sits_out_heals_but_has_no_turn_and_no_forecast(road):
    road = run(road, cut("Brann"), c.Tend(("Brann",), Care("Odo")))
    road = run(road, k.StartFight("wells", sitting_out=("Brann",)))
    assert "Brann" not in [hero.name for hero in Forecast(road.table).run(3).heroes]
    for _ in range(14):
        assert road.table.creature(road.table.acting).name != "Brann"
        road = run(road, c.NextTurn())
    road = run(road, c.Skip(90 * DAY, stops=False), c.EndFight())
    assert road.table.status("Brann").state == "standing"
    assert not road.table.status("Brann").hurt


def test_a_retired_hero_comes_back_as_they_left(road):
    road = run(road, cut("Isa"), k.Retire("Isa"), c.Skip(400 * DAY))
    assert "Isa" not in names(draft(road, "wells"))
    road = run(road, c.AddCreatures(Sheet("Isa", "party")), k.Rejoin(road.retired[0].id))
    assert road.table.creature("Isa 2").body.wounds
    assert read_file(to_file(road)).campaign.play == road.play


@pytest.mark.parametrize("command", [c.Restart(), k.StartFight("tower")])
def test_what_would_wipe_a_fight_or_the_party_is_refused(road, command):
    with pytest.raises(Refusal):
        run(road, k.StartFight("wells"), command)


@every_model
def test_the_plan_is_shown_and_then_done(model):
    road = run(salt_road("road", model), k.StartFight("wells"))
    harm = {
        "rip": cut("Brann", 3),
        "progressive": c.SetPart("Brann", "torso", 60),
    }.get(model, c.SetInjury("Brann", "vitality", 25))
    road = run(road, harm, c.EndFight())
    plan = care_plan(road.table)
    assert (plan.carer.name, [patient.name for patient in plan.patients]) == ("Odo", ["Brann"])
    after = run(road, plan.command)
    assert after.table.creature("Brann").body.care.healer == plan.carer.id
    assert road.table.herbs - after.table.herbs == plan.herbs
    assert care_plan(after.table).command is None


def test_the_plan_binds_the_worst_first(road):
    road = run(road, cut("Brann", 1), cut("Wren", 5))
    assert [each.call.patient.name for each in care_plan(road.table).visits] == ["Wren", "Brann"]


def test_the_journal_tells_all_and_the_recap_no_secret(road):
    road = run(
        road,
        k.StartFight("wells"),
        c.AddCreatures(Sheet("Lurker", extra=True), hidden=True),
        c.SetState("Lurker", "dead"),
        c.SetState("Mule thief 1", "dead"),
        c.SetState("Isa", "dead"),
        c.Afflict(("Wren",), "disease", 1, "grave rot", hours=0),
        cut("Brann"),
        k.SetJournalNotes("open", "Odo is the traitor"),
        k.LeaveFight(),
        c.Tend(("Brann",), Care("Odo")),
        c.Skip(60 * DAY, stops=False),
    )
    fight, rest = road.entries
    assert told(fight) == [
        "Brann was hurt: damaged left arm.",
        "Wren suffered from grave rot.",
        "Beaten: Lurker, Mule thief 1.",
        "Isa died.",
    ]
    assert "Brann healed: damaged left arm." in told(rest)
    text = recap(road)
    assert all(words in text for words in ("Isa died.", "beat a mule thief,", "Brann’s wounds"))
    assert not any(secret in text for secret in ("Lurker", "rot", "traitor", "soul", "toll"))


def test_the_log_is_searched_by_words_and_creature(road):
    _, events = apply(road, cut("Brann"), Answers())
    assert is_sought(events, "ARM brann", 1)
    assert not is_sought(events, "arm", 2)
    assert not is_sought(events, "leg")


def test_the_sample_fights_run_from_easy_to_deadly(road):
    grades = [difficulty(forecast_of(road, fight.id).run(150)).grade for fight in road.fights]
    assert (grades[0], grades[2]) == ("Easy", "Deadly")
    assert grades[1] in ("Fair", "Hard")


def test_an_encounter_or_a_party_begins_a_campaign():
    whole = campaign_from(sample(), "a")
    assert (whole.table, whole.in_fight) == (sample(), True)
    party = new_campaign("b", "New", party=[hero.sheet for hero in whole.party])
    party = run(party, k.AddFight(prepared_from(sample(), "ford")), k.StartFight("ford"))
    assert names(party.table) == names(sample())


@pytest.mark.slow
@every_model
def test_random_play_always_saves_and_opens(model):
    rng, road, done = Random(1), salt_road("road", model), 0
    for step in range(400):
        fight, who = rng.choice(road.fights).id, rng.choice([0, *road.cast()])
        commands = [
            k.StartFight(fight),
            rng.choice((k.StartFight(), k.PlayScene(fight, wait=True), k.PlayScene())),
            rng.choice((k.LeaveFight(), k.EndScene(companions=(who,), words="So.", then=fight))),
            rng.choice((k.EndEvening(), k.SkipScene(fight), k.EditScene(fight, takes=DAY))),
            rng.choice((k.LeaveFight((who,)), k.EndScene(rest=c.Rest(1)))),
            k.SitOut(who),
            k.Retire(who),
            *(k.Rejoin(hero.id) for hero in road.retired),
            k.Prepare(fight, random_command(draft(road, fight), rng)),
            *[random_command(road.table, rng)] * 6,
            care_plan(road.table).command or k.StartFight(),
        ]
        try:
            road, _ = apply(road, rng.choice(commands), random_dice(rng))
        except Refusal:
            continue
        done += 1
        if step % 10 == 0:
            assert read_file(to_file(road)).campaign._replace(versions=road.versions) == road
            assert recap(road).startswith("Last time")
    assert done > 100


def test_supplies_stay_with_the_party_from_fight_to_fight(road):
    rations = (Thing("Rations", 9),)
    road = road.with_table(road.table._replace(counters=rations))
    road = run(road, k.Prepare("wells", cut("Mule thief 1")), k.StartFight("wells"), k.LeaveFight())
    assert (road.table.counters, road.scene("wells").foes.counters) == (rations, ())
