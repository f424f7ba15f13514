"""A healer's jobs, worked through one after another by the clock."""

from rip_core.damage import timers
from rip_core.damage.model import Job
from rip_core.fight.death import settle
from rip_core.fight.encounter import Work
from rip_core.fight.scene import Scene
from rip_core.rules import MINUTE


def is_needed(scene: Scene, job: Job) -> bool:
    patient = scene.creatures.get(job.patient)
    if patient is None or (patient.death and job.task != "recover"):
        return False
    needs = scene.model.needs(patient.body, scene.now)
    return any((need.task, need.item) == (job.task, job.item) for need in needs)


def do(scene: Scene, job: Job) -> None:
    if is_needed(scene, job):
        patient = scene[job.patient]
        settle(scene, job.patient, scene.model.aid(scene, patient, patient.body, job))


def take_on(scene: Scene, healer: int, jobs: tuple[Job, ...], timer: timers.Timer | None) -> None:
    """Set a healer's queue, dropping the jobs at its head that nobody needs any more."""
    while jobs and not is_needed(scene, jobs[0]):
        jobs = jobs[1:]
    timer = timer or timers.start(scene.now, scene.model.aid_minutes(scene.rules) * MINUTE)
    scene.change(healer, work=Work("aiding", jobs=jobs, timer=timer) if jobs else None)


def finish_job(scene: Scene, healer: int) -> None:
    """End the healer's present job, if it is due."""
    work = scene[healer].work
    if work and work.timer and work.timer.due <= scene.now:
        able = scene.statuses[healer].able
        if able and work.jobs:
            do(scene, work.jobs[0])
        take_on(scene, healer, work.jobs[1:] if able else (), None)
