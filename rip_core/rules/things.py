"""Things, and the packs that hold them."""

from typing import Annotated, NamedTuple

from rip_core.rules.equipment import Armour, Weapon
from rip_core.rules.records import Length
from rip_core.rules.terms import Label, Name, Phrase, Points

MAX_THINGS = 100  # in one pack
MANA, HERBS, RATIONS = "mana", "herbs", "rations"  # mana is kept in a pack, but never shown there


class Thing(NamedTuple):
    """Something in a pack, such as 20 arrows. `left` is its count."""

    name: Name
    left: Points = 0
    note: Phrase = ""
    use: Label = ""  # the spell whose effect it has
    treats: Label = ""  # the one poison that its use treats; empty is any
    weapon: Weapon | None = None  # what it is when taken in hand
    armour: Armour | None = None  # what it is when worn


Pack = Annotated[tuple[Thing, ...], Length(MAX_THINGS)]
