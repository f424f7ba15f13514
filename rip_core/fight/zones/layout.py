"""A fight's line of zones as a whole: reading it, writing it and changing it."""

from collections.abc import Sequence
from functools import cache

from rip_core.fight.conditions.effects import Condition
from rip_core.fight.state.encounter import MAX_ZONES, Encounter, SetUp, Zone, starting_zone
from rip_core.rules import Refusal, Rules
from rip_core.rules.names import name_key
from rip_core.rules.records import checked, data_file
from rip_core.text.zones import WrittenZone, read_zone, split_zones, write_zones, zone_key


@cache
def ready_layouts() -> dict[str, str]:
    """The ready lines of zones, by name."""
    return data_file("zones")


def zones_line(zones: Sequence[Zone]) -> str:
    """The zones as the GM would type them. It names secret conditions too."""
    return write_zones(
        WrittenZone(z.name, z.rough, z.narrow, tuple(dict.fromkeys(c.name for c in z.conditions)))
        for z in zones
    )


def zone_named(zones: Sequence[Zone], name: str) -> int:
    """The position of the zone with this name, whatever its case or spacing."""
    wanted = zone_key(name)
    for at, zone in enumerate(zones):
        if zone_key(zone.name) == wanted:
            return at
    if not zones:
        raise Refusal(f"This fight has no zones, so nobody can be at “{name}”. Add zones first.")
    names = ", ".join(zone.name for zone in zones)
    raise Refusal(f"There is no zone called “{name}”. The zones are: {names}.")


def read_zones(texts: Sequence[str], rules: Rules) -> tuple[Zone, ...]:
    """The zones that these texts describe, one each. A single text is read as a whole line."""
    if len(texts) == 1:
        texts = split_zones(texts[0]) or texts
    if len(texts) == 1 or len(texts) > MAX_ZONES:
        raise Refusal(f"A fight has from 2 to {MAX_ZONES} zones, or none. This has {len(texts)}.")
    zones = tuple(_zone(read_zone(text), rules) for text in texts)
    for at, zone in enumerate(zones):
        if zone_named(zones, zone.name) != at:
            raise Refusal(f"Two zones are called “{zone.name}”. Give each a name of its own.")
    return zones


def _zone(written: WrittenZone, rules: Rules) -> Zone:
    # "Cover" will do for "In cover".
    short = {name_key(k.name).removeprefix("in "): k.name for k in rules.condition_list}
    listed = short | {name_key(kind.name): kind.name for kind in rules.condition_list}
    names = (listed.get(name_key(name), name) for name in written.conditions)
    conditions = tuple(map(Condition, dict.fromkeys(names)))
    try:
        return checked(Zone(written.name, written.rough, written.narrow, conditions))
    except Refusal as refusal:
        raise Refusal(f"The zone “{written.name[:30]}”. {refusal.in_words()}") from None


def with_zones(encounter: Encounter, zones: tuple[Zone, ...]) -> Encounter:
    """The encounter with another line of zones, and everyone in the one that replaces their own."""
    old, set_up = encounter.zones, encounter.set_up
    kept = _kept(old, zones)
    was = {now: at for at, now in kept.items()}
    zones = tuple(_continued(z, old[was[at]]) if at in was else z for at, z in enumerate(zones))
    if zones == old:
        return encounter
    # Whoever stood in a zone that has gone goes to the nearest that is left.
    moved = {at: kept[min(kept, key=lambda left: abs(left - at))] for at in range(len(old)) if kept}
    creatures = tuple(
        c._replace(zone=moved.get(c.zone, starting_zone(c.sheet.side, zones)))
        for c in encounter.creatures
    )
    if not zones:
        creatures = tuple(c._replace(zones_moved=0, struck_in_round=0) for c in creatures)
    if encounter.begun or encounter.over:
        set_up = set_up or SetUp()
        # A condition that came or went in play is no part of the set-up, unless this changes it.
        at_first = tuple(
            zone._replace(conditions=set_up.zones[was[at]].conditions)
            if at in was and set_up.zones and zone.conditions == old[was[at]].conditions
            else zone
            for at, zone in enumerate(zones)
        )
        states = (
            s if s.zone is None else s._replace(zone=moved.get(s.zone)) for s in set_up.creatures
        )
        set_up = set_up._replace(zones=at_first, creatures=tuple(states))
    return encounter._replace(zones=zones, creatures=creatures, set_up=set_up)


def _kept(old: Sequence[Zone], new: Sequence[Zone]) -> dict[int, int]:
    """The new position of each zone that stays, under its own name or another.

    A new name is a renaming if it stands where an old one has gone, after the same zone. A line
    of another length that shares no name with the old one is a fresh start.
    """
    positions = {zone_key(zone.name): at for at, zone in enumerate(new)}
    kept = {
        at: positions[zone_key(z.name)] for at, z in enumerate(old) if zone_key(z.name) in positions
    }
    if kept or len(old) == len(new):
        for at in range(len(old)):
            in_its_place = kept.get(at - 1, at - 1) + 1
            if at not in kept and in_its_place < len(new) and in_its_place not in kept.values():
                kept[at] = in_its_place
    return kept


def _continued(zone: Zone, old: Zone) -> Zone:
    """The zone, with the time left and the secrecy of any condition that it already had."""
    conditions = (
        [held for held in old.conditions if name_key(held.name) == name_key(new.name)] or [new]
        for new in zone.conditions
    )
    return checked(zone._replace(conditions=tuple(c for alike in conditions for c in alike)))
