"""Writing scenes, newer copies of an adventure, and scenes on two devices."""

import pytest

from rip_core.campaign import Passage, arrivals, merge, new_campaign, play_id, stamped, status_of
from rip_core.campaign import commands as k
from rip_core.campaign.commands.preparing import ANY_TIME
from rip_core.fight import commands as c
from rip_core.rules import DAY, Refusal, Sheet
from rip_core.rules.tables import ConditionKind
from rip_core.saves import read_file, read_link, to_file, to_link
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
    assert scene == BELL.scene("bridge")._replace(time_of_day=None)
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


def test_the_gms_own_text_replaces_a_played_scene_and_marks_only_what_it_changes():
    state = run(ADDED, k.PlayScene("bridge"), k.AddScenes((NEWER[0], *BELL.scenes[1:]), own=True))
    assert state.scene_in_play.notes == "Revised"
    assert [scene.edited for scene in state.scenes] == [True, False, False]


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
