"""What a player has chosen on their phone, before it is a roll."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rip_core.fight import Command
from rip_core.rules.records import tag_by_class, write
from rip_core.saves.text import dump
from rip_web.storage.record import try_read

tag_by_class(Command | None)


class FirstDie(NamedTuple):
    """The die that comes with an action, so that one tap gives both."""

    topic: str
    dice: str  # that the player was told to roll
    kept: int


class Choice(NamedTuple):
    # The round and who is acting, as the player sees them. For a counter, its `Casting.entry`.
    turn: tuple[int, ...]
    command: Command | None = None  # None is "Something else"
    words: str = ""
    waiting: bool = False  # it is made, and waits for the GM's word
    warnings: tuple[str, ...] = ()  # the rules' objections, which are the GM's to overrule
    die: FirstDie | None = None
    rolling_all: bool = False
    menu: str = ""  # the list that is unfolded on the phone


def write_choice(choice: Choice | None) -> str:
    return dump(write(choice)) if choice else ""


@lru_cache(maxsize=8)
def read_choice(text: str) -> Choice | None:
    """None if there is none, or it is damaged."""
    return try_read(text, Choice) if text else None


@dataclass
class SeatState:
    """What the GM's tab holds for one hero's phone between taps."""

    situation: object = None  # what the tokens of the turn and of the dice were made for
    secret: str = ""  # that they were made with
    rolled_at: float = 0  # when a skill was last rolled unasked
