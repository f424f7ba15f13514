"""Backups, the log as a file, and what to do about a record that cannot be read."""

import time

from rip_core.rules import Refusal
from rip_core.saves import file_name, log_text
from rip_core.work import Work, followed_by
from rip_web.app.registry import View, action, do, screen
from rip_web.app.session import Download, Notice, Session
from rip_web.storage import Unreadable
from rip_web.storage.outgoing import backing_up
from rip_web.storage.room import BUDGET


@screen()
def backup_screen(session: Session) -> View:
    used = session.repository.store.used()
    context = {"used": used, "budget": BUDGET, "overdue": session.repository.backup_overdue()}
    return View("Backup", "screens/sharing/backup.html", context)


@action
def back_up(session: Session) -> None:
    work = followed_by(backing_up(session.repository), lambda made: _download(session, *made))
    session.long_work.run("Making the backup", work)


def _download(session: Session, text: str, now: float) -> None:
    name = file_name(time.strftime("RIP Table backup %Y-%m-%d %H%M", time.localtime(now)), ".json")
    session.message.download = Download(name, text, do(backed_up, at=str(now)))


@action
def backed_up(session: Session, at: str) -> None:
    session.repository.mark_backed_up(float(at))
    session.say("The backup is made. Keep the file somewhere safe.")


@action
def file_ready(session: Session) -> None:
    """Offer a file that took so long to make that the browser needs a new tap to save it."""
    session.say("The file is ready.", "Save it", do(save_file_again))


@action
def file_not_saved(session: Session) -> None:
    session.notice = Notice("The file was not saved.", True, "Save it", do(save_file_again))


@action
def save_file_again(_session: Session) -> None:
    """Nothing to do here: the page still has the file, and saves it itself."""


@action
def export_log(session: Session) -> None:
    session.long_work.run("Writing out the log", _exporting_log(session, session.encounter.name))


def _exporting_log(session: Session, name: str) -> Work[None]:
    entries, length = [], session.game.log_length
    for at, entry in enumerate(session.game.search()):
        entries.append(entry or ())
        yield at / length
    events = [event for entry in reversed(entries) for event in entry]
    yield 1
    text = log_text(name, events)
    session.message.download = Download(file_name(f"{name} log", ".txt"), text)


def _damage(session: Session) -> Unreadable:
    try:
        session.repository.open(session.route.topic)
    except Unreadable as unreadable:
        return unreadable
    raise Refusal("That encounter can be read after all.")


@screen()
def damaged_screen(session: Session) -> View:
    context = {"damage": _damage(session), "id": session.route.topic}
    return View("Cannot open", "screens/sharing/damaged.html", context)


@action
def download_damaged(session: Session) -> None:
    session.message.download = Download(
        file_name("RIP Table damaged record", ".txt"), _damage(session).raw
    )


@action
def recover(session: Session) -> None:
    session.play(session.repository.recover(session.route.topic))
    session.say("This is the last good copy. The damaged record is still there, untouched.")
