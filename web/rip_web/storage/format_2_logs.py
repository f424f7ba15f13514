"""Marks for format 2's log entries, given when a merge finds that both copies were played on.

Format 2 did not record which table an entry belongs to. What only one copy has, since it last
merged, is taken to be of that copy's table.
"""

import zlib
from collections import Counter
from collections.abc import Sequence

from rip_core.campaign import Campaign, play_id
from rip_core.campaign.records import Play
from rip_web.storage.log import Mark, mark_of, with_mark, without_mark
from rip_web.storage.runs import tells_of_a_merge

_LAST_PLACE = 10**9  # such an entry has its place for a time, which is below any clock's


def parted(
    merged: Campaign, copy: Campaign, log: Sequence[str], other_log: Sequence[str]
) -> tuple[Campaign, list[str]]:
    """Mark the entries that are one copy's alone, and note their run in that copy's table."""
    old = [entry for entry in log if not mark_of(entry).time]
    since = max((at + 1 for at, entry in enumerate(old) if tells_of_a_merge(entry)), default=0)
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


def without_marked_twins(log: Sequence[str], known: Sequence[str]) -> list[str]:
    """Leave out each entry with no mark that `parted` has marked, on this device or another."""
    marked = {entry for entry in known if 0 < mark_of(entry).time < _LAST_PLACE}
    twins, kept = Counter(map(without_mark, marked)), []
    for entry in reversed(log):
        if twins.get(entry):
            twins[entry] -= 1
        else:
            kept.append(entry)
    return kept[::-1]
