"""A move, and the undo step that it leaves behind."""

from functools import lru_cache
from typing import NamedTuple

from rip_core.dice import Rolled
from rip_core.fight import Command
from rip_core.rules import Refusal
from rip_core.rules.records import read, write
from rip_core.saves.text import MAX_BYTES, dump, parse
from rip_web.keeping.packing import pack, unpack
from rip_web.keeping.snapshot import Lines

MAX_ANSWERS = 200  # a long skip can take thousands, and nobody changes those one by one


class Move(NamedTuple):
    """A command with its answers so far. `changing` runs it in place of the last move."""

    command: Command
    answers: dict[str, Rolled]
    changing: bool = False


class Step(NamedTuple):
    label: str
    back: Lines
    forward: Lines
    entry: str  # what it adds to the log
    move: str = ""
    replaces: str = ""  # the log entry of the move that it changes
    origin: Lines | None = None  # the way back to where that move ran from


def write_move(move: Move) -> str:
    return dump(write(move))


@lru_cache(maxsize=2)
def read_move(text: str) -> Move | None:
    try:
        return read(parse(text), Move)
    except Refusal:
        return None


def write_step(step: Step) -> str:
    return pack(dump(write(step)), 6)


@lru_cache(maxsize=4)
def read_step(text: str) -> Step | None:
    try:
        return read(parse(unpack(text, 4 * MAX_BYTES)), Step)
    except Refusal:
        return None
