"""Names that end in a number, such as "Orc 3"."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rip_core.fight.state.encounter import Encounter
from rip_core.rules.names import name_key

_NUMBERED = re.compile(r"(.*\S)\s+(\d{1,6})\s*", re.DOTALL)
LONGEST_STEM = 72  # leaves a name room for its number


def split_number(name: str) -> tuple[str, int]:
    """ "Orc 3" gives ("Orc", 3). A name with no number gives 0."""
    numbered = _NUMBERED.fullmatch(name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 0)


def commonest_stem(names: Iterable[str]) -> str:
    """The most common of these names, without its number."""
    return Counter(split_number(name)[0] for name in names).most_common(1)[0][0]


def kind_key(name: str) -> str:
    """Equal for names that differ only in their numbers."""
    return name_key(split_number(name)[0][:LONGEST_STEM])


def taken_names(encounter: Encounter) -> list[str]:
    """The names in use, and those of removed creatures, whose numbers are not given out again."""
    return [*(creature.name for creature in encounter.creatures), *encounter.retired]


def labels(taken: Sequence[str], name: str, count: int) -> list[str]:
    """Names for newcomers, numbered on from any of their kind among those `taken`."""
    stem, number = split_number(name)
    kind, keys = kind_key(name), set(map(name_key, taken))
    used = [split_number(other)[1] for other in taken if kind_key(other) == kind]
    if count == 1 and name_key(name) not in keys and (number not in used if number else not used):
        return [name]
    first = max(number, max(1, *used) + 1 if used else 1)
    names = (f"{stem[:LONGEST_STEM]} {n}" for n in itertools.count(first))
    return list(itertools.islice((label for label in names if name_key(label) not in keys), count))
