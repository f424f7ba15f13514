"""What one tab holds between taps. Every screen, dialog and action is given it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar, cast

from rip_core.campaign import Campaign, draft
from rip_core.fight import Encounter
from rip_core.rules import Refusal, Rules
from rip_web.app.long_work import LongWork
from rip_web.app.routes import PREPARING, Do, Route
from rip_web.app.table_session import TableSession
from rip_web.forms.form import Form
from rip_web.forms.open_forms import OpenForms
from rip_web.storage import CampaignGame, Game, Repository

R = TypeVar("R")
Theme = Literal["system", "dark", "light"]


class Notice(NamedTuple):
    """Text that is shown until the next tap, perhaps with one button."""

    text: str
    alert: bool = False
    label: str = ""
    do: Do | None = None


class Download(NamedTuple):
    name: str
    text: str
    when_saved: str = ""  # the action to run once it has reached a file


@dataclass
class MessageState:
    """What lasts for one message from the page, and for any long work that it starts."""

    upload: bytes = b""  # the file that came with it
    announcement: str = ""  # for screen readers
    download: Download | None = None
    by_phone: bool = False  # a player's tap, which must leave alone what the GM has open


class Session(TableSession):
    """Adds the GM's side: the route, the draft, open forms, notices and long work."""

    def __init__(
        self, repository: Repository, rng: Random, address: str, long_work: LongWork
    ) -> None:
        super().__init__(repository, rng, long_work)
        self.address = address  # of the page, for links
        self.public_relays = ""  # that the page names in place of the usual ones
        self.relay_port = 0  # of a relay on the host that serves the page
        self.update_ready = False
        self.panes = 1  # 2 on a tablet, and 3 on a laptop
        self.route = Route()
        self.forms = OpenForms(repository)
        self.message = MessageState()
        self.notice: Notice | None = None
        self.long_work = long_work
        self.background: Iterator[bool] | None = None  # slices of idle work; true asks for a redraw
        self._screen_states: dict[type, Any] = {}

    @property
    def encounter(self) -> Encounter:
        """What the GM's screen is about: the scene being edited, or else the table."""
        if not (scene := self.route.scene):
            return self.table
        campaign = self.campaign
        inputs = campaign.scene(scene), campaign.table
        return self.cache.get("draft", inputs, lambda: draft(campaign, scene))

    @property
    def in_campaign(self) -> bool:
        return isinstance(self.open_game, CampaignGame)

    @property
    def campaign(self) -> Campaign:
        """The open campaign. Refused if there is none."""
        if not isinstance(self.open_game, CampaignGame):
            raise Refusal("Open a campaign first.")
        return self.open_game.campaign

    @property
    def between_scenes(self) -> bool:
        return self.in_campaign and not (self.campaign.in_scene or self.route.scene)

    @property
    def rules(self) -> Rules:
        """The open game's house rules, or the default ones if no game is open."""
        return self.table.rules if self.open_game else self.repository.new_game_rules()

    @property
    def theme(self) -> Theme:
        stored: Theme = self.repository.setting("theme", "system")
        return stored if stored in ("dark", "light") else "system"

    def screen_state(self, kind: type[R]) -> R:
        """This tab's one instance of a class in which a screen keeps its own state."""
        if kind not in self._screen_states:
            self._screen_states[kind] = kind()
        return cast("R", self._screen_states[kind])

    def answers(self) -> dict[str, str]:
        """The GM's choices on this screen. They are dropped when another screen or topic asks."""
        return self.cache.get("answers", (self.route.screen, self.route.topic), dict)

    def work_while_at(self, here: Route, slices: Iterable[object]) -> Iterator[bool]:
        """Idle work that ends in a redraw, or stops early if the GM goes elsewhere."""
        for _ in slices:
            if self.route != here:
                return
            yield False
        if self.route == here:
            yield True

    def go(self, screen: str, topic: object = "", dialog: str = "") -> None:
        """Go to a screen, keeping the open game and draft wherever that screen can show them."""
        game = self.open_game.id if self.open_game and screen != "start" else ""
        scene = self.route.scene if game == self.route.game and screen in PREPARING else ""
        self.route = Route(screen, game, str(topic), dialog, scene)

    def show(self, dialog: str) -> None:
        """Open a dialog over the screen or, with no name, close it."""
        self.route = self.route._replace(dialog=dialog)

    def play(self, game: Game) -> None:
        """Open a game, on its first screen."""
        self.open_game = game
        if self.in_campaign:
            self.go("party")
        else:
            self.go("fight", dialog="roll" if game.pending else "")

    def say(self, text: str, label: str = "", do: Do | None = None) -> None:
        """Show a notice, and announce it to screen readers."""
        self.notice = Notice(text, label=label, do=do)
        self.message.announcement = text

    @property
    def dialog_form_name(self) -> str:
        return f"{self.route.game} {self.route.dialog}"

    def dialog_form(self, initial: R, *, resumes: bool | None = None) -> Form[R]:
        """The open dialog's form."""
        return self.forms.open(self.dialog_form_name, initial, in_dialog=True, resumes=resumes)
