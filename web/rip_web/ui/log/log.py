"""Log entries as HTML, and the last result."""

from rip_core.rules.events import Event
from rip_web.app.regions import Region, cached_region, joined
from rip_web.app.registry import Context
from rip_web.app.session import Session

PAGE = 25
RECENT = 10
ATTACKS = {"attack", "hit", "power"}
NEWS = {"aid", "care", "test", "harm", "affliction", "healing", "death", "clock", "thing", "trap"}


def _entry(name: str, number: int, events: tuple[Event, ...]) -> Region:
    id_ = f"{name}-{number}"
    return cached_region(id_, "ui/log/entry.html", id=id_, number=number, events=events)


def entries(session: Session, count: int, skip: int = 0, name: str = "entry") -> Region:
    """Log entries, newest first. Their ids start with `name`, so each screen gives its own."""
    newest = session.game.log_length - skip
    page = session.game.log(count, skip)
    return joined(_entry(name, newest - at, events) for at, events in enumerate(page))


def last_result(session: Session) -> Context:
    """The arguments of the `result` macro in events.html."""
    game = session.game
    rolled = any(event.rolls for event in game.last_events)
    return {"events": game.last_events, "changeable": rolled or game.last_command is not None}


def last_news(session: Session) -> Context:
    """The last result if it is of care, a test, harm, time or a thing, but no fight's attack."""
    result = last_result(session)
    kinds = {event.kind for event in result["events"]}
    rolled = any(event.rolls for event in result["events"])
    no_fight = session.in_campaign and not session.campaign.in_fight
    is_news = (rolled or kinds & NEWS) and (no_fight or not kinds & ATTACKS)
    return result if is_news else result | {"events": ()}
