"""One encounter in play: saved at every change, with its log, undo and redo."""

from collections.abc import Sequence

from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_web.keeping import keys, snapshot
from rip_web.keeping.folder import Folder
from rip_web.keeping.log import Entry, Log, write_entry
from rip_web.keeping.moves import MAX_ANSWERS, Move, read_move, write_move
from rip_web.keeping.record import (
    Cover,
    History,
    Record,
    read_record,
    seal,
    summarise,
    unseal,
    write_record,
)
from rip_web.keeping.snapshot import Snapshot
from rip_web.keeping.steps import Step, read_step, write_step
from rip_web.keeping.store import Store

MAX_UNDO = 300
MAX_ORIGINS = 20
_TRIM_EVERY = 100
CLASH = (
    "“{}” was also changed in another tab. Both versions are kept: "
    "this one is now a second encounter of that name."
)


class Game:
    """Made by a `Shelf`. Its id changes if a clash between tabs makes it a second encounter."""

    def __init__(self, store: Store, folder: Folder, record: Record, now: Snapshot) -> None:
        self._store = store
        self._take(folder, record, now)

    def _take(self, folder: Folder, record: Record, now: Snapshot) -> None:
        self._folder, self._now = folder, now
        self._history = record.history
        self._origins, self._changed = record.cover.origins, record.cover.summary.changed
        self._log = Log(record.chunks, record.tail, lambda n: self._folder.get(keys.chunk(n)))
        self._before: Snapshot | None = None
        self._record_saved, self._pending_saved = folder.record is not None, True
        self._pending: Move | None = None
        self._pending_text: str | None = None
        self._read_pending()

    @property
    def id(self) -> str:
        return self._folder.id

    @property
    def encounter(self) -> Encounter:
        return self._now.encounter

    @property
    def saved(self) -> bool:
        return self._record_saved and self._pending_saved

    @property
    def pending(self) -> Move | None:
        """A half-finished move."""
        return self._pending

    def set_pending(self, move: Move | None) -> None:
        self._pending, self._pending_saved = move, False
        self.save()

    def commit(self, encounter: Encounter, events: Sequence[Event], move: Move | None) -> None:
        """Take the result of a move as one undo step."""
        was, now = self._now, snapshot.encode(encounter, self._now)
        label = events[0].text if events else "A change"
        step = Step(label, now.way_to(was), was.way_to(now), write_entry(events))
        if move and 0 < len(move.answers) <= MAX_ANSWERS:
            step = step._replace(move=write_move(move))
        if move and move.changing and (last := self._nearest(self._history.undo)):
            was = self._ran_from()
            step = step._replace(replaces=last.entry, origin=now.way_to(was))
        _, undo, redo = self._history
        number = self._history.revision + 1
        undo += (number,)
        self._folder.add(keys.step(number), write_step(step))
        for old in (*undo[:-MAX_UNDO], *redo):
            self._folder.drop(keys.step(old))
        self._move_to(now, undo[-MAX_UNDO:], (), step.replaces, step.entry)
        self._before = was
        if number % _TRIM_EVERY == 0:
            self._store.trim()

    def undo(self) -> None:
        _, undo, redo = self._history
        if step := self._nearest(undo):
            now = self._now.patched(step.back)
            self._move_to(now, undo[:-1], redo + undo[-1:], step.entry, step.replaces)
        elif self._pending:
            self.set_pending(None)

    def redo(self) -> None:
        _, undo, redo = self._history
        if step := self._nearest(redo):
            now = self._now.patched(step.forward)
            self._move_to(now, undo + redo[-1:], redo[:-1], step.replaces, step.entry)
        elif self._pending:
            self.set_pending(None)

    @property
    def undo_label(self) -> str:
        step = self._nearest(self._history.undo)
        return step.label if step else ""

    @property
    def redo_label(self) -> str:
        step = self._nearest(self._history.redo)
        return step.label if step else ""

    @property
    def last_move(self) -> Move | None:
        """The move that led here, if it has answers that the GM could change."""
        step = self._nearest(self._history.undo)
        return read_move(step.move) if step and step.move else None

    @property
    def before(self) -> Encounter:
        """The encounter that the last move ran from."""
        return self._ran_from().encounter

    @property
    def last_events(self) -> Entry:
        return next(iter(self.log(1)), ())

    @property
    def log_length(self) -> int:
        return len(self._log)

    def log(self, count: int, skip: int = 0) -> list[Entry]:
        """Entries, newest first. Each holds the events of one move."""
        return self._log.latest(count, skip)

    def events(self, entries: int | None = None) -> list[Event]:
        """The events of the latest entries, or of all, oldest first."""
        latest = self.log(self.log_length if entries is None else entries)
        return [event for entry in reversed(latest) for event in entry]

    def refresh(self) -> bool:
        """Pick up another tab's writes and retry ours. True if there is something new to show."""
        standing = self.id, self.saved
        if not self.saved:
            self.save()
        if self.saved:
            self._store.catch_up()
        if not self._record_saved:
            return self.id != standing[0]
        text = self._folder.stored(keys.RECORD)
        if text is not None and text != self._folder.record:
            try:
                record = read_record(text)
                now = snapshot.decode(record.lines, self._now)
            except Refusal:
                return False  # ours is good; the next change saves it beside the other
            self._take(Folder(self._store, self.id, text), record, now)
            self._store.unsaved.pop(self.id, None)
            return True
        return (text is not None and self._read_pending()) or standing != (self.id, self.saved)

    def save(self) -> bool:
        """Write whatever is unsaved, and say whether all is saved now."""
        self._store.unsaved.pop(self.id, None)
        if self._store.readable():
            if not self._record_saved:
                self._write_record()
            if self._record_saved and not self._pending_saved:
                self._write_pending()
        if not self.saved:
            self._store.unsaved[self.id] = self
        return self.saved

    def record(self) -> Record:
        lines = self._now.in_order()
        summary = summarise(self.id, self.encounter, self._changed)
        cover = Cover(summary, snapshot.fingerprint(lines), self._origins)
        return Record(cover, self._history, self._log.chunks, self._log.packed_tail(), lines)

    def chunk(self, number: int) -> str:
        return self._folder.get(keys.chunk(number))

    def came_from(self, fingerprint: str) -> None:
        """Remember a link or file, so that it leads back here however the game goes on."""
        if fingerprint not in self._origins:
            self._origins = (*self._origins, fingerprint)[-MAX_ORIGINS:]
            self._record_saved = False
            self.save()

    def _nearest(self, steps: tuple[int, ...]) -> Step | None:
        """None also if the step has given way to pressure, or is damaged."""
        return read_step(self._folder.get(keys.step(steps[-1]))) if steps else None

    def _ran_from(self) -> Snapshot:
        if self._before is None:
            step = self._nearest(self._history.undo)
            way = {} if step is None else step.back if step.origin is None else step.origin
            self._before = self._now.patched(way)
        return self._before

    def _move_to(
        self, now: Snapshot, undo: tuple[int, ...], redo: tuple[int, ...], out: str, into: str
    ) -> None:
        """Go to a new state, taking one entry out of the log and putting one into it."""
        revision = self._history.revision + 1
        if out:
            chunks = self._log.chunks
            self._log.pop()
            for reopened in chunks[len(self._log.chunks) :]:
                self._folder.drop(keys.chunk(reopened.number))
        if into and (closed := self._log.push(into, revision)):
            self._folder.add(keys.chunk(revision), closed)
        self._now, self._history, self._before = now, History(revision, undo, redo), None
        self._changed = self._store.clock()
        self._pending = None
        self._record_saved, self._pending_saved = False, self._pending_text is None
        if self.save():
            self._store.catch_up()

    def _write_record(self) -> None:
        stored = self._folder.stored(keys.RECORD)
        if stored is not None and stored != self._folder.record:
            self._part_ways()
        self._record_saved = self._folder.write(write_record(self.record()))

    def _part_ways(self) -> None:
        """Someone else has written our record. Leave it to them, and go on under a new id."""
        old, self._folder = self._folder, Folder(self._store, self._store.new_id())
        _, undo, redo = self._history
        chunks = [keys.chunk(chunk.number) for chunk in self._log.chunks]
        for part in (*chunks, *map(keys.step, (*redo, *undo))):
            if text := old.get(part):
                self._folder.add(part, text)
        self._pending_saved = False
        self._store.notify(CLASH.format(self.encounter.name))

    def _write_pending(self) -> None:
        # It names its revision, so the write that moves the record on also clears it.
        move = self._pending
        text = move and seal(f"{self._history.revision}\n{write_move(move)}")
        if self._folder.stored(keys.RECORD) not in (self._folder.record, None):
            self._pending_saved = True  # another tab has moved on, and `refresh` will follow it
        elif self._folder.put(keys.PENDING, text) if text else self._folder.remove(keys.PENDING):
            self._pending_text, self._pending_saved = text, True

    def _read_pending(self) -> bool:
        if not self._pending_saved:
            return False
        text = self._folder.stored(keys.PENDING)
        if text == self._pending_text:
            return False
        self._pending_text, self._pending = text, None
        try:
            revision, _, written = unseal(text or "").partition("\n")
        except Refusal:
            return True
        if revision == str(self._history.revision):
            self._pending = read_move(written)
        return True
