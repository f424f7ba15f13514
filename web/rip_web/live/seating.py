"""Keeps each phone with its own hero while the game changes."""

from rip_core.fight import Encounter
from rip_web.storage.channels import Channel, Seat


def reseated(channel: Channel, before: Encounter | None, now: Encounter) -> Channel:
    """The channel with its seats following heroes that were renamed or given a new id.

    Undo or a merge can give a hero's id to a new creature. So a seat holds the name too, and is
    dropped if its id is now another's. The seat of an absent hero waits for it to come back.
    """
    names = {c.id: c.name for c in now.creatures}
    earlier = {c.id: c.name for c in before.creatures} if before else {}
    party = {c.name: c.id for c in now.creatures if c.sheet.side == "party"}

    def renumbered(seat: Seat) -> Seat:
        """A merge gives a new hero a new id, if the other copy has used theirs."""
        hero = party.get(seat.name, seat.hero)
        took_the_name = hero in earlier and seat.hero in names
        return seat if took_the_name or hero == seat.hero else seat._replace(hero=hero, choice="")

    def is_still_held(seat: Seat) -> bool:
        renamed = earlier.keys() == names.keys() and earlier.get(seat.hero) == seat.name
        return renamed or seat.name in ("", names.get(seat.hero, seat.name))

    def followed(seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        held = filter(is_still_held, map(renumbered, seats))
        return tuple(seat._replace(name=names.get(seat.hero, seat.name)) for seat in held)

    return channel._replace(seats=followed(channel.seats), requests=followed(channel.requests))
