"""The "Several at once" dialog, which does one thing to all the selected creatures."""

from typing import Literal, NamedTuple

from rip_core.fight.commands import FormMob, GroupTest, Remove, Rout, SetFlags, Surrender
from rip_core.rules.wording import plural
from rip_web.app.navigation import show
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import form_dialog, run_form
from rip_web.ui.closed_mobs import by_member
from rip_web.ui.picking import picking
from rip_web.ui.picking.picking import Targets


class Selection(NamedTuple):
    targets: Targets = ()


@dialog
def several_dialog(session: Session, among: str = "") -> View:
    encounter, mob_of = session.encounter, by_member(session)
    form = session.dialog_form(Selection(picking.split_ids(among)))
    who = set(picking.ticked(encounter, form))
    chosen = [creature for creature in encounter.creatures if creature.id in who]
    hidden = bool(chosen) and all(creature.hidden for creature in chosen)
    buttons = [
        ("flame", "Harm", do(open_for_several, "harm")),
        ("dices", "Test", do(open_for_several, "group-test")),
        ("sparkles", "Condition", do(open_for_several, "conditions")),
        ("eye", "Reveal", do(flag_several, "hidden"))
        if hidden
        else ("eye-off", "Hide", do(flag_several, "hidden", on=True)),
        ("afraid", "Rout", do(run_for_several, "rout")),
        ("flag", "Surrender", do(run_for_several, "surrender")),
        ("trash-2", "Remove", do(run_for_several, "remove")),
    ]
    if encounter.zones:
        buttons.append(("map", "Put in a zone", do(open_for_several, "place")))
    if any(creature.alone for creature in chosen):
        buttons.append(("users", "Put back in the mob", do(flag_several, "alone")))
    elif who & mob_of.keys():
        buttons.append(("user-minus", "Take out of the mob", do(flag_several, "alone", on=True)))
    is_a_mob = any(who == set(mob.members) for mob in mob_of.values())
    if len(who) > 1 and len({creature.sheet.side for creature in chosen}) == 1 and not is_a_mob:
        buttons.append(("users", "Make a mob", do(run_for_several, "form-mob")))
    sides = [picking.chip(side.title(), ids, who) for side, ids in picking.sides(encounter).items()]
    context = {
        "form": form,
        "chips": sides + picking.chips(encounter, who, absent=True),
        "buttons": buttons,
        "any": bool(who),
    }
    note = f"{plural(len(who), 'creature')} picked" if who else "Pick who, and then what happens."
    return View("Several at once", "screens/fight/several.html", context, note)


@dialog
def group_test_dialog(session: Session, among: str) -> View:
    who = picking.split_ids(among)
    labels = {
        "name": "Skill or attribute",
        "target": "Needs, if not the usual",
        "dice": "Extra dice",
        "secret": "Secret from the players",
    }
    title, hint = f"Test {plural(len(who), 'creature')}", "Each rolls with its own dice."
    return form_dialog(session, title, GroupTest(who, "awareness"), labels, verb="Go on", hint=hint)


@action
def open_for_several(
    session: Session, to: Literal["harm", "group-test", "conditions", "place"]
) -> None:
    """Open another dialog with the selected creatures as its targets."""
    among = picking.join_ids(picking.required(session))
    session.forms.forget(session.forms.submitted.name)
    show(session, to, among=among)


@action
def flag_several(session: Session, flag: Literal["hidden", "alone"], *, on: bool = False) -> None:
    who = picking.required(session)
    if flag == "alone":
        in_mobs = by_member(session)
        who = tuple(m for m in who if (m in in_mobs if on else session.encounter.creature(m).alone))
    run_form(session, SetFlags(who, flag, on))


@action
def run_for_several(
    session: Session, command: Literal["form-mob", "rout", "surrender", "remove"]
) -> None:
    kind = {"form-mob": FormMob, "rout": Rout, "surrender": Surrender, "remove": Remove}[command]
    run_form(session, kind(picking.required(session)))
