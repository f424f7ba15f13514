"""Writes an adventure as the Markdown that reads back to it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from rip_core.campaign.records import Passage, Scene
from rip_core.fight import Creature
from rip_core.fight.conditions.effects import MOUNTED, Condition, kind_of
from rip_core.fight.foes import Foe, bestiary
from rip_core.fight.mobs import likeness
from rip_core.fight.state.numbering import labels, split_number
from rip_core.fight.zones.layout import zones_line
from rip_core.heroes import Calling, callings
from rip_core.rules import Rules, Sheet, default_rules
from rip_core.rules.lists import relisted_things, to_library
from rip_core.rules.name_counts import in_plural
from rip_core.rules.things import shown
from rip_core.rules.wording import plural
from rip_core.saves.adventures import Adventure
from rip_core.saves.markdown import times
from rip_core.saves.markdown.blocks import blocks_in, escaped, escaped_item, evened
from rip_core.saves.markdown.labels import group_label, labelled
from rip_core.saves.markdown.reading import FRONT_MATTER
from rip_core.saves.markdown.rolls import write_roll
from rip_core.saves.stat_lines import vocabulary_for
from rip_core.text.entries import Reader
from rip_core.text.vocabulary import CUSTOM, Vocabulary
from rip_core.text.words import quoted, written
from rip_core.text.writing import differences, write_parts, write_things

_PARAGRAPH = re.compile(r"(?ms)^```.*?\n```$|\S.*?(?=\n\s*?\n|\Z)")


def to_markdown(adventure: Adventure, library: Iterable[object] = ()) -> str:
    """An adventure's text. Its own monsters are written out, so it needs nobody's library.

    Given a `library`, it also reads back the same beside any namesakes in that.
    """
    library, scenes = tuple(library), adventure.scenes
    preface = list(scenes[0].preface if scenes else ())
    has_front = preface and preface[0].kind == "unread" and FRONT_MATTER.fullmatch(preface[0].text)
    blocks = [preface.pop(0).text] if has_front else []
    # A lone scene needs no title, nor do several that have none and start with some text.
    texts = [list(_scene(scene, library, is_first=scene is scenes[0])) for scene in scenes]
    is_untitled = scenes and not scenes[0].adventure and adventure.name == scenes[0].name
    if adventure.name and not (is_untitled and (len(scenes) == 1 or len(texts[0]) > 1)):
        blocks.append(f"# {_heading(adventure.name)}")
    blocks += (*_passages(preface), *(block for text in texts for block in text))
    return "\n\n".join(blocks) + "\n" * bool(blocks)


def _heading(name: str) -> str:
    return re.sub(r"\\|^[*_]|#$", r"\\\g<0>", " ".join(evened(name).split()))


def _scene(scene: Scene, library: tuple[object, ...], *, is_first: bool) -> Iterator[str]:
    yield f"## {_heading(scene.name)}"
    passages = list(scene.passages if is_first else (*scene.preface, *scene.passages))
    last: list[str] = []
    while passages and passages[-1].kind == "unread":
        last.insert(0, escaped_item(passages.pop().text))
    yield from _passages(passages)
    if items := [*_items(scene, library), *last]:
        yield "\n".join(f"- {item}" for item in items)


def _passages(passages: Iterable[Passage]) -> Iterator[str]:
    for kind, text in passages:
        paragraphs = [found.rstrip() for found in _PARAGRAPH.findall(evened(text))]
        if kind == "note":
            yield from map(_note, paragraphs)
        elif kind == "aloud" and paragraphs:
            lines = "\n\n".join(escaped(re.sub(r"\n\s*\n", "\n", p)) for p in paragraphs).split(
                "\n"
            )
            yield "\n".join(f"> {line}".rstrip() for line in lines)
        elif paragraphs:
            yield f"- {escaped_item(text)}"


def _note(paragraph: str) -> str:
    """As it stands if it reads back so, as a table does, and else with its signs escaped."""
    if (
        "\n" in paragraph
        or not paragraph[0].isalpha()
        or "\\" in paragraph
        or group_label(paragraph)
    ):
        is_shallow = not re.search(r"(?m)^[ \t]*+[-+>\d]", paragraph) and paragraph[:2] != "* "
        read = blocks_in(f"{paragraph}\n\nend") if is_shallow else ()
        if [block[:2] for block in read] != [("note", paragraph), ("note", "end")]:
            return "\n\n".join(map(escaped, re.split(r"\n\s*\n", paragraph)))
    return paragraph


def _items(scene: Scene, library: tuple[object, ...]) -> Iterator[str]:
    foes, rules = scene.foes, scene.foes.rules
    vocabulary = vocabulary_for(library, default_rules())
    hour = [] if scene.time_of_day is None else [times.write_time(scene.time_of_day)]
    if when := [*hour, *(_circumstance(each, rules) for each in foes.circumstances)]:
        yield f"When: {', '.join(when)}"
    if scene.takes:
        yield f"Takes: {times.write_span(scene.takes)}"
    if foes.zones:
        yield f"Zones: {zones_line(foes.zones)}"
    for place in scene.places[:1]:
        party = [_at(foes.zones[place.zone].name)] if place.zone else []
        if party := party + ["last"] * bool(foes.creatures and not place.before):
            yield f"Party: {', '.join(party)}"
    yield from _people(scene, vocabulary)
    yield from (f"Test: {write_roll(test, vocabulary)}" for test in scene.tests)
    yield from (f"Trap: {write_roll(trap, vocabulary)}" for trap in scene.traps)
    if treasure := relisted_things(foes.treasure, rules, default_rules()):
        yield f"Treasure: {write_things(treasure, vocabulary)}"


def _at(zone: str) -> str:
    text = written(zone, capital=True)
    return f"at {text[0].lower()}{text[1:]}" if text[1:].islower() else f"at {text}"


def _circumstance(condition: Condition, rules: Rules) -> str:
    is_listed = any(kind.name == condition.name for kind in default_rules().condition_list)
    name = condition.name.lower() if is_listed else quoted(condition.name)
    details = [condition.side, "secret" * condition.secret]
    if condition.seconds:
        details.append(times.write_span(condition.seconds))
    elif condition.rounds != (kind_of(condition.name, rules).rounds or None):
        details.append(
            "no limit" if condition.rounds is None else plural(condition.rounds, "round")
        )
    said = ", ".join(filter(None, details))
    return f"{name} ({said})" if said else name


def _people(scene: Scene, vocabulary: Vocabulary) -> Iterator[str]:
    """A line for each run of alike creatures whose numbers the reader would give them again."""
    zones, taken = scene.foes.zones, list[str]()

    def kind(creature: Creature) -> object:
        pack = shown(creature.counters)
        return likeness(creature), creature.hidden, creature.zone, pack, _is_mounted(creature)

    for _, alike in groupby(scene.foes.creatures, kind):
        first, *_ = run = list(alike)
        names, stem = [creature.name for creature in run], split_number(first.name)[0]
        lines = [(stem, len(run))] if labels(taken, stem, len(run)) == names else []
        where = [_at(zones[first.zone].name)] if zones else []
        more = (*where, *["hidden"] * first.hidden)
        is_as_made = shown(first.counters) == shown(first.sheet.counters)
        sheet = to_library(first.sheet if is_as_made else first.sheet_with_pack, scene.foes.rules)
        sheet = sheet._replace(mounted=_is_mounted(first))
        for name, count in lines or [(name, 1) for name in names]:
            yield _stat_line(sheet._replace(name=name), count, more, vocabulary)
        taken += names


def _is_mounted(creature: Creature) -> bool:
    """Whether it starts Mounted, by its sheet or because the GM has set that."""
    return creature.sheet.mounted or any(each.name == MOUNTED for each in creature.conditions)


@lru_cache(maxsize=512)
def _stat_line(sheet: Sheet, count: int, more: tuple[str, ...], vocabulary: Vocabulary) -> str:
    """The shortest line that reads back to these creatures. It may start from the bestiary."""
    plain = sheet.name if count == 1 else f"{count} {in_plural(sheet.name)}"
    if count > 1 and sheet.name == sheet.name.capitalize():
        plain = plain.lower()
    exact = quoted(sheet.name) + f" ×{count}" * (count > 1)
    ready: tuple[Foe | Calling, ...] = (*bestiary(), *callings())
    known = (each for each in ready if each.emblem == sheet.emblem)
    important = ["important"] * (count > 1 and not sheet.extra)
    details = [[*write_parts(sheet), *important], [CUSTOM, *write_parts(sheet), *important]]
    for base in known:
        start = [base.name.lower()] * (base.name != sheet.name)
        details += ([*start, *parts] for parts in differences(sheet, base.sheet))
    is_plain = plain.isprintable() and plain[0].isalnum() and "\\" not in plain
    lines = [
        f"{name}: {', '.join((*parts, *more))}".removesuffix(": ")
        for name in ((plain, exact) if is_plain else (exact,))
        for parts in details
    ]
    for line in sorted(lines, key=len):
        read = [] if labelled(line) else Reader(vocabulary).read(line)
        found = [(entry.sheet, entry.count, entry.marks) for entry in read]
        if found == [(sheet, count, ())] and not re.match(r"\d+[.)]", line):
            return line
    return f"{exact}: {', '.join((*details[1], *more))}"
