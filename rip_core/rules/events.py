"""What the log is made of. Events are finished text, so later rule changes leave them alone."""

from typing import NamedTuple

from rip_core.rules.terms import Mark


class Why(NamedTuple):
    """One line of arithmetic, with the rule behind it."""

    text: str
    rule: str
    mark: Mark


class Shown(NamedTuple):
    """A roll or ruling as the log shows it. It has faces only if the app rolled."""

    label: str
    value: int | str
    faces: tuple[int, ...] = ()
    who: int = 0
    open: bool = False  # a plain roll that the whole table may see


class Event(NamedTuple):
    text: str
    at: int
    round: int = 0
    aside: str = ""  # figures for the GM alone, to follow the text
    tone: str = ""  # how grave it is; a toned event is worth a warning before a skip
    public: bool = False
    who: tuple[int, ...] = ()
    rolls: tuple[Shown, ...] = ()
    why: tuple[Why, ...] = ()
