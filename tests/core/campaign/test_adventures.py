"""Writing scenes, newer copies of an adventure, and scenes on two devices."""

import pytest

from rip_core.campaign import (
    Passage,
    apply,
    arrivals,
    merge,
    new_campaign,
    play_id,
    rest_plan,
    stamped,
    status_of,
)
from rip_core.campaign import commands as k
from rip_core.campaign.commands.preparing import ANY_TIME
from rip_core.fight import Care
from rip_core.fight import commands as c
from rip_core.fight.turns.lookahead import CalmDice
from rip_core.rules import DAY, Refusal, Sheet
from rip_core.rules.tables import ConditionKind
from rip_core.rules.things import count_of
from rip_core.saves import from_markdown, read_file, read_link, to_file, to_link
from tests.core.campaign.adventure import PASSAGES, drowned_bell, run
from tests.core.saves.test_format_2 import campaign_in

BELL = drowned_bell()
GUEST = new_campaign("c2", "The South", "standard", party=[Sheet("Ulf")])
ADDED = run(GUEST, k.AddScenes(BELL.scenes))
NEWER = run(
    BELL,
    *(k.SetFightNotes(scene.id, "Revised") for scene in BELL.scenes),
    k.NewFight("inn", "The inn"),
    k.MoveScene("inn", 1),
).scenes


def ids(campaign):
    return [scene.id for scene in campaign.scenes]


def test_a_scene_travels_whole():
    for scene in BELL.scenes:
        back = read_link(to_link(scene))
        assert back == scene._replace(number=0, edited=False, heroes=(), places=back.places)


def test_notes_take_the_place_of_the_first_note_and_leave_other_passages():
    passages = (*PASSAGES[::-1], Passage("note", "More"), Passage("unread", "- ???"))
    state = run(BELL, k.EditScene("road", passages))
    assert state.scene("road").notes == "Maul would rather be bribed.\n\nMore"
    after = run(state, k.SetFightNotes("road", "New")).scene("road")
    assert after.passages == (Passage("note", "New"), passages[1], passages[3])


def test_an_edit_changes_only_what_is_given_and_keeps_within_limits():
    scene = run(BELL, k.EditScene("bridge", time_of_day=ANY_TIME)).scene("bridge")
    assert scene == BELL.scene("bridge")._replace(time_of_day=None).as_edited()
    with pytest.raises(Refusal, match="time_of_day: must be from 0"):
        run(BELL, k.EditScene("bridge", time_of_day=DAY))


def test_the_same_copy_again_changes_nothing():
    assert run(ADDED, k.AddScenes(BELL.scenes)) == ADDED
    assert not any(scene.edited for scene in ADDED.scenes)


def test_a_newer_copy_updates_what_is_neither_played_nor_edited_and_adds_in_place():
    state = run(ADDED, k.EditScene("road", takes=DAY), k.PlayScene("bridge"), k.EndScene())
    state = run(state, k.SetSittingOut("stair", "Ulf"), k.NewFight("own", "My own"))
    assert [each.fate for each in arrivals(state, NEWER)] == ["played", "new", "edited", "updated"]
    after = run(state, k.AddScenes(NEWER))
    assert ids(after) == ["bridge", "inn", "road", "stair", "own"]
    assert [scene.id for scene in after.scenes if scene.notes == "Revised"] == ["stair"]
    assert (after.scene("stair").sitting_out, play_id(after)) == ((1,), play_id(state))
    assert read_file(to_file(after)).campaign.scenes == after.scenes


def test_scenes_with_other_ids_are_matched_by_name_within_their_adventure():
    renamed = [scene._replace(id=f"x{scene.id}") for scene in NEWER]
    assert ids(run(ADDED, k.AddScenes(renamed))) == ["bridge", "xinn", "road", "stair"]
    another = [scene._replace(adventure="Another") for scene in renamed]
    assert len(run(ADDED, k.AddScenes(another)).scenes) == 7


