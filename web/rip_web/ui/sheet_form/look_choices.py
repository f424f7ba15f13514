"""The sheet form's preview of a creature's look, and its choices of emblem and colour."""

from typing import Any

from rip_core.fight.commands import AddCreatures, EditCreature
from rip_core.rules import Refusal, Sheet
from rip_web.app.registry import Context
from rip_web.app.session import Session
from rip_web.forms.form import Form, build
from rip_web.ui.creatures.traits import traits_of
from rip_web.ui.looks import HERO_COLOURS, Look, look_in, look_of
from rip_web.ui.pictures import EMBLEMS, FOE_EMBLEMS, HERO_EMBLEMS

UNFOLDED = "look"


def _as_typed(form: Form[Any]) -> Sheet:
    """The sheet as typed or, while that is invalid, the original with the typed look."""
    typed = form["sheet"]
    try:
        return build(Sheet, typed | {"name": typed["name"].strip() or "?"})
    except Refusal:
        began: Sheet = form.initial.sheet
        return began._replace(side=typed["side"], emblem=typed["emblem"], colour=typed["colour"])


def _look(session: Session, record: object, sheet: Sheet) -> Look:
    if not isinstance(record, (AddCreatures, EditCreature)):
        return look_of(sheet)
    who = record.who if isinstance(record, EditCreature) else session.encounter.last_id + 1
    return look_in(session.encounter.creatures, who, sheet)


def look_choices(session: Session, form: Form[Any]) -> Context:
    sheet = _as_typed(form)
    look = _look(session, form.initial, sheet)
    emblems, colours = [], []
    if form.unfolded == UNFOLDED:
        automatic = _look(session, form.initial, sheet._replace(emblem="", colour=""))
        names = ("", *(EMBLEMS if look.colour else FOE_EMBLEMS + HERO_EMBLEMS))
        emblems = [(name, look._replace(emblem=name or automatic.emblem)) for name in names]
        names = ("", *HERO_COLOURS) if look.colour else ()
        colours = [(name, look._replace(colour=name or automatic.colour)) for name in names]
    return {"look": look, "look_fold": UNFOLDED, "emblems": emblems, "colours": colours} | {
        "traits": [trait.words.lower() for trait in traits_of(sheet)]
    }
