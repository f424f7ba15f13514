"""Two devices with one campaign, and the files and links between them."""

import json
from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import (
    Passage,
    ReadyTest,
    Trap,
    apply,
    merge,
    play_id,
    stamped,
)
from rip_core.campaign import commands as k
from rip_core.campaign.parts import POINT, taken_apart
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.rules import Refusal
from rip_core.saves import (
    MAX_BYTES,
    join_link,
    missing_parts,
    read_file,
    read_link,
    split_link,
    to_file,
    to_link,
)
from tests.salt_road import salt_road

ROAD = salt_road("road")


def run(campaign, *commands):
    for command in commands:
        campaign, _ = apply(campaign, command, Answers())
    return campaign


def edited(campaign, rng):
    word = f"w{rng.getrandbits(32)}"
    fight = rng.choice([word, *(fight.id for fight in campaign.fights)])
    entry = rng.choice(["open", *(entry.id for entry in campaign.journal)])
    commands = (
        k.NewFight(word, word),
        k.SetFightNotes(fight, word),
        k.SetFightNotes(fight, word),
        k.Prepare(fight, c.SetZones((word, "Bridge (narrow 2)", "Ridge")[: rng.randint(2, 3)])),
        k.Prepare(fight, c.SetZone((rng.randint(1, 4),), "Bridge")),
        k.RemoveFight(fight),
        k.StartFight(fight),
        k.LeaveFight(),
        k.SetJournalNotes(entry, word),
        k.RenameCampaign(word),
        k.EditScene(fight, (Passage("aloud", word),), (ReadyTest(word, "will"),), (Trap(word),)),
        k.AddScenes((ROAD.scenes[0]._replace(id=rng.choice((word, fight))).with_notes(word),)),
        k.RewriteScenes((fight,), (ROAD.scenes[1]._replace(id=rng.choice((word, fight))),)),
        k.MoveScene(fight, rng.randrange(4)),
        rng.choice((k.PlayScene(fight), k.SkipScene(fight), k.EndScene(), k.EndEvening(0))),
        k.SetJournalWords(entry, word),
        c.SetHerbs(rng.randrange(999)),
        k.Retire(rng.randint(1, 4)),
        c.GivePoints((rng.randint(1, 4),), rng.choice((1, 2, -1))),
        c.Advance(rng.randint(1, 4), rng.choice(("bow", "will", word))),
    )
    with suppress(Refusal):
        return run(campaign, rng.choice(commands))
    return campaign


def contents(campaign):
    """What each part holds, whatever it is now called or filed under."""
    return {key: content(part) for key, part in taken_apart(campaign).items()}


def content(part):
    match part:
        case str():
            return part
        case object(foes=foes):
            written = part.passages, part.tests, part.traps
            return foes.name.split(" (")[0], foes.creatures, foes.zones, written
        case object(text=text):
            return text.removeprefix("Another copy of this campaign was called “").strip("”.")
    return part.fingerprint


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_merging_is_the_same_in_either_order_settles_and_loses_nothing(seed):
    rng, copies = Random(seed), [ROAD] * 3
    unsent = [set(), set(), set()]  # what each device has made since it last met another
    led_here = [set(), set(), set()]  # two devices may play alike, and one of them go further
    for _ in range(12):
        for at, copy in enumerate(copies):
            for _ in range(rng.randrange(3)):
                led_here[at].add(play_id(copies[at]))
                copies[at] = edited(copies[at], rng)
            unsent[at] |= {key for key, _ in contents(copies[at]).items() - contents(copy).items()}
        one, other = rng.sample(range(3), 2)
        ours, theirs = copies[one], copies[other] = stamped(copies[one]), stamped(copies[other])
        disputed = {conflict.part for conflict in merge(ours, theirs).conflicts}
        take = {part for part in sorted(disputed) if rng.random() < 0.5}
        merged = merge(ours, theirs, take).campaign
        assert merged == merge(theirs, ours, disputed - take).campaign
        for again in (ours, theirs, merged):
            assert merge(merged, again) == (merged, (), ())
            assert merge(again, merged)[:2] == (merged, ())
        led_here[one] = {*led_here[one if play_id(merged) == play_id(ours) else other]}
        for at, copy in ((one, ours), (other, theirs)):
            made = {part for key, part in contents(copy).items() if key in unsent[at]}
            assert made <= {*contents(merged).values(), *led_here[one]}
            given = {key for key in contents(copy).keys() & unsent[at] if key.startswith(POINT)}
            assert given <= contents(merged).keys()
            unsent[at] = set()
        copies[one] = merged


