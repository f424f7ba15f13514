"""Storage that never raises. What cannot be written waits in memory, and reads as if it were."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from random import getrandbits
from typing import Any, Generic, TypeVar

from rip_core.rules import Refusal
from rip_core.saves.reading import Data
from rip_core.saves.text import dump, parse, utf8
from rip_web.storage import keys
from rip_web.storage.backend import (
    Backend,
    StorageBlocked,
    StorageFull,
    characters,
    second_line,
    second_lines,
)
from rip_web.storage.keys import (
    DELETED,
    DELTA,
    PENDING,
    RECORD,
    SPARE,
    by_part,
    games_with,
    key_of,
    split_key,
)
from rip_web.storage.record import Cover, is_whole, seal, try_read, unseal

T = TypeVar("T")
Changes = dict[str, str | None]  # None removes the key
BUDGET = 2_000_000  # Safari's 5 MiB, at two bytes a character, less a margin
ROOMY = 1_500_000  # past this, only the game in play keeps all its undo deltas
NEAREST_DELTAS = 20  # of the game in play, these outlast the spare copies of the others
NOTICE_SECONDS = 60
# Too slight to alarm the GM over, or to cost the latest undo deltas.
_MINOR = (keys.SETTING, keys.BACKED_UP, keys.FIRST_KEPT, keys.LIBRARY_CHANGED, keys.RESTORING)
FULL = (
    "Not saved: the browser’s storage is full. You can play on, but keep this tab open. "
    "Make a backup, then delete some old encounters, and saving resumes."
)
BLOCKED = (
    "Not saved: this browser blocks storage for this site. You can play on, but closing the tab "
    "loses everything, so export a file or a backup first. To save, allow cookies and site data "
    "here, or leave private browsing."
)
OVERTAKEN = (
    "Your library or house rules were changed elsewhere while this tab could not save. "
    "This tab’s are now in use, and the others go into every backup."
)
UNREADABLE = "Your {} could not be read. {} What was stored is kept, and goes into every backup."
CLASH = (
    "This encounter was also changed in another tab. Both versions are kept: "
    "this one is now a second encounter of the same name."
)


class Store:
    def __init__(self, backend: Backend, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.edits = 0  # how often this tab has changed the GM's work
        self.forks: dict[str, str] = {}  # the new id of each game that clashed with another tab's
        self.waiting: dict[str, Changes] = {}  # by owner
        self._bases: Changes = {}  # what each waiting owner means to replace
        self._evicted: Changes = {}  # the last deleted game to leave the storage, for its Undo
        self._backend = backend
        self._blocked = False
        self._playing = ""  # the game last written, whose undo deltas are the last to give way
        self._notice = ("", 0.0)
        self._last_id = 0
        self.get(keys.FIRST_KEPT)  # so that blocked storage is known from the start

    @property
    def unsaved(self) -> bool:
        return any(not owner.startswith(_MINOR) for owner in self.waiting)

    @property
    def trouble(self) -> str:
        """What is wrong with storage now, or what has just been done about it."""
        if self._blocked or self.unsaved:
            return BLOCKED if self._blocked else FULL
        text, until = self._notice
        return text if self.clock() < until else ""

    def is_full(self, owner: str) -> bool:
        """Whether a write waits for want of room."""
        return owner in self.waiting and not self._blocked

    def discard(self, key: str) -> None:
        """Remove a value at once, to make room for a write that waits."""
        self.waiting.get(split_key(key)[0], {}).pop(key, None)
        self._put(key, None)

    def notify(self, text: str) -> None:
        self._notice = (text, self.clock() + NOTICE_SECONDS)

    def new_id(self) -> str:
        """Ids rise with time, and their random end keeps tabs and devices apart."""
        self._last_id = max(self._last_id + 1, int(self.clock() * 1000))
        return f"{self._last_id:011x}{getrandbits(20):05x}"

    def get(self, key: str) -> str | None:
        if self.waiting and key in (changes := self.waiting.get(split_key(key)[0], {})):
            return changes[key]
        try:
            stored = self._backend.get(key)
        except StorageBlocked:
            self._blocked, stored = True, None
        return self._evicted.get(key) if stored is None else stored

    def names(self) -> list[str]:
        """Every key that `get` finds."""
        if not (self.waiting or self._evicted):
            return self._stored()
        found = dict.fromkeys(self._stored(), "") | self._evicted
        for changes in self.waiting.values():
            found |= changes
        return [key for key, value in found.items() if value is not None]

    def second_lines(self, names: list[str]) -> list[str]:
        """Of each value that `get` finds."""
        try:
            lines = second_lines(self._backend, names)
        except StorageBlocked:
            lines = [""] * len(names)
        if not (self.waiting or self._evicted):
            return lines
        held = {*self._evicted, *(key for changes in self.waiting.values() for key in changes)}
        pairs = zip(names, lines, strict=True)
        return [second_line(self.get(key) or "") if key in held else line for key, line in pairs]

    def used(self) -> int:
        try:
            return characters(self._backend, keys.PREFIX)
        except StorageBlocked:
            return 0

    def write(self, changes: Changes, base: str | None = None) -> None:
        """Change one value, or parts of one game. `base` is the value or record being replaced."""
        owner = split_key(next(iter(changes)))[0]
        record, mark = key_of(owner, RECORD), key_of(owner, DELETED)
        self.edits += not owner.startswith(_MINOR) and list(changes) != [key_of(owner, PENDING)]
        if mark in changes and mark in self._evicted:
            changes, self._evicted = self._evicted | changes, {}
        if owner in changes or record in changes:
            self._bases.setdefault(owner, base)
        self.waiting.setdefault(owner, {}).update(changes)
        if not self._flush(owner) and changes.get(mark):
            self._evict(owner)  # there is no room even to mark it as deleted

    def value(self, key: str, default: Any) -> Any:
        """A small JSON value. One of another type than its default counts as not set."""
        try:
            value = parse(self.get(key) or "null")
        except Refusal:
            return default
        alike: dict[type, type] = {int: float, float: int, list: tuple}
        fits = default is None or type(default) in (type(value), alike.get(type(value)))
        return value if fits else default

    def set_value(self, key: str, value: Any) -> None:
        if self.get(key) != dump(value):
            self.write({key: dump(value)})

    def note_first_use(self) -> None:
        if not self.value(keys.FIRST_KEPT, 0.0):
            self.set_value(keys.FIRST_KEPT, self.clock())

    def set_aside(self, text: str) -> None:
        """Keep a value that is about to be replaced unseen. Backups include it."""
        self.write({f"{keys.SET_ASIDE}{zlib.crc32(utf8(text)):08x}": text})

    def retry(self) -> None:
        """Write what is waiting, as far as the first failure. The GM's work goes first."""
        all(map(self._flush, sorted(self.waiting, key=lambda owner: owner.startswith(_MINOR))))

    def trim(self) -> None:
        """Drop old undo deltas before the storage is full, so that it seldom is."""
        used = self.used()
        for key in self._old_deltas(by_part(self._stored())[DELTA]) if used > ROOMY else ():
            if used <= (BUDGET if split_key(key)[0] == self._playing else ROOMY):
                return
            used -= len(key) + len(self.get(key) or "")
            self._put(key, None)

    def erase(self, game: str) -> Changes:
        """Remove a game, and give what it held. Its mark goes last, so that no half of it shows."""
        owned = [key for key in self.names() if key.startswith(key_of(game, ""))]
        held = {key: self.get(key) for key in sorted(owned, key=key_of(game, DELETED).__eq__)}
        self.waiting.pop(game, None)
        self._bases.pop(game, None)
        for key in held:
            self._put(key, None)
            self._evicted.pop(key, None)
        return held

    def deleted(self) -> list[tuple[int, str]]:
        """Each deleted game with its turn, the latest first."""
        marks = {
            game: self.get(key_of(game, DELETED)) for game in games_with(self.names(), DELETED)
        }
        turns = [(int(m[:9]) if m and m.isdecimal() else 0, game) for game, m in marks.items()]
        return sorted(turns, reverse=True)

    def _stored(self) -> list[str]:
        try:
            return [key for key in self._backend if key.startswith(keys.PREFIX)]
        except StorageBlocked:
            self._blocked = True
            return []

    def _flush(self, owner: str) -> bool:
        """Write in an order that always leaves a whole save: only the record makes parts count."""
        changes = self.waiting.get(owner, {})
        main = owner if owner in changes else key_of(owner, RECORD)
        try:
            stored = self._backend.get(main)
        except StorageBlocked:
            self._blocked = True
            return False
        if main in changes and stored not in (None, self._bases[owner], changes[main]):
            if main != owner:
                return self._flush(self._fork(owner))
            if not owner.startswith((*_MINOR, keys.SET_ASIDE)):
                self._bases[owner] = stored
                self.set_aside(stored or "")
                self.notify(OVERTAKEN)
        if main != owner and main in changes:
            self._playing = owner
        parts = by_part(key for key, value in changes.items() if value is not None)
        deltas, chunks = parts[DELTA][owner][::-1], parts[keys.CHUNK][owner]
        first = [
            key for key in (key_of(owner, DELETED), *deltas[:1], *chunks, main) if key in changes
        ]
        if not all(self._put(key, changes[key]) or key in deltas[:1] for key in first):
            for key in (*deltas[:1], *chunks):
                self._put(key, None)
            return False
        self._bases.pop(owner, None)
        self.waiting.pop(owner, None)
        for key in sorted(changes.keys() - {*first, *deltas}, key=lambda key: bool(changes[key])):
            if not self._put(key, changes[key]) and split_key(key)[1] == PENDING:
                self.waiting[owner] = {key: changes[key]}
        all(self._put(key, changes[key]) for key in deltas[1:])
        return owner not in self.waiting

    def _fork(self, game: str) -> str:
        """Someone else has written this game's record. Leave it to them, and take a new id."""
        parts, new = by_part(self._stored()), self.new_id()
        shared = (*parts[keys.CHUNK][game], *_by_age(parts[DELTA][game]))
        changes = {key: self.get(key) for key in shared}
        changes |= self.waiting.pop(game)
        self.waiting[new] = {
            key.replace(key_of(game, ""), key_of(new, "")): text for key, text in changes.items()
        }
        del self._bases[game]
        self.forks[game], self._bases[new] = new, None
        self.notify(CLASH)
        return new

    def _put(self, key: str, value: str | None) -> bool:
        """Write now, making room if need be, and say whether it worked."""
        vital = not (key.startswith(_MINOR) or split_key(key)[1] in (DELTA, SPARE, DELETED))
        room = self._make_room(vital=vital)
        while True:
            try:
                if value is None:
                    self._backend.pop(key, None)
                else:
                    self._backend[key] = value
            except (StorageBlocked, StorageFull) as error:
                self._blocked = isinstance(error, StorageBlocked)
                if self._blocked or not next(room, False):
                    return False
            else:
                self._blocked = False
                return True

    def _make_room(self, *, vital: bool) -> Iterator[bool]:
        """Give up one thing at a time, the least missed first, and never a live game or its log."""
        parts = by_part(self._stored())
        yield self._put(keys.SCREEN, None)
        yield from (self._put(key, None) for key in self._old_deltas(parts[DELTA]))
        yield from (self._evict(game) for _, game in self.deleted()[::-1] if game in parts[DELETED])
        yield from self._drop_spares(parts[SPARE].keys() - {self._playing})
        if vital:
            nearest = _by_age(parts[DELTA][self._playing])[-NEAREST_DELTAS:]
            yield from (self._put(key, None) for key in nearest)
            yield from self._drop_spares([self._playing])

    def _old_deltas(self, deltas: defaultdict[str, list[str]]) -> list[str]:
        """Undo deltas, from the game that has lain longest."""
        games = [*deltas.keys() - {self._playing}]
        lines = self.second_lines([key_of(game, RECORD) for game in games])
        covers = (try_read(line, Cover) for line in lines)
        changed = dict(zip(games, (c.summary.changed if c else 0 for c in covers), strict=True))
        idle = sorted(games, key=changed.__getitem__)
        found = [key for game in idle for key in _by_age(deltas[game])]
        return found + _by_age(deltas[self._playing])[:-NEAREST_DELTAS]

    def _drop_spares(self, games: Iterable[str]) -> Iterator[bool]:
        for game in games:
            # The spare copy of a damaged record is all that is left of the game.
            if is_whole(self.get(key_of(game, RECORD)) or ""):
                yield self._put(key_of(game, SPARE), None)

    def _evict(self, game: str) -> bool:
        self._evicted = self.erase(game)
        return True


