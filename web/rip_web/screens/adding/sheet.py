"""Adding one kind of creature through the full form."""

from rip_core.dice import Notation
from rip_core.dice.digits import whole_number
from rip_core.fight import bestiary
from rip_core.fight.commands import AddCreatures
from rip_core.heroes import ready_hero, with_level
from rip_core.rules.name_counts import split_count
from rip_core.rules.terms import Side
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import named, run_form
from rip_web.forms.form import Form
from rip_web.ui.sheet_form.editing import blank_sheet, sheet_form


def usual_side(session: Session) -> Side:
    """The side that new creatures join by default on this screen."""
    return "party" if session.route.screen == "party" or session.between_scenes else "foes"


@dialog
def add_sheet_dialog(session: Session, calling: str = "", name: str = "") -> View:
    """The form for a new creature. With a `calling`, it starts as that ready hero."""
    encounter = session.encounter
    places = [(who, f"Before {name}") for who, name in named(encounter.creatures)]
    sheet = blank_sheet(session)
    if calling:
        sheet = ready_hero(calling, session.rules)._replace(name=name)
    elif usual_side(session) == "party":
        sheet = with_level(sheet._replace(side="party", extra=False), "agility", 0, session.rules)
    return sheet_form(
        session,
        f"New {calling.lower() or 'creature'}",
        AddCreatures(sheet, as_given=True),
        encounter.model,
        adding=True,
        sends=do(add),
        places=[(0, "Last"), *places],
        library=session.repository.library(),
    )


@action
def add(session: Session) -> None:
    form: Form[AddCreatures] = session.forms.submitted
    name, count = split_count(form["sheet.name"])
    if isinstance(count, Notation):
        count, _ = count.throw(session.rng)
    # A form has no preview, so a number in words is a count only before a known foe.
    is_in_words = not any(map(str.isdigit, form["sheet.name"]))
    if count is not None and not (is_in_words and all(foe.name != name for foe in bestiary())):
        if whole_number(str(form["copies"]).strip() or "1") not in (1, count):
            raise form.refuse("copies", f"The name says {count}. Which is it?")
        form["sheet.name"], form["copies"] = name, count
    run_form(session, form.read())
