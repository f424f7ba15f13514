"""Spoils, and that gear is neither lost nor doubled by play, a restart or a merge."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import apply, merge, new_campaign, stamped, told
from rip_core.campaign import commands as k
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.fight.packs.spoils import spoils
from rip_core.fight.state.equipped import gear_of
from rip_core.fight.state.gear import written_sheet
from rip_core.rules import Refusal, Skill
from rip_core.rules.things import listed, thing_key
from rip_core.saves import from_text, read_file, to_file
from tests.core.campaign.test_campaign import run
from tests.core.packs.test_things import things
from tests.core.playing import MODEL_IDS

PARTY = """Hilda: strength +1, melee 2, sword, dagger, leather, shield, rope
Tam: ranged 2, short bow, dagger, dagger, 20 arrows"""
FOES = """Maul: mercenary, 40 silver, healing draught, 5 mana
2 longbowmen
Wolf
Troll"""


def groups(text):
    return c.AddGroups(tuple(c.Group(each.sheet, each.count) for each in from_text(text)))


def fight(model="rip"):
    party = [entry.sheet for entry in from_text(PARTY)]
    road = new_campaign("road", "The road", model, party=party)
    return run(road, k.StartFight(), groups(FOES), c.SetTreasure(things("gem")), c.NextTurn())


def won(road, *spared):
    foes = [x.name for x in road.table.creatures if x.sheet.side == "foes" and x.name not in spared]
    return run(road, *(c.SetState(foe, "down") for foe in foes), c.EndFight())


def offered(road):
    return [spoil.thing.counted for spoil in spoils(road.table)]


def test_the_useful_come_first_and_nothing_that_grew_on_a_foe():
    road = won(fight())
    useful = [spoil for spoil in spoils(road.table) if spoil.is_useful]
    assert listed(spoil.thing for spoil in useful) == (
        "healing draught, chain, helmet, 2 long bows, leather ×2, gem, 40 silver"
    )
    assert offered(road)[len(useful) :] == ["sword", "shield", "2 daggers"]
    hero, old = next(spoil.upgrade for spoil in useful if spoil.thing.name == "Long bow")
    assert (hero.name, old.name) == ("Tam", "Short bow")


def test_better_goes_by_the_figures_of_the_damage_model():
    [bows] = (s for s in spoils(won(fight("basic")).table) if s.thing.name == "Long bow")
    assert not bows.upgrade


def test_only_beaten_foes_in_sight_are_plundered():
    road = run(fight(), c.SetFlag("Longbowman 1", "hidden", True), c.Flee("Longbowman 2"))
    assert offered(won(road, "Maul", "Longbowman 2")) == ["gem"]
    assert "40 silver" in offered(won(run(road, c.Surrender(("Maul",))), "Maul", "Longbowman 2"))


def test_a_hero_swaps_for_the_better_bow_and_the_journal_tells_all_that_was_gained():
    road = run(won(fight()), c.TakeSpoils("long bow", "Tam"), c.TakeSpoils("silver", "Hilda"))
    tam = road.table.creature("Tam")
    assert (listed(gear_of(tam.sheet)), tam.weapon) == ("long bow, dagger, dagger", 0)
    assert listed(tam.counters) == "20 arrows, short bow"
    road = run(road, c.TakeSpoils())
    assert offered(road) == []
    road = run(road, k.LeaveFight())
    *_, for_tam, for_hilda, for_all = told(road.entries[-1])
    assert (for_tam, for_hilda) == ("Tam gained: long bow.", "Hilda gained: 40 silver.")
    assert for_all.startswith("The party gained: healing draught, chain, helmet")
    assert [entry.kind for entry in road.entries] == ["fight"]


def everything(campaign):
    """How many there are of each thing, wherever it is."""
    table, found = campaign.table, Counter()
    held = [*table.counters, *table.treasure]
    for creature in (*table.creatures, *(retired.hero for retired in campaign.retired)):
        held += (*creature.counters, *gear_of(creature.sheet))
    for thing in held:
        gear = thing.weapon or thing.armour
        found[thing_key((gear or thing).name)] += thing.left
    return +found


def written_gear(campaign):
    heroes = (*campaign.party, *(retired.hero for retired in campaign.retired))
    return {hero.name: gear_of(written_sheet(hero)) for hero in heroes}


def random_move(road, rng):
    """A command by which things change hands, or an edit, a restart or the like."""
    table = road.table
    hero, to = rng.choice(road.party), rng.choice([0, *(one.id for one in road.party)])
    shared, own = (
        rng.choice([thing.name for thing in pack] or ["rope"])
        for pack in (table.counters, hero.counters)
    )
    worn = rng.choice([thing.name for thing in gear_of(hero.sheet)] or ["rope"])
    skills = (*hero.sheet.skills[:1], Skill("riding", rng.randrange(4)))
    rare = (
        c.Restart(as_set_up=True),
        c.SetModel(rng.choice(MODEL_IDS)),
        k.Retire(hero.id) if len(road.party) > 1 else k.Rejoin(road.retired[0].id),
    )
    commands = [
        *[c.Stow(worn, hero.id), c.Equip(own, hero.id), c.Equip(shared, hero.id)] * 2,
        c.Give(own, hero.id, to, rng.choice((None, 1))),
        c.Give(shared, 0, hero.id),
        *[c.TakeSpoils(rng.choice([s.thing.name for s in spoils(table)] or ["gem"]), to)] * 2,
        c.SetState(rng.choice(("Maul", "Longbowman 1")), "down"),
        c.NextTurn(),
        c.EditCreature(hero.id, hero.sheet._replace(skills=skills)),
        rng.choice(rare),
    ]
    return rng.choice(commands)


def shuffled(road, rng, steps):
    """The campaign after things have changed hands at random."""
    start, written = everything(road), written_gear(road)
    for _ in range(steps):
        command = random_move(road, rng)
        with suppress(Refusal):
            road, _ = apply(road, command, Answers())
        assert everything(road) == start, command
        assert written_gear(road) == written, command
    return road


@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_or_doubled_by_play_a_restart_or_a_merge(seed):
    rng, base = Random(seed), stamped(fight(MODEL_IDS[seed % 4]))
    start, copies = everything(base), [base, base]
    for _ in range(3):
        ours, theirs = (stamped(shuffled(copy, rng, rng.choice((0, 3, 25)))) for copy in copies)
        conflicts = [conflict.part for conflict in merge(ours, theirs).conflicts]
        take = [part for part in conflicts if rng.random() < 0.5]
        copies = [merge(ours, theirs, take).campaign, merge(theirs, ours).campaign]
        swaps = [k.SwapTable(aside.id) for aside in copies[0].set_aside]
        swaps += (k.SwapVersion(version.id) for version in copies[0].other_versions)
        for each in (*copies, *(run(copies[0], swap) for swap in swaps)):
            assert everything(each) == start
    assert read_file(to_file(copies[0])).campaign == copies[0]


def test_moving_gear_is_no_edit_of_the_sheet():
    base = stamped(won(fight()))
    hilda = base.table.creature("Hilda").sheet
    axe = base.table.rules.weapon("Axe")
    edited = hilda._replace(constitution=2, weapons=(*hilda.weapons, axe))
    laptop = run(base, c.EditCreature("Hilda", edited))
    phone = run(base, c.Stow("sword", "Hilda"), c.TakeSpoils("chain", "Hilda"))
    for merged in (merge(laptop, phone), merge(phone, laptop)):
        hilda = merged.campaign.table.creature("Hilda")
        assert (merged.conflicts, hilda.sheet.constitution) == ((), 2)
        assert listed(gear_of(hilda.sheet)) == "dagger, axe, chain, shield"
        assert listed(hilda.counters) == "rope, sword, leather"


def test_an_edit_of_gear_from_a_pack_reaches_the_other_device():
    base = stamped(run(won(fight()), c.TakeSpoils("long bow", "Tam")))
    tam = base.table.creature("Tam").sheet
    named = (tam.weapons[0]._replace(name="Yew bow"), *tam.weapons[1:])
    laptop = run(base, c.EditCreature("Tam", tam._replace(weapons=named)))
    assert merge(base, laptop).campaign.table.creature("Tam").sheet.weapons == named
