"""Reads Markdown into an adventure: its name, its scenes, and marks for the GM."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from textwrap import shorten
from typing import NamedTuple, get_args

from rip_core.campaign.commands.adventures import MAX_SCENES
from rip_core.campaign.records import Passage, Scene, digest
from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules, default_rules
from rip_core.rules.terms import ModelId
from rip_core.saves.adventures import Adventure
from rip_core.saves.markdown.blocks import Block, blocks_in, evened, heading_words
from rip_core.saves.markdown.items import MAX_STATES, SceneBuilder
from rip_core.saves.markdown.labels import group_label, is_for_the_gm, labelled
from rip_core.saves.markdown.own_rows import ROWS, read_row, rows_used, with_rows
from rip_core.saves.stat_lines import vocabulary_for
from rip_core.saves.text import size_of
from rip_core.text.entries import MAX_NOTES
from rip_core.text.marks import LONG_NAME, Mark
from rip_core.text.sheets import fits
from rip_core.text.vocabulary import LONGEST_NAME, Vocabulary

MAX_TEXT = 200_000
MAX_LINES = 10_000
MAX_ITEMS = 2_000
MAX_PEOPLE = 2_000
TOO_LONG = f"This is over the limit of {MAX_TEXT // 1_000} KB. Split it into several adventures."

FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *+\n(?=[\w-]++ *+[:=])(?s:.*?)\n(?:\1|\.\.\.) *+$", re.MULTILINE
)
_TITLE = re.compile(r"(?im)^(?:title|name) *+[:=] *+[\"']?(.+?)[\"']? *+$")
# Chat programs put a whole text in a fence, perhaps with some words of their own around it.
_FENCED = re.compile(
    r"(?:(?![#`]).*+\n)*+(?P<opens>(`{3,}+)(?:(?:md|markdown) *+(?=\n)| *+(?=\n\s*+#)))"
    r"(?s:.*)\n(?P<closes>\2) *+(?:\n|\Z)"
)


class _Section(NamedTuple):
    """A heading, and the blocks as far as the next. The first section may have no heading."""

    heading: Block | None
    blocks: list[Block]

    @property
    def name(self) -> str:
        return heading_words(self.heading.text) if self.heading else ""

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else 0


class _Part(NamedTuple):
    """One adventure of a text."""

    title: str
    introduction: list[Block]
    sections: list[_Section]  # of its scenes


class _Built(NamedTuple):
    scene: Scene
    marks: list[Mark]
    states: int  # how many parts say how a creature starts


def from_markdown(
    text: str, library: Iterable[object] = (), rules: Rules | None = None, model: ModelId = "rip"
) -> Adventure:
    """The adventure in a text. Only a text that is past the limits is refused.

    Stat lines are read as by `from_text`. Whatever is not understood is marked, and kept.
    """
    check_size(text)
    text = evened(text)
    _check_limit(text.count("\n"), MAX_LINES, "lines")
    if fenced := _FENCED.match(text):
        for start, end in map(fenced.span, ("opens", "closes")):
            text = text[:start] + " " * (end - start) + text[end:]
    front = FRONT_MATTER.match(text, 0, MAX_NOTES)
    sections = _sections(blocks_in(text, front.end() if front else 0))
    named = _TITLE.search(front[0]) if front else None
    parts = _parts(sections, named[1] if named else "")
    sections = [section for part in parts for section in part.sections]
    _check_limit(len(sections), MAX_SCENES, "scenes")
    _check_limit(sum(b.kind == "item" for s in sections for b in s.blocks), MAX_ITEMS, "items")

    rules = rules or default_rules()
    library, own = tuple(library), _with_own_rows(rules, sections)
    # An adventure has no party in it, so "Vask: mage" is its villain.
    vocabulary = vocabulary_for(library, own, heroes="foes")
    scenes, marks = _scenes(parts, vocabulary, model)
    # A row that no scene uses would not outlast the text. Without it, its line is marked and kept.
    if own != rules and _names(used := with_rows(rules, rows_used(scenes, rules))) != _names(own):
        scenes, marks = _scenes(parts, vocabulary_for(library, used, heroes="foes"), model)
    if scenes and front:
        kept = Passage("unread", re.sub(" +\n", "\n", front[0].strip()))
        scenes[0] = scenes[0]._replace(preface=(kept, *scenes[0].preface))
    name = parts[0].title or (scenes[0].name if scenes else "")
    return Adventure(name, tuple(scenes), tuple(marks))


def _with_own_rows(rules: Rules, sections: Sequence[_Section]) -> Rules:
    """The rules with the text's own spells and conditions, which any of its scenes may use."""
    items = (labelled(b.text) for s in sections for b in s.blocks if b.kind == "item")
    rows = [(item.name, read_row(*item)[0]) for item in items if item and item.name in ROWS]
    rules = with_rows(rules, ((label, row) for label, row in rows if row))
    for label, (_, field) in ROWS.items():
        _check_limit(
            len(getattr(rules, field)), get_args(Rules.__annotations__[field])[1].high, f"{label}s"
        )
    return rules


