"""The grammar of a line's name: who it is, how many, and which known creature to start from."""

import re
from functools import lru_cache
from typing import NamedTuple

from rip_core.dice import Notation
from rip_core.rules.name_counts import Count, count_in, find_count, in_singular, is_plural
from rip_core.rules.sheet import Sheet
from rip_core.text.marks import BAD_NAME, MAY_BE_COUNT, NO_COUNT, NO_NAME
from rip_core.text.parts import is_quoted
from rip_core.text.vocabulary import LONGEST_NAME, Vocabulary
from rip_core.text.words import key, spelt

UNNAMED = "Creature"
_VAGUE_COUNT = re.compile(
    r"(?i)(?:some|several|many|(?:a )?few|(?:a couple|lots|a (?:band|group|pack|horde)) of"
    r"|(?:about |up to |~)\d+|\d+(?:\+|[.,]\d+| ?(?:-|to|or) ?\d+)|\d*d\d+|\(\d+\)) (.+)"
)
_NUMBERED = re.compile(r"(.*\D) #?(\d{1,3})")


class Name(NamedTuple):
    """A name as it was read, with any count, and the known creature's sheet to start from."""

    name: str  # of one creature
    copies: Count | None = None
    base: Sheet | None = None
    problem: str = ""  # a mark's reason

    @property
    def is_creature(self) -> bool:
        """Whether the words surely name a creature, because it is known or has a count."""
        return self.base is not None or self.copies is not None or self.problem == MAY_BE_COUNT


@lru_cache(maxsize=2_048)
def read_name(text: str, vocabulary: Vocabulary, count: Count | None = None) -> Name:
    """Parse a name. `count` is one that was given separately, as in a table's column."""
    typed = text if is_quoted(text) else " ".join(text.split())
    name, found, problem = _counted(typed, vocabulary)
    if found is not None and (count is not None or find_count(name)[1] is not None):
        problem = BAD_NAME
    count = found if count is None else count
    numbered = _NUMBERED.fullmatch(name[: 2 * LONGEST_NAME])
    if base := vocabulary.creature(name):
        if count is None and _is_several(name, base):
            problem = NO_COUNT
        name = base.name
    elif numbered and (base := vocabulary.creature(numbered[1])):
        if count is None and _is_several(numbered[1], base):
            name, count = base.name, int(numbered[2])  # "Goblins 3"
        else:
            name = f"{base.name} {numbered[2]}"
    else:
        is_several = count not in (None, 1) or (problem and name != typed)
        name = spelt(
            in_singular(name) if is_several and not is_quoted(name) else name, capital=True
        )
    lowest = count.lowest if isinstance(count, Notation) else count
    is_number = not is_quoted(typed) and count_in(name) is not None and not name.isalpha()
    if lowest is not None and lowest < 1:
        count, problem = 1, BAD_NAME
    if len(name) > LONGEST_NAME or is_number:
        problem = BAD_NAME
    if not name:
        problem = NO_NAME
    return Name(name[:LONGEST_NAME] or UNNAMED, count, base, problem)


def _counted(typed: str, vocabulary: Vocabulary) -> tuple[str, Count | None, str]:
    """The name, its count, and any doubt. "Three Fingers" and "Many Arrows" stay as they are."""
    if vocabulary.creature(typed):
        return typed, None, ""
    name, count = find_count(typed, vocabulary.creature)
    first_word = typed.partition(" ")[0]
    vague = None if isinstance(count, Notation) else _VAGUE_COUNT.fullmatch(typed)
    if vague and (is_plural(vague[1]) or vocabulary.creature(vague[1])):
        may_be_name = first_word.isalpha() and not vocabulary.creature(vague[1])
        return typed if may_be_name else vague[1], None, NO_COUNT
    is_in_words = count is not None and first_word.isalpha() and count_in(first_word) == count
    if is_in_words and not vocabulary.creature(name):
        return typed, None, MAY_BE_COUNT
    return name, count, ""


def _is_several(name: str, base: Sheet) -> bool:
    return not key(name).endswith(key(base.name))
