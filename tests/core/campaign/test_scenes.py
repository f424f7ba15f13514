"""Playing scenes: on the table, as a fight, their tests and traps, and their end."""

from random import Random

import pytest

from rip_core.campaign import (
    ReadyTest,
    apply,
    attempts_at,
    command_for,
    difficulty,
    drafted,
    evening_recap,
    forecast_of,
    next_scene,
    recap,
    status_of,
    told,
    wait_for,
)
from rip_core.campaign import commands as k
from rip_core.campaign.difficulty import if_started
from rip_core.dice import Answers, Unanswered
from rip_core.fight import Care
from rip_core.fight import commands as c
from rip_core.rules import DAY, HOUR, Refusal, Sheet, Thing
from rip_core.rules.things import count_of
from rip_core.rules.wording import moment
from rip_core.saves import from_link, player_view, read_file, to_file, to_players_link
from tests.core.campaign.adventure import ALOUD, CREAK, STEP, TALK, drowned_bell, run
from tests.core.playing import MODEL_IDS
from tests.core.table import ByTopic

BELL = drowned_bell()
BRIDGE = run(BELL, k.PlayScene("bridge"))
MIRA, TAM = 1, 2
CUT = c.SetWound("Mira", 0, "right leg", "damaged")


def names(campaign):
    return [creature.name for creature in campaign.table.creatures]


def results(campaign, ready):
    return [(each.name, each.outcome) for each in attempts_at(campaign, ready)]


def question(campaign, command):
    with pytest.raises(Unanswered) as asked:
        apply(campaign, command, Answers())
    return asked.value.question


def rolled(campaign, command):
    return apply(campaign, command, Answers(rng=Random(1)))[0]


def test_a_scene_is_on_the_table_with_its_people_but_no_fight():
    table = BRIDGE.table
    assert (BRIDGE.in_scene, BRIDGE.in_fight, table.acting) == (True, False, 0)
    assert names(BRIDGE)[:4] == ["Mira", "Tam", "Sergeant Maul", "Longbowman 1"]
    assert [creature.zone for creature in table.creatures] == [0, 0, 1, 2, 2, 2]
    assert [each.name for each in table.circumstances] == ["Dark"]
    assert read_file(to_file(BRIDGE)).campaign.play == BRIDGE.play


@pytest.mark.parametrize("model", MODEL_IDS)
def test_its_fight_is_the_one_that_starting_it_outright_gives(model):
    bell = drowned_bell(model)
    fight = run(bell, k.PlayScene("bridge"), c.Show(ALOUD), k.StartFight())
    assert fight.table == run(bell, k.StartFight("bridge")).table
    assert (fight.times_played("bridge"), len(fight.entries)) == (1, 1)
    assert "bribed" in run(fight, c.NextTurn(), c.EndFight()).scene_in_play.notes


def test_a_restart_of_the_fight_keeps_what_happened_before_it():
    talked = run(BRIDGE, CUT, command_for(BRIDGE, TALK, [MIRA]), dice=[1])
    again = run(talked, k.StartFight(), c.NextTurn(), c.Restart(as_set_up=True))
    assert results(again, TALK) == [("Mira", "failed")]
    assert again.table.status("Mira").hurt


def test_no_scene_begins_during_a_fight():
    with pytest.raises(Refusal, match="still being fought"):
        run(BRIDGE, k.StartFight(), k.PlayScene("road"))


@pytest.mark.parametrize(
    ("now", "hours"), [(12, 11), (23, 0), (23.5, 0), (24, 23), (24 + 22.5, 0.5)]
)
def test_the_wait_is_until_the_next_such_hour_unless_that_has_only_just_gone(now, hours):
    bell = run(BELL, c.SetTime(int(now * HOUR)))
    assert wait_for(bell, bell.scene("bridge")) == hours * HOUR


def test_waiting_is_a_choice_and_leaves_no_entry():
    waited = run(BELL, k.PlayScene("bridge", wait=True))
    assert [moment(each.table.now) for each in (BRIDGE, waited)] == ["Day 1, 12:00", "Day 1, 23:00"]
    assert [entry.name for entry in waited.entries] == ["The toll bridge"]
    joined = run(BELL, c.AddCreatures(Sheet("Ada", "party")), k.PlayScene("bridge", wait=True))
    assert "\nAda joined the party.\n" in recap(joined)


def test_scenes_are_played_in_any_order_skipped_made_up_and_played_again():
    assert next_scene(BELL).id == "bridge"
    state = run(BELL, k.PlayScene("road"), k.SkipScene("stair"))
    assert [status_of(state, s.id) for s in state.scenes] == ["to play", "in play", "skipped"]
    assert next_scene(state).id == "bridge"
    assert next_scene(run(state, k.SkipScene("stair", skipped=False))).id == "stair"
    state = run(state, k.PlayScene(name="A brawl"), c.AddCreatures(Sheet("Drunk")), k.StartFight())
    assert (state.scene_in_play, state.table.status("Drunk").able) == (None, True)
    state = run(state, k.EndScene(then="road"), k.PlayScene("stair"), k.PlayScene("bridge"))
    assert (state.times_played("road"), status_of(state, "stair")) == (2, "played")
    assert next_scene(state) is None