class Document(Generic[T]):
    """A value stored whole under one key, such as the library. `reader` makes it from its JSON."""

    def __init__(self, store: Store, key: str, title: str, reader: Callable[[Any], T]) -> None:
        self.key, self._store, self._title, self._reader = key, store, title, reader
        self._text: str | None = None
        self._value: T | None = None

    def load(self) -> T | None:
        """None if there is none, or if it cannot be read."""
        if (text := self._store.get(self.key)) != self._text:
            self._text, self._value = text, None
            try:
                self._value = None if text is None else self._reader(parse(unseal(text)))
            except Refusal as refusal:
                self._store.notify(UNREADABLE.format(self._title, refusal.in_words()))
        return self._value

    def save(self, data: Data | None, value: T | None = None) -> None:
        """`value` is what the data reads as, if all of it has been read before."""
        if data and value is None:
            value = self._reader(data)  # refuses now what could not be read back
        if self.load() is None and self._text:
            self._store.set_aside(self._text)
        old, self._text, self._value = self._text, seal(dump(data)) if data else None, value
        self._store.write({self.key: self._text}, old)
        self._store.set_value(keys.LIBRARY_CHANGED, self._store.clock())
        self._store.note_first_use()


def _by_age(deltas: list[str]) -> list[str]:
    return sorted(deltas, key=lambda key: (len(key), key))
