"""The dialog that rearranges the turn order. A closed mob moves as one."""

from itertools import groupby

from rip_core.fight.commands import Reorder, ReorderTogether
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.ui.closed_mobs import closed_by_member
from rip_web.ui.looks import looks


def _items(session: Session) -> list[tuple[str, tuple[int, ...]]]:
    """The turn order as (name, ids), with adjacent members of a closed mob joined into one item."""
    closed = closed_by_member(session)
    items = []
    for _, run in groupby(session.encounter.creatures, lambda c: closed.get(c.id) or c.id):
        first, *others = run
        name = closed[first.id].title if others else first.name
        items.append((name, (first.id, *(other.id for other in others))))
    return items


@dialog
def order_dialog(session: Session) -> View:
    context = {"items": _items(session), "looks": looks(session.encounter.creatures)}
    return View("Change the order", "screens/fight/reorder.html", context)


@action
def move_in_order(session: Session, who: int, position: int) -> None:
    """Move the item that holds `who` to a position among the items, counted from 0."""
    items = [ids for _, ids in _items(session)]
    movers = next((ids for ids in items if who in ids), (who,))
    others = [ids for ids in items if who not in ids]
    at = sum(map(len, others[: max(0, position)]))
    play.start(session, ReorderTogether(movers, at) if len(movers) > 1 else Reorder(who, at))
    session.long_work.afterwards(lambda: session.show(session.route.dialog or "order"))
