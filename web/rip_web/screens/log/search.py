"""Searching the log, by words and by creature. A long log is read in slices between taps."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rip_core.rules import Refusal
from rip_core.rules.terms import Id, Label
from rip_web.app.regions import Region, joined
from rip_web.app.registry import View, action, do, screen
from rip_web.app.session import Session
from rip_web.forms.dialogs import named
from rip_web.forms.form import build
from rip_web.screens.log.log import log_screen
from rip_web.ui.log import log

SLICE = 10  # entries read at a go
FIRST_SLICES = 3
SLICES_A_DRAW = 100
MOST_NAMES = 200


class Query(NamedTuple):
    text: Label = ""
    who: Id = 0


class Finding:
    """A search in progress, with the entries found so far, newest first."""

    def __init__(self, session: Session, query: Query) -> None:
        self._session, self._rest = session, enumerate(session.game.search(*query))
        self.found: list[Region] = []
        self.wanted, self.ended = log.PAGE, False
        list(self.read(FIRST_SLICES))

    @property
    def running(self) -> bool:
        return not self.ended and len(self.found) < self.wanted

    def read(self, slices: int) -> Iterator[None]:
        """Read up to this many more slices of the log, yielding after each."""
        for _ in range(slices):
            if not self.running:
                return
            read = list(islice(self._rest, SLICE))
            matching = (skip for skip, entry in read if entry)
            for skip in matching:
                self.found += log.entries(self._session, 1, skip, "found").inner
            self.ended = len(read) < SLICE
            yield


def _finding(session: Session, query: Query) -> Finding:
    game = session.game
    given = query, game.id, game.log_length, game.last_events
    return session.cache.get("log search", given, lambda: Finding(session, query))


def _creature_choices(session: Session) -> list[tuple[int, str]]:
    """The creatures in the encounter, then those who have left it, latest first."""
    here = dict(named(session.encounter.creatures))
    known = session.campaign.cast() if session.in_campaign else {}
    gone = [(who, f"{name} (gone)") for who, name in reversed(known.items()) if who not in here]
    return [*here.items(), *gone[:MOST_NAMES]]


@screen("log")
def search_screen(session: Session) -> View:
    form = session.forms.open(f"search {session.game.id}", Query())
    try:
        query = build(Query, form.values)
    except Refusal:
        query = Query()
    finding = None if query == Query() else _finding(session, query)
    if finding and finding.running:
        session.background = session.work_while_at(session.route, finding.read(SLICES_A_DRAW))
    context = {
        "form": form,
        "cast": [(0, "Everyone"), *_creature_choices(session)],
        "finding": finding,
        "found": joined(finding.found if finding else ()),
        "more": do(find_more, *query),
    }
    name, back = session.game.state.name, do(log_screen)
    return View("Search the log", "screens/log/search.html", context, name, back=back)


@action
def find_more(session: Session, text: str = "", who: int = 0) -> None:
    finding = _finding(session, Query(text, who))
    finding.wanted = len(finding.found) + log.PAGE
