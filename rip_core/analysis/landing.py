"""The chance to land on everyone at once, which the page asks for after every tap."""

from collections.abc import Hashable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from rip_core.analysis.attacks import outcomes_of, scene_of, shares_of
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.exchange import Guard, exchange
from rip_core.fight.attacks.planning import incoming, plan
from rip_core.fight.state.encounter import Creature, Encounter

MOST_KINDS = 16  # of incoming attack


class _Target(NamedTuple):
    """How a creature meets one kind of incoming attack, whoever makes it."""

    creature: Creature
    dice: int  # that the attack gains
    guard: Guard | None


class _Memory:
    """What earlier calls worked out. A command leaves most creatures the very same objects."""

    def __init__(self) -> None:
        self._setting: object = None
        self.targets: dict[Hashable, dict[int, _Target]] = {}
        self.chances: dict[Hashable, Fraction] = {}

    def hold_for(self, encounter: Encounter) -> None:
        setting = encounter.rules, encounter.model, encounter.over, encounter.circumstances
        if setting != self._setting or len(self.targets) > MOST_KINDS:
            self._setting, self.targets, self.chances = setting, {}, {}


_MEMORY = _Memory()


def landing_chances(encounter: Encounter) -> dict[int, Fraction]:
    """The chance that the acting creature's default attack lands, on each one still there."""
    present = [c for c in encounter.creatures if c.is_present and c.id != encounter.acting]
    if not (encounter.acting and present):
        return {}
    _MEMORY.hold_for(encounter)
    scene = scene_of(encounter, present[0].id)
    first = plan(scene, Attack(present[0].id))
    own, ranged, kind = first.step - first.for_target, first.weapon.ranged, incoming(scene, first)
    targets = _MEMORY.targets[kind] = _targets(encounter, present, _MEMORY.targets.get(kind, {}))
    chances, known = {}, _MEMORY.chances
    for creature in present:
        _, dice, guard = targets[creature.id]
        pools = own + dice, ranged, guard and (guard.kind, guard.step)
        if pools not in known:
            trade = partial(exchange, scene, 0, 0, own + dice, guard, ranged)
            *_, known[pools] = shares_of(outcomes_of(scene, trade))
        chances[creature.id] = known[pools]
    return chances


def _targets(
    encounter: Encounter, present: list[Creature], known: dict[int, _Target]
) -> dict[int, _Target]:
    """Plans an attack on each creature that is new or changed, and on just one of those alike."""
    targets = {}
    alike: dict[Hashable, list[Creature]] = {}
    for creature in present:
        target = known.get(creature.id)
        if target and target.creature is creature:
            targets[creature.id] = target
        else:  # slicing is the quick way to drop the id and the name
            alike.setdefault((creature.sheet[1:], creature[2:]), []).append(creature)
    scene = scene_of(encounter, *(group[0].id for group in alike.values()))
    for group in alike.values():
        planned = plan(scene, Attack(group[0].id))
        for creature in group:
            targets[creature.id] = _Target(creature, planned.for_target, planned.guard)
    return targets