def _names(rules: Rules) -> set[tuple[str, str]]:
    return {(field, row.name) for _, field in ROWS.values() for row in getattr(rules, field)}


def _scenes(
    parts: Sequence[_Part], vocabulary: Vocabulary, model: ModelId
) -> tuple[list[Scene], list[Mark]]:
    scenes, marks, namesakes, people, states = [], [], Counter[tuple[str, str]](), 0, 0
    for part, section in ((p, s) for p in parts for s in p.sections):
        scene, found, count = _read(section, vocabulary, model)
        if section is part.sections[0]:
            introduction = _read(_Section(None, part.introduction), vocabulary, model)
            scene = scene._replace(preface=introduction.scene.passages)
        scene = scene._replace(adventure=part.title)
        namesakes[scene.title] += 1
        scenes.append(scene._replace(id=_scene_id(*scene.title, namesakes[scene.title])))
        marks += found
        _check_limit(people := people + len(scene.foes.creatures), MAX_PEOPLE, "creatures")
        _check_limit(states := states + count, MAX_STATES, "wounds, conditions and the like")
    return scenes, marks


_scene_id = lru_cache(maxsize=2 * MAX_SCENES)(digest)


def check_size(text: str) -> None:
    if len(text) > MAX_TEXT or size_of(text) > MAX_TEXT:
        raise Refusal(TOO_LONG)


def _check_limit(count: int, most: int, things: str) -> None:
    if count > most:
        raise Refusal(f"This is over the limit of {most:,} {things}. Split it into several parts.")


def _sections(blocks: Iterable[Block]) -> list[_Section]:
    """A section for each heading, but for one such as "Treasure" that labels a part of a scene."""
    sections, under = [_Section(None, [])], ""
    last = None  # the latest block under that label
    for block in blocks:
        above, blocks_so_far = sections[-1]
        # Right under a title, a heading is a scene whatever its name.
        is_title = sections[-1].level == 1 and len(sections) == 2
        is_within = above and above.level < block.level and not is_title
        if (block.kind == "label" or is_within) and (label := group_label(block.text)):
            under, last = label, None
        elif block.kind == "heading":
            sections.append(_Section(block, []))
            under = ""
        elif block.kind in ("unquoted", "aside"):
            # These warn that players will get the quotation above, which is untrue of a note.
            if blocks_so_far[-1].under != "note":
                blocks_so_far.append(block)
        else:
            if _ends_the_label(under, last, block):
                under = ""
            blocks_so_far.append(block._replace(under=block.under or under))
            last = last if block.under else block
    return sections if sections[0].blocks else sections[1:]


