"""Ending a fight, and what becomes of the foes."""

from collections import Counter
from typing import NamedTuple

from rip_core.campaign.commands import LeaveFight
from rip_core.campaign.records import Ids
from rip_core.fight.commands import EndFight
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import Form
from rip_web.rolls import play
from rip_web.ui.campaign.companions import leaving
from rip_web.ui.creatures.glances import glances


class Kept(NamedTuple):
    prisoners: Ids = ()
    pursuers: Ids = ()
    allies: Ids = ()


def allies(session: Session) -> tuple[int, ...]:
    """The ids of creatures that are on the party's side for this fight only."""
    return session.campaign.play.allies if session.in_campaign else ()


def _fates(session: Session) -> dict[int, str]:
    """By id, whether each foe that is left behind is dead, fled, surrendered, standing or down."""
    seen, found = glances(session), {}
    for foe in leaving(session):
        status = seen[foe.id].status
        if_here = "standing" if status.able else "down"
        is_named = status.state in ("dead", "fled", "surrendered")
        found[foe.id] = status.state if is_named else if_here
    return found


def tally(session: Session) -> str:
    """How the foes ended up, such as "4 down, 1 dead, 1 fled"."""
    return ", ".join(f"{n} {fate}" for fate, n in Counter(_fates(session).values()).most_common())


@action
def end_fight(session: Session) -> None:
    session.go("party")
    if not session.encounter.over:
        play.start(session, EndFight())


@action
def move_on(session: Session) -> None:
    if session.campaign.in_fight:
        play.start(session, LeaveFight())


@dialog
def keep_foes_dialog(session: Session) -> View:
    fate, friends = _fates(session), map(session.encounter.creature, allies(session))
    context = {
        "form": session.dialog_form(Kept()),
        "foes": [(c.id, f"{c.name}, {fate[c.id]}") for c in leaving(session) if not c.death],
        "allies": [(ally.id, ally.name) for ally in friends if not ally.death],
    }
    return View("Prisoners and pursuers", "screens/party/keep-foes.html", context, tally(session))


@action
def keep_foes(session: Session) -> None:
    form: Form[Kept] = session.forms.submitted
    prisoners, pursuers, staying = form.read()
    if both := set(prisoners) & set(pursuers):
        name = session.encounter.creature(min(both)).name
        raise form.refuse("pursuers", f"{name} cannot be both a prisoner and a pursuer.")
    run_form(session, LeaveFight(prisoners, (*pursuers, *staying)))
    session.go("party")
