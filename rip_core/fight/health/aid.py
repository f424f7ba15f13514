"""A healer's jobs, worked through one after another by the clock, and the spending of herbs."""

from collections.abc import Iterable
from heapq import merge

from rip_core.damage import timers
from rip_core.damage.model import Job
from rip_core.fight.health.death import settle
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import MAX_JOBS, Activity
from rip_core.fight.turns.lookahead import peril, urgency
from rip_core.rules import MINUTE
from rip_core.rules.things import HERBS, with_count


def is_needed(board: Board, job: Job) -> bool:
    patient = board.creatures.get(job.patient)
    if patient is None or (patient.death and job.task != "recover"):
        return False
    needs = board.model.needs(patient.body, board.now)
    return any((need.task, need.item) == (job.task, job.item) for need in needs)


def do(board: Board, job: Job) -> None:
    """Make one attempt at a job, if the patient still needs it."""
    if is_needed(board, job):
        patient = board[job.patient]
        board.begin_action(*job.need)
        board.involve(board.creatures.get(job.healer, patient))
        settle(board, job.patient, board.model.aid(board, patient, patient.body, job))
        board.involve()


def add_jobs(board: Board, healer: int, jobs: Iterable[Job]) -> None:
    """Queue jobs in their order, in place of any repeats, and ahead of less urgent ones."""
    work, encounter = board[healer].work, board.encounter()
    new = {job.need: _fixed(board, job) for job in jobs}
    earlier = [job for job in work.jobs if job.need not in new] if work else []
    queue = tuple(
        merge(earlier, new.values(), key=lambda job: urgency(peril(encounter, board[job.patient])))
    )
    going_on = work and work.jobs and work.jobs[0].need == queue[0].need
    take_on(board, healer, queue[:MAX_JOBS], work.timer if work and going_on else None)


def reassess(board: Board, who: int) -> None:
    """Work out again the pool or CR of each job whose healer or patient has changed."""
    for healer in board.healers:
        if (work := board[healer].work) and work.jobs:
            jobs = (_fixed(board, j) if who in (healer, j.patient) else j for j in work.jobs)
            board.change(healer, work=work._replace(jobs=tuple(jobs)))


def _fixed(board: Board, job: Job) -> Job:
    """The job with its pool or CR as it stands now, so that what was shown is what is rolled."""
    reasons = board.reasons.copy()
    fixed = board.model.difficulty(board, board[job.patient].body, job)
    board.reasons = reasons
    return job._replace(fixed=fixed)


def take_on(board: Board, healer: int, jobs: tuple[Job, ...], timer: timers.Timer | None) -> None:
    """Set a healer's queue, dropping the jobs at its head that nobody needs any more."""
    while jobs and not is_needed(board, jobs[0]):
        jobs = jobs[1:]
    timer = timer or timers.start(board.now, board.model.aid_minutes(board.rules) * MINUTE)
    board.change(healer, work=Activity("aiding", jobs=jobs, timer=timer) if jobs else None)


def next_job_done(board: Board, healers: Iterable[int]) -> int | None:
    """When the first of these healers' present jobs ends, or None if none is at work."""
    works = (board[healer].work for healer in healers)
    return min((work.timer.due for work in works if work and work.timer), default=None)


def finish_job(board: Board, healer: int) -> None:
    """End the healer's present job, if it is due."""
    work = board[healer].work
    if work and work.jobs and work.timer and work.timer.due <= board.now:
        jobs = work.jobs if board.statuses[healer].able else ()
        if jobs:
            do(board, jobs[0])
            jobs = _after(board, *jobs)
        take_on(board, healer, jobs, None)


def _after(board: Board, tried: Job, *rest: Job) -> tuple[Job, ...]:
    """The queue after an attempt. A failed one is retried next if urgent, and otherwise last."""
    if not (tried.retries and tried.task in ("bind", "stabilise") and is_needed(board, tried)):
        return rest
    again = tried._replace(retries=tried.retries - 1)
    return (again, *rest) if peril(board.encounter(), board[tried.patient]) else (*rest, again)


def spend_herbs(board: Board, patients: Iterable[int], *, warns: bool = True) -> None:
    """Dress the worst wounds first, whoever has them. Among equals the party comes first."""
    wanted = [
        (who, dressing)
        for who in patients
        for dressing in board.model.dressings(board[who].body, board.rules)
    ]
    wanted.sort(key=lambda pair: (-pair[1].gravity, board[pair[0]].sheet.side != "party"))
    for who, dressing in wanted:
        patient, herbs = board[who], board.herbs
        if warns or dressing.herbs <= herbs:
            board.change(who, body=board.model.dress(board, patient, patient.body, dressing, herbs))
        if 0 < dressing.herbs <= herbs:
            board.counters = with_count(board.counters, HERBS, herbs - dressing.herbs)
            board.herbs_spent += dressing.herbs
