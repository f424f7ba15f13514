"""The chance of landing an attack on each creature, which the page asks for after every tap."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from rip_core.analysis.attacks import board_of, shares_of
from rip_core.fight.attacks.attack import cached_attack
from rip_core.fight.attacks.exchange import Guard, exchange
from rip_core.fight.attacks.planning import attacker_key, plan
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.rules import Sheet
from rip_core.rules.records import fields_except

MAX_KINDS = 16  # of attack that are cached at once
_SHEET_LESS_NAME = fields_except(Sheet, "name")
_CREATURE_LESS_SHEET = fields_except(Creature, "id", "sheet")


@dataclass(slots=True)
class _Target:
    """What a target contributes to the odds of one kind of attack, whoever makes it."""

    creature: Creature
    dice: int  # that the attack gains
    guard: Guard | None
    defence: Hashable  # the guard's kind and pool step, as a cache key


class _Cache:
    """A cache between calls. It works because a command leaves most creatures the same objects."""

    def __init__(self) -> None:
        self._setting: object = None
        self.targets: dict[Hashable, dict[int, _Target]] = {}
        self.chances: dict[Hashable, Fraction] = {}

    def clear_if_stale(self, encounter: Encounter) -> None:
        """Empty the cache if it was filled under other rules or circumstances, or is too big."""
        setting = encounter.rules, encounter.model, encounter.over, encounter.circumstances
        if setting != self._setting or len(self.targets) > MAX_KINDS:
            self._setting, self.targets, self.chances = setting, {}, {}


_CACHE = _Cache()


def landing_chances(encounter: Encounter) -> dict[int, Fraction]:
    """The chance that the acting creature's default attack lands, on each one still there."""
    present = [c for c in encounter.creatures if c.is_present and c.id != encounter.acting]
    if not (encounter.acting and present):
        return {}
    _CACHE.clear_if_stale(encounter)
    board = board_of(encounter, present[0].id)
    first = plan(board, cached_attack(present[0].id))
    own, ranged = first.step - first.for_target, first.weapon.ranged
    kind = attacker_key(board, first)
    targets = _CACHE.targets[kind] = _targets(encounter, present, _CACHE.targets.get(kind, {}))
    chances, known = {}, _CACHE.chances
    for creature in present:
        target = targets[creature.id]
        pools = own + target.dice, ranged, target.defence
        if (chance := known.get(pools)) is None:
            roll = partial(exchange, board, 0, 0, own + target.dice, target.guard, ranged)
            *_, chance = shares_of(board, roll)
            known[pools] = chance
        chances[creature.id] = chance
    return chances


def _targets(
    encounter: Encounter, present: list[Creature], known: dict[int, _Target]
) -> dict[int, _Target]:
    """Plan an attack on each creature that is new or changed, once for all that are alike."""
    targets = {}
    alike: dict[Hashable, list[Creature]] = {}
    for creature in present:
        target = known.get(creature.id)
        if target and target.creature is creature:
            targets[creature.id] = target
        else:
            key = _SHEET_LESS_NAME(creature.sheet), _CREATURE_LESS_SHEET(creature)
            alike.setdefault(key, []).append(creature)
    board = board_of(encounter, *(group[0].id for group in alike.values()))
    for group in alike.values():
        planned = plan(board, cached_attack(group[0].id))
        guard = planned.guard
        defence = guard and (guard.kind, guard.step)
        for creature in group:
            targets[creature.id] = _Target(creature, planned.for_target, guard, defence)
    return targets
