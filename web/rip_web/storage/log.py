"""A game's log: an entry for each command, as a line of JSON.

The newest entries, the tail, are in the game's record. Older ones are packed in chunks.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import Annotated, NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import Within
from rip_core.saves.events import read_events, write_event
from rip_core.saves.packing import MAX_INFLATED, TIGHT, pack, unpack
from rip_core.saves.text import dump, parse
from rip_web.storage.keys import CHUNK, key_of
from rip_web.storage.record import Record
from rip_web.storage.store import Store

LogEntry = tuple[Event, ...]
Chunks = dict[int, str | None]  # by number; None removes one
CHUNK_SIZE = 16_000  # every save packs the tail afresh, so this bounds its cost
MAX_ENTRY = 1_000_000
MOST_INFLATION = 1_000  # times its packed size that a damaged chunk may have cost to unpack
_MOST_REPACKED = 4 * CHUNK_SIZE  # a longer tail stays packed as it is
_MARK = re.compile("([0-9a-f]{1,12})x([0-9a-f]{0,8})")
LOST = (Event("This part of the log could not be read.", 0, tone="warning"),)


class LogChunk(NamedTuple):
    """Consecutive log entries, packed, as a file or a backup carries them."""

    entries: Annotated[int, Within(1, CHUNK_SIZE)]
    packed: str


class LogMark(NamedTuple):
    """When an entry of a campaign's log was made, and in which segment: see `log_merging`."""

    time: int = 0  # in milliseconds, and later than any that its device knew of
    segment: str = ""  # empty for preparing and writing, which outlast any table

    def __str__(self) -> str:
        return f"{self.time:x}x{self.segment}"

    @classmethod
    def read(cls, text: str) -> "LogMark":
        found = _MARK.match(text)
        return cls(int(found[1], 16), found[2]) if found else cls()


def with_mark(entry: str, mark: LogMark) -> str:
    return f'["{mark}"{"," * (entry != "[]")}{entry[1:]}' if mark.time else entry


def without_mark(entry: str) -> str:
    return f"[{entry.partition(',')[2] or ']'}" if mark_of(entry).time else entry


def mark_of(entry: str) -> LogMark:
    return LogMark.read(entry[2:30])


def fitted_entry(events: Sequence[Event]) -> tuple[str, LogEntry]:
    """An entry's line, and the events in it. Past `MAX_ENTRY`, those in the middle are left out."""
    rows = [dump(write_event(event)) for event in events]
    text, kept, half = f"[{','.join(rows)}]", tuple(events), len(events) // 2
    while len(text) > MAX_ENTRY:
        half //= 2
        end = len(events) - half
        gap = Event(f"{end - half:,} more lines are left out.", events[half].at)
        text = f"[{','.join((*rows[:half], dump(write_event(gap)), *rows[end:]))}]"
        kept = (*events[:half], gap, *events[end:])
    return text, kept


def write_entry(events: Sequence[Event]) -> str:
    return fitted_entry(events)[0]


@lru_cache(maxsize=64)
def read_entry(text: str) -> LogEntry:
    try:
        rows = without_mark(text)
        return read_events(parse(rows)) if len(rows) <= MAX_ENTRY else LOST
    except Refusal:
        return LOST


@lru_cache(maxsize=2_048)  # the last public entry can lie behind a week of preparing
def public_events_in(text: str, viewer: int) -> LogEntry:
    return tuple(event for event in read_entry(text) if event.is_for(viewer))


@lru_cache(maxsize=4)
def read_chunk(packed: str, entries: int | None = None) -> tuple[str, ...]:
    """A chunk's entries. Damaged ones read as lost, so that the log's numbering stays."""
    try:
        found = tuple(unpack(packed).split("\n")[:entries]) if packed else ()
    except Refusal:
        found = ("lost",)
    return found + ("lost",) * ((entries or 0) - len(found))


