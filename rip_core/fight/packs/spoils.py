"""What the end of a fight offers: its treasure, and all that the beaten foes had."""

from collections.abc import Iterator
from typing import NamedTuple

from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.rules import Armour, Weapon
from rip_core.rules.names import marked
from rip_core.rules.things import (
    MOST_OF_A_THING,
    Thing,
    as_thing,
    common_things,
    named,
    replaced,
    shown,
    thing_key,
)

_TREASURE = 0  # in place of a foe's id


class Upgrade(NamedTuple):
    """A hero who would be better off with a piece of gear, and what it would replace."""

    hero: Creature
    replaces: Thing | None


class _Source(NamedTuple):
    owner: int
    thing: Thing
    on_sheet: bool = False


class Spoil(NamedTuple):
    """One kind of thing on offer, from however many foes."""

    thing: Thing
    upgrade: Upgrade | None
    sources: tuple[_Source, ...]

    @property
    def is_useful(self) -> bool:
        """Whether it is treasure, or gear that would serve some hero better than their own."""
        is_treasure = any(not source.on_sheet for source in self.sources)
        return is_treasure or bool(self.upgrade)


def spoils(encounter: Encounter) -> list[Spoil]:
    """All that is on offer: things with a use, better gear, other treasure, and then the rest."""
    alike: dict[Thing, list[_Source]] = {}
    for source in _sources(encounter):
        alike.setdefault(_as_found(source).likeness, []).append(source)
    heroes = [c for c in encounter.creatures if c.sheet.side == "party" and not c.death]
    found: dict[str, Spoil] = {}
    for sources in alike.values():
        left = min(MOST_OF_A_THING, sum(source.thing.left for source in sources))
        thing, number = _as_found(sources[0])._replace(left=left), 1
        name = thing.name
        while thing_key(thing.name) in found:
            number += 1
            thing = thing._replace(name=marked(name, str(number)), use=thing.spell)
        upgrades = filter(None, (upgrade_for(encounter, hero, thing) for hero in heroes))
        best = max(upgrades, key=lambda each: _skill_with(each.hero, thing), default=None)
        found[thing_key(thing.name)] = Spoil(thing, best, tuple(sources))
    return sorted(found.values(), key=lambda s: (not s.thing.spell, not s.upgrade, not s.is_useful))


def share_of(thing: Thing) -> Thing:
    """What a hero gets of a spoil: one piece of gear or thing with a use, or else all of it."""
    return thing._replace(left=1) if thing.is_gear or thing.spell else thing


def _sources(encounter: Encounter) -> Iterator[_Source]:
    yield from (_Source(_TREASURE, thing) for thing in shown(encounter.treasure) if thing.left)
    for foe in encounter.creatures:
        sheet = foe.sheet
        if sheet.side != "foes" or foe.hidden or not _is_beaten(encounter, foe):
            continue
        # What a power spends, such as fury, is no thing unless it is a common one.
        inborn = {thing_key(power.spends) for power in sheet.powers} - common_things().keys()
        carried = (t for t in shown(foe.counters) if t.left and thing_key(t.name) not in inborn)
        yield from (_Source(foe.id, thing) for thing in carried)
        for thing in things.removable_gear(sheet):
            # Of a giant's gear or an imp's, only a weapon of the usual make suits a hero.
            if sheet.traits.size == "ordinary" or (thing.weapon and thing.weapon.listed):
                yield _Source(foe.id, thing, on_sheet=True)


def _is_beaten(encounter: Encounter, foe: Creature) -> bool:
    is_out = foe.id in encounter.felled or not encounter.status_of(foe).able
    return is_out and not (foe.fled or foe.sitting_out)


def _as_found(source: _Source) -> Thing:
    """The thing without what its owner made of it, such as two attacks a turn."""
    if source.on_sheet and (weapon := source.thing.weapon):
        return as_thing(weapon._replace(per_turn=0, needs=()))
    return source.thing


def _skill_with(hero: Creature, thing: Thing) -> int:
    return hero.sheet.skill(hero.sheet.skill_for(thing.weapon) if thing.weapon else "melee")


def upgrade_for(encounter: Encounter, hero: Creature, thing: Thing) -> Upgrade | None:
    """Whether a hero would be better off with a weapon or armour than with any like it."""
    sheet, own = hero.sheet, things.removable_gear(hero.sheet)
    if weapon := thing.weapon:
        alike = [t for t in own if t.weapon and t.weapon.ranged == weapon.ranged]
        hands_full = weapon.two_hands and sheet.shield and not weapon.ranged
        suits = sheet.strength >= weapon.least_strength and not hands_full
        suits &= _skill_with(hero, thing) >= max([1, *(_skill_with(hero, t) for t in alike)])
        suits &= all(weapon.load_turns <= t.weapon.load_turns for t in alike if t.weapon)
    elif armour := thing.armour:
        alike = [t for t in own if t.armour and {*t.armour.covers} & {*armour.covers}]
        suits = not sheet.unburdened
    else:
        return None

    def worth(each: Thing) -> tuple[int, int]:
        loading = each.weapon.load_turns if each.weapon else 0
        return _worth(each.weapon or each.armour, by_steps=encounter.model != "rip"), -loading

    best = max(alike, key=worth, default=None)
    return Upgrade(hero, best) if suits and (not best or worth(thing) > worth(best)) else None


def _worth(gear: Weapon | Armour | None, *, by_steps: bool) -> int:
    """A rough figure for comparing gear of one kind: by WikiRPS's figures, or by RIP's."""
    if isinstance(gear, Weapon):
        return max(blow.step if by_steps else blow.damage + blow.penetration for blow in gear.blows)
    if gear and by_steps:
        return gear.reduction
    return 2 * (gear.stop + gear.padding) - gear.weak_only if gear else 0


def remove(board: Board, spoil: Spoil, amount: int) -> None:
    """Take so many of a spoil from the treasure and from the foes who have it."""
    for owner, thing, on_sheet in spoil.sources:
        taken = min(amount, thing.left)
        amount -= taken
        if not taken:
            return
        if on_sheet:
            things.unequip(board, owner, thing)
        elif owner != _TREASURE:
            things.take(board, owner, thing.name, taken)
        else:
            treasure = board.encounter().treasure
            rest = thing._replace(left=thing.left - taken) if taken < thing.left else None
            board.reload(treasure=replaced(treasure, named(treasure, thing.name), rest))
