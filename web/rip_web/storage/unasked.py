"""Rolls that players make unasked. They are lines at the end of a log entry, and of no delta."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rip_core.fight import Encounter
from rip_core.rules.events import Event
from rip_web.storage.log import mark_of, read_entry, with_mark, write_entry

MOST_UNASKED = 8  # that one entry keeps


def _lines_in(entries: Iterable[str]) -> list[Event]:
    marked = (entry for entry in entries if '"unasked"' in entry)  # few are worth reading
    return [event for entry in marked for event in read_entry(entry) if event.facts.unasked]


def carried_over(recorded: Iterable[str], entries: Iterable[str], to: Encounter) -> list[Event]:
    """The unasked rolls that these entries have gained since a delta recorded them.

    Those of a hero who is no longer there are left out, as another creature may get its id.
    """
    gained = (Counter(_lines_in(entries)) - Counter(_lines_in(recorded))).elements()
    return [line for line in gained if any(one.id in line.who for one in to.creatures)]


def is_misplaced(event: Event, encounter: Encounter) -> bool:
    """Whether it is an unasked roll, and no hero has both its id and its name any more."""
    heroes = (
        one for one in encounter.creatures if one.sheet.side == "party" and one.id in event.who
    )
    return event.facts.unasked and not any(hero.name == event.facts.who for hero in heroes)


def with_lines(entry: str, lines: Sequence[Event]) -> str:
    """The entry, or a new one for "", with these after its other unasked rolls."""
    return _rewritten(entry, (*_lines_in([entry]), *lines)[-MOST_UNASKED:])


def without_lines(entry: str) -> str:
    return _rewritten(entry, ()) if _lines_in([entry]) else entry


def _rewritten(entry: str, lines: Sequence[Event]) -> str:
    result = (event for event in read_entry(entry or "[]") if not event.facts.unasked)
    return with_mark(write_entry((*result, *lines)), mark_of(entry))
