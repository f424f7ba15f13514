"""The stored form of a roll: a command that has been given, with its answers so far."""

from functools import lru_cache
from typing import Annotated, NamedTuple

from rip_core.analysis import Tactics
from rip_core.campaign import CampaignCommand, LookAfter
from rip_core.dice import Rolled
from rip_core.fight import Command
from rip_core.rules.records import Length, tag_by_class, write
from rip_core.rules.terms import MAX_CREATURES, Count, Id
from rip_core.saves.text import dump
from rip_web.storage.record import try_read

MAX_ANSWERS = 200  # a long skip can take thousands, and nobody changes those one by one


class PlayFoes(NamedTuple):
    """Play the foes' turns, up to the next player's, as one command."""

    tactics: Tactics
    allies: Annotated[tuple[Id, ...], Length(MAX_CREATURES)] = ()  # of the party, played too


class InOneStep(NamedTuple):
    """Two commands that one tap runs, and so one Undo takes back."""

    first: Command
    then: Command


AnyCommand = Command | CampaignCommand | LookAfter | PlayFoes | InOneStep
tag_by_class(AnyCommand)


class Turn(NamedTuple):
    """The turn in which a roll began."""

    round: Count
    who: Id
    passed: bool = False  # Next turn has ended it unused


class Interrupted(NamedTuple):
    """A half-done roll that waits for another, such as a snap shot."""

    command: AnyCommand
    answers: dict[str, Rolled]
    turn: Turn | None = None
    seat: Id = 0


class Roll(NamedTuple):
    """The roll in progress or, in an undo delta, the finished one."""

    command: AnyCommand
    answers: dict[str, Rolled]  # never changed in place: `read_roll` shares them
    changing: bool = False  # it runs in place of the last command
    interrupted: tuple[Interrupted, ...] = ()  # the latest last; if finished, those that it ended
    resumed: bool = False  # it is older than the last undo delta
    turn: Turn | None = None
    rolling_all: bool = False  # the app throws every die that the GM would be asked for
    seat: Id = 0  # the hero whose player began it on their phone


def write_roll(roll: Roll | None) -> str:
    return dump(write(roll)) if roll else ""


@lru_cache(maxsize=2)
def read_roll(text: str) -> Roll | None:
    """None if it is damaged, or is of a command that no longer exists."""
    return try_read(text, Roll)
