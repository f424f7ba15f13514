"""What a player has chosen on their phone, before it is a roll. It lasts until the GM reloads."""

from dataclasses import dataclass
from typing import NamedTuple

from rip_core.dice import Notation
from rip_core.fight import Command


class FirstDie(NamedTuple):
    """The die that comes with an action, so that one tap gives both."""

    topic: str
    dice: Notation  # that the player was told to roll
    kept: int


class Choice(NamedTuple):
    turn: tuple[int, int]  # the round and who is acting, as the player sees them
    command: Command | None  # None is "Something else"
    words: str = ""
    waiting: bool = False  # it is made, and waits for the GM's word
    warnings: tuple[str, ...] = ()  # the rules' objections, which are the GM's to overrule
    die: FirstDie | None = None
    rolling_all: bool = False
    menu: str = ""  # the list that is unfolded on the phone


@dataclass
class SeatState:
    """What the GM's tab holds for one hero's phone between taps."""

    choice: Choice | None = None
    situation: object = None  # what the tokens of the turn and of the dice were made for
    secret: str = ""  # that they were made with
    rolled_at: float = 0  # when a skill was last rolled unasked
