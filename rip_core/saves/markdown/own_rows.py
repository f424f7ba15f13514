"""Reads and writes the GM's own spells and conditions: `Spell: Toll: dark magic, sets Afraid`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rip_core.campaign.commands.adventures import Arrival, rules_for
from rip_core.campaign.records import Scene
from rip_core.rules import Refusal, Rules, Spell, default_rules
from rip_core.rules.lists import with_row_ids
from rip_core.rules.names import row_named
from rip_core.rules.records import read
from rip_core.rules.tables import ConditionKind
from rip_core.rules.terms import MINUTE
from rip_core.saves.markdown.fields import read_field, write_fields
from rip_core.saves.markdown.times import read_span
from rip_core.text.grammar import LONGEST_PART
from rip_core.text.marks import CONTRADICTS, NOT_UNDERSTOOD, Mark
from rip_core.text.parts import QUOTED, TextPart
from rip_core.text.words import Words, spelt, written

MOST_PARTS = 40
_NAME = re.compile(rf"({QUOTED}|[^:\"]{{1,200}}?)(?: *+:| ++- )")


class RowKind(NamedTuple):
    record: Any
    field: str  # of `Rules`


ROWS = {"spell": RowKind(Spell, "spells"), "condition": RowKind(ConditionKind, "condition_list")}


def read_row(label: str, text: TextPart) -> tuple[Any, list[Mark]]:
    """The row that follows a label, or None if it has no name and colon, and the marks on it."""
    record = ROWS[label].record
    if not (found := _NAME.match(text.text)):
        return None, []
    kinds = {f: kind for f, kind in record.__annotations__.items() if f not in ("name", "listed")}
    said, marks = {"name": spelt(found[1], capital=True)}, []
    parts = text.cut(found.end()).split()
    if len(parts) > MOST_PARTS or not _is_valid(said, record):
        return None, []
    for part in parts:
        words = Words(_in_minutes(part.text))
        patch = read_field(words, kinds) if len(part.text) <= LONGEST_PART else None
        if not patch or words.next or not _is_valid(said | patch, record):
            marks.append(Mark(*part, NOT_UNDERSTOOD))
        elif patch.keys() & said.keys():
            marks.append(Mark(*part, CONTRADICTS))
        else:
            said |= patch
    return read(said, record), marks


def _in_minutes(text: str) -> str:
    """A spell counts minutes, so `lasts 1 hour` is `lasts 60 minutes`."""
    word, _, time = text.partition(" ")
    seconds = read_span(time)
    return f"{word} {seconds // MINUTE} minutes" if seconds and not seconds % MINUTE else text


def _is_valid(said: dict[str, Any], record: Any) -> bool:
    try:
        read(said, record)
    except Refusal:
        return False
    return True


def with_rows(rules: Rules, rows: Iterable[tuple[str, Any]]) -> Rules:
    """The rules with each of these rows, given with its label, whose name they lack."""
    more: Any = rules
    for label, row in rows:
        listed = getattr(more, field := ROWS[label].field)
        if not row_named(row.name, listed):
            more = more._replace(**{field: (*listed, row)})
    return rules if more is rules else with_row_ids(more, rules)


def rows_used(scenes: Iterable[Scene], rules: Rules) -> Iterator[tuple[str, Any]]:
    """The rows that scenes use and these rules lack, each with its label."""
    needed = rules_for([Arrival(scene, "new") for scene in scenes], rules)
    for label, (_, field) in ROWS.items():
        yield from ((label, row) for row in getattr(needed, field)[len(getattr(rules, field)) :])


def own_rows(scene: Scene) -> Iterator[tuple[str, Any]]:
    """The rows that a scene's text must give. A stat line calls a renamed spell by its old name."""
    rules, usual = scene.foes.rules, default_rules()
    if (rules.spells, rules.condition_list) != (usual.spells, usual.condition_list):
        for label, row in rows_used([scene], usual):
            spell = rules.spell(row.name) if label == "spell" else None
            if not (spell and usual.spell(spell.listed)):
                yield label, row


def write_row(label: str, row: Any) -> str:
    fields = row._asdict()
    name = written(fields.pop("name"), capital=True)
    parts = ", ".join(write_fields(fields, row._field_defaults, type(row).__annotations__))
    return f"{label.capitalize()}: {name}: {parts}".rstrip()
