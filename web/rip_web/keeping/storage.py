"""What keeping needs of the browser's storage, and a stand-in for it."""

from typing import Protocol


class StorageBlocked(Exception):
    """The browser does not let this site use its storage."""


class StorageFull(Exception):
    """There is no room for a value. The key still holds what it held."""


class Storage(Protocol):
    """Any method may raise `StorageBlocked`, and `set` may raise `StorageFull`."""

    def get(self, key: str) -> str | None: ...
    def set(self, key: str, value: str) -> None: ...
    def remove(self, key: str) -> None: ...
    def keys(self) -> list[str]: ...


class MemoryStorage:
    """Holds up to `limit` characters, keys included, as localStorage does."""

    def __init__(self, limit: int | None = None) -> None:
        self.limit = limit
        self.used = 0
        self._values: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self._values.get(key)

    def set(self, key: str, value: str) -> None:
        growth = len(key) + len(value) - self._size(key)
        if self.limit is not None and growth > 0 and self.used + growth > self.limit:
            raise StorageFull
        self.used += growth
        self._values[key] = value

    def remove(self, key: str) -> None:
        self.used -= self._size(key)
        self._values.pop(key, None)

    def keys(self) -> list[str]:
        return list(self._values)

    def _size(self, key: str) -> int:
        return len(key) + len(self._values[key]) if key in self._values else 0