def fates(campaign, scenes):
    return [each.fate for each in arrivals(campaign, scenes)]


@pytest.mark.parametrize("by_text", [False, True])
def test_a_deleted_scene_stays_out_on_every_device_unless_it_is_asked_for(by_text):
    delete = k.RewriteScenes(("bridge", "road"), ADDED.scenes[:1])
    state = run(stamped(ADDED), delete if by_text else k.RemoveFight("road"))
    state = merge(stamped(ADDED), read_link(to_link(state)).campaign).campaign
    for scenes in (NEWER, [scene._replace(id=f"x{scene.id}") for scene in NEWER]):
        assert fates(state, scenes) == ["updated", "new", "removed", "updated"]
    assert ids(run(state, k.AddScenes(NEWER))) == ["bridge", "inn", "stair"]
    assert ids(run(state, k.AddScenes(NEWER, anyway=True))) == ["bridge", "inn", "road", "stair"]
    emptied = run(state, k.RemoveFight("bridge"), k.RemoveFight("stair"))
    assert ids(run(emptied, k.AddScenes(BELL.scenes))) == ids(BELL)


def test_an_older_link_changes_nothing_unless_it_is_asked_for():
    newest = run(BELL._replace(scenes=NEWER), k.SetFightNotes("road", "Again")).scene("road")
    older, state = read_link(to_link(NEWER[2])), run(GUEST, k.AddScenes((newest,)))
    assert run(state, k.AddScenes((older,))) == state
    state = run(state, k.AddScenes((older,), anyway=True))
    assert (state.scene("road").notes, fates(state, [newest])) == ("Revised", ["updated"])


def test_markdown_is_older_if_it_has_been_here_before():
    one, two, three = (from_markdown(f"## Ford\n{n}\n\n- 2 orcs").scenes for n in "abc")
    state = run(GUEST, k.AddScenes(one), k.AddScenes(two), c.Skip(DAY), c.SetModel("rip"))
    assert fates(state, one) + fates(state, three) == ["older", "updated"]
    assert fates(run(state, k.AddScenes(one, anyway=True)), two) == ["updated"]


@pytest.mark.parametrize("base", [ADDED, campaign_in("campaign.json")], ids=["new", "format 2"])
def test_a_move_on_one_device_and_edits_on_another_both_hold(base):
    base = stamped(base)
    moved = run(base, k.MoveScene(ids(base)[-1], 0))
    edited = run(base, *(k.SetFightNotes(scene, "Revised") for scene in ids(base)))
    for ours, theirs in ((moved, edited), (edited, moved)):
        merged, conflicts, _ = merge(ours, theirs)
        assert (ids(merged), conflicts) == (ids(moved), ())
        assert {scene.notes for scene in merged.scenes} == {"Revised"}


def test_resting_after_a_fight_first_passes_the_time_that_its_scene_takes():
    over = run(ADDED, k.EditScene("bridge", takes=2 * DAY), k.StartFight("bridge"), c.EndFight())
    for command, days in ((c.Skip(DAY), 3), (c.Rest(1), 3), (c.Rest(), 2)):
        after = run(over, command)
        assert (after.table.now - over.table.now, after.journal[0].took) == (days * DAY, 2 * DAY)


def test_the_care_of_such_a_rest_starts_before_that_time():
    wound = c.SetWound("Hilda", 0, "torso", "damaged")
    start = run(new_campaign("c3", "West", party=[Sheet("Hilda")]), k.AddScenes(BELL.scenes))
    over = run(start, k.EditScene("bridge", takes=60), k.StartFight("bridge"), wound, c.EndFight())
    _, events = apply(over, c.Rest(1, tend=c.Tend((1,), Care(skill=2))), CalmDice())
    assert next(event.at for event in events if event.kind == "care") == over.table.now


