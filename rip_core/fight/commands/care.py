"""Commands that hurt or help, with no attack."""

from typing import Annotated

from rip_core.damage.model import Care, Exposure, Hit, Job
from rip_core.fight.health import aid
from rip_core.fight.health.death import settle
from rip_core.fight.health.harm import inflict
from rip_core.fight.state.encounter import MAX_JOBS, state_of
from rip_core.fight.state.scene import Scene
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

    def run(self, scene: Scene) -> Work[None]:
        hit, targets = Hit(self.blow, self.source, place=self.place), [*dict.fromkeys(self.targets)]
        yield from for_each(targets, lambda who: inflict(scene, who, hit))
        turns.spend_lost_action(scene)


class Afflict(BaseCommand):
    """Poison, disease or famine. Only a poison's strength is modified by a roll."""

    targets: Several
    kind: AfflictionKind
    strength: Figure
    name: Label = ""
    dose: Annotated[int, Within(-2, 2)] = 0
    hours: Points | None = None  # for each point of growth; 0 never grows
    effect: Label = ""

    def run(self, scene: Scene) -> None:
        if scene.model.expose is None:
            raise scene.model.does_not_apply()
        met = Exposure(self.kind, self.strength, self.name, self.dose, self.hours, self.effect)
        if self.kind != "poison" and not self.strength:
            raise Refusal("must be at least 1", "strength")
        for who in dict.fromkeys(self.targets):
            creature = scene[who]
            if creature.death:
                scene.report("death", "past harm", creature)
                continue
            ill = scene.model.expose(scene, creature, creature.body, met)
            settle(scene, who, ill, hurt=ill != creature.body)
            aid.reassess(scene, who)


class Aid(BaseCommand):
    """Set healers to bind, diagnose, treat, stabilise or recover. Each does one job at a time."""

    jobs: Annotated[tuple[Job, ...], Length(MAX_JOBS, 1)]
    wait: bool = False  # run the clock until they are done

    def run(self, scene: Scene) -> Work[None]:
        queues: dict[int, list[Job]] = {}
        for job in self.jobs:
            if not aid.is_needed(scene, job):
                raise Refusal(f"{scene[job.patient].name} does not need that now.")
            queues.setdefault(job.healer, []).append(job)
        for job in queues.pop(0, ()):
            aid.do(scene, job)
        for healer, jobs in queues.items():
            _set_to_work(scene, healer, tuple(jobs))
        if self.wait and queues:
            start, scene.needs_gm = scene.now, False
            while not scene.needs_gm and (due := aid.next_job_done(scene, queues)):
                yield from clock.skipping(scene, due)
            clock.report_time(scene, start)
        elif scene.acting in queues:
            turns.end_turn(scene)


def _check_healer(scene: Scene, healer: int) -> None:
    creature = scene[healer]
    if not scene.statuses[healer].able:
        raise Refusal(f"{state_of(creature, scene.statuses[healer])} Pick another healer.")


def _set_to_work(scene: Scene, healer: int, jobs: tuple[Job, ...]) -> None:
    _check_healer(scene, healer)
    busy = scene.change(healer, holding=False).work
    if busy and not busy.jobs:
        activities.foil(scene, healer, "continuous", reasons.FOILED_BY_AID)
    aid.add_jobs(scene, healer, jobs)
    patients = dict.fromkeys(job.patient for job in jobs)
    outcome = "started on several" if len(patients) > 1 else "started"
    if list(patients) == [healer]:
        outcome = "started on self"
    scene.report("aid", outcome, scene[healer], scene[jobs[0].patient])


class Tend(BaseCommand):
    """Start, change or, with no care, end the daily care of patients."""

    patients: Several
    care: Care | None

    def run(self, scene: Scene) -> None:
        patients = dict.fromkeys(self.patients)
        for who in patients:
            set_care(scene, who, self.care)
        aid.spend_herbs(scene, patients)


def set_care(scene: Scene, who: int, care: Care | None) -> None:
    """Change who tends one patient. It spends no herbs, since they go to the worst wounds first."""
    patient, healer = scene[who], None
    outcome = "tended by outsider" if care else "ended"
    if care and care.healer:
        _check_healer(scene, care.healer)
        healer = scene[care.healer]
        care = care._replace(skill=healer.sheet.skill("healing"))
        outcome = "tended by self" if healer.id == who else "tended"
    if patient.death:
        raise Refusal(f"{patient.name} is dead.")
    scene.report("care", outcome, patient, healer)
    settle(scene, who, scene.model.tend(scene, patient, patient.body, care))