def test_a_scene_that_is_deleted_in_play_can_still_be_ended():
    ended = run(BELL, k.PlayScene("road"), k.RemoveFight("road"), k.EndScene())
    assert (names(ended), ended.table.now) == (["Mira", "Tam"], BELL.table.now)


def test_a_ready_test_rolls_for_everyone_and_a_second_try_replaces_one_result():
    state = run(BRIDGE, command_for(BRIDGE, CREAK), dice=[3, 4])
    assert results(state, CREAK) == [("Mira", "failed"), ("Tam", "passed")]
    state = run(state, command_for(state, CREAK, [MIRA]), dice=[6])
    assert results(state, CREAK) == [("Mira", "passed"), ("Tam", "passed")]
    assert results(read_file(to_file(state)).campaign, CREAK) == results(state, CREAK)
    assert results(state, TALK) == results(run(state, k.PlayScene("bridge")), CREAK) == []


def test_everyone_leaves_out_whoever_is_down_or_elsewhere():
    assert command_for(run(BRIDGE, k.SitOut("Mira")), CREAK).who == TAM
    with pytest.raises(Refusal, match="Nobody in the party can roll"):
        command_for(run(BRIDGE, k.SitOut("Mira"), c.SetState("Tam", "down")), CREAK)


@pytest.mark.parametrize(
    ("test", "dice"),
    [
        (TALK, "2d6kh1"),
        (TALK._replace(against="sergeant  MAUL"), "2d6kh1"),
        (TALK._replace(against="the ferryman"), "3d6kh1"),
        (TALK._replace(against="the ferryman", against_level=3), "2d6kl1"),
        (ReadyTest("Haggle", "persuasion", against_level=-1, dice=1), "5d6kh1"),
    ],
)
def test_an_opponent_is_found_by_a_word_of_the_name_or_else_needs_only_a_level(test, dice):
    assert str(question(BRIDGE, command_for(BRIDGE, test, [MIRA])).throw) == dice


def test_a_roll_that_is_not_a_ready_test_changes_nothing():
    assert run(BRIDGE, c.Test("Tam", "lore", against_level=1), dice=[6]) == BRIDGE


@pytest.mark.parametrize("model", MODEL_IDS)
def test_a_trap_keeps_each_victims_result_and_is_told_without_its_name(model):
    stair = run(drowned_bell(model), k.PlayScene("stair"))
    dice = ByTopic(test=[6, 1, 1], place="left leg", wound="damaged", bleed=1, poison=0, damage=5)
    state, _ = apply(stair, command_for(stair, STEP), dice)
    assert results(state, STEP) == [("Mira", "spotted"), ("Tam", "caught")]
    told = "Mira spotted a trap in time. Tam walked into a trap. Tam was "
    assert drafted(state).startswith(told)


def test_a_rest_in_a_scene_neither_ends_it_nor_erases_a_wound():
    state = run(BRIDGE, CUT, c.Tend(("Mira",), Care("Tam")))
    state = rolled(state, c.Skip(60 * DAY, stops=False))
    assert (state.in_scene, state.table.status("Mira").hurt) == (True, False)
    assert "Mira was hurt in the right leg." in drafted(state)


def test_people_stay_in_their_scene_unless_they_are_taken_along():
    road = run(BELL, k.PlayScene("road"))
    assert names(run(road, k.EndScene())) == ["Mira", "Tam"]
    along = run(road, k.EndScene(companions=("Reeve Alda",), then="bridge"))
    assert along.table.status("Reeve Alda").able
    fight = run(along, k.StartFight())
    assert fight.table.status("Reeve Alda").state == "sitting out"
    assert names(run(fight, k.EndScene())) == ["Mira", "Tam", "Reeve Alda"]


def test_someone_added_to_a_scene_stays_there_too():
    state = run(BRIDGE, c.AddCreatures(Sheet("Ferryman", "others")), k.EndScene())
    assert names(state) == ["Mira", "Tam"]


def test_a_scenes_time_passes_as_it_ends_with_meals_and_healing():
    fed = run(BELL, c.AddThings((Thing("rations", 99),)), k.EditScene("road", takes=30 * DAY))
    road = run(fed, k.PlayScene("road"), CUT, c.Tend(("Mira",), Care("Tam")))
    assert wait_for(road, road.scene("bridge")) == 11 * HOUR
    state = rolled(road, k.EndScene(then="bridge", wait=True))
    assert (moment(state.table.now), state.table.name) == ("Day 31, 23:00", "The toll bridge")
    assert count_of(state.table.counters, "rations") == 39
    assert told(state.journal[-1])[1:] == [
        "Mira was hurt: damaged right leg.",
        "Mira healed: damaged right leg.",
    ]
    assert [entry.name for entry in state.entries[1:]] == ["The fen road", "The toll bridge"]


