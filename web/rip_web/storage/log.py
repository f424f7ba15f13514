"""A game's log: an entry for each command, the newest at hand and the rest in packed chunks."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import Annotated, NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import Within
from rip_core.saves.events import read_events, write_event
from rip_core.saves.packing import FAST, MAX_INFLATED, TIGHT, pack, packing, unpack
from rip_core.saves.text import dump, parse
from rip_core.work import Work, finish, in_batches, portion
from rip_web.storage.keys import CHUNK, key_of
from rip_web.storage.record import Record
from rip_web.storage.store import Store

Entry = tuple[Event, ...]
Chunks = dict[int, str | None]  # by number; None removes one
CHUNK_SIZE = 16_000  # every save packs the tail afresh, so this bounds its cost
MAX_ENTRY = 1_000_000
MOST_INFLATION = 1_000
_MOST_REPACKED = 4 * CHUNK_SIZE  # a longer tail stays packed as it is
_EVENTS_A_BATCH = 50
_MARK = re.compile("([0-9a-f]{1,12})x([0-9a-f]{0,8})")
LOST = (Event("This part of the log could not be read.", 0, tone="warning"),)


class Packed(NamedTuple):
    """A stretch of log."""

    entries: Annotated[int, Within(1, CHUNK_SIZE)]
    packed: str


class Mark(NamedTuple):
    """When an entry of a campaign's log was made, and in which run of play: see `runs`."""

    time: int = 0  # in milliseconds, and later than any that its device knew of
    run: str = ""  # empty for preparing and writing, which outlast any table

    def __str__(self) -> str:
        return f"{self.time:x}x{self.run}"

    @classmethod
    def read(cls, text: str) -> "Mark":
        found = _MARK.match(text)
        return cls(int(found[1], 16), found[2]) if found else cls()


def with_mark(entry: str, mark: Mark) -> str:
    return f'["{mark}"{"," * (entry != "[]")}{entry[1:]}' if mark.time else entry


def without_mark(entry: str) -> str:
    return f"[{entry.partition(',')[2] or ']'}" if mark_of(entry).time else entry


def mark_of(entry: str) -> Mark:
    return Mark.read(entry[2:30])


def writing_entry(events: Sequence[Event]) -> Work[tuple[str, Entry]]:
    """One line, and what it holds. Of an enormous entry, the middle is left out."""
    rows = yield from in_batches(events, lambda event: dump(write_event(event)), _EVENTS_A_BATCH)
    text, kept, half = f"[{','.join(rows)}]", tuple(events), len(events) // 2
    while len(text) > MAX_ENTRY:
        yield 1
        half //= 2
        end = len(events) - half
        gap = Event(f"{end - half:,} more lines are left out.", events[half].at)
        text = f"[{','.join((*rows[:half], dump(write_event(gap)), *rows[end:]))}]"
        kept = (*events[:half], gap, *events[end:])
    return text, kept


def write_entry(events: Sequence[Event]) -> str:
    return finish(writing_entry(events))[0]


@lru_cache(maxsize=64)
def read_entry(text: str) -> Entry:
    try:
        rows = without_mark(text)
        return read_events(parse(rows)) if len(rows) <= MAX_ENTRY else LOST
    except Refusal:
        return LOST


@lru_cache(maxsize=2_048)  # a week of preparing can lie between the players and the last blow
def public_events_in(text: str, viewer: int) -> Entry:
    return tuple(event for event in read_entry(text) if event.is_for(viewer))


@lru_cache(maxsize=4)
def read_chunk(packed: str, entries: int | None = None) -> tuple[str, ...]:
    """A damaged chunk keeps its number of entries, so that the pages of the log still line up."""
    try:
        found = tuple(unpack(packed).split("\n")[:entries]) if packed else ()
    except Refusal:
        found = ("lost",)
    return found + ("lost",) * ((entries or 0) - len(found))


