"""Takes a message from the page, runs its action, and answers with the next frame."""

import traceback
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from math import inf
from random import Random, SystemRandom
from typing import Any, NamedTuple, TypedDict, cast

from rip_core.rules import Refusal
from rip_web import screens
from rip_web.app import drawing, navigation
from rip_web.app.long_work import LongWork, NotReady
from rip_web.app.regions import Region
from rip_web.app.registry import ACTIONS, call, do
from rip_web.app.routes import Route, split
from rip_web.app.session import Download, MessageState, Notice, Session
from rip_web.app.templating import render
from rip_web.forms.form import Form, Typed
from rip_web.live.host import LiveEvent, LiveHost, LiveUpdate
from rip_web.storage import Game, Repository, channels

# The only actions allowed while the players' view is shown.
WHILE_LOCKED = ("unlock", "visit", "refresh")
NOT_TAPS = ("refresh", "idle", "live")
CANCEL = do(navigation.cancel_work)
# Messages that the page sends by itself. During long work these are queued, and taps are dropped.
QUEUED = ("refresh", "live", "backed-up", "file-not-saved", "file-ready")
FAULT_BEFORE = "Something went wrong, and that action was not taken. Your last good state is kept."
FAULT_AFTER = "That action was taken and is kept, but something went wrong after it."


class Message(TypedDict, total=False):
    """What the page sends: an action with its arguments, and the fields of the form it is in."""

    do: str
    form: str
    fields: Typed
    panes: int
    news: LiveEvent


class Frame(NamedTuple):
    """The reply to a message: the new page, and what else the scripts should do."""

    page: Region | None = None  # None leaves the page as it is
    title: str = ""
    fragment: str = ""
    history: str = "replace"  # or "push", or "close" for a dialog's own entry
    remember: bool = False  # the next visit may show this page while Python starts
    announcement: str = ""
    download: Download | None = None
    busy: bool = False  # wants an "idle" message soon
    fault: str = ""
    unsaved: bool = False  # leaving the page would lose work
    edited: bool = False  # the GM has made or changed something in this visit
    live: LiveUpdate | None = None
    progress: str = ""  # of long work, to show over the page
    cover_now: bool = False  # paint the progress before the next "idle": a long step follows

    @property
    def html(self) -> str | None:
        return self.page.__html__() if self.page else None


Reply = Generator[None, None, Frame]  # it yields between the slices of long work


