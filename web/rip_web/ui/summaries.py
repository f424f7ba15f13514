"""Results as they are read aloud: shortened, and marked if they hold a secret."""

from collections import Counter
from itertools import chain

from rip_core.fight import said_once
from rip_core.fight.state.numbering import split_number
from rip_core.messages.blows import is_by_power
from rip_core.messages.victims import Summary, Victim, by_victim, count_blows, landing
from rip_core.rules.events import Event
from rip_core.views.allowed import is_allowed

LONGEST = 60  # seconds
_MOVES = {("zone", "moved"), ("zone", "ran"), ("action", "moved")}
_USES = {("power", "used"), ("spell", "released")}

Events = tuple[Event, ...]


def summed_up(events: Events) -> Summary | None:
    """The events grouped by victim, if they are several blows within a minute. Otherwise None."""
    if count_blows(events) < 2 or events[-1].at - events[0].at > LONGEST:
        return None
    summary = by_victim(events)
    attacks = [attack for victim in summary.victims for attack in victim.attacks]
    # What gets through a parry is two events, which would read as two attacks.
    return summary if attacks[1:] or any(landing(one) is not one[0] for one in attacks) else None


def in_telling_order(summary: Summary) -> tuple[Events, list[Victim], Events]:
    """What led to the blows, the victims who get a line each, and then everything else.

    What a power or a spell did to a mob is said once, so it is in the last part.
    """
    blows = (attack[0] for victim in summary.victims for attack in victim.attacks)
    struck_with = {(blow.who[1:], blow.facts.source) for blow in blows}
    before: list[Event] = []
    after: list[Event] = []
    for at, event in enumerate(summary.rest):
        what = event.kind, event.outcome
        leads = what in _USES and (not at or (event.who, event.facts.source) in struck_with)
        (before if leads or what in _MOVES else after).append(event)
    mobs = _mobs_under_a_power(summary.victims)
    shared = [event for victim in mobs for event in chain(*victim.attacks)]
    alone = [victim for victim in summary.victims if victim not in mobs]
    return said_once(before), alone, said_once(shared + after)


def _mobs_under_a_power(victims: tuple[Victim, ...]) -> list[Victim]:
    """Those whom only a power or a spell has struck, along with others of their kind."""
    struck = [one for one in victims if all(is_by_power(attack[0]) for attack in one.attacks)]
    kinds = Counter(split_number(one.name)[0] for one in struck)
    return [one for one in struck if kinds[split_number(one.name)[0]] > 1]


def withheld(events: Events) -> str:
    """A warning against reading a result aloud, if it has news that is kept from the players."""
    news = [event.public for event in events if is_allowed(event, "party")]
    return "" if all(news) else "Partly secret:" if any(news) else "Secret:"


def spoken(events: Events) -> str:
    """A result as a screen reader announces it."""
    summary = summed_up(events)
    before, victims, after = in_telling_order(summary) if summary else ((), [], said_once(events))
    told: list[Victim | Event] = [*before, *victims, *after]
    return " ".join(f"{each.text} {each.aside}" for each in told[:12])
