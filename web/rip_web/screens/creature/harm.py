"""Harm with no attacker, for one creature or several."""

from rip_core.fight.commands import Harm
from rip_core.rules.terms import Side
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import named
from rip_web.forms.form import plain
from rip_web.ui.picking.picking import sides, split_ids, ticked


@dialog
def harm_dialog(session: Session, who: int = 0, among: str = "") -> View:
    encounter = session.encounter
    hazards = encounter.rules.hazards
    form = session.dialog_form(
        Harm((who,) if who else split_ids(among), hazards[0].blow, hazards[0].name)
    )
    view = VIEWS[encounter.model]
    sheets = [encounter.creature(who).sheet for who in ticked(encounter, form)]
    bodies = map(view.places, sheets or [creature.sheet for creature in encounter.creatures])
    places = list({place: name.capitalize() for b in bodies for place, name in b.items()}.items())
    context = {
        "form": form,
        "victims": named(session.encounter.creatures),
        "hazards": [(at, one) for at, one in enumerate(hazards) if encounter.rules.offers(one)],
        "figures": view.fields.blow,
        "places": places and [("", "Roll or tap"), *places],
        "other_harm": view.other_harm(who),
    }
    return View("Harm", "screens/creature/harm.html", context)


@action
def pick_hazard(session: Session, at: int = 0) -> None:
    form, hazard = session.forms.submitted, session.rules.hazards[at]
    form["source"], form["blow"] = hazard.name, plain(hazard.blow)


@action
def pick_side(session: Session, side: Side) -> None:
    """Tick a whole side in a list of targets."""
    session.forms.submitted["targets"] = sides(session.encounter).get(side, [])
