"""A zone in a few words."""

from rip_core.fight import Zone


def whereabouts(zone: Zone) -> str:
    """What a row says of a creature in this zone, such as "Ridge · in cover"."""
    return " · ".join([zone.name, *dict.fromkeys(held.name.lower() for held in zone.conditions)])
