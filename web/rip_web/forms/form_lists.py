"""The buttons that any form may have: for its lists and numbers, and for what was typed before."""

from copy import deepcopy

from rip_core.rules import Armour, Attribute, Blow, Power, Resistance, Rider, Skill, Spell, Weapon
from rip_core.rules.things import Thing
from rip_web.app.registry import action
from rip_web.app.session import Session
from rip_web.forms.form import plain

NEW_ROWS: dict[str, object] = {
    "skills": Skill("", 1),
    "attributes": Attribute("", 0),
    "resistances": Resistance("physical", 2),
    "blows": Blow(),
    "weapons": Weapon("Home-made weapon"),
    "armour": Armour("Home-made armour"),
    "powers": Power(
        "Breath", Blow("fire", 5, type="heat", step=7), targets=3, avoid="dodge", recharge=3
    ),
    "spells": Spell("New spell"),
    "counters": Thing("", 1),
}
_NEW_PARTS = {"blow": Blow(), "rider": Rider("poison", "Venom")}


@action
def add_row(session: Session, path: str, *, unfolded: bool = False) -> None:
    """Add to a list in a form: a blank entry where there is one, or else a copy of the last."""
    form = session.forms.submitted
    rows, blank = form[path], NEW_ROWS.get(path.rpartition(".")[2])
    if blank is not None or rows:
        rows.append(plain(blank) if blank is not None else deepcopy(rows[-1]))
    if unfolded:
        form.unfolded = f"{path}[{len(rows) - 1}]"
    form.refusal = None


@action
def set_part(session: Session, path: str, *, on: bool = False) -> None:
    """Give a record an optional part, or take that away."""
    form = session.forms.submitted
    form[path] = (form[path] or plain(_NEW_PARTS[path.rpartition(".")[2]])) if on else None
    form.refusal = None


@action
def drop_row(session: Session, path: str, at: int = 0) -> None:
    del session.forms.submitted[path][at : at + 1]
    session.forms.submitted.refusal = None


@action
def raise_row(session: Session, path: str, at: int = 0) -> None:
    """Swap a list's item with the one above it."""
    rows = session.forms.submitted[path]
    rows[at - 1 : at + 1] = reversed(rows[at - 1 : at + 1])
    session.forms.submitted.refusal = None


@action
def nudge(session: Session, path: str, by: int) -> None:
    session.forms.submitted.nudge(path, by)


@action
def retype(session: Session) -> None:
    """Put back what was typed when the form was last open."""
    form = session.forms.submitted
    form.values |= form.left
    form.left, form.refusal = {}, None


@action
def unfold(session: Session, at: str = "") -> None:
    form = session.forms.submitted
    form.unfolded = "" if form.unfolded == at else at
