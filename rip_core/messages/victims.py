"""The events of many attacks, grouped by victim and summed up to be read aloud."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from rip_core.messages.blows import (
    TonedText,
    as_worded,
    by_a_crowd,
    by_a_power,
    by_one_attacker,
    is_one_of_several,
    noun_for,
    through_a_parry,
    tone_rank,
)
from rip_core.rules.events import Event
from rip_core.rules.wording import plural, sentence

_BLOWS = ("attack", "hit", "harm", "power")
_SEEN_TO_FOLLOW = ("state", "death", "part", "turn", "work", "condition")
_FOLLOW = (*_SEEN_TO_FOLLOW, "affliction", "soul", "care")


class Victim(NamedTuple):
    """All that a run of attacks did to one creature."""

    who: int
    name: str
    parts: tuple[TonedText, ...]  # to read aloud
    tone: str  # the worst that happened
    attacks: tuple[tuple[Event, ...], ...]  # each one's own event, then what came of it

    @property
    def text(self) -> str:
        return "".join(words for words, _ in self.parts)

    @property
    def aside(self) -> str:
        """The text for the GM alone: the figures, and what cannot be seen, such as a poison."""
        said = []
        for event in chain(*self.attacks):
            if event.kind not in _BLOWS + _SEEN_TO_FOLLOW:
                said.append(event.text)
            # Of several blows, each one's figures are led by its place or its defence.
            label = event.facts.defence if event.kind == "attack" else event.facts.place
            is_labelled = self.attacks[1:] and label and event.aside and event.kind in _BLOWS
            said.append(f"{sentence(label)}: {event.aside}" if is_labelled else event.aside)
        return " ".join(filter(None, said))

    @property
    def counted(self) -> str:
        """The number of attacks in words, such as "4 arrows". Other harm is not counted."""
        blows = [attack[0] for attack in self.attacks if attack[0].kind != "harm"]
        return plural(len(blows), noun_for(blows)) if blows else ""


class Summary(NamedTuple):
    victims: tuple[Victim, ...]  # worst first
    rest: tuple[Event, ...]  # whatever was no part of an attack


def by_victim(events: Iterable[Event]) -> Summary:
    """Group events by the creature attacked. They may be those of a half-finished command."""
    attacks: dict[int, list[list[Event]]] = {}
    latest: list[Event] = []
    rest, powers = [], set()
    for event in events:
        if is_power := (event.kind, event.outcome) in (("power", "used"), ("spell", "released")):
            powers.add((event.who, event.facts.source))
        if is_power or _is_told_apart(event):
            latest = []
            rest.append(event)
        elif latest and gets_through(event, latest[0]):
            latest.append(event)
        elif event.kind in _BLOWS and not (latest and _resists_rider(event)):
            latest = [event]
            attacks.setdefault(event.who[0], []).append(latest)
        elif latest and _follows(event, latest[0]):
            latest.append(event)
        else:
            rest.append(event)
    named = _attacker_names([attack[0] for suffered in attacks.values() for attack in suffered])
    victims = [_victim(who, suffered, powers, named) for who, suffered in attacks.items()]
    victims.sort(key=_how_badly_hit, reverse=True)
    return Summary(tuple(victims), tuple(rest))


def count_blows(events: Iterable[Event]) -> int:
    """How many of the events are of a kind that `by_victim` takes for an attack."""
    return sum(event.kind in _BLOWS for event in events)


def _is_told_apart(event: Event) -> bool:
    """Whether it is a secret fire, or news that the members of a mob are likely to share."""
    is_harm, is_numbered = event.kind == "harm", event.facts.who[-1:].isdecimal()
    is_shared = is_numbered and (is_harm or event.outcome == "resisted a spell")
    return is_shared or (is_harm and not event.public)


def _resists_rider(event: Event) -> bool:
    return event.kind == "power" and not event.who[1:]


def gets_through(event: Event, blow: Event) -> bool:
    """Whether an event is the damage that got through the parry in `blow`."""
    same = (event.kind, event.facts.defence, event.who) == ("hit", "parry", blow.who)
    return same and blow.outcome == "parried" and all(r.topic != "defence" for r in event.rolls)


def landing(attack: Sequence[Event]) -> Event:
    """The event that says how an attack ended: its first, unless some got through a parry."""
    return attack[1] if attack[1:] and attack[1].kind == "hit" else attack[0]


def _attacker_names(blows: Sequence[Event]) -> dict[str, str]:
    """What to call each attacker whose weapon is named, by its name.

    One of a kind goes by its name. Numbered creatures are named if they make several attacks or
    are of more than one kind, and by their kind if more than one of it attacks. The rest are a
    crowd, whose attacks are just counted.
    """
    kinds, names = {}, {blow.facts.other for blow in blows}
    is_mixed = len({name.rpartition(" ")[0] for name in names if name[-1:].isdecimal()}) > 1
    for blow in blows:
        name = blow.facts.other
        stem, _, number = name.rpartition(" ")
        if not (stem and number.isdecimal()):
            kinds[name] = name
        elif is_mixed or is_one_of_several(blow):
            kinds[name] = stem
    counts = Counter(kinds.values())
    return {name: kind if counts[kind] > 1 else name for name, kind in kinds.items() if name}


def _follows(event: Event, blow: Event) -> bool:
    if event.kind == "condition" and not (event.outcome == "set" and event.public):
        return False
    if event.kind in ("turn", "work") and event.outcome not in ("next lost", "stopped"):
        return False
    follows = event.kind in _FOLLOW or _resists_rider(event)
    return follows and (event.who[:1], event.at) == (blow.who[:1], blow.at)


def is_stopped(blow: Event) -> bool:
    """Whether a blow was a miss, or was parried, dodged or resisted."""
    return blow.kind == "attack" or (blow.kind == "power" and blow.outcome != "struck")


def _how_badly_hit(victim: Victim) -> tuple[int, int]:
    """A sort key for how badly a victim fared. A harmless hit is worse than a stopped blow."""
    landed = sum(not is_stopped(landing(attack)) for attack in victim.attacks)
    return max(tone_rank(victim.tone), 0 if landed else -1), landed


def _victim(
    who: int,
    attacks: list[list[Event]],
    powers: set[tuple[tuple[int, ...], str]],
    named: dict[str, str],
) -> Victim:
    """Sum up the attacks on one creature. `powers` has the user and name of each power used."""
    blows = [landing(attack) for attack in attacks]
    seen = (*_SEEN_TO_FOLLOW, "power")
    after = [event for attack in attacks for event in attack[1:] if event.kind in seen]
    tone = max((event.tone for event in (*blows, *after)), key=tone_rank)
    said: list[list[TonedText]] = []
    by_weapon: dict[tuple[str, str], list[Event]] = {}
    for attack, blow in zip(attacks, blows, strict=True):
        if (blow.who[1:], blow.facts.source) in powers:
            said.append(by_a_power(blow))
        elif blow is not attack[0]:
            said.append(through_a_parry(blow))
        else:
            attacker = named.get(blow.facts.other, "")
            by_weapon.setdefault((attacker, attacker and blow.facts.source), []).append(blow)
    for (attacker, _), alike in by_weapon.items():
        is_one = all(blow.facts.other == attacker for blow in alike)
        said += by_one_attacker(alike) if attacker and is_one else by_a_crowd(alike, attacker)
    said += map(as_worded, _consequences(after))
    parts = [part for each in said for part in ((" ", ""), *each)][1:]
    return Victim(who, blows[0].facts.who, tuple(parts), tone, tuple(map(tuple, attacks)))


def _consequences(after: Sequence[Event]) -> list[Event]:
    """The consequences worth telling. For one who fell, only lost limbs and the final state."""
    falls = [event for event in after if event.kind == "death" or event.outcome == "fell"]
    told = [*(event for event in after if event.kind == "part"), falls[-1]] if falls else after
    return list({event.text: event for event in told}.values())
