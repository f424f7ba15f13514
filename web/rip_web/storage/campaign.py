"""A campaign in play. Its table is saved at every change, and its other parts when they change."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, cast

from rip_core import campaign as campaigns
from rip_core.campaign import Campaign, CampaignCommand, play_id
from rip_core.campaign.commands import news, played
from rip_core.campaign.format_2 import upgraded
from rip_core.campaign.merging import PLAY, is_ambiguous, merge_from, parts_of, stamped
from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.saves.packing import pack
from rip_core.work import Work, finish
from rip_web.storage import campaign_parts, log_merging
from rip_web.storage import record as stored
from rip_web.storage.campaign_parts import ASIDE, VERSIONS, PartCodec, without_play
from rip_web.storage.game import Change, Game, Played, State
from rip_web.storage.keys import CHUNK, PART_GROUP, RECORD
from rip_web.storage.library import LibraryStore
from rip_web.storage.log import (
    LogChunk,
    LogEntry,
    LogMark,
    mark_of,
    unpack_log,
    with_mark,
    without_mark,
    write_entry,
)
from rip_web.storage.pending import Roll, write_roll
from rip_web.storage.record import Delta, Record, Snapshot
from rip_web.storage.store import Changes, Store

TRIM_EVERY = 25  # new parts
RECENT_STATES = 20  # remembered, to find the one where two tabs parted
BOTH_PLAYED = (
    "Another tab played on this campaign at the same moment. Play goes on from this tab’s table, "
    "and the other is set aside: find it in Share."
)


class PreparedMerge(NamedTuple):
    """A merge that is worked out but not saved. `CampaignGame.take_merge` saves it."""

    merged: Campaign
    change: Change | None  # None if only the stamps differ


class LogChange(NamedTuple):
    """How a merge or a swap of tables changes the log. Entries are oldest first."""

    removed: list[str]  # from its end
    added: list[str]  # in their place
    aside: list[str]  # all those of the tables that are set aside

    def count_new(self) -> int:
        """How many entries the log gains that it does not have already."""
        return len({*map(without_mark, self.added)} - {*map(without_mark, self.removed)})


class CampaignGame(Game):
    """An open campaign. `encounter` is its table, and one undo history covers every part."""

    def __init__(
        self, store: Store, game: str, record: Record, now: Snapshot, text: str, codec: PartCodec
    ) -> None:
        self._codec = codec
        self._latest: tuple[Snapshot, Campaign] | None = None
        self._recent_states: dict[int, Snapshot] = {}  # by revision
        super().__init__(store, game, record, now, text)

    def _load(self, record: Record, now: Snapshot, text: str) -> None:
        super()._load(record, self._upgraded(now), text)
        self._groups = record.campaign.partition(" ")[0]  # their names, with commas between
        self._saved_parts = without_play(now.parts) if record.campaign else {}
        self._segment = log_merging.new_segment()
        self._remember_state()

    @property
    def campaign(self) -> Campaign:
        return self._state(self._now)

    def commit(self, state: State, events: Sequence[Event], roll: Roll | None) -> None:
        if isinstance(state, Encounter) or state.set_aside == self.campaign.set_aside:
            super().commit(state, events, roll)
        else:  # a table is swapped or discarded, and its log entries go with it
            _, log = finish(self.sorting_log(state, state, ()))
            self.take(self._table_change(state, log, events, write_roll(roll)))

    def merge(self, theirs: Campaign, log: Sequence[LogChunk] = ()) -> bool:
        """Merge another copy with the usual choices and save it. Say whether anything changed."""
        merged = campaigns.merge(self.campaign, theirs).campaign
        return self._take_merged(merged, theirs, unpack_log(log))

    def _take_merged(self, merged: Campaign, theirs: Campaign, entries: Sequence[str]) -> bool:
        merged, log = finish(self.sorting_log(merged, theirs, entries))
        return self.take_merge(self.prepare_merge(merged, log))

    def prepare_merge(self, merged: Campaign, log: LogChange, library: str = "") -> PreparedMerge:
        """Work out how to save what `sorting_log` gave. `library` is the library's undo delta."""
        same_log = not (log.removed or log.added) and log.aside == self._aside()
        if same_log and not library and parts_of(merged) == parts_of(self.campaign):
            return PreparedMerge(merged, None)
        change = self._table_change(merged, log, [news(merged, "merged")], library=library)
        return PreparedMerge(merged, change)

    def room_needed(self, merge: PreparedMerge) -> int:
        """The characters that a merge needs in storage, before what it replaces can go."""
        if merge.change is None:
            return 0
        _, groups = self._pack_parts(merge.change.now)
        record = sum(map(len, (*merge.change.now.lines.values(), merge.change.log.packed_tail)))
        new_groups = (text or "" for key, text in groups.items() if CHUNK + PART_GROUP in key)
        return record + sum(map(len, new_groups))

    def take_merge(self, merge: PreparedMerge) -> bool:
        """Save a merge as one undo delta, and say whether anything changed."""
        merged, change = merge
        if change is None:
            self._keep_versions(merged)
            return False
        half_done = self._read_pending() if play_id(merged) == play_id(self.campaign) else None
        self.take(change)
        if half_done and not half_done.changing:
            self.set_pending(half_done)
        return True

    def packed_log(self) -> list[LogChunk]:
        """The log, after one chunk with the entries of the tables that are set aside."""
        self._log.forget_dropped()
        aside, log = self._aside(), super().packed_log()
        return [LogChunk(len(aside), pack("\n".join(aside))), *log] if aside else log

    def take(self, change: Change) -> None:
        if change.library:
            delta, back = change.library
            LibraryStore(self._store).retrace(delta, back=back)
        super().take(change)

    def search(self, words: str = "", who: int = 0) -> Iterator[LogEntry | None]:
        """As for any game, but an id that two copies both gave out must match by name too."""
        name = who and is_ambiguous(self.campaign, who) and self.campaign.cast().get(who)
        for entry in super().search(words, who):
            yield None if entry and name and not _names(entry, who, name) else entry

    def for_sharing(self) -> Campaign:
        """Stamp the campaign, save the stamps and return it. Undo does not take stamps back."""
        self._keep_versions(stamped(self.campaign))
        self._segment = log_merging.new_segment()
        return self.campaign

    def refresh(self) -> None:
        super().refresh()
        self._log.forget_dropped()

    def save(self, parts: Changes) -> None:
        overtaken = self._get(RECORD) != self._text
        if overtaken and self._merge_other_tab():
            return
        lines = without_play(self._now.parts)
        grown = len(lines) // TRIM_EVERY > len(self._saved_parts) // TRIM_EVERY
        # Another tab that has written the record may also have removed our groups.
        if lines != self._saved_parts or overtaken:
            self._groups, groups = self._pack_parts(self._now)
            self._saved_parts, parts = lines, parts | groups
        super().save(parts)
        self._log.forget_dropped()
        self._remember_state()
        if grown:
            self._store.trim()

    def _pack_parts(self, snapshot: Snapshot) -> tuple[str, Changes]:
        """The names of a snapshot's groups, and the writes that store them."""
        groups = campaign_parts.pack_groups(without_play(snapshot.parts))
        return ",".join(groups), campaign_parts.group_changes(self._store, self.id, groups)

    def _remember_state(self) -> None:
        self._recent_states[self._history.revision] = self._now
        if len(self._recent_states) > RECENT_STATES:
            del self._recent_states[next(iter(self._recent_states))]

    def _merge_other_tab(self) -> bool:
        """Load what another tab wrote, and merge this tab's changes in. False if unreadable."""
        ours, text = self.campaign, self._get(RECORD)
        try:
            record = stored.read_record(text)
            now = self._decoded(record)
            theirs = self._codec.decode(now)
        except Refusal:
            return False
        shared = self._recent_states.keys() & {*record.history.earlier, record.history.revision}
        entries = [entry for entry in self._aside() + self._log.entries() if mark_of(entry).time]
        if shared:
            then = PartCodec().decode(self._recent_states[max(shared)])
            merged = merge_from(then, theirs, ours).campaign
        else:
            merged = campaigns.merge(theirs, ours, [PLAY]).campaign
        self._load(record, now, text)
        self._take_merged(merged, ours, entries)
        if len(merged.set_aside) > max(len(ours.set_aside), len(theirs.set_aside)):
            self._store.notify(BOTH_PLAYED)
        return True

    def sorting_log(
        self, state: Campaign, theirs: Campaign, entries: Sequence[str]
    ) -> Work[tuple[Campaign, LogChange]]:
        """Work out how the log changes for `state`, given another copy and its log's entries.

        The state comes back too, as this may add segments to those that led to its tables.
        """
        self._log.forget_dropped()
        stored_log = self._log.entries()
        ours, aside, same_table = stored_log, self._aside(), play_id(theirs) == play_id(state)
        # Two copies can have the same table though one has rolled more, and its log then counts.
        if same_table and log_merging.last_time(theirs.play) > log_merging.last_time(state.play):
            state = state._replace(play=state.play._replace(runs=theirs.play.runs))
        earlier = {each.id for each in (*self.campaign.set_aside, *theirs.set_aside)}
        yield 0.1
        if entries and any(each.id not in earlier for each in state.set_aside):
            state, ours = log_merging.mark_format_2(state, self.campaign, ours, entries)
            state, entries = log_merging.mark_format_2(state, theirs, entries, stored_log)
        yield 0.3
        marked = log_merging.marked_format_2((*ours, *aside, *entries))
        ours, entries = (log_merging.without_originals(log, marked) for log in (ours, entries))
        yield 0.5
        shown = log_merging.combine(
            ours, aside, entries, is_cut=self._log.is_cut, same_table=same_table
        )
        yield 0.8
        swapped = any(each.id == play_id(state) for each in self.campaign.set_aside)
        log, aside = log_merging.sort_entries(state, shown, aside, swapped=swapped)
        same = sum(takewhile(bool, map(str.__eq__, stored_log, log)))
        return state, LogChange(stored_log[same:], log[same:], aside)

    def _table_change(
        self,
        state: Campaign,
        log: LogChange,
        events: Sequence[Event],
        move: str = "",
        library: str = "",
    ) -> Change:
        """The change, as one undo delta, to a state that may have another table in play."""
        self._segment = log_merging.new_segment()
        was, now = self._now, self._encoded(state, "\t".join(log.aside))
        last = with_mark(write_entry(events), LogMark(self._next_time(state, *log.added[-1:])))
        ways = now.changes_to(was), was.changes_to(now)
        entries, replaces = "\n".join((*log.added, last)), "\n".join(log.removed)
        delta = Delta(events[0].text, *ways, entries, move, replaces, library=library)
        return self._new_change(now, delta)

    def _entries_for_players(self) -> Iterator[str]:
        return log_merging.until_table_is_unsure(super()._entries_for_players())

    def _aside(self) -> list[str]:
        return self._now.parts[ASIDE].split("\t") if ASIDE in self._now.parts else []

    def _next_time(self, state: Campaign, *entries: str) -> int:
        """The time for a new entry: now, or just after the latest that any device has given."""
        known = (mark_of(entry).time for entry in (*self._log.tail[-1:], *entries))
        latest = max((log_merging.last_time(state.play), *known))
        return max(int(self._store.clock() * 1000), latest + 1)

    def _marked(
        self, start: Snapshot, state: State, commands: Sequence[Played]
    ) -> tuple[State, list[LogMark]]:
        """Mark each command's log entry, and record its segment in the state."""
        versions, before = self.campaign.versions, self._state(start)
        if isinstance(state, Encounter):
            [(roll, events)] = commands
            state = played(before, roll and roll.command, state, events)
        # A roll that changes nothing, such as a test, is still of this table.
        is_play = state == before or state.play.steps != before.play.steps
        time, marks, led_here = self._next_time(before), [], before.play.runs
        for at, (roll, _) in enumerate(commands):
            prepares = len(commands) > 1 and roll and isinstance(roll.command, CampaignCommand)
            marks.append(LogMark(time + at, self._segment if is_play and not prepares else ""))
            led_here = log_merging.extended(led_here, marks[-1])
        # A changed die starts from an older state, which lacks the stamps made since.
        return state._replace(play=state.play._replace(runs=led_here), versions=versions), marks

    def _record(self) -> Record:
        record, campaign = super()._record(), self.campaign
        summary = record.header.summary._replace(name=campaign.name, campaign=campaign.id)
        return record._replace(
            header=record.header._replace(summary=summary),
            campaign=f"{self._groups} {self._now.parts[PLAY]}",
        )

    def _decoded(self, record: Record) -> Snapshot:
        return campaign_parts.with_parts(self._store, self.id, record, super()._decoded(record))

    def _encoded(self, state: State, aside: str | None = None) -> Snapshot:
        campaign = cast("Campaign", state)
        if campaign._replace(play=self.campaign.play) == self.campaign:
            parts = {**self._now.parts, PLAY: campaign_parts.write_play(campaign.play)}
        else:
            parts = self._codec.encode(campaign)
        parts[ASIDE] = self._now.parts.get(ASIDE, "") if aside is None else aside
        if not parts[ASIDE]:
            del parts[ASIDE]
        now = stored.encode(campaign.table, self._now)._replace(parts=parts)
        self._latest = now, campaign
        return now

    def _upgraded(self, snapshot: Snapshot) -> Snapshot:
        """Reading upgrades a format 2 campaign. Return a snapshot whose lines match the result."""
        campaign = self._state(snapshot)
        same_versions = self._codec.read(VERSIONS, snapshot.parts[VERSIONS]) == campaign.versions
        if same_versions and snapshot.parts[PLAY] == campaign_parts.write_play(campaign.play):
            return snapshot
        parts = self._codec.encode(campaign)
        parts |= {key: line for key, line in snapshot.parts.items() if key == ASIDE}
        self._latest = stored.encode(campaign.table, snapshot)._replace(parts=parts), campaign
        return self._latest[0]

    def _keep_versions(self, campaign: Campaign) -> None:
        if campaign.versions != self.campaign.versions:
            self._now = self._encoded(campaign)
            self.save({})

    def _state(self, snapshot: Snapshot) -> Campaign:
        """Decode a snapshot, reusing all that it shares with the last one decoded."""
        if self._latest and self._latest[0] is snapshot:
            return self._latest[1]
        if self._latest and without_play(self._latest[0].parts) == without_play(snapshot.parts):
            play = campaign_parts.read_play(snapshot.parts[PLAY], snapshot.encounter)
            self._latest = snapshot, upgraded(self._latest[1]._replace(play=play))
        else:
            self._latest = snapshot, self._codec.decode(snapshot)
        return self._latest[1]


def _names(entry: LogEntry, who: int, name: str) -> bool:
    """Whether an entry calls the creature `who` by this name, or does not name it at all."""
    named = (dict(zip(e.who, (e.facts.who, e.facts.other), strict=False)) for e in entry)
    given = {names.get(who) for names in named} - {None, ""}
    return not given or name in given
