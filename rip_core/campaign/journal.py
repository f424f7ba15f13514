"""The journal's facts in words, and searching the log."""

from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from rip_core.campaign.happenings import Happening, HappeningKind, grouped
from rip_core.campaign.records import BETWEEN_FIGHTS, REST, JournalEntry
from rip_core.fight.state.numbering import split_number
from rip_core.messages.phrases import with_and
from rip_core.rules import HOUR
from rip_core.rules.events import Event
from rip_core.rules.name_counts import in_plural
from rip_core.rules.names import matches, reading_order
from rip_core.rules.wording import as_common_noun, moment, plural, rounded_span
from rip_core.views.names import UNNAMED_FIGHT, UNNAMED_SCENE

# Lines of the journal, by the kind of happening. `what` lists the harm, or the things.
_LINES = {
    "met": "Met: {who}.",
    "joined": "{who} joined the party.",
    "hurt": "{who} {was} hurt: {what}.",
    "afflicted": "{who} suffered from {what}.",
    "fell": "{who} went down.",
    "beaten": "Beaten: {who}.",
    "fled": "{who} fled.",
    "surrendered": "{who} surrendered.",
    "unbeaten": "Left standing: {who}.",
    "survived": "{who} barely survived.",
    "died": "{who} died.",
    "revived": "{who} came back to life.",
    "gained": "{who} gained: {what}.",
    "mended": "{who} healed: {what}.",
    "recovered": "{who} recovered.",
    "earned": "{who} earned {what}.",
    "advanced": "{who} advanced to {what}.",
    "learnt": "{who} learnt {what}.",
    "retired": "{who} left the party.",
    "captured": "Taken prisoner: {who}.",
    "came along": "{who} came along.",
}
# Format 2 could list both a death and a revival, which keep their own order.
_RANK = {kind: at for at, kind in enumerate(get_args(HappeningKind))}
_RANK["revived"] = _RANK["died"]
_OF_FOES = ("met", "beaten", "unbeaten", "captured")  # each lists them all in one line


def title(entry: JournalEntry, *, secrets: bool = True) -> str:
    """An entry's name. Without `secrets`, a scene has its name only if players know it."""
    if entry.is_scene:
        unnamed = UNNAMED_FIGHT if entry.kind == "fight" else UNNAMED_SCENE
        return entry.name if secrets or entry.name_shown or entry.name_revealed else unnamed
    return BETWEEN_FIGHTS if entry.name == REST and entry.seconds < HOUR else entry.name


def when(entry: JournalEntry) -> list[str]:
    """The entry's start, and its length if it has one."""
    start = moment(max(0, entry.start))  # format 2 could date an entry before day 1
    if entry.kind == "fight":
        return [start, plural(entry.rounds, "round")]
    return [start, rounded_span(entry.seconds)] if entry.seconds else [start]


def heading(entry: JournalEntry, *, secrets: bool = True) -> str:
    """An entry's title, with its start and its length."""
    return f"{title(entry, secrets=secrets)} ({', '.join(when(entry))})"


def told(entry: JournalEntry, *, secrets: bool = True) -> list[str]:
    """An entry as sentences: who was hurt how, who fell, and what healed.

    Without `secrets` it is for reading aloud, and also says which foes were left standing.
    """
    if secrets:
        happenings = grouped(
            h._replace(secret=False) for h in entry.happenings if h.kind != "unbeaten"
        )
    else:
        happenings = in_sight(entry)
    lines: defaultdict[tuple[str, object], list[Happening]] = defaultdict(list)
    for each in happenings:
        about = None if each.kind in _OF_FOES else each.who or each.name
        lines[each.kind, about].append(each)
    # The recap is read aloud, so there it names together all of whom the same is said.
    subjects: defaultdict[tuple[str, str, object], list[Happening]] = defaultdict(list)
    for key in sorted(lines, key=lambda key: _RANK[key[0]]):
        alike = lines[key]
        subjects[*_template_for(alike), secrets and key] += (
            alike if key[0] in _OF_FOES else alike[-1:]
        )
    return [_sentence(line, what, about) for (line, what, _), about in subjects.items()]


def in_sight(entry: JournalEntry) -> tuple[Happening, ...]:
    """The happenings that the players know of, with the names that they know."""
    seen = (h for h in entry.happenings if not h.secret)
    named = (h._replace(name=h.known_as or split_number(h.name)[0]) for h in seen)
    return grouped(named, least=2)  # since two numbers could have a gap between them


def _template_for(alike: list[Happening]) -> tuple[str, str]:
    """The sentence template for happenings of one kind, and the harm or things to list in it."""
    kind = alike[0].kind
    if kind == "hurt" and not any(h.place for h in alike):  # "crippled" needs a place
        is_slight = all(h.severity == "damaged" for h in alike)
        return "{who} {was} hurt." if is_slight else "{who} {was} badly hurt.", ""
    harms = (h.gain or h.affliction or f"{h.severity} {h.place}".strip() for h in alike)
    return _LINES[kind], ", ".join(dict.fromkeys(harms))


def _sentence(line: str, what: str, subjects: list[Happening]) -> str:
    if subjects[0].kind in _OF_FOES:
        foes = sorted(subjects, key=lambda each: reading_order(each.name))
        return line.format(who=", ".join(dict.fromkeys(map(name_of, foes))))
    who = with_and(map(name_of, subjects))
    return line.format(who=who, was="were" if len(subjects) > 1 else "was", what=what)


def name_of(happening: Happening) -> str:
    """Whom it is about, such as "Ada" or "3 orcs"."""
    if happening.number == 1:
        return happening.name
    return f"{happening.number:,} {as_common_noun(in_plural(happening.name))}"


def is_sought(events: Iterable[Event], search: str = "", who: int = 0) -> bool:
    """Whether a log entry has an event that matches the search and is about this creature."""
    return any(
        (not who or who in event.who) and matches(search, f"{event.text} {event.aside}")
        for event in events
    )
