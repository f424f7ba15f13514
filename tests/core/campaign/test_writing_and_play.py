"""What is written on one device merges with what is played on another."""

import json
from pathlib import Path

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import merge, play_id, recap, stamped, told
from rip_core.fight import commands as c
from rip_core.rules import HOUR, Sheet, default_rules
from rip_core.rules.house.editions import with_new_defaults
from rip_core.rules.sheet import Skill
from rip_core.saves import read_file, read_link, to_file
from tests.core.campaign.test_campaign import cut, every_model, names, run
from tests.core.saves.test_format_2 import campaign_in
from tests.salt_road import salt_road

ROAD = salt_road("road")
EVENING = (k.StartFight("wells"), c.NextTurn(), c.SetState("Mule thief 1", "dead"), k.LeaveFight())
KIT = c.AddCreatures(Sheet("Kit", "party"))


def edit(campaign, who, **changes):
    return c.EditCreature(who, campaign.table.creature(who).sheet._replace(**changes))


def melee(campaign, level, name="Brann"):
    return edit(campaign, name, skills=(Skill("melee", level),))


def house(campaign, **changes):
    return c.SetRules(campaign.table.rules._replace(**changes))


def party(campaign):
    return sorted(hero.name for hero in campaign.party)


def both_ways(one, other):
    """Each merge, which must ask nothing, as it is read back from a file."""
    merges = merge(one, other), merge(other, one)
    assert [each.conflicts for each in merges] == [(), ()]
    return [read_file(to_file(each.campaign)).campaign for each in merges]


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("play", [EVENING, EVENING[:3], (c.Skip(HOUR),)])
def test_writing_on_one_side_and_play_on_the_other_are_both_kept(model, play):
    road = salt_road("road", model)
    note = k.SetJournalNotes("open", "A plot")
    laptop = run(road, melee(road, 5), KIT, house(road, cycle_seconds=9), note)
    phone = stamped(run(road, *play))
    for merged in both_ways(laptop, phone):
        assert merged.table.creature("Brann").sheet.skill("melee") == 5
        assert party(merged) == ["Brann", "Isa", "Kit", "Odo", "Wren"]
        assert merged.table.creature("Kit").id not in phone.cast()
        assert merged.table.rules.cycle_seconds == 9
        assert [entry.notes for entry in merged.entries if entry.notes] == ["A plot"]
        assert (merged.table.now, merged.table.acting) == (phone.table.now, phone.table.acting)
        assert (play_id(merged), merged.set_aside) == (play_id(phone), ())
        assert both_ways(merged, run(phone, c.SetHerbs(1)))[0].table.herbs == 1


def test_a_hero_who_arrives_in_the_middle_of_a_fight_sits_it_out():
    merged = merge(run(ROAD, *EVENING[:2]), run(ROAD, KIT)).campaign
    assert merged.table.creature("Kit").sitting_out
    assert not run(merged, k.LeaveFight()).table.creature("Kit").sitting_out


def test_a_hero_who_was_added_hidden_arrives_hidden():
    merged = merge(run(ROAD, *EVENING), run(ROAD, KIT._replace(hidden=True))).campaign
    assert merged.table.creature("Kit").hidden
    assert "Kit" not in recap(merged)


def test_a_note_finds_its_entry_after_the_other_device_has_finished_it():
    fighting = stamped(run(ROAD, k.StartFight("wells")))
    laptop = run(fighting, k.SetJournalNotes("open", "A plot"))
    for merged in both_ways(laptop, run(fighting, cut("Isa"), k.LeaveFight())):
        [entry] = merged.entries
        assert (entry.notes, told(entry)) == ("A plot", ["Isa was hurt: damaged left arm."])


def test_different_heroes_and_rules_are_different_things():
    laptop = run(ROAD, melee(ROAD, 5), KIT, house(ROAD, cycle_seconds=9))
    lou = c.AddCreatures(Sheet("Lou", "party"))
    phone = run(ROAD, melee(ROAD, 4, "Isa"), lou, KIT, house(ROAD, bind_minutes=7))
    for merged in both_ways(laptop, phone):
        assert party(merged) == ["Brann", "Isa", "Kit", "Lou", "Odo", "Wren"]
        assert [hero.sheet.skill("melee") for hero in merged.party[:2]] == [5, 4]
        assert (merged.table.rules.cycle_seconds, merged.table.rules.bind_minutes) == (9, 7)


