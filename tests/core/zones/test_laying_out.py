"""Typing zones, changing them, and keeping them in restarts, prepared fights, files and views."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rip_core import campaign
from rip_core.campaign import commands as k
from rip_core.dice import Answers
from rip_core.fight import Zone, ready_layouts, split_zones, zones_line
from rip_core.fight import commands as c
from rip_core.fight.conditions.effects import Condition
from rip_core.fight.zones.layout import read_zones
from rip_core.rules import Refusal, default_rules
from rip_core.saves import (
    from_file,
    from_link,
    from_text,
    player_view,
    read_link,
    to_file,
    to_link,
    to_players_link,
    to_text,
)
from rip_core.saves.stat_lines import LineReader
from rip_core.views.table import project
from tests.core.table import ANN, BO, CY, DI, Table
from tests.core.zones.ground import BOW, SWORD, Ground

BRIDGE = "Near bank, Bridge (narrow 2), Far bank, Ridge (in cover)"


def read(line):
    return read_zones(split_zones(line), default_rules())


@pytest.mark.parametrize(
    "names",
    [
        ("near bank", "bridge (narrow 2)", "far bank", "ridge (in cover)"),
        ["NEAR  BANK", "Bridge(Narrow:2)", " far bank ", "ridge (cover)"],
        ("near bank; bridge (narrow-2) | far bank\nridge （in cover）.",),
        "near bank → bridge (narrow 2) -> far bank / ridge (in cover)",
        BRIDGE,
    ],
)
def test_a_line_is_read_however_it_is_typed(names):
    table = Table(SWORD, SWORD)
    assert table.do(c.SetZones(names)) == ["The zones are: Near bank, Bridge, Far bank, Ridge."]
    assert zones_line(table.encounter.zones) == BRIDGE
    assert (table[ANN].zone, table[BO].zone) == (0, 3)


def test_a_zone_can_have_several_features():
    marsh, _ = read("marsh (rough and dark; narrow 3, eerie), room 2 - upstairs")
    assert marsh == Zone("Marsh", True, 3, (Condition("Dark"), Condition("Eerie")))


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (("A",), "from 2 to 8 zones, or none. This has 1"),
        (tuple("ABCDEFGHI"), "from 2 to 8 zones, or none. This has 9"),
        (("Far bank", "the far-bank"), "Two zones are called"),
        (("A", " "), "needs a name"),
        (("A", "(dark)"), "needs a name"),
        (("A", "B" * 81), "at most 80 characters"),
        (("A", "B, C"), "more than one zone"),
        (("A", "B (dark"), "bracket is missing"),
        (("A", "B (dark) C"), "Add a comma"),
        (("A", "B (narrow)"), "Say how many"),
        (("A", "B (narrow 0)"), "Say how many"),
        (("A", "B (narow 2)"), "“narow 2” is not understood"),
        (("A", 2), "must be text"),
    ],
)
def test_a_bad_line_is_refused(names, reason):
    with pytest.raises(Refusal, match=reason):
        Table().do(c.SetZones(names))


@pytest.mark.parametrize(
    "command",
    [
        c.SetZone((ANN,), "F"),
        c.Run("F"),
        c.Draw(0, zone="F"),
        c.AddCreatures(SWORD._replace(name="Eve"), zone="F"),
        c.SetCircumstance("Dark", zone="F"),
        c.EndCircumstance("Dark", zone="F"),
    ],
)
def test_an_unknown_zone_is_refused(command):
    with pytest.raises(Refusal, match=r"no zone called “F”\. The zones are: A, B, C, D, E"):
        Ground("A", SWORD).do(command)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.text('ab "(),.:/>-→1\\李', min_size=1, max_size=12).filter(str.strip))
@example("narrow")
@example("Rough seas and rain")
def test_any_name_is_written_so_that_it_reads_back(name):
    zones = (Zone(name, conditions=(Condition(name),)), Zone("Other", True, 2))
    assert read(zones_line(zones)) == zones


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*'ab "(),:-2', "narrow", "rough", "and", "9" * 5_000])))
def test_any_text_gives_zones_that_can_be_written_or_a_refusal(pieces):
    try:
        zones = read("".join(pieces))
    except Refusal:
        return
    assert read(zones_line(zones)) == zones


def test_the_ready_layouts_are_as_they_would_be_written():
    assert [*ready_layouts()] == ["Open field", "Road", "Bridge", "Room and corridor"]
    assert all(zones_line(read(line)) == line for line in ready_layouts().values())


@pytest.mark.parametrize(
    ("line", "places"),
    [
        ("X, A, B, Y, C, D, E", "ABCE"),
        ("E, D, C, B, A", "ABCE"),
        ("A, X, Y, D, Z", "AXYZ"),
        ("V, W, X, Y, Z", "VWXZ"),
        ("A, C, D", "AACD"),
        ("D, E", "DDDE"),
        ("X, Y", "XYYY"),
    ],
)
def test_zones_change_in_mid_fight_with_nobody_lost(line, places):
    table = Ground("ABCE", *[SWORD] * 4)
    table.do(c.NextTurn())
    table.do(c.SetZones(line))
    assert (table.places, table.acting) == (places, BO)
    table.do(c.SetZone(table.order, line[0]))
    table.do(c.Restart(as_set_up=True))
    assert table.places == places
    assert from_file(to_file(table.encounter)) == table.encounter


def test_without_its_zones_a_fight_is_as_it_was():
    table, plain = Ground("BE", SWORD, BOW, line="A, B (dark), C, D, E"), Table(SWORD, BOW)
    table.do(c.Run("E"))
    plain.do(c.Move())
    table.do(c.SetZones(()))
    assert table.encounter._replace(set_up=None) == plain.encounter


def test_a_condition_keeps_its_time_and_secrecy_when_the_line_is_edited():
    table = Ground("AE", SWORD, SWORD)
    table.do(c.SetCircumstance("Dark", rounds=3, secret=True, zone="B"))
    table.do(c.SetZones(zones_line(table.encounter.zones).replace("B", "Cave")))
    assert table.encounter.zones[1] == Zone("Cave", conditions=(Condition("Dark", 3, secret=True),))


@pytest.mark.parametrize("as_set_up", [True, False])
def test_a_restart_puts_everyone_and_every_zone_back(as_set_up):
    table = Ground("BD", SWORD._replace(mounted=True), SWORD, line="A, B (dark), C, D, E")
    start = table.encounter
    table.do(c.Run("C"))
    table.do(c.EndCondition((ANN,), "Mounted"))
    table.do(c.EndCircumstance("Dark", zone="B"))
    table.do(c.SetCircumstance("In cover", zone="A"))
    table.do(c.AddCreatures(SWORD._replace(name="Cy"), zone="A"))
    table.do(c.Restart(as_set_up))
    assert (table.places, table.encounter.zones, table[ANN]) == (
        "BDE",
        start.zones,
        start.creatures[0],
    )


def test_where_newcomers_arrive():
    table = Ground("BC", SWORD, SWORD)
    table.do(c.CopyCreature(BO))
    entries = from_text("Eve: party\nFay: others\n2 orcs: at the d, mounted")
    table.do(c.AddGroups(tuple(c.Group(e.sheet, e.count, e.hidden, e.zone) for e in entries)))
    assert table.places == "BCCAEDD"
    assert table["Orc 2"].conditions == (Condition("Mounted"),)


def test_the_sheet_says_who_is_mounted():
    table = Table(SWORD)
    for mounted in (True, False):
        table.do(c.EditCreature(ANN, table[ANN].sheet._replace(mounted=mounted)))
        assert bool(table[ANN].conditions) == mounted


def test_stat_lines_read_and_write_a_zone_a_mount_and_a_range():
    line = "Maul: at Far bank, sling (blunt 1/0, ranged, range 3), mounted"
    [entry] = from_text(line.lower())
    assert (entry.zone, entry.sheet.weapons[0].range, entry.marks) == ("Far bank", 3, ())
    assert to_text(entry.sheet, zone=entry.zone) == line
    [entry] = LineReader(zones=("Ridge",)).read(line)
    assert (entry.zone, entry.unread) == ("", ("at Far bank",))


def run(state, *commands):
    for command in commands:
        state, _ = campaign.apply(state, command, Answers())
    return state


def prepared():
    party = [SWORD._replace(name=name) for name in ("Ann", "Bo")]
    steps = (
        c.AddCreatures(SWORD._replace(name="Maul")),
        c.SetZones(BRIDGE),
        c.AddCreatures(BOW._replace(name="Scout"), zone="Far bank"),
        c.SetZone(("Bo",), "Bridge"),
    )
    home = campaign.new_campaign("c1", "North", party=party)
    return run(home, k.NewFight("f1", "Toll"), *(k.Prepare("f1", step) for step in steps))


def places(table):
    return {one.name: one.zone for one in table.creatures}


def test_a_prepared_fight_keeps_its_zones_and_places_through_links_and_merges():
    laptop = prepared()
    assert (laptop.table.zones, places(laptop.table)) == ((), {"Ann": 0, "Bo": 0})
    phone = campaign.new_campaign("c2", "South", party=[hero.sheet for hero in laptop.party])
    phone = run(phone, k.AddFight(read_link(to_link(laptop.scene("f1")))))
    merged = campaign.merge(run(laptop, c.SetHerbs(1)), laptop).campaign
    for state in (laptop, phone, merged):
        table = run(state, k.StartFight("f1")).table
        assert zones_line(table.zones) == BRIDGE
        assert places(table) == {"Ann": 0, "Bo": 1, "Maul": 3, "Scout": 2}
    assert from_link(to_link(table)) == table


def test_placing_a_mob_in_a_prepared_fight_is_said_once():
    state = run(prepared(), k.Prepare("f1", c.AddCreatures(SWORD._replace(name="Guard"), 2)))
    place = k.Prepare("f1", c.SetZone(("Guard 1", "Guard 2"), "Bridge"))
    assert campaign.apply(state, place, Answers())[1][-1].text == "2 guards are now at Bridge."


def test_zones_stay_behind_with_the_fight_and_the_journal_tells_of_a_surrender():
    state = run(prepared(), k.StartFight("f1"), c.Run("Ridge"), c.Surrender(("Maul",)))
    state = run(state, k.LeaveFight(prisoners=(state.table.creature("Maul").id,)))
    assert (state.table.zones, places(state.table)) == ((), {"Ann": 0, "Bo": 0, "Maul": 0})
    assert "Maul surrendered." in campaign.told(state.journal[0])
    assert places(run(state, k.StartFight("f1")).table)["Ann"] == 0


def test_a_file_that_puts_someone_outside_the_zones_is_refused():
    text = to_file(Ground("AE", SWORD, SWORD).encounter)
    damaged = json.dumps(json.loads(text)).replace('"zone": 4', '"zone": 5')
    with pytest.raises(Refusal, match="is not one of the zones"):
        from_file(damaged)


def test_players_see_the_zones_without_their_secrets():
    table = Ground("AB", SWORD, SWORD, line="A (rough), B (narrow 2, in cover)")
    table.do(c.SetCircumstance("Dark", secret=True, zone="A"))
    view = player_view(table.encounter, table.log)
    assert view.zones == (("A", ("Rough",)), ("B", ("Narrow 2", "In cover")))
    assert [(row.zone, row.penalties) for row in view.rows] == [(0, ()), (1, ())]
    assert (view.log, from_link(to_players_link(view))) == ((), view)


@pytest.mark.parametrize("lurks_at", "BC")
def test_a_hidden_enemy_changes_nothing_that_players_see(lurks_at):
    def played(hidden):
        table = Ground("ADD", BOW, SWORD, SWORD, line="A, B, C (narrow 2), D")
        if hidden:
            table.do(c.AddCreatures(SWORD._replace(name="Di"), hidden=True, zone=lurks_at))
        table.do(c.Run("C"))
        if hidden:
            assert ("Di is hidden, and so stops nobody" in table.why) == (lurks_at == "B")
            assert table.chips(c.Attack(BO, ANN)) == []
            table.do(c.Attack(ANN, DI), 1)
        table.do(c.Volley((BO, CY), (ANN,)), 1, 1)
        return project(table.encounter, table.log).view

    assert played(hidden=True) == played(hidden=False)
