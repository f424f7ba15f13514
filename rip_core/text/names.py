"""The grammar of a line's name: who it is, how many, and which known creature to start from."""

import re
from functools import lru_cache
from typing import NamedTuple

from rip_core.dice import Notation
from rip_core.rules.name_counts import Count, count_in, find_count, in_singular, is_plural
from rip_core.rules.sheet import Sheet
from rip_core.text.marks import BAD_NAME, NO_COUNT, NO_NAME
from rip_core.text.vocabulary import LONGEST_NAME, Vocabulary
from rip_core.text.words import is_quoted, key, spelt

UNNAMED = "Creature"
_VAGUE_COUNT = re.compile(
    r"(?i)(?:some|several|many|(?:a )?few|(?:a couple|lots|a (?:band|group|pack|horde)) of"
    r"|(?:about |up to |~)\d+|\d+(?:\+|[.,]\d+| ?(?:-|to|or) ?\d+)|\d*d\d+|\(\d+\)) (.+)"
)
_NUMBERED = re.compile(r"(.*\D) #?(\d{1,3})")


class Name(NamedTuple):
    name: str  # of one creature
    copies: Count | None = None
    base: Sheet | None = None
    problem: str = ""  # a mark's reason

    @property
    def is_creature(self) -> bool:
        """Whether the words could hardly be anything but a creature."""
        return self.base is not None or self.copies is not None


@lru_cache(maxsize=2_048)
def read_name(text: str, vocabulary: Vocabulary, count: Count | None = None) -> Name:
    """`count` is one that was given apart from the name, as in a table's column."""
    typed = " ".join(text.split()) if not is_quoted(text) else text
    name, problem = typed, ""
    if not vocabulary.creature(typed):
        name, found = find_count(typed, vocabulary.creature)
        vague = None if isinstance(found, Notation) else _VAGUE_COUNT.fullmatch(typed)
        if vague and (is_plural(vague[1]) or vocabulary.creature(vague[1])):
            name, found, problem = vague[1], None, NO_COUNT
        if found is not None and (count is not None or find_count(name)[1] is not None):
            problem = BAD_NAME
        count = found if count is None else count
    base = vocabulary.creature(name)
    if base:
        is_several = not key(name).endswith(key(base.name))
        problem = problem or (NO_COUNT if is_several and count is None else "")
        name = base.name
    elif (numbered := _NUMBERED.fullmatch(name[: 2 * LONGEST_NAME])) and (
        base := vocabulary.creature(numbered[1])
    ):
        if count is None and not key(numbered[1]).endswith(key(base.name)):
            name, count = base.name, int(numbered[2])  # "Goblins 3"
        else:
            name = f"{base.name} {numbered[2]}"
    else:
        if (problem or count not in (None, 1)) and not is_quoted(name):
            name = in_singular(name)
        name = spelt(name, capital=True)
    lowest = count.lowest if isinstance(count, Notation) else count
    is_number = not is_quoted(typed) and count_in(name) is not None and not name.isalpha()
    if lowest is not None and lowest < 1:
        count, problem = 1, BAD_NAME
    if len(name) > LONGEST_NAME or is_number:
        problem = BAD_NAME
    if not name:
        problem = NO_NAME
    return Name(name[:LONGEST_NAME] or UNNAMED, count, base, problem)
