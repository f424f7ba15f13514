"""Keeps the phones in step with the open game, and takes their taps."""

from collections.abc import Iterator
from typing import TypedDict

from rip_core.dice import Rolled
from rip_core.fight import Encounter
from rip_web.app.registry import do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.app.table_session import LiveStatus
from rip_web.live import seating, views
from rip_web.live.views import UNSEATED, GiveDie, Leave, PickDefence, SeatView, Sit
from rip_web.rolls import play
from rip_web.rolls.defence import dice_thrown
from rip_web.rolls.owner import seat_asked
from rip_web.screens.sharing.going_live import MAY_SLEEP, hand_over
from rip_web.storage import Game, channels
from rip_web.storage.channels import WATCHING, Channel, Seat, new_secret


class LiveEvent(TypedDict, total=False):
    """What the page's scripts report about the connection, or a phone's tap."""

    state: str
    phones: list[str]  # those that are connected
    link: str  # the fragment of the players' link
    ended: str  # the seed of a revoked link whose relay has been told
    awake: bool  # whether the browser keeps the screen on
    afresh: bool  # the scripts hold no views, so all must be sent again
    draw: bool  # there is time for a slice of drawing
    phone: str
    tap: str
    text: str  # what is typed in the name box, if the phone's view has one


class LiveUpdate(TypedDict, total=False):
    """What the page's scripts should connect to, and the views that they should send."""

    seed: str  # empty to stop
    relay: str
    revoked: list[dict[str, str]]  # links whose relays must be told
    claim: bool  # the GM is using this tab, so it takes over from any other
    more: bool  # there is drawing to do
    views: dict[str, str | None]  # those that have changed, by seat; None withdraws one
    seats: dict[str, str]  # by phone
    refused: dict[str, str]  # why each phone's tap did nothing; empty if it came too late


def _state_of(game: Game) -> tuple[object, ...]:
    return game.encounter, dice_thrown(game.pending), game.log_length


