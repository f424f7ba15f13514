"""Values on a sheet that the rules would ignore. Typed ones are refused; stored ones load."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rip_core.rules.equipment import Weapon
from rip_core.rules.names import name_key
from rip_core.rules.records import Refusal
from rip_core.rules.sheet import BASIC_ATTRIBUTES, Sheet

_NOUNS = {"skills": "a skill", "attributes": "an attribute"}


class Mistake(NamedTuple):
    about: str | int  # tells it from other mistakes, wherever an edit moves it
    reason: str
    place: str


def refuse_new_mistakes(record: object, *earlier: object) -> None:
    """Raise a `Refusal` at the first mistake that did not come from one of the earlier records."""
    inherited = Counter(mistake.about for mistake in _mistakes(earlier, ""))
    for mistake in _mistakes(record, ""):
        inherited[mistake.about] -= 1
        if inherited[mistake.about] < 0:
            raise Refusal(mistake.reason, mistake.place.lstrip("."))


def _mistakes(record: object, place: str) -> Iterator[Mistake]:
    if isinstance(record, Sheet):
        yield from _repeats(record, place)
    if isinstance(record, Weapon):
        if record.poison_strength and not record.poison:
            reason = "Name the poison, or set its strength to 0."
            yield Mistake(record.poison_strength, reason, f"{place}.poison")
    elif hasattr(record, "_asdict"):
        for name, part in record._asdict().items():
            yield from _mistakes(part, f"{place}.{name}")
    elif isinstance(record, tuple):
        for at, part in enumerate(record):
            yield from _mistakes(part, f"{place}[{at}]")


def _repeats(sheet: Sheet, place: str) -> Iterator[Mistake]:
    """Skills and attributes that share a name, of which a test could find only one."""
    taken = {
        name: f"{name.title()} has a field of its own. Set it there." for name in BASIC_ATTRIBUTES
    }
    for rows, noun in _NOUNS.items():
        for at, row in enumerate(getattr(sheet, rows)):
            key = name_key(row.name)
            if key in taken:
                yield Mistake(key, taken[key], f"{place}.{rows}[{at}].name")
            taken.setdefault(key, f"There is already {noun} called “{row.name}”.")
