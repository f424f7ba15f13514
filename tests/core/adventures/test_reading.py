"""Adventures as people write them."""

import re
import textwrap

import pytest

from rip_core.campaign.records import ReadyTest
from rip_core.fight.commands.traps import Trap
from rip_core.rules import DAY, HOUR, Refusal, Rider, default_rules
from rip_core.saves import from_markdown, from_text, to_markdown
from rip_core.text.editing import mended
from tests.core.adventures.example import BELL


def scene_of(items):
    adventure = from_markdown(f"## Here\n{items}")
    assert adventure.marks == ()
    [scene] = adventure.scenes
    return scene


def test_every_part_of_the_example_is_understood():
    name, (bridge, road, stair), marks = from_markdown(BELL)
    assert (name, marks) == ("The Drowned Bell", ())
    assert [s.name for s in (bridge, road, stair)] == [
        "The toll bridge", "The fen road", "The crypt stair",
    ]  # fmt: skip
    assert bridge.read_aloud == "One lantern swings over black water."
    assert bridge.notes == "Maul would rather be bribed than hurt."
    assert (bridge.time_of_day, bridge.foes.circumstances[0].name) == (23 * HOUR, "Dark")
    assert [zone.narrow for zone in bridge.foes.zones] == [0, 2, 0, 0]
    assert [(c.name, c.zone, c.hidden) for c in bridge.foes.creatures] == [
        ("Sergeant Maul", 2, False), *((f"Longbowman {n}", 3, True) for n in (1, 2, 3)),
    ]  # fmt: skip
    assert bridge.tests == (
        ReadyTest("A bowstring creaks", "awareness", everyone=True, secret=True),
        ReadyTest("Talk him down", "persuasion", against="Maul", against_skill="will"),
    )
    assert [thing.counted for thing in bridge.foes.treasure] == ["40 silver", "healing draught"]
    assert (road.takes, road.has_foes) == (3 * DAY, False)
    spike = next(hazard for hazard in default_rules().hazards if hazard.name == "A spike")
    poison = Rider("poison", "nightshade", 4)
    assert stair.traps == (Trap("Spiked step", "awareness", "agility", spike, poison),)


def lines(pattern, new):
    return lambda text: re.sub(pattern, new, text, flags=re.MULTILINE)


def wrapped(indent):
    def wrap(line):
        return textwrap.fill(line, 30, subsequent_indent=indent and {">": "> "}.get(line[:1], "  "))

    return lambda text: "\n".join(map(wrap, text.split("\n")))


STYLES = {
    "deeper headings": lines("^#", "###"),
    "level headings": lines("^##", "#"),
    "a title below its scenes' level": lambda t: t.replace("## ", "# ").replace("# ", "### ", 1),
    "setext": lambda t: lines("^# (.*)", r"\1\n===")(lines("^## (.*)", r"\1\n---")(t)),
    "closed and bold headings": lines("^(#+) (.*)", r"\1 **\2** \1"),
    "no space after a mark": lines(r"^(#+|-|>) (?!\d)", r"\1"),
    **{f"bullet {b}": lines("^- ", f"{b} ") for b in ("*", "+", "•", "–", "1.", "12)", "- [ ]")},
    "indented and loose lists": lines("^- ", "\n    - "),
    "bold labels": lines(r"^- ([\w ]+):", r"- **\1:**"),
    "bold inside the colon": lines(r"^- ([\w ]+):", r"- __\1__:"),
    "bold labels with no bullets": lines("^- (When|Zones|Takes|Trap):", r"**\1:**"),
    "capitals and dashes": lines("^- (Test|Takes|When):", lambda m: f"- {m[1].upper()} –"),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: wrapped(True)(text).replace("\n", " \r\n"),
    "smart quotes and hard spaces": lambda text: text.replace("'", "’").replace(": ", ":\xa0"),
    "wrapped": wrapped(True),
    "wrapped with no indent": wrapped(""),
    "italic quotations": lines("^> (.*)", r"> *\1*"),
    "rules": lines("^## ", "---\n\n## "),
    "vs. for against": lambda text: text.replace("against", "vs."),
    "a line over the quotation": lines("^> ", "**Read aloud:**\n\n> "),
    "a heading over the quotation": lines("^> ", "### Read aloud\n> "),
    "a heading in place of the quotation": lines(
        "^> (.*)\n\n", r"### Read aloud\n\1\n\n**Secret:** "
    ),
    "labels in place of the quotation": lines("^> (.*)\n\n", r"**Read aloud:** \1\n**Tactics:** "),
    "full stops": lines("^(- .*)", r"\1."),
    "escapes": lambda text: text.replace("+1", r"\+1"),
    "indented lists": lambda text: text.replace("\n- ", "\n\t- "),
    "in a bare fence": lambda text: f"```\n{text}```",
    "from a chat": lambda text: f"```markdown\n{text}```\n",
    "a list of treasure": lines("Treasure: (.*), ", r"Treasure:\n  - \1\n  - "),
    "a heading over the treasure": lines("^- Treasure: ", "### Loot\n- "),
    "a line over the treasure": lines("^- Treasure: ", "\nTreasure:\n- "),
    "a list of zones": lines("Zones: .*", lambda m: re.sub("[:,] ", "\n  1. ", m[0])),
    "a list of details": lambda text: text.replace(": others, ", "\n  - others\n  - "),
    "a list of foes": lines("^- (Sergeant.*)\n", r"- Foes:\n  - \1\n  "),
}


