"""Long results made short enough to read aloud."""

from itertools import groupby

from rip_core.fight.numbering import split_number
from rip_core.messages.victims import Summary, Victim, by_victim, landing
from rip_core.rules.events import Event
from rip_core.rules.name_counts import in_plural

LONGEST = 60  # seconds
MOST_FOLDED = 400


def summed_up(events: tuple[Event, ...]) -> Summary | None:
    """Only several blows at much the same time. A long skip keeps its order."""
    if len(events) < 2 or events[-1].at - events[0].at > LONGEST:
        return None
    summary = by_victim(events)
    attacks = [attack for victim in summary.victims for attack in victim.attacks]
    # What gets through a parry is two events, which would read as two attacks.
    return summary if attacks[1:] or any(landing(one) is not one[0] for one in attacks) else None


def spoken(events: tuple[Event, ...]) -> str:
    """A result as a screen reader announces it."""
    victims, rest = summed_up(events) or ((), events)
    told: list[Victim | Event] = [*victims, *folded(rest)]
    return " ".join(f"{each.text} {each.aside}" for each in told[:12])


def folded(events: tuple[Event, ...]) -> tuple[Event, ...]:
    """A run of the same news about many creatures, as its first and "The same goes for…"."""
    told: list[Event] = []
    for _, alike in groupby(events[:MOST_FOLDED], _news):
        first, *others = alike
        names = list(dict.fromkeys(e.facts.who for e in others if e.who != first.who))
        if len(names) == len(others) > 2:
            others = [Event(f"The same goes for {_listed(names, first)}.", first.at, first.round)]
        told += (first, *others)
    return (*told, *events[MOST_FOLDED:])


def _news(event: Event) -> object:
    if not (event.kind and event.who):
        return object()
    return event.kind, event.outcome, event.at, event.round, event.facts[1:]


def _listed(names: list[str], first: Event) -> str:
    kinds: dict[str, list[str]] = {}
    for name in names:
        kinds.setdefault(split_number(name)[0], []).append(name)
    told = split_number(first.facts.who)[0]
    *rest, last = (
        f"{len(each)} {'more ' * (kind == told)}{in_plural(kind)}" if each[1:] else each[0]
        for kind, each in kinds.items()
    )
    return f"{', '.join(rest)} and {last}" if rest else last
