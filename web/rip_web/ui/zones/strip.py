"""The strip that shows who is in which zone. The players' screens draw it too."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rip_core.fight.state.numbering import commonest_stem
from rip_core.rules.name_counts import in_plural
from rip_web.ui.looks import Look

LARGE_SLOTS = 3  # how many emblems fit a zone on a phone at full size
MOST_SLOTS = 7  # and how many fit at all. A digit takes the room of one.
SLOTS_FOR_REST = 2  # as in "+12"


class Occupant(NamedTuple):
    """One creature, as far as the strip needs to know it."""

    zone: int
    name: str
    look: Look
    hero: bool
    standing: bool
    acting: bool
    mob: Hashable = 0  # the same for all the members of a mob
    hidden: bool = False
    id: int = 0  # never given to players


class Token(NamedTuple):
    """A creature, or those of a mob who are in one zone."""

    look: Look
    words: str
    ids: tuple[int, ...]
    faint: bool  # down or hidden

    @property
    def slots(self) -> int:
        return 1 + len(str(len(self.ids))) if self.ids[1:] else 1


class Cell(NamedTuple):
    """All that the strip shows of one zone."""

    name: str
    note: str
    tokens: tuple[Token, ...]
    more: int  # creatures for whose tokens there is no room
    who: str  # everyone there, in words
    current: bool  # whoever is acting is there

    @property
    def crowded(self) -> bool:
        return sum(token.slots for token in self.tokens) > LARGE_SLOTS or self.more > 0


def _token(members: list[Occupant]) -> Token:
    first = members[0]
    words = first.name
    if len(members) > 1:
        words = f"{len(members)} {in_plural(commonest_stem(one.name for one in members))}"
    words += " (down)" * (not first.standing) + " (hidden)" * first.hidden
    ids = tuple(one.id for one in members)
    return Token(first.look, words, ids, first.hidden or not first.standing)


def _cell(name: str, note: str, occupants: list[Occupant]) -> Cell:
    groups: defaultdict[Hashable, list[Occupant]] = defaultdict(list)
    for one in sorted(occupants, key=lambda one: not one.hero):
        groups[(one.mob, one.hidden, one.standing) if one.mob else object()].append(one)
    tokens = [_token(members) for members in groups.values()]
    shown = tokens[:MOST_SLOTS]
    while sum(token.slots for token in shown) + SLOTS_FOR_REST * (shown != tokens) > MOST_SLOTS:
        shown.pop()
    more = sum(len(token.ids) for token in tokens[len(shown) :])
    who = ", ".join(token.words for token in tokens)
    return Cell(name, note, tuple(shown), more, who, any(one.acting for one in occupants))


def cells(zones: Sequence[tuple[str, str]], occupants: Iterable[Occupant]) -> tuple[Cell, ...]:
    """A cell for each zone, given as its name and note. Of the fallen, only heroes are shown."""
    by_zone = defaultdict(list)
    for one in occupants:
        if one.standing or one.hero:
            by_zone[one.zone].append(one)
    return tuple(_cell(name, note, by_zone[at]) for at, (name, note) in enumerate(zones))
