"""The Ready heroes dialog: pick one, type a name, and go on to the next."""

from typing import NamedTuple

from rip_core.fight.commands import AddCreatures
from rip_core.heroes import ready_hero
from rip_core.rules.terms import Label
from rip_web.app import navigation
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import Form
from rip_web.ui.heroes.ready import calling_tiles, summary


class NewHero(NamedTuple):
    name: Label = ""


@dialog
def ready_dialog(session: Session, calling: str = "") -> View:
    party = [c.name for c in session.encounter.creatures if c.sheet.side == "party"]
    context = {
        # One form for every calling, so that picking another keeps the name.
        "form": session.forms.open(f"{session.route.game} ready", NewHero(), in_dialog=True),
        "tiles": calling_tiles(calling),
        "calling": calling,
        "summary": summary(ready_hero(calling, session.rules), session.rules) if calling else "",
    }
    subtitle = f"So far: {', '.join(party)}" if party else "Pick one, and type a name."
    return View("Ready heroes", "screens/heroes/ready.html", context, subtitle)


@action
def add_ready(session: Session, calling: str = "") -> None:
    form: Form[NewHero] = session.forms.submitted
    if not calling:
        raise form.refuse("name", "Pick a ready hero first.")
    sheet = ready_hero(calling, session.rules)._replace(name=form.read().name or calling)
    run_form(session, AddCreatures(sheet, as_given=True))
    session.long_work.afterwards(lambda: session.show("ready"))


@action
def change_ready(session: Session, calling: str) -> None:
    """Open the hero's own form, filled in from a ready hero."""
    form: Form[NewHero] = session.forms.submitted
    navigation.show(session, "add-sheet", calling=calling, name=form.read().name)
    session.forms.forget(form.name)
