"""Checks a stored body in basic and standard damage."""

from rip_core.damage.injury.body import Injuries
from rip_core.rules.consistency import check_distinct


def check(body: Injuries) -> None:
    check_distinct([injury.ability for injury in body.injuries], "injuries[{}].ability")
