"""Commands about whose turn it is, and the order of turns."""

from collections import deque
from collections.abc import Iterable
from typing import Annotated

from rip_core.fight.groups import membership
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import activities, turns
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import MAX_CREATURES, Side, Who


class NextTurn(BaseCommand):
    """End the acting creature's turn unused."""

    def run(self, scene: Scene) -> None:
        if scene.over:
            raise Refusal("The fight is over. Start the next one first.")
        if scene.acting:
            scene.report("turn", "ended", scene[scene.acting])
        else:
            scene.report("turn", "round ended")
        turns.end_turn(scene)


class Hold(BaseCommand):
    """The acting creature waits, and may step in later."""

    def run(self, scene: Scene) -> None:
        turns.stop_following(scene, scene.acting)
        creature = scene.change(scene.acting, holding=True, followers=())
        scene.why("hold", reasons.HOLD)
        scene.report("turn", "held", creature)
        turns.pass_on(scene)


class StepIn(BaseCommand):
    """A holding creature takes its turn now, and keeps that place."""

    who: Who

    def run(self, scene: Scene) -> None:
        step_in(scene, [self.who])


def step_in(scene: Scene, holders: list[int]) -> None:
    """Holders take their turns now, in this order, and then those who chose to go after them."""
    for who in holders:
        if not scene[who].holding:
            raise Refusal(f"{scene[who].name} is not holding a turn.")
    followers = {who for holder in holders for who in scene[holder].followers}
    if scene.acting in followers:  # they are taking their turns already
        followers.clear()
    movers = [*holders, *(who for who in scene.waiting if who in followers)]
    scene.order = [who for who in scene.order if who not in movers]
    at = scene.order.index(scene.acting) if scene.acting in scene.order else len(scene.order)
    scene.order[at:at] = movers
    for who in holders:
        scene.why("hold", reasons.STEP_IN)
        scene.report("turn", "stepped in", scene.change(who, holding=False, followers=()))
    _cut_in(scene, *movers)


class GiveTurn(BaseCommand):
    """The GM lets a creature act now. The one that was acting comes next."""

    who: Who

    def run(self, scene: Scene) -> None:
        creature = scene[self.who]
        if scene.over or not scene.statuses[self.who].able:
            raise Refusal("The fight is over." if scene.over else f"{creature.name} cannot act.")
        if name := scene.stopped_by(self.who):
            raise Refusal(f"{creature.name} cannot act. End “{name}” first.")
        activities.foil(scene, self.who, "continuous", reasons.FOILED_BY_TURN)
        scene.change(self.who, holding=False, followers=(), loses_action=False)
        scene.why("override", reasons.GMS_WORD)
        scene.report("turn", "given", creature)
        _cut_in(scene, self.who)


def _cut_in(scene: Scene, *newcomers: int) -> None:
    rest = (who for who in (scene.acting, *scene.waiting) if who and who not in newcomers)
    scene.waiting = deque((*newcomers, *rest))
    turns.pass_on(scene)


class Postpone(BaseCommand):
    """The acting creature moves to just after another, for good."""

    after: Who

    def run(self, scene: Scene) -> None:
        creature, other = scene[scene.acting], scene[self.after]
        if other is creature:
            raise Refusal("Pick someone else to go after.")
        turns.stop_following(scene, creature.id)
        scene.order.remove(creature.id)
        scene.order.insert(_place_behind(scene, scene.order, other.id), creature.id)
        holder = other if other.holding else turns.holder_followed_by(scene, other.id)
        if holder:
            followers = [who for who in holder.followers if who in scene.creatures]
            scene.change(holder.id, followers=(*followers, creature.id))
        if other.id in scene.waiting:
            scene.waiting.insert(_place_behind(scene, [*scene.waiting], other.id), creature.id)
        elif holder:
            scene.waiting.append(creature.id)
            turns.sort_waiting(scene)
        scene.why("order", reasons.POSTPONE)
        scene.report("order", "postponed", creature, other)
        turns.pass_on(scene)


def _place_behind(scene: Scene, line: list[int], other: int) -> int:
    """Just behind `other`, and behind any of the acting creature's mob who are there already."""
    at, mob = line.index(other) + 1, scene[scene.acting].mob
    while mob and mob != scene[other].mob and at < len(line) and scene[line[at]].mob == mob:
        at += 1
    return at


class Reorder(BaseCommand):
    """Move a creature to a position, counted from 0."""

    who: Who
    position: Annotated[int, Within(0, MAX_CREATURES)]

    def run(self, scene: Scene) -> None:
        reorder(scene, [self.who], self.position)
        membership.leave_if_apart(scene, self.who)


def reorder(scene: Scene, creatures: Iterable[int], position: int) -> None:
    """Move creatures to a position in the order, keeping their order among themselves."""
    everyone = {scene[who].id for who in creatures}
    movers = [who for who in scene.order if who in everyone]
    scene.order = [who for who in scene.order if who not in everyone]
    at = min(position, len(scene.order))
    scene.order[at:at] = movers
    for who in movers:
        turns.stop_following(scene, who)
        scene.report("order", "moved", scene[who], level=at + 1)
    turns.sort_waiting(scene)


class SideFirst(BaseCommand):
    """Move one side to the front of the order."""

    side: Side

    def run(self, scene: Scene) -> None:
        scene.order.sort(key=lambda who: scene[who].sheet.side != self.side)
        turns.sort_waiting(scene)
        scene.report("order", f"{self.side} first")
