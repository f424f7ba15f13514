"""Writes an adventure as the Markdown that reads back to it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rip_core.campaign.prepared import with_new_ids
from rip_core.campaign.records import Passage, Scene
from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter, apply
from rip_core.fight.commands import AddGroups, Group, SetTime
from rip_core.fight.conditions.effects import MOUNTED, Condition
from rip_core.fight.foes import Foe, bestiary
from rip_core.fight.mobs import likeness
from rip_core.fight.state.encounter import NOON
from rip_core.fight.state.numbering import labels, split_number
from rip_core.fight.zones.layout import zones_line
from rip_core.heroes import Calling, callings
from rip_core.rules import Rules, Sheet, default_rules
from rip_core.rules.lists import relisted_things, to_library, with_each_item
from rip_core.rules.name_counts import in_plural
from rip_core.rules.things import shown
from rip_core.saves.adventures import Adventure
from rip_core.saves.markdown import times
from rip_core.saves.markdown.blocks import blocks_in, escaped, escaped_item, evened
from rip_core.saves.markdown.conditions import write_condition
from rip_core.saves.markdown.labels import group_label, labelled
from rip_core.saves.markdown.own_rows import own_rows, with_rows, write_row
from rip_core.saves.markdown.places import write_places, write_zone
from rip_core.saves.markdown.reading import FRONT_MATTER
from rip_core.saves.markdown.rolls import write_roll
from rip_core.saves.markdown.states import read_state, write_state
from rip_core.saves.stat_lines import vocabulary_for
from rip_core.text.entries import Reader
from rip_core.text.vocabulary import CUSTOM, Vocabulary
from rip_core.text.words import quoted
from rip_core.text.writing import differences, write_parts, write_things

_PARAGRAPH = re.compile(r"(?ms)^```.*?\n```$|\S.*?(?=\n\s*?\n|\Z)")


def to_markdown(adventure: Adventure, library: Iterable[object] = ()) -> str:
    """An adventure's text. Its own monsters, spells and conditions are written out.

    Given a `library`, it also reads back the same beside any namesakes in that.
    """
    scenes = adventure.scenes
    preface = list(scenes[0].preface if scenes else ())
    has_front = preface and preface[0].kind == "unread" and FRONT_MATTER.fullmatch(preface[0].text)
    blocks = [preface.pop(0).text] if has_front else []
    # Each row is given once, in the first scene that uses it.
    first_uses = {row: at for at, s in reversed([*enumerate(scenes)]) for row in own_rows(s)}
    given = [
        [write_row(*r) for r in first_uses if first_uses[r] == at] for at in range(len(scenes))
    ]
    vocabulary = vocabulary_for(library, with_rows(default_rules(), first_uses), heroes="foes")
    titles = _titles(adventure)
    texts = [
        list(_scene(scene, [*_items(scene, vocabulary), *given[at]], is_first=at in titles))
        for at, scene in enumerate(scenes)
    ]
    # A lone scene needs no title, nor do several that have none and start with some text.
    is_untitled = scenes and not scenes[0].adventure and titles == {0: scenes[0].name}
    if titles[0] and not (is_untitled and (len(scenes) == 1 or len(texts[0]) > 1)):
        blocks.append(f"# {_heading(titles[0])}")
    blocks += _passages(preface)
    for at, text in enumerate(texts):
        if at and at in titles:
            # Front matter stands only at the top of a text, so here it is a note.
            prose = (
                p._replace(kind="note") if p.kind == "unread" else p for p in scenes[at].preface
            )
            blocks += (f"# {_heading(titles[at])}", *_passages(prose))
            if group_label(_heading(scenes[at].name)):
                text[0] += "\\"  # or a scene called "Treasure" would read as a label
        blocks += text
    return "\n\n".join(blocks) + "\n" * bool(blocks)


def _titles(adventure: Adventure) -> dict[int, str]:
    """The name of each adventure among the scenes, by the position at which it starts.

    A scene that is of no adventure stays with those before it.
    """
    named = [(at, scene.adventure) for at, scene in enumerate(adventure.scenes) if scene.adventure]
    starts = dict(next(run) for _, run in groupby(named, key=itemgetter(1)))
    return {0: adventure.name} | (starts if len(starts) > 1 else {})


def _heading(name: str) -> str:
    return re.sub(r"\\|^[*_]|#$", r"\\\g<0>", " ".join(evened(name).split()))


def _scene(scene: Scene, items: list[str], *, is_first: bool) -> Iterator[str]:
    yield f"## {_heading(scene.name)}"
    passages = list(scene.passages if is_first else (*scene.preface, *scene.passages))
    last: list[str] = []
    while passages and passages[-1].kind == "unread":
        last.insert(0, escaped_item(passages.pop().text))
    yield from _passages(passages)
    if items := [*items, *last]:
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


def _items(scene: Scene, vocabulary: Vocabulary) -> Iterator[str]:
    foes, rules = scene.foes, scene.foes.rules
    own_words = vocabulary_for((), rules, heroes="foes")
    when = [] if scene.time_of_day is None else [times.write_time(scene.time_of_day)]
    when += (write_condition(each, own_words) for each in foes.circumstances)
    zones = list(foes.zones)
    for at, zone in enumerate(zones):
        # A line of zones has only the names of their conditions.
        if any(each != Condition(each.name) for each in zone.conditions):
            when += (
                f"{write_condition(c, own_words)} {write_zone(zone.name)}" for c in zone.conditions
            )
            zones[at] = zone._replace(conditions=())
    if when:
        yield f"When: {', '.join(when)}"
    if scene.takes:
        yield f"Takes: {times.write_span(scene.takes)}"
    if zones:
        yield f"Zones: {zones_line(zones)}"
    yield from write_places(scene)
    yield from _people(_as_if_read(foes), vocabulary, own_words)
    yield from (f"Test: {write_roll(test, vocabulary)}" for test in scene.tests)
    yield from (f"Trap: {write_roll(trap, vocabulary)}" for trap in scene.traps)
    if treasure := relisted_things(foes.treasure, rules, default_rules()):
        yield f"Treasure: {write_things(treasure, vocabulary)}"


def _as_if_read(foes: Encounter) -> Encounter:
    """The people as a text numbers them, in order and with a mob under its first, at its hour."""
    if foes.now != NOON:
        foes, _ = apply(foes, SetTime(NOON), Answers())
    ids = {creature.id: at for at, creature in enumerate(foes.creatures, 1)}
    sizes = Counter(creature.mob for creature in foes.creatures)
    mobs = {c.mob: ids[c.id] for c in reversed(foes.creatures) if c.mob and sizes[c.mob] > 1}
    creatures = (
        with_new_ids(c, lambda who: ids.get(who, 0)).in_mob(mobs.get(c.mob, 0))
        for c in foes.creatures
    )
    return foes._replace(creatures=tuple(creatures))


def _people(foes: Encounter, vocabulary: Vocabulary, own_words: Vocabulary) -> Iterator[str]:
    """A line for each run of alike creatures whose numbers the reader would give them again."""

    def kind(creature: Creature) -> object:
        return likeness(creature), creature._replace(id=0, sheet=Sheet(""), gear_moves=())

    lines, taken = list[tuple[Creature, Group]](), list[str]()
    for _, alike in groupby(foes.creatures, kind):
        first, *_ = run = list(alike)
        stem = split_number(first.name)[0]
        is_as_made = shown(first.counters) == shown(first.sheet.counters)
        sheet = first.sheet if is_as_made else first.sheet_with_pack
        sheet = sheet._replace(
            mounted=sheet.mounted or first.conditions[:1] == (Condition(MOUNTED),)
        )
        zone = foes.zones[first.zone].name if foes.zones else ""
        is_counted = labels(taken, stem, len(run)) == [creature.name for creature in run]
        named = [(first, stem, len(run))] if is_counted else [(one, one.name, 1) for one in run]
        for one, name, count in named:
            lines.append((one, Group(sheet._replace(name=name), count, first.hidden, zone)))
            taken += labels(taken, name, count)
    if not lines:
        return
    add = AddGroups(tuple(group for _, group in lines), as_given=True)
    fresh, _ = apply(Encounter(foes.name, foes.rules, foes.model, zones=foes.zones), add, Answers())
    for one, (sheet, count, hidden, zone) in lines:
        state = write_state(fresh, fresh.creatures[one.id - 1], one, own_words)
        more = ([write_zone(zone)] if zone else []) + ["hidden"] * hidden
        yield _stat_line(_for_any_table(sheet, foes.rules), count, (*more, *state), vocabulary)


def _for_any_table(sheet: Sheet, rules: Rules) -> Sheet:
    """The sheet under the default lists. Gear that only this house lists becomes its own."""
    sheet, usual = to_library(sheet, rules), default_rules()
    ids = {row.listed for rows in (usual.weapons, usual.armour) for row in rows}
    return with_each_item(
        sheet, lambda item: item._replace(listed=item.listed * (item.listed in ids))
    )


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
        usual = base.sheet._replace(side="foes") if isinstance(base, Calling) else base.sheet
        details += ([*start, *parts] for parts in differences(sheet, usual))
    is_plain = plain.isprintable() and plain[0].isalnum() and "\\" not in plain
    lines = [
        f"{name}: {', '.join((*parts, *more))}".removesuffix(": ")
        for name in ((plain, exact) if is_plain else (exact,))
        for parts in details
    ]
    for line in sorted(lines, key=len):
        read = [] if labelled(line) else Reader(vocabulary, is_state=read_state).read(line)
        found = [(entry.sheet, entry.count, entry.marks) for entry in read]
        if found == [(sheet, count, ())] and not re.match(r"\d+[.)]", line):
            return line
    return f"{exact}: {', '.join((*details[1], *more))}"