@pytest.mark.parametrize("style", STYLES)
def test_the_style_changes_nothing(style):
    text = STYLES[style](BELL)
    assert text != BELL
    assert from_markdown(text) == from_markdown(BELL)


def test_front_matter_and_an_introduction_are_kept_apart_from_the_scenes():
    front = "---\ntitle: The Drowned Bell\nauthor: Ann\n---\n"
    for text in (front + BELL, front + BELL.removeprefix("# The Drowned Bell")):
        name, (first, *others), marks = from_markdown(
            text.replace("\n## The toll", "Hi.\n## The toll")
        )
        assert (name, (first._replace(preface=()), *others), marks) == from_markdown(BELL)
        assert to_markdown(from_markdown(text)).startswith(front)
        assert first.preface[-1] == ("note", "Hi.")


def test_prose_with_no_lists_is_notes():
    prose = "Treasure: none that they know of.\n\n3 orcs <b>sleep</b> here & [snore](x)."
    _, [scene], marks = from_markdown(prose)
    assert (scene.notes, scene.foes.creatures, marks) == (prose, (), ())
    assert from_markdown(" \n").scenes == ()


def test_a_table_of_creatures_is_read_and_any_other_is_a_note():
    rumours = "| d6 | Rumour |\n|---|---|\n| 1 | It rings |"
    scene = scene_of(f"| Name | Count |\n|---|---|\n| Orc | 2 |\n\n{rumours}")
    assert ([c.name for c in scene.foes.creatures], scene.notes) == (["Orc 1", "Orc 2"], rumours)


@pytest.mark.parametrize(
    ("item", "field", "value"),
    [
        ("When: 11 p.m.", "time_of_day", 23 * HOUR),
        ("When: 12:30am", "time_of_day", HOUR // 2),
        ("Time: at dusk, in fog", "time_of_day", 18 * HOUR),
        ("Takes: two weeks", "takes", 14 * DAY),
        ("Takes: half a day", "takes", 12 * HOUR),
        ("Takes: 1 day, 1.5 h and 30 mins", "takes", 26 * HOUR),
        ("Test: Lore 5+, −1 die", "tests", (ReadyTest("Lore", "lore", dice=-1, target=5),)),
        ("Test: Listen (awareness, all)", "tests", (ReadyTest("Listen", "awareness", True),)),
        ("Test: lore (secret)", "tests", (ReadyTest("Lore", "lore", secret=True),)),
        ("Test: Go: lore (all, -1 die)", "tests", (ReadyTest("Go", "lore", True, dice=-1),)),
        ("Trap: Pit (spot lore, avoid will)", "traps", (Trap("Pit", "lore", "will"),)),
        ("Test: Go: will vs level 2", "tests", (ReadyTest("Go", "will", against_level=2),)),
        ("Test: Go: lore vs will 1", "tests", (ReadyTest("Go", "lore", 0, 0, "", "will", 1),)),
        ("Trap: spot: lore, Held", "traps", (Trap(spot="lore", rider=Rider("condition", "Held")),)),
        ("Note: they *lie*", "notes", "they *lie*"),
        ("Read aloud: Hush.", "read_aloud", "Hush."),
    ],
)  # fmt: skip
def test_an_item(item, field, value):
    assert getattr(scene_of(f"- {item}"), field) == value


def test_the_party_can_start_elsewhere_and_zones_can_come_last():
    scene = scene_of("- Party: at Bridge, last\n- Orc: at bank\n- Zones: bank, bridge, hill")
    assert (scene.places, scene.foes.creatures[0].zone) == (((0, 0, 1),), 0)


def test_a_ready_hero_is_a_foe_unless_the_line_says_otherwise():
    text = "## Here\n\n- Vask: druid\n- Wren: mage, party\n"
    adventure = from_markdown(text)
    assert [c.sheet.side for c in adventure.scenes[0].foes.creatures] == ["foes", "party"]
    assert to_markdown(adventure) == text


def test_a_name_that_is_nearly_a_label_is_still_a_name():
    scene = scene_of("- Wren: mage\n- Tess: melee 2\n- Jones: orc, hidden")
    assert [c.name for c in scene.foes.creatures] == ["Wren", "Tess", "Jones"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("awareness, every", "awarness, every"), ("persuasion", "persuade"), ("secret", "secert"),
        ("Treasure", "Tresure"), ("Takes", "Taks"), ("Zones", "Zoens"), ("Trap:", "Tarp:"),
        ("dark", "drak"), ("3 days", "3 dyas"), ("at ridge", "at rigde"), ("a spike", "a spkie"),
        ("Maul's", "Mual's"), ("draught", "draugt"), ("hidden", "hiden"), ("avoid", "avoyd"),
    ],
)  # fmt: skip
def test_a_typo_is_marked_and_kept_and_its_suggestion_mends_it(right, wrong):
    text = "\ufeff" + BELL.replace(right, wrong).replace("\n", "\r\n").replace("Test:", "**Test:**")
    adventure = from_markdown(text)
    mark = adventure.marks[0]
    assert text[mark.start : mark.end] == mark.text
    assert wrong.split(",")[0] in to_markdown(adventure).replace("Drak", "drak")
    assert from_markdown(mended(text, mark, mark.suggestion)) == from_markdown(BELL)


