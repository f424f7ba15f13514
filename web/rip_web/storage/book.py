"""A campaign's book: every part but the table, a line for each, packed in pieces called leaves.

A leaf is named by its content, so an edit writes only the leaf that holds what was edited.
"""

import zlib
from collections.abc import Mapping, Sequence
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
from rip_core.saves.campaigns import reading_part, reading_versions, write_versions, writing_part
from rip_core.saves.packing import MAX_INFLATED, pack, unpack
from rip_core.saves.reading import as_record, read
from rip_core.saves.text import dump, parse
from rip_core.work import Work, at_once, in_batches, in_turn
from rip_web.storage.keys import BOOK, CHUNK, SPARE, is_book, key_of
from rip_web.storage.record import Lines, Record, Snapshot
from rip_web.storage.store import Changes, Store

ID, VERSIONS = "id", "versions"
ASIDE = "aside"  # the log entries of the tables that are set aside, with a tab between
PARTS_A_LEAF = 32  # on average
Known = dict[str, tuple[str, Any]]  # each part's line, and what it reads as
Leaves = dict[str, str]  # packed, by name


def encoding_parts(campaign: Campaign, known: Known) -> Work[Lines]:
    """A line for each part. Only those that differ from `known` are written afresh."""
    parts: dict[str, Any] = parts_of(campaign) | {ID: campaign.id, VERSIONS: campaign.versions}
    del parts[PLAY]

    def encoding(key: str) -> Work[None]:
        part = parts[key]
        data = write_versions(part) if key == VERSIONS else (yield from writing_part(part))
        known[key] = dump(data), part

    new = [key for key, part in parts.items() if key not in known or known[key][1] != part]
    yield from in_turn(new, encoding)
    return {key: known[key][0] for key in parts} | {PLAY: write_play(campaign.play)}


def decoding_parts(snapshot: Snapshot, known: Known) -> Work[Campaign]:
    """The campaign in a snapshot. Only the lines that differ from `known` are read afresh."""
    lines = without_play(snapshot.parts)
    lines.pop(ASIDE, None)

    def decoding(key: str) -> Work[None]:
        kind = str if key in (ID, NAME) else LISTS.get(key.partition(":")[0])
        data = parse(lines[key])
        known[key] = (
            lines[key],
            (yield from reading_part(data, kind) if kind else reading_versions(data)),
        )

    new = [key for key, line in lines.items() if key not in known or known[key][0] != line]
    yield from in_turn(new, decoding)
    parts = {key: known[key][1] for key in lines}
    parts[PLAY] = read_play(snapshot.parts[PLAY], snapshot.encounter)
    return from_parts(parts[ID], parts, parts[VERSIONS])


encode_parts, decode_parts = at_once(encoding_parts), at_once(decoding_parts)


def without_play(parts: Mapping[str, str]) -> Lines:
    lines = dict(parts)
    del lines[PLAY]
    return lines


def write_play(play: Play) -> str:
    return dump({key: write(value) for key, value in play._asdict().items() if key != "table"})


def read_play(line: str, table: Encounter) -> Play:
    fields = as_record(parse(line)).items()
    return Play(table, **{key: read(value, Play.__annotations__[key]) for key, value in fields})


def packing_leaves(lines: Lines) -> Work[Leaves]:
    """A key's own checksum decides whether it starts a leaf, so a new part moves no other."""
    leaves: list[list[tuple[str, str]]] = []
    for key, line in lines.items():
        if not leaves or key in (ID, ASIDE) or not zlib.crc32(key.encode()) % PARTS_A_LEAF:
            leaves.append([])
        leaves[-1].append((key, line))
    return dict((yield from in_batches(leaves, lambda rows: _packed_leaf(tuple(rows)))))


@lru_cache(maxsize=400)
def _packed_leaf(rows: tuple[tuple[str, str], ...]) -> tuple[str, str]:
    packed = pack("\n".join(f"{key} {line}" for key, line in rows), 6)
    return sha256(packed.encode()).hexdigest()[:10], packed


def leaf_changes(store: Store, game: str, leaves: Leaves) -> Changes:
    """The writes that leave just these leaves stored, each with a spare copy if there is room.

    A leaf that goes keeps its spare until the next change, for a tab that is saving right now.
    """
    stored = {key for key in store.names() if is_book(key) and key.startswith(key_of(game, ""))}
    changes: Changes = dict.fromkeys(stored)
    for name in {key.partition(BOOK)[2] for key in stored} | leaves.keys():
        main, spare = (key_of(game, part + BOOK + name) for part in (CHUNK, SPARE))
        if name in leaves and main in stored:
            del changes[main]
            changes.pop(spare, None)
        elif name in leaves:
            changes[main] = changes[spare] = leaves[name]
        elif main in stored:
            changes[spare] = store.get(main)
    return changes


def leaf_names(record: Record) -> list[str]:
    return record.campaign.partition(" ")[0].split(",")


def write_index(names: Sequence[str], play: str) -> str:
    """A record's `campaign` line."""
    return f"{','.join(names)} {play}"


def with_parts(store: Store, game: str, record: Record, table: Snapshot) -> Snapshot:
    """A campaign's table, with the lines of its other parts."""
    rows = (row.partition(" ") for name in leaf_names(record) for row in _rows(store, game, name))
    play = record.campaign.partition(" ")[2]
    return table._replace(parts={key: line for key, _, line in rows} | {PLAY: play})


def _rows(store: Store, game: str, leaf: str) -> list[str]:
    for part in (CHUNK, SPARE):
        with suppress(Refusal):
            # Format 2 kept its whole book under one name, with a space between the pieces.
            pieces = (store.get(key_of(game, part + BOOK + leaf)) or "").split(" ")
            return [row for piece in pieces for row in unpack(piece, MAX_INFLATED).split("\n")]
    raise Refusal("This campaign’s prepared fights and journal are damaged.")
