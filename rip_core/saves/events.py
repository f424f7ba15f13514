"""An event as a log stores it: a row with no field names, since storage is tight.

The sentence is stored too, so that a backup can be read and a later release leaves it alone.
"""

from typing import Any, cast, get_args

from rip_core.rules import Refusal
from rip_core.rules.events import Event, Shown, Why
from rip_core.rules.records import read, write
from rip_core.rules.terms import Mark
from rip_core.saves.reading import as_list

_MARKS = get_args(Mark)


def write_event(event: Event) -> list[Any]:
    # Facts are mostly empty, so they keep their names. JSON writes any other record as a row.
    rolls: Any = [roll if roll.apparent else roll[:-1] for roll in event.rolls]  # few have one
    return list(event._replace(facts=write(event.facts), rolls=rolls))


def read_events(stored: object) -> tuple[Event, ...]:
    return tuple(map(_read_event, as_list(stored)))


def _read_event(stored: object) -> Event:
    fields = _named(stored, Event._fields)
    why = as_list(fields.pop("why", []))
    fields["rolls"] = [_named(row, Shown._fields) for row in as_list(fields.get("rolls", []))]
    return read(fields, Event)._replace(why=tuple(map(_read_why, why)))


def _read_why(row: object) -> Why:
    """Reasons make up most of a log, so a well-formed one skips the slower general reader."""
    match row:
        case [str(text), str(rule), mark] if mark in _MARKS:
            return Why(text, rule, cast("Mark", mark))
    return read(_named(row, Why._fields), Why)


def _named(row: object, columns: tuple[str, ...]) -> dict[str, Any]:
    """A stored row by field name. Format 1 stored names, and a row may lack its last columns."""
    if isinstance(row, dict):
        return dict(row)
    if len(cells := as_list(row)) > len(columns):
        raise Refusal("is too long")
    return dict(zip(columns, cells, strict=False))
