"""The journal, with the GM's own words and notes in it."""

from functools import lru_cache

from markupsafe import Markup

from rip_core.campaign import JournalEntry, drafted, told
from rip_core.campaign.commands import SetJournalNotes, SetJournalWords
from rip_core.campaign.journal import title, when
from rip_core.campaign.story import paragraph_for
from rip_core.rules.terms import MAX_NOTES
from rip_web.app.registry import View, dialog, do, screen, screens
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.forms.dialogs import form_dialog
from rip_web.ui.long_lists import page_of

PAGE = 15


@lru_cache(maxsize=2 * PAGE)
def _draw(entry: JournalEntry, words: str) -> Markup:
    context = {"entry": entry, "title": title(entry), "when": when(entry), "lines": told(entry)}
    return render("screens/campaign/journal-entry.html", context | {"words": words})


@screen("party")
def journal_screen(session: Session, topic: int = 0) -> View:
    campaign = session.campaign
    entries, page, last = page_of(campaign.entries[::-1], topic, PAGE)
    drawn = Markup().join(_draw(e, e.words or paragraph_for(campaign, e)) for e in entries)
    context = {"entries": drawn, "page": page, "last": last, "present": campaign.play.entry.id}
    back = do(screens.party)
    return View("Journal", "screens/campaign/journal.html", context, campaign.name, back=back)


@dialog
def journal_notes_dialog(session: Session, entry: str) -> View:
    found = session.campaign.entry(entry)
    record, hint = SetJournalNotes(found.id, found.notes), "The recap leaves your notes out."
    heading = "Note" if found.kind == "note" else f"Notes on {title(found)}"
    return form_dialog(session, heading, record, {"notes": "Notes"}, hint=hint)


@dialog
def journal_words_dialog(session: Session, entry: str) -> View:
    found = session.campaign.entry(entry)
    record = SetJournalWords(found.id, found.words or drafted(session.campaign, entry)[:MAX_NOTES])
    hint = "The players get these words in the recap. Leave it empty to go back to the draft."
    return form_dialog(session, title(found), record, {"words": "For the journal"}, hint=hint)
