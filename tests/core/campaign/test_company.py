"""Who takes part in a fight: heroes, allies, prisoners and bystanders."""

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import difficulty, draft, forecast_of, told
from rip_core.fight import commands as c
from rip_core.fight import find_foes
from rip_core.rules import Refusal, Sheet
from rip_core.saves import read_file, read_link, to_file, to_link
from tests.core.campaign.test_campaign import names, run
from tests.salt_road import salt_road

ROAD = salt_road("road")
HEROES = ["Brann", "Isa", "Odo", "Wren"]
KNIGHT = find_foes("Knight")[0].sheet._replace(name="Knight", side="party", extra=True)


def with_knights(fight, count=2):
    return run(ROAD, k.Prepare(fight, c.AddCreatures(KNIGHT, count)))


def sitting_out(campaign):
    return [creature.name for creature in campaign.table.creatures if creature.sitting_out]


def test_allies_come_with_their_fight_and_leave_with_it():
    road = run(with_knights("wells"), k.Prepare("wells", c.Reorder("Knight 2", 0)))
    assert road.play == ROAD.play
    assert read_link(to_link(road.scene("wells"))).foes == road.scene("wells").foes
    fighting = read_file(to_file(run(road, k.StartFight("wells")))).campaign
    assert names(fighting.table)[:2] == ["Knight 2", "Brann"]
    assert fighting.table.creature("Knight 1").sheet.side == "party"
    assert [hero.name for hero in fighting.party] == HEROES
    assert "Knight 1" not in names(draft(fighting, "tower"))
    after = run(fighting, c.SetState("Knight 1", "dead"), k.LeaveFight())
    assert (names(after.table), told(after.journal[0])) == (HEROES, ["Knight 1 died."])


def test_allies_count_in_the_grade():
    alone, helped = (
        difficulty(forecast_of(road, "pans").run(60)) for road in (ROAD, with_knights("pans", 12))
    )
    assert helped.level < alone.level


def test_an_ally_who_is_kept_joins_the_party():
    fighting = run(with_knights("wells"), k.StartFight("wells"))
    after = run(fighting, k.LeaveFight(pursuers=("Knight 1",)))
    assert [hero.name for hero in after.party] == [*HEROES, "Knight 1"]
    assert told(after.entries[-1]) == ["Knight 1 joined the party."]
    assert run(after, k.Retire("Knight 1")).retired[0].hero.name == "Knight 1"
    with pytest.raises(Refusal, match="ally cannot be a prisoner"):
        run(fighting, k.LeaveFight(("Knight 1",)))


def test_a_prisoner_who_is_moved_to_the_party_fights():
    road = run(ROAD, k.StartFight("wells"), k.LeaveFight(("Mule thief 1",)))
    sheet = road.table.creature("Mule thief 1").sheet._replace(side="party")
    road = run(road, c.EditCreature("Mule thief 1", sheet))
    assert told(road.entries[-1]) == ["Mule thief 1 joined the party."]
    assert (road.play.prisoners, sitting_out(run(road, k.StartFight("tower")))) == ((), [])


def test_someone_met_between_fights_stays_out_of_them_until_brought_in():
    road = run(ROAD, c.AddCreatures(Sheet("Reeve", "others")), c.AddCreatures(Sheet("Thug")))
    fighting = run(road, k.StartFight("wells"))
    assert sitting_out(fighting) == ["Reeve", "Thug"]
    assert names(run(fighting, k.LeaveFight()).table) == [*HEROES, "Reeve", "Thug"]
    assert sitting_out(run(road, k.StartFight())) == ["Reeve"]
    brought_in = run(road, k.SitOut("Reeve", out=False))
    assert sitting_out(run(brought_in, k.StartFight("wells"))) == ["Thug"]
    assert run(brought_in, k.SitOut("Reeve")).play.bystanders == road.play.bystanders


def test_a_prepared_fight_remembers_who_sits_it_out():
    road = run(ROAD, k.SetSittingOut("wells", "Odo"), k.Prepare("wells", c.Reorder("Isa", 0)))
    road = read_file(to_file(road)).campaign
    assert sitting_out(run(road, k.StartFight("wells"))) == ["Odo"]
    assert sitting_out(run(road, k.StartFight("tower"))) == []
    back = run(road, k.SetSittingOut("wells", "Odo", out=False))
    assert sitting_out(run(back, k.StartFight("wells"))) == []
