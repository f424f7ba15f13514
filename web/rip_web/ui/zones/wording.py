"""A zone in a few words."""

from rip_core.fight import Zone
from rip_web.ui.conditions.wording import name_of


def whereabouts(zone: Zone) -> str:
    """What a row says of a creature in this zone, such as "Ridge · in cover"."""
    held = (name_of(each.name.lower(), secret=each.secret) for each in zone.conditions)
    return " · ".join([zone.name, *held])
