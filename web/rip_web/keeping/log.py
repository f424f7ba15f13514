"""A game's log: an entry for each move, the newest at hand and the rest in packed chunks."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import read, write
from rip_core.saves.text import dump, parse
from rip_web.keeping.packing import TIGHT, pack, unpack
from rip_web.keeping.record import Chunk

Entry = tuple[Event, ...]
CHUNK_SIZE = 16_000  # every save packs the tail afresh, so this bounds its cost
MAX_ENTRY = 1_000_000
LOST = dump([write(Event("This part of the log could not be read.", 0, tone="warning"))])


def write_entry(events: Sequence[Event]) -> str:
    """One line. Of an enormous entry, such as years of skipped time, the middle is left out."""
    text = dump([write(event) for event in events])
    half = len(events) // 2
    while len(text) > MAX_ENTRY:
        half //= 2
        gap = Event(f"{len(events) - 2 * half:,} more lines are left out.", events[half].at)
        text = dump([write(e) for e in (*events[:half], gap, *events[len(events) - half :])])
    return text


@lru_cache(maxsize=64)
def read_entry(text: str) -> Entry:
    try:
        return read(parse(text if len(text) <= MAX_ENTRY else LOST), tuple[Event, ...])
    except Refusal:
        return read_entry(LOST)


@lru_cache(maxsize=4)
def read_chunk(packed: str) -> tuple[str, ...]:
    try:
        return tuple(filter(None, unpack(packed).split("\n")))
    except Refusal:
        return (LOST,)


class Log:
    """`fetch` gives a chunk's packed text by its number."""

    def __init__(self, chunks: tuple[Chunk, ...], tail: str, fetch: Callable[[int], str]) -> None:
        self.chunks = chunks
        self._tail = list(read_chunk(tail)) if tail else []
        self._fetch = fetch

    def __len__(self) -> int:
        return len(self._tail) + sum(chunk.entries for chunk in self.chunks)

    def packed_tail(self) -> str:
        return pack("\n".join(self._tail)) if self._tail else ""

    def push(self, entry: str, number: int) -> str:
        """Add an entry. If that closes a chunk, it takes `number` and its text is returned."""
        closed = ""
        if sum(map(len, self._tail)) > CHUNK_SIZE:
            closed = pack("\n".join(self._tail), TIGHT)
            self.chunks += (Chunk(number, len(self._tail)),)
            self._tail = []
        self._tail.append(entry)
        return closed

    def pop(self) -> None:
        while self.chunks and not self._tail:
            self._tail = self._entries(self.chunks[-1])
            self.chunks = self.chunks[:-1]
        del self._tail[-1:]

    def latest(self, count: int, skip: int = 0) -> list[Entry]:
        return [read_entry(text) for text in islice(self._backwards(skip), count)]

    def _backwards(self, skip: int) -> Iterator[str]:
        yield from self._tail[::-1][skip:]
        skip -= len(self._tail)
        for chunk in reversed(self.chunks):
            if skip < chunk.entries:
                yield from self._entries(chunk)[::-1][max(0, skip) :]
            skip -= chunk.entries

    def _entries(self, chunk: Chunk) -> list[str]:
        # A damaged chunk keeps its length, so that the pages of the log still line up.
        found = read_chunk(self._fetch(chunk.number))[: chunk.entries]
        return [*found, *[LOST] * (chunk.entries - len(found))]
