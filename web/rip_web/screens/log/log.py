"""The log, and the "why" of each result."""

from functools import lru_cache

from markupsafe import Markup

from rip_core.rules.events import Event
from rip_web.app.registry import Context, View, dialog, do, screen
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.screens.fight import rows
from rip_web.screens.log.revising import revise_dialog
from rip_web.screens.rolling.rolling import change_dialog

PAGE = 25
RECENT = 10


@lru_cache(maxsize=2 * PAGE)
def _entry(number: int, events: tuple[Event, ...]) -> Markup:
    return render("screens/log/entry.html", {"number": number, "events": events})


def entries(session: Session, count: int, skip: int = 0) -> Markup:
    """Entries, newest first. Each is numbered from the start, so it is drawn only once."""
    newest = session.game.log_length - skip
    page = session.game.log(count, skip)
    return Markup("".join(_entry(newest - at, events) for at, events in enumerate(page)))


def last_result(session: Session) -> Context:
    game = session.game
    rolled = any(event.rolls for event in game.last_events)
    return {"events": game.last_events, "changeable": rolled or game.last_command is not None}


@screen("log")
def log_screen(session: Session, topic: int = 0) -> View:
    length = session.game.log_length
    last = max(0, length - 1) // PAGE
    page = min(last, max(0, topic))
    context = {"entries": entries(session, PAGE, page * PAGE), "page": page, "last": last}
    context["is_cut"] = session.game.log_is_cut
    return View("Log", "screens/log/log.html", context, session.encounter.name)


@dialog
def why_dialog(session: Session, entry: int = 0, opened: int = 0) -> View:
    """`opened` is the victim whose attacks are shown one by one."""
    game = session.game
    skip = game.log_length - entry if entry else 0
    events = next(iter(game.log(1, skip)), ()) if 0 <= skip < game.log_length else ()
    change = do(revise_dialog, entry) if any(event.rolls for event in events) else None
    context = {
        "events": events,
        "entry": entry,
        "opened": opened,
        "looks": rows.looks_of(session),
        "change": do(change_dialog) if not skip and last_result(session)["changeable"] else change,
    }
    return View("Why", "screens/log/why.html", context)
