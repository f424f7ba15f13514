"""Merges the logs of two copies of a campaign, and gives each entry to the table that it is of.

A segment is unbroken play in one tab, with no send, merge or swap in it. Each log entry has a
`LogMark` of its time and segment, and `Play.runs` lists the last mark of each segment that led to a
table. So any device can tell one table's entries from another's, however they reached it.

Format 2's entries have no mark. They get one when a merge finds that both copies were played on.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import getrandbits

from rip_core.campaign import Campaign, play_id
from rip_core.campaign.records import Play
from rip_web.storage.log import LogMark, mark_of, read_entry, with_mark, without_mark

SEGMENTS_KEPT = 30
MAX_ASIDE = 2_000  # entries, of all the tables that are set aside
_LAST_PLACE = 10**9  # a marked format 2 entry has its place for a time, which is below any clock's


def new_segment() -> str:
    return f"{getrandbits(24):06x}"


def last_time(play: Play) -> int:
    """When the table was last played on, or 0."""
    return LogMark.read(play.runs[-1]).time if play.runs else 0


def extended(segments: tuple[str, ...], mark: LogMark) -> tuple[str, ...]:
    """A table's segments after the command with this mark."""
    if not mark.segment:
        return segments
    goes_on = segments and LogMark.read(segments[-1]).segment == mark.segment
    return (*(segments[:-1] if goes_on else segments), str(mark))[-SEGMENTS_KEPT:]


def sort_entries(
    campaign: Campaign, shown: Sequence[str], aside: Sequence[str], *, swapped: bool = False
) -> tuple[list[str], list[str]]:
    """The entries of the table in play, and those of the tables set aside. Others are left out.

    Of two entries with one time, the earlier in `shown` stays first. An entry older than
    the segments that a table remembers stays where it is, unless the table was just `swapped` in.
    """
    ends = _ends(campaign.play)
    others = [_ends(each.play) for each in campaign.set_aside]
    last_segments = {[*other][-1] for other in others if other}
    forgotten = _forgotten_before(ends)
    forgotten_by_others = max(map(_forgotten_before, others), default=0)
    entries = [*shown, *aside]
    marks = list(map(mark_of, entries))
    times = [mark.time for mark in marks]
    for at, latest in enumerate(accumulate(times[: len(shown)], max)):
        if entries[at] == "lost":
            times[at] = latest
    in_play, set_aside = [], []
    for at in sorted(range(len(entries)), key=times.__getitem__):
        time, segment = marks[at]
        of_another = any(time <= other.get(segment, -1) for other in others)
        may_be_ours = (
            segment not in last_segments if at < len(shown) else swapped and not of_another
        )
        if not segment or (
            time <= ends[segment] if segment in ends else time < forgotten and may_be_ours
        ):
            in_play.append(entries[at])
        elif of_another or time < forgotten_by_others:
            set_aside.append(entries[at])
    return in_play, set_aside[-MAX_ASIDE:]


def _ends(play: Play) -> dict[str, int]:
    """The time of the last entry of each segment that led to a table."""
    return {mark.segment: mark.time for mark in map(LogMark.read, play.runs)}


def _forgotten_before(ends: dict[str, int]) -> int:
    """The time before which a table no longer lists its segments, or 0 if it lists them all."""
    return min(ends.values()) if len(ends) >= SEGMENTS_KEPT else 0


