"""The dialog that sets and ends conditions: on creatures, a side, a zone or the whole fight."""

from typing import Literal, NamedTuple

from rip_core.fight import Encounter
from rip_core.fight.commands import EndCondition, SetCircumstance, SetCondition
from rip_core.fight.conditions.effects import kind_of
from rip_core.rules.terms import DAY, HOUR, MINUTE, Label, Side
from rip_core.rules.wording import plural, span
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, run_form
from rip_web.rolls import play
from rip_web.ui.conditions import wording
from rip_web.ui.picking import picking
from rip_web.ui.picking.picking import Targets
from rip_web.ui.zones.table import endings

_SPANS = {MINUTE: (1, 2, 5, 10, 30), HOUR: (1, 2, 4, 8, 12), DAY: (1, 2, 3, 7, 30)}
LENGTHS: dict[str, tuple[int | None, int | None]] = {  # rounds and seconds
    "Its usual length": (None, None),
    "Until I end it": (0, None),
    **{plural(rounds, "round"): (rounds, None) for rounds in (*range(1, 11), 12, 15, 20, 30)},
    **{span(n * unit): (None, n * unit) for unit, counts in _SPANS.items() for n in counts},
}


class ConditionForm(NamedTuple):
    """The dialog's fields. With no targets, it sets one on a side, a zone or the fight."""

    targets: Targets = ()
    side: Literal["", Side] = ""
    zone: Label = ""
    name: Label = ""
    length: Label = next(iter(LENGTHS))
    secret: bool = False


def _end_buttons(encounter: Encounter, who: tuple[int, ...], side: str) -> list[Button]:
    """A button to end each condition of the selected creatures, side or whole fight."""
    holders: dict[tuple[str, bool], dict[int, str]] = {}
    for creature in encounter.creatures:
        on_side = creature.is_present and side in ("", creature.sheet.side)
        for held in creature.conditions if (creature.id in who if who else on_side) else ():
            holders.setdefault((held.name, held.secret), {})[creature.id] = creature.name
    found = [] if who else [button for button, _ in wording.circumstances(encounter)]
    if not (who or side):
        found += [button for zone in encounter.zones for button in endings(encounter, zone)]
    for (name, secret), named in holders.items():
        whose = plural(len(named), "creature") if len(named) > 1 else next(iter(named.values()))
        ends = do(end_condition, name, picking.join_ids(named), secret=secret)
        found.append(Button(f"{wording.name_of(name, secret=secret)}: {whose}", ends))
    return found


@dialog
def conditions_dialog(session: Session, among: str = "", zone: str = "") -> View:
    encounter = session.encounter
    form = session.dialog_form(ConditionForm(picking.split_ids(among), zone=zone))
    who, side = picking.ticked(encounter, form), form["side"]
    chosen = next((z for z in encounter.zones if z.name == form["zone"] and not who), None)
    wide = [Button("Everyone", do(select_side), on=not (who or side or chosen))]
    wide += [Button(s.title(), do(select_side, s), on=s == side) for s in picking.sides(encounter)]
    zones = [
        Button(f"At {each.name}", do(select_side, zone=each.name), on=each is chosen)
        for each in encounter.zones
    ]
    in_play = [*encounter.circumstances, *(h for c in encounter.creatures for h in c.conditions)]
    kinds = dict.fromkeys(encounter.rules.condition_list)
    kinds |= dict.fromkeys(kind_of(held.name, encounter.rules) for held in in_play)
    context = {
        "form": form,
        "chips": [] if among or zone else wide + picking.chips(encounter, set(who)),
        "zones": zones,
        "kinds": [
            (kind.name, wording.icon_of(kind.name), wording.usual_end(kind), wording.effects(kind))
            for kind in kinds
        ],
        "endings": endings(encounter, chosen) if chosen else _end_buttons(encounter, who, side),
        "lengths": [(length, length) for length in LENGTHS],
    }
    whom = f"the {side}" if side else "the whole fight"
    if chosen:
        whom = f"whoever is at {chosen.name}"
    elif who:
        whom = plural(len(who), "creature") if len(who) > 1 else encounter.creature(who[0]).name
    return View("Conditions", "screens/conditions/conditions.html", context, f"On {whom}")


@action
def select_side(session: Session, side: Literal["", Side] = "", zone: str = "") -> None:
    """Select a side, a zone or by default the whole fight, in place of any creatures."""
    form = session.forms.submitted
    form["targets"], form["side"], form["zone"] = [], side, zone


@action
def set_condition(session: Session, name: str = "") -> None:
    """Set the condition `name`, or by default the one whose name the GM typed."""
    form = session.forms.submitted
    typed: ConditionForm = form.read()
    if not (name := name or typed.name):
        raise form.refuse("name", "Type a name, or tap a condition.")
    rounds, seconds = LENGTHS.get(typed.length, (None, None))
    if typed.targets:
        who = picking.required(session)
        run_form(session, SetCondition(who, name, rounds, seconds, typed.secret))
    else:
        command = SetCircumstance(name, typed.side, rounds, seconds, typed.secret, typed.zone)
        run_form(session, command)


@action
def end_condition(session: Session, name: str, among: str, *, secret: bool = False) -> None:
    play.start(session, EndCondition(picking.split_ids(among), name, secret))
