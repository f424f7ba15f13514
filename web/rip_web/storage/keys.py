"""The names of the keys in localStorage, and how a game's keys are put together."""

from collections import defaultdict
from collections.abc import Iterable

PREFIX = "rip-table:"  # other sites may share the storage
SCREEN = PREFIX + "screen"
LIBRARY = PREFIX + "library"
HOUSE_RULES = PREFIX + "house-rules"
BACKED_UP = PREFIX + "backed-up"
FIRST_KEPT = PREFIX + "first-kept"
LIBRARY_CHANGED = PREFIX + "library-changed"
RESTORING = PREFIX + "restoring"
WARNED = PREFIX + "warned"
PROBE = PREFIX + "probe"
SETTING = PREFIX + "setting:"
SET_ASIDE = PREFIX + "set-aside:"
GAME = PREFIX + "game:"
# A failure to save these is not reported, and they never displace the latest undo deltas.
MINOR = (SETTING, BACKED_UP, FIRST_KEPT, LIBRARY_CHANGED, RESTORING, WARNED)

# The parts of one game. Undo deltas and log chunks are followed by their number.
RECORD, SPARE, PENDING, DELETED, DELTA, CHUNK = "save", "spare", "pending", "deleted", "step", "log"
PART_GROUP = ":book-"  # follows CHUNK or SPARE in the key of a group of a campaign's parts


def key_of(game: str, part: str, number: int | None = None) -> str:
    return f"{GAME}{game}:{part}" if number is None else f"{GAME}{game}:{part}:{number}"


def split_key(key: str) -> tuple[str, str]:
    """The game and the kind of part. A value that stands alone is its own owner."""
    if not key.startswith(GAME):
        return key, ""
    game, _, part = key[len(GAME) :].partition(":")
    return game, part.partition(":")[0]


def is_part_group(key: str) -> bool:
    return PART_GROUP in key


def games_with(names: Iterable[str], *parts: str) -> set[str]:
    """The games that have any of these unnumbered parts."""
    ends = tuple(f":{part}" for part in parts)
    return {key.split(":")[2] for key in names if key.endswith(ends) and key.startswith(GAME)}


def by_part(names: Iterable[str]) -> defaultdict[str, defaultdict[str, list[str]]]:
    """Keys by their kind of part, then by their game."""
    found: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key in names:
        game, part = split_key(key)
        found[part][game].append(key)
    return found
