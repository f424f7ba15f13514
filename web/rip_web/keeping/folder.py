"""The stored parts of one game, written in an order that always leaves a whole save."""

from rip_web.keeping import keys
from rip_web.keeping.packing import pack
from rip_web.keeping.store import Store


class Folder:
    """Steps and chunks are written once, under new numbers. Only the record makes them count."""

    def __init__(self, store: Store, game: str, record: str | None = None) -> None:
        self.id = game
        self.record = record  # as it was last read or written here
        self._store = store
        self._steps: dict[str, str] = {}  # made here, so that undo works however full the store
        self._unwritten: dict[str, str] = {}
        self._dropped: list[str] = []

    def stored(self, part: str) -> str | None:
        return self._store.get(keys.of(self.id, part))

    def get(self, part: str) -> str:
        return self._steps.get(part) or self._unwritten.get(part) or self.stored(part) or ""

    def add(self, part: str, text: str) -> None:
        self._unwritten[part] = text
        if part.startswith(keys.STEP):
            self._steps[part] = text

    def drop(self, part: str) -> None:
        """Remove a part, once no stored record counts on it."""
        self._steps.pop(part, None)
        if self._unwritten.pop(part, None) is None:
            self._dropped.append(part)

    def put(self, part: str, text: str, *, vital: bool = True) -> bool:
        self._store.playing = self.id
        return self._store.put(keys.of(self.id, part), text, vital=vital)

    def remove(self, part: str) -> bool:
        return self._store.remove(keys.of(self.id, part))

    def write(self, record: str) -> bool:
        steps = [part for part in reversed(self._unwritten) if part.startswith(keys.STEP)]
        chunks = [part for part in self._unwritten if part.startswith(keys.CHUNK)]
        self._store.unmark(self.id)  # another tab may have deleted it, and play brings it back
        self._write_steps(steps[:1])
        if not (
            all(self.put(part, self._unwritten[part]) for part in chunks)
            and self.put(keys.RECORD, record)
        ):
            for part in (*chunks, *steps[:1]):
                self.remove(part)
            return False
        self.record = record
        self.put(keys.SPARE, pack(record), vital=False)
        for part in self._dropped:
            self.remove(part)
        self._write_steps(steps[1:])
        self._unwritten, self._dropped = {}, []
        return True

    def _write_steps(self, steps: list[str]) -> None:
        for part in steps:
            if not self.put(part, self._unwritten[part], vital=False):
                self.remove(part)  # a closed tab may have left another step of this number
                return
