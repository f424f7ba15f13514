"""The lines of the log that players get."""

from collections.abc import Iterable, Mapping

from rip_core.damage import MESSAGES as FIGHT_MESSAGES
from rip_core.messages import campaign, combined, worded
from rip_core.rules.events import Event
from rip_core.views.allowed import is_in_sight
from rip_core.views.records import LINES, MAX_ROLLS, Line, Roll

_MESSAGES = combined(FIGHT_MESSAGES, campaign.MESSAGES)


def lines(events: Iterable[Event], visible: set[int], names: Mapping[int, str]) -> tuple[Line, ...]:
    """The latest lines, newest first. `names` replaces those of renumbered creatures.

    A creature that has been removed may have been hidden at the end, so its lines go too.
    """
    in_sight = visible | {0}
    told = [event for event in events if event.public and is_in_sight(event, in_sight)]
    return tuple(
        Line(_text(event, names), event.tone, _rolls(event, in_sight))
        for event in reversed(told[-LINES:])
    )


def _text(event: Event, names: Mapping[int, str]) -> str:
    """Worded afresh from its facts, since the stored sentence has the GM's names in it."""
    if event.outcome not in _MESSAGES.get(event.kind, ()):  # as in a log of format 1
        return event.text
    facts = event.facts
    if event.who:
        other = facts.other and names.get(event.who[-1], facts.other)
        facts = facts._replace(who=names.get(event.who[0], facts.who), other=other)
    return worded(event._replace(facts=facts), _MESSAGES).text


def _rolls(event: Event, visible: set[int]) -> tuple[Roll, ...]:
    """A hero's roll against a hidden creature would be a sign of it."""
    if not visible.issuperset(event.involved):
        return ()
    rolls = [
        Roll(roll.label, roll.value)
        for roll in event.rolls
        if roll.open and roll.who in visible and isinstance(roll.value, int)
    ]
    return tuple(rolls[-MAX_ROLLS:])
