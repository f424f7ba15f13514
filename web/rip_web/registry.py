"""The names that addresses and buttons use for screens, sheets and actions."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rip_web.routes import Params
from rip_web.session import Session

Context = dict[str, Any]


class View(NamedTuple):
    """A template, and what it needs."""

    title: str
    template: str
    context: Context
    subtitle: str = ""
    bare: bool = False  # for the players' eyes, so nothing of the GM's is drawn round it


Draw = Callable[[Session], View]
DrawSheet = Callable[[Session, Params], View]
Act = Callable[[Session, Params], None]


class Screen(NamedTuple):
    draw: Draw
    tab: str  # the tab that it belongs under; none for a screen outside the encounter


SCREENS: dict[str, Screen] = {}
SHEETS: dict[str, DrawSheet] = {}
ACTIONS: dict[str, Act] = {}


def screen(name: str, tab: str = "") -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        SCREENS[name] = Screen(draw, tab)
        return draw

    return register


def sheet(name: str) -> Callable[[DrawSheet], DrawSheet]:
    return lambda draw: SHEETS.setdefault(name, draw)


def action(name: str) -> Callable[[Act], Act]:
    return lambda act: ACTIONS.setdefault(name, act)
