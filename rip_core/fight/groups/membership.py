"""Adds creatures to mobs and takes them out, as they arrive or move in the order."""

from collections.abc import Collection, Sequence
from itertools import groupby

from rip_core.fight.mobs import likeness, same_mob
from rip_core.fight.state.encounter import Creature
from rip_core.fight.state.scene import Scene
from rip_core.fight.turns import turns


def assign_mobs(scene: Scene, newcomers: Sequence[Creature], position: int) -> list[Creature]:
    """Give a mob to creatures that are about to join the order at a position.

    Those who are alike, or were a mob already, form one. If they arrive next to others like them
    who are still fighting, they join that mob instead.
    """
    groups = [list(group) for _, group in groupby(newcomers, lambda c: c.mob or likeness(c))]
    assigned = []
    for group in groups:
        neighbours = []
        if group is groups[0] and position:
            neighbours.append(scene[scene.order[position - 1]])
        if group is groups[-1] and position < len(scene.order):
            neighbours.append(scene[scene.order[position]])
        mob = group[0].id if len(group) > 1 else 0
        if host := next((one for one in neighbours if _takes_in(scene, one, group[0])), None):
            mob = host.mob or group[0].id
            scene.change(host.id, mob=mob)
        assigned += [creature.in_mob(mob) for creature in group]
    return assigned


def _takes_in(scene: Scene, neighbour: Creature, newcomer: Creature) -> bool:
    """Whether the neighbour, or another of its mob, is like the newcomer and still fighting."""
    company = (neighbour, *fellows(scene, neighbour.id))
    return any(one.id in scene.able and likeness(one) == likeness(newcomer) for one in company)


def fellows(scene: Scene, who: int) -> list[Creature]:
    """The other members of a creature's mob, in turn order."""
    others = (scene[other] for other in scene.order if other != who)
    return [other for other in others if same_mob(other, scene[who]) and not other.alone]


def _stands_by_its_mob(scene: Scene, who: int) -> bool:
    at = scene.order.index(who)
    neighbours = scene.order[max(0, at - 1) : at] + scene.order[at + 1 : at + 2]
    return any(same_mob(scene[other], scene[who]) for other in neighbours)


def leave_if_apart(scene: Scene, who: int) -> None:
    """Take a creature out of its mob, if the GM has moved it away from all the others."""
    if fellows(scene, who) and not _stands_by_its_mob(scene, who):
        scene.change(who, alone=True)


def return_to_mob(scene: Scene, who: int) -> None:
    """Move a creature that is put back in its mob to the mob's place in the order."""
    if (others := fellows(scene, who)) and not _stands_by_its_mob(scene, who):
        place_behind(scene, [who], others[-1].id)
        turns.sort_waiting(scene)


def place_behind(scene: Scene, movers: Collection[int], leader: int) -> None:
    """Put creatures just after another in the order. Who is still to act does not change."""
    moving = [who for who in scene.order if who in movers]
    scene.order = [who for who in scene.order if who not in movers]
    at = scene.order.index(leader) + 1
    scene.order[at:at] = moving
