"""The list of a campaign's scenes, each with what it holds or how hard its fight would be."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign import Difficulty, Scene, status_of
from rip_core.campaign.agenda import Status
from rip_core.rules.wording import hour_of_day, plural, rounded_span, sentence
from rip_web.app.regions import cached_region
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.looks import Look, look_of

SHOWN = 12  # on the campaign's screen, of those to play and of those played
_STATUS = {"in play": "on the table", "played": "played", "skipped": "skipped"}


class SceneRow(NamedTuple):
    id: str
    name: str
    look: Look | None  # of its chief foe
    icon: str  # for a scene with no foes
    note: str
    is_graded: bool = False
    verdict: Difficulty | None = None
    settled: bool = True
    problem: str = ""


def contents(scene: Scene) -> list[str]:
    counts = len(scene.tests), len(scene.traps)
    return [
        *(plural(n, noun) for n, noun in zip(counts, ("test", "trap"), strict=True) if n),
        *["treasure"] * bool(scene.foes.treasure),
        *[f"takes {rounded_span(scene.takes)}"] * bool(scene.takes),
    ]


def row_of(scene: Scene, status: Status) -> SceneRow:
    foes = (one for one in scene.foes.creatures if one.sheet.side == "foes")
    leader = min(foes, key=lambda foe: foe.sheet.extra, default=None)
    icon = "triangle-alert" if scene.traps else "map" if scene.takes else "book-open"
    notes = [] if scene.time_of_day is None else [hour_of_day(scene.time_of_day)]
    if status != "to play":
        notes = [_STATUS[status]]
    elif not leader:
        notes += contents(scene)
    look = look_of(leader.sheet) if leader else None
    return SceneRow(scene.id, scene.name, look, icon, sentence(" · ".join(notes)))


def rows(session: Session, scenes: Sequence[Scene]) -> Markup:
    """The items of a list. Only a fight that is still to be played is graded."""
    status = {scene.id: status_of(session.campaign, scene.id) for scene in scenes}
    found = {scene.id: row_of(scene, status[scene.id]) for scene in scenes}
    fights = [scene for scene in scenes if scene.has_foes and status[scene.id] == "to play"]
    for scene, estimate in zip(fights, estimates(session, fights), strict=True):
        found[scene.id] = found[scene.id]._replace(
            is_graded=True,
            verdict=estimate.verdict,
            settled=estimate.settled,
            problem=estimate.problem,
        )
    return Markup().join(
        cached_region("", "ui/campaign/scene-row.html", row=row) for row in found.values()
    )


def scenes_section(session: Session) -> Markup:
    """The first scenes that are still to play, under a fold of those played or skipped."""
    campaign = session.campaign
    passed = {*(entry.fight for entry in campaign.journal), *campaign.play.skipped}
    passed.discard(campaign.play.entry.fight)
    behind = [scene for scene in campaign.scenes if scene.id in passed]
    ahead = [scene for scene in campaign.scenes if scene.id not in passed]
    asked = (scene.id for scene in behind if scene.id in campaign.play.skipped)
    skipped = sum(status_of(campaign, scene) == "skipped" for scene in asked)
    counts = {"played": len(behind) - skipped, "skipped": skipped}
    context = {
        "tally": ", ".join(f"{count} {word}" for word, count in counts.items() if count),
        "names": " · ".join(scene.name for scene in behind[-SHOWN:]),
        "behind": rows(session, behind[-SHOWN:]),
        "ahead": rows(session, ahead[:SHOWN]),
        "total": len(campaign.scenes),
        "has_more": max(len(behind), len(ahead)) > SHOWN,
    }
    return render("ui/campaign/scenes.html", context)