def combine(
    ours: Sequence[str],
    aside: Sequence[str],
    theirs: Sequence[str],
    *,
    is_cut: bool,
    same_table: bool,
) -> list[str]:
    """Our log with those of their entries that it lacks, ready for `sort_entries`.

    A log that `is_cut` has dropped its oldest entries, and does not take them back. Format 2's
    entries have no mark, so theirs count only if their table is the `same_table` as is in play.
    """
    ours, theirs = _with_added_lines(ours, theirs), _with_added_lines(theirs, (*ours, *aside))
    lacking = Counter(theirs) - Counter((*ours, *aside))
    first = next((at for at, entry in enumerate(theirs) if entry not in lacking), None)
    oldest = mark_of(ours[0]).time if is_cut and ours else 0
    older: list[str] = []
    newer: list[str] = []
    for at, entry in enumerate(theirs):
        if lacking[entry] > 0 and not tells_of(entry, "merged"):
            lacking[entry] -= 1
            if time := mark_of(entry).time:
                newer += [entry] * (time > oldest)
            elif first is not None and at < first:
                older += [entry] * (not is_cut)
            else:
                newer += [entry] * (same_table and not oldest)
    return [*older, *ours, *newer]


def _with_added_lines(log: Sequence[str], other: Sequence[str]) -> list[str]:
    """The log, with the other's form of each entry to which that has added more lines."""
    shared = set(log) & set(other)
    if shared.issuperset(log):
        return [*log]
    unshared = (entry for entry in other if entry not in shared)
    by_mark = {mark: entry for entry in unshared if (mark := mark_of(entry)).time}

    def fuller(entry: str) -> str:
        twin = by_mark.get(mark_of(entry), entry)
        is_longer = (len(twin), twin) > (len(entry), entry)
        return twin if is_longer and read_entry(twin)[:1] == read_entry(entry)[:1] else entry

    return [entry if entry in shared else fuller(entry) for entry in log]


def tells_of(entry: str, news: str) -> bool:
    """Whether an entry records this news of the campaign, such as "merged"."""
    is_worth_reading = f'"{news}"' in entry
    return is_worth_reading and any(
        (event.kind, event.outcome) == ("campaign", news) for event in read_entry(entry)
    )


def mark_format_2(
    merged: Campaign, copy: Campaign, log: Sequence[str], other_log: Sequence[str]
) -> tuple[Campaign, list[str]]:
    """Mark the unmarked entries that only `copy` has since its last merge, as of its table."""
    old = [entry for entry in log if not mark_of(entry).time]
    since = max((at + 1 for at, entry in enumerate(old) if tells_of(entry, "merged")), default=0)
    others = set(map(without_mark, other_log)) if old else ()
    own = old[next((at for at in range(since, len(old)) if old[at] not in others), len(old)) :]
    if not own:
        return merged, [*log]
    segment = f"{zlib.crc32(''.join(own).encode()):08x}"
    marked = [with_mark(entry, LogMark(place, segment)) for place, entry in enumerate(own, 1)]

    def noted(play: Play) -> Play:
        return play._replace(runs=(str(LogMark(len(own), segment)), *play.runs))

    table = play_id(copy)
    set_aside = (s._replace(play=noted(s.play)) if s.id == table else s for s in merged.set_aside)
    play = noted(merged.play) if play_id(merged) == table else merged.play
    return merged._replace(play=play, set_aside=tuple(set_aside)), [*log, *marked]


def marked_format_2(entries: Iterable[str]) -> set[str]:
    """The entries that `mark_format_2` has marked, on this device or another."""
    return {entry for entry in set(entries) if 0 < mark_of(entry).time < _LAST_PLACE}


def without_originals(log: Sequence[str], marked: set[str]) -> list[str]:
    """Leave out the unmarked original of each of these entries."""
    twins, kept = Counter(map(without_mark, marked)), []
    for entry in reversed(log):
        if twins.get(entry):
            twins[entry] -= 1
        else:
            kept.append(entry)
    return kept[::-1]


def until_table_is_unsure(newest_first: Iterable[str]) -> Iterator[str]:
    """Stop at an unmarked entry from before a merge or a swap, as it may be another table's."""
    table_may_differ = False
    for entry in newest_first:
        if table_may_differ and not mark_of(entry).time:
            return
        table_may_differ |= tells_of(entry, "merged") or tells_of(entry, "table swapped")
        yield entry
