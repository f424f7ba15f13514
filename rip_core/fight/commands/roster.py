"""Commands that add, edit and remove creatures."""

import re
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from rip_core.fight import turns
from rip_core.fight.death import drop_everything, tell_change
from rip_core.fight.encounter import Creature, Encounter
from rip_core.fight.scene import Scene
from rip_core.rules import Refusal, Sheet
from rip_core.rules.records import Within
from rip_core.rules.terms import MAX_CREATURES, Id

_NUMBERED = re.compile(r"(.*\S) ([0-9]{1,6})", re.DOTALL)
_LONGEST_STEM = 72  # leaves a name room for its number


def _split(name: str) -> tuple[str, int]:
    numbered = _NUMBERED.fullmatch(name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 0)


def labels(encounter: Encounter, name: str, count: int) -> list[str]:
    """Names for newcomers. A number is never handed out twice, even after its owner has gone."""
    taken = [creature.name for creature in encounter.creatures] + list(encounter.retired)
    stem, number = _split(name)
    stem = stem[:_LONGEST_STEM]
    used = [n for s, n in map(_split, taken) if s[:_LONGEST_STEM].casefold() == stem.casefold()]
    if count == 1 and (number not in used if number else not used):
        return [name]
    first = max(number, max(1, *used) + 1 if used else 1)
    return [f"{stem} {n}" for n in range(first, first + count)]


def join(scene: Scene, newcomers: list[Creature], position: int) -> None:
    """Put creatures in the order. They act this round only if their place is still to come."""
    encounter = scene.encounter()
    if len(encounter.creatures) + len(newcomers) > MAX_CREATURES:
        raise Refusal(f"An encounter holds {MAX_CREATURES} creatures at most.")
    waiting = encounter.waiting
    if not scene.over and (not scene.acting or position > scene.order.index(scene.acting)):
        waiting += tuple(creature.id for creature in newcomers)
    scene.reload(
        creatures=(*encounter.creatures[:position], *newcomers, *encounter.creatures[position:]),
        waiting=waiting,
        last_id=max([encounter.last_id, *(creature.id for creature in newcomers)]),
    )
    turns.sort_waiting(scene)


def leave(scene: Scene, leaving: Iterable[int]) -> None:
    gone = set(leaving)
    for who in gone:
        drop_everything(scene, who)
    scene.reload(
        creatures=tuple(scene[who] for who in scene.order if who not in gone),
        waiting=tuple(who for who in scene.waiting if who not in gone),
    )
    # A queued job keeps no reference to a patient who is not there.
    for healer in list(scene.creatures.values()):
        if healer.work and healer.work.jobs:
            jobs = tuple(job for job in healer.work.jobs if job.patient not in gone)
            scene.change(healer.id, work=healer.work._replace(jobs=jobs) if jobs else None)


class AddCreatures(NamedTuple):
    sheet: Sheet
    copies: Annotated[int, Within(1, MAX_CREATURES)] = 1
    before: Id = 0  # 0 puts them last
    hidden: bool = False

    def run(self, scene: Scene) -> None:
        encounter = scene.encounter()
        names = labels(encounter, self.sheet.name, self.copies)
        newcomers = [
            Creature(who, self.sheet._replace(name=name), scene.model.fresh, hidden=self.hidden)
            for who, name in enumerate(names, encounter.last_id + 1)
        ]
        position = scene.order.index(scene[self.before].id) if self.before else len(scene.order)
        join(scene, newcomers, position)
        text = "{who} joins." if self.copies == 1 else "{who} to {other} join."
        scene.tell(newcomers[0], text, other=newcomers[-1])


class CopyCreature(NamedTuple):
    """An unhurt copy, placed after the last of its kind."""

    who: Id

    def run(self, scene: Scene) -> None:
        original = scene[self.who]
        stem = _split(original.name)[0]
        last = max(at for at, who in enumerate(scene.order) if _split(scene[who].name)[0] == stem)
        before = scene.order[last + 1] if last + 1 < len(scene.order) else 0
        AddCreatures(original.sheet, 1, before, original.hidden).run(scene)


class EditCreature(NamedTuple):
    who: Id
    sheet: Sheet

    def run(self, scene: Scene) -> None:
        old, was = scene[self.who], scene.statuses[self.who]
        names = [weapon.name for weapon in self.sheet.weapons]
        held = old.in_hand(scene.rules).name
        creature = scene.change(
            self.who,
            sheet=self.sheet,
            weapon=names.index(held) if held in names else 0,
            blow=old.blow if held in names else 0,
            unloaded=tuple(name for name in old.unloaded if name in names),
        )
        scene.tell(creature, "{who}’s sheet is changed.")
        tell_change(scene, self.who, was)
        if (skill := self.sheet.skill("healing")) != old.sheet.skill("healing"):
            for patient in list(scene.creatures.values()):
                care = patient.body.care
                if care and care.healer == self.who:
                    body = scene.model.tend(
                        scene, patient, patient.body, care._replace(skill=skill)
                    )
                    scene.change(patient.id, body=body)


class RemoveCreature(NamedTuple):
    who: Id

    def run(self, scene: Scene) -> None:
        creature = scene[self.who]
        scene.tell(creature, "{who} is removed.")
        if _split(creature.name)[1]:
            scene.reload(retired=(*scene.encounter().retired, creature.name)[-MAX_CREATURES:])
        leave(scene, [self.who])
