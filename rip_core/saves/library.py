"""The GM's own creatures, parties, weapons and armour, each under an id that backups keep."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple
from zlib import crc32

from rip_core.fight.foes import starter_foes
from rip_core.rules import Armour, Sheet, Weapon
from rip_core.rules.records import write
from rip_core.rules.terms import MAX_CREATURES, Code, Name
from rip_core.saves.forms import BATCH, read_sheet, write_sheet
from rip_core.saves.reading import Data, as_record, inside, read, read_each, reading_each
from rip_core.saves.text import utf8
from rip_core.work import Work, in_batches, in_turn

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
Entries = dict[str, Item]
KINDS: dict[type, str] = {Sheet: "creatures", Party: "parties", Weapon: "weapons", Armour: "armour"}


def by_kind(entries: Entries) -> Library:
    groups: list[Any] = [tuple(i for i in entries.values() if type(i) is kind) for kind in KINDS]
    return Library(*groups)


def with_ids(items: Iterable[tuple[str, Item]]) -> Entries:
    """One with no id gets it from its name, so that every tab and device gives it the same."""
    entries: Entries = {}
    for given, item in items:
        entry = given or f"{crc32(utf8(KINDS[type(item)] + item.name)):08x}"
        entries[f"{entry[:20]}n{len(entries)}" if entry in entries else entry] = item
    return entries


@cache
def starters() -> Entries:
    return with_ids(("", sheet) for sheet in starter_foes())


def writing_library(entries: Entries) -> Work[Data]:
    data: Data = {kind: [] for kind in KINDS.values()}

    def add(entry: str) -> None:
        item = entries[entry]
        if isinstance(item, Party):
            fields = {"name": item.name, "sheets": [write_sheet(sheet) for sheet in item.sheets]}
        else:
            fields = write_sheet(item) if isinstance(item, Sheet) else write(item)
        data[KINDS[type(item)]].append({"id": entry, **fields})

    yield from in_batches(list(entries), add, BATCH)
    return data


def reading_library(data: object) -> Work[Entries]:
    readers: dict[str, Callable[[Data], Item]] = {
        "creatures": read_sheet,
        "parties": _read_party,
        "weapons": lambda fields: read(fields, Weapon),
        "armour": lambda fields: read(fields, Armour),
    }

    def reading_kind(kind: str) -> Work[tuple[tuple[str, Item], ...]]:
        def read_entry(entry: object) -> tuple[str, Item]:
            fields = dict(as_record(entry))
            with inside("id"):
                given = read(fields.pop("id"), Code) if "id" in fields else ""
            return given, readers[kind](fields)

        return reading_each(as_record(data).get(kind), kind, read_entry, MAX_ENTRIES, BATCH)

    kinds = yield from in_turn(list(readers), reading_kind)
    return with_ids(entry for kind in kinds for entry in kind)


def _read_party(fields: Data) -> Party:
    sheets = read_each(fields.get("sheets"), "sheets", read_sheet, MAX_CREATURES)
    return read(fields | {"sheets": []}, Party)._replace(sheets=sheets)
