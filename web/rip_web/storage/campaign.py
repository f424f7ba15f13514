"""A campaign in play. Its table is saved at every change, and its other parts when they change."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, cast

from rip_core import campaign as campaigns
from rip_core.campaign import Campaign, CampaignCommand, play_id
from rip_core.campaign.commands import applying, news, played
from rip_core.campaign.format_2 import upgraded
from rip_core.campaign.merging import PLAY, is_ambiguous, merge_from, parts_of, stamping
from rip_core.dice import Dice
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.saves.packing import pack
from rip_core.work import Work, finish, portion
from rip_web.storage import book, format_2_logs, runs
from rip_web.storage import record as stored
from rip_web.storage.book import ASIDE, VERSIONS, Known, without_play
from rip_web.storage.delta import Delta
from rip_web.storage.game import Change, Game, Result, State, Step, running_table
from rip_web.storage.keys import BOOK, CHUNK, RECORD
from rip_web.storage.library import Shelves
from rip_web.storage.log import (
    Entry,
    Mark,
    Packed,
    mark_of,
    unpacking,
    with_mark,
    without_mark,
    write_entry,
)
from rip_web.storage.pending import AnyCommand, PlayFoes, Roll, write_pending
from rip_web.storage.record import Record, Snapshot
from rip_web.storage.store import Changes, Store

GROWTH = 25  # parts, between looks at how full the storage is
TRAIL = 20  # states remembered, to find the one where two tabs parted
BOTH_PLAYED = (
    "Another tab played on this campaign at the same moment. Play goes on from this tab’s table, "
    "and the other is set aside: find it in Share."
)


class Joining(NamedTuple):
    """A merge that is ready for `CampaignGame.join`."""

    merged: Campaign
    change: Change | None  # None if only the stamps differ


class Relog(NamedTuple):
    """How a merge or a swap of tables changes the log. Entries are oldest first."""

    removed: list[str]  # from its end
    added: list[str]  # in their place
    aside: list[str]  # all those of the tables that are set aside


class CampaignGame(Game):
    """`encounter` is the table, and one undo history covers every part."""

    def __init__(
        self, store: Store, game: str, record: Record, now: Snapshot, text: str, known: Known
    ) -> None:
        self._known = known
        self._latest: tuple[Snapshot, Campaign] | None = None
        self._trail: dict[int, Snapshot] = {}  # by revision
        super().__init__(store, game, record, now, text)

    def _load(self, record: Record, now: Snapshot, text: str) -> None:
        super()._load(record, self._upgraded(now), text)
        self._leaves = book.leaf_names(record)
        self._in_book = without_play(now.parts) if record.campaign else {}
        self._run = runs.new_run()
        self._leave_trail()

    @property
    def campaign(self) -> Campaign:
        return self._campaign(self._now)

    @property
    def state(self) -> Campaign:
        return self.campaign

    def running_from(self, state: State, command: AnyCommand, dice: Dice) -> Work[Result]:
        campaign = cast("Campaign", state)
        if isinstance(command, PlayFoes):
            table, events = yield from running_table(campaign.table, command, dice)
            return played(campaign, command, table, events), events
        return (yield from applying(campaign, command, dice))

    def preparing(
        self, state: State, events: Sequence[Event], pending: Roll | None
    ) -> Work[Change]:
        if isinstance(state, Encounter) or state.set_aside == self.campaign.set_aside:
            return (yield from super().preparing(state, events, pending))
        _, log = yield from portion(self._sorting(state, state, ()), 0, 0.5)
        move = write_pending(pending) if pending else ""
        return (yield from portion(self._relogging(state, log, events, move=move), 0.5, 1))

    def merge(self, theirs: Campaign, log: Sequence[Packed] = ()) -> bool:
        merged = campaigns.merge(self.campaign, theirs).campaign
        return self.join(finish(self.joining(merged, theirs, log)))

    def joining(
        self, merged: Campaign, theirs: Campaign, log: Sequence[Packed], library: str = ""
    ) -> Work[Joining]:
        """Prepare to go on from a merge with another copy. `library` is the library's step."""
        entries = yield from portion(unpacking(log), 0, 0.2)
        return (yield from portion(self._joining(merged, theirs, entries, library), 0.2, 1))

    def counting_news(self, merged: Campaign, theirs: Campaign, log: Sequence[Packed]) -> Work[int]:
        """How many entries of the other copy's log a merge would add to this one's."""
        entries = yield from portion(unpacking(log), 0, 0.5)
        _, change = yield from portion(self._sorting(merged, theirs, entries), 0.5, 1)
        return len({*map(without_mark, change.added)} - {*map(without_mark, change.removed)})

    def measuring(self, joining: Joining) -> Work[int]:
        """The characters that a merge needs in storage, before what it replaces can go."""
        if joining.change is None:
            return 0
        _, leaves = yield from self._packing_book(joining.change.now)
        record = sum(map(len, (*joining.change.now.lines.values(), joining.change.log.packed_tail)))
        return record + sum(len(text or "") for key, text in leaves.items() if CHUNK + BOOK in key)

    def join(self, joining: Joining) -> bool:
        """Take a merge as one undo step, and say whether anything changed."""
        merged, change = joining
        if change is None:
            self._keep_versions(merged)
            return False
        half_done = self._read_pending() if play_id(merged) == play_id(self.campaign) else None
        self.take(change)
        if half_done and not half_done.changing:
            self.set_pending(half_done)
        return True

    def stretches(self) -> list[Packed]:
        """The entries of the tables that are set aside come first, as one stretch."""
        self._log.forget_dropped()
        aside, log = self._aside(), super().stretches()
        return [Packed(len(aside), pack("\n".join(aside))), *log] if aside else log

    def retracing(self, *, back: bool) -> Work[Change | None]:
        change = yield from super().retracing(back=back)
        if change and without_play(change.now.parts) != without_play(self._now.parts):
            yield from portion(book.decoding_parts(change.now, self._known), 1, 1)
        return change and change._replace(now=self._upgraded(change.now))

    def take(self, change: Change) -> None:
        if change.library:
            Shelves(self._store).retrace(change.library[0], back=change.library[1])
        super().take(change)

    def search(self, words: str = "", who: int = 0) -> Iterator[Entry | None]:
        """An id that two copies have both given out needs its name to tell who is meant."""
        name = who and is_ambiguous(self.campaign, who) and self.campaign.cast().get(who)
        for entry in super().search(words, who):
            yield None if entry and name and not _names(entry, who, name) else entry

    def stamping(self) -> Work[Campaign]:
        """The campaign to send. Undo leaves the stamps, so what follows still descends from it."""
        self._keep_versions((yield from stamping(self.campaign)))
        self._run = runs.new_run()
        return self.campaign

    def refresh(self) -> None:
        super().refresh()
        self._log.forget_dropped()

    def save(self, parts: Changes) -> None:
        overtaken = self._get(RECORD) != self._text
        if overtaken and self._rejoin():
            return
        in_book = without_play(self._now.parts)
        grown = len(in_book) // GROWTH > len(self._in_book) // GROWTH
        # Another tab that has written the record may also have removed our leaves.
        if in_book != self._in_book or overtaken:
            self._leaves, leaves = finish(self._packing_book(self._now))
            self._in_book, parts = in_book, parts | leaves
        super().save(parts)
        self._log.forget_dropped()
        self._leave_trail()
        if grown:
            self._store.trim()

    def _packing_book(self, snapshot: Snapshot) -> Work[tuple[list[str], Changes]]:
        """The names of a snapshot's leaves, and the writes that store them."""
        leaves = yield from book.packing_leaves(without_play(snapshot.parts))
        return [*leaves], book.leaf_changes(self._store, self.id, leaves)

    def _leave_trail(self) -> None:
        self._trail[self._history.revision] = self._now
        if len(self._trail) > TRAIL:
            del self._trail[next(iter(self._trail))]

    def _rejoin(self) -> bool:
        """Go on from what another tab has written, with this tab's changes as one step on top."""
        ours, text = self.campaign, self._get(RECORD)
        try:
            record = stored.read_record(text)
            now = self._decoded(record)
            theirs = book.decode_parts(now, self._known)
        except Refusal:
            return False
        shared = self._trail.keys() & {*record.history.earlier, record.history.revision}
        entries = [*self._aside(), *finish(self._log.reading())]
        entries = [entry for entry in entries if mark_of(entry).time]
        if shared:
            then = book.decode_parts(self._trail[max(shared)], {})
            merged = merge_from(then, theirs, ours).campaign
        else:
            merged = campaigns.merge(theirs, ours, [PLAY]).campaign
        self._load(record, now, text)
        self.join(finish(self._joining(merged, ours, entries, "")))
        if len(merged.set_aside) > max(len(ours.set_aside), len(theirs.set_aside)):
            self._store.notify(BOTH_PLAYED)
        return True

    def _joining(
        self, merged: Campaign, theirs: Campaign, entries: Sequence[str], library: str
    ) -> Work[Joining]:
        merged, log = yield from portion(self._sorting(merged, theirs, entries), 0, 0.4)
        same_log = not (log.removed or log.added) and log.aside == self._aside()
        if same_log and not library and parts_of(merged) == parts_of(self.campaign):
            return Joining(merged, None)
        relogging = self._relogging(merged, log, [news(merged, "merged")], library=library)
        return Joining(merged, (yield from portion(relogging, 0.4, 1)))

    def _sorting(
        self, state: Campaign, theirs: Campaign, entries: Sequence[str]
    ) -> Work[tuple[Campaign, Relog]]:
        """Settle which runs a state's tables have, and how the log changes to follow them."""
        self._log.forget_dropped()
        stored_log = yield from portion(self._log.reading(), 0, 0.6)
        ours, aside, same_table = stored_log, self._aside(), play_id(theirs) == play_id(state)
        # Two copies can have the same table though one has rolled more, and its log then counts.
        if same_table and runs.last_time(theirs.play) > runs.last_time(state.play):
            state = state._replace(play=state.play._replace(runs=theirs.play.runs))
        earlier = {each.id for each in (*self.campaign.set_aside, *theirs.set_aside)}
        if entries and any(each.id not in earlier for each in state.set_aside):
            state, ours = format_2_logs.parted(state, self.campaign, ours, entries)
            state, entries = format_2_logs.parted(state, theirs, entries, stored_log)
        yield 0.7
        marked = format_2_logs.marked_among((*ours, *aside, *entries))
        ours, entries = (format_2_logs.without_originals(log, marked) for log in (ours, entries))
        yield 0.8
        shown = runs.combine(ours, aside, entries, is_cut=self._log.is_cut, same_table=same_table)
        yield 0.9
        swapped = any(each.id == play_id(state) for each in self.campaign.set_aside)
        log, aside = runs.sort_entries(state, shown, aside, swapped=swapped)
        same = sum(takewhile(bool, map(str.__eq__, stored_log, log)))
        return state, Relog(stored_log[same:], log[same:], aside)

    def _relogging(
        self,
        state: Campaign,
        log: Relog,
        events: Sequence[Event],
        move: str = "",
        library: str = "",
    ) -> Work[Change]:
        """One undo step to a state that may have another table in play."""
        self._run = runs.new_run()
        yield from portion(book.encoding_parts(state, self._known), 0, 0.3)
        was, now = self._now, self._encoded(state, "\t".join(log.aside))
        last = with_mark(write_entry(events), Mark(self._next_time(state, *log.added[-1:])))
        ways = now.way_to(was), was.way_to(now)
        entries, replaces = "\n".join((*log.added, last)), "\n".join(log.removed)
        delta = Delta(events[0].text, *ways, entries, move, replaces, library=library)
        yield 0.3
        return (yield from portion(self._pushing(now, delta), 0.3, 1))

    def _entries_for_players(self) -> Iterator[str]:
        return format_2_logs.surely_of_the_table(super()._entries_for_players())

    def _aside(self) -> list[str]:
        return self._now.parts[ASIDE].split("\t") if ASIDE in self._now.parts else []

    def _next_time(self, state: Campaign, *entries: str) -> int:
        """Now, unless another device's clock is ahead of this one's."""
        known = (mark_of(entry).time for entry in (*self._log.tail[-1:], *entries))
        return max(int(self._store.clock() * 1000), max((runs.last_time(state.play), *known)) + 1)

    def _marked(
        self, start: Snapshot, state: State, steps: Sequence[Step]
    ) -> tuple[State, list[Mark]]:
        versions, before = self.campaign.versions, self._campaign(start)
        if isinstance(state, Encounter):
            [(pending, events)] = steps
            state = played(before, pending and pending.command, state, events)
        # A roll that changes nothing, such as a test, is still of this table.
        is_play = state == before or state.play.steps != before.play.steps
        time, marks, led_here = self._next_time(before), [], before.play.runs
        for at, (pending, _) in enumerate(steps):
            prepares = len(steps) > 1 and pending and isinstance(pending.command, CampaignCommand)
            marks.append(Mark(time + at, self._run if is_play and not prepares else ""))
            led_here = runs.extended(led_here, marks[-1])
        # A changed die runs from before any stamps made since.
        return state._replace(play=state.play._replace(runs=led_here), versions=versions), marks

    def _record(self) -> Record:
        record, campaign = super()._record(), self.campaign
        summary = record.cover.summary._replace(name=campaign.name, campaign=campaign.id)
        return record._replace(
            cover=record.cover._replace(summary=summary),
            campaign=book.write_index(self._leaves, self._now.parts[PLAY]),
        )

    def _decoded(self, record: Record) -> Snapshot:
        return book.with_parts(self._store, self.id, record, super()._decoded(record))

    def _state(self, snapshot: Snapshot) -> Campaign:
        return self._campaign(snapshot)

    def _encoded(self, state: State, aside: str | None = None) -> Snapshot:
        campaign = cast("Campaign", state)
        if campaign._replace(play=self.campaign.play) == self.campaign:
            parts = {**self._now.parts, PLAY: book.write_play(campaign.play)}
        else:
            parts = book.encode_parts(campaign, self._known)
        parts[ASIDE] = self._now.parts.get(ASIDE, "") if aside is None else aside
        if not parts[ASIDE]:
            del parts[ASIDE]
        now = stored.encode(campaign.table, self._now)._replace(parts=parts)
        self._latest = now, campaign
        return now

    def _upgraded(self, snapshot: Snapshot) -> Snapshot:
        """Reading brings format 2's lines up to date. This has the lines of what was read."""
        campaign = self._campaign(snapshot)
        versions = self._known[VERSIONS]
        same_versions = versions == (snapshot.parts[VERSIONS], campaign.versions)
        if same_versions and snapshot.parts[PLAY] == book.write_play(campaign.play):
            return snapshot
        parts = book.encode_parts(campaign, self._known)
        parts |= {key: line for key, line in snapshot.parts.items() if key == ASIDE}
        self._latest = stored.encode(campaign.table, snapshot)._replace(parts=parts), campaign
        return self._latest[0]

    def _keep_versions(self, campaign: Campaign) -> None:
        if campaign.versions != self.campaign.versions:
            self._now = self._encoded(campaign)
            self.save({})

    def _campaign(self, snapshot: Snapshot) -> Campaign:
        if self._latest and self._latest[0] is snapshot:
            return self._latest[1]
        if self._latest and without_play(self._latest[0].parts) == without_play(snapshot.parts):
            play = book.read_play(snapshot.parts[PLAY], snapshot.encounter)
            self._latest = snapshot, upgraded(self._latest[1]._replace(play=play))
        else:
            self._latest = snapshot, book.decode_parts(snapshot, self._known)
        return self._latest[1]


def _names(entry: Entry, who: int, name: str) -> bool:
    """Whether an entry gives this id this name, or none."""
    named = (dict(zip(e.who, (e.facts.who, e.facts.other), strict=False)) for e in entry)
    given = {names.get(who) for names in named} - {None, ""}
    return not given or name in given
