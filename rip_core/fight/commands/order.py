"""Commands about whose turn it is, and the order of turns."""

from collections import deque
from itertools import takewhile
from typing import Annotated, NamedTuple

from rip_core.fight import activities, membership, turns
from rip_core.fight.scene import Scene
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import Within
from rip_core.rules.terms import MAX_CREATURES, Side, Who


class NextTurn(NamedTuple):
    def run(self, scene: Scene) -> None:
        if scene.over:
            raise Refusal("The fight is over. Start the next one first.")
        if scene.acting:
            scene.report("turn", "ended", scene[scene.acting])
        else:
            scene.report("turn", "round ended")
        turns.end_turn(scene)


class Hold(NamedTuple):
    """The acting creature waits, and may step in later."""

    def run(self, scene: Scene) -> None:
        creature = scene.change(scene.acting, holding=True)
        scene.why("hold", reasons.HOLD)
        scene.report("turn", "held", creature)
        turns.pass_on(scene)


class StepIn(NamedTuple):
    """A holding creature takes its turn now, and keeps that place."""

    who: Who

    def run(self, scene: Scene) -> None:
        if not scene[self.who].holding:
            raise Refusal(f"{scene[self.who].name} is not holding a turn.")
        movers = [self.who, *_followers(scene, self.who)]
        scene.order = [who for who in scene.order if who not in movers]
        at = scene.order.index(scene.acting) if scene.acting in scene.order else len(scene.order)
        scene.order[at:at] = movers
        scene.why("hold", reasons.STEP_IN)
        scene.report("turn", "stepped in", scene.change(self.who, holding=False))
        _cut_in(scene, *movers)


def _followers(scene: Scene, holder: int) -> list[int]:
    """Those who chose to go after a holder: next in the order, but left to the end of the round."""
    end = scene.order.index(scene.acting) if scene.acting in scene.order else 0
    passed = scene.order[scene.order.index(holder) + 1 : end]
    return list(takewhile(scene.waiting.__contains__, passed))


class GiveTurn(NamedTuple):
    """On the GM's word, a creature acts now. The one that was acting comes next."""

    who: Who

    def run(self, scene: Scene) -> None:
        creature = scene[self.who]
        if scene.over or not scene.statuses[self.who].able:
            raise Refusal("The fight is over." if scene.over else f"{creature.name} cannot act.")
        if name := scene.stopped_by(self.who):
            raise Refusal(f"{creature.name} cannot act. End “{name}” first.")
        activities.foil(scene, self.who, "continuous", reasons.FOILED_BY_TURN)
        scene.change(self.who, holding=False, loses_action=False)
        scene.why("override", reasons.GMS_WORD)
        scene.report("turn", "given", creature)
        _cut_in(scene, self.who)


def _cut_in(scene: Scene, *newcomers: int) -> None:
    rest = (who for who in (scene.acting, *scene.waiting) if who and who not in newcomers)
    scene.waiting = deque((*newcomers, *rest))
    turns.pass_on(scene)


class Postpone(NamedTuple):
    """The acting creature moves to just after another, for good."""

    after: Who

    def run(self, scene: Scene) -> None:
        creature, other = scene[scene.acting], scene[self.after]
        if other is creature:
            raise Refusal("Pick someone else to go after.")
        scene.order.remove(creature.id)
        scene.order.insert(scene.order.index(other.id) + 1, creature.id)
        if other.id in scene.waiting:
            scene.waiting.insert(scene.waiting.index(other.id) + 1, creature.id)
        elif other.holding:
            scene.waiting.append(creature.id)
        scene.why("order", reasons.POSTPONE)
        scene.report("order", "postponed", creature, other)
        turns.pass_on(scene)


class Reorder(NamedTuple):
    """Move a creature to a position, counted from 0."""

    who: Who
    position: Annotated[int, Within(0, MAX_CREATURES)]

    def run(self, scene: Scene) -> None:
        creature = scene[self.who]
        scene.order.remove(self.who)
        scene.order.insert(self.position, self.who)
        membership.leave_if_apart(scene, self.who)
        turns.sort_waiting(scene)
        scene.report("order", "moved", creature, level=scene.order.index(self.who) + 1)


class SideFirst(NamedTuple):
    side: Side

    def run(self, scene: Scene) -> None:
        scene.order.sort(key=lambda who: scene[who].sheet.side != self.side)
        turns.sort_waiting(scene)
        scene.report("order", f"{self.side} first")
