"""The list of prepared fights, each with how hard it would be."""

from collections import Counter
from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign import Difficulty, Scene
from rip_web.app.regions import cached_region
from rip_web.app.session import Session
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.long_lists import page_of
from rip_web.ui.looks import Look, look_of

FEW, PAGE = 6, 25


class FightRow(NamedTuple):
    id: str
    name: str
    look: Look
    played: int
    is_on: bool
    verdict: Difficulty | None
    settled: bool
    problem: str


class FightList(NamedTuple):
    rows: Markup
    total: int
    page: int
    last_page: int


def _look(fight: Scene) -> Look:
    """The emblem and colour of the fight's first important foe, or else of its first foe."""
    leader = min(fight.foes.creatures, key=lambda foe: foe.sheet.extra, default=None)
    return look_of(leader.sheet) if leader else Look("swords")


def times_played(session: Session) -> Counter[str]:
    """By id, how often each prepared fight has been fought to its end."""
    return Counter(entry.fight for entry in session.campaign.ended_fights)


def is_on(session: Session, fight: str) -> bool:
    """Whether this prepared fight is being played now."""
    return session.campaign.play.entry.fight == fight and not session.campaign.table.over


def listed(session: Session, size: int, page: int = 0) -> FightList:
    """One page of the prepared fights, with the unplayed ones first."""
    played, everything = times_played(session), session.campaign.fights
    in_order = sorted(everything, key=lambda fight: fight.id in played)
    shown, page, last = page_of(in_order, page, size)
    rows = (
        FightRow(
            fight.id,
            fight.name,
            _look(fight),
            played[fight.id],
            is_on(session, fight.id),
            estimate.verdict,
            estimate.settled,
            estimate.problem,
        )
        for fight, estimate in zip(shown, estimates(session, shown), strict=True)
    )
    drawn = (cached_region("", "ui/campaign/fight-row.html", row=row) for row in rows)
    return FightList(Markup().join(drawn), len(everything), page, last)
