"""Keeps the phones in step with the open game, and takes their taps."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from rip_core.dice import Rolled
from rip_web import play
from rip_web.live import views
from rip_web.live.offers import Choose, Leave, Roll, Sit
from rip_web.live.views import UNSEATED, Drawn
from rip_web.rolls.defence import dice_thrown
from rip_web.rolls.owner import seat_asked
from rip_web.routes import split
from rip_web.session import OnAir, Session
from rip_web.storage import channels
from rip_web.storage.channels import WATCHING, Channel, new_secret


class News(TypedDict, total=False):
    """From the page's scripts."""

    state: str
    phones: list[str]  # those that are connected
    link: str
    afresh: bool  # they hold no views
    draw: bool  # there is time for a slice of drawing
    phone: str
    tap: str


class Orders(TypedDict, total=False):
    """For the page's scripts."""

    seed: str  # empty to stop
    relay: str
    revoked: str
    claim: bool  # the GM is using this tab, so it takes over from any other
    more: bool  # there is drawing to do
    views: dict[str, str]  # those that have changed, by seat
    seats: dict[str, str]  # by phone


class Moment(NamedTuple):
    """One state of the game. An answer given to one is worth nothing in another."""

    state: tuple[object, ...] = ()
    secret: str = ""


class Station:
    def __init__(self, session: Session) -> None:
        self._session, self._store = session, session.repository.store
        self._channel: Channel | None = None
        self._moment = Moment()
        self._wanted: tuple[object, ...] = ()  # what is drawn, or being drawn
        self._drawing: Iterator[None] | None = None
        self._drawn: dict[str, Drawn] = {}
        self._drawn_at = ""  # the secret of their moment
        self._seats: dict[str, str] = {}
        self._ready: Orders = {}

    def orders(self, *, claim: bool) -> Orders | None:
        """After any message. It draws nothing, since a tap may be waiting for it."""
        session, was = self._session, self._channel
        # The second window only mirrors the first.
        game = session.open_game if session.route.screen != "tv" else None
        channel = channels.of_game(self._store, game.id) if game else None
        self._channel = channel = channel if channel and channel.on else None
        if not (game and channel):
            session.on_air, self._wanted, self._drawing = OnAir(), (), None
            return {"seed": ""} if was else None
        if not was or was.seed != channel.seed:
            session.on_air = OnAir("connecting" if claim else "elsewhere")
        state = game.encounter, dice_thrown(game.pending), game.log_length
        if state != self._moment.state:
            self._moment = Moment(state, new_secret())
        present = (seat.hero for seat in channel.seats if seat.phone in session.on_air.phones)
        session.on_air = session.on_air._replace(heroes=frozenset(present))
        if (wanted := (self._moment, game.pending, session.on_air.heroes, channel)) != self._wanted:
            self._wanted, self._drawing = wanted, self._draw(channel)
        ready, self._ready = self._ready, {}
        return ready | {
            "seed": channel.seed,
            "relay": channel.relay,
            "revoked": channel.replaces,
            "claim": claim,
            "more": self._drawing is not None,
        }

    def hear(self, news: News) -> bool:
        """Act on news, and say whether the GM's page should be drawn again."""
        session = self._session
        channel = self._channel and channels.of_game(self._store, self._channel.game)
        if not (channel and self._channel and channel.seed == self._channel.seed):
            return False
        before = session.on_air
        if news.get("draw"):
            drawing, self._drawing = self._drawing, None  # so that a fault is not repeated
            self._drawing = drawing if drawing and next(drawing, True) is None else None
            return False
        if news.get("afresh"):
            self._wanted, self._drawn = (), {}
        if "link" in news:
            channels.save(self._store, channel._replace(fragment=news["link"]))
        if "state" in news:
            session.on_air = OnAir(news["state"], frozenset(news["phones"]))
        answered = "tap" in news and self._take(channel, news["phone"], news["tap"])
        watching = split(session.route.dialog)[0] == "live"
        return answered or watching or session.on_air.cut_off != before.cut_off

    def _draw(self, channel: Channel) -> Iterator[None]:
        """A slice at a time. The views go out together, so no seat is given an old one."""
        session, moment = self._session, self._moment
        common = views.shared(session)
        yield
        held = {seat.hero for seat in channel.seats}
        drawn = {UNSEATED: views.for_newcomers(common, channel)}
        if WATCHING in held:
            drawn[str(WATCHING)] = views.for_watchers(common, channel)
        yield
        asked = seat_asked(session)
        for who in held & common.party.keys():
            yield
            drawn[str(who)] = views.for_hero(session, common, channel, who, asked, moment.secret)
        sent = {seat: view.html for seat, view in self._drawn.items()}
        self._drawn, self._drawn_at = drawn, moment.secret
        self._seats = {phone: str(hero) for phone, hero in channel.seats if str(hero) in drawn}
        changed = {seat: view.html for seat, view in drawn.items() if view.html != sent.get(seat)}
        self._ready = {"views": changed, "seats": self._seats}

    def _take(self, channel: Channel, phone: str, token: str) -> bool:
        """Say whether the tap has changed the game."""
        session = self._session
        seat = self._seats.get(phone, UNSEATED)
        offer = self._drawn[seat].offers.get(token) if seat in self._drawn else None
        match offer:
            case Sit(hero) if hero == WATCHING or not channel.holder(hero):
                channels.save(self._store, channel.seated(phone, hero))
            case Leave():
                channels.save(self._store, channel.without(phone))
            case Choose() | Roll() if not self._is_open(channel, phone, seat):
                pass
            case Choose(key, kind):
                return play.defend_from_seat(session, int(seat), key, kind)
            case Roll(key, kept) if asked := seat_asked(session):
                dice = asked.dice[asked.chosen]
                rolled = Rolled(*dice.throw(session.rng)) if kept is None else Rolled(kept)
                return play.defend_from_seat(session, int(seat), key, die=rolled)
        return False

    def _is_open(self, channel: Channel, phone: str, seat: str) -> bool:
        """Whether the question that was drawn still stands, and is still this phone's."""
        game = self._session.game
        game.refresh()
        now = game.encounter, dice_thrown(game.pending), game.log_length
        current = self._drawn_at == self._moment.secret and now == self._moment.state
        return current and channel.holder(int(seat)) == phone
