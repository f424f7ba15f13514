"""A stand-in for localStorage that can fill up."""

from collections.abc import Iterator, MutableMapping

from rip_web.storage.store import StorageFull


class LimitedStorage(MutableMapping[str, str]):
    """Holds up to `limit` characters, keys included, as localStorage does."""

    def __init__(self, limit: int | None = None) -> None:
        self.limit = limit
        self.used = 0
        self._values: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        return self._values[key]

    def __setitem__(self, key: str, value: str) -> None:
        growth = len(key) + len(value) - self._size(key)
        if self.limit is not None and growth > 0 and self.used + growth > self.limit:
            raise StorageFull
        self.used += growth
        self._values[key] = value

    def __delitem__(self, key: str) -> None:
        self.used -= self._size(key)
        del self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def _size(self, key: str) -> int:
        return len(key) + len(self._values[key]) if key in self._values else 0
