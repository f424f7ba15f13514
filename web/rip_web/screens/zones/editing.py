"""The dialog in which zones are typed in one line, or picked from the ready ones."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from rip_core.fight import ready_layouts, split_zones, zones_line
from rip_core.fight.commands import SetZones
from rip_core.fight.zones.layout import read_zones, with_zones
from rip_core.rules import Refusal, Rules
from rip_core.rules.names import name_key
from rip_core.text.editing import mended
from rip_core.text.marks import UNKNOWN_CONDITION, Mark
from rip_core.text.vocabulary import nearest_word
from rip_core.text.zones import read_zone
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, run_form
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.underlining import underlined
from rip_web.ui.zones import table


class ZonesLine(NamedTuple):
    text: str = ""


def _marks(text: str, rules: Rules) -> Iterator[Mark]:
    """A mark on each condition that is not listed, since it may be misspelt."""
    known = ("rough", "narrow", *(name_key(kind.name) for kind in rules.condition_list))
    with suppress(Refusal):
        names = [name for part in split_zones(text) for name in read_zone(part).conditions]
        for name in dict.fromkeys(map(name_key, names)):
            in_brackets = re.search(rf"(?i)\b{re.escape(name)}\b(?=[^(]*\))", text)
            if in_brackets and name not in known and f"in {name}" not in known:
                suggest = partial(nearest_word, name, known)
                yield Mark(in_brackets[0], *in_brackets.span(), UNKNOWN_CONDITION, suggest)


@dialog
def zones_dialog(session: Session) -> View:
    encounter = session.encounter
    form = session.dialog_form(ZonesLine(zones_line(encounter.zones)))
    text, problem, preview = form["text"], "", None
    try:
        preview = with_zones(encounter, read_zones(split_zones(text), encounter.rules))
    except Refusal as refusal:
        problem = refusal.in_words()
    marks = sorted(_marks(text, encounter.rules), key=lambda mark: mark.start)
    context = {
        "form": form,
        "underlined": underlined(text, marks),
        "doubts": marks,
        "problem": problem,
        "cells": table.cells_of(preview, looks_of(session)) if preview else (),
        "had_zones": bool(encounter.zones),
        "layouts": [
            Button(name, do(type_zones, line), on=line == text)
            for name, line in ready_layouts().items()
        ],
    }
    return View(
        "Zones", "screens/zones/editing.html", context, "In a line, each a move from the next."
    )


@action
def type_zones(session: Session, line: str = "") -> None:
    """Put a line in the box, in place of what is typed there."""
    session.forms.submitted["text"] = line


@action
def mend_zones(session: Session, at: int = 0) -> None:
    """Replace the marked words at this offset with their suggestion."""
    form = session.forms.submitted
    for mark in _marks(form["text"], session.rules):
        if mark.start == at:
            form["text"] = mended(form["text"], mark, mark.suggestion)
            return


@action
def set_zones(session: Session) -> None:
    run_form(session, SetZones(split_zones(session.forms.submitted["text"])))
