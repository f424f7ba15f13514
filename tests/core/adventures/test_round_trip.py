"""Nothing is lost on the way out to Markdown and back."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rip_core.campaign.records import Passage, ReadyTest
from rip_core.fight import ready_foes
from rip_core.fight.commands.traps import Trap
from rip_core.fight.conditions.effects import Condition
from rip_core.rules import Blow, Rider, default_rules
from rip_core.rules.equipment import Hazard
from rip_core.rules.things import Thing
from rip_core.saves import Adventure, from_markdown, to_markdown
from rip_core.text.words import quoted
from tests.core.adventures.example import BELL


def records(kind, *given, **more):
    """As `st.builds`, which would fill in every other field of a record too."""
    drawn = st.tuples(st.tuples(*given), st.fixed_dictionaries(more))
    return drawn.map(lambda fields: kind(*fields[0], **fields[1]))


PIECES = (
    *"#>-+*_`~=|\\:,.()[]\"'&<•–!", "1.", "```", "---", "**When:**", "Treasure", "Test: ", "orcs",
    "Ünï", "李", "a", "3", " ", " ", " ", "against", "secret", "’s",
)  # fmt: skip
LINE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join)
WORDS = LINE.map(lambda text: " ".join(text.split())).filter(bool)
PROSE = st.lists(st.lists(WORDS, min_size=1, max_size=3).map("\n".join), min_size=1, max_size=3)
SKILL = st.sampled_from(["will", "sleight of hand"]) | WORDS
MAYBE = st.just("") | SKILL
LEVEL = st.integers(-10, 10)
TESTS = records(
    ReadyTest, WORDS, SKILL, st.booleans(), st.booleans(), MAYBE, MAYBE, st.none() | LEVEL, LEVEL,
    st.none() | st.integers(1, 6),
)  # fmt: skip
BLOWS = records(Blow, st.sampled_from(["cut", "fire"]), st.integers(0, 9), step=st.integers(1, 20))
RIDERS = st.sampled_from(["poison", "disease", "condition"])
TRAPS = records(
    Trap, WORDS, MAYBE, MAYBE,
    st.none() | st.sampled_from(default_rules().hazards) | records(Hazard, WORDS, BLOWS),
    st.none() | records(Rider, RIDERS, WORDS, st.integers(1, 9), MAYBE),
    st.sampled_from([None, "head", "left leg"]), LEVEL, st.booleans(),
)  # fmt: skip
CIRCUMSTANCES = records(
    Condition, st.sampled_from(["Dark", "Surprised", "Wet, 2"]), st.none() | st.integers(1, 9),
    secret=st.booleans(), side=st.sampled_from(["", "party"]),
)  # fmt: skip
DETAILS = ("", "hidden", "at ridge", "important", "others", "axe", "will +2", "no armour", "sleep")


@st.composite
def scenes(draw):
    lines = [
        "## Scene",
        "- Zones: bank, ridge (dark)",
        *draw(st.sampled_from([(), ("- Party: at ridge",)])),
    ]
    for foe in draw(st.lists(st.sampled_from(ready_foes()), max_size=3, unique=True)):
        name = draw(st.sampled_from([foe.name, '"Test"']) | WORDS.map(quoted))
        lines.append(
            f"- {name} x{draw(st.integers(1, 3))}: {foe.name}, {draw(st.sampled_from(DETAILS))}"
        )
    [scene] = from_markdown("\n".join(lines)).scenes
    kinds = draw(st.sampled_from([(), ("note",), ("aloud", "aloud", "note"), ("note", "aloud")]))
    things = records(Thing, WORDS, st.integers(1, 99), note=MAYBE)
    return scene._replace(
        foes=scene.foes._replace(
            name=draw(WORDS),
            circumstances=tuple(draw(st.lists(CIRCUMSTANCES, max_size=2))),
            treasure=tuple(draw(st.lists(things, max_size=1))),
        ),
        passages=tuple(Passage(kind, "\n\n".join(draw(PROSE))) for kind in kinds),
        time_of_day=draw(st.none() | st.integers(0, 86_399)),
        takes=draw(st.integers(0, 10**8)),
        tests=tuple(draw(st.lists(TESTS, max_size=2))),
        traps=tuple(draw(st.lists(TRAPS, max_size=2))),
    )


@pytest.mark.slow
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(WORDS, st.lists(scenes(), min_size=1, max_size=2))
def test_any_adventure_reads_back_the_same(name, written):
    sent = tuple(scene._replace(id="", adventure=name) for scene in written)
    read = from_markdown(to_markdown(Adventure(name, sent)))
    assert read.name == name
    for back, scene in zip(read.scenes, sent, strict=True):
        assert back.foes._asdict() == scene.foes._asdict()
        assert back._replace(id="")._asdict() == scene._asdict()


def test_each_scene_of_several_adventures_reads_back_under_its_own():
    one, two = from_markdown("# A\n\nFirst.\n\n## One\n## Two").scenes
    [other] = from_markdown("---\nauthor: Ann\n---\n# B\n\n> Second.\n\n## One").scenes
    loose = two._replace(adventure="")
    text = to_markdown(Adventure("Thursdays", (loose, one, other, loose, two)))
    read = from_markdown(text).scenes
    assert [scene.adventure for scene in read] == ["Thursdays", "A", "B", "B", "A"]
    assert (read[1], read[4], read[2].id) == (one, two, other.id)
    assert [passage.text for passage in read[2].preface] == [p.text for p in other.preface]


STARTS = (
    "",
    "",
    "# ",
    "### ",
    "> ",
    "- ",
    "  - ",
    "1. ",
    "- Test: ",
    "- Trap: ",
    "- When: ",
    "- Orc: ",
)
TYPED = st.sampled_from(BELL.split("\n")) | st.builds(str.__add__, st.sampled_from(STARTS), LINE)


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(TYPED, max_size=12), st.data())
def test_no_word_of_any_text_is_lost_and_a_second_trip_changes_nothing(lines, data):
    at = data.draw(st.integers(0, len(lines)))
    text = "\n".join([*lines[:at], f"{data.draw(st.sampled_from(STARTS))}zyzzyva", *lines[at:]])
    adventure = from_markdown(text)
    assert all(0 <= mark.start <= mark.end <= len(text) for mark in adventure.marks)
    out = to_markdown(adventure)
    assert re.search("(?i)zyzzyva", out)
    assert to_markdown(from_markdown(out)) == out
