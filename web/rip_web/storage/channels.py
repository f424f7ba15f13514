"""What this device keeps of each live link. None of it goes into a backup, a file or a link."""

from functools import lru_cache
from random import SystemRandom
from typing import Annotated, Literal, NamedTuple

from rip_core.rules import Refusal, Sheet
from rip_core.rules.records import Length, read, write
from rip_core.rules.terms import Who
from rip_core.saves.text import parse
from rip_web.storage import keys
from rip_web.storage.store import Store

KEY = keys.SETTING + "live"
MOST_CHANNELS = 20
MOST_WATCHERS = 12
MOST_NEWCOMERS = 12
MOST_WHISPERS = 5
MOST_REVOKED = 5
WATCHING = 0  # in place of a hero


class Seat(NamedTuple):
    """A phone, and the hero that it plays."""

    phone: str  # its public key
    hero: Who = WATCHING
    name: str = ""  # the hero's; format 2 kept none
    whispers: tuple[str, ...] = ()  # from the GM, oldest first
    choice: str = ""  # what its player has chosen; as text, so that a bad one loses no link


Stage = Literal["picking", "changing", "waiting", "refused"]


class Newcomer(NamedTuple):
    """A phone that is making a hero, or that the GM has turned away."""

    phone: str
    stage: Stage = "picking"
    sheet: Sheet | None = None


class Link(NamedTuple):
    seed: str
    relay: str


class Channel(NamedTuple):
    """One game's live link: its secret, its relay, and which phone has which hero."""

    game: str
    seed: Annotated[str, Length(64, 64)]  # every key is derived from it
    relay: str  # one address, or several with spaces between
    on: bool = True
    fragment: str = ""  # of the link, once the keys have been derived
    seats: tuple[Seat, ...] = ()
    requests: tuple[Seat, ...] = ()  # from new phones, for heroes whose own phones are away
    revoked: tuple[Link, ...] = ()  # earlier links whose relays have yet to be told
    newcomers: tuple[Newcomer, ...] = ()  # the last to have tapped comes last

    @property
    def waiting(self) -> list[Newcomer]:
        """Those who have asked the GM to let a new hero in."""
        return [each for each in self.newcomers if each.stage == "waiting"]

    @property
    def joining(self) -> list[str]:
        """The phones that are making a hero, or asking for one."""
        return [each.phone for each in self.newcomers] + [seat.phone for seat in self.requests]

    def newcomer(self, phone: str) -> Newcomer | None:
        return next((each for each in self.newcomers if each.phone == phone), None)

    def with_newcomer(self, newcomer: Newcomer) -> "Channel":
        """This channel with a phone making a hero, in place of whatever else that phone had."""
        channel = self.without(newcomer.phone)
        return channel._replace(newcomers=(*channel.newcomers, newcomer)[-MOST_NEWCOMERS:])

    def whispers(self, hero: int) -> tuple[str, ...]:
        return next((seat.whispers for seat in self.seats if seat.hero == hero), ())

    def whispered(self, hero: int, text: str) -> "Channel":
        """This channel with one more whisper for a hero's phone or, with no text, none."""
        kept = (*self.whispers(hero), text)[-MOST_WHISPERS:] if text else ()
        seats = (s._replace(whispers=kept) if s.hero == hero else s for s in self.seats)
        return self._replace(seats=tuple(seats))

    def replaced(self, relay: str) -> "Channel":
        """A new link for the same game, with every hero free. This one is revoked."""
        revoked = (*self.revoked, Link(self.seed, self.relay))[-MOST_REVOKED:]
        return Channel(self.game, new_secret(), relay, revoked=revoked)

    def seated(self, seat: Seat) -> "Channel":
        """This channel with the seat given to its phone, and taken from any other."""
        channel = self.without(seat.phone)
        if seat.hero != WATCHING:
            channel = channel.without(self.holder(seat.hero)).without(self.asker(seat.hero))
        seats = [*channel.seats, seat]
        surplus = [each for each in seats if each.hero == WATCHING][:-MOST_WATCHERS]
        return channel._replace(seats=tuple(each for each in seats if each not in surplus))

    def requested(self, seat: Seat) -> "Channel":
        """This channel with a request added. It replaces any for that hero or from that phone."""
        channel = self.without(seat.phone)
        others = (request for request in channel.requests if request.hero != seat.hero)
        return channel._replace(requests=(*others, seat))

    def without(self, phone: str) -> "Channel":
        """This channel without a phone's seat, request or new hero."""
        return self._replace(
            seats=tuple(seat for seat in self.seats if seat.phone != phone),
            requests=tuple(seat for seat in self.requests if seat.phone != phone),
            newcomers=tuple(each for each in self.newcomers if each.phone != phone),
        )

    def asker(self, hero: int) -> str:
        """The phone that has asked for a hero, if any."""
        return next((seat.phone for seat in self.requests if seat.hero == hero), "")

    def holder(self, hero: int) -> str:
        """The phone that plays a hero, if any."""
        return next((seat.phone for seat in self.seats if seat.hero == hero), "")


class Stored(NamedTuple):
    channels: tuple[Channel, ...] = ()  # the last one used comes first


def new_secret() -> str:
    # Not the session's dice, whose rolls the players see.
    return SystemRandom().randbytes(32).hex()


@lru_cache(maxsize=1)
def _read(text: str | None) -> tuple[Channel, ...]:
    try:
        stored = parse(text or "{}")
        for channel in stored.get("channels", ()):
            if seed := channel.pop("replaces", ""):  # format 2 kept only the last revoked link
                channel["revoked"] = [{"seed": seed, "relay": channel["relay"]}]
        return read(stored, Stored).channels
    except (Refusal, AttributeError, KeyError, TypeError):  # damaged, so the GM goes live afresh
        return ()


def every(store: Store) -> tuple[Channel, ...]:
    return _read(store.get(KEY))


def of_game(store: Store, game: str) -> Channel | None:
    return next((channel for channel in every(store) if channel.game == game), None)


def save(store: Store, channel: Channel) -> None:
    others = [c for c in every(store) if c.game != channel.game and c.seed != channel.seed]
    store.set_value(KEY, write(Stored((channel, *others)[:MOST_CHANNELS])))


def forget_revoked(store: Store, seed: str) -> None:
    """Forget a revoked link, once its relay has been told."""
    for channel in every(store):
        left = tuple(link for link in channel.revoked if link.seed != seed)
        if left != channel.revoked:
            save(store, channel._replace(revoked=left))


def carry_over(store: Store, old_game: str, new_game: str) -> None:
    """Move a live link to the game that has taken its game's place."""
    if channel := of_game(store, old_game):
        save(store, channel._replace(game=new_game))
