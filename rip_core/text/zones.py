"""Reads and writes a line of zones: `near bank, bridge (narrow 2), ridge (in cover)`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rip_core.rules.names import name_key
from rip_core.rules.records import Refusal
from rip_core.text.parts import QUOTED, TextPart, plain
from rip_core.text.words import Words, key, quoted, spelt, written

_SEPARATORS = (",", ";", "|", "and", "&", "+")
_EXAMPLE = "“bridge (narrow 2, rough, dark)”"
_ARROW = re.compile(rf"({QUOTED}|\([^()]*\))|→| (?:-*>|-+|/) ")
MOST_ABREAST = 99


class WrittenZone(NamedTuple):
    """A zone as a line gives it, with only the names of its conditions."""

    name: str
    rough: bool = False
    narrow: int = 0
    conditions: tuple[str, ...] = ()


@lru_cache(maxsize=256)
def zone_key(name: str) -> str:
    """Equal for names of one zone: "Far bank" and "the far-bank"."""
    return key(name_key(name).removeprefix("the "))


def split_zones(line: str) -> tuple[str, ...]:
    """Each zone of a typed line, with its brackets, as `SetZones` takes them."""
    text = _balanced(line)
    zones = _parts(text)
    # Arrows, dashes and slashes part zones only in a line with no comma, as a name may hold one.
    return zones if len(zones) > 1 else _parts(_ARROW.sub(lambda found: found[1] or ",", text))


def _parts(text: str) -> tuple[str, ...]:
    return tuple(part.text for part in TextPart(text, 0, len(text)).split())


def _balanced(typed: str) -> str:
    """The plain text, if every bracket in it is closed before the next opens."""
    words, brackets = Words(plain(typed)), ""
    while words.skip_until("(", ")") or words.next:
        brackets += words.take("(", ")")
    if brackets.replace("()", ""):
        raise Refusal(f"A bracket is missing. Write a zone as {_EXAMPLE}.")
    return words.text


def read_zone(text: str) -> WrittenZone:
    """One zone: its name, and perhaps in brackets `rough`, `narrow 2` and any conditions."""
    if len(_parts(_balanced(text))) > 1:
        raise Refusal(f"“{text}” is more than one zone. Put a name like that in quotes.")
    words = Words(plain(text))
    name = spelt(words.skip_until("("), capital=True)
    if not name.strip():
        raise Refusal("Each zone needs a name.")
    zone = WrittenZone(name)
    while words.take("("):
        while not words.take(")"):
            if not words.take(*_SEPARATORS):
                zone = _with_feature(zone, words)
    if words.next:
        raise Refusal(f"“{words.skip_until()}” follows the brackets of {name}. Add a comma.")
    return zone


def _with_feature(zone: WrittenZone, words: Words) -> WrittenZone:
    if words.take("rough"):
        return zone._replace(rough=True)
    if words.take("narrow"):
        words.take(":", "=", "-")
        if not 1 <= (abreast := words.number() or 0) <= MOST_ABREAST:
            limits = f"from 1 to {MOST_ABREAST}"
            raise Refusal(f"Say how many can fight in {zone.name}, {limits}: “narrow 2”.")
        return zone._replace(narrow=abreast)
    first = words.at
    name = spelt(words.name("rough", "narrow", *_SEPARATORS), capital=True)
    if not name.strip() or words.next_kind == "number":
        words.at = first
        unread = words.skip_until(")", *_SEPARATORS)
        raise Refusal(f"“{unread}” is not understood. Write a zone as {_EXAMPLE}.")
    return zone._replace(conditions=(*zone.conditions, name))


def write_zones(zones: Iterable[WrittenZone]) -> str:
    """The line that reads back to these zones."""
    return ", ".join(map(_write_zone, zones))


def _write_zone(zone: WrittenZone) -> str:
    features = ["rough"] * zone.rough + [f"narrow {zone.narrow}"] * bool(zone.narrow)
    features += map(_write_condition, zone.conditions)
    is_plain = all(c.isalnum() or c in " '’-" for c in zone.name) and plain(zone.name) == zone.name
    name = (
        zone.name if is_plain and spelt(zone.name, capital=True) == zone.name else quoted(zone.name)
    )
    return f"{name} ({', '.join(features)})" if features else name


def _write_condition(name: str) -> str:
    if any(key(word) in ("rough", "narrow") for word in name.replace("-", " ").split()):
        return quoted(name)
    text = written(name, capital=True)
    return text.lower() if spelt(text.lower(), capital=True) == name else text