class App:
    """Answers each of a tab's messages with a frame.

    Work that outlasts `slice_seconds` goes on at each "idle" message, until it gives a page.
    """

    def __init__(
        self,
        repository: Repository,
        address: str,
        rng: Random | None = None,
        slice_seconds: float = inf,
    ) -> None:
        screens.load()
        self._work = LongWork(slice_seconds)
        self.session = Session(repository, rng or SystemRandom(), address, self._work)
        self._live_host = LiveHost(self.session)
        self._reply: Reply | None = None  # to a message whose work is unfinished
        self._by_gm = False  # that message was a tap
        self._acting = False  # the work is its action's, and not for the page that follows
        self._queued: list[Message] = []
        self._shown = Route()

    def handle(self, message: Message, upload: bytes = b"") -> Frame:
        session, work = self.session, self._work
        work.begin_slice()
        session.panes = message.get("panes", session.panes)
        if self._queued and not self._reply and message.get("do") == "idle":
            message = self._queued.pop(0)
        frame = self._while_working(message) if self._reply else self._begin(message, upload)
        if self._reply:
            unsaved = session.repository.store.unsaved or (work.unfinished and not work.can_cancel)
            frame = frame._replace(
                progress=self._progress(), unsaved=unsaved, cover_now=work.cover_now
            )
        return frame._replace(
            busy=bool(self._reply or self._queued or session.background),
            live=self._live_host.update(claim=self._by_gm and not self._reply),
        )

    def _begin(self, message: Message, upload: bytes = b"") -> Frame:
        self._by_gm = not message.get("do", "").startswith(NOT_TAPS)
        self._reply = self._replying(message, upload)
        return self._go_on(self._reply)

    def _go_on(self, reply: Reply) -> Frame:
        self._reply = None
        try:
            next(reply)
        except StopIteration as end:
            return cast("Frame", end.value)
        self._reply = reply
        return Frame()

    @property
    def _can_cancel(self) -> bool:
        """Whether to offer Cancel. Never to players: it could undo a die or show the GM's page."""
        work = self._work
        return work.unfinished and work.can_cancel and not self.session.route.for_players

    def _progress(self) -> str:
        work = self._work
        cancel = CANCEL if self._can_cancel else None
        context = {"title": work.title, "percent": int(100 * work.share), "cancel": cancel}
        return render("ui/working.html", context)

    def _while_working(self, message: Message) -> Frame:
        """Answer a message that arrives during long work: go on, cancel, queue it or drop it."""
        name, _ = split(message.get("do", ""))
        if name == "idle" and self._reply:
            return self._go_on(self._reply)
        if name in (CANCEL, "visit") and self._can_cancel:
            return self._begin(message)
        if name == "live" and "tap" not in message.get("news", {}):
            return self._live_event(message.get("news", {})) or Frame()
        if name in ("typed", "refresh") and "form" in message:  # the work ends in a redraw anyway
            self._keep_typing(message)
        elif name in QUEUED and message not in self._queued:
            self._queued.append(message)
        return Frame()

    def _cancel(self) -> None:
        """Drop the work, and go back to a page that does not need it."""
        session, route = self.session, self.session.route
        self._work.drop()
        if not self._acting:
            plainer = route.bare if route.dialog else Route()
            session.route = self._shown if route != self._shown else plainer
        session.say("Cancelled. Nothing was changed." if self._acting else "Cancelled.")

    def _replying(self, message: Message, upload: bytes) -> Reply:
        session = self.session
        name, _ = split(message.get("do", ""))
        session.message = MessageState(upload)
        before = self._shown if self._work.unfinished else session.route
        store = session.repository.store
        edits, game, old_id = store.edits, session.open_game, session.route.game
        try:
            if name == "idle":
                if not self._work_in_background():
                    return Frame()
            elif name == "live":
                if unchanged := self._live_event(message.get("news", {})):
                    return unchanged
                self._acting = True
                with self._showing_refusals(None):
                    yield from self._waiting()  # a player's die may have started long work
                self._follow_fork(game, old_id)
            elif name == "typed":
                self._keep_typing(message)
                return Frame()
            else:
                yield from self._act(message)
            frame = yield from self._drawing(before if name not in ("visit", "begin") else None)
        except Exception:  # noqa: BLE001 - the GM keeps the last good state, and is told
            self._work.drop()
            frame = self._after_fault(traceback.format_exc(), taken=store.edits > edits)
        return frame._replace(unsaved=store.unsaved, edited=store.edits > 0)

    def _waiting(self) -> Iterator[None]:
        """Run long work to its end, a slice a message. Drawing the page then gets a new slice."""
        work = self._work
        if work.needs_a_break:
            while work.unfinished:
                yield
                work.go_on()
            yield
            if self.session.open_game:
                self.session.open_game.refresh()

    def _drawing(self, before: Route | None) -> Reply:
        session = self.session
        while True:
            session.cache.page_can_wait = True
            try:
                return self._frame(before)
            except NotReady:
                self._acting = False
            finally:
                session.cache.page_can_wait = False
            yield from self._waiting()

    def _work_in_background(self) -> bool:
        """Do one slice of idle work. Returns whether it asks for a redraw."""
        work, self.session.background = self.session.background, None
        redraw = next(work, None) if work else None
        if redraw is not None:
            self.session.background = work
        return bool(redraw)

    def _live_event(self, event: LiveEvent) -> Frame | None:
        """Pass an event to the live host. Returns an empty frame, or None if a redraw is needed."""
        try:
            return None if self._live_host.handle(event) else Frame()
        except Exception:  # noqa: BLE001 - live play must never get in the GM's way
            return Frame(fault=traceback.format_exc())

    def _follow_fork(self, game: Game | None, old_id: str) -> None:
        """Follow the game to its new id, which it gets after a clash with another tab."""
        session = self.session
        if game and session.route.game == old_id != game.id:
            session.route = session.route._replace(game=game.id)
            navigation.keep_tv_on(session, old_id, game.id)
            channels.carry_over(session.repository.store, old_id, game.id)

    def _take_fields(self, message: Message) -> Form[Any] | None:
        return self.session.forms.receive(message.get("form", ""), message.get("fields", {}))

    def _keep_typing(self, message: Message) -> None:
        if form := self._take_fields(message):
            self.session.forms.store(form)

    @contextmanager
    def _showing_refusals(self, form: Form[Any] | None) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._work.drop()
            # A form shows its own refusal, beside the field.
            if not (form and form.refusal is refusal):
                self.session.notice = Notice(refusal.in_words(), alert=True)

    def _act(self, message: Message) -> Iterator[None]:
        """Run the message's action, and then open whatever the new route names."""
        session = self.session
        name, params = split(message.get("do", ""))
        if name not in ("refresh", CANCEL):
            session.notice = None
        if self._work.unfinished:
            self._cancel()
        game, old_id = session.open_game, session.route.game
        if game:
            game.refresh()
        if session.route.for_players and name not in WHILE_LOCKED:
            name = "refresh"
        form, self._acting = self._take_fields(message), True
        with self._showing_refusals(form):
            call(ACTIONS[name], session, params)
            yield from self._waiting()
        if form is not None and session.route.dialog and form.name in session.forms.by_name:
            session.forms.store(form)
        self._follow_fork(game, old_id)
        self._acting = False
        self._work.run("Opening", navigation.arriving(session))
        yield from self._waiting()
        if session.open_game is not game:
            navigation.hold_back_untried_roll(session)

    def _frame(self, before: Route | None) -> Frame:
        session = self.session
        title, page = drawing.page(session)
        navigation.note_drawn_roll(session)
        route = self._shown = session.route
        return Frame(
            page,
            title,
            route.fragment,
            navigation.history_change(before, route),
            navigation.remember_route(session),
            "" if route.for_players else session.message.announcement,  # it may hold a secret
            session.message.download,
        )

    def _after_fault(self, fault: str, *, taken: bool) -> Frame:
        """A page that reports an unexpected error, on the nearest screen that can be drawn."""
        session = self.session
        label, name = ("Export", "export") if session.open_game else ("Back up", "back-up")
        session.notice = Notice(
            FAULT_AFTER if taken else FAULT_BEFORE, True, label, do(ACTIONS[name])
        )
        for route in (session.route.bare, Route()):
            session.route = route
            try:
                return self._frame(None)._replace(fault=fault)
            except Exception:  # noqa: BLE001 - this screen is what fails, so try a plainer one
                continue
        return Frame(drawing.last_resort(session), "RIP Table", "#/start", fault=fault)
