"""The last result, for screens that do not show the turn order."""

from rip_web.app.registry import Context
from rip_web.app.session import Session
from rip_web.ui.log import log

ATTACKS = {"attack", "hit", "power"}
NEWS = {"aid", "care", "test", "harm", "affliction", "healing", "death", "clock"}


def last_result(session: Session) -> Context:
    """The last result if it is of care, a test, harm or time. In a fight, attacks are left out."""
    result = log.last_result(session)
    kinds = {event.kind for event in result["events"]}
    rolled = any(event.rolls for event in result["events"])
    is_news = (rolled or kinds & NEWS) and (session.between_fights or not kinds & ATTACKS)
    return result if is_news else result | {"events": ()}
