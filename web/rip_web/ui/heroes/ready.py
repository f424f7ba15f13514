"""The ready heroes as tiles to pick from."""

from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup

from rip_core.heroes import callings, ratings
from rip_core.rules import Rules, Sheet
from rip_core.rules.wording import sentence
from rip_web.app.registry import dialogs, do
from rip_web.app.templating import render
from rip_web.ui.looks import HERO_COLOURS, Look


def calling_tiles(picked: str = "", pick: Callable[[str], str] | None = None) -> Markup:
    """A tile for each calling. Unless `pick` makes its action, it opens the Ready heroes dialog."""
    names = (calling.name for calling in callings())
    return _tiles(picked, tuple(pick(name) if pick else do(dialogs.ready, name) for name in names))


@lru_cache(maxsize=32)
def _tiles(picked: str, actions: tuple[str, ...]) -> Markup:
    tiles = [
        (calling, Look(calling.emblem, HERO_COLOURS[at % len(HERO_COLOURS)]), actions[at])
        for at, calling in enumerate(callings())
    ]
    return render("ui/heroes/callings.html", {"tiles": tiles, "picked": picked})


def gear_names(sheet: Sheet) -> list[str]:
    names = [item.name.lower() for items in (sheet.weapons, sheet.armour) for item in items]
    return names + ["shield"] * sheet.shield


def summary(sheet: Sheet, rules: Rules) -> str:
    """What a hero is good at, their gear and their spells, in a line."""
    best = [str(rating) for rating in ratings(sheet, rules) if rating.step > 0]
    parts = (best, gear_names(sheet), sheet.spells)
    return " · ".join(filter(None, (sentence(", ".join(part)) for part in parts)))
