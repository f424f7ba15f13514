"""Stores the parts of a campaign other than its table: a line of JSON for each, packed in groups.

A group is named by its content, so an edit writes only the group that holds what was edited.
"""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import Any

from rip_core.campaign import Campaign
from rip_core.campaign.merging import NAME, PLAY, from_parts, parts_of
from rip_core.campaign.records import LISTS, Play
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import write
from rip_core.saves.campaigns import read_part, read_versions, write_part, write_versions
from rip_core.saves.packing import MAX_INFLATED, USUAL, pack, unpack
from rip_core.saves.reading import as_record, read
from rip_core.saves.text import dump, parse
from rip_web.storage.keys import CHUNK, PART_GROUP, SPARE, is_part_group, key_of
from rip_web.storage.record import Lines, Record, Snapshot
from rip_web.storage.store import Changes, Store

ID, VERSIONS = "id", "versions"
ASIDE = "aside"  # the log entries of the tables that are set aside, with a tab between
PARTS_A_GROUP = 32  # on average


class PartCodec:
    """Turns parts into lines and back. It remembers the last of each, so most need no work."""

    def __init__(self) -> None:
        self._lines: Lines = {}
        self._parts: dict[str, Any] = {}

    def encode(self, campaign: Campaign) -> Lines:
        parts: dict[str, Any] = parts_of(campaign) | {ID: campaign.id, VERSIONS: campaign.versions}
        del parts[PLAY]
        lines = {key: self._write(key, part) for key, part in parts.items()}
        return lines | {PLAY: write_play(campaign.play)}

    def decode(self, snapshot: Snapshot) -> Campaign:
        parts = {key: self.read(key, line) for key, line in part_lines(snapshot)}
        parts[PLAY] = read_play(snapshot.parts[PLAY], snapshot.encounter)
        return from_parts(parts[ID], parts, parts[VERSIONS])

    def read(self, key: str, line: str) -> Any:
        if self._lines.get(key) != line:
            kind = str if key in (ID, NAME) else LISTS.get(key.partition(":")[0])
            self._parts[key] = read_part(parse(line), kind) if kind else read_versions(parse(line))
            self._lines[key] = line
        return self._parts[key]

    def _write(self, key: str, part: Any) -> str:
        if self._parts.get(key) != part:
            self._lines[key] = dump(write_versions(part) if key == VERSIONS else write_part(part))
            self._parts[key] = part
        return self._lines[key]


def part_lines(snapshot: Snapshot) -> list[tuple[str, str]]:
    """The key and line of each part that `PartCodec.read` reads."""
    return [(key, line) for key, line in snapshot.parts.items() if key not in (PLAY, ASIDE)]


def without_play(parts: Mapping[str, str]) -> Lines:
    lines = dict(parts)
    del lines[PLAY]
    return lines


def write_play(play: Play) -> str:
    """The line of a `Play` without its table, which is stored as any encounter is."""
    return dump({key: write(value) for key, value in play._asdict().items() if key != "table"})


def read_play(line: str, table: Encounter) -> Play:
    fields = as_record(parse(line)).items()
    return Play(table, **{key: read(value, Play.__annotations__[key]) for key, value in fields})


def pack_groups(lines: Lines) -> dict[str, str]:
    """The packed groups by name. A key's checksum says if it starts one, so few groups change."""
    groups: list[list[tuple[str, str]]] = []
    for key, line in lines.items():
        if not groups or key in (ID, ASIDE) or not zlib.crc32(key.encode()) % PARTS_A_GROUP:
            groups.append([])
        groups[-1].append((key, line))
    return dict(_packed_group(tuple(rows)) for rows in groups)


@lru_cache(maxsize=400)
def _packed_group(rows: tuple[tuple[str, str], ...]) -> tuple[str, str]:
    packed = pack("\n".join(f"{key} {line}" for key, line in rows), USUAL)
    return sha256(packed.encode()).hexdigest()[:10], packed


def group_changes(store: Store, game: str, groups: dict[str, str]) -> Changes:
    """The writes that store just these groups, each with a spare copy if there is room.

    A removed group keeps its spare until the next change, for a tab that is saving right now.
    """
    stored = {
        key for key in store.names() if is_part_group(key) and key.startswith(key_of(game, ""))
    }
    changes: Changes = dict.fromkeys(stored)
    for name in {key.partition(PART_GROUP)[2] for key in stored} | groups.keys():
        main, spare = (key_of(game, part + PART_GROUP + name) for part in (CHUNK, SPARE))
        if name in groups and main in stored:
            del changes[main]
            changes.pop(spare, None)
        elif name in groups:
            changes[main] = changes[spare] = groups[name]
        elif main in stored:
            changes[spare] = store.get(main)
    return changes


def with_parts(store: Store, game: str, record: Record, table: Snapshot) -> Snapshot:
    """A campaign's table, with the lines of its other parts."""
    groups, _, play = record.campaign.partition(" ")
    rows = (row.partition(" ") for name in groups.split(",") for row in _rows(store, game, name))
    return table._replace(parts={key: line for key, _, line in rows} | {PLAY: play})


def _rows(store: Store, game: str, group: str) -> list[str]:
    for part in (CHUNK, SPARE):
        with suppress(Refusal):
            # Format 2 kept all the parts under one name, with a space between the pieces.
            pieces = (store.get(key_of(game, part + PART_GROUP + group)) or "").split(" ")
            return [row for piece in pieces for row in unpack(piece, MAX_INFLATED).split("\n")]
    raise Refusal("This campaign’s scenes and journal are damaged.")
