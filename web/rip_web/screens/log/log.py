"""The log screen, and the Why dialog that explains a result."""

from rip_web.app.registry import View, dialog, do, screen
from rip_web.app.session import Session
from rip_web.screens.log.changing import change_dialog
from rip_web.screens.log.revising import revise_dialog
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.log.log import PAGE, entries, last_result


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
    """Explain a log entry, by default the last. Victim `opened` has each attack listed."""
    game = session.game
    skip = game.log_length - entry if entry else 0
    events = next(iter(game.log(1, skip)), ()) if 0 <= skip < game.log_length else ()
    change = do(revise_dialog, entry) if any(event.rolls for event in events) else None
    context = {
        "events": events,
        "entry": entry,
        "opened": opened,
        "looks": looks_of(session),
        "change": do(change_dialog) if not skip and last_result(session)["changeable"] else change,
    }
    return View("Why", "screens/log/why.html", context)
