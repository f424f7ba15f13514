"""All of the GM's saved work: encounters, campaigns, the library, house rules and settings."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, cast

from rip_core.campaign import Campaign, campaign_from
from rip_core.campaign.format_2 import with_herbs_apart
from rip_core.fight import Encounter
from rip_core.rules import DAY, Refusal, Rules, default_rules
from rip_core.rules.house.editions import with_new_defaults
from rip_core.rules.lists import without_ids
from rip_core.rules.names import marked, name_key
from rip_core.saves import Newer, forms
from rip_core.saves.library import KINDS, Item, ItemsById, Library, with_ids
from rip_core.saves.packing import MAX_INFLATED, unpack
from rip_core.saves.reading import as_record
from rip_core.saves.text import dump, parse
from rip_core.work import LARGE, LONG_STEP, Work, before_step, finish, for_each
from rip_web.storage import channels, keys, log_merging
from rip_web.storage import record as stored
from rip_web.storage.campaign import CampaignGame
from rip_web.storage.campaign_parts import ASIDE, PartCodec, part_lines, with_parts
from rip_web.storage.game import Game, State, rough_size, table_of
from rip_web.storage.keys import CHUNK, DELETED, RECORD, SPARE, games_with, key_of
from rip_web.storage.library import Document, LibraryStore
from rip_web.storage.log import Log, LogChunk, unpack_log
from rip_web.storage.record import MAX_ORIGINS, Header, History, Record, Snapshot, Summary
from rip_web.storage.store import Backend, Store, second_line

BACKUP_DAYS = 6  # Safari may clear a site's storage after 7 days without a visit
MAX_DELETED = 10
GONE = "That encounter is no longer here."


class Unreadable(Refusal):
    """A save that cannot be opened. `raw` is what is stored, for the GM to download."""

    def __init__(self, refusal: Refusal, raw: str, has_last_good: bool) -> None:
        super().__init__(refusal.in_words())
        self.raw, self.newer, self.has_last_good = raw, isinstance(refusal, Newer), has_last_good


class Repository:
    """The screens' way into storage. `clock` gives the time in seconds."""

    def __init__(self, backend: Backend, clock: Callable[[], float]) -> None:
        self.store = store = Store(backend, clock)
        self.rules = Document(store, keys.HOUSE_RULES, "house rules", forms.read_rules)
        self.library_store = LibraryStore(store)
        self.catalogue = Catalogue(store)
        # Kept so that opening a game again reads only what has changed.
        self._table: Snapshot | None = None
        self._codec = PartCodec()

    def setting(self, name: str, default: Any) -> Any:
        return self.store.value(keys.SETTING + name, default)

    def set_setting(self, name: str, value: Any) -> None:
        self.store.set_value(keys.SETTING + name, value)

    def house_rules(self) -> Rules:
        """The house rules that the GM has kept for new games."""
        return self.rules.load() or default_rules()

    def new_game_rules(self) -> Rules:
        """The kept house rules, in the latest edition."""
        return with_new_defaults(self.house_rules())

    def save_house_rules(self, rules: Rules | None) -> None:
        self.rules.save(rules and forms.write_rules(rules))

    def library(self) -> Library:
        """The library by kind."""
        items = self.entries().values()
        groups: list[Any] = [tuple(i for i in items if type(i) is kind) for kind in KINDS]
        return Library(*groups)

    def entries(self) -> ItemsById:
        """The library by id."""
        return self.library_store.entries()

    def save_entries(self, entries: ItemsById, without: Sequence[str] = ()) -> None:
        """Add or replace some entries and remove others, as one change."""
        self.library_store.save(entries, without)

    def namesake(self, item: Item) -> str | None:
        """The id of the entry that keeping this could replace: one of its kind and name."""
        alike = (
            entry
            for entry, kept in self.entries().items()
            if type(kept) is type(item) and name_key(kept.name) == name_key(item.name)
        )
        return next(alike, None)

    def entry_id(self, item: Item) -> str:
        """An id for a new entry. It follows the name, so that two devices give the same one."""
        [entry] = with_ids([("", item)])
        return self.store.new_id() if entry in self.entries() else entry

    def listing(self) -> list[Summary]:
        """The games, newest first, even unreadable ones. Copies of one campaign are merged."""
        self.store.retry()
        summaries = self.catalogue.summaries()
        newest = {summary.campaign: summary.id for summary in reversed(summaries)}
        duplicates = [s for s in summaries if s.campaign and s.id != newest[s.campaign]]
        for duplicate in duplicates:
            with suppress(Unreadable):
                game, other = self.open(newest[duplicate.campaign]), self.open(duplicate.id)
                if isinstance(game, CampaignGame) and isinstance(other, CampaignGame):
                    game.merge(other.campaign, other.packed_log())
                    if game.saved:
                        self.store.erase(duplicate.id)
        return self.catalogue.summaries() if duplicates else summaries

    def add(self, encounter: Encounter) -> Game:
        game = self.keep(encounter)
        self.store.trim()
        return game

    def add_campaign(self, campaign: Campaign) -> CampaignGame:
        """Add a campaign or, if it is already here, merge this copy into it."""
        if game := self.find_campaign(campaign.id):
            game.merge(campaign)
        game = game or cast("CampaignGame", self.keep(campaign))
        self.store.trim()
        return game

    def make_campaign(self, game: str) -> CampaignGame:
        """Turn an encounter and its log into a campaign, and delete it once that is saved."""
        if isinstance(old := self.open(game), CampaignGame):
            return old
        log = self.catalogue.log(game)
        new = self.keep(campaign_from(old.encounter, self.store.new_id()), log)
        channels.carry_over(self.store, game, new.id)
        if new.saved:
            self.delete(game)
        return cast("CampaignGame", new)

    def find_campaign(self, campaign: str) -> CampaignGame | None:
        """Open the game that holds the campaign with this id, if a readable one does."""
        for summary in self.catalogue.summaries():
            with suppress(Unreadable):
                if summary.campaign == campaign:
                    return cast("CampaignGame", self.open(summary.id))
        return None

    def open(self, game: str) -> Game:
        return finish(self.opening(game))

    def opening(self, game: str) -> Work[Game]:
        """Open a game, pausing between a campaign's parts. It may raise `Unreadable`."""
        text = self.store.get(key_of(game, RECORD))
        try:
            if text is None:
                raise Refusal(GONE)
            record = stored.read_record(text)
            if len(text) > LARGE:
                yield LONG_STEP
            table = self._table = stored.decode(record.lines, self._table)
            if not record.campaign:
                return Game(self.store, game, record, table, text)
            now = with_parts(self.store, game, record, table)
            yield from for_each(part_lines(now), lambda part: self._codec.read(*part))
            return CampaignGame(self.store, game, record, now, text, self._codec)
        except Refusal as refusal:
            raise Unreadable(refusal, text or "", bool(self.catalogue.state(game, SPARE))) from None

    def recover(self, game: str) -> Game:
        """Open a damaged game's spare copy as a new game. The damaged one is left as it is."""
        if (last_good := self.catalogue.state(game, SPARE)) is None:
            raise Refusal("There is no good copy of that encounter.")
        record, state = last_good
        origin = digest(game, digest(*record.lines))
        if found := self.catalogue.led_to(origin):
            return self.open(found)
        return self.keep(state, self.catalogue.log(game, record), (*record.header.origins, origin))

    def copying(self, game: str) -> Work[Game]:
        """Copy a game and its log, without the undo deltas."""
        yield before_step(rough_size((yield from self.opening(game)).state), 1)
        old = self.open(game)  # again, as another tab may have changed it meanwhile
        state = old.state
        if isinstance(state, Campaign):  # a campaign of its own, which never merges with the first
            state = state._replace(id=self.store.new_id())
        return self.keep(state._replace(name=marked(state.name, "copy")), old.packed_log())

    def delete(self, game: str) -> None:
        """Take a game off the list. It stays until its room is needed or more are deleted."""
        if self.catalogue.exists(game):
            earlier = [(turn, other) for turn, other in self.store.deleted() if other != game]
            self.store.write({key_of(game, DELETED): str(earlier[0][0] + 1 if earlier else 1)})
            for _, old in earlier[MAX_DELETED - 1 :]:
                self.store.erase(old)
            self.store.retry()

    def undelete(self, game: str) -> None:
        if not self.catalogue.exists(game):
            raise Refusal(GONE)
        self.store.write({key_of(game, DELETED): None})

    def deleted(self) -> Summary | None:
        """The game deleted last, while `undelete` can bring it back."""
        found = (game for _, game in self.store.deleted() if self.catalogue.exists(game))
        return next((self.catalogue.header(game).summary for game in found), None)

    def mark_backed_up(self, at: float) -> None:
        """Note that a backup written at this time has reached a file."""
        self.store.set_value(keys.BACKED_UP, at)

    def backup_overdue(self) -> bool:
        """Whether there is work that no backup holds, and the last one is days old."""
        done = self.store.value(keys.BACKED_UP, 0.0)
        since = done or self.store.value(keys.FIRST_KEPT, 0.0)
        if not since or self.store.clock() - since < BACKUP_DAYS * DAY:
            return False
        changes = (summary.changed for summary in self.catalogue.summaries())
        return bool(max([self.store.value(keys.LIBRARY_CHANGED, 0.0), *changes]) > done)

    def note_restoring(self, *, on: bool) -> None:
        """Record that a restore is writing, for `was_cut_short`."""
        self.store.write({keys.RESTORING: "true" if on else None})

    def was_cut_short(self) -> bool:
        """Whether a tab was closed half way through a restore. It says so once."""
        if cut := self.store.value(keys.RESTORING, False) is True:
            self.note_restoring(on=False)
        return cut

    def keep(
        self,
        state: State,
        log: Sequence[LogChunk] = (),
        origins: Sequence[str] = (),
        *,
        game_id: str = "",
        changed: float | None = None,
    ) -> Game:
        """Store a new game with its log. One from a backup keeps its id and time of change."""
        encounter = table_of(state)
        new = game_id or self.store.new_id()
        changed = self.store.clock() if changed is None else changed
        header = Header(stored.summarise(new, encounter, changed), tuple(origins[-MAX_ORIGINS:]))
        aside: list[str] = []
        if isinstance(state, Campaign) and state.set_aside and log:
            shown, aside = log_merging.sort_entries(state, unpack_log(log[:1]), ())
            log = log[1:] if aside and not shown else log
        chunks = tuple((number, chunk.entries) for number, chunk in enumerate(log, 1))
        record = Record(header, History(len(log)), chunks, "", [])
        now = stored.encode(encounter)
        if isinstance(state, Campaign):
            parts = self._codec.encode(state)
            now = now._replace(parts=parts | {ASIDE: "\t".join(aside)} if aside else parts)
            game: Game = CampaignGame(self.store, new, record, now, "", self._codec)
        else:
            game = Game(self.store, new, record, now, "")
        game.save({key_of(new, CHUNK, n): chunk.packed for n, chunk in enumerate(log, 1)})
        self.store.note_first_use()
        return game


