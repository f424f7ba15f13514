"""A game's record: one value that holds all of its present state, so one write replaces it."""

import zlib
from typing import NamedTuple

from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import read, write
from rip_core.rules.terms import ModelId
from rip_core.saves import VERSION, Newer
from rip_core.saves.text import dump, parse, utf8

_MARK = "rip-table save"
_DAMAGED = "This save is cut short or damaged."


class Unreadable(Refusal):
    """A save that cannot be opened. `raw` is what is stored, for the GM to download."""

    def __init__(self, reason: str, raw: str, newer: bool, has_last_good: bool) -> None:
        super().__init__(reason)
        self.raw = raw
        self.newer = newer
        self.has_last_good = has_last_good


class Summary(NamedTuple):
    id: str
    name: str
    model: ModelId = "rip"
    creatures: int = 0
    round: int = 1
    over: bool = False
    changed: float = 0.0
    names: str = ""  # of its creatures, for searching


class Cover(NamedTuple):
    """All that a list of games needs."""

    summary: Summary
    fingerprint: str = ""
    origins: tuple[str, ...] = ()  # fingerprints of the links and files that led here


class Chunk(NamedTuple):
    number: int
    entries: int


class History(NamedTuple):
    revision: int = 0  # rises with every change, and numbers the steps and chunks
    undo: tuple[int, ...] = ()  # both end with the nearest step
    redo: tuple[int, ...] = ()


class Record(NamedTuple):
    cover: Cover
    history: History
    chunks: tuple[Chunk, ...]
    tail: str  # the newest log entries, packed
    lines: list[str]  # the encounter


def summarise(game: str, encounter: Encounter, changed: float) -> Summary:
    names = ", ".join([creature.sheet.name for creature in encounter.creatures])
    count = len(encounter.creatures)
    return Summary(
        game,
        encounter.name,
        encounter.model,
        count,
        encounter.round,
        encounter.over,
        changed,
        names,
    )


def write_record(record: Record) -> str:
    chunks = dump(record.chunks)
    head = (dump(write(record.cover)), dump(write(record.history)), chunks, record.tail)
    return seal("\n".join((*head, *record.lines)))


def read_record(text: str) -> Record:
    try:
        cover, history, chunks, tail, fields, rules, *creatures = unseal(text).split("\n")
        pairs = read(parse(chunks), tuple[tuple[int, ...], ...])
        return Record(
            read(parse(cover), Cover),
            read(parse(history), History),
            tuple(Chunk(number, entries) for number, entries in pairs),
            tail,
            [fields, rules, *creatures],
        )
    except Newer:
        raise
    except ValueError:
        raise Refusal(_DAMAGED) from None


def read_cover(text: str) -> Cover | None:
    """The cover alone, even of a record that is damaged further on."""
    start = text.find("\n") + 1
    try:
        return read(parse(text[start : text.find("\n", start)]), Cover)
    except Refusal:
        return None


def seal(body: str) -> str:
    """Put a version and a checksum in front of any stored text."""
    return f"{_MARK} {VERSION} {zlib.crc32(utf8(body)):08x}\n{body}"


def unseal(text: str) -> str:
    first, _, body = text.partition("\n")
    if seal(body) == text:
        return body
    version = first.removeprefix(f"{_MARK} ").partition(" ")[0][:9]
    if first.startswith(_MARK) and version.isdecimal() and int(version) > VERSION:
        raise Newer
    raise Refusal(_DAMAGED)
