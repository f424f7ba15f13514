"""The GM's own creatures, parties, weapons and armour."""

from typing import Any, NamedTuple, TypeVar

from rip_core.rules import Armour, Sheet, Weapon
from rip_core.rules.records import write
from rip_core.rules.terms import MAX_CREATURES, Name
from rip_core.saves.forms import read_sheet, write_sheet
from rip_core.saves.reading import Data, as_record, inside, read, read_each

MAX_ENTRIES = 100_000  # more than any store holds


class Party(NamedTuple):
    name: Name
    sheets: tuple[Sheet, ...]


class Library(NamedTuple):
    creatures: tuple[Sheet, ...] = ()
    parties: tuple[Party, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()


Item = TypeVar("Item", Sheet, Party, Weapon, Armour)


def write_library(library: Library) -> Data:
    return {
        "creatures": [write_sheet(sheet) for sheet in library.creatures],
        "parties": [
            {"name": party.name, "sheets": [write_sheet(sheet) for sheet in party.sheets]}
            for party in library.parties
        ],
        "weapons": [write(weapon) for weapon in library.weapons],
        "armour": [write(piece) for piece in library.armour],
    }


def read_library(data: object) -> Library:
    fields = as_record(data)
    return Library(
        read_each(fields.get("creatures"), "creatures", read_sheet, MAX_ENTRIES),
        read_each(fields.get("parties"), "parties", _read_party, MAX_ENTRIES),
        read_each(fields.get("weapons"), "weapons", lambda item: read(item, Weapon), MAX_ENTRIES),
        read_each(fields.get("armour"), "armour", lambda item: read(item, Armour), MAX_ENTRIES),
    )


def _read_party(data: object) -> Party:
    fields = as_record(data)
    kind: Any = Name
    with inside("name"):
        name = read(fields.get("name"), kind)
    return Party(name, read_each(fields.get("sheets"), "sheets", read_sheet, MAX_CREATURES))


def merged(ours: Library, theirs: Library) -> Library:
    """Everything of ours, then whatever of theirs we lack."""
    return Library(
        _merged(ours.creatures, theirs.creatures),
        _merged(ours.parties, theirs.parties),
        _merged(ours.weapons, theirs.weapons),
        _merged(ours.armour, theirs.armour),
    )


def _merged(ours: tuple[Item, ...], theirs: tuple[Item, ...]) -> tuple[Item, ...]:
    joined = list(ours)
    have: set[object] = set(ours)
    names = {item.name for item in ours}
    for item in theirs:
        new = item._replace(name=marked(item.name, "restored")) if item.name in names else item
        if item not in have and new not in have:
            joined.append(new)
    return tuple(joined)


def marked(name: str, mark: str) -> str:
    """A name such as "Orcs (copy)", kept within the longest allowed."""
    return f"{name[: 77 - len(mark)]} ({mark})"
