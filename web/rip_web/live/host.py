"""Keeps the phones in step with the open game, and takes their taps."""

from collections.abc import Iterator
from typing import TypedDict

from rip_core.fight import Encounter
from rip_core.fight.commands import Counterspell
from rip_core.rules import Refusal
from rip_web.app.session import Session
from rip_web.app.table_session import LiveStatus
from rip_web.live import (  # noqa: F401 - some only register
    hero_view,
    joining,
    seating,
    sheet_taps,
    sitting,
    turn_taps,
    turn_view,
    views,
)
from rip_web.live.offers import Declined, SeatView, Tap, carry_out, tell_gm
from rip_web.live.views import UNSEATED
from rip_web.rolls import seats
from rip_web.rolls.choice import Choice
from rip_web.rolls.countering import latest_casting
from rip_web.screens.sharing.going_live import MAY_SLEEP
from rip_web.storage import Game, channels
from rip_web.storage.channels import WATCHING, Channel

JOINING = "joining "  # and then the phone: the seat of one that makes or asks for a hero
NOT_NOW = "That cannot be done now. Ask the GM."
TOO_LATE_TO_COUNTER = "It is too late to counter that spell."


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


class LiveHost:
    """Draws each seat's view whenever the game changes, and carries out the phones' taps."""

    def __init__(self, session: Session) -> None:
        self._session, self._store = session, session.repository.store
        self._channel: Channel | None = None
        self._taps, self._tapper = 0, ""  # how many have counted, and the phone of the last
        self._view_inputs: tuple[object, ...] = ()  # of the latest views, finished or not
        self._drawing: Iterator[None] | None = None
        self._sent: dict[str, str] = {}  # the HTML that the scripts hold, by seat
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
        self._note_connected(channel)
        inputs = self._inputs(channel)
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
        on_gms_dock = seats.choices(session)  # drawing a seat drops its choice, if that has lapsed
        if event.get("draw"):
            self._draw_a_slice()
            return seats.choices(session) != on_gms_dock
        before, notice = session.live, session.notice
        if event.get("afresh"):
            self._view_inputs, self._sent = (), {}
        if "link" in event:
            channels.save(self._store, channel._replace(fragment=event["link"]))
        if "state" in event:
            session.live = before._replace(state=event["state"], phones=frozenset(event["phones"]))
        if "awake" in event:
            session.live = session.live._replace(may_sleep=not event["awake"])
            if session.live.may_sleep and not self._warned_of_sleep:
                self._warned_of_sleep = True
                tell_gm(session, MAY_SLEEP)
        answered = "tap" in event and self._handle_tap(channel, event)
        self._note_connected(channels.of_game(self._store, channel.game) or channel)
        now = session.live
        changed = now.cut_off != before.cut_off or now.heroes != before.heroes
        changed |= seats.choices(session) != on_gms_dock
        if now.state != before.state:  # the GM may be asked, even by a phone that is asleep
            changed |= bool(channel.joining or seats.all_choices(session))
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
            self._unsent, self._sent = {"views": dict.fromkeys(self._sent), "seats": {}}, {}
            raise

    def _inputs(self, channel: Channel) -> tuple[object, ...]:
        """All that the views are drawn from."""
        session, game = self._session, self._session.game
        chosen = self._taps, session.prefers("allow_each_action")
        return game.state, game.revision, game.pending, session.live, channel, chosen

    def _seats_of(self, channel: Channel) -> dict[str, str]:
        """By phone, the seat of each that watches, is joining, or has a hero in the party."""
        party = {c.id for c in self._session.table.creatures if c.sheet.side == "party"}
        held = {s.phone: str(s.hero) for s in channel.seats if s.hero in (WATCHING, *party)}
        return {phone: JOINING + phone for phone in channel.joining} | held

    def _view(self, channel: Channel, seat: str) -> SeatView:
        """A seat's view of the game as it is now."""
        return self._session.cache.get(
            f"live seat {seat}", self._inputs(channel), lambda: self._draw(channel, seat)
        )

    def _draw(self, channel: Channel, seat: str) -> SeatView:
        session = self._session
        if not seat.isdigit():
            phone = seat.removeprefix(JOINING)
            return joining.draw(session, views.common_part(session), channel, phone)
        if (hero := int(seat)) == WATCHING:
            return views.for_watchers(views.common_part(session), channel)
        common = views.common_part(session, hero if session.table.creature(hero).hidden else 0)
        choice = seats.all_choices(session).get(hero)
        if choice and not turn_view.still_offered(session, common, hero, choice):
            self._drop_lapsed(channel, hero, choice)
            choice = None
        turn = turn_view.draw(session, common, hero, seats.of(session, hero), choice)
        return hero_view.draw(session, common, channel, hero, turn)

    def _drop_lapsed(self, channel: Channel, hero: int, choice: Choice) -> None:
        """Forget a choice that can no longer be made."""
        session, command = self._session, choice.command
        if (
            isinstance(command, Counterspell)
            and not latest_casting(session, command.caster, hero).tried
        ):
            for holder in (each for each in channel.seats if each.hero == hero):
                self._refuse(holder.phone, TOO_LATE_TO_COUNTER)
        seats.choose(session, hero, None)

    def _draw_views(self, channel: Channel) -> Iterator[None]:
        """Draw the views a slice at a time. Whoever has just tapped gets theirs first.

        The rest are sent together with who sits where, so that no phone gets an old one.
        """
        held, tapper, self._tapper = self._seats_of(channel), self._tapper, ""
        if tapper in held and held[tapper] == self._seats.get(tapper):
            self._send({held[tapper]: self._view(channel, held[tapper]).html})
        else:
            views.common_part(self._session)
        drawn = {}
        for seat in dict.fromkeys((UNSEATED, *held.values())):
            yield
            drawn[seat] = self._view(channel, seat).html
        self._seats = held
        self._send(drawn)
        self._sent = drawn

    def _send(self, drawn: dict[str, str]) -> None:
        changed = {seat: html for seat, html in drawn.items() if html != self._sent.get(seat)}
        self._sent |= changed
        self._unsent.setdefault("views", {}).update(changed)
        self._unsent["seats"] = self._seats

    def _handle_tap(self, channel: Channel, event: LiveEvent) -> bool:
        """Carry out the offer that a token names, if it still stands. Returns whether it did."""
        session, phone = self._session, event["phone"]
        session.game.refresh()
        seat = self._seats_of(channel).get(phone, UNSEATED)
        offer = self._view(channel, seat).offers.get(event["tap"])
        if offer is None:
            self._refuse(phone)
            return False
        session.message.by_phone = True
        self._taps, self._tapper = self._taps + 1, phone
        hero = int(seat) if seat.isdigit() else 0
        try:
            carry_out(offer, Tap(session, channel, phone, hero, event.get("text", "")))
        except Declined as declined:
            self._refuse(phone, str(declined))
        except Refusal as refusal:
            self._refuse(phone, NOT_NOW)
            tell_gm(session, f"A player’s tap did nothing. {refusal.reason}")
        return True
