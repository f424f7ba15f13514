"""Storage that never raises. What it cannot write waits in memory, and `trouble` says why."""

import zlib
from collections.abc import Callable
from typing import Protocol

from rip_core.saves.text import utf8
from rip_web.keeping import keys, pressure
from rip_web.keeping.storage import Storage, StorageBlocked, StorageFull

BUDGET = 2_000_000  # Safari's 5 MiB, at two bytes a character, less a margin
ROOMY = 1_500_000  # past this, only the game in play keeps all its undo steps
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


class Unsaved(Protocol):
    def save(self) -> bool: ...


class Store:
    def __init__(self, storage: Storage, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.blocked = False
        self.playing = ""  # the game last written, whose undo steps are the last to give way
        self.unsaved: dict[str, Unsaved] = {}  # games, by id
        self.given_up: dict[str, str] = {}  # the last deleted game to give way, for its Undo
        self.deleted_unsaved: tuple[str, Unsaved] | None = None
        self._storage = storage
        self._waiting: dict[str, str | None] = {}
        self._under: dict[str, str | None] = {}  # what was stored when each began to wait
        self._notice = ("", 0.0)
        self._last_id = 0
        self.get(keys.FIRST_KEPT)  # so that a blocked store is known from the start

    @property
    def trouble(self) -> str:
        if self.blocked:
            return BLOCKED
        # A preference that has to wait is no cause for alarm.
        if self.unsaved or not all(map(keys.is_minor, self._waiting)):
            return FULL
        text, until = self._notice
        return text if text and self.clock() < until else ""

    def notify(self, text: str) -> None:
        self._notice = (text, self.clock() + NOTICE_SECONDS)

    def new_id(self) -> str:
        """Ids rise with time, which orders games changed at the same moment."""
        self._last_id = max(self._last_id + 1, int(self.clock() * 1000))
        while self.taken(f"{self._last_id:011x}"):
            self._last_id += 1
        return f"{self._last_id:011x}"

    def taken(self, game: str) -> bool:
        parts = (keys.RECORD, keys.SPARE, keys.DELETED)
        return game in self.unsaved or any(self.get(keys.of(game, p)) is not None for p in parts)

    def get(self, key: str) -> str | None:
        if key in self._waiting:
            return self._waiting[key]
        try:
            return self._storage.get(key)
        except StorageBlocked:
            self.blocked = True
            return None

    def names(self) -> list[str]:
        """Every key of ours."""
        try:
            stored = [key for key in self._storage.keys() if key.startswith(keys.PREFIX)]  # noqa: SIM118
        except StorageBlocked:
            self.blocked, stored = True, []
        if not self._waiting:
            return stored
        return [k for k, v in (dict.fromkeys(stored, "") | self._waiting).items() if v is not None]

    def used(self) -> int:
        stored = [key for key in self.names() if key not in self._waiting]
        return sum(len(key) + len(self.get(key) or "") for key in stored)

    def readable(self) -> bool:
        """Whether a `get` that finds nothing can be believed."""
        try:
            self._storage.get(keys.FIRST_KEPT)
        except StorageBlocked:
            self.blocked = True
            return False
        return True

    def put(self, key: str, value: str, *, vital: bool = True) -> bool:
        """Write now, making room if need be, and say whether it worked."""
        try:
            if self._fits(key, value):
                return True
            for batch in pressure.expendable(self._storage, self.playing, vital=vital):
                self._shed(batch)
                if self._fits(key, value):
                    return True
        except StorageBlocked:
            self.blocked = True
        return False

    def remove(self, key: str) -> bool:
        self._waiting.pop(key, None)
        try:
            self._storage.remove(key)
        except StorageBlocked:
            self.blocked = True
            return False
        return True

    def keep(self, key: str, value: str | None) -> bool:
        """Write or remove a value that stands alone, now or as soon as that is possible."""
        vital = not keys.is_minor(key)
        was_waiting = key in self._waiting
        self._waiting.pop(key, None)
        stored = self.get(key) if vital else None
        if was_waiting and stored and stored != self._under.get(key):
            # Written by another tab, or out of sight while storage was blocked.
            self.set_aside(stored)
            self.notify(OVERTAKEN)
        done = self.remove(key) if value is None else self.put(key, value, vital=vital)
        if not done:
            self._waiting[key], self._under[key] = value, stored
        return done

    def set_aside(self, text: str) -> None:
        """Keep a value that is about to be replaced unseen. Backups include it."""
        self.keep(f"{keys.SET_ASIDE}{zlib.crc32(utf8(text)):08x}", text)

    def catch_up(self) -> None:
        """Try again whatever is waiting, as far as the first failure of each kind."""
        if self.unsaved or self._waiting:
            all(game.save() for game in list(self.unsaved.values()))
            all(self.keep(key, value) for key, value in list(self._waiting.items()))

    def trim(self) -> None:
        """Drop old undo steps before the store is full, so that it seldom is."""
        used = self.used()
        if used <= ROOMY or self.blocked:
            return
        for batch in pressure.old_steps(self._storage, keys.games(self.names()), self.playing):
            if used <= (BUDGET if batch[0].startswith(keys.of(self.playing, "")) else ROOMY):
                return
            for key in batch:
                used -= len(key) + len(self.get(key) or "")
                self.remove(key)

    def give_up(self, game: str, mark: str) -> None:
        """Remove a game at once, when there is no room even to mark it as deleted."""
        doomed = pressure.every_key(game, keys.games(self.names()).get(game, []))
        parts = {key: self.get(key) or "" for key in doomed}
        for key in doomed:
            self.remove(key)
        self.given_up = parts | {keys.of(game, keys.DELETED): mark}

    def unmark(self, game: str) -> dict[str, str]:
        """End a game's deletion, and give whatever of it is left only in memory."""
        mark = keys.of(game, keys.DELETED)
        self.remove(mark)
        if self.given_up.pop(mark, None) is None:
            return {}
        parts, self.given_up = self.given_up, {}
        return parts

    def _fits(self, key: str, value: str) -> bool:
        try:
            self._storage.set(key, value)
        except StorageFull:
            self.blocked = False
            return False
        self.blocked = False
        self._waiting.pop(key, None)
        return True

    def _shed(self, batch: list[str]) -> None:
        if batch[-1].endswith(f":{keys.DELETED}"):
            self.given_up = {key: self._storage.get(key) or "" for key in batch}
        for key in batch:
            self._storage.remove(key)
