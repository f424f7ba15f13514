"""The zones as the GM sees them, with hidden creatures and secret conditions."""

from collections.abc import Iterable, Mapping

from rip_core.fight import Encounter, Zone
from rip_core.fight.badges import zone_notes
from rip_core.fight.commands import EndCircumstance, SetZone
from rip_web.app.regions import Region, cached_region
from rip_web.app.registry import action, dialogs, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.rolls import play
from rip_web.ui.conditions.wording import in_full
from rip_web.ui.creatures.glances import looks_of
from rip_web.ui.looks import Look, looks
from rip_web.ui.picking.picking import join_ids, split_ids
from rip_web.ui.zones.strip import Cell, Occupant, cells

_STRIP = "ui/zones/region.html"


def cells_of(encounter: Encounter, drawn: Mapping[int, Look], acting: int = 0) -> tuple[Cell, ...]:
    """A cell for each zone. `drawn` has each creature's look by id, and `acting` marks its zone."""
    occupants = (
        Occupant(
            creature.zone,
            creature.name,
            drawn[creature.id],
            hero=creature.sheet.side == "party",
            standing=encounter.status_of(creature).able,
            acting=creature.id == acting,
            mob=creature.mob and not creature.alone and (creature.mob, creature.sheet.side),
            hidden=creature.hidden,
            id=creature.id,
        )
        for creature in encounter.creatures
        if creature.is_present
    )
    return cells(
        [(zone.name, " · ".join(zone_notes(encounter, zone))) for zone in encounter.zones],
        occupants,
    )


def still_strip(encounter: Encounter) -> Region | str:
    """The strip only to look at, or nothing if there are no zones."""
    if not encounter.zones:
        return ""
    return cached_region("", _STRIP, cells=cells_of(encounter, looks(encounter.creatures)))


def draggable_strip(session: Session, id_: str, taps: Iterable[tuple[Do, str]]) -> Region:
    """The strip with an action and its words for each zone, and tokens that can be dragged."""
    drops = tuple(do(put_in_zone, zone.name) for zone in session.encounter.zones)
    acting = 0 if session.route.scene else session.encounter.acting
    shown = cells_of(session.encounter, looks_of(session), acting)
    return cached_region(id_, _STRIP, id=id_, cells=shown, taps=tuple(taps), drops=drops)


def prepared_strip(session: Session) -> Region | str:
    """The strip of a draft, where a tap opens a zone. Nothing if there are no zones."""
    taps = [(do(dialogs.zone, zone.name), "Open it") for zone in session.encounter.zones]
    return draggable_strip(session, "prepared-zones", taps) if taps else ""


def place_buttons(encounter: Encounter, who: tuple[int, ...]) -> list[Button]:
    """A button for each zone, which puts these creatures there."""
    now = {encounter.creature(one).zone for one in who}
    return [
        Button(zone.name, do(put_in_zone, zone.name, join_ids(who)), on=now == {at})
        for at, zone in enumerate(encounter.zones)
    ]


def endings(encounter: Encounter, zone: Zone) -> list[Button]:
    """A button to end each of a zone's conditions."""
    return [
        Button(
            f"{text}: {zone.name}",
            do(EndCircumstance(held.name, secret=held.secret, zone=zone.name)),
        )
        for held, text in in_full(encounter, zone)
    ]


@action
def put_in_zone(session: Session, zone: str, among: str = "", *, stay: bool = False) -> None:
    """Put creatures in a zone, using no turn. With `stay`, the dialog stays open."""
    dialog = session.route.dialog if stay else ""
    play.start(session, SetZone(split_ids(among), zone))
    session.long_work.afterwards(lambda: session.show(session.route.dialog or dialog))
