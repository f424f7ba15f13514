"""Checks a stored body in progressive damage."""

from rip_core.damage.capacity.body import PARTS, Capacities
from rip_core.rules.consistency import check_distinct, require


def check(body: Capacities) -> None:
    check_distinct([part.place for part in body.parts], "parts[{}].place")
    require(body.critical in (None, *PARTS), "cannot be the neck", "critical")
    for at, part in enumerate(body.parts):
        require(part.place in PARTS, "cannot be the neck", f"parts[{at}].place")
