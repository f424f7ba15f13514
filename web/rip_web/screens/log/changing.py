"""Changing the last result, by asking again for one of its dice."""

from rip_core.fight.commands import Attack
from rip_core.rules import Refusal
from rip_core.work import finish
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.rolls import play
from rip_web.rolls.prompts import answered
from rip_web.rolls.trial import attempting, is_played_by_app, origin
from rip_web.screens.log.revising import revise_dialog
from rip_web.storage.pending import Roll


def _last_roll(session: Session) -> Roll:
    """The last finished roll, reopened to be changed."""
    last = session.game.last_command
    if last is None:
        raise Refusal("That result has no dice to change. Use Undo instead.")
    waiting = (*last.interrupted, *play.interrupt(session))
    return last._replace(changing=True, interrupted=waiting)


@dialog
def change_dialog(session: Session) -> View:
    """Pick a die of the last roll to change. A roll of many attacks gets `revise_dialog`."""
    last = session.game.last_command
    if last is None or is_played_by_app(last.command):
        return revise_dialog(session, session.game.log_length)
    last = _last_roll(session)
    encounter = origin(session, last)
    names = {creature.id: creature.name for creature in encounter.creatures}
    asked = finish(attempting(session, last)).asked
    buttons = [
        Button(answered(question, rolled), do(change, question.key), names.get(question.who, ""))
        for question, rolled in asked
    ]
    hint = "Pick what to change. The other dice stay as they fell."
    return choice_dialog("Change the result", {"": buttons}, hint)


@action
def change(session: Session, key: str) -> None:
    """Ask again for one die of the last roll, and keep the others."""
    last = _last_roll(session)
    answers = finish(attempting(session, last)).answers
    answers.pop(key, None)
    play.wait(session, last._replace(answers=answers))


@action
def get_through(session: Session) -> None:
    """Run the last attack again, letting some damage through the parry."""
    last = _last_roll(session)
    if isinstance(last.command, Attack):
        play.proceed(session, last._replace(command=last.command._replace(through=True)))