def unpacking(log: Sequence[Packed]) -> Work[list[str]]:
    """The newest entries, oldest first, as far as `MAX_INFLATED` of them."""
    chunks, room = [], MAX_INFLATED
    for at, (entries, packed) in enumerate(reversed(log)):
        lines = [line for line in read_chunk(packed, entries) if line.startswith("[")]
        whole = len(lines) == entries
        room -= sum(map(len, lines)) if whole else len(packed) * MOST_INFLATION + entries
        if room < 0:
            break
        chunks.append(lines)
        yield at / len(log)
    return [line for lines in reversed(chunks) for line in lines]


def entries_in(text: str) -> list[str]:
    return text.split("\n") if text else []


class Log:
    """The log that a record names, with its chunks left in the store until they are read."""

    def __init__(self, store: Store, game: Callable[[], str], record: Record) -> None:
        self._store, self._game = store, game  # a game's id can change
        self.chunks, self.tail, self.packed_tail = (
            record.chunks,
            read_chunk(record.tail),
            record.tail,
        )
        self.is_cut = record.cover.log_is_cut  # its oldest chunks have gone to make room
        if record.campaign:
            self.forget_dropped()

    def _key(self, number: int) -> str:
        return key_of(self._game(), CHUNK, number)

    def _fetch(self, number: int) -> str:
        return self._store.get(self._key(number)) or ""

    def forget_dropped(self) -> None:
        """Any write by any tab may take the oldest chunks of a campaign's log, to make room."""
        while self.chunks and self._store.lacks(self._key(self.chunks[0][0])):
            self.chunks, self.is_cut = self.chunks[1:], True

    def stretches(self) -> list[Packed]:
        closed = [Packed(entries, self._fetch(number)) for number, entries in self.chunks]
        return [*closed, Packed(len(self.tail), self.packed_tail)] if self.tail else closed

    def reading(self) -> Work[list[str]]:
        """Every entry, oldest first."""
        chunks = yield from in_batches(self.chunks, lambda c: read_chunk(self._fetch(c[0]), c[1]))
        return [entry for chunk in (*chunks, self.tail) for entry in chunk]

    def __len__(self) -> int:
        return len(self.tail) + sum(entries for _, entries in self.chunks)

    def changing(self, out: int, into: Sequence[str], number: int) -> Work[tuple["Log", Chunks]]:
        """The log with some entries taken out and others added, and the chunks to write for it."""
        log, chunks = copy(self), Chunks()
        if self.chunks:  # a stored chunk is never overwritten, as the old record still needs it
            number = max(number, self.chunks[-1][0] + 1)
        chunks |= log._pop(out)
        pushing = in_batches(into, lambda entry: log._push(entry, number))
        closed = yield from portion(pushing, 0, 0.9)
        for change in closed:
            chunks |= change
        packed = packing("\n".join(log.tail), FAST)
        log.packed_tail = (yield from portion(packed, 0.9, 1)) if log.tail else ""
        return log, chunks

    def _push(self, entry: str, number: int) -> Chunks:
        """Add an entry, and give any chunk that this closes, numbered `number` or higher."""
        size, ready, self.packed_tail = sum(map(len, self.tail)), self.packed_tail, ""
        if size <= CHUNK_SIZE:
            self.tail += (entry,)
            return {}
        closed, self.tail = self.tail, (entry,)
        number = max(number, self.chunks[-1][0] + 1) if self.chunks else number
        self.chunks += ((number, len(closed)),)
        return {
            number: ready if ready and size > _MOST_REPACKED else pack("\n".join(closed), TIGHT)
        }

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

    def backwards(self, skip: int) -> Iterator[str]:
        yield from self.tail[::-1][skip:]
        skip -= len(self.tail)
        for number, entries in reversed(self.chunks):
            if skip < entries:
                yield from read_chunk(self._fetch(number), entries)[::-1][max(0, skip) :]
            skip -= entries
