"""The stored form of one step of undo."""

from functools import lru_cache
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.records import read, write
from rip_core.saves.long_text import PIECE, parsing
from rip_core.saves.packing import MAX_INFLATED, packing, unpack
from rip_core.saves.text import dump
from rip_core.work import Work, finish
from rip_web.storage.record import Lines, first_line, try_read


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
    """Its entry goes last, on a line of its own, since a merge can make that megabytes long."""
    head = dump({key: value for key, value in write(delta).items() if key != "entry"})
    return packing(delta.entry, 6, f'{head[:-1]},\n"entry":"', lambda text: dump(text)[1:-1], '"}')


def reading_delta(text: str) -> Work[Delta | None]:
    try:
        return read((yield from parsing(unpack(text, MAX_INFLATED))), Delta)
    except Refusal:
        return None


@lru_cache(maxsize=4)
def read_delta(text: str) -> Delta | None:
    return finish(reading_delta(text))


def is_long(text: str) -> bool:
    return len(text) > PIECE // 4


@lru_cache(maxsize=2)
def glance_at(text: str) -> Delta | None:
    """Enough for a page that only names it: a long one may come without its entry."""
    head = is_long(text) and first_line(text)
    return try_read(f'{head}"entry":""}}', Delta) if head else read_delta(text)
