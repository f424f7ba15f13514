"""Commands that hurt or help, with no attack."""

from typing import Annotated

from rip_core.damage.model import Care, Exposure, Hit, Job
from rip_core.fight.health import aid
from rip_core.fight.health.death import settle
from rip_core.fight.health.harm import inflict
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import MAX_JOBS, state_of
from rip_core.fight.turns import activities, clock, turns
from rip_core.messages import reasons
from rip_core.rules import Blow, Refusal
from rip_core.rules.records import BaseCommand, Length, Within
from rip_core.rules.terms import (
    MAX_CREATURES,
    AfflictionKind,
    Figure,
    Label,
    Name,
    Place,
    Points,
    Who,
)
from rip_core.work import Work, for_each

Several = Annotated[tuple[Who, ...], Length(MAX_CREATURES, 1)]


class Harm(BaseCommand):
    """Damage with no attack, such as a fall or a fire. Each creature gets its own rolls."""

    targets: Several
    blow: Blow
    source: Name = "Harm"
    place: Place | None = None

    def run(self, board: Board) -> Work[None]:
        hit, targets = Hit(self.blow, self.source, place=self.place), [*dict.fromkeys(self.targets)]
        yield from for_each(targets, lambda who: inflict(board, who, hit))
        turns.spend_lost_action(board)


class Afflict(BaseCommand):
    """Poison, disease or famine. Only a poison's strength is modified by a roll."""

    targets: Several
    kind: AfflictionKind
    strength: Figure
    name: Label = ""
    dose: Annotated[int, Within(-2, 2)] = 0
    hours: Points | None = None  # for each point of growth; 0 never grows
    effect: Label = ""

    def run(self, board: Board) -> None:
        if board.model.expose is None:
            raise board.model.does_not_apply()
        met = Exposure(self.kind, self.strength, self.name, self.dose, self.hours, self.effect)
        if self.kind != "poison" and not self.strength:
            raise Refusal("must be at least 1", "strength")
        for who in dict.fromkeys(self.targets):
            creature = board[who]
            if creature.death:
                board.report("death", "past harm", creature)
                continue
            ill = board.model.expose(board, creature, creature.body, met)
            settle(board, who, ill, hurt=ill != creature.body)
            aid.reassess(board, who)


class Aid(BaseCommand):
    """Set healers to bind, diagnose, treat, stabilise or recover. Each does one job at a time."""

    jobs: Annotated[tuple[Job, ...], Length(MAX_JOBS, 1)]
    wait: bool = False  # run the clock until they are done

    def run(self, board: Board) -> Work[None]:
        queues: dict[int, list[Job]] = {}
        for job in self.jobs:
            if not aid.is_needed(board, job):
                raise Refusal(f"{board[job.patient].name} does not need that now.")
            queues.setdefault(job.healer, []).append(job)
        for job in queues.pop(0, ()):
            aid.do(board, job)
        for healer, jobs in queues.items():
            _set_to_work(board, healer, tuple(jobs))
        if self.wait and queues:
            start, board.needs_gm = board.now, False
            while not board.needs_gm and (due := aid.next_job_done(board, queues)):
                yield from clock.skipping(board, due)
            clock.report_time(board, start)
        elif board.acting in queues:
            turns.end_turn(board)


def _check_healer(board: Board, healer: int) -> None:
    creature = board[healer]
    if not board.statuses[healer].able:
        raise Refusal(f"{state_of(creature, board.statuses[healer])} Pick another healer.")


def _set_to_work(board: Board, healer: int, jobs: tuple[Job, ...]) -> None:
    _check_healer(board, healer)
    busy = board.change(healer, holding=False).work
    if busy and not busy.jobs:
        activities.foil(board, healer, "continuous", reasons.FOILED_BY_AID)
    aid.add_jobs(board, healer, jobs)
    patients = dict.fromkeys(job.patient for job in jobs)
    outcome = "started on several" if len(patients) > 1 else "started"
    if list(patients) == [healer]:
        outcome = "started on self"
    board.report("aid", outcome, board[healer], board[jobs[0].patient])


class Tend(BaseCommand):
    """Start, change or, with no care, end the daily care of patients."""

    patients: Several
    care: Care | None

    def run(self, board: Board) -> None:
        patients = dict.fromkeys(self.patients)
        for who in patients:
            set_care(board, who, self.care)
        aid.spend_herbs(board, patients)


def set_care(board: Board, who: int, care: Care | None) -> None:
    """Change who tends one patient. It spends no herbs, since they go to the worst wounds first."""
    patient, healer = board[who], None
    outcome = "tended by outsider" if care else "ended"
    if care and care.healer:
        _check_healer(board, care.healer)
        healer = board[care.healer]
        care = care._replace(skill=healer.sheet.skill("healing"))
        outcome = "tended by self" if healer.id == who else "tended"
    if patient.death:
        raise Refusal(f"{patient.name} is dead.")
    board.report("care", outcome, patient, healer)
    settle(board, who, board.model.tend(board, patient, patient.body, care))
