"""One encounter in play: saved at every change, with its log, undo and redo."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, cast

from rip_core.analysis.foes import playing_foes
from rip_core.campaign import Campaign, CampaignCommand, LookAfter, is_sought
from rip_core.campaign import commands as campaign_commands
from rip_core.campaign.aftermath import looking_after
from rip_core.campaign.merging import parts_of
from rip_core.dice import Dice
from rip_core.fight import Encounter, said_once
from rip_core.fight.commands import applying
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.saves.packing import pack
from rip_core.work import LARGE, LONG_STEP, Work, finish
from rip_web.storage import record as stored
from rip_web.storage import unasked
from rip_web.storage.keys import CHUNK, DELETED, DELTA, PENDING, RECORD, SPARE, key_of
from rip_web.storage.log import (
    Log,
    LogChunk,
    LogEntry,
    LogMark,
    entries_in,
    fitted_entry,
    public_events_in,
    read_entry,
    with_mark,
    write_entry,
)
from rip_web.storage.pending import (
    MAX_ANSWERS,
    AnyCommand,
    InOneStep,
    PlayFoes,
    Roll,
    read_roll,
    write_roll,
)
from rip_web.storage.record import (
    MAX_ORIGINS,
    Delta,
    Header,
    History,
    Lines,
    Record,
    Snapshot,
    read_delta,
    write_delta,
)
from rip_web.storage.store import Changes, Store

MAX_UNDO = 300
_TRIM_EVERY = 100  # log entries
_USUAL_LINE = 500  # characters, of a creature or a part of a campaign
State = Encounter | Campaign
Result = tuple[State, tuple[Event, ...]]
Played = tuple[Roll | None, Sequence[Event]]  # a command with its answers, and its events


class Change(NamedTuple):
    """A change of state that is worked out but not saved. `Game.take` applies and saves it."""

    now: Snapshot
    history: History
    log: Log
    writes: Changes
    delta: tuple[str, Delta] | None = None  # a new one, packed and as it reads
    entry: tuple[str, LogEntry] | None = None  # likewise
    library: tuple[str, bool] | None = None  # a merge's library delta, and whether backwards


def table_of(state: State) -> Encounter:
    return state.table if isinstance(state, Campaign) else state


def rough_size(state: State, log: Sequence[LogChunk] = ()) -> int:
    """About how many characters a state and its packed log take, without writing them."""
    parts = len(parts_of(state)) if isinstance(state, Campaign) else 0
    lines = parts + len(table_of(state).creatures)
    return lines * _USUAL_LINE + sum(len(chunk.packed) for chunk in log)


def running(state: State, command: AnyCommand, dice: Dice) -> Work[Result]:
    """Run any kind of command on an encounter or a campaign."""
    if isinstance(command, InOneStep):
        state, first = yield from running(state, command.first, dice)
        state, then = yield from running(state, command.then, dice)
        return state, first + then
    if isinstance(command, PlayFoes):
        table, events = yield from playing_foes(
            table_of(state), dice, command.tactics, allies=command.allies, heroes_roll=True
        )
        if isinstance(state, Campaign):
            return campaign_commands.played(state, command, table, events), events
        return table, events
    if isinstance(state, Campaign):
        return (yield from campaign_commands.applying(state, command, dice))
    if isinstance(command, CampaignCommand):
        raise Refusal("That needs a campaign. Make this encounter into one first.")
    if isinstance(command, LookAfter):
        return (yield from looking_after(state, command, dice))
    return (yield from applying(state, command, dice))


def run_table(encounter: Encounter, command: AnyCommand, dice: Dice) -> tuple[Encounter, LogEntry]:
    """Run a command on an encounter without pausing."""
    return cast("tuple[Encounter, LogEntry]", finish(running(encounter, command, dice)))


class Game:
    """An open encounter. `Repository` makes it; `text` is its stored record, or empty if new."""

    def __init__(self, store: Store, game: str, record: Record, now: Snapshot, text: str) -> None:
        self._store, self._id = store, game
        store.forks.pop(game, None)
        self._deltas: dict[int, str] = {}  # made here, so that undo works however full the storage
        # What was just written, and may be long, need not be read back to be shown.
        self._last_delta: tuple[str, Delta] | None = None
        self._last_entry: tuple[str, LogEntry] | None = None
        self._last_pending: tuple[str, Roll | None] = "", None
        self._load(record, now, text)

    def _load(self, record: Record, now: Snapshot, text: str) -> None:
        self._now, self._text, self._history = now, text, record.history
        self._origins, self._changed = record.header.origins, record.header.summary.changed
        self._log = Log(self._store, lambda: self.id, record)
        self._written_here = False
        self._deltas = {n: t for n, t in self._deltas.items() if n in record.history.undo}
        self.pending = self._read_pending()  # a half-finished command

    @property
    def id(self) -> str:
        """The game's id. It changes if a clash between tabs makes this a second encounter."""
        self._id = self._store.forks.pop(self._id, self._id)
        return self._id

    @property
    def encounter(self) -> Encounter:
        return self._now.encounter

    @property
    def state(self) -> State:
        """All that a command can change."""
        return self._state(self._now)

    @property
    def revision(self) -> int:
        """A number that changes with every command, undo and redo."""
        return self._history.revision

    @property
    def saved(self) -> bool:
        return self.id not in self._store.waiting

    def set_pending(self, pending: Roll | None) -> None:
        """Store the roll in progress, or clear it."""
        self.pending = pending
        self._store.write(self._pending_change())

    def running(self, command: AnyCommand, dice: Dice, *, changing: bool = False) -> Work[Result]:
        """Run a command without saving its result. `changing` runs it in place of the last."""
        return running(self._state(self._ran_from() if changing else self._now), command, dice)

    def state_at(self, way: Lines) -> State:
        """An earlier state, by the lines of the deltas that lead back to it."""
        return self._state(self._now.patched(way))

    def deltas(self) -> Iterator[Delta]:
        """The deltas that Undo can reach, newest first."""
        for number in reversed(self._history.undo):
            if (delta := self._nearest((number,))) is None:
                return
            yield delta

    def commit(self, state: State, events: Sequence[Event], roll: Roll | None) -> None:
        """Save the result of a command, with its log entry, as one undo delta."""
        changing = bool(roll and roll.changing)
        start = self._ran_from() if changing else self._now
        state, [mark] = self._marked(start, state, [(roll, events)])
        was, now = self._now, self._encoded(state)
        text, kept = fitted_entry(events)
        entry = with_mark(text, mark)
        label = said_once(events)[0].text if events else "A change"
        delta = Delta(label, now.changes_to(was), was.changes_to(now), entry, write_roll(roll))
        if changing and (last := self._nearest(self._history.undo)):
            delta = delta._replace(replaces=last.entry, origin=now.changes_to(start))
        self.take(self._new_change(now, delta)._replace(entry=(entry, kept)))

    def add_unasked(self, events: Sequence[Event]) -> None:
        """Add these to the log's last entry. Undo, Redo and any roll in progress stay."""
        history = History(*self._history.lineage.next(), self._history.undo, self._history.redo)
        pending = self.pending
        self.take(self._change_to(self._now, history, "", "", events))
        self.set_pending(pending)

    def replacement(
        self, count: int, start: State, state: State, played: Sequence[Played]
    ) -> Change:
        """The change that puts commands, played from `start`, in the place of the last `count`."""
        was, origin = self._now, self._encoded(start)
        state, marks = self._marked(origin, state, played)
        now = self._encoded(state)
        entries = [write_entry(events) for _, events in played]
        replaced = [*islice(self._log.backwards(), count)][::-1]
        delta = Delta(
            "A changed die",
            now.changes_to(was),
            was.changes_to(now),
            "\n".join(map(with_mark, entries, marks)),
            replaces="\n".join(map(unasked.without_lines, replaced)),
            origin=now.changes_to(origin),
            moves=tuple(write_roll(roll) for roll, _ in played),
        )
        return self._new_change(now, delta)

    def _new_change(self, now: Snapshot, delta: Delta) -> Change:
        """The change that adds a delta to the undo history, and drops those for Redo."""
        lineage, packed = self._history.lineage.next(), write_delta(delta)
        undo = (*self._history.undo, lineage.revision)
        deltas: Changes = {key_of(self.id, DELTA, lineage.revision): packed}
        deltas |= {
            key_of(self.id, DELTA, old): None for old in (*undo[:-MAX_UNDO], *self._history.redo)
        }
        history = History(*lineage, undo[-MAX_UNDO:])
        change = self._change_to(now, history, delta.replaces, delta.entry)
        return change._replace(writes=deltas | change.writes, delta=(packed, delta))

    def take(self, change: Change) -> None:
        """Apply a change that was prepared from the present state, and save it."""
        self._now, self._history, self._log = change.now, change.history, change.log
        self.pending, self._changed = None, self._store.clock()
        if change.delta:
            self._last_delta, self._last_entry = change.delta, change.entry
            self._deltas = {n: self._deltas[n] for n in self._history.undo if n in self._deltas}
            self._deltas[self.revision], _ = change.delta
        self.save(change.writes)
        if change.delta and self.log_length % _TRIM_EVERY == 0:
            self._store.trim()

    def retracing(self, *, back: bool) -> Work[Change | None]:
        """Prepare an undo, or else a redo, for `retrace`. None if there is nothing to reach."""
        undo, redo = self._history.undo, self._history.redo
        if len(self._delta_text(undo if back else redo)) > LARGE // 4:  # it is packed
            yield LONG_STEP
        if (delta := self._nearest(undo if back else redo)) is None:
            return None
        lineage = self._history.lineage.next()
        now = self._upgraded(self._now.patched(delta.back if back else delta.forward))
        if back:
            history = History(*lineage, undo[:-1], redo + undo[-1:])
            change = self._change_to(now, history, delta.entry, delta.replaces)
        else:
            history = History(*lineage, undo + redo[-1:], redo[:-1])
            change = self._change_to(now, history, delta.replaces, delta.entry)
        return change._replace(library=(delta.library, back) if delta.library else None)

    def retrace(self, change: Change | None) -> None:
        """Apply an undo, a redo or a changed die. With no change, drop the roll in progress."""
        if change:
            self.take(change)
        elif self.pending:
            self.set_pending(None)

    @property
    def undo_label(self) -> str:
        return delta.label if (delta := self._nearest(self._history.undo)) else ""

    @property
    def redo_label(self) -> str:
        return delta.label if (delta := self._nearest(self._history.redo)) else ""

    @property
    def last_roll(self) -> Roll | None:
        """The command that led here, with its answers."""
        delta = self._nearest(self._history.undo)
        return read_roll(delta.move) if delta and delta.move else None

    @property
    def last_command(self) -> Roll | None:
        """The command that led here, if it has answers that the GM could change."""
        roll = self.last_roll
        return roll if roll and 0 < len(roll.answers) <= MAX_ANSWERS else None

    @property
    def before(self) -> Encounter:
        """The encounter that the last command ran from."""
        return self._ran_from().encounter

    @property
    def last_events(self) -> LogEntry:
        return next(iter(self.log(1)), ())

    @property
    def log_length(self) -> int:
        return len(self._log)

    @property
    def log_is_cut(self) -> bool:
        """Whether the oldest entries have gone to make room."""
        return self._log.is_cut

    def packed_log(self) -> list[LogChunk]:
        """The log as a file or a backup carries it."""
        return self._log.packed_log()

    def log(self, count: int, skip: int = 0) -> list[LogEntry]:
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
        events = (event for entry in reversed(latest) for event in entry)
        return [event for event in events if not unasked.is_misplaced(event, self.encounter)]

    def search(self, words: str = "", who: int = 0) -> Iterator[LogEntry | None]:
        """Yield each log entry that matches, newest first, and None for each that does not."""
        for entry in map(read_entry, self._log.backwards()):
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
        """Record the link or file that brought this game, so that it opens this game again."""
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
        return self._log.backwards()

    def _record(self) -> Record:
        summary, log = stored.summarise(self.id, self.encounter, self._changed), self._log
        header = Header(summary, self._origins, log_is_cut=log.is_cut)
        return Record(header, self._history, log.chunks, log.packed_tail, self._now.in_order())

    def _marked(
        self, _start: Snapshot, state: State, played: Sequence[Played], /
    ) -> tuple[State, list[LogMark]]:
        """The state to store after these commands, and their marks, which only campaigns use."""
        return state, [LogMark()] * len(played)

    def _encoded(self, state: State) -> Snapshot:
        return stored.encode(table_of(state), self._now)

    def _upgraded(self, snapshot: Snapshot) -> Snapshot:
        return snapshot

    def _state(self, snapshot: Snapshot) -> State:
        return snapshot.encounter

    def _decoded(self, record: Record) -> Snapshot:
        return stored.decode(record.lines, self._now)

    def _get(self, part: str, number: int | None = None) -> str:
        return self._store.get(key_of(self.id, part, number)) or ""

    def _nearest(self, deltas: tuple[int, ...]) -> Delta | None:
        """The last of these deltas. None if there is none, or it was dropped or is damaged."""
        if not (text := self._delta_text(deltas)):
            return None
        last_text, last = self._last_delta or ("", None)
        return last if text == last_text else read_delta(text)

    def _delta_text(self, deltas: tuple[int, ...]) -> str:
        return (self._deltas.get(deltas[-1]) or self._get(DELTA, deltas[-1])) if deltas else ""

    def _ran_from(self) -> Snapshot:
        delta = self._nearest(self._history.undo)
        return self._now.patched(delta.to_start if delta else {})

    def _change_to(
        self, now: Snapshot, history: History, out: str, into: str, lines: Sequence[Event] = ()
    ) -> Change:
        """The change to a state, which takes the entries `out` from the log and adds `into`.

        Unasked rolls in those that go are put under the new last entry, as are the `lines`.
        """
        going, coming = entries_in(out), entries_in(into)
        count, as_they_stand = len(going), [*islice(self._log.backwards(), len(going))][::-1]
        if lines := (*unasked.carried_over(going, as_they_stand, now.encounter), *lines):
            if not coming:
                coming, count = [next(self._log.backwards(count), "")], count + 1
            coming[-1] = unasked.with_lines(coming[-1], lines)
        log, chunks = self._log.changed(count, coming, history.revision)
        writes = {key_of(self.id, CHUNK, number): text for number, text in chunks.items()}
        return Change(now, history, log, writes)

    def _pending_change(self) -> Changes:
        # It names its revision, so the write that moves the record on also clears it.
        pending, text = self.pending, None
        if pending:
            self._last_pending = write_roll(pending), pending
            text = stored.seal(f"{self._history.revision}\n{self._last_pending[0]}")
        return {key_of(self.id, PENDING): text}

    def _read_pending(self) -> Roll | None:
        try:
            revision, _, written = stored.unseal(self._get(PENDING)).partition("\n")
        except Refusal:
            return None
        if revision != str(self._history.revision):
            return None
        return self._last_pending[1] if written == self._last_pending[0] else read_roll(written)
