"""The list of prepared fights, each with how hard it would be."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign import Difficulty, PreparedFight
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.looks import Look, look_of

FEW, PAGE = 6, 25


class Row(NamedTuple):
    id: str
    name: str
    look: Look
    played: int
    is_on: bool
    verdict: Difficulty | None
    settled: bool
    problem: str


class Listed(NamedTuple):
    rows: Markup
    total: int
    more: bool


def _look(fight: PreparedFight) -> Look:
    """That of its first important foe, or else of its first."""
    leader = min(fight.foes.creatures, key=lambda foe: foe.sheet.extra, default=None)
    return look_of(leader.sheet) if leader else Look("swords")


def times_played(session: Session) -> Counter[str]:
    """By id, how often each prepared fight has been fought to its end."""
    return Counter(entry.fight for entry in session.campaign.ended_fights)


def is_on(session: Session, fight: str) -> bool:
    return session.campaign.play.entry.fight == fight and not session.campaign.table.over


@lru_cache(maxsize=2 * PAGE)
def _draw(row: Row) -> Markup:
    return render("ui/campaign/fight-row.html", {"row": row})


def listed(session: Session, count: int, skip: int = 0) -> Listed:
    """Those still to be played come first."""
    played, everything = times_played(session), session.campaign.fights
    shown = sorted(everything, key=lambda fight: fight.id in played)[skip : skip + count]
    rows = (
        Row(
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
    return Listed(Markup().join(map(_draw, rows)), len(everything), skip + count < len(everything))
