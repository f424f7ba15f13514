"""Days of rest, in which the hurt recover and the others gather."""

from collections import Counter
from typing import Annotated

from rip_core.fight.commands.care import Tend
from rip_core.fight.health import aid
from rip_core.fight.packs import food, things
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import clock
from rip_core.rules import DAY, Refusal
from rip_core.rules.records import BaseCommand, Length, Within
from rip_core.rules.terms import MAX_CREATURES, Who
from rip_core.rules.things import Thing
from rip_core.work import Work

LONGEST_REST = 365  # days
Gatherers = Annotated[tuple[Who, ...], Length(MAX_CREATURES)]


class Rest(BaseCommand):
    """Rest for whole days, by default until the party is fit. It stops for news, as `Skip` does.

    It starts with `tend`, if given. Each day, those named in `herbs` and `rations` gather them.
    """

    days: Annotated[int, Within(1, LONGEST_REST)] | None = None
    herbs: Gatherers = ()
    rations: Gatherers = ()
    tend: Tend | None = None
    stops: bool = True

    def run(self, scene: Scene) -> Work[None]:
        if self.tend:
            self.tend.run(scene)
        if not (self.days or _next_change(scene)):
            raise Refusal("Rest would do nobody in the party any good.")
        tasks, start = self._tasks(scene), scene.now
        end, found = start + (self.days or LONGEST_REST) * DAY, Counter[int]()
        while scene.now < end and (change := end if self.days else _next_change(scene)):
            days = 1 if tasks else max(1, -(-(change - scene.now) // DAY))
            until = min(end, scene.now + days * DAY)
            for _ in clock.skipping(scene, until, stoppable=self.stops):
                yield (scene.now - start) / (end - start)
            if scene.now == until:
                self._gather(scene, tasks, found)
            if scene.now < until or (self.stops and scene.needs_gm):
                break
        for who, what in tasks.items():
            if self.days != 1 and who in found:
                _report(scene, who, Thing(what, found[who]))
            things.note_gain(scene, things.PARTY, Thing(what, found[who]))
        clock.report_time(scene, start, end - scene.now if self.days else 0)

    def _tasks(self, scene: Scene) -> dict[int, food.Gathered]:
        """What each gatherer looks for."""
        if both := {*self.herbs} & {*self.rations}:
            raise Refusal(f"{scene[min(both)].name} cannot look for both herbs and food.")
        tasks: dict[int, food.Gathered] = dict.fromkeys(self.herbs, "herbs")
        tasks |= dict.fromkeys(self.rations, "rations")
        table = scene.encounter()
        for who in tasks:
            if not food.can_gather(table, scene[who]):
                rule = "only a standing member of the party who tends nobody can"
                raise Refusal(f"{scene[who].name} cannot gather: {rule}.")
        return tasks

    def _gather(self, scene: Scene, tasks: dict[int, food.Gathered], found: Counter[int]) -> None:
        """End a day's gathering. A single day's dice are shown, and a longer rest's are not."""
        table, herbs = scene.encounter(), scene.herbs
        for who, what in tasks.items():
            if food.can_gather(table, scene[who]):
                found[who] += food.gather(scene, who, what)
                if self.days == 1:
                    _report(scene, who, Thing(what, found[who]))
                scene.pass_over()
        if scene.herbs > herbs:
            aid.spend_herbs(scene, scene.order, warns=False)


def _report(scene: Scene, who: int, thing: Thing) -> None:
    outcome, name = ("gathered", thing.counted) if thing.left else ("none gathered", thing.name)
    scene.report("food", outcome, scene[who], name=name)


def _next_change(scene: Scene) -> int | None:
    """When the first of the party's hurt will next change, or None if none will."""
    table = scene.encounter()
    party = (c for c in table.creatures if c.sheet.side == "party")
    return min(
        (table.status_of(c).due for c in party if food.is_recovering(table, c)), default=None
    )
