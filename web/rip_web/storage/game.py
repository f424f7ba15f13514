"""One encounter in play: saved at every change, with its log, undo and redo."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from rip_core.analysis.foes import playing_foes
from rip_core.campaign import Campaign, CampaignCommand, LookAfter, is_sought
from rip_core.campaign.aftermath import looking_after
from rip_core.dice import Dice
from rip_core.fight import Encounter, said_once
from rip_core.fight.commands import applying
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.saves.packing import pack
from rip_core.work import Work, at_once, finish, in_batches, portion
from rip_web.storage import record as stored
from rip_web.storage.delta import (
    Delta,
    glance_at,
    is_long,
    packing_delta,
    read_delta,
    reading_delta,
)
from rip_web.storage.keys import CHUNK, DELETED, DELTA, PENDING, RECORD, SPARE, key_of
from rip_web.storage.log import (
    Entry,
    Log,
    Mark,
    Packed,
    entries_in,
    public_events_in,
    read_entry,
    with_mark,
    write_entry,
    writing_entry,
)
from rip_web.storage.pending import (
    MAX_ANSWERS,
    AnyCommand,
    PlayFoes,
    Roll,
    read_pending,
    write_pending,
)
from rip_web.storage.record import (
    MAX_ORIGINS,
    Cover,
    History,
    Lines,
    Record,
    Snapshot,
)
from rip_web.storage.store import Changes, Store

MAX_UNDO = 300
_TRIM_EVERY = 100
State = Encounter | Campaign
Result = tuple[State, tuple[Event, ...]]
Step = tuple[Roll | None, Sequence[Event]]
Played = tuple[Roll, tuple[Event, ...]]


class Change(NamedTuple):
    """A move to another state, with all its text ready, for `Game.take`."""

    now: Snapshot
    history: History
    log: Log
    writes: Changes
    delta: tuple[str, Delta] | None = None  # a new one, packed and as it reads
    entry: tuple[str, Entry] | None = None  # likewise
    library: tuple[str, bool] | None = None  # a merge's step to retrace, and whether backwards


def table_of(state: State) -> Encounter:
    return state.table if isinstance(state, Campaign) else state


def running_table(
    encounter: Encounter, command: AnyCommand, dice: Dice
) -> Work[tuple[Encounter, Entry]]:
    if isinstance(command, CampaignCommand):
        raise Refusal("That needs a campaign. Make this encounter into one first.")
    if isinstance(command, PlayFoes):
        return playing_foes(
            encounter, dice, command.tactics, allies=command.allies, heroes_roll=True
        )
    if isinstance(command, LookAfter):
        return looking_after(encounter, command, dice)
    return applying(encounter, command, dice)


run_table = at_once(running_table)


class Game:
    """Made by a `Repository`, from a record and the text that it is stored as, if it is yet."""

    def __init__(self, store: Store, game: str, record: Record, now: Snapshot, text: str) -> None:
        self._store, self._id = store, game
        store.forks.pop(game, None)
        self._deltas: dict[int, str] = {}  # made here, so that undo works however full the storage
        # What was just written, and may be long, need not be read back to be shown.
        self._last_delta: tuple[str, Delta] | None = None
        self._last_entry: tuple[str, Entry] | None = None
        self._last_pending: tuple[str, Roll | None] = "", None
        self._load(record, now, text)

    def _load(self, record: Record, now: Snapshot, text: str) -> None:
        self._now, self._text, self._history = now, text, record.history
        self._origins, self._changed = record.cover.origins, record.cover.summary.changed
        self._log = Log(self._store, lambda: self.id, record)
        self._written_here = False
        self._deltas = {n: t for n, t in self._deltas.items() if n in record.history.undo}
        self.pending = self._read_pending()  # a half-finished command

    @property
    def id(self) -> str:
        """It changes if a clash between tabs makes this a second encounter."""
        self._id = self._store.forks.pop(self._id, self._id)
        return self._id

    @property
    def encounter(self) -> Encounter:
        return self._now.encounter

    @property
    def state(self) -> State:
        """All that a command can change."""
        return self.encounter

    @property
    def revision(self) -> int:
        """It is new after every command, undo and redo."""
        return self._history.revision

    @property
    def saved(self) -> bool:
        return self.id not in self._store.waiting

    def set_pending(self, pending: Roll | None) -> None:
        self.pending = pending
        self._store.write(self._pending_change())

    def running(self, command: AnyCommand, dice: Dice, *, changing: bool = False) -> Work[Result]:
        """What a command leads to, for `commit`. `changing` runs it in place of the last."""
        return self.running_from(self._state(self._origin(changing=changing)), command, dice)

    run = at_once(running)

    def running_from(self, state: State, command: AnyCommand, dice: Dice) -> Work[Result]:
        return running_table(table_of(state), command, dice)

    def state_at(self, way: Lines) -> State:
        """An earlier state, by the lines of the deltas that lead back to it."""
        return self._state(self._now.patched(way))

    def deltas(self) -> Iterator[Delta]:
        """Those that Undo can reach, newest first."""
        for number in reversed(self._history.undo):
            if (delta := self._nearest((number,))) is None:
                return
            yield delta

    def commit(self, state: State, events: Sequence[Event], pending: Roll | None) -> None:
        """Take the result of a command as one undo delta."""
        self.take(finish(self.preparing(state, events, pending)))

    def preparing(
        self, state: State, events: Sequence[Event], pending: Roll | None
    ) -> Work[Change]:
        """All of `commit` that writes nothing."""
        state, [mark] = self._marked(
            self._origin(changing=bool(pending and pending.changing)), state, [(pending, events)]
        )
        was, now = self._now, self._encoded(state)
        yield 0.2
        text, kept = yield from portion(writing_entry(events), 0.2, 0.5)
        entry = with_mark(text, mark), kept
        label = said_once(events)[0].text if events else "A change"
        delta = Delta(label, now.way_to(was), was.way_to(now), entry[0])
        if pending:
            delta = delta._replace(move=write_pending(pending))
        if pending and pending.changing and (last := self._nearest(self._history.undo)):
            delta = delta._replace(replaces=last.entry, origin=now.way_to(self._ran_from()))
        yield 0.5
        return (yield from portion(self._pushing(now, delta), 0.5, 1))._replace(entry=entry)

    def replacing(
        self, count: int, start: State, state: State, played: Sequence[Played]
    ) -> Work[Change]:
        """Commands played from `start` in the place of the last `count`, as one undo delta."""
        was, origin = self._now, self._encoded(start)
        state, marks = self._marked(origin, state, played)
        now = self._encoded(state)
        writing = in_batches(played, lambda step: (write_pending(step[0]), write_entry(step[1])))
        moves, entries = zip(*(yield from portion(writing, 0, 0.5)), strict=True)
        delta = Delta(
            "A changed die",
            now.way_to(was),
            was.way_to(now),
            "\n".join(map(with_mark, entries, marks)),
            replaces="\n".join([*islice(self._log.backwards(0), count)][::-1]),
            origin=now.way_to(origin),
            moves=moves,
        )
        return (yield from portion(self._pushing(now, delta), 0.5, 1))

    def _pushing(self, now: Snapshot, delta: Delta) -> Work[Change]:
        lineage = self._history.lineage.next()
        undo = (*self._history.undo, lineage.revision)
        packed = yield from portion(packing_delta(delta), 0, 0.4)
        deltas: Changes = {key_of(self.id, DELTA, lineage.revision): packed}
        deltas |= {
            key_of(self.id, DELTA, old): None for old in (*undo[:-MAX_UNDO], *self._history.redo)
        }
        going = self._going_to(
            now, History(*lineage, undo[-MAX_UNDO:]), delta.replaces, delta.entry
        )
        change = yield from portion(going, 0.4, 1)
        return change._replace(writes=deltas | change.writes, delta=(packed, delta))

    def take(self, change: Change) -> None:
        """Make a change that was prepared from the present state, and save it."""
        self._now, self._history, self._log, writes, delta, entry, _ = change
        self.pending, self._changed = None, self._store.clock()
        if delta:
            self._last_delta, self._last_entry = delta, entry
            self._deltas = {n: self._deltas[n] for n in self._history.undo if n in self._deltas}
            self._deltas[self.revision] = delta[0]
        self.save(writes)
        if delta and self.log_length % _TRIM_EVERY == 0:
            self._store.trim()

    def retracing(self, *, back: bool) -> Work[Change | None]:
        """Undo, or else redo, for `take`. None if there is nothing for it to reach."""
        *_, undo, redo = self._history
        text = self._delta_text(undo if back else redo)
        if is_long(text) and not (self._last_delta and self._last_delta[0] == text):
            delta = yield from portion(reading_delta(text), 0, 0.3)
            yield 0.3
        else:
            delta = self._nearest(undo if back else redo)
        if delta is None:
            return None
        lineage = self._history.lineage.next()
        if back:
            history = History(*lineage, undo[:-1], redo + undo[-1:])
            going = self._going_to(
                self._now.patched(delta.back), history, delta.entry, delta.replaces
            )
        else:
            history = History(*lineage, undo + redo[-1:], redo[:-1])
            going = self._going_to(
                self._now.patched(delta.forward), history, delta.replaces, delta.entry
            )
        change = yield from portion(going, 0.3, 1)
        if is_long(text):
            yield 1
        return change._replace(library=(delta.library, back) if delta.library else None)

    def retrace(self, change: Change | None) -> None:
        if change:
            self.take(change)
        elif self.pending:
            self.set_pending(None)

    def undo(self) -> None:
        self.retrace(finish(self.retracing(back=True)))

    def redo(self) -> None:
        self.retrace(finish(self.retracing(back=False)))

    @property
    def undo_label(self) -> str:
        return delta.label if (delta := self._nearest(self._history.undo, glance_at)) else ""

    @property
    def redo_label(self) -> str:
        return delta.label if (delta := self._nearest(self._history.redo, glance_at)) else ""

    @property
    def last_roll(self) -> Roll | None:
        """The command that led here, with its answers."""
        delta = self._nearest(self._history.undo, glance_at)
        return read_pending(delta.move) if delta and delta.move else None

    @property
    def last_command(self) -> Roll | None:
        """The command that led here, if it has answers that the GM could change."""
        move = self.last_roll
        return move if move and 0 < len(move.answers) <= MAX_ANSWERS else None

    @property
    def before(self) -> Encounter:
        """The encounter that the last command ran from."""
        return self._ran_from().encounter

    @property
    def last_events(self) -> Entry:
        return next(iter(self.log(1)), ())

    @property
    def log_length(self) -> int:
        return len(self._log)

    @property
    def log_is_cut(self) -> bool:
        """Whether the oldest entries have gone to make room."""
        return self._log.is_cut

    def stretches(self) -> list[Packed]:
        """The log as a file or a backup carries it."""
        return self._log.stretches()

    def log(self, count: int, skip: int = 0) -> list[Entry]:
        """Entries, newest first. Each holds the events of one command."""
        last, events = self._last_entry or (None, ())
        return [
            events if text == last else read_entry(text)
            for text in islice(self._log.backwards(skip), count)
        ]

    def events(self, entries: int | None = None) -> list[Event]:
        """The events of the latest entries, or of all, oldest first."""
        latest = self.log(self.log_length if entries is None else entries)
        return [event for entry in reversed(latest) for event in entry]

    def public_events(self, entries: int, viewer: int = 0) -> list[Event]:
        """The events for players in the latest entries that have any, oldest first."""
        readable = (public_events_in(text, viewer) for text in self._entries_for_players())
        latest = [*islice(filter(None, readable), entries)]
        return [event for entry in reversed(latest) for event in entry]

    def reading_log(self) -> Work[list[Event]]:
        """Every event, oldest first."""
        entries, length = [], self.log_length
        for at, text in enumerate(self._log.backwards(0)):
            entries.append(read_entry(text))
            yield at / length
        return [event for entry in reversed(entries) for event in entry]

    def search(self, words: str = "", who: int = 0) -> Iterator[Entry | None]:
        """Each entry that is sought, newest first. Any other is None, so a caller can pause."""
        for entry in map(read_entry, self._log.backwards(0)):
            yield entry if is_sought(entry, words, who) else None

    def refresh(self) -> None:
        """Retry our writes, and pick up another tab's."""
        self._store.retry()
        if not (text := self._get(RECORD)):
            return
        if text == self._text:
            self.pending = self._read_pending()
            return
        with suppress(Refusal):  # ours is good, and the next change saves it beside the other
            record = stored.read_record(text)
            if self._written_here and record.history.lineage.skips(self._history.revision):
                self.save({})  # both tabs wrote at once, and ours was overwritten
            else:
                self._load(record, self._decoded(record), text)

    def came_from(self, fingerprint: str) -> None:
        """Remember a link or file, so that it leads back here however the game goes on."""
        if fingerprint not in self._origins:
            self._origins = (*self._origins, fingerprint)[-MAX_ORIGINS:]
            self.save({})

    def save(self, parts: Changes) -> None:
        """Write the record, with the deltas and chunks that change with it."""
        base, self._text, self._written_here = self._text, stored.write_record(self._record()), True
        # Another tab may have deleted the game, and play brings it back.
        whole = {RECORD: self._text, SPARE: pack(self._text), DELETED: None}
        changes = {key_of(self.id, part): text for part, text in whole.items()}
        self._store.write(parts | changes | self._pending_change(), base)

    def _entries_for_players(self) -> Iterator[str]:
        """The entries that the players' view may draw on, newest first."""
        return self._log.backwards(0)

    def _record(self) -> Record:
        summary, log = stored.summarise(self.id, self.encounter, self._changed), self._log
        cover = Cover(summary, self._origins, log_is_cut=log.is_cut)
        return Record(cover, self._history, log.chunks, log.packed_tail, self._now.in_order())

    def _marked(
        self, _start: Snapshot, state: State, steps: Sequence[Step], /
    ) -> tuple[State, list[Mark]]:
        """The state to store after these steps, and their marks, which only campaigns use."""
        return state, [Mark()] * len(steps)

    def _encoded(self, state: State) -> Snapshot:
        return stored.encode(table_of(state), self._now)

    def _state(self, snapshot: Snapshot) -> State:
        return snapshot.encounter

    def _decoded(self, record: Record) -> Snapshot:
        return stored.decode(record.lines, self._now)

    def _get(self, part: str, number: int | None = None) -> str:
        return self._store.get(key_of(self.id, part, number)) or ""

    def _nearest(
        self, deltas: tuple[int, ...], read: Callable[[str], Delta | None] = read_delta
    ) -> Delta | None:
        """None also if the delta has been dropped for room, or is damaged."""
        text, last = self._delta_text(deltas), self._last_delta
        return last[1] if last and last[0] == text else read(text) if text else None

    def _delta_text(self, deltas: tuple[int, ...]) -> str:
        return (self._deltas.get(deltas[-1]) or self._get(DELTA, deltas[-1])) if deltas else ""

    def _origin(self, *, changing: bool) -> Snapshot:
        return self._ran_from() if changing else self._now

    def _ran_from(self) -> Snapshot:
        delta = self._nearest(self._history.undo)
        way = {} if delta is None else delta.back if delta.origin is None else delta.origin
        return self._now.patched(way)

    def _going_to(self, now: Snapshot, history: History, out: str, into: str) -> Work[Change]:
        """To a new state, taking entries out of the log and putting others into it."""
        changing = self._log.changing(len(entries_in(out)), entries_in(into), history.revision)
        log, chunks = yield from changing
        writes = {key_of(self.id, CHUNK, number): text for number, text in chunks.items()}
        return Change(now, history, log, writes)

    def _pending_change(self) -> Changes:
        # It names its revision, so the write that moves the record on also clears it.
        pending, text = self.pending, None
        if pending:
            self._last_pending = write_pending(pending), pending
            text = stored.seal(f"{self._history.revision}\n{self._last_pending[0]}")
        return {key_of(self.id, PENDING): text}

    def _read_pending(self) -> Roll | None:
        try:
            revision, _, written = stored.unseal(self._get(PENDING)).partition("\n")
        except Refusal:
            return None
        if revision != str(self._history.revision):
            return None
        return self._last_pending[1] if written == self._last_pending[0] else read_pending(written)