def test_a_change_to_listed_gear_is_no_edit_of_the_sheets_that_carry_it():
    carried = ROAD.table.creature("Brann").sheet.weapons[0]
    stronger = carried._replace(blows=(carried.blows[0]._replace(damage=9),))
    weapons = tuple(stronger if row == carried else row for row in ROAD.table.rules.weapons)
    for merged in both_ways(run(ROAD, house(ROAD, weapons=weapons)), run(ROAD, melee(ROAD, 5))):
        sheet = merged.table.creature("Brann").sheet
        assert (sheet.weapons[0], sheet.skill("melee")) == (stronger, 5)


def test_a_renamed_hero_is_the_same_hero_and_keeps_the_wounds_of_play():
    laptop = run(ROAD, edit(ROAD, "Isa", name="Isolde"), edit(ROAD, "Odo", name="Isa"))
    for merged in both_ways(laptop, run(ROAD, cut("Isa"))):
        assert names(merged.table) == ["Brann", "Isolde", "Isa", "Wren"]
        assert merged.table.status("Isolde").hurt


def test_a_new_hero_with_the_name_of_a_foe_in_play_gets_a_number():
    phone = run(ROAD, k.StartFight(), c.AddCreatures(Sheet("Kit")))
    assert "Kit 2" in party(merge(phone, run(ROAD, KIT)).campaign)


def test_a_sheet_that_would_kill_a_hurt_hero_leaves_them_alive():
    road = salt_road("road", "basic")
    phone = run(road, c.SetInjury("Brann", "vitality", 15))
    for merged in both_ways(phone, run(road, edit(road, "Brann", vitality=2))):
        brann = merged.table.creature("Brann")
        assert (brann.sheet.vitality, brann.death) == (2, None)


def test_a_hero_removed_between_fights_goes_but_not_one_removed_in_a_trial():
    phone = run(ROAD, *EVENING)
    for merged in both_ways(run(ROAD, c.RemoveCreature("Odo")), phone):
        assert "Odo" not in party(merged)
    trial = run(ROAD, k.StartFight("pans"), c.RemoveCreature("Odo"))
    assert "Odo" in party(merge(phone, trial, ()).campaign)


@pytest.mark.parametrize("take", [(), ("play",)])
def test_a_hero_is_in_the_party_or_retired_and_never_both(take):
    start = stamped(run(ROAD, k.Retire("Wren")))
    laptop = run(start, k.Retire("Odo"), k.Rejoin(start.retired[0].id))
    merged = merge(laptop, run(start, *EVENING), take).campaign
    swapped = run(read_file(to_file(merged)).campaign, k.SwapTable(merged.set_aside[0].id))
    for campaign, retired in ((merged, bool(take)), (swapped, not take)):
        away = "Wren" if retired else "Odo"
        assert [each.hero.name for each in campaign.retired] == [away]
        assert sorted([*party(campaign), away]) == party(ROAD)


def test_an_edit_reaches_a_hero_who_has_retired_meanwhile():
    for merged in both_ways(run(ROAD, melee(ROAD, 5, "Odo")), run(ROAD, k.Retire("Odo"))):
        assert "Odo" not in party(merged)
        back = run(merged, k.Rejoin(merged.retired[0].id))
        assert back.table.creature("Odo").sheet.skill("melee") == 5


def test_a_trial_that_is_set_aside_takes_its_journal_along_and_leaves_its_writing():
    start = stamped(run(ROAD, *EVENING))
    trial = run(
        start,
        k.StartFight("pans"),
        c.SetState("Brann", "dead"),
        k.SetJournalNotes("open", "Too hard"),
        k.LeaveFight(),
        melee(ROAD, 5, "Isa"),
    )
    phone = run(start, k.StartFight("tower"), *[c.NextTurn()] * 9)
    merged, [conflict], _ = merge(trial, phone)
    assert (conflict.part, merged.table.name) == ("play", "The toll tower")
    assert "Brann died" not in recap(merged, merged.journal[0].id)
    assert (merged.times_played("pans"), len(merged.set_aside[0].journal)) == (0, 1)
    assert [entry.notes for entry in merged.entries if entry.notes] == ["Too hard"]
    swapped = run(merged, KIT, k.SwapTable(merged.set_aside[0].id))
    assert swapped.journal == trial.journal
    for campaign in (merged, swapped):
        assert campaign.table.creature("Isa").sheet.skill("melee") == 5
    assert swapped.table.creature("Kit").id not in {*trial.cast(), *phone.cast()}
    assert play_id(run(swapped, k.SwapTable(swapped.set_aside[0].id))) == play_id(phone)


