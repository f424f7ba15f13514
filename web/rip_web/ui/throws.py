"""Works out which dice to draw for a roll in the log."""

from functools import lru_cache
from typing import NamedTuple

from rip_core.dice import parse

MOST_DICE = 12


class Die(NamedTuple):
    face: int
    dropped: bool
    sides: int  # as drawn: a d3 has a d6's pips


class Thrown(NamedTuple):
    dice: tuple[Die, ...]
    total: str  # only where one die does not already show it


@lru_cache(maxsize=512)
def thrown(value: int | str, faces: tuple[int, ...], notation: str) -> Thrown:
    """The dice to draw. A roll of real dice has no `faces`, so at most its kept die is drawn."""
    total = value if isinstance(value, str) else str(value).replace("-", "−")
    try:
        groups = parse(notation).groups if notation and isinstance(value, int) else ()
    except ValueError:
        groups = ()  # a log from a link may hold anything
    if not faces and len(groups) == 1 and groups[0].keep == 1 and notation == str(groups[0])[1:]:
        faces = (int(value),) if groups[0].times == 1 else ()
    dice: list[Die] = []
    for group in groups:
        own = list(faces[len(dice) : len(dice) + group.dice])
        kept = group.kept(own)
        for face in own:
            dice.append(Die(face, face not in kept, 6 if group.sides == 3 else group.sides))
            if face in kept:
                kept.remove(face)
    counting = [die.face for die in dice if not die.dropped]
    shown = counting == [value] and len(dice) <= MOST_DICE
    return Thrown(tuple(dice[:MOST_DICE]), "" if shown else total)
