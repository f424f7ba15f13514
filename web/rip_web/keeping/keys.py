"""The names under which things are stored. Other sites may share the store, hence the prefix."""

from collections import defaultdict
from collections.abc import Iterable

PREFIX = "rip-table:"
SCREEN = PREFIX + "screen"
LIBRARY = PREFIX + "library"
HOUSE_RULES = PREFIX + "house-rules"
BACKED_UP = PREFIX + "backed-up"
FIRST_KEPT = PREFIX + "first-kept"
LIBRARY_CHANGED = PREFIX + "library-changed"
SETTING = PREFIX + "setting:"
SET_ASIDE = PREFIX + "set-aside:"
_GAME = PREFIX + "game:"

# The parts of one game. Steps and log chunks are followed by their number.
RECORD, SPARE, PENDING, DELETED, STEP, CHUNK = "save", "spare", "pending", "deleted", "step", "log"


def of(game: str, part: str) -> str:
    return f"{_GAME}{game}:{part}"


def is_minor(key: str) -> bool:
    """Whether a value is too slight to alarm the GM over, or to cost the latest undo steps."""
    return key.startswith((SETTING, BACKED_UP, FIRST_KEPT, LIBRARY_CHANGED))


def step(number: int) -> str:
    return f"{STEP}:{number}"


def chunk(number: int) -> str:
    return f"{CHUNK}:{number}"


def games(keys: Iterable[str]) -> dict[str, list[str]]:
    """Each game's id, with the parts that it has."""
    found = defaultdict(list)
    for key in keys:
        if key.startswith(_GAME):
            game, _, part = key[len(_GAME) :].partition(":")
            found[game].append(part)
    return dict(found)
