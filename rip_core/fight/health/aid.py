"""A healer's jobs, worked through one after another by the clock, and the spending of herbs."""

from collections.abc import Iterable
from heapq import merge

from rip_core.damage import timers
from rip_core.damage.model import Job
from rip_core.fight.health.death import settle
from rip_core.fight.state.encounter import MAX_JOBS, Activity
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns.lookahead import peril, urgency
from rip_core.rules import MINUTE
from rip_core.rules.things import HERBS, with_count


def is_needed(scene: Scene, job: Job) -> bool:
    patient = scene.creatures.get(job.patient)
    if patient is None or (patient.death and job.task != "recover"):
        return False
    needs = scene.model.needs(patient.body, scene.now)
    return any((need.task, need.item) == (job.task, job.item) for need in needs)


def do(scene: Scene, job: Job) -> None:
    """Make one attempt at a job, if the patient still needs it."""
    if is_needed(scene, job):
        patient = scene[job.patient]
        scene.begin_action(*job.need)
        scene.involve(scene.creatures.get(job.healer, patient))
        settle(scene, job.patient, scene.model.aid(scene, patient, patient.body, job))
        scene.involve()


def add_jobs(scene: Scene, healer: int, jobs: Iterable[Job]) -> None:
    """Queue jobs in their order, in place of any repeats, and ahead of less urgent ones."""
    work, encounter = scene[healer].work, scene.encounter()
    new = {job.need: _fixed(scene, job) for job in jobs}
    earlier = [job for job in work.jobs if job.need not in new] if work else []
    queue = tuple(
        merge(earlier, new.values(), key=lambda job: urgency(peril(encounter, scene[job.patient])))
    )
    going_on = work and work.jobs and work.jobs[0].need == queue[0].need
    take_on(scene, healer, queue[:MAX_JOBS], work.timer if work and going_on else None)


def reassess(scene: Scene, who: int) -> None:
    """Work out again the pool or CR of each job whose healer or patient has changed."""
    for healer in scene.healers:
        if (work := scene[healer].work) and work.jobs:
            jobs = (_fixed(scene, j) if who in (healer, j.patient) else j for j in work.jobs)
            scene.change(healer, work=work._replace(jobs=tuple(jobs)))


def _fixed(scene: Scene, job: Job) -> Job:
    """The job with its pool or CR as it stands now, so that what was shown is what is rolled."""
    reasons = scene.reasons.copy()
    fixed = scene.model.difficulty(scene, scene[job.patient].body, job)
    scene.reasons = reasons
    return job._replace(fixed=fixed)


def take_on(scene: Scene, healer: int, jobs: tuple[Job, ...], timer: timers.Timer | None) -> None:
    """Set a healer's queue, dropping the jobs at its head that nobody needs any more."""
    while jobs and not is_needed(scene, jobs[0]):
        jobs = jobs[1:]
    timer = timer or timers.start(scene.now, scene.model.aid_minutes(scene.rules) * MINUTE)
    scene.change(healer, work=Activity("aiding", jobs=jobs, timer=timer) if jobs else None)


def next_job_done(scene: Scene, healers: Iterable[int]) -> int | None:
    """When the first of these healers' present jobs ends, or None if none is at work."""
    works = (scene[healer].work for healer in healers)
    return min((work.timer.due for work in works if work and work.timer), default=None)


def finish_job(scene: Scene, healer: int) -> None:
    """End the healer's present job, if it is due."""
    work = scene[healer].work
    if work and work.jobs and work.timer and work.timer.due <= scene.now:
        jobs = work.jobs if scene.statuses[healer].able else ()
        if jobs:
            do(scene, jobs[0])
            jobs = _after(scene, *jobs)
        take_on(scene, healer, jobs, None)


def _after(scene: Scene, tried: Job, *rest: Job) -> tuple[Job, ...]:
    """The queue after an attempt. A failed one is retried next if urgent, and otherwise last."""
    if not (tried.retries and tried.task in ("bind", "stabilise") and is_needed(scene, tried)):
        return rest
    again = tried._replace(retries=tried.retries - 1)
    return (again, *rest) if peril(scene.encounter(), scene[tried.patient]) else (*rest, again)


def spend_herbs(scene: Scene, patients: Iterable[int], *, warns: bool = True) -> None:
    """Dress the worst wounds first, whoever has them. Among equals the party comes first."""
    wanted = [
        (who, dressing)
        for who in patients
        for dressing in scene.model.dressings(scene[who].body, scene.rules)
    ]
    wanted.sort(key=lambda pair: (-pair[1].gravity, scene[pair[0]].sheet.side != "party"))
    for who, dressing in wanted:
        patient, herbs = scene[who], scene.herbs
        if warns or dressing.herbs <= herbs:
            scene.change(who, body=scene.model.dress(scene, patient, patient.body, dressing, herbs))
        if 0 < dressing.herbs <= herbs:
            scene.counters = with_count(scene.counters, HERBS, herbs - dressing.herbs)
            scene.herbs_spent += dressing.herbs
