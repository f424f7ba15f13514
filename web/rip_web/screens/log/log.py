"""The log screen, and the dialogs that explain a result and change a die of the last one."""

from rip_core.fight.commands import Attack
from rip_core.rules import Refusal
from rip_core.work import finish
from rip_web.app.registry import View, action, dialog, do, screen
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog, named
from rip_web.rolls import play
from rip_web.rolls.prompts import answered
from rip_web.rolls.trial import attempting, is_played_by_app, origin
from rip_web.screens.log.revising import revise_dialog
from rip_web.storage.pending import Roll
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.log.log import PAGE, entries, last_result


@screen("log")
def log_screen(session: Session, topic: int = 0) -> View:
    length = session.game.log_length
    last = max(0, length - 1) // PAGE
    page = min(last, max(0, topic))
    context = {"entries": entries(session, PAGE, page * PAGE), "page": page, "last": last}
    context["is_cut"] = session.game.log_is_cut
    return View("Log", "screens/log/log.html", context, session.encounter.name)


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
    names = dict(named(origin(session, last).creatures))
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


@dialog
def why_dialog(session: Session, entry: int = 0, opened: int = 0) -> View:
    """Explain a log entry, by default the last. Victim `opened` has each attack listed."""
    game = session.game
    skip = game.log_length - entry if entry else 0
    events = next(iter(game.log(1, skip)), ()) if 0 <= skip < game.log_length else ()
    change = do(revise_dialog, entry) if any(event.rolls for event in events) else None
    context = {
        "events": events,
        "entry": entry,
        "opened": opened,
        "looks": looks_of(session),
        "change": do(change_dialog) if not skip and last_result(session)["changeable"] else change,
    }
    return View("Why", "screens/log/why.html", context)
