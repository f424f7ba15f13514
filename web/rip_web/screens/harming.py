"""Harm with no attacker, and afflictions, for one creature or several."""

from rip_core.damage.capacity.body import PARTS, part_name
from rip_core.damage.wounds.afflictions import growth_hours
from rip_core.fight.commands import Afflict, Harm
from rip_core.rules.terms import PLACES, ModelId
from rip_web.forms import Form, plain
from rip_web.registry import View, action, sheet
from rip_web.routes import Params
from rip_web.screens.common import named, run_form, sheet_form
from rip_web.session import Session

# The figures of a blow that each model reads.
BLOW_FIELDS: dict[ModelId, dict[str, str]] = {
    "rip": {"kind": "Kind", "damage": "Damage", "penetration": "Penetration"},
    "basic": {"step": "Step", "dice": "Or its own dice"},
    "standard": {"type": "Type", "step": "Step", "dice": "Or its own dice"},
    "progressive": {"step": "Step", "dice": "Or its own dice"},
}


def _chosen(params: Params) -> tuple[int, ...]:
    return (params.number("who"),) if params["who"] else ()


@sheet("harm")
def harm(session: Session, params: Params) -> View:
    encounter = session.encounter
    hazards = encounter.rules.hazards
    form = session.form(
        sheet_form(session), Harm(_chosen(params), hazards[0].blow, hazards[0].name)
    )
    places: list[tuple[str, str]] | None = {
        "rip": [(str(place), place.capitalize()) for place in PLACES],
        "progressive": [(str(place), part_name(place).capitalize()) for place in PARTS],
    }.get(encounter.model)
    context = {
        "form": form,
        "victims": named(session.encounter.creatures),
        "hazards": hazards,
        "figures": BLOW_FIELDS[encounter.model],
        "places": places and [("", "Roll or tap"), *places],
        "afflictions": encounter.model == "rip",
        "who": params["who"],
    }
    return View("Harm", "sheets/harm.html", context)


@action("pick-hazard")
def pick_hazard(session: Session, params: Params) -> None:
    form, hazard = session.submitted, session.rules.hazards[params.number("at")]
    form["source"], form["blow"] = hazard.name, plain(hazard.blow)


@action("pick-side")
def pick_side(session: Session, params: Params) -> None:
    """Tick a whole side in a list of targets."""
    creatures = session.encounter.creatures
    session.submitted["targets"] = [
        c.id for c in creatures if c.sheet.side == params["side"] and not c.fled
    ]


@action("deal")
def deal(session: Session, _: Params) -> None:
    form: Form[Harm | Afflict] = session.submitted
    if not form["targets"]:
        raise form.refuse("targets", "Tick at least one creature.")
    run_form(session, form.read())


@sheet("afflict")
def afflict(session: Session, params: Params) -> View:
    record = Afflict(_chosen(params), "poison", 3, hours=growth_hours(session.rules, "poison"))
    form = session.form(sheet_form(session), record)
    return View(
        "Poison, disease or famine",
        "sheets/afflict.html",
        {"form": form, "victims": named(session.encounter.creatures)},
    )


@action("pick-affliction")
def pick_affliction(session: Session, _: Params) -> None:
    form = session.submitted
    form["hours"] = growth_hours(session.rules, form["kind"])