class Catalogue:
    """Says which games are stored and what they hold, without opening them or writing."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[tuple[str, str], Header | None] = {}  # by the game and its header's line

    def headers(self) -> list[Header]:
        """The header of each game that is not deleted, newest first."""
        names = self._store.names()
        games = [*games_with(names, RECORD, SPARE) - games_with(names, DELETED)]
        lines = self._store.second_lines([key_of(game, RECORD) for game in games])
        known = self._read
        self._read = {
            key: known.get(key) or _header_of(*key) for key in zip(games, lines, strict=True)
        }
        headers = [header or self.header(game) for (game, _), header in self._read.items()]
        return sorted(headers, key=lambda c: (c.summary.changed, c.summary.id), reverse=True)

    def summaries(self) -> list[Summary]:
        return [header.summary for header in self.headers()]

    def header(self, game: str) -> Header:
        for part in (RECORD, SPARE):
            if header := _header_of(game, second_line(self.text(game, part))):
                return header
        return Header(Summary(game, "Unreadable encounter"))

    def exists(self, game: str) -> bool:
        return any(self._store.get(key_of(game, part)) is not None for part in (RECORD, SPARE))

    def text(self, game: str, part: str = RECORD) -> str:
        """A game's stored value, unpacked if it is the spare. Empty if missing or damaged."""
        text = self._store.get(key_of(game, part)) or ""
        with suppress(Refusal):
            return unpack(text, MAX_INFLATED) if part == SPARE else text
        return ""

    def state(self, game: str, part: str = RECORD) -> tuple[Record, State] | None:
        """None if unreadable. Of a campaign whose other parts are lost, it gives the table."""
        try:
            record = stored.read_record(self.text(game, part))
            table = stored.decode(record.lines)
        except Refusal:
            return None
        with suppress(Refusal):
            if record.campaign:
                return record, PartCodec().decode(with_parts(self._store, game, record, table))
        return record, table.encounter

    def log(self, game: str, record: Record | None = None) -> list[LogChunk]:
        record = record or stored.read_record(self.text(game))
        return Log(self._store, lambda: game, record).packed_log()

    def holding(self, encounter: Encounter, summaries: list[Summary]) -> str | None:
        """The id of a game in this very state. Its text may differ, if another release wrote it."""
        for wanted in (encounter, as_restored(encounter)):
            for summary in (each for each in summaries if each.name == wanted.name):
                alike = summary == stored.summarise(summary.id, wanted, summary.changed)
                if alike and (state := self.state(summary.id)) and state[1] == wanted:
                    return summary.id
        return None

    def led_to(self, origin: str) -> str | None:
        """The id of a readable game that came from the link or file with this fingerprint."""
        games = (header.summary.id for header in self.headers() if origin in header.origins)
        return next(filter(self.state, games), None)


def _header_of(game: str, line: str) -> Header | None:
    """Read a header, taking the id from the key: after a clash, the two can differ."""
    header = stored.try_read(line, Header)
    if header and header.summary.id != game:
        return header._replace(summary=header.summary._replace(id=game))
    return header


def as_restored(encounter: Encounter) -> Encounter:
    return encounter._replace(name=marked(encounter.name, "restored"))


def digest(*lines: str) -> str:
    return sha256("\n".join(lines).encode()).hexdigest()[:16]


def fingerprint(encounter: Encounter) -> str:
    """A digest of an encounter, made as in format 1 so that an old link still finds its game."""
    fields, rules, *creatures = map(without_ids, stored.encode(encounter).in_order())
    fields = dump(with_herbs_apart(as_record(parse(fields))))  # which also leaves out the mobs
    return digest(fields, dump(parse(rules) | {"edition": 1}), *creatures)
