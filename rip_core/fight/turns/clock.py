"""The game's clock. It jumps from each timer that is due to the next."""

from collections.abc import Iterator
from heapq import heappop

from rip_core.damage.timers import NEVER
from rip_core.fight.conditions import conditions
from rip_core.fight.health.aid import finish_job
from rip_core.fight.health.death import next_sunrise, roll_soul, settle
from rip_core.fight.health.regeneration import regenerate, sum_up_regeneration
from rip_core.fight.magic.releasing import finish_ritual
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities, sunrise
from rip_core.messages import reasons
from rip_core.rules import MINUTE
from rip_core.work import Work

# Extreme house rules can make something happen every minute for years.
MAX_HAPPENINGS = 50_000


def run(scene: Scene, until: int) -> None:
    """Advance the clock a short way, as at the end of a round."""
    for _ in _running(scene, until, stoppable=False):
        pass


def _running(scene: Scene, until: int, *, stoppable: bool) -> Iterator[None]:
    """Run each timer and sunrise that is due by `until`, pausing after each creature.

    It stops early after `MAX_HAPPENINGS` or, if `stoppable`, when the GM is needed.
    """
    budget = MAX_HAPPENINGS
    while True:
        moment = scene.agenda[0][0] if scene.agenda else NEVER
        dawn = next_sunrise(scene.now, scene.rules)
        if dawn <= min(moment, until) and sunrise.is_due(scene):
            scene.now = moment = dawn
            sunrise.run(scene)
            budget -= 1
            yield
        elif moment > until:
            break
        due = _take_due(scene, moment)
        for who in due:
            finish_job(scene, who)
            finish_ritual(scene, who)
        yield from _advance(scene, due)
        for who in due:
            roll_soul(scene, who)
            scene.schedule(scene[who])
        budget -= sum(scene.statuses[who].upkeep for who in due)
        if budget < 0 or (stoppable and scene.needs_gm):
            return
    scene.now = until


def skipping(scene: Scene, until: int, *, stoppable: bool = True) -> Work[None]:
    """Let time pass outside the turn order."""
    first_event = len(scene.events)
    scene.needs_gm, scene.instant = False, 0
    cycle, first, budget = scene.rules.cycle_seconds, scene.now, MAX_HAPPENINGS
    mending = [who for who in scene.order if scene[who].sheet.traits.regenerates]
    while scene.now < until and not (stoppable and scene.needs_gm):
        # Go a round at a time while anyone counts turns, so that a fall finds the work as it was.
        busy = [who for who in scene.order if activities.counts_turns(scene[who])]
        start = scene.now
        stop = min(until, start - start % cycle + cycle) if busy else until
        stop = min(stop, conditions.next_end(scene))
        if mending:
            stop = min(stop, start - start % MINUTE + MINUTE)
        for _ in _running(scene, stop, stoppable=stoppable):
            yield (scene.now - first) / (until - first)
        if mending and scene.now > start and not scene.now % MINUTE:
            mending = [who for who in mending if regenerate(scene, who, resting=True)]
            budget -= len(mending)
        conditions.pass_time(scene, start)
        if scene.now > start and not scene.now % cycle:
            for who in busy:
                activities.pass_turn(scene, who)
        if scene.now < stop or budget < 0:
            break
        yield (scene.now - first) / (until - first)
    sum_up_regeneration(scene, first_event)


def report_time(scene: Scene, start: int, short: int = 0) -> None:
    """Report the time that has passed since `start`, and by how much a skip fell `short`."""
    scene.why("clock", reasons.CLOCK, start=start, end=scene.now)
    scene.report("clock", "passed", amount=scene.now - start, left=short)


def _advance(scene: Scene, due: list[int]) -> Iterator[None]:
    """Run each body. Deaths come last, so a healer's cannot cost a patient a finished day."""
    killed = []
    for who in due:
        if scene.statuses[who].due <= scene.now:
            creature = scene[who]
            scene.begin_action(scene.now)
            body = scene.model.advance(scene, creature, creature.body)
            if body.doom:
                scene.change(who, body=body)
                killed.append((who, scene.reasons))
            else:
                settle(scene, who, body)
            scene.pass_over()
            yield
    for who, why in killed:
        scene.reasons = why
        settle(scene, who, scene[who].body)


def _take_due(scene: Scene, moment: int) -> list[int]:
    """Move to a moment, and take off the agenda everyone due then."""
    due = []
    while scene.agenda and scene.agenda[0][0] == moment:
        _, who = heappop(scene.agenda)
        if scene.due.get(who) == moment:
            del scene.due[who]
            due.append(who)
    scene.now = max(scene.now, moment)
    return due
