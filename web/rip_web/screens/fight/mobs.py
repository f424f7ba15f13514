"""Mobs on the fight screen: opening one, taking its turn, and its morale."""

from typing import Any, NamedTuple

from rip_core.fight.commands import Morale, Rout, StepInTogether, Surrender
from rip_core.fight.commands.together import TurnAction
from rip_core.fight.mobs import HALF_OUT, morale_due
from rip_core.rules.records import read
from rip_core.saves.text import parse
from rip_web.app.registry import action
from rip_web.app.session import Session
from rip_web.forms.dialogs import run_form
from rip_web.rolls import play
from rip_web.ui.closed_mobs import by_member, for_whoever_acts, unfolded
from rip_web.ui.picking.picking import split_ids

THE_FALLEN = 0  # used like a creature's id, to unfold those who are out of the fight


class MoraleTest(NamedTuple):
    """A morale test that a mob is due to make."""

    name: str
    why: str
    who: int
    cause: int


def morale_test(session: Session) -> MoraleTest | None:
    """The first morale test that is due, if there is one."""
    encounter = session.encounter
    if not by_member(session):
        return None
    if not (due := session.cache.get("morale", (encounter,), lambda: morale_due(encounter))):
        return None
    mob, cause = due[0]
    why = "Half are out" if cause == HALF_OUT else f"{encounter.creature(cause).name} has fallen"
    return MoraleTest(mob.title, why, mob.members[0], cause)


@action
def unfold_rows(session: Session, who: int = THE_FALLEN, *, on: bool = False) -> None:
    """Show or hide the rows of `who`'s mob, or by default of those who are out of the fight."""
    mob, shown = by_member(session).get(who), unfolded(session)
    ids = mob.members if mob else (who,)
    shown = shown.union(ids) if on else shown.difference(ids)
    session.repository.set_setting("unfolded", [session.game.id, sorted(shown)])


@action
def act_together(session: Session, who: int, chosen: str) -> None:
    """Run a turn action, given as JSON, for the whole of the acting mob."""
    if who == session.encounter.acting:  # otherwise a repeated tap came after the turn had passed
        kind: Any = TurnAction
        play.start(session, for_whoever_acts(session, read(parse(chosen), kind)))


@action
def submit_turn(session: Session) -> None:
    """Run the submitted form as the turn action of the acting creature or closed mob."""
    run_form(session, for_whoever_acts(session, session.forms.submitted.read()))


@action
def flee_together(session: Session, who: int) -> None:
    if who == session.encounter.acting and (mob := by_member(session).get(who)):
        play.start(session, Rout(mob.members))


@action
def surrender(session: Session, among: str) -> None:
    play.start(session, Surrender(split_ids(among)))


@action
def step_in_together(session: Session, who: int) -> None:
    if mob := by_member(session).get(who):
        play.start(session, StepInTogether(mob.members))


@action
def take_morale(session: Session, who: int, cause: int = HALF_OUT, *, waive: bool = False) -> None:
    """Roll the morale test that is due, or with `waive` skip it."""
    offer = morale_test(session)
    if not offer or (offer.who, offer.cause) != (who, cause):
        return  # a second tap on a test that is already settled
    play.start(session, Morale(who, waive), rolling_all=not session.prefers("roll_everything"))
