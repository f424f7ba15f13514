"""What tells each creature apart: its emblem, its figure, and a hero's colour."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rip_core.fight.state.encounter import Creature
from rip_core.rules.bodies import HUMANOID
from rip_core.rules.sheet import Sheet
from rip_web.ui.emblems import default_emblem
from rip_web.ui.pictures import EMBLEMS

# They are handed out in order, so each is unlike the one before.
HERO_COLOURS = ("woad", "moss", "iris", "heather", "frost", "peat", "pine", "slate")


class Look(NamedTuple):
    emblem: str
    colour: str = ""  # only heroes have one
    body: str = HUMANOID.id


def look_of(sheet: Sheet) -> Look:
    """A lone sheet's look. An emblem or colour that this release lacks gets the default."""
    emblem = sheet.emblem if sheet.emblem in EMBLEMS else default_emblem(sheet)
    if sheet.side != "party":
        return Look(emblem, body=sheet.body_plan)
    colour = sheet.colour if sheet.colour in HERO_COLOURS else HERO_COLOURS[0]
    return Look(emblem, colour, sheet.body_plan)


def looks(creatures: Iterable[Creature], edited: Mapping[int, Sheet] = {}) -> dict[int, Look]:
    """Everyone's look by id. Colours are given in id order, so a newcomer changes nobody's.

    `edited` has sheets that are not saved yet, by the id of an old or a new creature.
    """
    sheets = {**{creature.id: creature.sheet for creature in creatures}, **edited}
    found: dict[int, Look] = {}
    taken: list[str] = []
    for who in sorted(sheets):
        look = look_of(sheets[who])
        if look.colour and look.colour != sheets[who].colour:
            look = look._replace(colour=_free_colour(who, taken))
        taken.append(look.colour)
        found[who] = look
    return found


def _free_colour(hero: int, taken: list[str]) -> str:
    """The least used colour. Ties go by the hero's id, so it stays when others leave."""
    first = (hero - 1) % len(HERO_COLOURS)
    return min(HERO_COLOURS[first:] + HERO_COLOURS[:first], key=taken.count)
