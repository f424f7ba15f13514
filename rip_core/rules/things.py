"""Things, and the packs that hold them."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Annotated, NamedTuple

from rip_core.rules.equipment import Armour, Weapon
from rip_core.rules.name_counts import in_plural, in_singular, is_plural
from rip_core.rules.names import marked, name_key
from rip_core.rules.records import Length, Refusal, data_file
from rip_core.rules.terms import Label, Name, Phrase, Points
from rip_core.rules.wording import as_common_noun

MAX_THINGS = 100  # in one pack
MOST_OF_A_THING = 9_999
MANA, HERBS, RATIONS = "mana", "herbs", "rations"  # mana is kept in a pack, but never shown there
SHIELD = "shield"


class Thing(NamedTuple):
    """Something in a pack, such as 20 arrows. `left` is its count."""

    name: Name
    left: Points = 0
    note: Phrase = ""
    use: Label = ""  # the spell whose effect it has
    treats: Label = ""  # the one poison that its use treats; empty is any
    weapon: Weapon | None = None  # what it is when taken in hand
    armour: Armour | None = None  # what it is when worn

    def is_called(self, name: str) -> bool:
        return thing_key(self.name) == thing_key(name)

    @property
    def is_gear(self) -> bool:
        """Whether it is a weapon, armour or a shield."""
        return bool(self.weapon or self.armour) or self.is_called(SHIELD)

    @property
    def spell(self) -> str:
        """Its use, or else the usual one for its name. Whatever treats a poison is an antidote."""
        return self.use or _uses().get(thing_key("antidote" if self.treats else self.name), "")

    @property
    def likeness(self) -> "Thing":
        """Equal for things that are the same but for their count."""
        return self._replace(name=thing_key(self.name), left=0, use=self.spell)

    @property
    def counted(self) -> str:
        """Its name and count in mid-sentence: "rope", "10 silver" or "2 healing draughts"."""
        name, key = self.name, thing_key(self.name)
        if common := common_things().get(key):
            name = common.one if self.left == 1 else common.many
            return name if self.left == 1 and name != common.many else f"{self.left:,} {name}"
        if self.is_gear:
            name = as_common_noun(name if self.left == 1 or self.armour else in_plural(name))
        if self.left == 1:
            return name
        return f"{self.left:,} {name}" if is_plural(name) else f"{name} ×{self.left:,}"


Pack = Annotated[tuple[Thing, ...], Length(MAX_THINGS)]


class CommonThing(NamedTuple):
    one: str
    many: str


@cache
def common_things() -> dict[str, CommonThing]:
    """The names of the things in `data/things.toml`, by their `thing_key`."""
    data = data_file("things")
    things = [CommonThing(name, in_plural(name)) for name in data["countable"]]
    things += (CommonThing(name, name) for name in data["uncountable"])
    return {thing_key(thing.one): thing for thing in things}


@cache
def _uses() -> dict[str, str]:
    return {thing_key(name): spell for name, spell in data_file("things")["uses"].items()}


@lru_cache(maxsize=1_024)
def thing_key(name: str) -> str:
    """Equal for a name in any case, and in the singular or the plural."""
    return name_key(in_singular(name_key(name)))


def as_thing(gear: Weapon | Armour) -> Thing:
    if isinstance(gear, Weapon):
        return Thing(gear.name, 1, weapon=gear)
    return Thing(gear.name, 1, armour=gear)


def named(pack: Pack, name: str) -> Thing | None:
    """The thing with this very name, or else with its singular or plural."""
    for thing in pack:
        if name_key(thing.name) == name_key(name):
            return thing
    return next((thing for thing in pack if thing.is_called(name)), None)


def count_of(pack: Pack, name: str) -> int:
    thing = named(pack, name)
    return thing.left if thing else 0


def shown(pack: Pack) -> Pack:
    """The pack without its mana."""
    return tuple(thing for thing in pack if not thing.is_called(MANA))


def listed(things: Iterable[Thing]) -> str:
    return ", ".join(thing.counted for thing in things)


def replaced(pack: Pack, old: Thing | None, new: Thing | None) -> Pack:
    """The pack with one thing in the place of another. With no `old` it goes last."""
    if old:
        return tuple(filter(None, (new if thing == old else thing for thing in pack)))
    if new and len(pack) >= MAX_THINGS:
        raise Refusal(f"A pack holds {MAX_THINGS} kinds of thing at most. Remove one first.")
    return (*pack, new) if new else pack


@lru_cache(maxsize=256)  # a forecast spends the same mana in every fight
def with_count(pack: Pack, name: str, left: int | None) -> Pack:
    """The pack with so many of a thing, or with None without it."""
    old = named(pack, name)
    return replaced(pack, old, None if left is None else (old or Thing(name))._replace(left=left))


def with_more(pack: Pack, thing: Thing) -> Pack:
    """The pack with a thing added to any like it. One that only shares a name gets a number."""
    new, number = thing, 1
    while (old := named(pack, new.name)) and old.left:
        if old.likeness._replace(note=new.note and old.note) == new.likeness:
            if old.left + new.left > MOST_OF_A_THING:
                raise Refusal(f"A pack holds {MOST_OF_A_THING:,} of a thing at most.")
            return replaced(pack, old, old._replace(left=old.left + new.left))
        number += 1
        new = thing._replace(name=marked(thing.name, str(number)), use=thing.spell)
    return replaced(pack, old, new)