def _ends_the_label(label: str, last: Block | None, block: Block) -> bool:
    """Whether a label stops short of the block that follows `last`. In doubt, players get less."""
    if label == "aloud" and block.kind == "note" and is_for_the_gm(block.text):
        return True
    if not last:
        return False
    if last.kind == "item":
        return block.kind != "item"
    if label == "aloud":
        return last.kind != "note" or block.kind != "note"
    if label == "note" and block.kind == "item":
        return not last.text.endswith(":")
    return label == "note" and block.kind == "aloud" and last.kind != "aloud"


def _parts(sections: list[_Section], title: str) -> list[_Part]:
    """A heading starts another adventure if it stands over scenes just as the first does."""
    headed = [at for at, section in enumerate(sections) if section.heading]
    over_others = [at for at in headed[:-1] if sections[at].level < sections[at + 1].level]
    starts = [
        at
        for at in over_others[1:]
        if over_others[0] == headed[0] and sections[at].level == sections[headed[0]].level
        if _is_prose(sections[at].blocks)
    ]
    parts = (_title_apart(sections[a:z], title) for a, z in pairwise([0, *starts, len(sections)]))
    return [part._replace(title=part.title[:LONGEST_NAME].strip()) for part in parts]


def _title_apart(sections: list[_Section], title: str) -> _Part:
    """The adventure's name, what it says ahead of its first scene, and the scenes' sections.

    The first heading names the adventure. It is a scene too if it has a scene's parts, or if it has
    any text and stands level with the next.
    """
    introduction: list[Block] = []
    if len(sections) > 1 and not sections[0].heading and _is_prose(sections[0].blocks):
        introduction, sections = sections[0].blocks, sections[1:]
    if len(sections) < 2 or not (first := sections[0].heading):
        return _Part(title, introduction, sections)
    blocks, second = sections[0].blocks, sections[1].heading
    is_above = second and first.level < second.level
    if not is_above and (blocks or title not in ("", sections[0].name)):
        return _Part(title, introduction, sections)
    if _is_prose(blocks):
        return _Part(sections[0].name, introduction + blocks, sections[1:])
    return _Part(sections[0].name, introduction, sections)


def _is_prose(blocks: Sequence[Block]) -> bool:
    return not any(block.kind in ("item", "table") for block in blocks)


def _read(section: _Section, vocabulary: Vocabulary, model: ModelId) -> _Built:
    name, blocks, marks = section.name, section.blocks, []
    if section.heading and len(name) > LONGEST_NAME:
        start = section.heading.start
        marks.append(Mark(name, start, start, LONG_NAME))
        blocks = [Block("note", name, start), *blocks]
    if not name or marks:
        words = (name or (blocks[0].text if blocks else ""))[: 2 * LONGEST_NAME].strip("*_ ")
        name = shorten(words, LONGEST_NAME // 2, placeholder="…").strip("…") or "A scene"
    # Counted from its first block, a scene that has only moved is found in the cache.
    origin = blocks[0].start if blocks else 0
    moved = tuple(Block(kind, text, at - origin, 0, under) for kind, text, at, _, under in blocks)
    scene, found, states = _built(name, moved, vocabulary, model)
    marks += (m.moved(origin + m.start, origin + m.end) for m in found)
    return _Built(scene, marks, states)


@lru_cache(maxsize=2 * MAX_SCENES)
def _built(name: str, blocks: tuple[Block, ...], vocabulary: Vocabulary, model: ModelId) -> _Built:
    builder = SceneBuilder(vocabulary)
    try:
        scene = builder.build(Encounter(name, vocabulary.rules, model), blocks)
    except Refusal as refusal:
        raise Refusal(f"“{name}”: {refusal.in_words()}") from None
    lists = [(Scene, field, getattr(scene, field)) for field in ("passages", "tests", "traps")]
    for record, field, value in (*lists, (Encounter, "circumstances", scene.foes.circumstances)):
        if not fits(record, field, value):
            raise Refusal(f"“{name}” has more {field} than a scene holds. Split it in two.")
    return _Built(scene, builder.marks, builder.state_count)
