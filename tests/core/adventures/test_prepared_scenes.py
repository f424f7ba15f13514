"""All that is set on a scene's screens has words in its text."""

from contextlib import suppress
from random import Random

import pytest

from rip_core.campaign import apply, new_campaign
from rip_core.campaign import commands as k
from rip_core.campaign.prepared import draft, with_new_ids
from rip_core.dice import Answers
from rip_core.fight import commands as c
from rip_core.fight.conditions.effects import Condition
from rip_core.fight.state.checks import check_encounter
from rip_core.rules import Refusal, Sheet, Spell, default_rules
from rip_core.rules.lists import with_each_item
from rip_core.rules.tables import ConditionKind
from rip_core.rules.things import MANA
from rip_core.saves import Adventure, from_markdown, from_text, to_markdown
from rip_core.saves.markdown.editing import ScenesAsText
from rip_core.text import marks
from tests.core.playing import MODEL_IDS, random_command, random_dice, random_value

PARTY = tuple(Sheet(name, "party") for name in ("Ada", "Bo", "Cy"))
ROW_IDS = {row.listed for row in (*default_rules().weapons, *default_rules().armour)}
UNLISTED = marks.UNKNOWN_SKILL, marks.UNKNOWN_CONDITION  # taken as they are
START = """\
## Gate
- Zones: bank, bridge, ridge (dark)
- 3 bandits
- Vask: battle mage, dagger, light crossbow
- Wolf
"""


def run(campaign, *commands):
    for command in commands:
        campaign, _ = apply(campaign, command, Answers())
    return campaign


def given(text, model="rip"):
    """A campaign with the scenes of a text, all of which must be understood."""
    adventure = from_markdown(text, model=model)
    assert [mark for mark in adventure.marks if mark.reason not in UNLISTED] == []
    return run(new_campaign("c", "C", model, party=PARTY), k.AddScenes(adventure.scenes))


def text_of(campaign):
    return ScenesAsText(campaign, campaign.scenes, ()).text


def edited(campaign, change):
    editing, table = ScenesAsText(campaign, campaign.scenes, ()), campaign.table
    read = from_markdown(change(editing.text), (), table.rules, table.model)
    scenes = tuple(rewrite.scene for rewrite in editing.rewrites(read))
    return run(campaign, k.RewriteScenes(tuple(old.id for old in editing.old), scenes))


def prepared_at_random(seed, model):
    """A scene after random commands, with a house spell, a house condition and a house weapon."""
    rng, campaign = Random(f"{seed} {model}"), given(START, model)
    rules, scene = campaign.table.rules, campaign.scenes[0].id
    slimed = random_value(ConditionKind, rng)._replace(name="Slimed", listed="")
    toll = random_value(Spell, rng)._replace(name="Toll", condition="Slimed", listed="")
    glaive = rules.weapons[3]._replace(name="Glaive", two_hands=True, listed="")
    rules = rules._replace(
        spells=(*rules.spells, toll),
        condition_list=(*rules.condition_list, slimed),
        weapons=(*rules.weapons, glaive),
    )
    campaign = run(campaign, c.SetRules(rules))
    [witch] = from_text("Nan: hedge witch, toll, glaive", rules=campaign.table.rules)
    campaign = run(campaign, k.Prepare(scene, c.AddCreatures(witch.sheet, as_given=True)))
    for _ in range(60):
        with suppress(Refusal):
            command = k.Prepare(scene, random_command(draft(campaign, scene), rng))
            after, _ = apply(campaign, command, random_dice(rng))
            if not any(has_a_name_twice(one.sheet) for one in after.scenes[0].foes.creatures):
                campaign = after
    return campaign


def has_a_name_twice(sheet):
    """The forms refuse such a sheet, which only code can make."""
    lists = sheet.skills, sheet.attributes, sheet.resistances, sheet.counters
    return any(len({row.name for row in rows}) < len(rows) for rows in lists)


def unlisted(item):
    """Gear without the id of a row that only one house has."""
    return item and item._replace(listed=item.listed in ROW_IDS)


def unlisted_things(pack):
    return [t._replace(weapon=unlisted(t.weapon), armour=unlisted(t.armour)) for t in pack]


def as_played(campaign, *, names=True):
    """A scene with the party in it, less the ids and counts that no rule or screen shows."""
    table = draft(campaign, campaign.scenes[0].id)
    check_encounter(table)
    people = [one for one in table.creatures if one.name != "Zed"]
    ids = {one.id: at for at, one in enumerate(people, 1)}
    found = []
    for one in people:
        mob = {ids[other.id] for other in people if other.mob == one.mob != 0} - {ids[one.id]}
        pack = unlisted_things(sorted(one.counters, key=lambda thing: thing.is_called(MANA)))
        sheet = one.sheet_with_pack._replace(mounted=False, counters=())
        sheet = with_each_item(sheet, unlisted)
        fields = with_new_ids(one, lambda who: ids.get(who, 0))._asdict()
        fields |= {"mob": mob, "counters": pack, "gear_moves": (), "sheet": sheet._asdict()}
        fields["body"] = with_new_ids(one.body, lambda who: ids.get(who, 0))._asdict() | {
            "last_id": 0
        }
        found.append(fields if names or not campaign.play.is_hero(one) else one.zone)
    return found, table.name, table.zones, table.circumstances, unlisted_things(table.treasure)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_IDS)
