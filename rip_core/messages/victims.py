"""The events of many attacks, grouped by victim and summed up to be read aloud."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from rip_core.rules.events import Event
from rip_core.rules.names import name_key
from rip_core.rules.rulebook import UNARMED
from rip_core.rules.terms import SEVERITIES
from rip_core.rules.wording import as_common_noun, plural, sentence

SEVERAL_ATTACKS = "several-attacks"  # the rule that each of a creature's several attacks cites
_BLOWS = ("attack", "hit", "harm", "power")
_SEEN_TO_FOLLOW = ("state", "death", "part", "turn", "work", "condition")
_FOLLOW = (*_SEEN_TO_FOLLOW, "affliction", "soul", "care")
_TONES = ("defended", *SEVERITIES, "down", "dead")  # mildest first
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MISSILES = (("crossbow", "bolt"), ("bow", "arrow"), ("sling", "stone"))
_STOPPED = {"parried": "parries", "dodged": "dodges"}


TonedText = tuple[str, str]  # words, and their tone if they are stressed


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
        return plural(len(blows), _common_noun(blows)) if blows else ""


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


def is_one_of_several(blow: Event) -> bool:
    """Whether it is one of the several attacks that a creature makes in a turn."""
    return blow.kind in ("attack", "hit") and any(why.rule == SEVERAL_ATTACKS for why in blow.why)


def with_its_weapon(blow: Event) -> str:
    """A miss, a defence or a hit, in a sentence that names the weapon."""
    return "".join(words for said in _blows_by_one([blow]) for words, _ in said)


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


def _tone_rank(tone: str) -> int:
    return _TONES.index(tone) if tone in _TONES else -1


def _how_badly_hit(victim: Victim) -> tuple[int, int]:
    """A sort key for how badly a victim fared. A harmless hit is worse than a stopped blow."""
    landed = sum(not is_stopped(landing(attack)) for attack in victim.attacks)
    return max(_tone_rank(victim.tone), 0 if landed else -1), landed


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
    tone = max((event.tone for event in (*blows, *after)), key=_tone_rank)
    said: list[list[TonedText]] = []
    by_weapon: dict[tuple[str, str], list[Event]] = {}
    for attack, blow in zip(attacks, blows, strict=True):
        if (blow.who[1:], blow.facts.source) in powers:
            said.append(_power(blow))
        elif blow is not attack[0]:
            said.append(through_a_parry(blow))
        else:
            attacker = named.get(blow.facts.other, "")
            by_weapon.setdefault((attacker, attacker and blow.facts.source), []).append(blow)
    for (attacker, _), alike in by_weapon.items():
        is_one = all(blow.facts.other == attacker for blow in alike)
        said += _blows_by_one(alike) if attacker and is_one else _blows(alike, attacker)
    said += map(_parts, _consequences(after))
    parts = [part for each in said for part in ((" ", ""), *each)][1:]
    return Victim(who, blows[0].facts.who, tuple(parts), tone, tuple(map(tuple, attacks)))


def _number(count: int) -> str:
    return _NUMBERS[count - 1] if count <= len(_NUMBERS) else str(count)


def _times(count: int) -> str:
    return {1: "", 2: " twice"}.get(count, f" {_number(count)} times")


def _common_noun(blows: Sequence[Event]) -> str:
    """The missile's name, such as "arrow", if all the blows share it. Otherwise "attack"."""
    weapons = {name_key(blow.facts.source) for blow in blows}
    nouns = {next((shot for end, shot in _MISSILES if w.endswith(end)), "attack") for w in weapons}
    return nouns.pop() if len(nouns) == 1 else "attack"


def _parts(event: Event) -> list[TonedText]:
    before, stressed, after = event.parts
    return [(before, ""), (stressed, event.facts.severity or event.tone), (after, "")]


def _power(blow: Event) -> list[TonedText]:
    if blow.kind != "hit":
        return _parts(blow)
    return [(sentence(f"{blow.facts.source} hits {blow.facts.who}: "), ""), *_parts(blow)[1:]]


def _weapon(blow: Event) -> str:
    weapon = "blow" if blow.facts.source == UNARMED else as_common_noun(blow.facts.source)
    return f"{blow.facts.other}’s {weapon}"


