"""The units in which a form asks for a span of time."""

from typing import Literal

from rip_core.rules import DAY, HOUR, MINUTE, YEAR

Unit = Literal["seconds", "minutes", "hours", "days", "weeks", "years"]
UNITS: dict[Unit, int] = {
    "seconds": 1,
    "minutes": MINUTE,
    "hours": HOUR,
    "days": DAY,
    "weeks": 7 * DAY,
    "years": YEAR,
}
