"""Decides what may be removed when localStorage runs short, and in what order."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from rip_web.storage.keys import (
    CHUNK,
    DELETED,
    DELTA,
    MINOR,
    PROBE,
    SCREEN,
    SPARE,
    by_part,
    is_part_group,
    key_of,
    split_key,
)

BUDGET = 2_000_000  # Safari's 5 MiB, at two bytes a character, less a margin
ROOMY = 1_500_000  # past this, what is least missed goes before the storage is full
NEAREST_DELTAS = 20  # of the game in play
LONG_DELTA = 50_000  # characters; one undo delta is not worth more of the log than this
CHUNKS_KEPT = 2  # of each campaign's log, whatever happens

NEARLY_FULL = (
    "The browser’s storage is short of room. Whenever more is needed, the oldest entries of your "
    "campaigns’ logs will go, so export each campaign to keep them. Heroes, scenes, "
    "journals and the library always stay."
)
LOG_DROPPED = (
    "The browser’s storage is full, so the oldest entries of your campaigns’ logs now go to make "
    "room. Heroes, scenes, journals and the library always stay."
)


class Expendable(NamedTuple):
    """Keys that may be removed, in tiers. Earlier tiers go first, each from its start."""

    surplus: list[str]  # the cached screen, spare part groups, and old undo deltas
    reserve: list[str]  # deleted games, and the spare records of games not in play
    log: list[str]  # the oldest chunks, of whichever campaign has the most
    latest: list[str]  # the last undo deltas and the spare record of the game in play


def expendable(
    sizes: Mapping[str, int], playing: str, idle: Sequence[str], deleted: Sequence[str]
) -> Expendable:
    """Sort the stored keys into tiers. `idle` and `deleted` list games, the first to go first."""
    parts = by_part(sizes)
    deltas = by_age(parts[DELTA][playing])
    spares = [key for owned in parts[SPARE].values() for key in owned]
    surplus = [PROBE, SCREEN, *filter(is_part_group, spares)]
    surplus += [key for game in idle for key in by_age(parts[DELTA][game])]
    reserve = []
    for game in deleted:
        reserve += [key_of(game, DELETED), *(key for key in sizes if split_key(key)[0] == game)]
    own_spare = key_of(playing, SPARE)
    reserve += [key for key in spares if key != own_spare]
    depths = _log_depths(sizes, parts[CHUNK])
    long = [key for key in deltas if sizes[key] > LONG_DELTA]
    tiers = (
        [*surplus, *deltas[:-NEAREST_DELTAS], *long],
        reserve,
        sorted(depths, key=depths.__getitem__, reverse=True),
        [*deltas[-NEAREST_DELTAS:], own_spare],
    )
    unplaced = dict(sizes)  # a key counts once, in the first tier that names it
    return Expendable(*([key for key in tier if unplaced.pop(key, 0)] for tier in tiers))


def tiers_worth(key: str, value: str) -> int:
    """How many tiers of `Expendable` may be removed to make room for this write."""
    part = split_key(key)[1]
    if part == SPARE and is_part_group(key):
        return 0
    if part == DELETED or (part in (DELTA, SPARE) and len(value) > LONG_DELTA):
        return 2
    return 3 if part in (DELTA, SPARE) or key.startswith(MINOR) else 4


def _log_depths(sizes: Mapping[str, int], chunks: Mapping[str, list[str]]) -> dict[str, int]:
    """For each chunk of a campaign's log that may go, how much of that log is newer."""
    depths: dict[str, int] = {}
    for owned in chunks.values():
        if any(map(is_part_group, owned)):
            newest_first = by_age([key for key in owned if not is_part_group(key)])[::-1]
            newer = accumulate((sizes[key] for key in newest_first), initial=0)
            depths |= dict([*zip(newest_first, newer, strict=False)][CHUNKS_KEPT:])
    return depths


def by_age(numbered: list[str]) -> list[str]:
    """Keys of one game's deltas or chunks, oldest first."""
    return sorted(numbered, key=lambda key: (len(key), key))
