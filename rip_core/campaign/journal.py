"""The journal in words, the recap for the players, and searching the log."""

from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from rip_core.campaign.happenings import Happening, HappeningKind, grouped
from rip_core.campaign.records import BETWEEN_FIGHTS, REST, Campaign, JournalEntry
from rip_core.fight.numbering import split_number
from rip_core.messages import campaign as words
from rip_core.rules import HOUR
from rip_core.rules.events import Event
from rip_core.rules.name_counts import in_plural
from rip_core.rules.names import matches, reading_order
from rip_core.rules.wording import as_common_noun, moment, plural, span
from rip_core.views.names import UNNAMED_FIGHT

# Format 2 could list both a death and a revival, which keep their own order.
_RANK = {kind: at for at, kind in enumerate(get_args(HappeningKind))}
_RANK["revived"] = _RANK["died"]


def title(entry: JournalEntry, *, secrets: bool = True) -> str:
    if entry.kind == "fight":
        return entry.name if secrets or entry.name_shown or entry.name_revealed else UNNAMED_FIGHT
    return BETWEEN_FIGHTS if entry.name == REST and entry.seconds < HOUR else entry.name


def when(entry: JournalEntry) -> list[str]:
    """The entry's start, and its length if it has one."""
    start = moment(max(0, entry.start))  # format 2 could date an entry before day 1
    if entry.kind == "fight":
        return [start, plural(entry.rounds, "round")]
    return [start, span(entry.seconds)] if entry.seconds else [start]


def heading(entry: JournalEntry, *, secrets: bool = True) -> str:
    return f"{title(entry, secrets=secrets)} ({', '.join(when(entry))})"


def told(entry: JournalEntry, *, secrets: bool = True) -> list[str]:
    """An entry as sentences: who was hurt how, who fell, and what healed."""
    if secrets:
        happenings = grouped(h._replace(secret=False) for h in entry.happenings)
    else:  # even a pair is counted, since two numbers could have a gap between them
        happenings = grouped((_for_players(h) for h in entry.happenings if not h.secret), least=2)
    lines: defaultdict[tuple[str, object], list[Happening]] = defaultdict(list)
    for each in happenings:
        about = None if each.kind == "beaten" else each.who or each.name  # foes share one line
        lines[each.kind, about].append(each)
    return [_sentence(lines[key]) for key in sorted(lines, key=lambda key: _RANK[key[0]])]


def _for_players(happening: Happening) -> Happening:
    return happening._replace(name=happening.known_as or split_number(happening.name)[0])


def _sentence(alike: list[Happening]) -> str:
    kind = alike[0].kind
    who = _who(alike[-1])
    if kind == "beaten":
        who = _listed(map(_who, sorted(alike, key=lambda each: reading_order(each.name))))
    what = _listed(h.affliction or f"{h.severity} {h.place}".strip() for h in alike)
    line = words.JOURNAL[kind]
    if kind == "hurt" and not any(h.place for h in alike):  # "crippled" needs a place
        line = words.HURT if all(h.severity == "damaged" for h in alike) else words.BADLY_HURT
    return line.format(who=who, what=what)


def _who(happening: Happening) -> str:
    if happening.number == 1:
        return happening.name
    return f"{happening.number:,} {as_common_noun(in_plural(happening.name))}"


def recap(campaign: Campaign, since: str = "") -> str:
    """“Last time…”, for the players: from an entry on, or else from the last fight.

    It holds no hidden creature, affliction, soul, cause of death, note or secret name of a fight.
    """
    entries, parts = campaign.entries, []
    starts = [at for at, e in enumerate(entries) if (e.id == since if since else e.kind == "fight")]
    for entry in entries[max(starts, default=0) :]:
        lines = told(entry, secrets=False)
        # A heading with nothing under it would show that something is kept back.
        if lines or entry.kind == "fight" or entry.seconds >= HOUR:
            parts.append("\n".join((heading(entry, secrets=False), *lines)))
    now = words.NOW.format(moment=moment(campaign.table.now))
    opening = words.LAST_TIME.format(name=campaign.name)
    return "\n\n".join((opening, *(parts or [words.NOTHING_YET]), now))


def is_sought(events: Iterable[Event], search: str = "", who: int = 0) -> bool:
    """Whether a log entry has an event with all these words, about this creature."""
    return any(
        (not who or who in event.who) and matches(search, f"{event.text} {event.aside}")
        for event in events
    )


def _listed(items: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(items))
