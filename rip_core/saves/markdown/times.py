"""Reads and writes times of day and lengths of time: `23:00`, `dusk`, `3 days 4 hours`."""

import re

from rip_core.rules.name_counts import count_in
from rip_core.rules.terms import DAY, HOUR, MAX_SKIP, MINUTE, YEAR
from rip_core.rules.wording import plural

HOURS = {
    "midnight": 0, "dawn": 6, "sunrise": 6, "morning": 9, "noon": 12, "midday": 12,
    "afternoon": 15, "dusk": 18, "sunset": 18, "evening": 20, "night": 22,
}  # fmt: skip
_WRITTEN_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
UNITS = _WRITTEN_UNITS | {"year": YEAR, "month": 30 * DAY, "week": 7 * DAY}
_SHORT_UNITS = {"d": DAY, "h": HOUR, "hr": HOUR, "min": MINUTE, "sec": 1}
_CLOCK = re.compile(r"(\d\d?)(?:([:.h])(\d\d)?(?::(\d\d))?)? ?(?:([ap])\.?m\.?)?")
_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d{1,3})?|half an? |[a-z]+ ) ?([a-z]+?)s?\b,? ?(?:and )?")
_AMOUNTS = {"a": 1, "an": 1, "half a": 0.5, "half an": 0.5}


def _tidied(text: str) -> str:
    return re.sub(r"^(?:at|about|around|in the) ", "", " ".join(text.lower().split()))


def read_time(text: str) -> int | None:
    """The seconds from midnight. A bare number is no time, as it could be either of two."""
    text = _tidied(text)
    if text in HOURS:
        return HOURS[text] * HOUR
    if not (found := _CLOCK.fullmatch(text)) or not (found[2] or found[5]):
        return None
    hour, minute, second = (int(found[at] or 0) for at in (1, 3, 4))
    if hour > (12 if found[5] else 24) or max(minute, second) > 59:
        return None
    if found[5]:
        hour = hour % 12 + 12 * (found[5] == "p")
    return (hour * HOUR + minute * MINUTE + second) % DAY


def write_time(seconds: int) -> str:
    clock = f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    return f"{clock}:{seconds % MINUTE:02}" if seconds % MINUTE else clock


def read_span(text: str) -> int | None:
    """The seconds in a length of time, or None if it is not one that the clock can skip."""
    text, at, total = _tidied(text).rstrip("."), 0, 0.0
    while found := _AMOUNT.match(text, at):
        typed, unit = found[1].strip(), (UNITS | _SHORT_UNITS).get(found[2])
        amount = float(typed) if typed[0].isdecimal() else _AMOUNTS.get(typed) or count_in(typed)
        if not (unit and isinstance(amount, int | float)):
            return None
        at, total = found.end(), total + amount * unit
    return round(total) if text and at == len(text) and total <= MAX_SKIP else None


def write_span(seconds: int) -> str:
    """A length of time, exactly."""
    parts = []
    for name, size in _WRITTEN_UNITS.items():
        count, seconds = divmod(seconds, size)
        parts += [plural(count, name).replace(",", "")] * bool(count)
    return " ".join(parts) or "0 seconds"
