"""The sensible thing to do after a fight, as a plan that can be shown and then run."""

from typing import Annotated, NamedTuple

from rip_core.campaign.records import Ids
from rip_core.damage import MODELS
from rip_core.damage.model import Status
from rip_core.dice import Answers, Dice
from rip_core.fight import Care, Creature, Encounter, Job
from rip_core.fight.commands import Aid, Tend, outcome, perform, performing
from rip_core.fight.encounter import MAX_JOBS
from rip_core.fight.lookahead import Call, triage
from rip_core.fight.scene import Scene
from rip_core.rules import MINUTE
from rip_core.rules.events import Event
from rip_core.rules.records import Length, checked
from rip_core.work import Work, at_once

RETRIES = 9
URGENT = ("bind", "stabilise", "recover")


class LookAfter(NamedTuple):
    """Do the jobs, wait for them, then put the patients in care, which spends herbs."""

    jobs: Annotated[tuple[Job, ...], Length(MAX_JOBS)] = ()
    patients: Ids = ()
    care: Care = Care()


class Visit(NamedTuple):
    healer: Creature
    call: Call
    done_at: int  # if every first try works


class CarePlan(NamedTuple):
    command: LookAfter | None  # None if there is nothing to do, or nobody to do it
    visits: tuple[Visit, ...] = ()  # the worst first
    carer: Creature | None = None
    patients: tuple[Creature, ...] = ()
    herbs: int = 0  # to be spent
    warnings: tuple[Event, ...] = ()  # what the care will lack, such as skill or herbs


def care_plan(encounter: Encounter, method: str = "") -> CarePlan:
    """For the party alone. `method` is the medical skill, in progressive damage."""
    scene = Scene(encounter, Answers())
    healers = _healers(scene)
    if not healers:
        return CarePlan(None)
    visits, carer = _visits(encounter, healers), healers[0]
    care = Care(carer.id, carer.sheet.skill("healing"), method=method)
    patients = tuple(c for c in encounter.creatures if _would_gain(scene, c, care))
    if not (visits or patients):
        return CarePlan(None)
    jobs = tuple(
        Job(call.patient.id, call.need.task, call.need.item, healer.id)._replace(
            method=method, retries=RETRIES
        )
        for healer, call, _ in visits
    )
    command = LookAfter(jobs, tuple(patient.id for patient in patients), care)
    _tend(scene, command)
    # Stabilising comes first in the plan itself.
    warnings = (e for e in scene.events if e.tone == "warning" and e.outcome != "needs stabilising")
    return CarePlan(
        command, visits, carer, patients, encounter.herbs - scene.herbs, tuple(warnings)
    )


def looking_after(
    encounter: Encounter, command: LookAfter, dice: Dice
) -> Work[tuple[Encounter, tuple[Event, ...]]]:
    """Run a plan's command, on a campaign's table or in a one-off encounter."""
    scene, command = Scene(encounter, dice), checked(command)
    if command.jobs:
        yield from performing(scene, Aid(command.jobs, wait=True))
    _tend(scene, command)
    return outcome(scene, encounter)


look_after = at_once(looking_after)


def _tend(scene: Scene, command: LookAfter) -> None:
    """A patient may have died while the jobs were done, or the carer may have fallen."""
    patients = tuple(who for who in command.patients if not scene[who].death)
    care, able = command.care, [healer.id for healer in _healers(scene)]
    if patients and able:
        healer = care.healer if care.healer in (0, *able) else able[0]
        perform(scene, Tend(patients, care._replace(healer=healer)))


def _healers(scene: Scene) -> list[Creature]:
    """The heroes who can help: the most skilled first, and of those the least hampered."""
    party = (scene[who] for who in scene.order if scene[who].sheet.side == "party")
    able = [hero for hero in party if scene.statuses[hero.id].able]
    return sorted(able, key=lambda hero: _rank(hero, scene.statuses[hero.id]))


def _rank(healer: Creature, status: Status) -> tuple[int, int]:
    return -healer.sheet.skill("healing"), -sum(penalty.dice for penalty in status.penalties)


def _would_gain(scene: Scene, creature: Creature, care: Care) -> bool:
    present = creature.body.care
    hurt = scene.statuses[creature.id].hurt and not creature.death
    return creature.sheet.side == "party" and hurt and (not present or present.skill < care.skill)


def _visits(encounter: Encounter, healers: list[Creature]) -> tuple[Visit, ...]:
    """Each job goes to the best healer who would be in time, or else to the first one free.

    Of healers who are equally skilled and hampered, it is the first one free.
    """
    takes = MODELS[encounter.model].aid_minutes(encounter.rules) * MINUTE
    done = {healer.id: encounter.now + takes for healer in healers}
    rank = {healer.id: _rank(healer, encounter.status(healer.id)) for healer in healers}
    visits = []
    for call in triage(encounter):
        if call.patient.sheet.side == "party" and call.need.task in URGENT:
            in_time = (h for h in healers if not call.peril or done[h.id] <= call.peril.at)
            best = min(in_time, key=lambda h: (rank[h.id], done[h.id]), default=None)
            healer = best or min(healers, key=lambda h: done[h.id])
            visits.append(Visit(healer, call, done[healer.id]))
            done[healer.id] += takes
    return tuple(visits[:MAX_JOBS])
