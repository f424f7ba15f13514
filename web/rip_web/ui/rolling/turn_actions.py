"""Actions for buttons that use up the turn, whether of one creature or of a closed mob."""

from rip_core.fight.commands import Hold, NextTurn
from rip_core.fight.commands.together import TurnAction
from rip_core.rules.records import converter
from rip_core.saves.text import dump
from rip_web.app.registry import actions, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.ui.closed_mobs import acting_as_one


def use_turn(session: Session, chosen: TurnAction) -> Do:
    """A button's action that runs `chosen` for the acting creature or closed mob."""
    if not acting_as_one(session):
        return do(chosen)
    written = dump(converter.unstructure(chosen, TurnAction))
    return do(actions.act_together, session.encounter.acting, written)


def hold_and_next_turn(session: Session) -> dict[str, Do]:
    return {"hold": use_turn(session, Hold()), "next_turn": use_turn(session, NextTurn())}
