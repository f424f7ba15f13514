"""Which games are stored, and what their stored text says. Nothing here writes."""

from contextlib import suppress
from hashlib import sha256

from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.lists import without_ids
from rip_core.rules.names import marked
from rip_core.saves.packing import MAX_INFLATED, unpack
from rip_core.saves.reading import as_record
from rip_core.saves.text import dump, parse
from rip_web.storage import record as stored
from rip_web.storage.backend import second_line
from rip_web.storage.book import decode_parts, with_parts
from rip_web.storage.game import State
from rip_web.storage.keys import DELETED, RECORD, SPARE, games_with, key_of
from rip_web.storage.log import Log, Packed
from rip_web.storage.record import Cover, Record, Summary
from rip_web.storage.store import Store


class Catalogue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[tuple[str, str], Cover | None] = {}  # by the game and its cover's line

    def covers(self) -> list[Cover]:
        """Newest first, with the unreadable games and without the deleted ones."""
        names = self._store.names()
        games = [*games_with(names, RECORD, SPARE) - games_with(names, DELETED)]
        lines = self._store.second_lines([key_of(game, RECORD) for game in games])
        known = self._read
        self._read = {
            key: known.get(key) or _cover_of(*key) for key in zip(games, lines, strict=True)
        }
        covers = [cover or self.cover(game) for (game, _), cover in self._read.items()]
        return sorted(covers, key=lambda c: (c.summary.changed, c.summary.id), reverse=True)

    def cover(self, game: str) -> Cover:
        for part in (RECORD, SPARE):
            if cover := _cover_of(game, second_line(self.text(game, part))):
                return cover
        return Cover(Summary(game, "Unreadable encounter"))

    def exists(self, game: str) -> bool:
        return any(self._store.get(key_of(game, part)) is not None for part in (RECORD, SPARE))

    def text(self, game: str, part: str = RECORD) -> str:
        text = self._store.get(key_of(game, part)) or ""
        with suppress(Refusal):
            return unpack(text, MAX_INFLATED) if part == SPARE else text
        return ""

    def state(self, game: str, part: str = RECORD) -> tuple[Record, State] | None:
        """Of a campaign whose other parts are lost, the table is still worth having."""
        try:
            record = stored.read_record(self.text(game, part))
            table = stored.decode(record.lines)
        except Refusal:
            return None
        with suppress(Refusal):
            if record.campaign:
                return record, decode_parts(with_parts(self._store, game, record, table), {})
        return record, table.encounter

    def log(self, game: str, record: Record | None = None) -> list[Packed]:
        record = record or stored.read_record(self.text(game))
        return Log(self._store, lambda: game, record).stretches()

    def holding(self, encounter: Encounter, covers: list[Cover]) -> str | None:
        """States are compared as read, since another release may have written one differently."""
        for wanted in (encounter, as_restored(encounter)):
            for summary in (cover.summary for cover in covers if cover.summary.name == wanted.name):
                alike = summary == stored.summarise(summary.id, wanted, summary.changed)
                if alike and (state := self.state(summary.id)) and state[1] == wanted:
                    return summary.id
        return None

    def led_to(self, origin: str) -> str | None:
        games = (cover.summary.id for cover in self.covers() if origin in cover.origins)
        return next(filter(self.state, games), None)


def _cover_of(game: str, line: str) -> Cover | None:
    """The key has the last word on the id: a game that clashed was stored under a new one."""
    cover = stored.try_read(line, Cover)
    if cover and cover.summary.id != game:
        return cover._replace(summary=cover.summary._replace(id=game))
    return cover


def as_restored(encounter: Encounter) -> Encounter:
    return encounter._replace(name=marked(encounter.name, "restored"))


def digest(*lines: str) -> str:
    return sha256("\n".join(lines).encode()).hexdigest()[:16]


def fingerprint(encounter: Encounter) -> str:
    """As format 1 gave it, in edition 1 and with no mobs, so an old link leads to its game."""
    fields, rules, *creatures = map(without_ids, stored.encode(encounter).in_order())
    fields = dump({key: value for key, value in as_record(parse(fields)).items() if key != "mobs"})
    return digest(fields, dump(parse(rules) | {"edition": 1}), *creatures)
