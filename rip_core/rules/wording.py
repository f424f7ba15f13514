"""Numbers, times and names as text for people to read."""

from rip_core.rules.terms import DAY, HOUR, MINUTE, YEAR

_UNITS = (("year", YEAR), ("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1))
_COMMON = ("A", "An", "The", "Harm", "Fire", "Gas", "Frost", "Lightning")


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if abs(count) == 1 else many or one + 's'}"


def with_half(number: float) -> str:
    """A whole or half number: "3", "½", "−13½"."""
    whole, half = divmod(round(abs(number) * 2), 2)
    return "−" * (number < 0) + (str(whole) if whole or not half else "") + "½" * half


def in_points(number: float) -> str:
    return f"{with_half(number)} {'point' if 0 < abs(number) <= 1 else 'points'}"


def dice_change(dice: int) -> str:
    return f"{signed(dice)} {'die' if abs(dice) == 1 else 'dice'}"


def span(seconds: int) -> str:
    """A length of time in its two largest units: "3 days 4 hours"."""
    parts: list[str] = []
    for name, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append(plural(count, name) if count else "")
    return " ".join(parts[:2]).strip() or "0 seconds"


def _rounded(seconds: int) -> int:
    """A length of time to the nearest day, 6 hours or 5 minutes, the longer the coarser."""
    for least, unit in ((3 * DAY, DAY), (DAY, 6 * HOUR), (HOUR, 5 * MINUTE)):
        if seconds >= least:
            return round(seconds / unit) * unit
    return seconds


def rounded_span(seconds: int) -> str:
    """A length of time as people say it: "2 weeks", and not "13 days 23 hours"."""
    weeks, days = divmod(round(seconds / DAY), 7)
    if not days and 1 <= weeks <= 8:
        return plural(weeks, "week") if weeks > 1 else "a week"
    return span(_rounded(seconds))


def brief_span(seconds: int) -> str:
    """A length of time for a badge, in one unit: "3 min". It agrees with `rounded_span`."""
    seconds = _rounded(seconds)
    if seconds >= 3 * DAY:
        return f"{seconds // DAY} days"
    if seconds >= 2 * HOUR:
        return f"{seconds // HOUR} h"
    return f"{seconds // MINUTE} min" if seconds >= MINUTE else f"{seconds} s"


def hour_of_day(now: int) -> str:
    return f"{now % DAY // HOUR:02}:{now % HOUR // MINUTE:02}"


def moment(now: int) -> str:
    return f"Day {now // DAY + 1}, {hour_of_day(now)}"


def sentence(text: str) -> str:
    """The text with a capital first letter."""
    return text[:1].upper() + text[1:]


def as_common_noun(name: str) -> str:
    """A power such as "Wail" in mid-sentence. "EMP" and "Medusa’s gaze" keep their capitals."""
    plain = name == name.capitalize() and not {"'", "’"} & set(name)
    return name.lower() if plain else name


def in_sentence(label: str) -> str:
    """A label such as "A fall" in mid-sentence. What may be someone's name keeps its capital."""
    first = label.partition(" ")[0]
    return first.lower() + label[len(first) :] if first in _COMMON else label
