"""Keeps the phones in step with the open game, and takes their taps."""

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from rip_core.dice import Rolled
from rip_core.fight import Encounter
from rip_web.app.registry import do
from rip_web.app.routes import Do, split
from rip_web.app.session import Session
from rip_web.app.table_session import LiveStatus
from rip_web.live import seating, views
from rip_web.live.offers import Choose, Leave, Roll, Sit
from rip_web.live.views import UNSEATED, Drawn
from rip_web.rolls import play
from rip_web.rolls.defence import dice_thrown
from rip_web.rolls.owner import seat_asked
from rip_web.screens.sharing.going_live import MAY_SLEEP, hand_over
from rip_web.storage import Game, channels
from rip_web.storage.channels import WATCHING, Channel, Seat, new_secret


class News(TypedDict, total=False):
    """From the page's scripts."""

    state: str
    phones: list[str]  # those that are connected
    link: str
    ended: str  # the seed of a revoked link whose relay has been told
    awake: bool  # whether the browser keeps the screen on
    afresh: bool  # they hold no views
    draw: bool  # there is time for a slice of drawing
    phone: str
    tap: str


class Orders(TypedDict, total=False):
    """For the page's scripts."""

    seed: str  # empty to stop
    relay: str
    revoked: list[dict[str, str]]  # links whose relays must be told
    claim: bool  # the GM is using this tab, so it takes over from any other
    more: bool  # there is drawing to do
    views: dict[str, str | None]  # those that have changed, by seat; None withdraws one
    seats: dict[str, str]  # by phone


class Moment(NamedTuple):
    """One state of the game. An answer given to one is worth nothing in another."""

    state: tuple[object, ...] = ()
    secret: str = ""


