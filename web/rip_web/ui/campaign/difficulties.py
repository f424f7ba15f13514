"""How hard each scene's fight would be, worked out in slices between taps."""

from collections.abc import Callable, Iterator, Sequence

from rip_core.analysis import Forecast
from rip_core.campaign import ENOUGH_FIGHTS, Difficulty, Scene, difficulty, forecast_of
from rip_core.rules import Refusal
from rip_web.app.session import Session
from rip_web.ui.forecast.running import fight_for_a_slice, tactics

FIRST_LOOK = 50  # fights, shared among the rows, so that all soon have a rough verdict
LEAST_FIGHTS = 10  # for a verdict
NEXT_LOOK = 5  # each verdict rests on this many times the fights of the one before


class Estimate:
    def __init__(self, begin: Callable[[], Forecast], problem: str) -> None:
        self._begin, self.problem = begin, problem
        self._forecast: Forecast | None = None
        self.verdict: Difficulty | None = None
        self.fights = 0  # that the verdict is based on

    @property
    def settled(self) -> bool:
        return bool(self.problem) or self.fights >= ENOUGH_FIGHTS

    def improve(self, first_look: int) -> Iterator[bool]:
        """Run simulated fights until the next verdict is ready, yielding between slices."""
        try:
            forecast = self._forecast = self._forecast or self._begin()
        except Refusal as refusal:
            self.problem = refusal.in_words()
            return
        goal = min(ENOUGH_FIGHTS, NEXT_LOOK * self.fights or first_look)
        while forecast.fights < goal:
            yield False
            fight_for_a_slice(forecast.advance, lambda: forecast.fights < goal)
        self.verdict, self.fights = difficulty(forecast.result()), forecast.fights


def _estimate(session: Session, fight: Scene) -> Estimate:
    campaign, used = session.campaign, tactics(session)
    table = campaign.table
    company = campaign.party if campaign.in_scene else table.creatures
    away = campaign.absent_from(fight)

    def make() -> Estimate:
        problem = ""
        if not any(foe.sheet.side == "foes" for foe in fight.foes.creatures):
            problem = "No foes yet"
        elif all(hero.death or hero.id in away for hero in campaign.party):
            problem = "No heroes to face it"
        alone = campaign._replace(scenes=(fight,))  # a preview grades scenes not yet added
        return Estimate(lambda: forecast_of(alone, fight.id, tactics=used), problem)

    given = fight.foes, fight.places, company, away
    name = f"difficulty {fight.id}"
    return session.cache.get(name, (*given, table.rules, table.model, used), make)


def estimates(session: Session, fights: Sequence[Scene]) -> list[Estimate]:
    """Each fight's estimate so far. Also schedules idle work to improve the roughest one."""
    found = [_estimate(session, fight) for fight in fights]
    if rough := [estimate for estimate in found if not estimate.settled]:
        roughest = min(rough, key=lambda estimate: estimate.fights)
        work = roughest.improve(max(LEAST_FIGHTS, FIRST_LOOK // len(found)))
        session.background = session.work_while_at(session.route.bare, work)
    return found
