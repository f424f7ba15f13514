"""The part of a tab's state that code for players is given. It has no way to a draft."""

from random import Random
from typing import Literal, NamedTuple

from rip_core.fight import Encounter
from rip_core.rules import Refusal
from rip_web.app.cache import Cache
from rip_web.app.long_work import LongWork
from rip_web.storage import Game, Repository

Preference = Literal["roll_everything", "table_dice", "hide_odds", "locked", "allow_each_action"]


class LiveStatus(NamedTuple):
    """The connection to the players' phones."""

    state: str = ""  # empty unless the open game is live
    phones: frozenset[str] = frozenset()  # those that are connected
    heroes: frozenset[int] = frozenset()  # that those phones hold
    may_sleep: bool = False  # the browser will not keep the screen on

    @property
    def cut_off(self) -> bool:
        return self.state in ("unreachable", "unloaded")


class TableSession:
    """The open game as it is being played. `Session` adds what only the GM's screens need."""

    def __init__(self, repository: Repository, rng: Random, long_work: LongWork) -> None:
        self.repository = repository
        self.rng = rng
        self.cache = Cache(long_work)
        self.open_game: Game | None = None
        self.live = LiveStatus()

    @property
    def game(self) -> Game:
        """The open game. Refused if there is none."""
        if self.open_game is None:
            raise Refusal("Open an encounter first.")
        return self.open_game

    @property
    def table(self) -> Encounter:
        """The encounter that is being played."""
        return self.game.encounter

    def prefers(self, name: Preference) -> bool:
        return self.repository.setting(name, False) is True
