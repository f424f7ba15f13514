"""The dialog that adds a typed list of things to a pack, or to a fight's treasure."""

from typing import Annotated, NamedTuple

from rip_core.fight.commands import AddThings, SetTreasure
from rip_core.fight.packs.things import PARTY
from rip_core.rules.records import Length
from rip_core.saves import ThingList, things_from_text
from rip_core.text.marks import LEFT_OUT
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import LONGEST_LINE, Form
from rip_web.ui.packs.things import about

USUAL = ("10 rations", "6 herbs", "healing draught", "antidote", "20 arrows", "rope", "10 silver")


class TypedThings(NamedTuple):
    text: Annotated[str, Length(LONGEST_LINE)] = ""


def _read(session: Session, form: Form[TypedThings]) -> ThingList:
    return things_from_text(
        form["text"][:LONGEST_LINE], session.repository.entries().values(), session.encounter.rules
    )


@dialog
def add_things_dialog(
    session: Session, who: int = PARTY, text: str = "", *, treasure: bool = False
) -> View:
    encounter, form = session.encounter, session.dialog_form(TypedThings(text))
    things, marks = _read(session, form)
    context = {
        "form": form,
        "sends": do(add_things, who, treasure=treasure),
        "things": [(thing.counted, about(encounter, thing)) for thing in things],
        "doubts": marks,
        "usual": USUAL,
    }
    owner = f"{encounter.creature(who).name}’s" if who else "the party’s"
    title = "Add treasure" if treasure else f"Add to {owner} pack"
    return View(title, "screens/packs/adding.html", context)


@action
def type_thing(session: Session, text: str, instead_of: str = "") -> None:
    """Add words to the list that is being typed, or put them in the place of others."""
    form = session.forms.submitted
    typed = form["text"].rstrip(", ")
    form["text"] = (
        typed.replace(instead_of, text) if instead_of else f"{typed}, {text}".lstrip(", ")
    )
    form.refusal = None


@action
def add_things(session: Session, who: int = PARTY, *, treasure: bool = False) -> None:
    form: Form[TypedThings] = session.forms.submitted
    form.read()
    things, marks = _read(session, form)
    if unread := next((mark for mark in marks if mark.reason in LEFT_OUT), None):
        raise form.refuse("text", f"“{unread.text}” {unread.reason}.")
    if not things:
        raise form.refuse("text", "Type what to add, such as “rope, 10 silver”.")
    if treasure:
        run_form(session, SetTreasure((*session.encounter.treasure, *things), as_given=True))
    else:
        run_form(session, AddThings(things, who, as_given=True))
