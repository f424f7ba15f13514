"""Which log entries belong to a campaign's table, and in what order.

A run is a stretch of play in one tab, with no send, merge or swap in it. Each log entry has a
`Mark` of its time and its run, and a table lists the last mark of each run that led to it. So any
device can tell the entries of one table from another's, however they reached it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from random import getrandbits
from typing import NamedTuple

from rip_core.campaign import Campaign
from rip_core.campaign.records import Play
from rip_web.storage.log import Mark, mark_of, read_entry

RUNS_KEPT = 30
MAX_ASIDE = 2_000  # entries, of all the tables that are set aside


class Sorted(NamedTuple):
    """Entries, oldest first."""

    log: list[str]
    aside: list[str]  # of the tables that are set aside


def new_run() -> str:
    return f"{getrandbits(24):06x}"


def last_time(play: Play) -> int:
    """When the table was last played on, or 0."""
    return Mark.read(play.runs[-1]).time if play.runs else 0


def extended(runs: tuple[str, ...], mark: Mark) -> tuple[str, ...]:
    """A table's runs after the command with this mark."""
    if not mark.run:
        return runs
    goes_on = runs and Mark.read(runs[-1]).run == mark.run
    return (*(runs[:-1] if goes_on else runs), str(mark))[-RUNS_KEPT:]


def sort_entries(
    campaign: Campaign, shown: Sequence[str], aside: Sequence[str], *, swapped: bool = False
) -> Sorted:
    """Give each entry to the table that it belongs to. Those of no table are left out.

    Of two entries with one time, the earlier in `shown` stays first. An entry that is older
    than the runs that a table remembers stays where it is, unless that table is just `swapped` in.
    """
    ends = _ends(campaign.play)
    others = [_ends(each.play) for each in campaign.set_aside]
    last_runs = {[*other][-1] for other in others if other}
    forgotten = _forgotten_before(ends)
    forgotten_by_others = max(map(_forgotten_before, others), default=0)
    entries = [*shown, *aside]
    marks = list(map(mark_of, entries))
    times = [mark.time for mark in marks]
    for at, latest in enumerate(accumulate(times[: len(shown)], max)):
        if entries[at] == "lost":
            times[at] = latest
    found = Sorted([], [])
    for at in sorted(range(len(entries)), key=times.__getitem__):
        time, run = marks[at]
        of_another = any(time <= other.get(run, -1) for other in others)
        may_be_ours = run not in last_runs if at < len(shown) else swapped and not of_another
        if not run or (time <= ends[run] if run in ends else time < forgotten and may_be_ours):
            found.log.append(entries[at])
        elif of_another or time < forgotten_by_others:
            found.aside.append(entries[at])
    return found._replace(aside=found.aside[-MAX_ASIDE:])


def _ends(play: Play) -> dict[str, int]:
    return {mark.run: mark.time for mark in map(Mark.read, play.runs)}


def _forgotten_before(ends: dict[str, int]) -> int:
    """The time before which a table no longer lists its runs, or 0 if it lists them all."""
    return min(ends.values()) if len(ends) >= RUNS_KEPT else 0


def combine(
    ours: Sequence[str],
    aside: Sequence[str],
    theirs: Sequence[str],
    *,
    is_cut: bool,
    same_table: bool,
) -> list[str]:
    """Our log with the entries of theirs that it lacks, for `sort_entries`.

    A log that `is_cut` has dropped its oldest entries, and does not take them back. Format 2's
    entries have no mark, so theirs count only if their table is the `same_table` as is in play.
    """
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


def tells_of(entry: str, news: str) -> bool:
    """Whether an entry records this news of the campaign, such as "merged"."""
    events = read_entry(entry) if f'"{news}"' in entry else ()  # few are worth reading
    return any((event.kind, event.outcome) == ("campaign", news) for event in events)
