"""Fills in a message's blanks, with the grammar and units that they ask for."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from string import Formatter
from typing import Any

from rip_core.dice import describe_pool
from rip_core.rules.terms import DAY
from rip_core.rules.wording import (
    as_common_noun,
    dice_change,
    in_sentence,
    moment,
    plural,
    rounded_span,
    signed,
    span,
)

_ACTIVITIES = {"loading": "loading {}", "casting": "casting {}", "aiding": "giving aid"}
# What may follow the colon in a blank such as {seconds:span}.
FORMATS: dict[str, Callable[[Any], str]] = {
    "": str,
    "dice": dice_change,
    "herbs": lambda count: plural(count, "herb"),
    "common": as_common_noun,
    "mid-sentence": in_sentence,
    "minus": lambda number: str(number).replace("-", "−"),
    "moment": moment,
    "or none": lambda count: str(count or "none"),
    "pool": describe_pool,
    "rations": lambda count: plural(count, "ration"),
    "rounded": lambda seconds: rounded_span(seconds) if seconds % DAY else span(seconds),
    "rounds": lambda count: plural(count, "round"),
    "signed": signed,
    "span": span,
    "the": lambda name: "the " + re.sub("(?i)^(an?|the) ", "", as_common_noun(name)),
    "title": str.title,
    "zones": lambda count: plural(count, "zone"),
}


@cache
def _pieces(message: str) -> tuple[tuple[str, str | None, Callable[[Any], str]], ...]:
    parsed = Formatter().parse(message)
    return tuple((text, blank, FORMATS[form or ""]) for text, blank, form, _ in parsed)


def filled(message: str, values: Mapping[str, object]) -> str:
    """The message with each `{blank}` replaced by its value."""
    return "".join(
        [text + form(values[blank]) if blank else text for text, blank, form in _pieces(message)]
    )


def with_and(names: Iterable[str]) -> str:
    """Such as "Ann, Bo and Cy"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def doing(activity: str, name: str) -> str:
    """A continuous action in words, such as "loading the bow", to follow "starts" or "stops"."""
    return _ACTIVITIES[activity].format(name).strip() if activity in _ACTIVITIES else name
