"""The dialog that rearranges the turn order. A closed mob moves as one."""

from itertools import groupby
from typing import NamedTuple

from rip_core.fight.commands import Reorder, ReorderTogether
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.ui.closed_mobs import closed_by_member
from rip_web.ui.looks import looks


class Entry(NamedTuple):
    name: str
    who: tuple[int, ...]


def _entries(session: Session) -> list[Entry]:
    """One for each creature, or for the members of a closed mob who stand together."""
    closed = closed_by_member(session)
    entries = []
    for _, run in groupby(session.encounter.creatures, lambda c: closed.get(c.id) or c.id):
        first, *others = run
        name = closed[first.id].title if others else first.name
        entries.append(Entry(name, (first.id, *(other.id for other in others))))
    return entries


@dialog
def order_dialog(session: Session) -> View:
    context = {"entries": _entries(session), "looks": looks(session.encounter.creatures)}
    return View("Change the order", "screens/fight/reorder.html", context)


@action
def move_entry(session: Session, who: int, position: int) -> None:
    """Move a creature's entry to a position among the entries, counted from 0."""
    entries = _entries(session)
    movers = next((entry.who for entry in entries if who in entry.who), (who,))
    others = [entry for entry in entries if who not in entry.who]
    at = sum(len(entry.who) for entry in others[: max(0, position)])
    play.start(session, ReorderTogether(movers, at) if len(movers) > 1 else Reorder(who, at))
    session.long_work.afterwards(lambda: session.show(session.route.dialog or "order"))
