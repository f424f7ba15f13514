"""The dialog and actions for the counters of a creature or of the party."""

from typing import NamedTuple

from rip_core.fight import Encounter
from rip_core.fight.commands import SetCounter, Spend
from rip_core.fight.packs.things import PARTY
from rip_core.rules import Refusal
from rip_core.rules.names import name_key
from rip_core.rules.terms import Name, Points
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, form_dialog, run_form
from rip_web.rolls import play


class CounterForm(NamedTuple):
    name: Name
    left: Points


def _left(encounter: Encounter, who: int, name: str) -> int | None:
    counters = encounter.creature(who).counters if who else encounter.counters
    return next((c.left for c in counters if name_key(c.name) == name_key(name)), None)


@dialog
def counter_dialog(session: Session, who: int = PARTY, name: str = "") -> View:
    encounter = session.encounter
    left, sends = _left(encounter, who, name), do(set_counter, who)
    if left is None:
        labels = {"name": "What to count, such as arrows or mana", "left": "How many"}
        hint = "A weapon takes one at each attack, if this name is in its field “Spends one of”."
        record = CounterForm(name, 10)
        view = form_dialog(session, "A new counter", record, labels, sends=sends, hint=hint)
    else:
        buttons = [Button("Stop counting", do(stop_counting, name, who))]
        record, labels = CounterForm(name, left), {"left": "How many"}
        view = form_dialog(session, name, record, labels, sends=sends, buttons=buttons)
    return view._replace(subtitle=encounter.creature(who).name if who else "The party")


@action
def set_counter(session: Session, who: int = PARTY) -> None:
    typed: CounterForm = session.forms.submitted.read()
    run_form(session, SetCounter(typed.name, typed.left, who))


@action
def stop_counting(session: Session, name: str, who: int = PARTY) -> None:
    play.start(session, SetCounter(name, None, who))


@action
def nudge_counter(session: Session, name: str, who: int = PARTY, *, up: bool = False) -> None:
    """Add or spend one. It reads the count afresh, since quick taps can outrun the redraw."""
    left = _left(session.encounter, who, name)
    if left is None:
        raise Refusal(f"There is no counter called “{name}”.")
    play.start(session, SetCounter(name, left + 1, who) if up else Spend(name, who))