@pytest.mark.parametrize(
    "item",
    [
        "He knows where the bell is.", "When: 25:00", "Takes: 1d4 days", "Takes: 99 years",
        "Zones: one (narrow", "Test: 12", "Trap: a surprise", "Party: at sea", "Treasure: 2d6",
    ],
)  # fmt: skip
def test_an_item_that_is_not_understood_is_marked_and_comes_out_as_it_went_in(item):
    text = f"## Here\n\n- {item}\n"
    adventure = from_markdown(text)
    assert adventure.marks
    assert (to_markdown(adventure), adventure.scenes[0].foes.creatures) == (text, ())


def test_a_line_that_would_be_read_aloud_by_mistake_is_marked():
    [mark] = from_markdown("## Here\n> A door.\nIt is trapped.").marks
    assert (mark.text, "read aloud" in mark.reason) == ("It is trapped.", True)


@pytest.mark.parametrize("aside", ["**GM note:** a trap.", "Secret: a trap.", "[!note] A trap."])
def test_a_note_in_a_quotation_is_marked(aside):
    [mark] = from_markdown(f"## Here\n> A door.\n>\n> {aside}").marks
    assert (mark.text, "read aloud" in mark.reason) == (aside, True)


@pytest.mark.parametrize(
    "rest",
    [
        "Secret: it is trapped.",
        "GM: it is trapped.\n\nSo is the next.",
        "**Secret:**\n\n> It is trapped.\n\n> GM: so is the next.",
        "### GM notes\n> It is trapped.",
        "- Note: it is trapped.",
    ],
)
def test_what_is_labelled_for_the_gm_is_never_read_aloud(rest):
    adventure = from_markdown(f"## Here\n### Read aloud\nA door.\n\n{rest}")
    [scene] = adventure.scenes
    assert (scene.read_aloud, "is trapped" in scene.notes, adventure.marks) == ("A door.", True, ())


@pytest.mark.parametrize(
    ("start", "aloud"),
    [
        ("### Read aloud\nA door.", "A door."),
        ("**Read aloud:** A door.", "A door."),
        ("### Read aloud", ""),
    ],
)
def test_a_secret_on_the_very_next_line_is_not_read_aloud(start, aloud):
    scene = scene_of(f"{start}\nSecret: it is trapped.")
    assert (scene.read_aloud, scene.notes) == (aloud, "Secret: it is trapped.")


@pytest.mark.parametrize(
    "prose", ["### Read aloud\nIt opens.", "### Read aloud\nInside:", "### Tactics\nThey charge."]
)
def test_foes_listed_under_labelled_prose_are_foes(prose):
    assert len(scene_of(f"{prose}\n- 2 orcs").foes.creatures) == 2


def test_a_quotation_after_labelled_notes_is_read_aloud():
    scene = scene_of("### Notes\nThey will:\n- charge\n\n> A door.")
    assert (scene.read_aloud, scene.notes) == ("A door.", "They will:\n\ncharge")


def test_a_label_under_a_later_top_heading_is_part_of_that_scene():
    text = "# A\n## Cave\n- Orc\n# The hall\n> Bright.\n## Treasure\n- 40 silver"
    hall = from_markdown(text).scenes[-1]
    assert (hall.name, hall.has_foes, hall.foes.treasure[0].left) == ("The hall", False, 40)


def test_a_library_monster_is_written_out_for_those_who_lack_it():
    [gribble] = from_text("Goblin: custom, serpent, melee 3, fangs")
    adventure = from_markdown("## Here\n- 2 goblins", [gribble.sheet])
    assert adventure.scenes[0].foes.creatures[0].sheet.body_plan == "serpent"
    assert from_markdown(to_markdown(adventure)) == adventure


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        pytest.param("é" * 100_001, "200 KB", id="size"),
        pytest.param("a\n" * 10_001, "10,000 lines", id="lines"),
        pytest.param("## a\nb\n" * 201, "200 scenes", id="scenes"),
        pytest.param("- a\n" * 2_001, "2,000 items", id="items"),
        pytest.param("## a\n- 500 orcs\n" * 5, "2,000 creatures", id="creatures"),
        pytest.param("## a\n" + "- 300 orcs\n" * 2, "“a”.* 500", id="one scene's creatures"),
        pytest.param("## a\n" + "- Test: will\n" * 51, "“a” has more tests", id="tests"),
    ],
)
def test_past_a_limit_it_is_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        from_markdown(text)


@pytest.mark.parametrize("mark", [">", "- ", "1. > "])
def test_deep_nesting_is_refused(mark):
    with pytest.raises(Refusal, match="nested"):
        from_markdown(mark * 20_000 + "deep")
