"""The one clock. It jumps from each thing due to the next, in time order."""

from heapq import heappop

from rip_core.fight.aid import finish_job
from rip_core.fight.death import roll_soul, settle
from rip_core.fight.scene import Scene

# Extreme house rules can make something happen every minute for years.
MAX_HAPPENINGS = 50_000


def run(scene: Scene, until: int, *, stoppable: bool = False) -> None:
    """Run to a moment. A stoppable run ends early after a death or a decision."""
    budget = MAX_HAPPENINGS
    while scene.agenda and scene.agenda[0][0] <= until:
        due = _take_due(scene)
        for who in due:
            finish_job(scene, who)
        for who in due:
            if scene.statuses[who].due <= scene.now:
                creature = scene[who]
                settle(scene, who, scene.model.advance(scene, creature, creature.body))
        for who in due:
            roll_soul(scene, who)
            scene.schedule(scene[who])
        budget -= len(due)
        if budget < 0 or (stoppable and scene.needs_gm):
            return
    scene.now = until


def _take_due(scene: Scene) -> list[int]:
    """Move to the next moment on the agenda, and take off it everyone due then."""
    moment = scene.agenda[0][0]
    due = []
    while scene.agenda and scene.agenda[0][0] == moment:
        _, who = heappop(scene.agenda)
        if scene.due.get(who) == moment:
            del scene.due[who]
            due.append(who)
    scene.now = max(scene.now, moment)
    return due
