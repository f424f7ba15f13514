"""Describes what a merge would do, for its preview."""

from typing import Any, NamedTuple

from rip_core.campaign import Campaign, Conflict, JournalEntry, Scene, heading
from rip_core.campaign.commands import subject
from rip_core.campaign.house_rules import RULE, is_gained_anyway, is_rule, value_in
from rip_core.campaign.parts import (
    FORMAT,
    NAME,
    OTHER_VERSIONS,
    PLAY,
    REMOVED,
    SCENES,
    SET_ASIDE,
    Line,
    Note,
    Point,
    Revealed,
)
from rip_core.campaign.records import Play, Written
from rip_core.rules import Rules
from rip_core.rules.wording import moment, plural
from rip_web.damage_views.view import joined
from rip_web.screens.sharing.differences import differences, excerpt, stage
from rip_web.storage.incoming import LIBRARY, Choices, Difference
from rip_web.ui.library.cards import card_of

LISTED = 30
NAMED = 6


class Described(NamedTuple):
    icon: str
    name: str
    note: str


class Clash(NamedTuple):
    """A conflict, with both versions in words."""

    part: str
    name: str
    ours: str
    theirs: str
    takes_theirs: bool
    other_goes: str  # what becomes of the version that is not chosen
    further: int = 0  # 1 if ours was played further, and -1 if theirs was


class Offer(NamedTuple):
    """A scene that was deleted here, and that the other copy still has."""

    part: str
    what: Described
    taken: bool


class Section(NamedTuple):
    """The preview of one campaign, or of the library."""

    of: str
    title: str
    is_new: bool
    clashes: list[Clash]
    changes: list[tuple[Described, str]]  # each with "New", "Changed" or "Removed"
    more: int
    offers: list[Offer]


def _some(names: list[str]) -> str:
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED} more" if names[NAMED:] else "")


def table_in_words(play: Play) -> str:
    table, heroes = play.table, []
    for hero in filter(play.is_hero, table.creatures):
        status = table.status(hero.id)
        state = "hurt" * status.hurt if status.able else status.state
        heroes.append(f"{hero.name} ({state})" if state else hero.name)
    return joined(
        stage(table) if play.entry.kind == "fight" else table.name,
        moment(table.now),
        _some(heroes) or "No party",
        plural(table.herbs, "herb"),
        excerpt(play.entry.notes),
    )


def _described(part: Any, rules: Rules) -> Described:
    match part:
        case str():
            return Described("pencil", "The campaign’s name", part)
        case Line():
            return Described("users", "Where the game stands", table_in_words(part.play))
        case Scene():
            foes = _some([creature.name for creature in part.foes.creatures]) or "No foes"
            return Described("swords", part.name, joined(foes, excerpt(part.notes)))
        case JournalEntry():
            return Described("feather", heading(part), "In the journal")
        case Note():
            return Described("feather", f"A note of {moment(max(0, part.at))}", excerpt(part.text))
        case Revealed():
            return Described("feather", part.name, "Its name in the recap")
        case Point():
            return Described("sparkles", part.hero, "A point earned")
        case Written(sheet=None):
            return Described("book-open", subject(part), "A house rule")
        case Written():
            return Described("users", subject(part), "A hero’s sheet")
    return Described("library", part.name, card_of(part, rules).figures)


def _clash(
    conflict: Conflict[Any], difference: Difference, choices: Choices, rules: Rules
) -> Clash:
    part, ours, theirs = conflict
    own, other = differences(ours, theirs)
    takes_theirs, further = (difference.of, part) in choices, 0
    other_goes = "The other is kept too, and marked as the other version."
    if isinstance(ours, Line):
        takes_theirs = difference.after[PLAY].fingerprint == theirs.fingerprint
        further = (ours.progress > theirs.progress) - (theirs.progress > ours.progress)
        other_goes = (
            "The other is set aside with its journal and log, and you can go back to it from "
            "Share. Sheets, rules and notes are kept from both."
        )
    elif isinstance(ours, Written):
        other_goes = "The other is set aside. You can go back to it from Share."
    elif isinstance(ours, Note | str):
        other_goes = "The other is kept as a note in the journal."
    return Clash(part, _described(ours, rules).name, own, other, takes_theirs, other_goes, further)


def _change(key: str, was: Any, now: Any, rules: Rules) -> tuple[Described, str]:
    what = _described(now or was, rules)
    if key.startswith(RULE) and not was and value_in(rules.usual, key) is not None:
        was = now._replace(rules=rules.usual)
    if key.startswith(RULE) and now and value_in(now.rules, key) is None:
        now = None
    if was and now and isinstance(now, Written):
        what = what._replace(note=joined(*differences(was, now)[1].splitlines()))
        if now.sheet and now.sheet.name != was.sheet.name:
            what = what._replace(name=was.sheet.name)
    if key.startswith((SET_ASIDE, OTHER_VERSIONS)):
        name = "A table" if isinstance(now or was, Line) else what.name
        what = what._replace(icon="hourglass", name=f"{name}, set aside")
    return what, "New" if not was else "Changed" if now else "Removed"


def _differ(was: Any, now: Any) -> bool:
    """Whether two states of a part count as different. Fingerprints are slow, so they go last."""
    if not (was and now) or was == now:
        return bool(was != now)
    if isinstance(was, Scene) and was.number != now.number:
        return True
    return bool(getattr(was, "fingerprint", was) != getattr(now, "fingerprint", now))


def _journal(parts: dict[str, Any]) -> dict[str, JournalEntry]:
    return {entry.id: entry for entry in parts[PLAY].journal} if PLAY in parts else {}


def section(
    difference: Difference, sent: Campaign | None, choices: Choices, rules: Rules
) -> Section:
    """Describe a difference. `sent` is the campaign that has come, or None for the library."""
    of, before, after, conflicts, log_entries = difference
    clashes = [_clash(conflict, difference, choices, rules) for conflict in conflicts]
    clashes.sort(key=lambda clash: clash.part != PLAY)
    offers = [
        Offer(part, _described(fight, rules), (of, part) in choices)
        for fight in (sent.fights if sent else ())
        if (part := SCENES + fight.id) not in before
        and (part not in after or (of, part) in choices)
    ]
    told = {conflict.part for conflict in conflicts} | {offer.part for offer in offers}
    told |= {key for key in after | before if key.startswith(REMOVED)}
    # What a card above sets aside needs no row of its own.
    versions = [v for c in conflicts for v in (c.ours, c.theirs) if isinstance(v, Line | Written)]
    told |= {kind + v.fingerprint for v in versions for kind in (SET_ASIDE, OTHER_VERSIONS)}
    told |= {k for k in after.keys() - before.keys() if is_rule(k) and is_gained_anyway(after[k])}
    if sent:
        told |= {FORMAT} if before else {FORMAT, NAME}
        before, after = before | _journal(before), after | _journal(after)
    changed = [k for k in after | before if k not in told and _differ(before.get(k), after.get(k))]
    changes = [_change(key, before.get(key), after.get(key), rules) for key in changed[:LISTED]]
    if log_entries:
        count = plural(log_entries, "entry", "entries")
        changes.append((Described("scroll-text", "The log", count), "New"))
    title, is_new = "Library" if of == LIBRARY else after[NAME], of != LIBRARY and not before
    return Section(of, title, is_new, clashes, changes, len(changed[LISTED:]), offers)
