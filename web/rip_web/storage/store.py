"""Storage that never raises. What cannot be written waits in memory, and reads as if it were."""

import zlib
from collections.abc import Callable
from itertools import takewhile
from math import inf
from random import getrandbits
from typing import Any, Generic, TypeVar

from rip_core.rules import Refusal
from rip_core.saves.reading import Data
from rip_core.saves.text import dump, parse, utf8
from rip_web.storage import keys, room
from rip_web.storage.backend import (
    Backend,
    StorageBlocked,
    StorageFull,
    second_line,
    second_lines,
    sizes,
)
from rip_web.storage.keys import (
    CHUNK,
    DELETED,
    DELTA,
    PENDING,
    RECORD,
    SPARE,
    by_part,
    games_with,
    is_book,
    key_of,
    split_key,
)
from rip_web.storage.record import Cover, is_whole, seal, try_read, unseal

T = TypeVar("T")
Changes = dict[str, str | None]  # None removes the key
NOTICE_SECONDS = 60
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
        return any(not owner.startswith(keys.MINOR) for owner in self.waiting)

    @property
    def trouble(self) -> str:
        """What is wrong with storage now, or what has just been done about it."""
        if self._blocked or self.unsaved:
            return BLOCKED if self._blocked else FULL
        text, until = self._notice
        self._notice = text, min(until, self.clock() + NOTICE_SECONDS)  # from when it is first seen
        return text if self.clock() < until else ""

    def notify(self, text: str) -> None:
        self._notice = text, inf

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

    def lacks(self, key: str) -> bool:
        """Whether a key is known not to be there. Blocked storage only hides its keys."""
        return self.get(key) is None and not self._blocked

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
        return sum(self._sizes().values())

    def has_room_for(self, characters: int) -> bool:
        """Whether this much more would fit, once all that can give way had. Nothing is removed."""
        stored = self._sizes()
        free = sum(stored[key] for tier in self._expendable(stored) for key in tier)
        return self._is_free(characters - free) or self._blocked

    def write(self, changes: Changes, base: str | None = None) -> None:
        """Change one value, or parts of one game. `base` is the value or record being replaced."""
        owner = split_key(next(iter(changes)))[0]
        record, mark = key_of(owner, RECORD), key_of(owner, DELETED)
        self.edits += not owner.startswith(keys.MINOR) and list(changes) != [key_of(owner, PENDING)]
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
        all(map(self._flush, sorted(self.waiting, key=lambda owner: owner.startswith(keys.MINOR))))

    def trim(self) -> None:
        """Drop what is least missed before the storage is full, and warn if the rest is filling."""
        stored = self._sizes()
        tiers, used = self._expendable(stored), sum(stored.values())
        for key in tiers.surplus:
            in_play = split_key(key) == (self._playing, DELTA)
            if key != keys.SCREEN and used > (room.BUDGET if in_play else room.ROOMY):
                used -= stored[key]
                self._drop(key)
        self._warn_once(room.NEARLY_FULL, stored, tiers, room.ROOMY)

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

    def _sizes(self) -> dict[str, int]:
        try:
            return sizes(self._backend, keys.PREFIX)
        except StorageBlocked:
            return {}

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
            if not owner.startswith((*keys.MINOR, keys.SET_ASIDE)):
                self._bases[owner] = stored
                self.set_aside(stored or "")
                self.notify(OVERTAKEN)
        if main != owner and main in changes:
            self._playing = owner
        parts = by_part(key for key, value in changes.items() if value is not None)
        deltas, chunks = parts[DELTA][owner][::-1], room.by_age(parts[CHUNK][owner])
        first = {
            key: changes[key] for key in (*chunks, key_of(owner, DELETED), main) if key in changes
        }
        # Without room for its delta, a change is still saved.
        newest = {key: changes[key] for key in deltas[:1]}
        unwritten = {key: text for key, text in newest.items() if not self._put(key, text)}
        if not self._put_all(first):
            for key in newest:
                self._put(key, None)
            return False
        self._bases.pop(owner, None)
        self.waiting.pop(owner, None)
        for key in sorted(changes.keys() - {*first, *deltas}, key=lambda key: bool(changes[key])):
            if not self._put_all({key: changes[key]}) and split_key(key)[1] == PENDING:
                self.waiting[owner] = {key: changes[key]}
        all(self._put_all({key: changes[key]}) for key in (*unwritten, *deltas[1:]))
        return owner not in self.waiting

    def _fork(self, game: str) -> str:
        """Someone else has written this game's record. Leave it to them, and take a new id."""
        parts, new = by_part(self._stored()), self.new_id()
        shared = (*parts[CHUNK][game], *room.by_age(parts[DELTA][game]))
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
        """Write now if there is room, and say whether there was."""
        try:
            if value is None:
                self._backend.pop(key, None)
            else:
                self._backend[key] = value
        except (StorageBlocked, StorageFull) as error:
            self._blocked = isinstance(error, StorageBlocked)
            return False
        self._blocked = False
        return True

    def _put_all(self, changes: Changes) -> bool:
        """Write in order, making room if need be. If that fails, new chunks are taken out again."""
        chunks = (key for key in changes if split_key(key)[1] == CHUNK)
        new = [key for key in chunks if key not in self._backend]
        left = dict(changes)
        for key, value in changes.items():
            if not self._put(key, value):
                break
            del left[key]
        if left and (self._blocked or not self._squeeze_in(left)):
            for key in new:
                self._put(key, None)
            return False
        return True

    def _squeeze_in(self, changes: Changes) -> bool:
        """Write to a full storage. Nothing gives way unless all of the changes will then fit."""
        if not (reach := max(room.tiers_worth(key, value or "") for key, value in changes.items())):
            return False
        stored = self._sizes()
        # The oldest of a log that is still to be written gives way like any other.
        after = stored | {key: len(key) + len(value) for key, value in changes.items() if value}
        tiers = self._expendable(after)
        logs = set(tiers.log)
        going = [key for tier in tiers[:reach] for key in tier if key in logs or key not in changes]
        growth = sum(max(0, after.get(key, 0) - stored.get(key, 0)) for key in changes)
        if not self._is_free(growth - sum(after[key] for key in going)):
            return False
        queue, gone = iter(going), set[str]()
        for key, value in changes.items():
            while key not in gone and not self._put(key, value):
                if (victim := next(queue, None)) is None:
                    return False
                self._drop(victim)
                gone.add(victim)
        # A little more goes with it, so that the next taps need not look for room again.
        headroom = sum(stored.values()) // 100
        for key in takewhile(lambda key: key not in tiers.latest, queue):
            if headroom <= 0:
                break
            headroom -= after[key]
            self._drop(key)
            gone.add(key)
        if gone & logs:
            self._warn_once(room.LOG_DROPPED, stored, tiers, 0)
        else:  # this browser may hold less than the budget
            self._warn_once(room.NEARLY_FULL, stored, tiers, sum(stored.values()) * 3 // 5)
        return True

    def _is_free(self, characters: int) -> bool:
        """A browser tells how much room it has only by taking or refusing a write."""
        if characters <= 0:
            return True
        fits = self._put(keys.PROBE, "0" * (characters - len(keys.PROBE)))
        return fits and self._put(keys.PROBE, None)

    def _expendable(self, stored: dict[str, int]) -> room.Expendable:
        games = [*by_part(stored)[DELTA].keys() - {self._playing}]
        lines = self.second_lines([key_of(game, RECORD) for game in games])
        covers = (try_read(line, Cover) for line in lines)
        changed = dict(zip(games, (c.summary.changed if c else 0 for c in covers), strict=True))
        deleted = [game for _, game in self.deleted()[::-1] if game not in self.waiting]
        return room.expendable(
            stored, self._playing, sorted(games, key=changed.__getitem__), deleted
        )

    def _drop(self, key: str) -> None:
        """Remove an expendable value, unless it is the spare copy of something damaged."""
        game, part = split_key(key)
        if part == DELETED:
            self._evict(game)
        elif part == SPARE and is_book(key):
            if self.get(key.replace(f":{SPARE}:", f":{CHUNK}:")) in (None, self.get(key)):
                self._put(key, None)
        elif part != SPARE or is_whole(self.get(key_of(game, RECORD)) or ""):
            self._put(key, None)

    def _warn_once(
        self, text: str, stored: dict[str, int], tiers: room.Expendable, past: int
    ) -> None:
        """Say that logs will give way, once what lasts is `past` a size. Freeing half rearms it."""
        passing = (*tiers.surplus, *tiers.reserve, *tiers.latest)
        lasting = sum(stored.values()) - sum(stored.get(key, 0) for key in passing)
        warned = self.value(keys.WARNED, 0)
        if not warned and lasting > past and any(map(is_book, stored)):
            self.notify(text)
            self.set_value(keys.WARNED, lasting)
        elif lasting < warned // 2:
            self.write({keys.WARNED: None})

    def _evict(self, game: str) -> None:
        self._evicted = self.erase(game)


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
