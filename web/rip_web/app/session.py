"""Everything that one tab holds between taps."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar, cast

from rip_core.campaign import Campaign, PreparedFight, draft
from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules
from rip_core.work import Work, finish
from rip_web.app.long_work import LongWork, NotReady
from rip_web.app.routes import PREPARING, Do, Route
from rip_web.forms import drafts
from rip_web.forms.drafts import Draft
from rip_web.forms.form import Form
from rip_web.storage import CampaignGame, Game, Repository
from rip_web.storage.delivery import Delivery

R = TypeVar("R")
KEPT_FORMS = 12
LASTING_DIALOGS = ("add", "edit", "kept", "table")  # about no one moment of a fight
Preference = Literal["roll_everything", "hide_odds", "locked"]
OVERTAKEN = "Another tab changed this meanwhile, so that was not done. Look, and try again."
Theme = Literal["system", "dark", "light"]


class Notice(NamedTuple):
    """A message that lasts until the next tap, with perhaps one thing to do about it."""

    text: str
    alert: bool = False
    label: str = ""
    do: Do | None = None


class Download(NamedTuple):
    name: str
    text: str
    when_saved: str = ""  # the action to run once it has reached a file


class OnAir(NamedTuple):
    """How live play stands in this tab."""

    state: str = ""  # empty unless the open game is live
    phones: frozenset[str] = frozenset()  # those that are connected
    heroes: frozenset[int] = frozenset()  # that those phones hold
    may_sleep: bool = False  # the browser will not keep the screen on

    @property
    def cut_off(self) -> bool:
        return self.state in ("unreachable", "unloaded")


class Session:
    def __init__(
        self, repository: Repository, rng: Random, address: str, long_work: LongWork
    ) -> None:
        self.repository = repository
        self.long_work = long_work
        self.rng = rng
        self.address = address  # of the page, for links
        self.route = Route()
        self.open_game: Game | None = None
        self.panes = 1  # 2 on a tablet, and 3 on a laptop
        self.update_ready = False
        self.on_air = OnAir()
        self.relay_port = 0  # of a relay on the host that serves the page
        self.forms: dict[str, Form[Any]] = {}
        self._on_page: dict[str, bool] | None = None  # the forms drawn, and whether in a dialog
        self._drawn: dict[str, bool] = {}  # likewise, for the page being drawn
        self.more_chips = False
        self.picked: tuple[int, object] = 0, None  # beside the order, and during which turn
        self._for_the_gm = False
        self.opened_file: Delivery | PreparedFight | None = None  # while it is previewed
        self.library_step = ""  # what the last link or file did to the library alone
        self._known: dict[str, tuple[tuple[object, ...], Any]] = {}
        self.page_can_wait = False  # the page is being drawn, and can be again
        self.background: Iterator[bool] | None = None  # slices of idle work; true asks for a redraw
        # These last for one message, and any long work that it starts.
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
        """The table or, within `for_the_gm`, the draft of any prepared fight that is open."""
        if not (self._for_the_gm and (fight := self.route.fight)):
            return self.game.encounter
        campaign = self.campaign
        given = campaign.fight(fight), campaign.table
        return self.cached("draft", given, lambda: draft(campaign, fight))

    @contextmanager
    def for_the_gm(self) -> Iterator[None]:
        """Round the GM's own taps and pages, so that nothing else can come by a draft."""
        self._for_the_gm = True
        try:
            yield
        finally:
            self._for_the_gm = False

    @property
    def in_campaign(self) -> bool:
        return isinstance(self.open_game, CampaignGame)

    @property
    def campaign(self) -> Campaign:
        if not isinstance(self.open_game, CampaignGame):
            raise Refusal("Open a campaign first.")
        return self.open_game.campaign

    @property
    def between_fights(self) -> bool:
        return self.in_campaign and not (self.campaign.in_fight or self.route.fight)

    @property
    def rules(self) -> Rules:
        return self.open_game.encounter.rules if self.open_game else self.repository.house_rules()

    def prefers(self, name: Preference) -> bool:
        return self.repository.setting(name, False) is True

    @property
    def theme(self) -> Theme:
        stored: Theme = self.repository.setting("theme", "system")
        return stored if stored in ("dark", "light") else "system"

    def cached(self, name: str, given: tuple[object, ...], make: Callable[[], R]) -> R:
        """What `make` gives, made again only when `given` changes.

        Unchanged records keep their identity, so comparing them costs next to nothing.
        """
        if not self._knows(name, given):
            self._known[name] = given, make()
        return cast("R", self._result(name))

    def _result(self, name: str) -> object:
        if isinstance(known := self._known[name][1], Refusal):
            raise known
        return known

    def recalling(
        self, name: str, given: tuple[object, ...], begin: Callable[[], Work[R]]
    ) -> Work[R]:
        """As `cached`, for long work. A refusal is remembered too."""
        if not self._knows(name, given):
            try:
                self._known[name] = given, (yield from begin())
            except Refusal as refusal:
                self._known[name] = given, refusal
        return cast("R", self._result(name))

    def wait_for(self, title: str, given: tuple[object, ...], begin: Callable[[], Work[R]]) -> R:
        """What a page needs of long work, recalled by its title. It may raise `NotReady`."""

        def working() -> Work[None]:
            with suppress(Refusal):  # it is raised below, where the page can show it
                yield from self.recalling(title, given, begin)

        if self.page_can_wait and not self._knows(title, given):
            self.long_work.run(title, working())
            if self.long_work.needs_a_break:
                raise NotReady
        return finish(self.recalling(title, given, begin))

    def _knows(self, name: str, given: tuple[object, ...]) -> bool:
        return name in self._known and self._known[name][0] == given

    def undisturbed(self, work: Work[R]) -> Work[R]:
        """Work on the open game, whose result is refused if another tab has got in first."""
        game = self.game
        before = game.revision, game.state, game.pending
        result = yield from work
        if self.long_work.has_paused:
            game.refresh()
            if (game.revision, game.state, game.pending) != before:
                raise Refusal(OVERTAKEN)
        return result

    def answers(self) -> dict[str, str]:
        """What the GM has picked on this screen, until another screen or topic asks."""
        return self.cached("answers", (self.route.screen, self.route.topic), dict)

    def work_while_at(self, here: Route, slices: Iterable[object]) -> Iterator[bool]:
        """Idle work that ends in a redraw, unless the GM has gone elsewhere."""
        for _ in slices:
            if self.route != here:
                return
            yield False
        if self.route == here:
            yield True

    def go(self, screen: str, topic: object = "", dialog: str = "") -> None:
        game = self.open_game.id if self.open_game and screen != "start" else ""
        fight = self.route.fight if game == self.route.game and screen in PREPARING else ""
        self.route = Route(screen, game, str(topic), dialog, fight)

    def show(self, dialog: str) -> None:
        """Open a dialog over the screen or, with no name, close it."""
        self.route = self.route._replace(dialog=dialog)

    def play(self, game: Game) -> None:
        self.open_game = game
        if self.in_campaign:
            self.go("party")
        else:
            self.go("fight", dialog="roll" if game.pending else "")

    def say(self, text: str, label: str = "", do: Do | None = None) -> None:
        self.notice = Notice(text, label=label, do=do)
        self.announcement = text

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Notice the forms that a new page leaves behind, however it was reached."""
        self._drawn = {}
        yield
        before, self._on_page = self._on_page or {}, self._drawn
        for name, in_dialog in before.items():
            if name not in self._on_page and name in self.forms:
                left = _draft(self.forms[name], left=True) if in_dialog else None
                drafts.store(self.repository, name, left)

    def form(self, name: str, initial: R, *, resumes: bool | None = None) -> Form[R]:
        """The form of this name, with what has been typed in it since it opened.

        Opened again, a dialog's form shows what is saved and only offers what was typed, while
        a screen's comes back as it was. `resumes` says otherwise.
        """
        in_dialog = name == self.dialog_form_name
        resumes = not in_dialog if resumes is None else resumes
        still_open = name in self._drawn or name in (self._on_page or ())
        self._drawn[name] = in_dialog
        form = self.forms.pop(name, None)
        alike = form is not None and type(form.initial) is type(initial)
        if form and alike and still_open and form.initial != initial and (in_dialog or not resumes):
            form.rebase(initial)
            self.keep_draft(form)
        if not (form and alike and (resumes or still_open) and form.initial == initial):
            kept = _draft(form, left=True) if form else drafts.stored(self.repository).get(name)
            form = Form(name, initial)
            if kept and kept.fits(form.saved):
                reloaded = self._on_page is None and not kept.left
                if reloaded or (resumes and in_dialog):
                    form.draft |= kept.typed
                else:
                    form.left = kept.typed
            elif kept and not kept.left and kept.typed.keys() <= form.saved.keys():
                form.left = kept.typed  # another tab saved while this one was unloaded
        self.forms[name] = form
        if len(self.forms) > KEPT_FORMS:
            del self.forms[next(iter(self.forms))]
        return form

    @property
    def dialog_form_name(self) -> str:
        return f"{self.route.game} {self.route.dialog}"

    def dialog_form(self, initial: R, *, resumes: bool | None = None) -> Form[R]:
        """The open dialog's form."""
        return self.form(self.dialog_form_name, initial, resumes=resumes)

    @property
    def submitted(self) -> Form[Any]:
        if self.touched is None:
            raise Refusal("That form has closed. Open it again.")
        return self.touched

    def keep_draft(self, form: Form[Any]) -> None:
        drafts.store(self.repository, form.name, _draft(form, left=False))

    def forget_asides(self) -> None:
        """After a command, a half-filled dialog is about another moment."""
        for name in [*self.forms, *drafts.stored(self.repository)]:
            game, _, dialog = name.partition(" ")
            if game == self.game.id and not dialog.startswith(LASTING_DIALOGS):
                self.forget(name)

    def forget(self, name: str) -> None:
        self.forms.pop(name, None)
        drafts.store(self.repository, name, None)


def _draft(form: Form[Any], *, left: bool) -> Draft | None:
    """What is typed in a form or, failing that, what it has on offer."""
    if typed := form.changes():
        return Draft.of(typed, form.saved, left=left)
    return Draft.of(form.left, form.saved, left=True) if form.left else None
