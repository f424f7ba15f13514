"""Log entries as HTML, and the last result."""

from functools import lru_cache

from markupsafe import Markup

from rip_core.rules.events import Event
from rip_web.app.registry import Context
from rip_web.app.session import Session
from rip_web.app.templating import render

PAGE = 25


RECENT = 10


@lru_cache(maxsize=2 * PAGE)
def _entry(number: int, events: tuple[Event, ...]) -> Markup:
    return render("ui/log/entry.html", {"number": number, "events": events})


def entries(session: Session, count: int, skip: int = 0) -> Markup:
    """Entries, newest first. Each is numbered from the start, so it is drawn only once."""
    newest = session.game.log_length - skip
    page = session.game.log(count, skip)
    return Markup("".join(_entry(newest - at, events) for at, events in enumerate(page)))


def last_result(session: Session) -> Context:
    game = session.game
    rolled = any(event.rolls for event in game.last_events)
    return {"events": game.last_events, "changeable": rolled or game.last_command is not None}
