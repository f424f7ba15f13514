"""Mobs: who is in one, and when its morale is due. Membership is recorded in `Creature.mob`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.fight.state.numbering import commonest_stem, kind_key
from rip_core.rules import Refusal, Sheet
from rip_core.rules.name_counts import in_plural
from rip_core.rules.records import fields_except

_SHEET_LESS_NAME = fields_except(Sheet, "name")
HALF_OUT = 0  # a cause of morale. Any other is the id of whoever has fallen.


class Mob(NamedTuple):
    name: str  # "Bandit", for Bandit 1 to Bandit 14
    members: tuple[int, ...]

    @property
    def title(self) -> str:
        return in_plural(self.name)


class MoraleCall(NamedTuple):
    """A morale test that the GM should be offered, with its cause."""

    mob: Mob
    cause: int


def likeness(creature: Creature) -> object:
    """Equal for creatures whose sheets differ only in the number after the name."""
    return kind_key(creature.name), _SHEET_LESS_NAME(creature.sheet)


def grouped_by_likeness(creatures: Iterable[Creature]) -> tuple[Creature, ...]:
    """The creatures, with each run of alike neighbours made a mob under its first one's id."""
    runs = (list(run) for _, run in groupby(creatures, likeness))
    return tuple(one.in_mob(run[0].id if len(run) > 1 else 0) for run in runs for one in run)


def same_mob(one: Creature, other: Creature) -> bool:
    """Whether both were put in one mob, even if either has since been taken out of it."""
    return one.mob == other.mob != 0 and one.sheet.side == other.sheet.side


def mobs(creatures: Iterable[Creature]) -> list[Mob]:
    """Each mob with two or more members, standing or not, in the order given.

    One who is taken out, sits out or has changed sides is not a member.
    """
    members = defaultdict(list)
    for creature in creatures:
        if creature.mob and not (creature.alone or creature.sitting_out):
            members[creature.mob, creature.sheet.side].append(creature)
    return [
        Mob(commonest_stem(one.name for one in group), tuple(member.id for member in group))
        for group in members.values()
        if len(group) > 1
    ]


def mob_of(creatures: Sequence[Creature], who: Creature) -> Mob:
    """A creature's mob or, if it is in none, a mob of it alone."""
    return next((m for m in mobs(creatures) if who.id in m.members), Mob(who.name, (who.id,)))


def acting_together(encounter: Encounter, mob: Mob) -> tuple[int, ...]:
    """The members whose turns come now, one after another. Empty if it is not their turn.

    One who has gone to a later place in the order keeps its turn for then.
    """
    if encounter.acting not in mob.members:
        return ()
    creatures, members = {c.id: c for c in encounter.creatures}, set(mob.members)
    together = [encounter.acting]
    for who in encounter.waiting:
        if not encounter.status_of(creatures[who]).able:
            continue
        if not same_mob(creatures[who], creatures[encounter.acting]):
            break
        if who in members:
            together.append(who)
    return tuple(together)


def pick_member(encounter: Encounter, members: Iterable[int | str]) -> int:
    """The member of a mob to attack: still fighting, in sight, near, and hurt if any is."""

    def unlikeliness(creature: Creature) -> tuple[int, ...]:
        status = encounter.status_of(creature)
        away = abs(creature.zone - start)
        return not creature.is_present, not status.able, creature.hidden, away, not status.hurt

    by_id: dict[int | str, Creature] = {creature.id: creature for creature in encounter.creatures}
    start = by_id[encounter.acting].zone if encounter.acting else 0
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
    """A call for each cause of morale that a mob has not yet been tested for."""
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
        can_waver = any(has_morale(creatures[who].sheet) for who in mob.members)
        for cause in causes if can_waver else ():
            if not any(cause in creatures[who].morale_met for who in mob.members):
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
