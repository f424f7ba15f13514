"""Giving and spending points, on one device and on two, and a hero who travels."""

from random import Random

import pytest

from rip_core.campaign import apply, merge, new_campaign, play_id, recap, stamped, told
from rip_core.campaign import commands as k
from rip_core.campaign.travelling import traveller
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.heroes import points_left, ready_hero
from rip_core.rules import DAY, Refusal, Thing, Weapon, default_rules
from rip_core.saves import read_file, read_link, to_file, to_link
from rip_core.saves.compression import compress
from rip_core.saves.envelope import seal

RULES = default_rules()
HILDA = ready_hero("Fighter", RULES)._replace(name="Hilda")
MIRA = ready_hero("Mage", RULES)._replace(name="Mira")
ROAD = new_campaign("road", "The road", party=(HILDA, MIRA))
GIVE, BOW, STEALTH = c.GivePoints(("Hilda",)), c.Advance("Hilda", "bow"), c.Advance(1, "stealth")


def run(campaign, *commands):
    for command in commands:
        campaign, _ = apply(campaign, command, Answers())
    return campaign


def hilda(campaign):
    return campaign.table.creature("Hilda").sheet


def left(campaign):
    return points_left(hilda(campaign), RULES)


def journal(campaign):
    return [line for entry in campaign.entries for line in told(entry)]


def both_ways(one, other):
    one, other = stamped(one), stamped(other)
    return merge(one, other), merge(other, one)


def test_points_are_given_and_spent_and_the_journal_says_so():
    taught = c.EditCreature("Mira", MIRA._replace(spells=(*MIRA.spells, "Dread")))
    road = run(ROAD, taught, c.GivePoints(("Hilda", "Mira"), 2), BOW, c.Advance("Hilda", "lore"))
    assert left(road) == 0.5
    said = ["Hilda earned 2 points.", "Mira earned 2 points.", "Hilda advanced to bow 1, lore 1."]
    assert sorted(journal(road)) == sorted([*said, "Mira learnt Dread."])
    assert "Hilda and Mira earned 2 points." in recap(road)
    assert read_file(to_file(road)).campaign == stamped(road)
    assert journal(run(road, k.StartFight(), k.LeaveFight(), c.Skip(DAY)))[:4] == journal(road)


def test_points_taken_back_leave_no_trace():
    road = run(ROAD, GIVE, c.GivePoints(("Hilda",), -5))
    assert (road.play.began, hilda(road), journal(road)) == (ROAD.play.began, HILDA, [])


def test_spending_too_much_is_a_warning_and_foes_have_no_budget():
    road, [event] = apply(ROAD, c.Advance("Hilda", "strength"), Answers())
    assert event.text == "Hilda advances to strength +2, which is over the budget."
    assert left(road) == -4
    with pytest.raises(Refusal, match="no budget"):
        run(ROAD, c.AddCreatures(HILDA._replace(name="Orc", side="foes")), c.GivePoints(("Orc",)))
    with pytest.raises(Refusal, match="no room for melee 11"):
        run(ROAD, *[c.Advance("Hilda", "melee")] * 8)


def test_a_hidden_heros_growth_is_not_told_to_the_players():
    road = run(ROAD, c.SetFlag("Hilda", "hidden", on=True), GIVE)
    road, [event] = apply(road, BOW, Answers())
    assert not event.public
    assert "Hilda" not in recap(road)


def test_growing_on_one_device_merges_with_play_and_edits_on_the_other():
    laptop = run(ROAD, c.GivePoints(("Hilda", "Mira"), 2), BOW)
    assert play_id(laptop) == play_id(ROAD)
    phone = run(ROAD, c.Skip(DAY), c.EditCreature("Mira", MIRA._replace(notes="Owes money")))
    for merged, conflicts, _ in both_ways(laptop, phone):
        mira = merged.table.creature("Mira").sheet
        assert (conflicts, merged.table.now, left(merged)) == ((), phone.table.now, 1)
        assert (mira.notes, mira.earned) == ("Owes money", 2)
        assert "Hilda advanced to bow 1." in journal(merged)