class LiveHost:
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
        self._seated_at: tuple[str, Encounter | None] = "", None  # a game, and its state then
        self._warned_of_sleep = False

    def orders(self, *, claim: bool) -> Orders | None:
        """After any message. It draws nothing, since a tap may be waiting for it."""
        session, was = self._session, self._channel
        # The second window only mirrors the first.
        game = session.open_game if session.route.screen != "tv" else None
        channel = self._reseated(game) if game else None
        self._channel = channel = channel if channel and channel.on else None
        if not (game and channel):
            session.live, self._wanted, self._drawing = LiveStatus(), (), None
            return {"seed": ""} if was else None
        if not was or was.seed != channel.seed:
            state = "connecting" if claim else "elsewhere"
            session.live = LiveStatus(state, may_sleep=session.live.may_sleep)
        now = game.encounter, dice_thrown(game.pending), game.log_length
        if now != self._moment.state:
            self._moment = Moment(now, new_secret())
        self._note_connected(channel)
        if (wanted := (self._moment, game.pending, session.live.heroes, channel)) != self._wanted:
            self._wanted, self._drawing = wanted, self._draw(channel)
        ready, self._ready = self._ready, {}
        return ready | {
            "seed": channel.seed,
            "relay": channel.relay,
            "revoked": [link._asdict() for link in channel.revoked],
            "claim": claim,
            "more": self._drawing is not None,
        }

    def hear(self, news: News) -> bool:
        """Act on news, and say whether the GM's page should be drawn again."""
        session = self._session
        if "ended" in news:
            channels.forget_revoked(self._store, news["ended"])
        channel = self._channel and channels.of_game(self._store, self._channel.game)
        if not (channel and self._channel and channel.seed == self._channel.seed):
            return False
        if news.get("draw"):
            self._draw_a_slice()
            return False
        before, notice = session.live, session.notice
        if news.get("afresh"):
            self._wanted, self._drawn = (), {}
        if "link" in news:
            channels.save(self._store, channel._replace(fragment=news["link"]))
        if "state" in news:
            session.live = before._replace(state=news["state"], phones=frozenset(news["phones"]))
        if "awake" in news:
            self._note_wake_lock(held=news["awake"])
        answered = "tap" in news and self._take(channel, news["phone"], news["tap"])
        self._note_connected(channels.of_game(self._store, channel.game) or channel)
        now = session.live
        changed = now.cut_off != before.cut_off or now.heroes != before.heroes
        return answered or changed or session.notice != notice or self._dialog_is_open

    @property
    def _dialog_is_open(self) -> bool:
        return split(self._session.route.dialog)[0] == "live"

    def _note_wake_lock(self, *, held: bool) -> None:
        self._session.live = self._session.live._replace(may_sleep=not held)
        if not (held or self._warned_of_sleep):
            self._warned_of_sleep = True
            self._tell_gm(MAY_SLEEP)

    def _reseated(self, game: Game) -> Channel | None:
        """The game's channel, with its seats brought up to date even while it is not live."""
        channel = channels.of_game(self._store, game.id)
        (game_id, before), self._seated_at = self._seated_at, (game.id, game.encounter)
        if not channel or (before is game.encounter and channel == self._channel):
            return channel
        reseated = seating.reseated(channel, before if game_id == game.id else None, game.encounter)
        if reseated != channel:
            channels.save(self._store, reseated)
        return reseated

    def _note_connected(self, channel: Channel) -> None:
        on_air = self._session.live
        heroes = seating.connected_heroes(channel, on_air.phones)
        self._session.live = on_air._replace(heroes=heroes)

    def _tell_gm(self, text: str, label: str = "", action: Do | None = None) -> None:
        """Show a notice, unless it would replace a warning or the Live dialog says the same."""
        session = self._session
        if not (self._dialog_is_open or (session.notice and session.notice.alert)):
            session.say(text, label, action)

    def _draw_a_slice(self) -> None:
        drawing, self._drawing = self._drawing, None
        try:
            if drawing and next(drawing, True) is None:
                self._drawing = drawing
        except Exception:
            # The old views are no longer true, so no phone may go on showing one as live.
            self._ready, self._drawn = {"views": dict.fromkeys(self._drawn), "seats": {}}, {}
            raise

    def _draw(self, channel: Channel) -> Iterator[None]:
        """A slice at a time. The views go out together, so no seat is given an old one."""
        session, moment = self._session, self._moment
        common = views.shared(session)
        yield
        held = {seat.hero for seat in channel.seats}
        drawn = {UNSEATED: views.for_newcomers(common, channel, session.live.heroes)}
        if WATCHING in held:
            drawn[str(WATCHING)] = views.for_watchers(common, channel)
        yield
        asked = seat_asked(session)
        for hero in session.table.creatures:
            if hero.id in held and hero.sheet.side == "party":
                yield
                seen = views.shared(session, hero.id) if hero.hidden else common
                view = views.for_hero(session, seen, channel, hero.id, asked, moment.secret)
                drawn[str(hero.id)] = view
        sent = {seat: view.html for seat, view in self._drawn.items()}
        self._drawn, self._drawn_at = drawn, moment.secret
        self._seats = {s.phone: str(s.hero) for s in channel.seats if str(s.hero) in drawn}
        self._ready = {
            "views": {seat: v.html for seat, v in drawn.items() if v.html != sent.get(seat)},
            "seats": self._seats,
        }

    def _take(self, channel: Channel, phone: str, token: str) -> bool:
        """Say whether the tap has changed the game."""
        session = self._session
        seat = self._seats.get(phone, UNSEATED)
        offer = self._drawn[seat].offers.get(token) if seat in self._drawn else None
        match offer:
            case Sit(hero):
                self._sit(channel, phone, hero)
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

    def _sit(self, channel: Channel, phone: str, hero: int) -> None:
        """Seat a phone at a free hero. For one whose own phone is away, ask the GM."""
        creatures = self._session.table.creatures
        seat = Seat(phone, hero, next((c.name for c in creatures if c.id == hero), ""))
        if hero == WATCHING or not channel.holder(hero):
            channels.save(self._store, channel.seated(seat))
        elif hero not in self._session.live.heroes:
            channels.save(self._store, channel.requested(seat))
            text = f"A new phone asks for {seat.name}, whose own phone is away."
            self._tell_gm(text, "Hand over", do(hand_over, phone))

    def _is_open(self, channel: Channel, phone: str, seat: str) -> bool:
        """Whether the question that was drawn still stands, and is still this phone's."""
        game = self._session.game
        game.refresh()
        now = game.encounter, dice_thrown(game.pending), game.log_length
        current = self._drawn_at == self._moment.secret and now == self._moment.state
        return current and channel.holder(int(seat)) == phone
