"""Balance it for me: the search for a number of foes, in slices between taps."""

from collections.abc import Callable, Iterator
from time import perf_counter

from rip_core.campaign.balancing import CLOSER_LOOK, Balance, Balancer
from rip_core.campaign.difficulty import if_started
from rip_core.dice import Answers
from rip_core.fight import apply
from rip_core.fight.commands import AddGroups, Group
from rip_core.rules import Refusal
from rip_web.app.session import Session
from rip_web.ui.forecast.running import REDRAW_SECONDS, fight_for_a_slice, tactics

ENOUGH_SECONDS = 3  # after which an answer that fits will do


class Search:
    def __init__(self, begin: Callable[[], Balancer]) -> None:
        self._begin = begin
        self._balancer: Balancer | None = None
        self._spent = 0.0
        self.best: Balance | None = None  # changes only with a redraw, so a tap adds what is shown
        self.problem = ""
        self.settled = False

    def improve(self) -> Iterator[None]:
        """Slices of work, up to the next redraw."""
        try:
            balancer = self._balancer = self._balancer or self._begin()
        except Refusal as refusal:
            self.problem, self.settled = refusal.in_words(), True
            return
        redraw = self._spent + REDRAW_SECONDS
        while not balancer.done and self._spent < redraw:
            yield
            start = perf_counter()
            fight_for_a_slice(balancer.advance, lambda: not balancer.done)
            self._spent += perf_counter() - start
        best = self.best = balancer.result()
        will_do = bool(best and best.fits and best.fights >= CLOSER_LOOK)
        self.settled = balancer.done or (will_do and self._spent >= ENOUGH_SECONDS)


def search_for(session: Session, groups: tuple[Group, ...], grade: str) -> Search:
    """For the foes among these newcomers. The rest of them join the fight as they are."""
    foes = tuple(group.sheet for group in groups if group.sheet.side == "foes")
    rest = tuple(group for group in groups if group.sheet.side != "foes")
    encounter, fight = session.encounter, session.route.fight
    campaign, used = session.campaign if fight else None, tactics(session)

    def begin() -> Balancer:
        start = if_started(campaign, fight) if campaign else encounter
        start = apply(start, AddGroups(rest, as_given=True), Answers())[0] if rest else start
        return Balancer(start, foes, grade, used)

    away = campaign and campaign.absent_from(campaign.fight(fight))
    given = encounter, fight, away, foes, rest, grade, used
    return session.cache.get("balance", given, lambda: Search(begin))
