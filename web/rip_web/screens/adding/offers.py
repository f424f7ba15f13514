"""The creatures to pick from in the Add dialog: the library's, then the bestiary's."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.analysis.threat import Threat
from rip_core.fight.foes import is_old_starter
from rip_core.rules import Sheet
from rip_core.rules.names import matches, name_key
from rip_core.rules.terms import ModelId
from rip_core.saves.library import ItemsById
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.ui.library.filters import Filters, foes_found
from rip_web.ui.looks import look_of

SHOWN = 12


class Offer(NamedTuple):
    name: str
    emblem: str
    threat: Threat | None = None
    entry: str = ""  # its id, if it is from the library
    fights: str = ""


def _found(entries: ItemsById, filters: Filters, model: ModelId, fantasy: bool) -> list[Offer]:
    own = {e: s for e, s in entries.items() if isinstance(s, Sheet) and not is_old_starter(s)}
    taken = {name_key(sheet.name) for sheet in own.values()}  # these hide the bestiary's
    found = {
        name_key(foe.name): (foe, threat) for foe, threat in foes_found(filters, model, fantasy)
    }
    by_name = not (filters.kind or filters.threat)
    return [
        Offer(sheet.name, look_of(sheet).emblem, entry=entry)
        for entry, sheet in own.items()
        if name_key(sheet.name) in found or (by_name and matches(filters.search, sheet.name))
    ] + [
        Offer(foe.name, foe.emblem, threat, fights=foe.fights)
        for name, (foe, threat) in found.items()
        if name not in taken
    ]


def offers(session: Session, filters: Filters) -> tuple[int, Markup]:
    """The number of matching creatures, and the HTML of the first few."""
    given = session.repository.entries(), filters, session.encounter.model, session.rules.fantasy

    def draw() -> tuple[int, Markup]:
        found = _found(*given)
        context = {"offers": found[:SHOWN], "more": len(found[SHOWN:])}
        return len(found), render("screens/adding/offers.html", context)

    return session.cache.get("offers", given, draw)
