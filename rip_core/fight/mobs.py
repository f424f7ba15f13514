"""Mobs, which are worked out from the order and never stored, and their morale."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from rip_core.fight.encounter import Creature, Encounter
from rip_core.fight.numbering import kind_key, split_number
from rip_core.rules import Refusal, Sheet
from rip_core.rules.name_counts import in_plural

HALF_OUT = 0  # a cause of morale. Any other is the id of whoever has fallen.


class Mob(NamedTuple):
    name: str  # "Bandit", for Bandit 1 to Bandit 14
    members: tuple[int, ...]

    @property
    def title(self) -> str:
        return in_plural(self.name)


class MoraleCall(NamedTuple):
    """A test that is on offer."""

    mob: Mob
    cause: int


def _likeness(creature: Creature) -> object:
    return kind_key(creature.name), creature.sheet[1:]


def mobs(creatures: Iterable[Creature]) -> list[Mob]:
    """Each run of two or more alike creatures, standing or not, less any taken out of it."""
    runs = (
        [one for one in run if not (one.alone or one.sitting_out)]
        for _, run in groupby(creatures, _likeness)
    )
    return [
        Mob(split_number(run[0].name)[0], tuple(member.id for member in run))
        for run in runs
        if len(run) > 1
    ]


def mob_of(creatures: Sequence[Creature], who: Creature) -> Mob:
    """A creature that is in no mob makes one by itself."""
    return next((m for m in mobs(creatures) if who.id in m.members), Mob(who.name, (who.id,)))


def pick_member(encounter: Encounter, members: Iterable[int | str]) -> int:
    """Whom an attack on a mob means: one still fighting, in sight, and hurt if any is."""

    def unlikeliness(creature: Creature) -> tuple[bool, ...]:
        status = encounter.status_of(creature)
        return not creature.is_present, not status.able, creature.hidden, not status.hurt

    by_id: dict[int | str, Creature] = {creature.id: creature for creature in encounter.creatures}
    found = (by_id.get(who) or encounter.creature(who) for who in members)
    others = [creature for creature in found if creature.id != encounter.acting]
    if not others:
        raise Refusal("There is nobody there to attack.")
    return min(others, key=unlikeliness).id


def has_morale(sheet: Sheet) -> bool:
    return not sheet.traits.mindless


def leaders(creatures: Iterable[Creature], groups: Iterable[Mob]) -> list[int]:
    """The important creatures that are in no mob."""
    members = {who for mob in groups for who in mob.members}
    return [c.id for c in creatures if not c.sheet.extra and c.id not in members]


def calls(
    groups: Iterable[Mob],
    important: Iterable[int],
    creatures: Mapping[int, Creature],
    able: set[int],
) -> Iterator[MoraleCall]:
    """Each cause that a mob has yet to meet."""
    fallen = [
        creatures[who]
        for who in important
        if not (who in able or creatures[who].fled or creatures[who].sitting_out)
    ]
    for mob in groups:
        standing = len(able.intersection(mob.members))
        if not standing or not (fallen or 2 * standing <= len(mob.members)):
            continue
        sheet = creatures[mob.members[0]].sheet
        causes = [HALF_OUT] * (2 * standing <= len(mob.members))
        causes += [one.id for one in fallen if one.sheet.side == sheet.side]
        for cause in causes if has_morale(sheet) else ():
            if not any(cause in creatures[who].steeled for who in mob.members):
                yield MoraleCall(mob, cause)


def morale_due(encounter: Encounter) -> list[MoraleCall]:
    """The tests to offer. Each stays on offer until `Morale` takes it or waives it."""
    if encounter.over or not (groups := mobs(encounter.creatures)):
        return []
    creatures = {creature.id: creature for creature in encounter.creatures}
    important = leaders(encounter.creatures, groups)
    concerned = chain(important, *(mob.members for mob in groups))
    able = {who for who in concerned if encounter.status_of(creatures[who]).able}
    return list(calls(groups, important, creatures, able))
