"""The stored form of one step of undo."""

from functools import lru_cache
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.records import read, write
from rip_core.saves.text import MAX_BYTES, dump, parse
from rip_core.work import Work
from rip_web.storage.record import Lines, packing, unpack


class Delta(NamedTuple):
    """What undo and redo need: the lines that a command changed, both ways."""

    label: str
    back: Lines
    forward: Lines
    entry: str  # what it adds to the log, an entry to a line
    move: str = ""  # the command and its answers
    replaces: str = ""  # the log entries of the commands that it changes
    origin: Lines | None = None  # the way back to where the first of them ran from
    moves: tuple[str, ...] = ()  # in place of `move`, for each entry of a changed earlier die
    library: str = ""  # what a merge did to the library


def packing_delta(delta: Delta) -> Work[str]:
    """Its entry goes last, since a merge can make that megabytes long."""
    head = dump({key: value for key, value in write(delta).items() if key != "entry"})
    return packing(delta.entry, 6, f'{head[:-1]},"entry":"', lambda text: dump(text)[1:-1], '"}')


@lru_cache(maxsize=4)
def read_delta(text: str) -> Delta | None:
    try:
        return read(parse(unpack(text, 4 * MAX_BYTES)), Delta)
    except Refusal:
        return None
