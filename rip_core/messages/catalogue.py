"""Turns an event's kind, outcome and facts into its sentence.

A message is a whole sentence. A `{blank}` is a field of `Facts`, or `{doing}` for a continuous
action, and may name one of `phrases.FORMATS`. `*Stars*` mark the words that a screen may stress.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rip_core.messages.phrases import doing, filled
from rip_core.rules.events import Event, Facts


class Message(NamedTuple):
    """A sentence with an aside for the GM alone. One with no aside is written as plain text."""

    text: str
    aside: str = ""
    aside_if: Callable[[Facts], object] = lambda _: True


Outcomes = Mapping[str, Message | str]
Catalogue = Mapping[str, Outcomes]  # by kind


def as_message(entry: Message | str) -> Message:
    return Message(entry) if isinstance(entry, str) else entry


def combined(*catalogues: Catalogue) -> Catalogue:
    """Merge catalogues. They may share a kind, but not an outcome of it."""
    whole: dict[str, dict[str, Message | str]] = {}
    for catalogue in catalogues:
        for kind, outcomes in catalogue.items():
            known = whole.setdefault(kind, {})
            if twice := known.keys() & outcomes.keys():
                raise ValueError(f"{kind}: {min(twice)} has two sentences.")
            known.update(outcomes)
    return whole


def worded(event: Event, catalogue: Catalogue) -> Event:
    """The event with its text, aside and stress filled in."""
    message, facts = as_message(catalogue[event.kind][event.outcome]), event.facts
    values = facts._asdict() | {"doing": doing(facts.activity, facts.name)}
    # Stars are found before the blanks are filled, since a name may hold one.
    parts = [filled(part, values) for part in message.text.split("*")]
    return event._replace(
        text="".join(parts),
        aside=filled(message.aside, values) if message.aside_if(facts) else "",
        stress=(len(parts[0]), len(parts[0] + parts[1])) if len(parts) > 1 else (),
    )
