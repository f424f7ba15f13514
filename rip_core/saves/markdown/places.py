"""Reads and writes where the party starts, and when it acts: `hero 2, at ridge, before Maul`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rip_core.campaign.records import PartyPlace, Scene
from rip_core.fight import Creature
from rip_core.fight.state.encounter import Zone
from rip_core.fight.state.numbering import split_number
from rip_core.rules.name_counts import in_plural
from rip_core.rules.names import name_key
from rip_core.text.marks import CONTRADICTS, NO_SUCH_ZONE, Mark
from rip_core.text.parts import TextPart
from rip_core.text.vocabulary import nearest_word
from rip_core.text.words import spelt, written
from rip_core.text.zones import zone_key

PARTY = 0  # in place of a hero's number
HERO = re.compile(r"(?i)hero ([1-9]\d?)\b:?")
_ORDER = re.compile(r"(?i)(?:go(?:es)? |acts? )?(first|last|before .+)")


def zone_called(typed: str, zones: Sequence[Zone]) -> int | None:
    keys = [zone_key(zone.name) for zone in zones]
    return keys.index(wanted) if (wanted := zone_key(spelt(typed))) in keys else None


def zone_meant(typed: str, zones: Sequence[Zone]) -> str:
    """The part with a likely typo in its zone corrected, or ""."""
    meant = nearest_word(typed, tuple(zone.name for zone in zones))
    return meant and f"at {meant.lower()}"


class Places:
    """Gathers what is said of each hero, by number, and of the whole `PARTY`."""

    def __init__(self) -> None:
        self._zones: dict[int, int] = {}
        self._orders: dict[int, str] = {}  # "first", "last" or "before Maul"

    def take(self, zones: Sequence[Zone], hero: int, part: TextPart) -> Mark | None:
        if found := _ORDER.fullmatch(part.text):
            agrees = self._orders.setdefault(hero, found[1]) == found[1]
        else:
            typed = re.sub(r"(?i)^(?:starts? )?(?:at|in|on) ", "", part.text)
            if (at := zone_called(typed, zones)) is None:
                return Mark(*part, NO_SUCH_ZONE, partial(zone_meant, typed, zones))
            agrees = self._zones.setdefault(hero, at) == at
        return None if agrees else Mark(*part, CONTRADICTS)

    def unknown_orders(self, creatures: Sequence[Creature]) -> list[str]:
        """Each "before Maul" where there is no Maul."""
        return [order for order in self._orders.values() if _acts_before(order, creatures) is None]

    def among(self, creatures: Sequence[Creature]) -> tuple[PartyPlace, ...]:
        """A place for each hero up to the last who has one of their own, and one for the rest."""

        def place(hero: int, usual: PartyPlace) -> PartyPlace:
            before = _acts_before(self._orders[hero], creatures) if hero in self._orders else None
            zone = self._zones.get(hero, usual.zone)
            return PartyPlace(usual.before if before is None else before, 0, zone)

        party = place(PARTY, usual := PartyPlace(_first(creatures)))
        own = [place(n, party) for n in range(1, max([PARTY, *self._orders, *self._zones]) + 1)]
        return (*own, party) if own or party != usual else ()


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


def _acts_before(order: str, creatures: Sequence[Creature]) -> int | None:
    """The id that "first", "last" or "before Maul" puts a hero ahead of. None if Maul is absent."""
    word, _, name = order.partition(" ")
    if not name:
        return 0 if word.lower() == "last" else _first(creatures)
    return _called(spelt(name), creatures)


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
