"""Reads and writes localStorage, or any mapping that stands in for it, and never raises.

What cannot be written waits in memory, and reads as if it had been written.
"""

import zlib
from collections.abc import Callable, MutableMapping
from functools import singledispatch
from itertools import takewhile
from math import inf
from random import getrandbits
from typing import Any

from rip_core.rules import Refusal
from rip_core.saves.text import dump, parse, utf8
from rip_web.storage import keys, room
from rip_web.storage.keys import (
    CHUNK,
    DELETED,
    DELTA,
    PENDING,
    RECORD,
    SPARE,
    by_part,
    games_with,
    is_part_group,
    key_of,
    split_key,
)
from rip_web.storage.record import Header, is_whole, try_read

Backend = MutableMapping[str, str]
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
CLASH = (
    "This encounter was also changed in another tab. Both versions are kept: "
    "this one is now a second encounter of the same name."
)


class StorageBlocked(Exception):
    """The browser does not let this site use its storage. Any use of a backend may raise it."""


class StorageFull(Exception):
    """There is no room for a value. The key still holds what it held."""


def second_line(text: str) -> str:
    start = text.find("\n") + 1
    return text[start : text.find("\n", start)]


# Each call into JavaScript is slow, so the browser's backend registers its own of these two.
@singledispatch
def second_lines(backend: Backend, keys: list[str]) -> list[str]:
    """The second line of each key's value, which is empty if there is no such key."""
    return [second_line(backend.get(key, "")) for key in keys]


@singledispatch
def sizes(backend: Backend, prefix: str) -> dict[str, int]:
    """The characters that each key with this prefix takes up, with its value."""
    return {key: len(key) + len(backend.get(key, "")) for key in backend if key.startswith(prefix)}


class Store:
    """Writes are grouped by their owner: a game's id, or the key of a value that stands alone."""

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
        """The second line of each of these keys' values, counting writes that are waiting."""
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
        """Whether this much more would fit, once all that is expendable was removed."""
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
            self._evicted = self.erase(owner)  # there is no room even to mark it as deleted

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
        """Remove surplus values before the storage is full, and warn if it is still filling up."""
        stored = self._sizes()
        tiers, used = self._expendable(stored), sum(stored.values())
        for key in tiers.surplus:
            in_play = split_key(key) == (self._playing, DELTA)
            if key != keys.SCREEN and used > (room.BUDGET if in_play else room.ROOMY):
                used -= stored[key]
                self._drop(key)
        self._warn_once(room.NEARLY_FULL, stored, tiers, room.ROOMY)

    def erase(self, game: str) -> Changes:
        """Remove a game and return its values. Its deleted mark goes last, to hide any remains."""
        owned = [key for key in self.names() if key.startswith(key_of(game, ""))]
        held = {key: self.get(key) for key in sorted(owned, key=key_of(game, DELETED).__eq__)}
        self.waiting.pop(game, None)
        self._bases.pop(game, None)
        for key in held:
            self._put(key, None)
            self._evicted.pop(key, None)
        return held

    def deleted(self) -> list[tuple[int, str]]:
        """Each deleted game's number in the order of deletion, and its id. The latest is first."""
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
        """Write an owner's waiting changes, and say whether all were saved.

        New deltas and chunks go before the record that names them, so a save is always whole.
        """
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
        """Move this tab's version of a game to a new id, as another tab has written its record."""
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
        """Write to a full storage. Nothing is removed unless all of the changes then fit."""
        if not (reach := max(room.tiers_worth(key, value or "") for key, value in changes.items())):
            return False
        stored = self._sizes()
        # Log chunks that are still to be written can be dropped like stored ones.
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
        """Whether this much fits. A browser tells that only by taking or refusing a write."""
        if characters <= 0:
            return True
        fits = self._put(keys.PROBE, "0" * (characters - len(keys.PROBE)))
        return fits and self._put(keys.PROBE, None)

    def _expendable(self, stored: dict[str, int]) -> room.Expendable:
        games = [*by_part(stored)[DELTA].keys() - {self._playing}]
        lines = self.second_lines([key_of(game, RECORD) for game in games])
        headers = (try_read(line, Header) for line in lines)
        changed = dict(zip(games, (c.summary.changed if c else 0 for c in headers), strict=True))
        deleted = [game for _, game in self.deleted()[::-1] if game not in self.waiting]
        return room.expendable(
            stored, self._playing, sorted(games, key=changed.__getitem__), deleted
        )

    def _drop(self, key: str) -> None:
        """Remove an expendable value, unless it is the spare copy of something damaged."""
        game, part = split_key(key)
        if part == DELETED:
            self._evicted = self.erase(game)
        elif part == SPARE and is_part_group(key):
            if self.get(key.replace(f":{SPARE}:", f":{CHUNK}:")) in (None, self.get(key)):
                self._put(key, None)
        elif part != SPARE or is_whole(self.get(key_of(game, RECORD)) or ""):
            self._put(key, None)

    def _warn_once(
        self, text: str, stored: dict[str, int], tiers: room.Expendable, past: int
    ) -> None:
        """Warn once when lasting data is `past` a size, and again only after half is freed."""
        passing = (*tiers.surplus, *tiers.reserve, *tiers.latest)
        lasting = sum(stored.values()) - sum(stored.get(key, 0) for key in passing)
        warned = self.value(keys.WARNED, 0)
        if not warned and lasting > past and any(map(is_part_group, stored)):
            self.notify(text)
            self.set_value(keys.WARNED, lasting)
        elif lasting < warned // 2:
            self.write({keys.WARNED: None})
