"""The journal says what is so, and the recap keeps the GM's secrets."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import apply, campaign_from, heading, recap, told
from rip_core.campaign import commands as k
from rip_core.damage import MODELS, Override
from rip_core.damage.places import part_name
from rip_core.dice import Answers
from rip_core.fight import Care, sample
from rip_core.fight import apply as apply_to_table
from rip_core.fight import commands as c
from rip_core.fight.packs.spoils import spoils
from rip_core.rules import DAY, HOUR, Blow, Refusal, Sheet
from rip_core.rules.records import write
from rip_core.saves import read_file, to_file
from rip_core.saves.text import dump
from tests.core.campaign.test_campaign import cut, every_model, run
from tests.core.playing import random_command, random_dice
from tests.salt_road import salt_road

ROAD = salt_road("road")
FIGHT = run(ROAD, k.StartFight("wells"))
GOBLIN = Sheet("Goblin", extra=True)


def lines(campaign):
    return [line for entry in campaign.entries for line in told(entry)]


def goblins(count):
    return run(ROAD, k.StartFight(), c.AddCreatures(GOBLIN, count))


def kill(*names):
    return [c.SetState(name, "dead") for name in names]


def test_a_prisoner_who_dies_in_a_rest_is_not_beaten_and_no_longer_counted():
    resting = run(FIGHT, k.LeaveFight(("Mule thief 1", "Mule thief 2")), c.Skip(HOUR))
    after = run(resting, *kill("Mule thief 1"))
    taken = "Taken prisoner: Mule thief 1, Mule thief 2."
    assert (lines(after), len(after.play.prisoners)) == ([taken, "Mule thief 1 died."], 1)
    corrected = run(after, c.SetState("Mule thief 1", "standing"))
    assert (lines(corrected), corrected.play.prisoners) == ([taken], resting.play.prisoners)
    assert lines(run(after, k.StartFight("tower"), k.LeaveFight())) == lines(after)


def test_a_wound_is_told_as_it_ended_up():
    changed = run(FIGHT, cut("Brann"), c.SetWound("Brann", 1, "right leg", "crippled"))
    assert lines(changed) == ["Brann was hurt: crippled right leg."]
    assert "Brann" not in recap(run(changed, c.RemoveWound("Brann", 1), k.LeaveFight()))


def test_an_old_wound_is_not_told_again_but_a_second_in_its_place_is():
    again = run(FIGHT, cut("Brann"), c.EndFight(), k.StartFight("tower"))
    assert told(again.entries[-1]) == []
    assert told(run(again, cut("Brann")).entries[-1]) == ["Brann was hurt: damaged left arm."]


def test_retiring_and_rejoining_cancel_out_in_one_entry():
    left = run(FIGHT, cut("Odo"), k.Retire("Odo"))
    assert lines(left) == ["Odo was hurt: damaged left arm.", "Odo left the party."]
    rejoin = k.Rejoin(left.retired[0].id)
    assert lines(run(left, rejoin)) == ["Odo was hurt: damaged left arm."]
    back = run(left, k.LeaveFight(), rejoin)
    assert told(back.entries[-1]) == ["Odo joined the party."]
    assert len(run(back, k.Retire("Odo")).entries) == 1


def test_only_a_foe_who_stays_down_is_beaten():
    down = (c.SetState(name, "down") for name in ("Guide", "Mule thief 1", "Mule thief 2"))
    after = run(FIGHT, c.AddCreatures(Sheet("Guide", "others")), *down)
    after = run(after, c.SetState("Mule thief 2", "standing"), k.LeaveFight())
    assert lines(after) == ["Guide went down.", "Beaten: Mule thief 1."]


def test_those_who_come_round_after_the_fight_still_went_down_in_it():
    goblin = GOBLIN._replace(extra=False, weapons=ROAD.table.creature("Brann").sheet.weapons)
    fight, names = run(ROAD, k.StartFight(), c.AddCreatures(goblin)), ("Goblin", "Isa")
    fight, _ = apply(fight, c.Harm(names, Blow(), place="vitals"), answering("crippled", "fail"))
    ended = run(fight, c.EndFight())
    later, _ = apply(ended, c.Skip(90), answering("pass"))
    for each, are_up in ((ended, False), (later, True)):
        assert {is_up(each.table, each.table.creature(name)) for name in names} == {are_up}
    later = read_file(to_file(later)).campaign
    assert [spoil.thing.name for spoil in spoils(later.table)][:1] == ["Sword"]
    left = run(later, k.LeaveFight())
    assert "The party beat the goblin. Isa was badly hurt in the vitals, and went down." in recap(
        left
    )
    assert told(run(left, c.Skip(60)).entries[-1]) == []
    assert "Beaten: Goblin." in lines(run(later, c.SetState("Goblin", "dead")))
    assert run(later, c.Restart(as_set_up=True)).table.felled == ()
    corrected = run(ended, c.SetState("Goblin", "standing"), c.RemoveWound("Isa", 1))
    assert (corrected.table.felled, spoils(corrected.table)) == ((), [])


def answering(*words):
    """Dice that give the first of these words that a roll takes, and else their best."""
    dice = random_dice(Random(0))
    dice.roll = lambda topic, _, throw, *__, **___: next(
        (word for word in words if word in topic.words), throw.weights[-1][0]
    )
    return dice


def test_a_foe_cleared_from_the_table_counts_only_if_it_was_beaten():
    after = run(FIGHT, *kill("Mule thief 1"), c.Remove(("Mule thief 1", "Mule thief 2")))
    assert lines(after) == ["Beaten: Mule thief 1."]
    assert lines(run(after, c.NextTurn(), c.Restart(as_set_up=True))) == []


def test_raising_adds_no_fall():
    dead = run(FIGHT, *kill("Isa"))
    assert lines(run(dead, c.SetState("Isa", "alive"))) == []
    raised = run(dead, k.LeaveFight(), c.SetState("Isa", "down"))
    assert lines(raised) == ["Isa died.", "Isa came back to life."]


def test_a_hero_who_ran_or_barely_survived_is_still_told_of_after_the_fight():
    after = run(FIGHT, c.Rout(("Wren",)))
    after, _ = apply(after, c.SetWound("Isa", 0, "head", "blasted"), _survives())
    assert {"Wren fled.", "Isa barely survived."} <= {*lines(run(after, k.LeaveFight()))}


def _survives():
    dice = random_dice(Random(0))
    dice.rule = lambda *_: "survives"
    return dice


def test_setting_the_clock_leaves_the_past_on_its_own_day():
    rested = run(ROAD, c.Skip(40 * DAY), c.SetTime(HOUR), c.Skip(DAY))
    assert [heading(entry) for entry in rested.entries] == ["Rest (Day 1, 12:00, 41 days)"]
    later = run(ROAD, c.SetTime(9 * DAY), c.Skip(DAY))
    assert [heading(entry) for entry in later.entries] == ["Rest (Day 10, 00:00, 1 day)"]


def test_a_trap_is_no_rest_and_outlasts_the_rest_that_heals_it():
    trapped = run(ROAD, cut("Brann"))
    assert heading(trapped.entries[0]) == "Between fights (Day 1, 12:00)"
    healed = run(trapped, c.Tend(("Brann",), Care("Odo")), c.Skip(60 * DAY, stops=False))
    assert [told(entry) for entry in healed.entries] == [
        ["Brann was hurt: damaged left arm."],
        ["Brann healed: damaged left arm."],
    ]


def test_switching_the_damage_model_heals_nobody():
    assert lines(run(FIGHT, cut("Brann"), k.LeaveFight(), c.SetModel("basic")))[1:] == []


def test_twenty_goblins_are_told_and_stored_as_one():
    names = [f"Goblin {number}" for number in range(1, 21)]
    after = run(goblins(20), *kill(*names), c.Remove(tuple(names[:7])), k.LeaveFight())
    assert "\nThe party beat 20 goblins.\n" in recap(after)
    assert len(dump(write(after.journal[0]))) < 300
    assert [*after.cast().values()][:20] == names


@pytest.mark.parametrize(
    ("hidden", "beaten", "listed", "said"),
    [
        ((1, 2, 3), (4,), "Goblin", "the goblin"),
        ((1, 2, 3), (1, 2, 3, 4), "Goblin", "the goblin"),
        ((1, 3), (4,), "Goblin 2", "a goblin"),
        ((), (2, 4), "2 goblins", "2 goblins"),
    ],
)
def test_the_recap_has_no_gap_in_its_numbers(hidden, beaten, listed, said):
    hide = (c.SetFlag(f"Goblin {number}", "hidden", True) for number in hidden)
    after = run(goblins(4), *hide, *kill(*(f"Goblin {number}" for number in beaten)))
    for state in (after, run(after, k.LeaveFight())):
        assert f"Beaten: {listed}." in told(state.entries[0], secrets=False)
        assert f"\nThe party beat {said}" in recap(state)


def test_an_entry_that_holds_only_secrets_is_not_in_the_recap():
    sick = run(ROAD, c.Afflict(("Wren",), "disease", 1, "grave rot", hours=0))
    assert lines(sick) == ["Wren suffered from grave rot."]
    assert recap(run(sick, k.SetJournalNotes("open", "A plot"))) == recap(ROAD)


def test_an_entry_keeps_whether_its_name_was_shown():
    assert "wells" not in recap(run(FIGHT, k.LeaveFight()))
    shown = run(FIGHT, c.Rename("At the wells", shown=True), k.LeaveFight())
    assert "\nAt the wells\n" in recap(read_file(to_file(shown)).campaign)


def test_notes_made_between_fights_stay_in_their_place():
    noted = run(FIGHT, k.LeaveFight(), k.SetJournalNotes("open", "A plot"), k.StartFight("tower"))
    assert [(entry.kind, entry.notes) for entry in noted.entries] == [
        ("fight", ""),
        ("note", "A plot"),
        ("fight", ""),
    ]
    assert len(run(noted, k.SetJournalNotes(noted.journal[1].id, "")).entries) == 2


def is_up(table, creature):
    return table.status_of(creature._replace(sitting_out=False)).able


def check_against_the_state(campaign, start, has_left):
    """Hold the open entry against the table as it opened, and as it is."""
    table, entry = campaign.table, campaign.play.entry_so_far()
    said = told(entry)
    began = {creature.id: creature for creature in start.creatures}
    for hero in campaign.party:
        own = [h for h in entry.happenings if h.who == hero.id]
        kinds, was = {h.kind for h in own}, began.get(hero.id)
        figure = MODELS[table.model].signs(hero.body, hero.sheet, table.rules, table.now).figure
        places = [part_name(p) if table.model == "progressive" else p for p, _ in figure]
        assert {h.place for h in own if h.kind == "hurt"} <= {"", *places}, said
        assert "retired" not in kinds, said
        assert hero.death or "died" not in kinds, said
        assert not (hero.death and kinds & {"revived", "fell", "mended", "recovered"}), said
        assert not ("fell" in kinds and is_up(table, hero) and hero.id not in table.felled), said
        if was and was.sheet.side == "party" and not has_left:
            assert "joined" not in kinds, said
            assert ("revived" in kinds) == bool(was.death and not hero.death), said
            assert was.body != hero.body or not kinds & {"hurt", "afflicted", "mended"}, said
            assert start.status_of(was).hurt or not table.status_of(hero).hurt or said, hero
    foes = [one for one in table.creatures if one.sheet.side == "foes"]
    out = [foe for foe in foes if not is_up(table, foe) and (foe.death or not foe.fled)]
    out += [foe for foe in foes if foe.id in table.felled and is_up(table, foe)]
    beaten = sum(h.number for h in entry.happenings if h.kind == "beaten")
    if not has_left:
        prisoners = {*campaign.play.prisoners, *campaign.play.bystanders}
        fought = [foe for foe in out if campaign.in_fight and foe.id not in prisoners]
        assert len([foe for foe in fought if foe.id not in began]) <= beaten <= len(fought), said
    assert not any(table.creature(who).death for who in campaign.play.prisoners)
    assert "Day -" not in recap(campaign)
    assert " 0 seconds" not in heading(entry)


@pytest.mark.slow
@every_model
def test_each_line_agrees_with_the_state_after_any_play_and_corrections(model):
    rng, kinds = Random(model), set()
    for _ in range(6):
        road = salt_road("road", model)
        start, has_left = road.table, False
        for _ in range(90):
            who = rng.choice([0, *(creature.id for creature in road.table.creatures)])
            commands = [
                rng.choice((k.StartFight(rng.choice(road.fights).id), k.LeaveFight((who,)))),
                rng.choice((k.Retire(who), *(k.Rejoin(hero.id) for hero in road.retired))),
                *[c.SetState(who, rng.choice(("dead", "down", "alive", "standing")))] * 3,
                *[random_command(road.table, rng)] * 12,
            ]
            before, command = road, rng.choice(commands)
            with suppress(Refusal):
                road, _ = apply(road, command, random_dice(rng))
            # Only an edit of a body changes a finished entry, and only the last.
            kept = max(0, len(before.journal) - isinstance(command, Override))
            assert road.journal[:kept] == before.journal[:kept]
            if road.play.entry.id != before.play.entry.id:
                start, has_left = road.table, False
                if isinstance(command, c.Skip | c.Rest):
                    start = before.table
            elif isinstance(command, c.SetModel) and road.table.model != before.table.model:
                has_left = True  # every body has been replaced
            else:
                has_left |= len(road.table.creatures) < len(before.table.creatures)
            check_against_the_state(road, start, has_left)
            kinds |= {h.kind for entry in road.entries for h in entry.happenings}
        assert read_file(to_file(road)).campaign._replace(versions=road.versions) == road
    assert kinds >= {"hurt", "fell", "beaten", "died", "joined", "retired"}


@every_model
def test_harm_that_is_taken_back_just_after_moving_on_was_never_done(model):
    harm, undo = {
        "rip": (cut("Brann"), c.RemoveWound("Brann", 1)),
        "progressive": (c.SetPart("Brann", "left arm", 90), c.SetPart("Brann", "left arm", 100)),
    }.get(model, (c.SetInjury("Brann", "vitality", 3), c.SetInjury("Brann", "vitality", 0)))
    left = run(salt_road("road", model), k.StartFight("wells"), harm, k.LeaveFight())
    [hurt] = lines(left)
    assert lines(run(left, undo)) == []
    # Once the party has rested it is a cure, as by a potion.
    [same, cured] = lines(run(left, c.Skip(HOUR), undo))
    assert (same, "healed" in cured or "recovered" in cured) == (hurt, True)


def test_a_wound_that_is_changed_just_after_moving_on_is_told_once_as_changed():
    left = run(FIGHT, cut("Brann"), cut("Isa"), cut("Isa"), k.LeaveFight())
    after = run(left, c.SetWound("Brann", 1, "right leg", "crippled"), c.RemoveWound("Isa", 1))
    assert [told(entry) for entry in after.entries] == [
        ["Brann was hurt: crippled right leg.", "Isa was hurt: damaged left arm."]
    ]
    assert told(run(left, cut("Odo")).entries[-1]) == ["Odo was hurt: damaged left arm."]


def test_the_recap_of_a_fight_under_way_says_so_and_starts_from_the_one_before():
    text = recap(run(FIGHT, cut("Brann"), k.LeaveFight(), c.Skip(HOUR), k.StartFight("tower")))
    assert text.split("\n\n")[1:4] == [
        "The party fought 3 mule thieves. Brann was hurt in the left arm.",
        "The party rested for 1 hour.",
        "It came to a fight. The fight is still on.",
    ]
    assert "still on" not in recap(run(FIGHT, c.EndFight()))


def test_the_recap_says_once_what_befell_several_heroes():
    after = run(FIGHT, cut("Brann"), cut("Isa"), cut("Wren"), *kill("Odo"), k.LeaveFight())
    assert " Brann, Isa and Wren were hurt in the left arm. Odo died.\n" in recap(after)


def test_progressive_damage_is_told_in_its_own_words():
    road = run(salt_road("road", "progressive"), k.StartFight("wells"))
    after = run(road, c.SetPart("Odo", "vitals", 70), c.SetPart("Odo", "left leg", 0))
    assert lines(after)[0] == "Odo was hurt: wounded abdomen, lost left leg."


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(21 * DAY - 300, "3 weeks"), (2 * DAY - 300, "2 days"), (5 * HOUR - 60, "5 hours")],
)
def test_a_rest_is_as_long_as_people_would_say(seconds, words):
    assert heading(run(ROAD, c.Skip(seconds)).entries[0]) == f"Rest (Day 1, 12:00, {words})"


def test_the_recap_names_the_foes_left_standing_but_no_hidden_one():
    fight = run(goblins(4), c.SetFlag("Goblin 1", "hidden", True), *kill("Goblin 4"))
    assert "2 goblins" not in recap(fight)
    for after in (run(fight, c.EndFight()), run(fight, k.LeaveFight())):
        assert "\nThe party beat a goblin, but not 2 goblins.\n" in recap(after)


def test_a_fight_that_becomes_a_campaign_is_told_from_its_start():
    table = sample()
    for command in (c.NextTurn(), cut("Brann"), *kill("Goblin 1")):
        table, _ = apply_to_table(table, command, Answers())
    told_so_far = lines(campaign_from(table, "ford"))
    assert told_so_far == ["Brann was hurt: damaged left arm.", "Beaten: Goblin 1."]