class LiveHost:
    """Draws each seat's view whenever the game changes, and turns phones' taps into answers."""

    def __init__(self, session: Session) -> None:
        self._session, self._store = session, session.repository.store
        self._channel: Channel | None = None
        self._state: tuple[object, ...] = ()  # of the game
        self._secret = ""  # new for each state, so that the tokens of older ones are ignored
        self._view_inputs: tuple[object, ...] = ()  # of the latest views, finished or not
        self._drawing: Iterator[None] | None = None
        self._views: dict[str, SeatView] = {}
        self._views_secret = ""  # of the state that they show
        self._seats: dict[str, str] = {}  # by phone
        self._unsent: LiveUpdate = {}
        self._last_seated: tuple[str, Encounter | None] = "", None  # a game, and its state then
        self._warned_of_sleep = False

    def update(self, *, claim: bool) -> LiveUpdate | None:
        """What to tell the scripts after a message. Views are drawn later, so no tap waits."""
        session, was = self._session, self._channel
        # The second window only mirrors the first.
        game = session.open_game if session.route.screen != "tv" else None
        channel = self._reseated(game) if game else None
        self._channel = channel = channel if channel and channel.on else None
        if not (game and channel):
            session.live, self._view_inputs, self._drawing = LiveStatus(), (), None
            return {"seed": ""} if was else None
        if not was or was.seed != channel.seed:
            state = "connecting" if claim else "elsewhere"
            session.live = LiveStatus(state, may_sleep=session.live.may_sleep)
        if (now := _state_of(game)) != self._state:
            self._state, self._secret = now, new_secret()
        self._note_connected(channel)
        inputs = self._secret, game.pending, session.live.heroes, channel
        if inputs != self._view_inputs:
            self._view_inputs, self._drawing = inputs, self._draw_views(channel)
        unsent, self._unsent = self._unsent, {}
        return unsent | {
            "seed": channel.seed,
            "relay": channel.relay,
            "revoked": [link._asdict() for link in channel.revoked],
            "claim": claim,
            "more": self._drawing is not None,
        }

    def handle(self, event: LiveEvent) -> bool:
        """Act on an event. Returns whether the GM's page should be drawn again."""
        session = self._session
        if "ended" in event:
            channels.forget_revoked(self._store, event["ended"])
        channel = self._channel and channels.of_game(self._store, self._channel.game)
        if not (channel and self._channel and channel.seed == self._channel.seed):
            return False
        if event.get("draw"):
            self._draw_a_slice()
            return False
        before, notice = session.live, session.notice
        if event.get("afresh"):
            self._view_inputs, self._views = (), {}
        if "link" in event:
            channels.save(self._store, channel._replace(fragment=event["link"]))
        if "state" in event:
            session.live = before._replace(state=event["state"], phones=frozenset(event["phones"]))
        if "awake" in event:
            session.live = session.live._replace(may_sleep=not event["awake"])
            if session.live.may_sleep and not self._warned_of_sleep:
                self._warned_of_sleep = True
                self._tell_gm(MAY_SLEEP)
        answered = "tap" in event and self._handle_tap(channel, event["phone"], event["tap"])
        self._note_connected(channels.of_game(self._store, channel.game) or channel)
        now = session.live
        changed = now.cut_off != before.cut_off or now.heroes != before.heroes
        return answered or changed or session.notice != notice or self._dialog_is_open

    @property
    def _dialog_is_open(self) -> bool:
        return self._session.route.dialog_name == "live"

    def _reseated(self, game: Game) -> Channel | None:
        """The game's channel, with its seats brought up to date even while it is not live."""
        channel = channels.of_game(self._store, game.id)
        (game_id, before), self._last_seated = self._last_seated, (game.id, game.encounter)
        if not channel or (before is game.encounter and channel == self._channel):
            return channel
        reseated = seating.reseated(channel, before if game_id == game.id else None, game.encounter)
        if reseated != channel:
            channels.save(self._store, reseated)
        return reseated

    def _note_connected(self, channel: Channel) -> None:
        status = self._session.live
        held = frozenset(seat.hero for seat in channel.seats if seat.phone in status.phones)
        self._session.live = status._replace(heroes=held - {WATCHING})

    def _tell_gm(self, text: str, label: str = "", action: Do | None = None) -> None:
        """Show a notice, unless it would replace a warning or the Live dialog says the same."""
        session = self._session
        if not (self._dialog_is_open or (session.notice and session.notice.alert)):
            session.say(text, label, action)

    def _refuse(self, phone: str, words: str = "") -> None:
        """Tell a phone that its tap did nothing. With no words, it says that the tap was late."""
        self._unsent.setdefault("refused", {})[phone] = words

    def _draw_a_slice(self) -> None:
        drawing, self._drawing = self._drawing, None
        try:
            if drawing and next(drawing, True) is None:
                self._drawing = drawing
        except Exception:
            # The old views are no longer true, so no phone may go on showing one as live.
            self._unsent, self._views = {"views": dict.fromkeys(self._views), "seats": {}}, {}
            raise

    def _draw_views(self, channel: Channel) -> Iterator[None]:
        """Draw the views a slice at a time. They are sent together, so no seat gets an old one."""
        session, secret = self._session, self._secret
        common = views.common_part(session)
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
                seen = views.common_part(session, hero.id) if hero.hidden else common
                view = views.for_hero(session, seen, channel, hero.id, asked, secret)
                drawn[str(hero.id)] = view
        sent = {seat: view.html for seat, view in self._views.items()}
        self._views, self._views_secret = drawn, secret
        self._seats = {s.phone: str(s.hero) for s in channel.seats if str(s.hero) in drawn}
        self._unsent = {
            "views": {seat: v.html for seat, v in drawn.items() if v.html != sent.get(seat)},
            "seats": self._seats,
        }

    def _handle_tap(self, channel: Channel, phone: str, token: str) -> bool:
        """Carry out the offer that a token names. Returns whether the game has changed."""
        session = self._session
        seat = self._seats.get(phone, UNSEATED)
        offer = self._views[seat].offers.get(token) if seat in self._views else None
        match offer:
            case Sit(hero):
                self._sit(channel, phone, hero)
            case Leave():
                channels.save(self._store, channel.without(phone))
            case None:
                self._refuse(phone)
            case PickDefence() | GiveDie() if not self._may_answer(channel, phone, seat):
                self._refuse(phone)
            case PickDefence(key, kind):
                return play.defend_from_seat(session, int(seat), key, kind)
            case GiveDie(key, kept) if asked := seat_asked(session):
                rolled = asked.throw(session.rng) if kept is None else Rolled(kept)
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

    def _may_answer(self, channel: Channel, phone: str, seat: str) -> bool:
        """Whether the question that was drawn still stands, and is still this phone's."""
        game = self._session.game
        game.refresh()
        current = _state_of(game) == self._state and self._views_secret == self._secret
        return current and channel.holder(int(seat)) == phone
