"""The library as it is stored, and as it merges with another device's."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from rip_core.campaign.lineage import Copy, Merged, Versions, stamped, stamping
from rip_core.rules import Refusal
from rip_core.rules.names import reading_order
from rip_core.rules.records import write
from rip_core.saves.campaigns import merging_libraries, reading_library_copy, writing_library_copy
from rip_core.saves.library import KINDS, Entries, Item, starters
from rip_core.saves.reading import Data, read
from rip_core.saves.text import dump, parse
from rip_core.work import Work, finish, in_turn
from rip_web.storage import keys
from rip_web.storage.record import Lineage
from rip_web.storage.store import Document, Store


class StoredLibrary(NamedTuple):
    lineage: Lineage | None  # None until it is first saved
    entries: Entries
    versions: Versions


@cache
def _starting_versions() -> Versions:
    """Every library comes from the starters, so a change to one of them is no conflict."""
    return stamped(Copy(starters())).versions


class Shelves:
    def __init__(self, store: Store) -> None:
        self.document = Document(store, keys.LIBRARY, "library", _read)
        # This tab's last change: its revision, and the entries before and after.
        self._edit: tuple[int, Entries, Entries] = (0, {}, {})

    def entries(self) -> Entries:
        lineage, entries, _ = self._stored()
        revision, before, after = self._edit
        if lineage and lineage.skips(revision):  # both tabs wrote at once, and ours was overwritten
            return self._change(entries, before.keys(), after)
        return entries

    def save(self, entries: Entries, without: Sequence[str] = ()) -> None:
        self._change(self.entries(), without, entries)

    def undo(self) -> None:
        """Take back this tab's last change, and nothing that another has done."""
        entries, (_, before, after) = self.entries(), self._edit
        if any(entries.get(entry) != after.get(entry) for entry in before | after):
            raise Refusal("That entry has since been changed in another tab, so it stays as it is.")
        self.save(before, list(after))

    def stamping(self) -> Work[Copy[Item]]:
        """All of it, to go in a backup. The stamps stay here too, to know it when it returns."""
        yield from stamping(self._copy())
        copy = stamped(self._copy())  # another tab may have changed it; the rest is quick by now
        if self.document.load():
            self.keep(copy)
        return copy

    def sending(self) -> Work[Copy[Item] | None]:
        """Without the untouched starters, which every device has."""
        copy = yield from self.stamping()
        own = {version.part for version in {*copy.versions} - {*_starting_versions()}}
        return _only(copy, own) if own else None

    def merging(
        self, theirs: Copy[Item], take: Collection[str], *, backup: bool
    ) -> Work[Merged[Item]]:
        """A backup deletes nothing, and brings back what has been deleted since."""
        if not backup:
            return (yield from merging_libraries(self._copy(), theirs, take))
        theirs = _only(Copy(theirs.parts, theirs.versions or _starting_versions()), theirs.parts)
        (parts, versions), conflicts = yield from merging_libraries(self._copy(), theirs, take)
        have = set(parts.values())
        lost = {entry: item for entry, item in theirs.parts.items() if item not in have}
        return Merged(Copy(lost | dict(parts), versions), conflicts)

    def tracing(self, merged: Copy[Item]) -> Work[str]:
        """The step that `retrace` needs once a merge is kept, if that changes any entry."""
        old = self._copy()
        changed = {
            e for e in (*old.parts, *merged.parts) if old.parts.get(e) != merged.parts.get(e)
        }
        ends = yield from in_turn((old, merged), lambda c: writing_library_copy(_only(c, changed)))
        return dump(ends) if changed else ""

    def retrace(self, step: str, *, back: bool) -> None:
        """Undo or redo a merge, for each entry that has not been changed since."""
        ends = [finish(reading_library_copy(end)) for end in parse(step)]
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
        if copy != self._copy():
            old = self.entries()
            new = {entry: item for entry, item in copy.parts.items() if old.get(entry) != item}
            self._change(old, old.keys() - copy.parts.keys(), new, copy.versions)

    def _change(
        self, old: Entries, without: Iterable[str], new: Entries, versions: Versions = ()
    ) -> Entries:
        before = {entry: old[entry] for entry in (*without, *new) if entry in old}
        kept = {entry: item for entry, item in old.items() if entry not in before} | new
        entries = dict(sorted(kept.items(), key=lambda pair: _place(pair[1])))
        own = self._stored()
        lineage = (own.lineage or Lineage()).next()
        written = finish(writing_library_copy(Copy(entries, versions or own.versions)))
        # Only a merge or a stamp brings versions, and its entries were checked as they came.
        checked = StoredLibrary(lineage, entries, versions) if versions else None
        self.document.save(written | {"lineage": write(lineage)}, checked)
        if before or new:
            self._edit = lineage.revision, before, new
        return entries


def _place(item: Item) -> tuple[object, ...]:
    """In the order that a library is stored and read."""
    return [*KINDS].index(type(item)), reading_order(item.name)


def _only(copy: Copy[Item], entries: Collection[str]) -> Copy[Item]:
    parts = {entry: item for entry, item in copy.parts.items() if entry in entries}
    return Copy(parts, tuple(version for version in copy.versions if version.part in entries))


def _read(data: Data) -> StoredLibrary:
    entries, versions = finish(reading_library_copy(data))
    return StoredLibrary(read(data.get("lineage", {}), Lineage), dict(entries), versions)
