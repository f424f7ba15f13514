"""Reads and writes where the party starts, and when it acts: `hero 2, at ridge, before Maul`."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rip_core.campaign.records import PartyPlace, Scene
from rip_core.fight import Creature
from rip_core.fight.state.numbering import split_number
from rip_core.rules.name_counts import in_plural
from rip_core.rules.names import name_key
from rip_core.text.words import spelt, written

PARTY = 0  # in place of a hero's number
HERO = re.compile(r"(?i)hero ([1-9]\d?)\b:?")
ORDER = re.compile(r"(?i)(?:go(?:es)? |acts? )?(first|last|before .+)")


def _first(creatures: Sequence[Creature]) -> int:
    return creatures[0].id if creatures else 0


def _called(typed: str, creatures: Sequence[Creature]) -> int | None:
    """The id of the first with this name, or else of one that "Brack" or "the orcs" fits."""
    found = [c.id for c in creatures if name_key(c.name) == name_key(typed)]
    words = set(name_key(typed).split()) - {"the"}
    for one in creatures if words else ():
        names = f"{one.name} {in_plural(split_number(one.name)[0])}"
        found += [one.id] * (words <= set(name_key(names).split()))
    return found[0] if found else None


def acts_before(order: str, creatures: Sequence[Creature]) -> int | None:
    """The id that "first", "last" or "before Maul" puts a hero ahead of. None if Maul is absent."""
    word, _, name = order.partition(" ")
    if not name:
        return 0 if word.lower() == "last" else _first(creatures)
    return _called(spelt(name), creatures)


def places_of(
    before: Mapping[int, int], zones: Mapping[int, int], creatures: Sequence[Creature]
) -> tuple[PartyPlace, ...]:
    """A place for each hero up to the last who has one of their own, and one for the rest."""
    usual = PartyPlace(_first(creatures))
    party = PartyPlace(before.get(PARTY, usual.before), 0, zones.get(PARTY, 0))
    heroes = range(1, max([PARTY, *before, *zones]) + 1)
    own = [PartyPlace(before.get(n, party.before), 0, zones.get(n, party.zone)) for n in heroes]
    return (*own, party) if own or party != usual else ()


def write_zone(name: str) -> str:
    text = written(name, capital=True)
    return f"at {text[0].lower()}{text[1:]}" if text[1:].islower() else f"at {text}"


def write_places(scene: Scene) -> Iterator[str]:
    """An item for where most of the party starts, and one for each hero who starts otherwise."""
    creatures, zones = scene.foes.creatures, scene.foes.zones
    orders = {c.id: f"before {written(c.name, capital=True)}" for c in creatures} | {0: "last"}
    orders[_first(creatures)] = "first"
    usual, places = PartyPlace(_first(creatures)), [p._replace(hero=0) for p in scene.places]
    [(most, _)] = Counter(reversed(places)).most_common(1) or [(usual, 0)]
    for hero, place in enumerate((most, *places)):
        implied = usual if hero == PARTY else most
        said = [write_zone(zones[place.zone].name)] if place.zone != implied.zone else []
        if said := said + [orders[place.before]] * (place.before != implied.before):
            yield f"Party: {', '.join([f'hero {hero}'] * (hero != PARTY) + said)}"
