""" "Balance it for me": searches between taps for how many foes give the wanted difficulty."""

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

ENOUGH_SECONDS = 3  # after this long, the search stops at the first good answer


class BalanceSearch:
    def __init__(self, begin: Callable[[], Balancer]) -> None:
        self._begin = begin
        self._balancer: Balancer | None = None
        self._spent = 0.0
        self.best: Balance | None = None  # changes only with a redraw, so a tap adds what is shown
        self.problem = ""
        self.settled = False

    def improve(self) -> Iterator[None]:
        """Run simulated fights until a redraw is due, yielding between slices."""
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
        good_enough = bool(best and best.fits and best.fights >= CLOSER_LOOK)
        self.settled = balancer.done or (good_enough and self._spent >= ENOUGH_SECONDS)


def search_for(session: Session, groups: tuple[Group, ...], grade: str) -> BalanceSearch:
    """The search for how many of these foes to add. Groups of other sides keep their counts."""
    foes = tuple(group._replace(copies=1) for group in groups if group.sheet.side == "foes")
    rest = tuple(group for group in groups if group.sheet.side != "foes")
    encounter, scene = session.encounter, session.route.scene
    campaign, used = session.campaign if scene else None, tactics(session)

    def begin() -> Balancer:
        start = if_started(campaign, scene) if campaign else encounter
        start = apply(start, AddGroups(rest, as_given=True), Answers())[0] if rest else start
        return Balancer(start, foes, grade, used)

    away = campaign and campaign.absent_from(campaign.scene(scene))
    given = encounter, scene, away, foes, rest, grade, used
    return session.cache.get("balance", given, lambda: BalanceSearch(begin))
