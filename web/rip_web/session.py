"""Everything that one tab holds between taps."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar

from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules
from rip_web.forms import Form, plain
from rip_web.keeping import Game, Library, Shelf
from rip_web.routes import Route

R = TypeVar("R")
KEPT_FORMS = 12
LONGEST_DRAFT = 30_000  # a stray paste must not crowd undo steps out of the store
Preference = Literal["roll_everything", "hide_odds", "locked"]


class Notice(NamedTuple):
    """A message that lasts until the next tap, with perhaps one thing to do about it."""

    text: str
    alert: bool = False
    label: str = ""
    do: str = ""


class Download(NamedTuple):
    name: str
    text: str


class Session:
    def __init__(self, shelf: Shelf, rng: Random, address: str) -> None:
        self.shelf = shelf
        self.rng = rng
        self.address = address  # of the page, for links
        self.route = Route()
        self.open_game: Game | None = None
        self.panes = 1
        self.update_ready = False
        self.forms: dict[str, Form[Any]] = {}
        self.rolling_all = False  # the app rolls the rest of the present move
        self.more_chips = False
        self.skipping = "", range(0)  # the encounter and the span of the last skip
        self.library_before: Library | None = None  # to take a change back
        self._known: dict[str, tuple[tuple[object, ...], Any]] = {}
        self.chore: Iterator[bool] | None = None  # slices of idle work; true asks for a redraw
        # These last for one message.
        self.notice: Notice | None = None
        self.announcement = ""
        self.download: Download | None = None
        self.touched: Form[Any] | None = None
        self.upload = b""

    @property
    def game(self) -> Game:
        if self.open_game is None:
            raise Refusal("Open an encounter first.")
        return self.open_game

    @property
    def encounter(self) -> Encounter:
        return self.game.encounter

    @property
    def rules(self) -> Rules:
        return self.open_game.encounter.rules if self.open_game else self.shelf.house_rules()

    def prefers(self, name: Preference) -> bool:
        return self.shelf.setting(name, False) is True

    def recall(self, name: str, given: tuple[object, ...], make: Callable[[], R]) -> R:
        """What `make` gives, made again only when `given` changes.

        Unchanged records keep their identity, so comparing them costs next to nothing.
        """
        if name not in self._known or self._known[name][0] != given:
            self._known[name] = given, make()
        known: R = self._known[name][1]
        return known

    def go(self, screen: str, topic: object = "", sheet: str = "") -> None:
        game = self.open_game.id if self.open_game and screen != "start" else ""
        self.route = Route(screen, game, str(topic), sheet)

    def show(self, sheet: str) -> None:
        """Open a sheet over the screen or, with no name, close it."""
        self.route = self.route._replace(sheet=sheet)

    def play(self, game: Game) -> None:
        self.open_game = game
        self.go("fight", sheet="move" if game.pending else "")

    def say(self, text: str, label: str = "", do: str = "") -> None:
        self.notice = Notice(text, label=label, do=do)
        self.announcement = text

    def form(self, name: str, initial: R) -> Form[R]:
        """The form of this name, with whatever was typed in it since its record last changed."""
        form = self.forms.pop(name, None)
        if form is None:
            form = Form(name, initial)
            kept = self.shelf.setting("draft", None)
            if isinstance(kept, list) and kept[:2] == [name, form.draft]:
                form.draft = kept[2]
        elif type(form.initial) is not type(initial) or form.initial != initial:
            form = Form(name, initial)
        self.forms[name] = form
        if len(self.forms) > KEPT_FORMS:
            del self.forms[next(iter(self.forms))]
        return form

    @property
    def submitted(self) -> Form[Any]:
        if self.touched is None:
            raise Refusal("That form has closed. Open it again.")
        return self.touched

    def keep_draft(self, form: Form[Any]) -> None:
        """Phones drop background tabs, so half-filled forms are stored too."""
        if len(str(form.draft)) <= LONGEST_DRAFT:
            self.shelf.set_setting("draft", [form.name, plain(form.initial), form.draft])

    def forget_asides(self) -> None:
        """After a move, a half-filled sheet is about another moment. Creature sheets still hold."""
        for name in list(self.forms):
            game, _, sheet = name.partition(" ")
            if game == self.game.id and not sheet.startswith(("add", "edit")):
                self.forget(name)

    def forget(self, name: str) -> None:
        if self.forms.pop(name, None):
            self.shelf.set_setting("draft", None)
