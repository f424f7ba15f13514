"""Ending an evening with its points, and the recap for the players."""

from rip_core.campaign import evening_recap, recap
from rip_core.campaign.commands import EndEvening
from rip_core.fight.commands import Show
from rip_core.rules.terms import MAX_SHOWN
from rip_web.app.navigation import show
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.forms.dialogs import named, run_form
from rip_web.forms.form import Form
from rip_web.rolls import play
from rip_web.ui.heroes.points import the_heroes


@dialog
def evening_dialog(session: Session) -> View:
    heroes = [hero for hero in the_heroes(session) if not hero.death]
    record = EndEvening(session.rules.evening_points, tuple(hero.id for hero in heroes))
    context = {
        "form": session.dialog_form(record),
        "points": [(n, str(n)) for n in sorted({*range(6), session.rules.evening_points})],
        "heroes": named(heroes),
        "text": evening_recap(session.campaign),
    }
    return View("End the evening", "screens/campaign/evening.html", context, session.campaign.name)


@action
def end_evening(session: Session) -> None:
    form: Form[EndEvening] = session.forms.submitted
    command = form.read()
    run_form(session, command if command.who else command._replace(points=0))
    session.long_work.afterwards(lambda: show(session, "recap", ended="1"))


def _recap(session: Session, since: str) -> str:
    return recap(session.campaign, since)[-MAX_SHOWN:]


@dialog
def recap_dialog(session: Session, since: str = "", *, ended: bool = False) -> View:
    """The recap or, once the evening has `ended`, the one that the players were sent."""
    text, shown = _recap(session, since), session.table.shown
    context = {
        "text": shown if ended and shown else text,
        "since": since,
        "is_shown": shown == text.strip(),
        "ended": ended,
    }
    if ended:
        note = "The players’ phones and TV show this"
        return View("The evening is over", "screens/campaign/recap.html", context, note)
    return View("Last time…", "screens/campaign/recap.html", context, "With no secret in it")


@action
def show_recap(session: Session, since: str = "") -> None:
    opened = session.route.dialog
    play.start(session, Show(_recap(session, since)))
    session.long_work.afterwards(lambda: session.show(opened))
