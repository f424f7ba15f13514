"""All of the GM's saved work: encounters, campaigns, the library, house rules and settings."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, cast

from rip_core.campaign import Campaign, campaign_from
from rip_core.fight import Encounter
from rip_core.rules import DAY, Refusal, Rules, default_rules
from rip_core.rules.names import marked, name_key
from rip_core.saves import Newer, forms, library
from rip_core.saves.library import Entries, Item, Library
from rip_core.work import Work, at_once, finish, portion
from rip_web.storage import channels, keys, runs
from rip_web.storage import record as stored
from rip_web.storage.backend import Backend
from rip_web.storage.book import (
    ASIDE,
    Known,
    decoding_parts,
    encode_parts,
    encoding_parts,
    with_parts,
)
from rip_web.storage.campaign import CampaignGame
from rip_web.storage.catalogue import Catalogue, digest
from rip_web.storage.game import Game, State
from rip_web.storage.keys import CHUNK, DELETED, RECORD, SPARE, key_of
from rip_web.storage.library import Shelves
from rip_web.storage.log import Packed, unpacking
from rip_web.storage.record import MAX_ORIGINS, Cover, History, Label, Record, Snapshot, Summary
from rip_web.storage.store import Document, Store

BACKUP_DAYS = 6  # Safari may clear a site's storage after 7 days without a visit
MAX_DELETED = 10
GONE = "That encounter is no longer here."


class Unreadable(Refusal):
    """A save that cannot be opened. `raw` is what is stored, for the GM to download."""

    def __init__(self, refusal: Refusal, raw: str, has_last_good: bool) -> None:
        super().__init__(refusal.in_words())
        self.raw, self.newer, self.has_last_good = raw, isinstance(refusal, Newer), has_last_good


class Repository:
    """`clock` gives the time in seconds."""

    def __init__(self, backend: Backend, clock: Callable[[], float]) -> None:
        self.store = store = Store(backend, clock)
        self.rules = Document(store, keys.HOUSE_RULES, "house rules", forms.read_rules)
        self.shelves = Shelves(store)
        self.catalogue = Catalogue(store)
        # What has been read need not be again: the last table opened, and campaigns' parts.
        self._table: Snapshot | None = None
        self._parts: Known = {}

    def setting(self, name: str, default: Any) -> Any:
        return self.store.value(keys.SETTING + name, default)

    def set_setting(self, name: str, value: Any) -> None:
        self.store.set_value(keys.SETTING + name, value)

    def house_rules(self) -> Rules:
        """The rules for new encounters."""
        return self.rules.load() or default_rules()

    def save_house_rules(self, rules: Rules | None) -> None:
        self.rules.save(rules and forms.write_rules(rules))

    def library(self) -> Library:
        return library.by_kind(self.entries())

    def entries(self) -> Entries:
        """The library by id."""
        return self.shelves.entries()

    def save_entries(self, entries: Entries, without: Sequence[str] = ()) -> None:
        """Add or replace some entries and remove others, as one change."""
        self.shelves.save(entries, without)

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
        [entry] = library.with_ids([("", item)])
        return self.store.new_id() if entry in self.entries() else entry

    def undo_library(self) -> None:
        self.shelves.undo()

    def listing(self) -> list[Summary]:
        """Newest first, with the unreadable ones."""
        self.store.retry()
        summaries = [cover.summary for cover in self.catalogue.covers()]
        return (
            [cover.summary for cover in self.catalogue.covers()]
            if self._reunite(summaries)
            else summaries
        )

    def _reunite(self, summaries: list[Summary]) -> bool:
        """Merge any second copy of a campaign into the newest, and say whether there was one."""
        newest = {summary.campaign: summary.id for summary in reversed(summaries)}
        twins = [s for s in summaries if s.campaign and s.id != newest[s.campaign]]
        for twin in twins:
            with suppress(Unreadable):
                game, other = self.open(newest[twin.campaign]), self.open(twin.id)
                if isinstance(game, CampaignGame) and isinstance(other, CampaignGame):
                    game.merge(other.campaign, other.stretches())
                    if game.saved:
                        self.store.erase(twin.id)
        return bool(twins)

    def add(self, encounter: Encounter) -> Game:
        game = self.keep(encounter)
        self.store.trim()
        return game

    def add_campaign(self, campaign: Campaign) -> CampaignGame:
        """A new campaign, or one that is here with this copy merged in."""
        if game := finish(self.finding_campaign(campaign.id)):
            game.merge(campaign)
        game = game or cast("CampaignGame", self.keep(campaign))
        self.store.trim()
        return game

    def make_campaign(self, game: str) -> CampaignGame:
        """An encounter and its log as a campaign. The encounter goes once the campaign is saved."""
        if isinstance(old := self.open(game), CampaignGame):
            return old
        log = self.catalogue.log(game)
        new = self.keep(campaign_from(old.encounter, self.store.new_id()), log)
        channels.carry_over(self.store, game, new.id)
        if new.saved:
            self.delete(game)
        return cast("CampaignGame", new)

    def finding_campaign(self, campaign: str) -> Work[CampaignGame | None]:
        for summary in (cover.summary for cover in self.catalogue.covers()):
            with suppress(Unreadable):
                if summary.campaign == campaign:
                    return cast("CampaignGame", (yield from self.opening(summary.id)))
        return None

    def opening(self, game: str) -> Work[Game]:
        text = self.store.get(key_of(game, RECORD))
        try:
            if text is None:
                raise Refusal(GONE)
            record = stored.read_record(text)
            decoding = stored.decoding(record.lines, self._table)
            table = self._table = yield from portion(decoding, 0, 0.1 if record.campaign else 1)
            if not record.campaign:
                return Game(self.store, game, record, table, text)
            now = with_parts(self.store, game, record, table)
            yield from portion(decoding_parts(now, self._parts), 0.1, 1)
            return CampaignGame(self.store, game, record, now, text, self._parts)
        except Refusal as refusal:
            raise Unreadable(refusal, text or "", bool(self.catalogue.state(game, SPARE))) from None

    open = at_once(opening)

    def recover(self, game: str) -> Game:
        """The last good copy, as a new encounter. The broken record and the copy stay."""
        if (last_good := self.catalogue.state(game, SPARE)) is None:
            raise Refusal("There is no good copy of that encounter.")
        record, state = last_good
        origin = digest(game, digest(*record.lines))
        if found := self.catalogue.led_to(origin):
            return self.open(found)
        return self.keep(state, self.catalogue.log(game, record), (*record.cover.origins, origin))

    def copying(self, game: str) -> Work[Game]:
        """The encounter as it stands and its log, without the undo deltas."""
        yield from self.opening(game)
        old = self.open(game)  # quick by now, and as it is at this moment
        state = old.state
        if isinstance(state, Campaign):  # a campaign of its own, which never merges with the first
            state = state._replace(id=self.store.new_id())
        return self.keep(state._replace(name=marked(state.name, "copy")), old.stretches())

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
        return next((self.catalogue.cover(game).summary for game in found), None)

    def mark_backed_up(self, at: float) -> None:
        """Note that a backup written at this time has reached a file."""
        self.store.set_value(keys.BACKED_UP, at)

    def backup_overdue(self) -> bool:
        """Whether there is work that no backup holds, and the last one is days old."""
        done = self.store.value(keys.BACKED_UP, 0.0)
        since = done or self.store.value(keys.FIRST_KEPT, 0.0)
        if not since or self.store.clock() - since < BACKUP_DAYS * DAY:
            return False
        changes = (cover.summary.changed for cover in self.catalogue.covers())
        return bool(max([self.store.value(keys.LIBRARY_CHANGED, 0.0), *changes]) > done)

    def note_restoring(self, *, on: bool) -> None:
        self.store.write({keys.RESTORING: "true" if on else None})

    def was_cut_short(self) -> bool:
        """Whether a tab was closed half way through a restore. It says so once."""
        if cut := self.store.value(keys.RESTORING, False) is True:
            self.note_restoring(on=False)
        return cut

    def readying(self, campaign: Campaign) -> Work[object]:
        """Do ahead the slow part of keeping a new campaign."""
        return encoding_parts(campaign, self._parts)

    def keep(
        self,
        state: State,
        log: Sequence[Packed] = (),
        origins: Sequence[str] = (),
        label: Label | None = None,
    ) -> Game:
        """Store a new game, with any log that it brings."""
        encounter = state.table if isinstance(state, Campaign) else state
        new, changed = label[:2] if label else (self.store.new_id(), self.store.clock())
        cover = Cover(stored.summarise(new, encounter, changed), tuple(origins[-MAX_ORIGINS:]))
        aside: list[str] = []
        if isinstance(state, Campaign) and state.set_aside and log:
            shown, aside = runs.sort_entries(state, finish(unpacking(log[:1])), ())
            log = log[1:] if aside and not shown else log
        chunks = tuple((number, stretch.entries) for number, stretch in enumerate(log, 1))
        record = Record(cover, History(len(log)), chunks, "", [])
        now = stored.encode(encounter)
        if isinstance(state, Campaign):
            parts = encode_parts(state, self._parts)
            now = now._replace(parts=parts | {ASIDE: "\t".join(aside)} if aside else parts)
            game: Game = CampaignGame(self.store, new, record, now, "", self._parts)
        else:
            game = Game(self.store, new, record, now, "")
        game.save({key_of(new, CHUNK, n): stretch.packed for n, stretch in enumerate(log, 1)})
        self.store.note_first_use()
        return game
