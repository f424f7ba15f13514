"""The lines of the log that players get."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice

from rip_core.damage import MESSAGES as FIGHT_MESSAGES
from rip_core.fight import said_once
from rip_core.messages import campaign, combined, worded
from rip_core.messages.blows import is_one_of_several, through_a_parry, with_its_weapon
from rip_core.messages.victims import gets_through
from rip_core.rules.events import Event, is_opposed
from rip_core.views.allowed import is_in_sight
from rip_core.views.records import LINES, MAX_ROLLS, Line, Roll

_MESSAGES = combined(FIGHT_MESSAGES, campaign.MESSAGES)


def lines(
    events: Sequence[Event],
    visible: set[int],
    names: Mapping[int, str],
    mobs: Mapping[int, int],
    viewer: int = 0,
) -> tuple[Line, ...]:
    """The latest lines, newest first. What happens to a mob is said once.

    `names` replaces those of renumbered creatures, and `mobs` numbers each member's mob. A
    creature that has been removed may have been hidden at the end, so its lines go too.
    A `viewer` is a hidden hero, whose player also gets the lines that only it keeps from the rest.
    """
    in_sight = visible | {0}

    def subject(event: Event) -> object:
        return (event.who and mobs.get(event.who[0])) or event.who[:1]

    seen = (e for e in reversed(events) if e.is_for(viewer) and is_in_sight(e, in_sight))
    told = _one_line_a_blow(seen, lambda event: _reworded(event, in_sight, names))
    runs = (list(run) for _, run in groupby(told, subject))
    said = (event for run in runs for event in reversed(said_once(run[::-1])))
    return tuple(Line(event.text, event.tone, _rolls(event)) for event in islice(said, LINES))


def _reworded(event: Event, visible: set[int], names: Mapping[int, str]) -> Event:
    """The event worded again from its facts, with the players' names for its creatures."""
    # A hero's roll against a hidden creature would be a sign of it.
    rolls = event.rolls if visible.issuperset(event.involved) else ()
    event = event._replace(rolls=tuple(roll for roll in rolls if roll.open and roll.who in visible))
    if event.outcome not in _MESSAGES.get(event.kind, ()):  # as in a log of format 1
        return event
    facts = event.facts
    if event.who:
        other = facts.other and names.get(event.who[-1], facts.other)
        facts = facts._replace(who=names.get(event.who[0], facts.who), other=other)
    event = worded(event._replace(facts=facts), _MESSAGES)
    return event._replace(text=with_its_weapon(event)) if is_one_of_several(event) else event


def _one_line_a_blow(
    newest_first: Iterable[Event], reword: Callable[[Event], Event]
) -> Iterator[Event]:
    """The events reworded, with each parry and the damage that got through it as one line."""
    later = None
    for event in newest_first:
        # Asked before rewording, which drops the roll of a defence that the GM called.
        if later and gets_through(later, event):
            hit, later = reword(later), None
            text = "".join(words for words, _ in through_a_parry(hit))
            yield hit._replace(text=text, rolls=reword(event).rolls + hit.rolls)
            continue
        if later:
            yield reword(later)
        later = event
    if later:
        yield reword(later)


def _rolls(event: Event) -> tuple[Roll, ...]:
    """Each die as it was rolled. What it counts as is told only where an opponent is the cause."""
    rolls = []
    for roll in event.rolls:
        if isinstance(roll.value, int):
            rolls.append(Roll(roll.label, roll.apparent or roll.value))
            if roll.apparent and is_opposed(event.why):
                rolls.append(Roll("Counts as", roll.value))
    return tuple(rolls[-MAX_ROLLS:])
