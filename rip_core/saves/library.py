"""The GM's library of creatures, parties, weapons and armour: its stored form, and its merging.

Each item has an id, which backups and links keep.
"""

from collections.abc import Collection, Iterable
from functools import cache, partial
from typing import NamedTuple
from zlib import crc32

from rip_core.campaign.lineage import Copy, Merged, merge_parts
from rip_core.campaign.records import digest
from rip_core.fight.foes import starter_foes
from rip_core.rules import Armour, Sheet, Weapon
from rip_core.rules.names import marked, name_key
from rip_core.rules.records import write
from rip_core.rules.terms import MAX_CREATURES, Code, Name
from rip_core.saves.forms import read_sheet, write_sheet
from rip_core.saves.reading import Data, as_record, inside, read, read_each
from rip_core.saves.text import utf8

MAX_ENTRIES = 100_000  # more than any storage holds


class Party(NamedTuple):
    name: Name
    sheets: tuple[Sheet, ...]


class Library(NamedTuple):
    creatures: tuple[Sheet, ...] = ()
    parties: tuple[Party, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()


Item = Sheet | Party | Weapon | Armour
ItemsById = dict[str, Item]
KINDS: dict[type, str] = {Sheet: "creatures", Party: "parties", Weapon: "weapons", Armour: "armour"}


def with_ids(items: Iterable[tuple[str, Item]]) -> ItemsById:
    """Index items by id. A missing id is derived from the name, so every device gives the same."""
    entries: ItemsById = {}
    for given, item in items:
        entry = given or f"{crc32(utf8(KINDS[type(item)] + item.name)):08x}"
        entries[f"{entry[:20]}n{len(entries)}" if entry in entries else entry] = item
    return entries


@cache
def starters() -> ItemsById:
    """What a new library holds."""
    return with_ids(("", sheet) for sheet in starter_foes())


def write_library(entries: ItemsById) -> Data:
    data: Data = {kind: [] for kind in KINDS.values()}
    for entry, item in entries.items():
        if isinstance(item, Party):
            fields = {"name": item.name, "sheets": [write_sheet(sheet) for sheet in item.sheets]}
        else:
            fields = write_sheet(item) if isinstance(item, Sheet) else write(item)
        data[KINDS[type(item)]].append({"id": entry, **fields})
    return data


def read_library(data: object) -> ItemsById:
    found: list[tuple[str, Item]] = []
    for kind, key in KINDS.items():
        found += read_each(as_record(data).get(key), key, partial(_read_item, kind), MAX_ENTRIES)
    return with_ids(found)


def _read_item(kind: type[Item], data: object) -> tuple[str, Item]:
    """An item with its id, which is empty if none was stored."""
    fields = dict(as_record(data))
    with inside("id"):
        given = read(fields.pop("id"), Code) if "id" in fields else ""
    if kind is Party:
        sheets = read_each(fields.get("sheets"), "sheets", read_sheet, MAX_CREATURES)
        return given, read(fields | {"sheets": []}, Party)._replace(sheets=sheets)
    return given, read_sheet(fields) if kind is Sheet else read(fields, kind)


def merge_libraries(
    ours: Copy[Item], theirs: Copy[Item], take: Collection[str] = ()
) -> Merged[Item]:
    """Merge item by item, as campaigns do. The same item kept on both devices becomes one."""
    merged = merge_parts(ours, theirs, take, lambda _, item: (digest(item), _other_version(item)))
    firsts = {item: entry for entry, item in sorted(merged.copy.parts.items(), reverse=True)}
    entries = {entry: item for item, entry in firsts.items()}
    # Of two new items with one name, both devices rename the one with the later id.
    own = {_title(i): e for e, i in entries.items() if e not in theirs.parts and e in ours.parts}
    for entry in sorted(entries.keys() & theirs.parts.keys() - ours.parts.keys()):
        if rival := own.pop(_title(entries[entry]), None):
            later = max(entry, rival)
            entries[later] = _other_version(entries[later])
    return merged._replace(copy=merged.copy._replace(parts=entries))


def _other_version(item: Item) -> Item:
    return item._replace(name=marked(item.name, "other version"))


def _title(item: Item) -> tuple[type, str]:
    return type(item), name_key(item.name)
