"""Sending words to every player's screen, or whispering them to one phone."""

from typing import NamedTuple

from rip_core.fight.commands import Show
from rip_core.rules.terms import Notes
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.storage import channels
from rip_web.storage.channels import WATCHING


class Words(NamedTuple):
    text: Notes = ""


@dialog
def show_words_dialog(session: Session) -> View:
    channel = channels.of_game(session.repository.store, session.game.id)
    party = {c.id for c in session.table.creatures if c.sheet.side == "party"} - {WATCHING}
    seats = [s for s in channel.seats if s.hero in party] if channel and channel.on else []
    context = {
        "form": session.dialog_form(Words()),
        "seats": sorted(seats, key=lambda seat: seat.hero),
        "connected": session.live.heroes,
        "shown": session.table.shown,
    }
    return View("Show words", "screens/sharing/showing.html", context, "On the phones and the TV")


def _typed(session: Session) -> str:
    form = session.forms.submitted
    if text := form.read().text.strip():
        return str(text)
    raise form.refuse("text", "Type the words first.")


def _close(session: Session, said: str) -> None:
    session.forms.forget(session.forms.submitted.name)
    session.show("")
    session.say(said)


@action
def show_words(session: Session) -> None:
    command = Show(_typed(session))
    _close(session, "The players see it.")
    play.start_aside(session, command)


@action
def stop_showing(session: Session) -> None:
    play.start_aside(session, Show())


@action
def whisper(session: Session, who: int) -> None:
    """Send words to one hero's phone. They are in no log, save or link."""
    text, channel = _typed(session), channels.of_game(session.repository.store, session.game.id)
    if not (channel and channel.holder(who)):
        raise session.forms.submitted.refuse("text", "That hero has no phone now.")
    channels.save(session.repository.store, channel.whispered(who, text))
    later = "" if who in session.live.heroes else ", whose phone gets it when it is back"
    _close(session, f"Whispered to {session.table.creature(who).name}{later}.")


@action
def take_whispers_back(session: Session, who: int) -> None:
    if channel := channels.of_game(session.repository.store, session.game.id):
        channels.save(session.repository.store, channel.whispered(who, ""))
