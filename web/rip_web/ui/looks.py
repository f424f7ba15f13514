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
PLATE = "plate"  # the figure of the humanoid body plan itself
FIGURES = (PLATE, "mail", "stout", "light", "brawny", "robed")
_PLATE_STOP = 2  # metal that stops less is drawn as mail
_BRAWNY_STRENGTH = 2


class Look(NamedTuple):
    emblem: str
    colour: str = ""  # only heroes have one
    body: str = HUMANOID.id
    figure: str = PLATE  # how a humanoid is built and dressed

    @property
    def drawing(self) -> str:
        """The name of its picture in figures.svg."""
        return self.figure if self.body == HUMANOID.id and self.figure != PLATE else self.body


def _default_figure(sheet: Sheet) -> str:
    """A hero is drawn by the armour on their torso or, with no metal there, by their gifts."""
    stops = [piece.stop for piece in sheet.armour if piece.metal and "torso" in piece.covers]
    if sheet.side != "party":
        return PLATE
    if stops:
        return PLATE if max(stops) >= _PLATE_STOP else "mail"
    if sheet.skill("magic"):
        return "robed"
    return "brawny" if sheet.strength >= _BRAWNY_STRENGTH else "light"


def look_of(sheet: Sheet) -> Look:
    """A lone sheet's look. An emblem, colour or figure that this release lacks gets the default."""
    emblem = sheet.emblem if sheet.emblem in EMBLEMS else default_emblem(sheet)
    figure = sheet.figure if sheet.figure in FIGURES else _default_figure(sheet)
    if sheet.side != "party":
        return Look(emblem, "", sheet.body_plan, figure)
    colour = sheet.colour if sheet.colour in HERO_COLOURS else HERO_COLOURS[0]
    return Look(emblem, colour, sheet.body_plan, figure)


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