def unpack_log(log: Sequence[LogChunk]) -> list[str]:
    """The newest entries, oldest first, as far as `MAX_INFLATED` of them."""
    chunks, room = [], MAX_INFLATED
    for entries, packed in reversed(log):
        lines = [line for line in read_chunk(packed, entries) if line.startswith("[")]
        whole = len(lines) == entries
        room -= sum(map(len, lines)) if whole else len(packed) * MOST_INFLATION + entries
        if room < 0:
            break
        chunks.append(lines)
    return [line for lines in reversed(chunks) for line in lines]


def entries_in(text: str) -> list[str]:
    return text.split("\n") if text else []


class Log:
    """The log that a record names, with its chunks left in the store until they are read."""

    def __init__(self, store: Store, game: Callable[[], str], record: Record) -> None:
        self._store, self._game = store, game  # a game's id can change
        self.chunks = record.chunks
        self.tail, self.packed_tail = read_chunk(record.tail), record.tail
        self.is_cut = record.header.log_is_cut  # its oldest chunks have gone to make room
        if record.campaign:
            self.forget_dropped()

    def _key(self, number: int) -> str:
        return key_of(self._game(), CHUNK, number)

    def _fetch(self, number: int) -> str:
        return self._store.get(self._key(number)) or ""

    def forget_dropped(self) -> None:
        """Forget the oldest chunks if they are gone. Any tab may drop a campaign's for room."""
        while self.chunks and self._store.lacks(self._key(self.chunks[0][0])):
            self.chunks, self.is_cut = self.chunks[1:], True

    def packed_log(self) -> list[LogChunk]:
        """The whole log as chunks, oldest first."""
        closed = [LogChunk(entries, self._fetch(number)) for number, entries in self.chunks]
        return [*closed, LogChunk(len(self.tail), self.packed_tail)] if self.tail else closed

    def entries(self) -> list[str]:
        """Every entry, oldest first."""
        return [*self.backwards()][::-1]

    def __len__(self) -> int:
        return len(self.tail) + sum(entries for _, entries in self.chunks)

    def changed(self, out: int, into: Sequence[str], number: int) -> tuple["Log", Chunks]:
        """A copy without its last `out` entries and with `into` added, and the chunks to write.

        New chunks are numbered `number` or higher.
        """
        log, chunks = copy(self), Chunks()
        if self.chunks:  # a stored chunk is never overwritten, as the old record still needs it
            number = max(number, self.chunks[-1][0] + 1)
        chunks |= log._pop(out)
        for entry in into:
            chunks |= log._push(entry, number)
        log.packed_tail = pack("\n".join(log.tail)) if log.tail else ""
        return log, chunks

    def _push(self, entry: str, number: int) -> Chunks:
        """Add an entry, and return any chunk that this closes, numbered `number` or higher."""
        size, ready, self.packed_tail = sum(map(len, self.tail)), self.packed_tail, ""
        if size <= CHUNK_SIZE:
            self.tail += (entry,)
            return {}
        closed, self.tail = self.tail, (entry,)
        number = max(number, self.chunks[-1][0] + 1) if self.chunks else number
        self.chunks += ((number, len(closed)),)
        stays_packed = ready and size > _MOST_REPACKED
        return {number: ready if stays_packed else pack("\n".join(closed), TIGHT)}

    def _pop(self, count: int) -> Chunks:
        """Take out the last entries, and name the chunks that this reopens or empties."""
        gone = Chunks()
        while count > len(self.tail) and self.chunks:
            (number, entries), self.chunks = self.chunks[-1], self.chunks[:-1]
            count, gone[number] = count - len(self.tail), None
            self.tail = read_chunk(self._fetch(number) if count < entries else "", entries)
        if count:
            self.tail, self.packed_tail = self.tail[:-count], ""
        return gone

    def backwards(self, skip: int = 0) -> Iterator[str]:
        """The entries, newest first, after the first `skip`. Chunks are read as needed."""
        yield from self.tail[::-1][skip:]
        skip -= len(self.tail)
        for number, entries in reversed(self.chunks):
            if skip < entries:
                yield from read_chunk(self._fetch(number), entries)[::-1][max(0, skip) :]
            skip -= entries
