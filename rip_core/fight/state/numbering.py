"""Names that end in a number, such as "Orc 3"."""

import re
from collections import Counter
from collections.abc import Iterable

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
