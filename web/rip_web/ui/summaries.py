"""Results as they are read aloud: shortened, and marked if they hold a secret."""

from rip_core.fight import said_once
from rip_core.messages.victims import Summary, Victim, by_victim, count_blows, landing
from rip_core.rules.events import Event
from rip_core.views.allowed import is_allowed

LONGEST = 60  # seconds


def summed_up(events: tuple[Event, ...]) -> Summary | None:
    """The events grouped by victim, if they are several blows within a minute. Otherwise None."""
    if count_blows(events) < 2 or events[-1].at - events[0].at > LONGEST:
        return None
    summary = by_victim(events)
    attacks = [attack for victim in summary.victims for attack in victim.attacks]
    # What gets through a parry is two events, which would read as two attacks.
    return summary if attacks[1:] or any(landing(one) is not one[0] for one in attacks) else None


def withheld(events: tuple[Event, ...]) -> str:
    """A warning against reading a result aloud, if it has news that is kept from the players."""
    news = [event.public for event in events if is_allowed(event, "party")]
    return "" if all(news) else "Partly secret:" if any(news) else "Secret:"


def spoken(events: tuple[Event, ...]) -> str:
    """A result as a screen reader announces it."""
    victims, rest = summed_up(events) or ((), events)
    told: list[Victim | Event] = [*victims, *said_once(rest)]
    return " ".join(f"{each.text} {each.aside}" for each in told[:12])