def test_bad_news_stops_a_journey_and_the_rest_of_it_is_offered():
    road = run(BELL, c.AddThings((Thing("rations", 2),)), k.PlayScene("road"))
    stopped = run(road, k.EndScene(then="stair"))
    assert (stopped.in_scene, moment(stopped.table.now)) == (False, "Day 3, 06:00")
    assert wait_for(stopped, stopped.scene("stair")) == 30 * HOUR
    fed = run(stopped, c.AddThings((Thing("rations", 9),)), k.PlayScene("stair", wait=True))
    assert (fed.in_scene, moment(fed.table.now)) == (True, "Day 4, 12:00")


def test_the_players_get_only_the_text_that_is_shown_and_no_sign_of_a_fight_to_come():
    view = player_view(BRIDGE.table, ())
    assert (view.name, view.shown, view.zones) == ("A scene", "", ())
    assert [(row.name, row.side) for row in view.rows[2:]] == [("Sergeant Maul", "others")]
    shown = run(BRIDGE, c.Show(BRIDGE.scene_in_play.read_aloud))
    assert from_link(to_players_link(player_view(shown.table, ()))).shown == ALOUD
    for later in (c.Show(), k.StartFight(), k.EndScene()):
        assert player_view(run(shown, later).table, ()).shown == ""


def an_evening():
    state = run(BELL, k.PlayScene("road"), k.PlayScene("bridge"))
    state = run(state, command_for(state, CREAK), dice=[6, 6])
    state = run(state, command_for(state, TALK, [MIRA]), dice=[1])
    fight = k.StartFight(), CUT, c.SetState("Longbowman 1", "down"), c.Surrender(("Sergeant Maul",))
    return run(state, *fight, c.EndFight(), c.TakeSpoils("silver"))


BRIDGE_TOLD = (
    "Mira could not talk Sergeant Maul round. It came to a fight. Sergeant Maul gave up. "
    "Mira was hurt in the right leg. The party came away with 40 silver."
)


def test_the_journal_drafts_plain_sentences_with_no_secret():
    state = an_evening()
    assert drafted(state, state.journal[0].id) == "The party met Reeve Alda. 3 days went by."
    assert drafted(state) == BRIDGE_TOLD


def test_the_gms_words_replace_the_draft_until_they_are_cleared():
    state = run(an_evening(), k.EndScene(words="Maul dropped his onion."))
    assert "onion" in recap(state)
    assert "gave up" not in recap(state)
    for words in ("", f" {BRIDGE_TOLD}\n"):
        again = run(state, k.SetJournalWords(state.journal[1].id, words))
        assert (again.journal[1].words, BRIDGE_TOLD in recap(again)) == ("", True)


def test_ending_the_evening_gives_points_and_shows_a_recap_of_that_evening_alone():
    state = run(an_evening(), k.EndScene())
    first = run(state, k.ShowFightName(state.journal[0].id), k.EndEvening())
    assert first.table.shown.split("\n\n") == [
        "Last time, in The North…",
        "The fen road\nThe party met Reeve Alda. 3 days went by.",
        BRIDGE_TOLD,
        "Mira and Tam earned 1 point.",
        "It is now Day 4, 12:00.",
    ]
    assert recap(run(first, k.PlayScene("stair"))) == first.table.shown
    assert "Nothing has happened yet." in evening_recap(first)
    second = run(first, k.PlayScene("road"), k.EndScene(), k.EndEvening(2, ("Tam",)))
    assert [hero.sheet.earned for hero in second.party] == [1, 3]
    assert ("Alda" in second.table.shown, "Maul" in second.table.shown) == (True, False)
    assert recap(second) == second.table.shown


def test_an_evening_can_end_in_the_middle_of_a_fight():
    state = run(BRIDGE, k.StartFight(), c.NextTurn(), k.EndEvening(0))
    assert (state.table.acting, "still on" in state.table.shown) == (TAM, True)


def test_a_scene_is_graded_as_it_stands_once_it_is_on_the_table():
    assert difficulty(forecast_of(BRIDGE, "bridge").run(20)).grade == "Deadly"
    gone = run(BRIDGE, c.Remove(("Longbowman 1", "Longbowman 2", "Longbowman 3")))
    assert len(if_started(gone, "bridge").creatures) == 3
    assert len(if_started(run(BELL, k.PlayScene("road")), "bridge").creatures) == 6