def through_a_parry(hit: Event) -> list[TonedText]:
    """The sentence for a hit that got through a parry."""
    opening = f"{hit.facts.who} parries {_weapon(hit)}, but some of the blow gets through: "
    return [(opening, ""), *_parts(hit)[1:]]


def _blows_by_one(blows: Sequence[Event]) -> list[list[TonedText]]:
    """Misses, defences and hits with one weapon of one attacker. Each sentence names both."""
    name, weapon = blows[0].facts.who, _weapon(blows[0])
    is_plural = weapon.endswith("s") and not weapon.endswith("ss")  # claws, but not a cutlass
    misses, hits, rings = ("miss", "hit", "ring") if is_plural else ("misses", "hits", "rings")
    said: list[list[TonedText]] = []
    failed = Counter(blow.outcome for blow in blows if blow.kind == "attack")
    if failed["missed"]:
        said.append([(f"{weapon} {misses} {name}{_times(failed['missed'])}.", "")])
    for outcome, verb in _STOPPED.items():
        if failed[outcome]:
            said.append([(f"{name} {verb} {weapon}{_times(failed[outcome])}.", "")])
    for armour, landed in _hits_by_armour(blows).items():
        lands = f"{rings} on {name}’s {armour.lower()}" if armour else f"{hits} {name}"
        said.append([(f"{weapon} {lands}{_times(len(landed))}: ", ""), *_results(landed)])
    return said


def _hits_by_armour(blows: Sequence[Event]) -> dict[str, list[Event]]:
    """The hits, worst first, by the armour that turned them."""
    by_armour: dict[str, list[Event]] = {}
    for hit in sorted((b for b in blows if b.kind == "hit"), key=lambda b: -_tone_rank(b.tone)):
        by_armour.setdefault(hit.facts.armour, []).append(hit)
    return by_armour


def _results(hits: Sequence[Event]) -> list[TonedText]:
    results = Counter((hit.parts[1].removesuffix("."), hit.tone) for hit in hits)
    listed = [
        part
        for result, count in results.items()
        for part in (("; ", ""), result, (f",{_times(count)}" if count > 1 else "", ""))
    ]
    return [*listed[1:], (".", "")]


def _blows(blows: Sequence[Event], kind: str) -> list[list[TonedText]]:
    """A crowd's misses, defences and hits, with its `kind` and weapon if that is given.

    Only the first sentence says what was thrown, and at whom.
    """
    name, noun = blows[0].facts.who, _common_noun(blows)
    if kind:
        noun = f"{as_common_noun(kind)} {as_common_noun(blows[0].facts.source)} attack"
    said: list[list[TonedText]] = []

    def counted(count: int) -> str:
        return _number(count) if said else f"{_number(count)} {noun}{'s' * (count > 1)}"

    failed = Counter(blow.outcome for blow in blows if blow.kind == "attack")
    if missed := failed["missed"]:
        verb = "miss" if missed > 1 else "misses"
        said.append([(sentence(f"{counted(missed)} {verb} {name}."), "")])
    for outcome, verb in _STOPPED.items():
        if failed[outcome]:
            said.append([(f"{name} {verb} {counted(failed[outcome])}.", "")])
    for armour, hits in _hits_by_armour(blows).items():
        verb, whom = "hit" if len(hits) > 1 else "hits", "" if said else f" {name}"
        if armour:
            verb = "ring" if len(hits) > 1 else "rings"
            whom = f" on {'' if said else f'{name}’s '}{armour.lower()}"
        said.append([(sentence(f"{counted(len(hits))} {verb}{whom}: "), ""), *_results(hits)])
    return said + [_parts(blow) for blow in blows if blow.kind == "harm"]


def _consequences(after: Sequence[Event]) -> list[Event]:
    """The consequences worth telling. For one who fell, only lost limbs and the final state."""
    falls = [event for event in after if event.kind == "death" or event.outcome == "fell"]
    told = [*(event for event in after if event.kind == "part"), falls[-1]] if falls else after
    return list({event.text: event for event in told}.values())
