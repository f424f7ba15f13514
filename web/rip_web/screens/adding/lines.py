"""The dialogs that add creatures from stat lines and show a creature as a stat line."""

from typing import NamedTuple

from rip_core.campaign.difficulty import GRADES
from rip_core.fight.commands import AddGroups, Group
from rip_core.rules import Refusal, Sheet, default_rules
from rip_core.rules.lists import identified, to_library
from rip_core.rules.terms import Label, Side
from rip_core.saves.stat_lines import Entry, LineReader, from_text, to_text
from rip_core.text.editing import mended, with_another
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.forms.dialogs import run_form
from rip_web.forms.form import Form
from rip_web.screens.adding import preview
from rip_web.screens.adding.balance import BalanceSearch, search_for
from rip_web.screens.adding.offers import offers
from rip_web.screens.adding.sheet import usual_side
from rip_web.ui.heroes.points import is_hero
from rip_web.ui.library.filters import filter_choices, filters_in
from rip_web.ui.underlining import mark_at, underlined

GRADE_CHOICES = (("", "As typed"), *((grade, grade) for grade, _ in reversed(GRADES)))


class Lines(NamedTuple):
    side: Side  # for lines that name none
    text: str = ""
    hidden: bool = False
    grade: Label = ""
    search: Label = ""
    kind: Label = ""
    threat: Label = ""


def _parsed_lines(session: Session, form: Form[Lines]) -> tuple[Entry, ...]:
    library, text = session.repository.entries(), form["text"]
    # "Foes" is the default anyway, and forcing it would turn a library hero into a foe.
    side = None if form["side"] == "foes" else form["side"]

    zones = tuple(zone.name for zone in session.encounter.zones)

    def new_reader() -> LineReader:
        return LineReader(
            library.values(), side, session.rules, lambda dice: dice.throw(session.rng)[0], zones
        )

    # The reader remembers rolled counts, so Add adds what was previewed. Adding resets it.
    given = library, side, session.rules, zones, form.name, session.encounter.last_id
    reader = session.cache.get("reader", given, new_reader)
    return session.cache.get("entries", (reader, text), lambda: reader.read(text))


def _groups(entries: tuple[Entry, ...]) -> tuple[Group, ...]:
    return tuple(Group(entry.sheet, entry.count, entry.hidden, entry.zone) for entry in entries)


def _balanced(
    session: Session, form: Form[Lines]
) -> tuple[tuple[Entry, ...], BalanceSearch | None]:
    """The parsed lines, with the foes' counts from any balance search so far, and that search."""
    entries = _parsed_lines(session, form)
    if not (form["grade"] and any(entry.sheet.side == "foes" for entry in entries)):
        return entries, None
    search = search_for(session, _groups(entries), form["grade"])
    if search.best:
        counts = (group.copies for group in search.best.groups)
        entries = tuple(
            entry._replace(count=next(counts), dice="") if entry.sheet.side == "foes" else entry
            for entry in entries
        )
    return entries, search


@dialog
def add_dialog(session: Session) -> View:
    form = session.dialog_form(Lines(usual_side(session)), resumes=True)
    try:
        (entries, search), problem = _balanced(session, form), ""
    except Refusal as refusal:
        entries, search, problem = (), None, refusal.in_words()
    if search and not search.settled:
        session.background = session.work_while_at(session.route, search.improve())
    found, offered = offers(session, filters_in(form))
    rows = preview.rows(entries, preparing=bool(session.route.scene))
    context = {
        "form": form,
        "problem": problem,
        "underlined": underlined(form["text"], (mark for one in entries for mark in one.marks)),
        "rows": rows,
        "unshown": len(entries) - len(rows),
        "total": sum(entry.count for entry in entries),
        "balances": form["side"] == "foes" or any(e.sheet.side == "foes" for e in entries),
        "grades": GRADE_CHOICES,
        "search": search,
        "choices": filter_choices(),
        "found": found,
        "offers": offered,
    }
    subtitle = "One kind to a line. A name is enough."
    tools = render("screens/adding/tools.html", {})
    return View("Add creatures", "screens/adding/lines.html", context, subtitle, tools=tools)


@action
def add_lines(session: Session) -> None:
    form = session.forms.submitted
    entries, search = _balanced(session, form)
    if not entries:
        raise Refusal("Type a creature, or pick one from the bestiary.")
    if search and not search.best:
        raise Refusal(search.problem or "The number of foes is still being worked out.")
    hidden = form.field("hidden").value == "1"
    run_form(session, AddGroups(_groups(entries), hidden, as_given=True))


@action
def add_line(session: Session, name: str, entry: str = "") -> None:
    """Add a creature to the typed text: its name, or its whole stat line if the name misreads."""
    form, library = session.forms.submitted, session.repository.entries()
    if isinstance(sheet := library.get(entry), Sheet):
        read = from_text(name, library.values())
        if [(each.sheet, each.count) for each in read] != [(identified(sheet, default_rules()), 1)]:
            name = to_text(sheet, library.values())
    form["text"] = with_another(form["text"], name)
    session.message.announcement = f"{name} is on the list."


@action
def mend_line(session: Session, at: int, words: str, *, skip: bool = False) -> None:
    """Replace the unrecognised `words` at offset `at` with the suggestion, or delete them."""
    form = session.forms.submitted
    marks = (mark for entry in _parsed_lines(session, form) for mark in entry.marks)
    if mark := mark_at(marks, at, words):
        form["text"] = mended(form["text"], mark, "" if skip else mark.suggestion)


@dialog
def stat_line_dialog(session: Session, who: int) -> View:
    creature = session.encounter.creature(who)
    sheet = creature.sheet_with_pack if is_hero(creature.sheet) else creature.sheet
    sheet = to_library(sheet, session.rules)
    line = to_text(sheet, session.repository.entries().values())
    subtitle = "Paste it into Add creature, in any fight."
    return View(creature.name, "screens/adding/stat-line.html", {"line": line}, subtitle)
