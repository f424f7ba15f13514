"""The dialogs that put creatures in zones without using a turn: by zone, or by creature."""

from collections.abc import Iterator

from rip_core.fight import Encounter
from rip_core.rules.wording import plural
from rip_web.app.registry import View, dialog, do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, choice_dialog
from rip_web.screens.zones.editing import zones_dialog
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.picking import picking
from rip_web.ui.zones import table


def _groups(encounter: Encounter) -> Iterator[tuple[str, list[int]]]:
    """Whom one tap can move: a side, a mob or a creature."""
    for side, members in picking.sides(encounter).items():
        if members[1:]:
            yield side.title(), members
    present = [creature for creature in encounter.creatures if creature.is_present]
    yield from picking.groups(encounter, {creature.id: creature.name for creature in present})


@dialog
def zone_dialog(session: Session, name: str = "") -> View:
    """One zone, by default the first, with a chip for everyone who can be put there."""
    encounter = session.encounter
    if not encounter.zones:
        return zones_dialog(session)
    at = next((at for at, zone in enumerate(encounter.zones) if zone.name == name), 0)
    zone, here = encounter.zones[at], {c.id for c in encounter.creatures if c.zone == at}
    cells = table.cells_of(encounter, looks_of(session))
    context = {
        "zone": zone,
        "cells": [cell._replace(current=n == at) for n, cell in enumerate(cells)],
        "taps": [(do(zone_dialog, each.name), "") for each in encounter.zones],
        "chips": [
            Button(
                label,
                do(table.put_in_zone, zone.name, picking.join_ids(ids), stay=True),
                on=here.issuperset(ids),
            )
            for label, ids in _groups(encounter)
        ],
        "endings": table.endings(encounter, zone),
    }
    return View(zone.name, "screens/zones/zone.html", context, "Placing uses nobody’s turn.")


@dialog
def place_dialog(session: Session, among: str) -> View:
    encounter, who = session.encounter, picking.split_ids(among)
    whom = encounter.creature(who[0]).name if len(who) == 1 else plural(len(who), "creature")
    buttons = table.place_buttons(encounter, who)
    return choice_dialog(f"Put {whom} at", {"": buttons}, "This uses nobody’s turn.")
