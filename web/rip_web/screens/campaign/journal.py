"""The journal, the GM's notes in it, and the recap for the players."""

from functools import lru_cache

from markupsafe import Markup

from rip_core.campaign import JournalEntry, recap, told
from rip_core.campaign.commands import SetJournalNotes, ShowFightName
from rip_core.campaign.journal import title, when
from rip_web.app.registry import View, action, dialog, do, screen, screens
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.forms.dialogs import form_dialog
from rip_web.rolls import play
from rip_web.ui.long_lists import page_of

PAGE = 15


@lru_cache(maxsize=2 * PAGE)
def _draw(entry: JournalEntry) -> Markup:
    context = {"entry": entry, "title": title(entry), "when": when(entry), "lines": told(entry)}
    return render("screens/campaign/journal-entry.html", context)


@screen("party")
def journal_screen(session: Session, topic: int = 0) -> View:
    campaign = session.campaign
    entries, page, last = page_of(campaign.entries[::-1], topic, PAGE)
    drawn = Markup().join(map(_draw, entries))
    context = {"entries": drawn, "page": page, "last": last, "present": campaign.play.entry.id}
    back = do(screens.party)
    return View("Journal", "screens/campaign/journal.html", context, campaign.name, back=back)


@dialog
def journal_notes_dialog(session: Session, entry: str) -> View:
    found = session.campaign.entry(entry)
    record, hint = SetJournalNotes(found.id, found.notes), "The recap leaves your notes out."
    heading = "Note" if found.kind == "note" else f"Notes on {title(found)}"
    return form_dialog(session, heading, record, {"notes": "Notes"}, hint=hint)


@action
def show_fight_name(session: Session, entry: str, *, shown: bool = False) -> None:
    play.start(session, ShowFightName(entry, shown))


@dialog
def recap_dialog(session: Session, since: str = "") -> View:
    context = {"text": recap(session.campaign, since)}
    return View("Last time…", "screens/campaign/recap.html", context, "With no secret in it")
