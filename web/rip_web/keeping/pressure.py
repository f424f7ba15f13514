"""What gives way when the store is full, in order. No live encounter or log ever does."""

from collections.abc import Iterator

from rip_core.rules import Refusal
from rip_web.keeping import keys
from rip_web.keeping.record import read_cover, unseal
from rip_web.keeping.storage import Storage

NEAREST_STEPS = 20  # of the game in play, these outlast the spare copies of the others
_BATCH = 10


def old_steps(storage: Storage, games: dict[str, list[str]], playing: str) -> Iterator[list[str]]:
    """Batches of undo steps, from the game that has lain longest."""
    steps = {game: _steps(game, parts) for game, parts in games.items()}
    others = [game for game in games if game != playing and steps[game]]
    others.sort(key=lambda game: _changed(storage, game))
    for doomed in (*(steps[game] for game in others), steps.get(playing, [])[:-NEAREST_STEPS]):
        yield from _batches(doomed, _BATCH)


def expendable(storage: Storage, playing: str, *, vital: bool) -> Iterator[list[str]]:
    """Batches of keys. The last few go only for a `vital` write, one that is the save itself."""
    stored = storage.keys()
    games = keys.games(stored)
    if keys.SCREEN in stored:
        yield [keys.SCREEN]
    yield from old_steps(storage, games, playing)
    deleted = [game for game, parts in games.items() if keys.DELETED in parts]
    deleted.sort(key=lambda game: (storage.get(keys.of(game, keys.DELETED)) or "").zfill(9))
    yield from (every_key(game, games[game]) for game in deleted)
    spared = [game for game, parts in games.items() if keys.SPARE in parts and game != playing]
    for batch in _batches(spared, _BATCH):
        if spares := [keys.of(game, keys.SPARE) for game in batch if _whole(storage, game)]:
            yield spares
    if vital:
        yield from _batches(_steps(playing, games.get(playing, []))[-NEAREST_STEPS:], 1)
        if _whole(storage, playing):
            yield [keys.of(playing, keys.SPARE)]


def every_key(game: str, parts: list[str]) -> list[str]:
    """The mark of deletion comes last, so that a half-removed game never shows."""
    return [keys.of(game, part) for part in sorted(parts, key=lambda part: part == keys.DELETED)]


def _steps(game: str, parts: list[str]) -> list[str]:
    found = [part for part in parts if part.startswith(keys.STEP)]
    return [keys.of(game, part) for part in sorted(found, key=lambda part: (len(part), part))]


def _batches(doomed: list[str], size: int) -> Iterator[list[str]]:
    return (doomed[at : at + size] for at in range(0, len(doomed), size))


def _changed(storage: Storage, game: str) -> float:
    cover = read_cover(storage.get(keys.of(game, keys.RECORD)) or "")
    return cover.summary.changed if cover else 0


def _whole(storage: Storage, game: str) -> bool:
    """The spare copy of a damaged record is all that is left of the game."""
    try:
        return bool(unseal(storage.get(keys.of(game, keys.RECORD)) or ""))
    except Refusal:
        return False
