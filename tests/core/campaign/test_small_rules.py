"""Small rules of the journal, rests and grades, one to a test."""

import pytest

from rip_core.analysis import Forecast
from rip_core.campaign import (
    Balancer,
    care_plan,
    difficulty,
    heading,
    merge,
    recap,
    stamped,
    told,
)
from rip_core.campaign import commands as k
from rip_core.fight import commands as c
from rip_core.rules import HOUR, MINUTE, Blow, Power, Sheet, Skill, Traits
from rip_core.saves import read_file, to_file
from tests.core.analysis.duels import hero, meet
from tests.core.campaign.test_campaign import cut, run
from tests.core.campaign.test_writing_and_play import format_2_copy
from tests.salt_road import salt_road

ROAD = salt_road("road")
FIGHT = run(ROAD, k.StartFight("wells"))
BASIC_FIGHT = run(salt_road("road", "basic"), k.StartFight("wells"))


@pytest.mark.parametrize(("seconds", "stays"), [(HOUR - 1, True), (HOUR, False), (MINUTE, True)])
def test_the_party_moves_on_from_a_fight_only_for_a_rest_of_an_hour(seconds, stays):
    assert run(FIGHT, c.EndFight(), c.Skip(seconds)).in_fight == stays


def test_entries_are_numbered_in_the_order_of_play():
    played = FIGHT
    for fight in ("tower", "pans", "wells"):
        played = run(played, cut("Brann"), k.LeaveFight(), k.StartFight(fight))
    numbers = [entry.number for entry in played.entries]
    assert [entry.fight for entry in played.entries] == ["wells", "tower", "pans", "wells"]
    assert numbers == sorted(set(numbers))


def test_the_gms_heading_names_a_fight_that_the_players_heading_does_not():
    [entry] = FIGHT.entries
    assert heading(entry).startswith("Thieves at the wells")
    assert "wells" not in heading(entry, secrets=False)


@pytest.mark.parametrize(("points", "badly"), [(3, False), (16, True)])
def test_an_injury_is_told_as_bad_only_if_it_is(points, badly):
    [line] = told(run(BASIC_FIGHT, c.SetInjury("Brann", "vitality", points)).entries[-1])
    assert ("badly" in line) == badly


def test_an_injury_that_has_only_eased_is_not_told_as_a_new_one():
    hurt = run(BASIC_FIGHT, c.SetInjury("Brann", "vitality", 9), k.LeaveFight())
    rested = run(hurt, c.Skip(48 * HOUR))
    assert rested.table.creature("Brann").body.to("vitality").points == 7
    assert told(rested.entries[-1]) == []


def test_harm_between_fights_has_its_own_entry_before_an_hours_rest():
    rested = run(ROAD, cut("Brann"), c.Skip(HOUR))
    assert [(len(told(entry)), entry.seconds) for entry in rested.entries] == [(1, 0), (0, HOUR)]


def test_of_two_equal_healers_the_less_hampered_gives_the_care():
    healers = (Sheet(name, "party", skills=(Skill("healing", 3),)) for name in ("Al", "Bea"))
    party = run(ROAD, *map(c.AddCreatures, healers), c.SetCondition(("Al",), "Dazed", rounds=999))
    table = run(party, c.SetWound("Brann", 0, "torso", "damaged")).table
    assert care_plan(table).command.care.healer == table.creature("Bea").id


def test_a_bystander_from_before_the_fight_is_not_left_behind():
    guided = run(ROAD, c.AddCreatures(Sheet("Guide", "others")))
    after = run(guided, k.StartFight("wells"), k.LeaveFight())
    assert "Guide" in [creature.name for creature in after.table.creatures]


def test_a_fight_that_nobody_can_win_is_a_stalemate():
    wall = Sheet("Wall", traits=Traits(tough=9), strength=-10)
    standoff = meet(hero()._replace(traits=wall.traits, strength=-10), wall)
    assert difficulty(Forecast(standoff).run(4)).grade == "Stalemate"


def test_a_number_of_foes_that_is_too_easy_does_not_fit():
    blast = Power("Blast", Blow(step=20), targets=20)
    giant = hero()._replace(traits=Traits(tough=9), powers=(blast,))
    rats = [Sheet("Rat", extra=True, vitality=1)] * 100
    found = Balancer(meet(giant, model="basic"), rats, "Deadly")
    while not found.result():
        found.advance(1_000)
    assert (found.result().difficulty.grade, found.result().fits) == ("Easy", False)


def test_a_list_takes_no_row_from_another_list_in_a_merge():
    rules, start = ROAD.table.rules, stamped(ROAD)
    sword = rules.armour[0]._replace(name="Sword", listed="")
    laptop = run(start, c.SetRules(rules._replace(armour=(*rules.armour, sword))))
    phone = run(start, c.SetRules(rules._replace(weapons=rules.weapons[:-1])))
    merged = merge(laptop, read_file(to_file(phone)).campaign).campaign.table.rules
    assert (merged.weapons, merged.armour) == (rules.weapons[:-1], laptop.table.rules.armour)


def test_two_notes_on_one_entry_are_both_kept_by_a_merge():
    start = stamped(run(FIGHT, cut("Brann"), k.LeaveFight()))
    entry = start.entries[0].id
    laptop, phone = (run(start, k.SetJournalNotes(entry, text)) for text in ("Rain", "Hail"))
    notes = " ".join(each.notes for each in merge(laptop, phone).campaign.entries)
    assert sorted(notes.split()) == ["Hail", "Rain"]


def test_a_correction_reaches_a_fight_that_came_after_a_table_was_set_aside():
    start = stamped(ROAD)
    laptop = run(start, k.StartFight("wells"), k.LeaveFight())
    merged = merge(laptop, run(start, k.StartFight("pans"))).campaign
    assert merged.set_aside
    left = run(merged, k.StartFight("tower"), cut("Brann"), k.LeaveFight())
    corrected = run(left, c.RemoveWound("Brann", 1))
    assert ["Brann" in recap(each) for each in (left, corrected)] == [True, False]


@pytest.mark.parametrize("copy", ["start", "edited and played"])
def test_the_open_entry_of_a_format_2_campaign_follows_its_last(copy):
    campaign = format_2_copy(copy)
    last = max((entry.number for entry in campaign.journal), default=0)
    assert campaign.play.entry.number == last + 1