def test_the_default_is_the_table_played_further_though_the_other_clock_is_later():
    phone, laptop = run(ROAD, *EVENING), run(ROAD, c.Skip(99 * HOUR))
    for ours, theirs in ((phone, laptop), (laptop, phone)):
        assert play_id(merge(ours, theirs).campaign) == play_id(phone)
    assert play_id(merge(laptop, phone, ()).campaign) == play_id(laptop)


def test_a_sheet_or_rule_that_is_not_chosen_stays_on_offer():
    laptop, phone = (run(ROAD, melee(ROAD, n), house(ROAD, cycle_seconds=n)) for n in (7, 8))
    merged, conflicts, _ = merge(laptop, phone)
    merged = read_file(to_file(merged)).campaign
    assert (len(conflicts), merged.set_aside, party(merged)) == (2, (), party(ROAD))
    for level in (8, 7):
        merged = run(merged, *(k.SwapVersion(other.id) for other in merged.other_versions))
        assert merged.table.creature("Brann").sheet.skill("melee") == level
        assert merged.table.rules.cycle_seconds == level
    discarded = run(merged, *(k.DiscardVersion(other.id) for other in merged.other_versions))
    assert merge(discarded, phone).campaign.other_versions == ()


def test_putting_a_rule_back_is_an_edit_like_any_other():
    start = stamped(run(ROAD, house(ROAD, cycle_seconds=9)))
    reset = run(start, c.SetRules(ROAD.table.rules))
    assert merge(start, reset).campaign.table.rules == ROAD.table.rules
    assert len(merge(run(start, house(ROAD, cycle_seconds=8)), reset).conflicts) == 1


def test_a_choice_of_table_is_not_asked_again_of_a_third_copy_that_played_on_from_it():
    phone = stamped(run(ROAD, *EVENING))
    laptop = merge(run(ROAD, c.SetHerbs(1)), phone).campaign
    assert both_ways(laptop, run(phone, c.SetHerbs(2)))[0].table.herbs == 2


def test_a_deleted_fight_comes_back_when_it_is_taken_and_then_stays():
    deleted = stamped(run(ROAD, k.RemoveFight("pans")))
    assert merge(deleted, ROAD).campaign.fights == deleted.fights
    restored = merge(deleted, ROAD, ["fights:pans"]).campaign
    assert [each.fights for each in both_ways(restored, deleted)] == [ROAD.fights] * 2


def test_writing_after_the_upgrade_merges_with_play_from_before_it():
    before, played = campaign_in("campaign.json"), campaign_in("diverged-laptop.json")
    wrote = run(before, melee(before, 5), KIT, house(before, cycle_seconds=9))
    for merged in both_ways(wrote, played):
        assert merged.table.creature("Brann").sheet.skill("melee") == 5
        assert ("Kit" in party(merged), merged.table.rules.cycle_seconds) == (True, 9)
        assert "The inn" in [entry.name for entry in merged.entries]


def format_2_copy(name):
    """Version 2.0 wrote these links."""
    links = json.loads(Path(__file__).with_name("format-2-copies.json").read_text("utf-8"))
    return read_link(links[name]).campaign


def test_all_that_one_copy_changed_or_deleted_in_format_2_reaches_the_other():
    start = run(format_2_copy("start"), melee(ROAD, 5, "Isa"))
    for merged in both_ways(start, format_2_copy("edited and played")):
        assert party(merged) == ["Brann", "Isa", "Kit", "Wren"]
        assert merged.table.creature("Brann").sheet.strength == 3
        assert merged.table.creature("Isa").sheet.skill("melee") == 5
        assert merged.table.rules == default_rules(2)
        assert [entry.notes for entry in merged.entries] == ["", "Carried on", ""]
        assert "wells" not in recap(merged, merged.journal[0].id)


def test_a_hero_whom_format_2_left_in_the_party_and_retired_exists_once():
    campaign = format_2_copy("Odo twice")
    assert (party(campaign), campaign.retired) == (party(ROAD), ())
    swapped = run(campaign, k.SwapTable(campaign.set_aside[0].id))
    assert ("Odo" in party(swapped), swapped.retired[0].hero.name) == (False, "Odo")


def test_new_defaults_taken_on_one_device_merge_with_a_house_rule_from_the_other():
    start = format_2_copy("start")
    assert start.table.rules.edition == 2
    upgraded = run(start, c.SetRules(with_new_defaults(start.table.rules)))
    for merged in both_ways(upgraded, run(start, house(start, cycle_seconds=9))):
        assert merged.table.rules == with_new_defaults(start.table.rules._replace(cycle_seconds=9))
        assert merged.table.rules.edition == 3
