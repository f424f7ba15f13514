"""The sentences for blows that are told together, such as "Two arrows miss Brann"."""

from collections import Counter
from collections.abc import Sequence

from rip_core.rules.events import Event
from rip_core.rules.names import name_key
from rip_core.rules.rulebook import UNARMED
from rip_core.rules.terms import SEVERITIES
from rip_core.rules.wording import as_common_noun, sentence

SEVERAL_ATTACKS = "several-attacks"  # the rule that each of a creature's several attacks cites
_TONES = ("defended", *SEVERITIES, "down", "dead")  # mildest first
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MISSILES = (("crossbow", "bolt"), ("bow", "arrow"), ("sling", "stone"))
_STOPPED = {"parried": "parries", "dodged": "dodges"}

TonedText = tuple[str, str]  # words, and their tone if they are stressed


def is_one_of_several(blow: Event) -> bool:
    """Whether it is one of the several attacks that a creature makes in a turn."""
    return blow.kind in ("attack", "hit") and any(why.rule == SEVERAL_ATTACKS for why in blow.why)


def is_by_power(event: Event) -> bool:
    """Whether it is what a power or a spell did to one of its targets."""
    if event.kind == "power":
        return bool(event.who[1:])
    return event.kind == "hit" and any(why.rule in ("powers", "spellbook") for why in event.why)


def with_its_weapon(blow: Event) -> str:
    """A miss, a defence or a hit, in a sentence that names the weapon."""
    return "".join(words for said in by_one_attacker([blow]) for words, _ in said)


def tone_rank(tone: str) -> int:
    return _TONES.index(tone) if tone in _TONES else -1


def _number(count: int) -> str:
    return _NUMBERS[count - 1] if count <= len(_NUMBERS) else str(count)


def _times(count: int) -> str:
    return {1: "", 2: " twice"}.get(count, f" {_number(count)} times")


def noun_for(blows: Sequence[Event]) -> str:
    """The missile's name, such as "arrow", if all the blows share it. Otherwise "attack"."""
    weapons = {name_key(blow.facts.source) for blow in blows}
    nouns = {next((shot for end, shot in _MISSILES if w.endswith(end)), "attack") for w in weapons}
    return nouns.pop() if len(nouns) == 1 else "attack"


def as_worded(event: Event) -> list[TonedText]:
    """The event's own sentence."""
    before, stressed, after = event.parts
    return [(before, ""), (stressed, event.facts.severity or event.tone), (after, "")]


def by_a_power(blow: Event) -> list[TonedText]:
    """A hit is told of the power or the spell, and not of its user."""
    if blow.kind != "hit":
        return as_worded(blow)
    return [(sentence(f"{blow.facts.source} hits {blow.facts.who}: "), ""), *as_worded(blow)[1:]]


def _weapon(blow: Event) -> str:
    weapon = "blow" if blow.facts.source == UNARMED else as_common_noun(blow.facts.source)
    return f"{blow.facts.other}’s {weapon}"


def through_a_parry(hit: Event) -> list[TonedText]:
    """The sentence for a hit that got through a parry."""
    opening = f"{hit.facts.who} parries {_weapon(hit)}, but some of the blow gets through: "
    return [(opening, ""), *as_worded(hit)[1:]]


def by_one_attacker(blows: Sequence[Event]) -> list[list[TonedText]]:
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
    for hit in sorted((b for b in blows if b.kind == "hit"), key=lambda b: -tone_rank(b.tone)):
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


def by_a_crowd(blows: Sequence[Event], kind: str) -> list[list[TonedText]]:
    """A crowd's misses, defences and hits, with its `kind` and weapon if that is given.

    Only the first sentence says what was thrown, and at whom.
    """
    name, noun = blows[0].facts.who, noun_for(blows)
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
    return said + [as_worded(blow) for blow in blows if blow.kind == "harm"]
