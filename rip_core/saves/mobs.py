"""The stored form of an encounter's mobs: one list, which formats 1 and 2 did not have.

The list is stored with the encounter's own fields. An undo delta restores those as a whole, so a
delta from an older format is recognised too.
"""

from itertools import zip_longest

from rip_core.campaign.records import PreparedFight
from rip_core.fight import Creature
from rip_core.fight.mobs import grouped_by_likeness
from rip_core.rules.consistency import require
from rip_core.rules.terms import Id
from rip_core.saves.reading import read


def write_mobs(creatures: tuple[Creature, ...]) -> list[int]:
    """The id of each creature's mob, in turn order, up to the last creature that is in one."""
    ids = [creature.mob for creature in creatures]
    while ids and not ids[-1]:
        ids.pop()
    return ids


def read_mobs(data: object, creatures: tuple[Creature, ...]) -> tuple[Creature, ...]:
    """The creatures, each with its mob. With no list, alike neighbours are a mob."""
    if data is None:
        return grouped_by_likeness(creatures)
    ids = read(data, tuple[Id, ...])
    require(len(ids) <= len(creatures), "must not have more entries than there are creatures", "")
    return tuple(one.in_mob(mob or 0) for one, mob in zip_longest(creatures, ids))


def with_inferred_mobs(fight: PreparedFight) -> PreparedFight:
    """Give mobs to a prepared fight of format 2: alike neighbours with no hero between them."""
    after_a_hero = {place.before for place in fight.places}
    groups: list[list[Creature]] = [[]]
    for foe in fight.foes.creatures:
        if foe.id in after_a_hero:
            groups.append([])
        groups[-1].append(foe)
    foes = tuple(foe for group in groups for foe in grouped_by_likeness(group))
    return fight._replace(foes=fight.foes._replace(creatures=foes))