def test_the_played_table_wins_and_prepared_work_arrives():
    laptop = run(ROAD, k.NewFight("inn", "The inn"), k.RemoveFight("pans"))
    phone = run(ROAD, k.StartFight("wells"), c.NextTurn())
    merged, conflicts, _ = merge(laptop, phone)
    assert (merged.play, merged.fights, conflicts) == (phone.play, laptop.fights, ())


def test_a_change_outlives_a_deletion():
    changed = run(ROAD, k.SetFightNotes("pans", "Now with a dog"))
    assert merge(run(ROAD, k.RemoveFight("pans")), changed).campaign.fights == changed.fights


def test_devices_that_choose_differently_end_with_no_twins():
    one, other = (stamped(run(ROAD, k.SetFightNotes("pans", word))) for word in "ab")
    merged = merge(merge(one, other).campaign, merge(other, one).campaign).campaign
    assert sorted(fight.notes for fight in merged.fights if "king" in fight.name) == ["a", "b"]


def test_the_table_that_was_not_chosen_can_be_taken_up():
    merged = merge(run(ROAD, c.SetHerbs(1)), run(ROAD, c.SetHerbs(2))).campaign
    swapped = run(merged, k.SwapTable(merged.set_aside[0].id))
    assert (swapped.table.herbs, swapped.set_aside[0].play.table.herbs) == (2, 1)


def test_a_fight_travels_with_no_party_and_is_added_once():
    road = run(ROAD, k.Prepare("wells", c.Reorder("Isa", 6)))
    assert "Isa" not in to_file(road.scene("wells"))
    add = k.AddFight(read_link(to_link(road.scene("wells"))))
    assert run(road, add) == road
    assert len(run(ROAD, add, add).fights) == 4


def test_a_long_link_is_read_back_from_its_parts_in_any_order():
    texts = split_link(to_link(ROAD), 300)
    assert len(texts) > 3
    assert max(map(len, texts)) <= 300
    stray = read_link(split_link(to_link(run(ROAD, c.SetHerbs(1))), 300)[0])
    first, *rest = [read_link(f"https://table.test/#{text}") for text in texts]
    assert missing_parts([stray, *rest]) == [1]
    with pytest.raises(Refusal, match="missing: 1"):
        join_link(rest)
    assert read_link(join_link([*rest[::-1], stray, first, first])).campaign == ROAD


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list) and key not in ("creatures", "rules"):
            yield from places(value)


@pytest.mark.slow
def test_a_damaged_file_is_refused_or_else_can_be_merged():
    road = run(ROAD, k.StartFight("wells"), k.LeaveFight(), k.Retire("Isa"))
    road = road._replace(scenes=road.fights[:1])
    slow, quick = (c.SetRules(ROAD.table.rules._replace(cycle_seconds=n)) for n in (9, 2))
    road = merge(run(road, slow), run(ROAD, quick, c.SetHerbs(1))).campaign
    data, refused = json.loads(to_file(road)), 0
    for holder, key in list(places(data)):
        good = holder[key]
        for holder[key] in (None, -1, "a b c", [], {}):
            try:
                damaged = read_file(json.dumps(data)).campaign
                merged = merge(road, damaged, ["play"]).campaign
            except Refusal:
                refused += 1
            else:
                assert read_file(to_file(merged)).campaign == merged
        holder[key] = good
    assert refused > 200
    with pytest.raises(Refusal, match="over the limit"):
        read_file(to_file(road) + " " * MAX_BYTES)