@pytest.mark.parametrize("seed", range(2))
def test_a_scene_that_is_prepared_at_random_loses_nothing_as_text(seed, model):
    campaign = prepared_at_random(seed, model)
    text = to_markdown(Adventure("Gate", campaign.scenes))
    elsewhere = given(text, model)
    assert as_played(elsewhere, names=False) == as_played(campaign, names=False), text
    assert as_played(edited(campaign, lambda text: text + "- Zed: others\n")) == as_played(campaign)


POND = """\
## The pond

- When: 18:00, in fog (secret, 3 rounds) at reeds
- Zones: Path, Bank, Reeds (rough)
- Party: at bank, before Toad king
- Party: hero 2, at path, last
- Guard: bandit, at reeds, crippled left arm (bleeding 2), poison hemlock 4, helpless (until hurt)
- Toad king: hedge witch, spell "Rain of frogs", at reeds, slimed (1 hour), 4 mana left
- 2 goblins: at path, dead
- Spell: Rain of frogs: nature magic, 3 mana, text "Frogs fall, hard.", blunt 1/0, sets Slimed
- Condition: Slimed: attack -1, 2 rounds, speed half
"""


def test_states_places_and_own_rows_mean_what_they_say_and_are_written_as_they_were_typed():
    campaign = given(POND)
    table = draft(campaign, campaign.scenes[0].id)
    assert [(one.name, one.zone) for one in table.creatures] == [
        ("Guard", 2), ("Ada", 1), ("Cy", 1), ("Toad king", 2), ("Goblin 1", 0), ("Goblin 2", 0),
        ("Bo", 0),
    ]  # fmt: skip
    guard = table.creature("Guard")
    [wound], [poison] = guard.body.wounds, guard.body.afflictions
    assert (wound.name, wound.bleeding, wound.drip.span) == ("Crippled left arm", 2, 60)
    assert (poison.name, poison.rating, table.can_act(guard)) == ("hemlock", 4, False)
    assert table.status("Goblin 2").state == "dead"
    assert table.zones[2].conditions == (Condition("In fog", 3, secret=True),)
    [slimed] = (kind for kind in table.effects_on(table.creature("Toad king")) if kind.attack)
    assert (slimed.name, slimed.attack, slimed.speed) == ("Slimed", -1, "half")
    assert table.rules.spell("Rain of frogs")[1:5] == ("nature", 1, 3, "Frogs fall, hard.")
    assert text_of(campaign) == f"# C\n\n{POND}"


@pytest.mark.parametrize(
    ("model", "typed", "written"),
    [
        ("rip", "Helpless (UNTIL HURT); Damaged  Head", "damaged head, helpless (until hurt)"),
        ("rip", "State: prone, condition wet", 'prone, condition "Wet"'),
        ("rip", "holds crossbow, 3 blood lost", "holds Light crossbow, 3 blood lost"),
        ("basic", "surrendered, 5 vitality lost", "5 vitality lost, surrendered"),
        ("progressive", "down, Left Arm at 60", "left arm at 60, down"),
    ],
)
def test_a_state_is_read_in_any_order_or_case(model, typed, written):
    campaign = given(f"## Gate\n- Bandit: {typed}", model)
    assert text_of(campaign).endswith(f"- Bandit: {written}\n")


@pytest.mark.parametrize(
    ("item", "marked"),
    [
        ("Orc: holds banana", "holds banana"),
        ("Orc: blow 7", "blow 7"),
        ("Orc: crippled tail", "crippled tail"),
        ("Orc: 5 vitality lost", "5 vitality lost"),
        ("Orc: care (healer 77)", "care (healer 77)"),
        ("Orc: faint 3 seconds", "faint 3 seconds"),
        pytest.param(f"Orc: hunger {'9' * 5_000}", "hunger 999", id="a huge number"),
        ("Party: before Nobody", "before Nobody"),
        ("Spell: Unused: level 2", "Unused: level 2"),
        ("Spell: Sleep: level 1", "Sleep: level 1"),
        ("Spell: Zap: level 9\n- Orc: zap", "level 9"),
    ],
)
def test_what_cannot_be_so_is_marked_and_kept(item, marked):
    adventure = from_markdown(f"## Gate\n- {item}")
    [mark] = adventure.marks
    assert marked in mark.text
    assert marked in to_markdown(adventure)
    check_encounter(adventure.scenes[0].foes)
    assert adventure.scenes[0].foes.rules.spell("Sleep") == default_rules().spell("Sleep")


def test_a_spell_is_given_once_for_all_scenes_and_no_more_of_them_than_a_book_holds():
    campaign = given("## A\n- Orc: zap\n## B\n- Ogre: zap\n- Spell: Zap: fire 2")
    assert text_of(campaign).count("Spell: Zap: fire 2/0") == 1
    assert edited(campaign, lambda text: text + "\nA note.").scenes[0] == campaign.scenes[0]
    with pytest.raises(Refusal, match="limit of 120 spells"):
        from_markdown("## A\n" + "".join(f"- Spell: Zap {n}:\n" for n in range(120)))


@pytest.mark.parametrize("scenes", [1, 2])
def test_too_many_states_are_refused(scenes):
    item = "- Orc: " + "fled, " * 26 + "\n"
    with pytest.raises(Refusal, match="limit of 500 wounds, conditions"):
        from_markdown(f"## A\n{item * (20 // scenes)}" * scenes)


def test_all_scenes_as_text_have_a_later_adventures_introduction():
    later = from_markdown("# Two\nLong ago.\n## B\nA note.").scenes
    campaign = run(given("# One\n## A\n- Orc"), k.AddScenes(later))
    assert "Long ago." in text_of(campaign)
    after = edited(campaign, lambda text: text.replace("A note.", "Another."))
    assert text_of(after) == text_of(campaign).replace("A note.", "Another.")
