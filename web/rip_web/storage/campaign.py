"""A campaign in play. Its table is saved at every change, and its other parts when they change."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, cast

from rip_core import campaign as campaigns
from rip_core.campaign import Campaign
from rip_core.campaign.commands import applying, news, played
from rip_core.campaign.merging import (
    NAME,
    PLAY,
    from_parts,
    has_branched,
    merge_from,
    merging,
    parts_of,
    stamping,
)
from rip_core.campaign.records import LISTS, Play
from rip_core.dice import Dice
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.rules.records import write
from rip_core.saves.campaigns import reading_part, reading_versions, write_versions, writing_part
from rip_core.saves.reading import as_record, read
from rip_core.saves.text import MAX_BYTES, dump, parse
from rip_core.work import Work, at_once, finish, in_turn, portion
from rip_web.storage import record as stored
from rip_web.storage.delta import Delta
from rip_web.storage.game import Change, Game, Result, State, running_table
from rip_web.storage.keys import CHUNK, RECORD, SPARE, key_of
from rip_web.storage.library import Shelves
from rip_web.storage.log import Entry, Packed, read_entry, unpacking, write_entry
from rip_web.storage.pending import AnyCommand, Pending, PlayFoes
from rip_web.storage.record import Lines, Record, Snapshot
from rip_web.storage.store import ROOMY, Changes, Store

ID, VERSIONS = "id", "versions"
BOOK = "book-"  # every part but the table, packed as one value under a name that is used once
LEAVES = 8  # a book is packed in this many pieces, so that an edit packs only one again
CHUNKS_KEPT = 2
GROWTH = 25  # parts, between looks at how full the storage is
_ENTRIES_A_BATCH = 100
TRAIL = 20  # states remembered, to find the one where two tabs parted
BOTH_PLAYED = (
    "Another tab played on this campaign at the same moment. Play goes on from this tab’s table, "
    "and the other is set aside: find it in Share."
)
NEARLY_FULL = (
    "The browser’s storage is filling up. Make a backup now. Once it is full, the oldest of this "
    "campaign’s log goes to make room. The party, prepared fights and journal are kept."
)
LOG_DROPPED = (
    "The browser’s storage was full, so the oldest of this campaign’s log has gone. "
    "The journal is whole."
)


Known = dict[str, tuple[str, Any]]  # each part's line, and what it reads as


class Joining(NamedTuple):
    """A merge that is ready for `CampaignGame.join`."""

    merged: Campaign
    change: Change | None  # None if only the stamps differ


class CampaignGame(Game):
    """`encounter` is the table, and one undo history covers every part."""

    def __init__(
        self, store: Store, game: str, record: Record, now: Snapshot, text: str, known: Known
    ) -> None:
        self._known = known
        self._latest: tuple[Snapshot, Campaign] | None = None
        self._trail: dict[int, tuple[Snapshot, int]] = {}  # by revision, with the log's length
        super().__init__(store, game, record, now, text)
        self._campaign(now)  # so that a part that cannot be read is refused now

    def _load(self, record: Record, now: Snapshot, text: str) -> None:
        super()._load(record, now, text)
        self._book, self._in_book = record.campaign.partition(" ")[0], _for_book(now.parts)
        self._leave_trail()

    @property
    def campaign(self) -> Campaign:
        return self._campaign(self._now)

    @property
    def state(self) -> Campaign:
        return self.campaign

    def running_from(self, state: State, command: AnyCommand, dice: Dice) -> Work[Result]:
        campaign = cast("Campaign", state)
        if isinstance(command, PlayFoes):
            table, events = yield from running_table(campaign.table, command, dice)
            return played(campaign, command, table, events), events
        return (yield from applying(campaign, command, dice))

    def merge(self, theirs: Campaign, log: Sequence[Packed] = ()) -> bool:
        return self.join(finish(self.joining(theirs, (), log, "")))

    def joining(
        self, theirs: Campaign, take: Collection[str], log: Sequence[Packed], library: str
    ) -> Work[Joining]:
        """Work out a merge with another copy and its log. `library` is the library's step."""
        merged = (yield from portion(merging(self.campaign, theirs, take), 0, 0.2)).campaign
        unknown = yield from portion(self.sifting(log), 0.2, 0.5)
        return (yield from portion(self._joining(merged, unknown, library), 0.5, 1))

    def join(self, joining: Joining) -> bool:
        """Take a merge as one undo step, and say whether anything changed."""
        merged, change = joining
        if change is None:
            self._keep_versions(merged)
            return False
        half_done = self._read_pending() if merged.play == self.campaign.play else None
        self.take(change)
        if half_done and not half_done.changing:
            self.set_pending(half_done)
        return True

    def sifting(self, log: Sequence[Packed]) -> Work[list[str]]:
        """The entries of another copy's log that this one lacks, but for the news of merges."""
        theirs = yield from portion(unpacking(log), 0, 0.5)
        return (yield from portion(self._sifting(theirs), 0.5, 1))

    def _sifting(self, theirs: Sequence[str]) -> Work[list[str]]:
        known: Counter[str] = Counter()
        ours, length, found = self._log.backwards(0), self.log_length, []
        for at in range(0, length if theirs else 0, _ENTRIES_A_BATCH):
            known.update(islice(ours, _ENTRIES_A_BATCH))
            yield 0.7 * at / length
        for at, entry in enumerate(theirs):
            known[entry] -= 1
            if known[entry] < 0 and not _tells_of_a_merge(entry):
                found.append(entry)
            if not at % _ENTRIES_A_BATCH:
                yield 0.7 + 0.3 * at / len(theirs)
        return found

    def retracing(self, *, back: bool) -> Work[Change | None]:
        change = yield from super().retracing(back=back)
        if change and _for_book(change.now.parts) != _for_book(self._now.parts):
            yield from portion(decoding_parts(change.now, self._known), 1, 1)
        return change

    def take(self, change: Change) -> None:
        if change.library:
            Shelves(self._store).retrace(change.library[0], back=change.library[1])
        super().take(change)

    def search(self, words: str = "", who: int = 0) -> Iterator[Entry | None]:
        """Once two copies have both been played on, an id needs its name to tell who is meant."""
        name = who and has_branched(self.campaign) and self.campaign.cast().get(who)
        for entry in super().search(words, who):
            yield None if entry and name and not _names(entry, who, name) else entry

    def warn_if_filling(self) -> None:
        if self._store.used() > ROOMY and not self._store.trouble:
            self._store.notify(NEARLY_FULL)

    def stamping(self) -> Work[Campaign]:
        """The campaign to send. Undo leaves the stamps, so what follows still descends from it."""
        self._keep_versions((yield from stamping(self.campaign)))
        return self.campaign

    def save(self, parts: Changes) -> None:
        overtaken = self._get(RECORD) != self._text
        if overtaken and self._rejoin():
            return
        # Another tab that has written the record may also have removed our book.
        in_book = _for_book(self._now.parts)
        grown = len(in_book) // GROWTH > len(self._in_book) // GROWTH
        if in_book != self._in_book or not self._book or overtaken:
            parts = parts | self._new_book(in_book)
        super().save(parts)
        self._leave_trail()
        while self._store.is_full(self.id) and len(self._log.chunks) > CHUNKS_KEPT:
            self._drop_old_log()
        if grown:
            self.warn_if_filling()

    def _leave_trail(self) -> None:
        self._trail[self._history.revision] = self._now, self.log_length
        if len(self._trail) > TRAIL:
            del self._trail[next(iter(self._trail))]

    def _rejoin(self) -> bool:
        """Go on from what another tab has written, with this tab's changes as one step on top."""
        ours, text = self.campaign, self._get(RECORD)
        try:
            record = stored.read_record(text)
            now = self._decoded(record)
            theirs = decode_parts(now, self._known)
        except Refusal:
            return False
        shared = self._trail.keys() & {*record.history.earlier, record.history.revision}
        then, length = self._trail[max(shared)] if shared else (None, 0)
        log = list(islice(self._log.backwards(0), max(0, self.log_length - length)))[::-1]
        self._load(record, now, text)
        if then:
            merged = merge_from(decode_parts(then, {}), theirs, ours).campaign
        else:
            merged = campaigns.merge(theirs, ours, [PLAY]).campaign
        self.join(finish(self._joining(merged, finish(self._sifting(log)), "")))
        if len(merged.set_aside) > max(len(ours.set_aside), len(theirs.set_aside)):
            self._store.notify(BOTH_PLAYED)
        return True

    def _joining(self, merged: Campaign, log: Sequence[str], library: str) -> Work[Joining]:
        if not (log or library) and parts_of(merged) == parts_of(self.campaign):
            return Joining(merged, None)
        yield from portion(encoding_parts(merged, self._known), 0, 0.3)
        was, now, event = self._now, self._encoded(merged, (), None), news(merged, "merged")
        entries = "\n".join((*log, write_entry([event])))
        delta = Delta(event.text, now.way_to(was), was.way_to(now), entries, library=library)
        yield 0.3
        return Joining(merged, (yield from portion(self._pushing(now, delta), 0.3, 1)))

    def _trim(self) -> None:
        super()._trim()
        self.warn_if_filling()

    def _drop_old_log(self) -> None:
        chunks = self._log.chunks
        count = max(1, len(chunks) // 4)
        for number, _ in chunks[:count]:
            self._store.discard(key_of(self.id, CHUNK, number))
        self._log.chunks = chunks[count:]
        self._store.notify(LOG_DROPPED)
        super().save({})

    def _new_book(self, in_book: Lines) -> Changes:
        """The last book's spare copy stays, for a tab that is saving at this very moment."""
        main, spare = (key_of(self.id, f"{part}:{BOOK}") for part in (CHUNK, SPARE))
        old = (key for key in self._store.names() if key.startswith((main, spare)))
        changes: Changes = {key: None for key in old if key != spare + self._book}
        self._book, self._in_book = self._store.new_id(), in_book
        leaves: list[list[tuple[str, str]]] = [[] for _ in range(LEAVES)]
        for row in in_book.items():
            leaves[hash(row[0]) % LEAVES].append(row)
        text = " ".join(_packed_leaf(tuple(leaf)) for leaf in leaves if leaf)
        return changes | {main + self._book: text, spare + self._book: text}

    def _record(self) -> Record:
        record, campaign = super()._record(), self.campaign
        summary = record.cover.summary._replace(name=campaign.name, campaign=campaign.id)
        return record._replace(
            cover=record.cover._replace(summary=summary),
            campaign=f"{self._book} {self._now.parts[PLAY]}",
        )

    def _decoded(self, record: Record) -> Snapshot:
        return with_parts(self._store, self.id, record, super()._decoded(record))

    def _state(self, snapshot: Snapshot) -> Campaign:
        return self._campaign(snapshot)

    def _encoded(self, state: State, events: Sequence[Event], pending: Pending | None) -> Snapshot:
        if isinstance(state, Encounter):
            origin = self._state(self._origin(changing=bool(pending and pending.changing)))
            state = played(origin, pending and pending.command, state, events)
        if pending and pending.changing:  # it ran from before any stamps made since
            state = state._replace(versions=self.campaign.versions)
        now = stored.encode(state.table, self._now)
        if state._replace(play=self.campaign.play) == self.campaign:
            now = now._replace(parts={**self._now.parts, PLAY: _write_play(state.play)})
        else:
            now = now._replace(parts=encode_parts(state, self._known))
        self._latest = now, state
        return now

    def _keep_versions(self, campaign: Campaign) -> None:
        if campaign.versions != self.campaign.versions:
            self._now = self._encoded(campaign, (), None)
            self.save({})

    def _campaign(self, snapshot: Snapshot) -> Campaign:
        if self._latest and self._latest[0] is snapshot:
            return self._latest[1]
        if self._latest and _for_book(self._latest[0].parts) == _for_book(snapshot.parts):
            play = _read_play(snapshot.parts[PLAY], snapshot.encounter)
            self._latest = snapshot, self._latest[1]._replace(play=play)
        else:
            self._latest = snapshot, decode_parts(snapshot, self._known)
        return self._latest[1]


@lru_cache(maxsize=3 * LEAVES)
def _packed_leaf(rows: tuple[tuple[str, str], ...]) -> str:
    return stored.pack("\n".join(f"{key} {line}" for key, line in rows))


def _tells_of_a_merge(entry: str) -> bool:
    events = read_entry(entry) if '"merged"' in entry else ()  # few are worth reading
    return any((event.kind, event.outcome) == ("campaign", "merged") for event in events)


def _names(entry: Entry, who: int, name: str) -> bool:
    """Whether an entry gives this id this name, or none."""
    named = (dict(zip(e.who, (e.facts.who, e.facts.other), strict=False)) for e in entry)
    given = {names.get(who) for names in named} - {None, ""}
    return not given or name in given


def with_parts(store: Store, game: str, record: Record, table: Snapshot) -> Snapshot:
    """A campaign's table, with the lines of its other parts."""
    book, _, play = record.campaign.partition(" ")
    for part in (CHUNK, SPARE):
        with suppress(Refusal):
            packed = store.get(key_of(game, f"{part}:{BOOK}{book}")) or ""
            text = "\n".join(stored.unpack(leaf, 4 * MAX_BYTES) for leaf in packed.split(" "))
            rows = (row.partition(" ") for row in text.split("\n"))
            return table._replace(parts={key: line for key, _, line in rows} | {PLAY: play})
    raise Refusal("This campaign’s prepared fights and journal are damaged.")


def encoding_parts(campaign: Campaign, known: Known) -> Work[Lines]:
    parts: dict[str, Any] = parts_of(campaign) | {ID: campaign.id, VERSIONS: campaign.versions}
    del parts[PLAY]

    def encoding(key: str) -> Work[None]:
        part = parts[key]
        data = write_versions(part) if key == VERSIONS else (yield from writing_part(part))
        known[key] = dump(data), part

    new = [key for key, part in parts.items() if key not in known or known[key][1] != part]
    yield from in_turn(new, encoding)
    return {key: known[key][0] for key in parts} | {PLAY: _write_play(campaign.play)}


def decoding_parts(snapshot: Snapshot, known: Known) -> Work[Campaign]:
    lines = _for_book(snapshot.parts)

    def decoding(key: str) -> Work[None]:
        kind = str if key in (ID, NAME) else LISTS.get(key.partition(":")[0])
        data = parse(lines[key])
        known[key] = (
            lines[key],
            (yield from reading_part(data, kind) if kind else reading_versions(data)),
        )

    new = [key for key, line in lines.items() if key not in known or known[key][0] != line]
    yield from in_turn(new, decoding)
    parts = {key: known[key][1] for key in lines}
    parts[PLAY] = _read_play(snapshot.parts[PLAY], snapshot.encounter)
    return from_parts(parts[ID], parts, parts[VERSIONS])


encode_parts, decode_parts = at_once(encoding_parts), at_once(decoding_parts)


def _for_book(parts: Mapping[str, str]) -> Lines:
    lines = dict(parts)
    del lines[PLAY]
    return lines


def _write_play(play: Play) -> str:
    return dump({key: write(value) for key, value in play._asdict().items() if key != "table"})


def _read_play(line: str, table: Encounter) -> Play:
    fields = as_record(parse(line)).items()
    return Play(table, **{key: read(value, Play.__annotations__[key]) for key, value in fields})
