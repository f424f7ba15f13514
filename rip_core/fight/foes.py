"""The bestiary. Each foe is kept as a stat line, and parsed only when its sheet is needed."""

from functools import cache
from typing import NamedTuple

from rip_core.rules import Sheet, Traits
from rip_core.rules.names import matches, name_key
from rip_core.rules.records import data_file
from rip_core.rules.rulebook import former_bolts
from rip_core.text.entries import ready_sheet

# Every library starts with these, and those of format 1 hold copies of them.
STARTERS = (
    "Goblin", "Goblin archer", "Orc", "Bandit", "Town guard", "Knight", "Assassin", "Hedge witch",
    "Skeleton", "Wolf", "Giant spider", "Troll",
)  # fmt: skip
MODERN_KINDS = ("modern", "future")

# Those whose figures have changed since libraries first stored copies of them.
_FORMER_FIGURES = {
    "Knight": "strength +1, constitution +1, vitality 26, melee 3, sword, warhammer, plate, "
    "helmet, shield",
    "Troll": "large, regenerates, strength +3, constitution +3, vitality 45, melee 2, "
    "tree-trunk club (blunt 3/0 step 12, two hands), stony hide (1/2)",
}


class Foe(NamedTuple):
    """One entry of the bestiary."""

    name: str
    kind: str
    emblem: str
    fights: str  # how it fights, in a line
    figures: str  # its stat line, less the name

    @property
    def sheet(self) -> Sheet:
        return ready_sheet(self.name, self.figures)._replace(emblem=self.emblem)


@cache
def bestiary() -> tuple[Foe, ...]:
    return tuple(
        Foe(name, kind, *entry)
        for kind, foes in data_file("foes").items()
        for name, entry in foes.items()
    )


def foe_named(name: str) -> Foe | None:
    return next((foe for foe in bestiary() if name_key(foe.name) == name_key(name)), None)


def foe_kinds() -> tuple[str, ...]:
    return tuple(dict.fromkeys(foe.kind for foe in bestiary()))


def find_foes(search: str = "", kind: str = "", *, fantasy: bool = False) -> tuple[Foe, ...]:
    """The foes of a kind that mention every word of a search. Matches by name come first.

    With `fantasy`, a modern foe is found only by its name or its kind.
    """

    def is_offered(foe: Foe) -> bool:
        if kind:
            return foe.kind == kind
        if fantasy and foe.kind in MODERN_KINDS:
            return bool(search) and matches(search, f"{foe.name} {foe.kind}")
        return True

    found = [
        foe
        for foe in bestiary()
        if is_offered(foe) and matches(search, f"{foe.name} {foe.kind} {foe.fights} {foe.figures}")
    ]
    exact = name_key(search)
    return tuple(
        sorted(found, key=lambda foe: (name_key(foe.name) != exact, not matches(search, foe.name)))
    )


@cache
def starter_foes() -> tuple[Sheet, ...]:
    """The starters as libraries store them. They never change, or two libraries would disagree."""
    foes = {foe.name: foe for foe in bestiary()}
    return tuple(_as_stored(foes[name]) for name in STARTERS)


def _as_stored(foe: Foe) -> Sheet:
    sheet = foe._replace(figures=_FORMER_FIGURES.get(foe.name, foe.figures)).sheet
    bolts = (former_bolts()[name] for name in sheet.spells)
    return sheet._replace(spells=(), weapons=(*bolts, *sheet.weapons))


def is_old_starter(sheet: object) -> bool:
    """Whether it is an untouched starter, which gives way to the bestiary's foe of that name.

    In format 1 it had no emblem, body or traits.
    """
    if not isinstance(sheet, Sheet) or sheet.name not in STARTERS:
        return False
    then = starter_foes()[STARTERS.index(sheet.name)]
    return sheet in (then, then._replace(emblem="", body_plan="humanoid", traits=Traits()))


def ready_foes() -> tuple[Sheet, ...]:
    """The sheet of every foe in the bestiary."""
    return tuple(foe.sheet for foe in bestiary())