def test_one_point_is_not_spent_twice_nor_given_twice():
    given = stamped(run(ROAD, GIVE))
    for merged, *_ in both_ways(run(given, BOW), run(given, STEALTH)):
        for road in (merged, run(merged, k.SwapVersion(merged.other_versions[0].id))):
            assert (hilda(road).skill("bow") + hilda(road).skill("stealth"), left(road)) == (1, 0)
    for merged, conflicts, _ in both_ways(run(ROAD, GIVE), run(ROAD, GIVE, GIVE)):
        assert (left(merged), conflicts) == (2, ())


def test_points_outlive_a_table_that_is_set_aside_and_a_retirement():
    laptop, phone = run(ROAD, c.SetHerbs(1), GIVE), run(ROAD, c.SetHerbs(2), k.Retire("Hilda"))
    merged = merge(phone, laptop).campaign
    assert left(run(merged, k.Rejoin(merged.retired[0].id))) == 1
    assert left(run(merged, k.SwapTable(merged.set_aside[0].id))) == 1


@pytest.mark.parametrize("seed", range(4))
def test_devices_that_meet_agree_and_nobody_who_kept_to_the_budget_ends_over_it(seed):
    rng, copies = Random(seed), [ROAD, ROAD]
    for _ in range(6):
        for at in rng.choices((0, 1), k=4):
            command = rng.choice((GIVE, GIVE, BOW, STEALTH, c.SetHerbs(rng.randrange(99))))
            if left(after := run(copies[at], command)) >= 0:
                copies[at] = after
        most = max(hilda(copy).earned for copy in copies)
        merged = merge(*map(stamped, copies)).campaign
        copies = [merged, merge(stamped(copies[1]), merged).campaign]
        assert hilda(copies[0]) == hilda(copies[1])
        assert hilda(merged).earned == most
        assert left(merged) >= 0


@pytest.mark.parametrize("model", ["rip", "basic", "standard", "progressive"])
def test_a_hero_travels_with_their_own_spells_and_gear_and_no_notes(model):
    dazed = next(row for row in RULES.condition_list if row.name == "Dazed")
    giggles = RULES.spell("Dread")._replace(name="Giggles", condition="Giggling", listed="")
    secret = giggles._replace(name="The lich’s bane")
    house = RULES._replace(
        spells=(*RULES.spells, giggles, secret),
        condition_list=(*RULES.condition_list, dazed._replace(name="Giggling", listed="")),
    )
    own = MIRA._replace(spells=("Giggles", "Sleep"), weapons=(Weapon("Ladle"),), earned=3)
    edit = c.EditCreature("Mira", own._replace(notes="Is the heir"))
    road = run(ROAD, c.SetRules(house), edit, c.SetCounter("silver", 7, who="Mira"))
    sent = read_link(to_link(traveller(road.table.creature("Mira"), road.table.rules)))
    assert "heir" not in str(sent)
    assert [row.name for row in (*sent.spells, *sent.conditions)] == ["Giggles", "Giggling"]

    sleepless = RULES._replace(spells=tuple(s for s in RULES.spells if s.name != "Sleep"))
    elsewhere = run(new_campaign("sea", "The sea", model, sleepless), *[k.AddHero(sent)] * 2)
    mira, twin = elsewhere.party
    assert mira.sheet._replace(counters=()) == own._replace(counters=())
    assert Thing("silver", 7) in mira.counters
    assert twin.name == "Mira 2"
    assert [s.name for s in elsewhere.table.rules.spells[-2:]] == ["Giggles", "Sleep"]
    assert elsewhere.table.rules.condition_list[-1].name == "Giggling"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ([], "no hero"),
        ({"sheet": {"name": "Ann", "earned": -1}}, "earned: must be from 0"),
        ({"sheet": {"name": "Ann"}, "spells": [{}]}, "name: is missing"),
    ],
)
def test_a_damaged_heros_link_is_refused_with_the_reason(content, reason):
    with pytest.raises(Refusal, match=reason):
        read_link(seal("h", compress(content)))
