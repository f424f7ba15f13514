"""The labels that an item may start with, such as `Treasure:`."""

import re
from functools import lru_cache
from typing import NamedTuple

from rip_core.text.parts import Source, TextPart
from rip_core.text.words import key, keyed

LONGEST_LABEL = 40
# Each label, and the other words for it.
_WORDS = {
    "when": ("time", "conditions"),
    "takes": ("duration",),
    "zones": ("zone",),
    "party": ("the party",),
    "test": ("tests", "check", "checks"),
    "trap": ("traps",),
    "treasure": ("treasures", "loot"),
    "spell": (),
    "condition": (),
    "people": ("foes", "enemies", "creatures", "monsters", "npcs"),
    "note": ("notes", "gm", "gm note", "gm notes", "gm only", "dm notes", "secret", "tactics"),
    "aloud": ("read aloud",),
}
LABELS = keyed({word: label for label, others in _WORDS.items() for word in (label, *others)})
# These may stand alone, over a list of their items.
_GROUPS = ("zones", "test", "trap", "treasure", "people", "note", "aloud")
_LABEL = re.compile(r" *+([^\W\d_][\w -]*?)(?: *+:| ++- | *+$)")


class Labelled(NamedTuple):
    """An item's label, and what follows it. Positions are in `Source(item).text`."""

    name: str
    rest: TextPart


def first_words(text: str) -> tuple[TextPart, TextPart] | None:
    """What stands before the colon of a plain text, if it is short, and what follows."""
    whole, found = TextPart(text, 0, len(text)), _LABEL.match(text[: LONGEST_LABEL + 1])
    if not found or found.end() > LONGEST_LABEL:
        return None
    return whole.cut(*found.span(1)), whole.cut(found.end())


@lru_cache(maxsize=4_096)
def labelled(item: str) -> Labelled | None:
    """The label of an item, with or without emphasis, or None if it has none."""
    found = first_words(Source(item).text)
    name = LABELS.get(key(found[0].text)) if found else None
    return Labelled(name, found[1]) if found and name else None


def is_for_the_gm(line: str) -> bool:
    """Whether a line starts with a label for notes, such as `Secret:`."""
    found = labelled(line) if ":" in line else None
    return found is not None and found.name == "note"


def group_label(text: str) -> str:
    """The label that is the whole of a text, if a list can stand under it. Otherwise ""."""
    found = labelled(text.strip()) if len(text) <= LONGEST_LABEL else None
    return found.name if found and found.name in _GROUPS and not found.rest.text else ""
