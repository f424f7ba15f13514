"""An undo step: the lines that a move changed, both ways."""

from functools import lru_cache
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.records import read, write
from rip_core.saves.text import MAX_BYTES, dump, parse
from rip_web.keeping.packing import pack, unpack
from rip_web.keeping.snapshot import Lines


class Step(NamedTuple):
    label: str
    back: Lines
    forward: Lines
    entry: str  # what it adds to the log
    move: str = ""
    replaces: str = ""  # the log entry of the move that it changes
    origin: Lines | None = None  # the way back to where that move ran from


def write_step(step: Step) -> str:
    return pack(dump(write(step)), 6)


@lru_cache(maxsize=4)
def read_step(text: str) -> Step | None:
    try:
        return read(parse(unpack(text, 4 * MAX_BYTES)), Step)
    except Refusal:
        return None