def test_the_plan_of_such_a_rest_counts_that_time_and_its_meals():
    start = run(new_campaign("c3", "West", party=[Sheet("Hilda")]), k.AddScenes(BELL.scenes))
    start = run(start, c.SetCounter("rations", 99), k.EditScene("bridge", takes=2 * DAY))
    over = run(
        start, k.StartFight("bridge"), c.SetWound("Hilda", 0, "torso", "damaged"), c.EndFight()
    )
    plan = rest_plan(run(over, k.LeaveFight()).table, after=2 * DAY)
    after, _ = apply(over, plan.command, CalmDice())
    assert after.table.now - over.table.now == (2 + plan.days) * DAY
    assert count_of(after.table.counters, "rations") == 99 - plan.rations


def test_a_stored_prepared_fight_is_a_scene_that_no_copy_overwrites():
    old = campaign_in("campaign.json")
    scene = next(scene for scene in old.scenes if scene.notes and not old.times_played(scene.id))
    assert scene.passages == (Passage("note", scene.notes),)
    assert run(old, k.AddScenes((scene.with_notes("Another’s"),))) == old


def test_scenes_bring_the_spells_and_conditions_that_they_need_and_no_others():
    rules = BELL.table.rules
    toll = rules.spell("Dread")._replace(name="Toll", condition="Deafened", listed="")
    kinds = (ConditionKind(name, attack=-1) for name in ("Deafened", "Misty", "Unused"))
    rules = rules._replace(
        spells=(*rules.spells, toll), condition_list=(*rules.condition_list, *kinds)
    )
    own = c.AddCreatures(Sheet("Vask", spells=("Toll",))), c.SetCircumstance("Misty")
    author = run(BELL, c.SetRules(rules), *(k.Prepare("stair", command) for command in own))
    here = run(GUEST, k.AddScenes(author.scenes)).table.rules
    assert here.spells[-1].name == "Toll"
    assert [kind.name for kind in here.condition_list[-2:]] == ["Deafened", "Misty"]


def test_scenes_keep_any_order_that_they_are_moved_into():
    state, order = BELL, ids(BELL)
    for _ in range(30):  # more often than a gap can be halved
        order.insert(1, order.pop())
        state = run(state, k.MoveScene(order[1], 1))
        assert ids(state) == order == [s.id for s in sorted(state.scenes, key=lambda s: s.number)]
        assert len({scene.number for scene in state.scenes}) == 3


def test_scenes_merge_as_writing_and_which_were_played_as_play():
    base = stamped(run(ADDED, k.PlayScene("road"), k.EndScene()))
    entry = base.journal[0].id
    laptop = run(base, k.AddScenes(NEWER[:2]), k.SetJournalWords(entry, "Wet feet."))
    phone = run(base, k.PlayScene("bridge"), k.SkipScene("stair"), k.EditScene("stair", takes=60))
    for ours, theirs in ((laptop, phone), (phone, laptop)):
        merged, conflicts, _ = merge(stamped(ours), stamped(theirs))
        statuses = [status_of(merged, scene) for scene in ids(merged)]
        assert (statuses, conflicts) == (["in play", "to play", "played", "skipped"], ())
        assert (merged.scene_in_play.notes, merged.scene("stair").takes) == ("Revised", 60)
        assert merged.journal[0].words == "Wet feet."


def test_words_for_a_table_that_is_set_aside_are_kept_but_not_shown():
    base = stamped(ADDED)
    one = run(base, k.PlayScene("bridge"), k.EndScene(words="It never happened."))
    other = run(base, k.PlayScene("stair"), k.EndScene())
    merged = merge(stamped(other), stamped(one), ()).campaign
    assert [entry.words for entry in merged.journal if entry.words] == ["It never happened."]
    assert "never" not in run(merged, k.EndEvening()).table.shown
    assert "never" in run(merged, k.SwapTable(merged.set_aside[0].id), k.EndEvening()).table.shown
