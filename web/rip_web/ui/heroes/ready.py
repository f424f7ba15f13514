"""The ready heroes as tiles to pick from."""

from functools import lru_cache

from markupsafe import Markup

from rip_core.heroes import callings
from rip_web.app.templating import render
from rip_web.ui.looks import HERO_COLOURS, Look


@lru_cache(maxsize=16)
def calling_tiles(picked: str = "") -> Markup:
    """A tile for each calling, which opens the Ready heroes dialog with it picked."""
    tiles = [
        (calling, Look(calling.emblem, HERO_COLOURS[at % len(HERO_COLOURS)]))
        for at, calling in enumerate(callings())
    ]
    return render("ui/heroes/callings.html", {"tiles": tiles, "picked": picked})
