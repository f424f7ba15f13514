"""Stores the GM's library, and merges it with another device's."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from rip_core.campaign.lineage import Copy, Merged, Versions, stamped
from rip_core.rules import Refusal
from rip_core.rules.names import reading_order
from rip_core.rules.records import write
from rip_core.saves.campaigns import read_library_copy, write_library_copy
from rip_core.saves.library import KINDS, Item, ItemsById, merge_libraries, starters
from rip_core.saves.reading import Data, read
from rip_core.saves.text import dump, parse
from rip_web.storage import keys
from rip_web.storage.record import Lineage, seal, unseal
from rip_web.storage.store import Store

T = TypeVar("T")
UNREADABLE = "Your {} could not be read. {} What was stored is kept, and goes into every backup."


class Document(Generic[T]):
    """A value stored whole under one key, as the library and the house rules are.

    `reader` makes it from its JSON. One that cannot be read is set aside, and never overwritten.
    """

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
        """Store `data`, or remove it if None. Passing its `value` skips reading it back."""
        if data and value is None:
            value = self._reader(data)  # refuses now what could not be read back
        if self.load() is None and self._text:
            self._store.set_aside(self._text)
        old, self._text, self._value = self._text, seal(dump(data)) if data else None, value
        self._store.write({self.key: self._text}, old)
        self._store.set_value(keys.LIBRARY_CHANGED, self._store.clock())
        self._store.note_first_use()


class StoredLibrary(NamedTuple):
    lineage: Lineage | None  # None until it is first saved
    entries: ItemsById
    versions: Versions


@cache
def _starting_versions() -> Versions:
    """Every library comes from the starters, so a change to one of them is no conflict."""
    return stamped(Copy(starters())).versions


class LibraryStore:
    """The library in storage, with an undo of this tab's last change."""

    def __init__(self, store: Store) -> None:
        self.document = Document(store, keys.LIBRARY, "library", _read)
        # This tab's last change: its revision, and the entries before and after.
        self._edit: tuple[int, ItemsById, ItemsById] = (0, {}, {})

    def entries(self) -> ItemsById:
        lineage, entries, _ = self._stored()
        revision, before, after = self._edit
        if lineage and lineage.skips(revision):  # both tabs wrote at once, and ours was overwritten
            return self._change(entries, before.keys(), after)
        return entries

    def save(self, entries: ItemsById, without: Sequence[str] = ()) -> None:
        """Add or replace some entries and remove others, as one change."""
        self._change(self.entries(), without, entries)

    def undo(self) -> None:
        """Take back this tab's last change, and nothing that another has done."""
        entries, (_, before, after) = self.entries(), self._edit
        if any(entries.get(entry) != after.get(entry) for entry in before | after):
            raise Refusal("That entry has since been changed in another tab, so it stays as it is.")
        self.save(before, list(after))

    def for_backup(self) -> Copy[Item]:
        """The whole library, stamped. The stamps are saved too, to recognise it when it returns."""
        copy = stamped(self._copy())
        if self.document.load():
            self.keep(copy)
        return copy

    def for_sharing(self) -> Copy[Item] | None:
        """The library without the untouched starters, which every device has. None if empty."""
        copy = self.for_backup()
        own = {version.part for version in {*copy.versions} - {*_starting_versions()}}
        return _only(copy, own) if own else None

    def merged(self, theirs: Copy[Item], take: Collection[str], *, backup: bool) -> Merged[Item]:
        """The result of a merge, unsaved. A backup deletes nothing, and undoes later deletions."""
        if not backup:
            return merge_libraries(self._copy(), theirs, take)
        theirs = _only(Copy(theirs.parts, theirs.versions or _starting_versions()), theirs.parts)
        (parts, versions), conflicts = merge_libraries(self._copy(), theirs, take)
        have = set(parts.values())
        lost = {entry: item for entry, item in theirs.parts.items() if item not in have}
        return Merged(Copy(lost | dict(parts), versions), conflicts)

    def delta_to(self, merged: Copy[Item]) -> str:
        """The undo delta of keeping a merge, for `retrace`. It is empty if no entry changes."""
        old = self._copy()
        changed = {
            e for e in (*old.parts, *merged.parts) if old.parts.get(e) != merged.parts.get(e)
        }
        ends = [write_library_copy(_only(copy, changed)) for copy in (old, merged)]
        return dump(ends) if changed else ""

    def retrace(self, delta: str, *, back: bool) -> None:
        """Undo or redo a merge, for each entry that has not been changed since."""
        ends = [read_library_copy(end) for end in parse(delta)]
        was, wanted = ends[::-1] if back else ends
        now = self._copy()
        moved = {e for e in (*was.parts, *wanted.parts) if now.parts.get(e) == was.parts.get(e)}
        staying = _only(now, {*now.parts, *(version.part for version in now.versions)} - moved)
        parts, versions = _only(wanted, moved)
        self.keep(Copy({**staying.parts, **parts}, tuple(sorted(staying.versions + versions))))

    def _stored(self) -> StoredLibrary:
        return self.document.load() or StoredLibrary(None, starters(), ())

    def _copy(self) -> Copy[Item]:
        return Copy(self.entries(), self._stored().versions or _starting_versions())

    def keep(self, copy: Copy[Item]) -> None:
        """Save this copy, with its versions, as the library."""
        if copy != self._copy():
            old = self.entries()
            new = {entry: item for entry, item in copy.parts.items() if old.get(entry) != item}
            self._change(old, old.keys() - copy.parts.keys(), new, copy.versions)

    def _change(
        self, old: ItemsById, without: Iterable[str], new: ItemsById, versions: Versions = ()
    ) -> ItemsById:
        before = {entry: old[entry] for entry in (*without, *new) if entry in old}
        kept = {entry: item for entry, item in old.items() if entry not in before} | new
        places = {e: ([*KINDS].index(type(i)), reading_order(i.name)) for e, i in kept.items()}
        entries = {entry: kept[entry] for entry in sorted(kept, key=places.__getitem__)}
        own = self._stored()
        lineage = (own.lineage or Lineage()).next()
        written = write_library_copy(Copy(entries, versions or own.versions))
        # Only a merge or a stamp brings versions, and its entries were checked as they came.
        checked = StoredLibrary(lineage, entries, versions) if versions else None
        self.document.save(written | {"lineage": write(lineage)}, checked)
        if before or new:
            self._edit = lineage.revision, before, new
        return entries


def _only(copy: Copy[Item], entries: Collection[str]) -> Copy[Item]:
    parts = {entry: item for entry, item in copy.parts.items() if entry in entries}
    return Copy(parts, tuple(version for version in copy.versions if version.part in entries))


def _read(data: Data) -> StoredLibrary:
    entries, versions = read_library_copy(data)
    return StoredLibrary(read(data.get("lineage", {}), Lineage), dict(entries), versions)
