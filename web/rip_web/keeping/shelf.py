"""Every encounter that the GM keeps."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from rip_core.fight import Encounter
from rip_core.rules import DAY, Refusal
from rip_core.rules.wording import plural
from rip_core.saves import Newer, forms
from rip_core.saves.files import BACKUP, open_file
from rip_core.saves.text import MAX_BYTES
from rip_web.keeping import backup, keys, pressure, snapshot
from rip_web.keeping.backup import Label, Packed, Restored, Saved
from rip_web.keeping.belongings import Belongings
from rip_web.keeping.folder import Folder
from rip_web.keeping.game import MAX_ORIGINS, Game
from rip_web.keeping.library import marked, merged
from rip_web.keeping.log import read_chunk
from rip_web.keeping.packing import unpack
from rip_web.keeping.record import (
    Chunk,
    Cover,
    History,
    Record,
    Summary,
    Unreadable,
    read_cover,
    read_record,
    summarise,
)
from rip_web.keeping.storage import Storage
from rip_web.keeping.store import BUDGET, Store

BACKUP_DAYS = 6  # Safari may clear a site's storage after 7 days without a visit
MAX_DELETED = 10
GONE = "That encounter is no longer here."
LOGS_LEFT_OUT = (
    "The backup holds every encounter, but the oldest parts of the longest logs did not fit. "
    "Export those logs as text to keep them."
)


class Shelf(Belongings):
    """`clock` gives the time in seconds."""

    def __init__(self, storage: Storage, clock: Callable[[], float]) -> None:
        super().__init__(Store(storage, clock))

    @property
    def trouble(self) -> str:
        """What is wrong with storage now, or what has just been done about it."""
        return self._store.trouble

    def space(self) -> tuple[int, int]:
        """Characters in use, and the budget."""
        return self._store.used(), BUDGET

    def listing(self) -> list[Summary]:
        """Newest first, with the unreadable ones."""
        self._store.catch_up()
        return [cover.summary for cover in self._covers()]

    def add(self, encounter: Encounter) -> Game:
        game = self._add(snapshot.encode(encounter))
        self._store.trim()
        return game

    def open(self, game: str) -> Game:
        if unsaved := self._unsaved(game):
            return unsaved
        text = self._store.get(keys.of(game, keys.RECORD))
        try:
            if text is None:
                raise Refusal(GONE)
            record = read_record(text)
            now = snapshot.decode(record.lines)
        except Refusal as refusal:
            newer, spare = isinstance(refusal, Newer), self._last_good(game) is not None
            raise Unreadable(str(refusal), text or "", newer, spare) from None
        return Game(self._store, Folder(self._store, game, text), record, now)

    def recover(self, game: str) -> Game:
        """The last good copy, as a new encounter. The broken record and the copy stay."""
        if (last_good := self._last_good(game)) is None:
            raise Refusal("There is no good copy of that encounter.")
        record, encounter = last_good
        origin = snapshot.fingerprint([game, record.cover.fingerprint])
        if found := self._find(origin):
            return self.open(found)
        return self._add(
            snapshot.encode(encounter), self._log(game, record), (*record.cover.origins, origin)
        )

    def find(self, encounter: Encounter) -> str | None:
        """The id of the game that is this encounter, or was when it was received."""
        return self._find(_fingerprint(encounter))

    def receive(self, encounter: Encounter) -> Game:
        """Add an encounter from a link or a file, unless it is here already."""
        origin = _fingerprint(encounter)
        if found := self._find(origin):
            game = self.open(found)
            game.came_from(origin)
            return game
        return self._add(snapshot.encode(encounter), origins=(origin,))

    def copy(self, game: str) -> Game:
        """The encounter as it stands and its log, without the undo steps."""
        original = self.open(game)
        encounter = original.encounter._replace(name=marked(original.encounter.name, "copy"))
        return self._add(snapshot.encode(encounter), self._log(game, original.record()))

    def delete(self, game: str) -> None:
        """Take a game off the shelf. It stays until its room is needed or more are deleted."""
        if not self._store.taken(game):
            return
        earlier = self._deleted()
        if unsaved := self._unsaved(game):
            del self._store.unsaved[game]
            self._store.deleted_unsaved = game, unsaved
        mark = keys.of(game, keys.DELETED)
        turn = str(earlier[0][0] + 1 if earlier else 1)
        if not self._store.put(mark, turn, vital=False):
            self._store.give_up(game, turn)
        parts = keys.games(self._store.names())
        for _, old in earlier[MAX_DELETED - 1 :]:
            for key in pressure.every_key(old, parts.get(old, [])):
                self._store.remove(key)
        self._store.catch_up()

    def undelete(self, game: str) -> None:
        parts = self._store.unmark(game)
        record = keys.of(game, keys.RECORD)
        for key in sorted(parts, key=lambda key: key == record):
            if key == record or f":{keys.CHUNK}:" in key:
                self._store.keep(key, parts[key])
        if (last := self._store.deleted_unsaved) and last[0] == game:
            self._store.deleted_unsaved = None
            last[1].save()
        if not self._store.taken(game):
            raise Refusal(GONE)

    def deleted(self) -> Summary | None:
        """The game deleted last, while `undelete` can bring it back."""
        for _, game in self._deleted():
            if (last := self._store.deleted_unsaved) and last[0] == game:
                return cast("Game", last[1]).record().cover.summary
            key = keys.of(game, keys.RECORD)
            if text := self._store.get(key) or self._store.given_up.get(key):
                return self._cover(game, text).summary
        return None

    def backup(self) -> str:
        games, unreadable = [], self._unreadable()
        for cover in self._covers():
            game = cover.summary.id
            record = self._record(game)
            if record is None:
                key = keys.of(game, keys.RECORD)
                unreadable[key] = self._store.get(key) or ""
                last_good = self._last_good(game)
                record = last_good[0] if last_good else None
            if record:
                label = Label(game, int(record.cover.summary.changed), record.cover.origins)
                games.append(Saved(label, record.lines, self._log(game, record)))
        text, whole = backup.write_backup(games, self.library(), self._own_rules(), unreadable)
        if not whole:
            self._store.notify(LOGS_LEFT_OUT)
        self._stamp(keys.BACKED_UP)
        return text

    def backup_overdue(self) -> bool:
        """Whether there is work that no backup holds, and the last one is days old."""
        done = self._time(keys.BACKED_UP)
        since = self._time(keys.FIRST_KEPT) if done is None else done
        if since is None or self._store.clock() - since < BACKUP_DAYS * DAY:
            return False
        changes = [self._time(keys.LIBRARY_CHANGED), *(c.summary.changed for c in self._covers())]
        return any(at is not None and (done is None or at > done) for at in changes)

    def restore(self, data: bytes | str) -> str:
        """Merge a backup or an encounter file into the shelf, and say what happened."""
        content = open_file(data)
        if content["format"] != BACKUP:
            encounter = forms.read_encounter(content.get("encounter"))
            here = self.find(encounter)
            self.receive(encounter)
            return f"“{encounter.name}” is already here." if here else f"Added “{encounter.name}”."
        library, rules = backup.read_belongings(content)
        said = self._restore_games(backup.read_games(content))
        ours = self._own_library()
        if (joined := merged(ours, library) if ours else library) != self.library():
            self.keep_library(joined)
            said.append("The library is merged in.")
        if rules and self._own_rules() is None:
            self.keep_house_rules(rules)
            said.append("The house rules are restored.")
        elif rules and rules != self.house_rules():
            said.append("The backup’s house rules differ, and yours are kept.")
        return " ".join(said)

    def _restore_games(self, games: Iterable[Restored | Refusal]) -> list[str]:
        whole = [cover for cover in self._covers() if self._record(cover.summary.id)]
        here = {mark for cover in whole for mark in (cover.fingerprint, *cover.origins)}
        added, known, faults, first_fault = 0, 0, 0, Refusal("")
        for game in games:
            if isinstance(game, Refusal):
                first_fault, faults = first_fault if faults else game, faults + 1
            elif self._restore_game(game, here):
                added += 1
            else:
                known += 1
        if faults and not (added or known):
            raise first_fault
        said = [f"Added {plural(added, 'encounter')}." if added else "No encounter was added."]
        if known:
            said.append(f"{known:,} {'was' if known == 1 else 'were'} already here.")
        if faults:
            said.append(f"{faults:,} could not be read ({first_fault}).")
        return said

    def _restore_game(self, game: Restored, here: set[str]) -> bool:
        label, encounter, log = game
        now = snapshot.encode(encounter)
        origin = snapshot.fingerprint(now.in_order())
        if origin in here:
            return False
        if self._store.taken(label.id):
            if self._store.get(keys.of(label.id, keys.DELETED)) is None:
                renamed = encounter._replace(name=marked(encounter.name, "restored"))
                now = snapshot.encode(renamed, now)
            label = label._replace(id=self._store.new_id())
        self._add(now, log, (*label.origins, origin), label)
        return True

    def _add(
        self,
        now: snapshot.Snapshot,
        log: Sequence[Packed] = (),
        origins: tuple[str, ...] = (),
        label: Label | None = None,
    ) -> Game:
        folder = Folder(self._store, label.id if label else self._store.new_id())
        for number, stretch in enumerate(log, 1):
            folder.add(keys.chunk(number), stretch.packed)
        chunks = tuple(Chunk(number, stretch.entries) for number, stretch in enumerate(log, 1))
        changed = label.changed if label else self._store.clock()
        summary = summarise(folder.id, now.encounter, changed)
        cover = Cover(summary, origins=tuple(dict.fromkeys(origins))[-MAX_ORIGINS:])
        record = Record(cover, History(len(log)), chunks, "", [])
        game = Game(self._store, folder, record, now)
        game.save()
        self._note_first_use()
        return game

    def _unsaved(self, game: str) -> Game | None:
        return cast("Game | None", self._store.unsaved.get(game))

    def _covers(self) -> list[Cover]:
        games = keys.games(self._store.names())
        covers = [cast("Game", game).record().cover for game in self._store.unsaved.values()]
        covers += [
            self._cover(game, self._store.get(keys.of(game, keys.RECORD)) or "")
            for game, parts in games.items()
            if (keys.RECORD in parts or keys.SPARE in parts)
            and not (keys.DELETED in parts or game in self._store.unsaved)
        ]
        return sorted(covers, key=lambda c: (c.summary.changed, c.summary.id), reverse=True)

    def _cover(self, game: str, text: str) -> Cover:
        cover = read_cover(text) or read_cover(self._spare(game))
        if cover is None:
            return Cover(Summary(game, "Unreadable encounter"))
        return cover._replace(summary=cover.summary._replace(id=game))

    def _record(self, game: str) -> Record | None:
        if unsaved := self._unsaved(game):
            return unsaved.record()
        try:
            return read_record(self._store.get(keys.of(game, keys.RECORD)) or "")
        except Refusal:
            return None

    def _spare(self, game: str) -> str:
        try:
            return unpack(self._store.get(keys.of(game, keys.SPARE)) or "", 4 * MAX_BYTES)
        except Refusal:
            return ""

    def _last_good(self, game: str) -> tuple[Record, Encounter] | None:
        try:
            record = read_record(self._spare(game))
            return record, snapshot.decode(record.lines).encounter
        except Refusal:
            return None

    def _log(self, game: str, record: Record) -> list[Packed]:
        unsaved, folder = self._unsaved(game), Folder(self._store, game)
        log = [
            Packed(entries, unsaved.chunk(number) if unsaved else folder.get(keys.chunk(number)))
            for number, entries in record.chunks
        ]
        return [*log, Packed(len(read_chunk(record.tail)), record.tail)] if record.tail else log

    def _find(self, fingerprint: str) -> str | None:
        for cover in self._covers():
            game = cover.summary.id
            if fingerprint in (cover.fingerprint, *cover.origins) and self._record(game):
                return game
        return None

    def _deleted(self) -> list[tuple[int, str]]:
        """Each deleted game with its turn, the latest first."""
        found = []
        for game, parts in keys.games([*self._store.names(), *self._store.given_up]).items():
            if keys.DELETED in parts:
                key = keys.of(game, keys.DELETED)
                turn = self._store.get(key) or self._store.given_up.get(key, "")
                found.append((int(turn[:9]) if turn.isdecimal() else 0, game))
        return sorted(found, reverse=True)


def _fingerprint(encounter: Encounter) -> str:
    return snapshot.fingerprint(snapshot.encode(encounter).in_order())
