"""Marks for format 2's log entries, given when a merge finds that both copies were played on.

Format 2 did not record which table an entry belongs to. What only one copy has, since it last
merged, is taken to be of that copy's table.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rip_core.campaign import Campaign, play_id
from rip_core.campaign.records import Play
from rip_web.storage.log import Mark, mark_of, with_mark, without_mark
from rip_web.storage.runs import tells_of

_LAST_PLACE = 10**9  # such an entry has its place for a time, which is below any clock's


def parted(
    merged: Campaign, copy: Campaign, log: Sequence[str], other_log: Sequence[str]
) -> tuple[Campaign, list[str]]:
    """Mark the entries that are one copy's alone, and note their run in that copy's table."""
    old = [entry for entry in log if not mark_of(entry).time]
    since = max((at + 1 for at, entry in enumerate(old) if tells_of(entry, "merged")), default=0)
    others = set(map(without_mark, other_log))
    own = old[next((at for at in range(since, len(old)) if old[at] not in others), len(old)) :]
    if not own:
        return merged, [*log]
    run = f"{zlib.crc32(''.join(own).encode()):08x}"
    marked = [with_mark(entry, Mark(place, run)) for place, entry in enumerate(own, 1)]

    def noted(play: Play) -> Play:
        return play._replace(runs=(str(Mark(len(own), run)), *play.runs))

    table = play_id(copy)
    set_aside = (s._replace(play=noted(s.play)) if s.id == table else s for s in merged.set_aside)
    play = noted(merged.play) if play_id(merged) == table else merged.play
    return merged._replace(play=play, set_aside=tuple(set_aside)), [*log, *marked]


def marked_among(entries: Iterable[str]) -> set[str]:
    """The entries that `parted` has marked, on this device or another."""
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


def surely_of_the_table(newest_first: Iterable[str]) -> Iterator[str]:
    """Stop at an unmarked entry from before a merge or a swap, as it may be another table's."""
    table_may_differ = False
    for entry in newest_first:
        if table_may_differ and not mark_of(entry).time:
            return
        table_may_differ |= tells_of(entry, "merged") or tells_of(entry, "table swapped")
        yield entry
