"""Merges in which a hero's id changes, or both devices have edited one list of the house rules."""

from random import Random

import pytest

from rip_core.campaign import commands as k
from rip_core.campaign import merge, play_id, recap, stamped
from rip_core.fight import commands as c
from rip_core.rules import Refusal, Sheet
from rip_core.rules.equipment import Rider
from rip_core.saves import read_file, to_file
from tests.core.campaign.test_campaign import names, run
from tests.core.campaign.test_writing_and_play import EVENING, KIT, ROAD, both_ways, house

RULES = ROAD.table.rules
LOU = c.AddCreatures(Sheet("Lou", "party"))


@pytest.mark.parametrize("meanwhile", [EVENING, (LOU,), (LOU, *EVENING)])
def test_a_new_hero_keeps_their_prepared_place_and_sits_out(meanwhile):
    laptop = run(ROAD, KIT, k.SetSittingOut("pans", "Kit"), k.Prepare("tower", c.Reorder("Kit", 0)))
    for merged in both_ways(laptop, run(ROAD, *meanwhile)):
        for campaign in (merged, run(merged, k.SetSittingOut("tower", "Odo"))):
            assert names(run(campaign, k.StartFight("tower")).table)[0] == "Kit"
        for campaign in (merged, run(merged, k.Prepare("pans", c.Rename("The pans")))):
            table = run(campaign, k.StartFight("pans")).table
            assert [each.name for each in table.creatures if each.sitting_out] == ["Kit"]
        for again in both_ways(merged, run(stamped(laptop), k.SetFightNotes("pans", "At dusk"))):
            assert again.scene("pans").notes == "At dusk"


def changed(rows, row_name, **changes):
    return tuple(row._replace(**changes) if row.name == row_name else row for row in rows)


def new_weapon(name, **changes):
    return RULES.weapons[1]._replace(name=name, listed="", **changes)


def with_weapons(campaign, *weapons):
    return run(campaign, house(campaign, weapons=(*campaign.table.rules.weapons, *weapons)))


@pytest.mark.parametrize("setting", ["weapons", "armour", "condition_list", "hazards", "spells"])
def test_different_rows_of_a_list_are_different_things(setting):
    first, second, third, *rest = getattr(RULES, setting)
    laptop = run(ROAD, house(ROAD, **{setting: (first, second._replace(name="Own"), third, *rest)}))
    rows = (first, second, *rest, third._replace(name="Added"), third._replace(name="Added too"))
    phone = run(ROAD, house(ROAD, **{setting: rows}))
    one, other = (getattr(each.table.rules, setting) for each in both_ways(laptop, phone))
    assert one == other
    wanted = {first.name, "Own", "Added", "Added too", *(row.name for row in rest)}
    assert {row.name for row in one} == wanted


def test_a_new_order_of_rows_merges_with_an_edit_and_a_new_row():
    laptop = run(ROAD, house(ROAD, weapons=RULES.weapons[::-1]))
    phone = run(ROAD, house(ROAD, weapons=changed(RULES.weapons, "Unarmed", name="Fists")))
    wanted = [*(row.name for row in RULES.weapons[:0:-1]), "Fists", "Glaive"]
    for merged in both_ways(laptop, with_weapons(phone, new_weapon("Glaive"))):
        assert [row.name for row in merged.table.rules.weapons] == wanted


def test_a_row_that_is_removed_or_put_back_stays_so():
    start = stamped(with_weapons(run(ROAD, house(ROAD, armour=())), new_weapon("Glaive")))
    reset = run(start, c.SetRules(RULES))
    for merged in both_ways(reset, with_weapons(start, new_weapon("Flail of Set"))):
        rules = merged.table.rules
        assert (rules.weapons[:-1], rules.armour) == (RULES.weapons, RULES.armour)
        assert rules.weapons[-1].name == "Flail of Set"


def test_one_row_edited_on_both_is_asked_about_alone_and_stays_on_offer():
    name = RULES.weapons[1].name
    laptop, phone = (
        run(ROAD, house(ROAD, weapons=changed(RULES.weapons, name, name=new))) for new in "AB"
    )
    merged, [_], _ = merge(laptop, with_weapons(phone, new_weapon("Glaive")))
    [other] = read_file(to_file(merged)).campaign.other_versions
    assert k.subject(other) == "Weapon list: B"
    weapons = run(merged, k.SwapVersion(other.id)).table.rules.weapons
    assert (weapons[1].name, weapons[-1].name) == ("B", "Glaive")


def test_two_rows_that_come_to_have_one_name_are_told_apart():
    renamed = changed(RULES.weapons, RULES.weapons[1].name, name="Glaive")
    laptop, phone = (
        run(ROAD, house(ROAD, weapons=renamed)),
        with_weapons(ROAD, new_weapon("Glaive")),
    )
    for merged in both_ways(laptop, phone):
        weapons = merged.table.rules.weapons
        assert (weapons[1].name, weapons[-1].name) == ("Glaive", "Glaive (2)")


def test_a_new_weapon_follows_a_condition_that_the_other_device_renamed():
    laptop = run(
        ROAD, house(ROAD, condition_list=changed(RULES.condition_list, "Held", name="Caught"))
    )
    phone = with_weapons(ROAD, new_weapon("Lasso", rider=Rider("condition", "Held")))
    for merged in both_ways(laptop, phone):
        assert merged.table.rules.weapon("Lasso").rider.name == "Caught"


def test_lists_that_are_too_long_together_are_refused():
    room = range(60 - len(RULES.weapons))
    full = [with_weapons(ROAD, *(new_weapon(f"{side} {n}") for n in room)) for side in "AB"]
    with pytest.raises(Refusal, match=r"do not fit together.*weapons"):
        merge(*full)


def test_a_fights_name_can_be_shown_afterwards_and_that_is_no_play():
    played = stamped(run(ROAD, *EVENING))
    [entry] = played.journal
    shown = run(played, k.ShowFightName(entry.id))
    assert play_id(shown) == play_id(played)
    phone = run(played, k.SetJournalNotes(entry.id, "A plot"), k.StartFight("tower"))
    for merged in both_ways(shown, phone):
        told = recap(merged, entry.id)
        assert ("Thieves at the wells" in told, "tower" in told) == (True, False)
        hidden = run(merged, k.ShowFightName(entry.id, shown=False))
        assert all("wells" not in recap(each, entry.id) for each in both_ways(hidden, merged))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_edits_to_different_rows_all_survive_any_exchanges(seed):
    rng, devices = Random(seed), [ROAD] * 3
    # Each device edits only its own rows: every third, and those that it adds.
    own = [{row.listed: row.name for row in RULES.weapons[1 + at :: 3]} for at in range(3)]
    for number in range(30):
        at, other = rng.sample(range(3), 2)
        rows, name, move = devices[at].table.rules.weapons, f"Arm {number}", rng.random()
        listed = rng.choice([*own[at]])
        if move < 0.4:
            devices[other] = stamped(devices[other])
            devices[at] = both_ways(stamped(devices[at]), devices[other])[0]
            continue
        if move < 0.6:
            rows, own[at][name] = (*rows, new_weapon(name)), name
        elif move < 0.9:
            rows, own[at][listed] = changed(rows, own[at][listed], name=name), name
        else:
            rows = tuple(row for row in rows if row.listed != listed)
            del own[at][listed]
        devices[at] = run(devices[at], house(devices[at], weapons=rows))
    merged = both_ways(both_ways(devices[0], devices[1])[0], devices[2])[0]
    assert {w.listed: w.name for w in merged.table.rules.weapons[1:]} == own[0] | own[1] | own[2]
