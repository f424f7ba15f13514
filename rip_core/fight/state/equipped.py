"""Gear that has moved between a sheet and a pack.

A sheet is written, and merges between devices by itself, while packs are play. So each creature
records the gear that play has put on its sheet or taken off it. A merge or a restart takes those
moves back, and makes the moves of the table that it keeps.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from rip_core.rules import Sheet
from rip_core.rules.lists import successors
from rip_core.rules.records import Length, Within
from rip_core.rules.things import SHIELD, Thing, as_thing

MOST_OF_A_KIND = 12  # weapons on a sheet, or pieces of armour


class GearMove(NamedTuple):
    """One item that came from a pack or, with a `position`, that has left the written sheet."""

    thing: Thing
    position: Annotated[int, Within(0, 99)] | None = None  # in `gear_of` that sheet


GearMoves = Annotated[tuple[GearMove, ...], Length(100)]


def gear_of(sheet: Sheet) -> list[Thing]:
    """A sheet's weapons, armour and shield, as things."""
    gear = [*map(as_thing, sheet.weapons), *map(as_thing, sheet.armour)]
    return gear + [Thing(SHIELD, 1)] * sheet.shield


def on_a_sheet(thing: Thing) -> Thing:
    """One piece of gear from a pack, as `gear_of` would give it."""
    gear = thing.weapon or thing.armour
    return as_thing(gear) if gear else Thing(SHIELD, 1)


def _with_gear(sheet: Sheet, gear: Sequence[Thing]) -> Sheet:
    return sheet._replace(
        weapons=tuple(thing.weapon for thing in gear if thing.weapon)[:MOST_OF_A_KIND],
        armour=tuple(thing.armour for thing in gear if thing.armour)[:MOST_OF_A_KIND],
        shield=any(not (thing.weapon or thing.armour) for thing in gear),
    )


def has_room(gear: Sequence[Thing], thing: Thing) -> bool:
    """Whether a sheet with this gear can take one more such item."""
    kind = bool(thing.weapon), bool(thing.armour)
    alike = sum((bool(other.weapon), bool(other.armour)) == kind for other in gear)
    return alike < (MOST_OF_A_KIND if any(kind) else 1)


def _matches(moves: Sequence[GearMove], gear: Sequence[Thing]) -> dict[int, int]:
    """The position in `gear` of each move's item, even if the GM has since edited it."""
    old, new = ([t.weapon or t.armour or t for t in ts] for ts in ([m.thing for m in moves], gear))
    return successors(old, new)


def _taken(moves: GearMoves) -> list[GearMove]:
    return [move for move in moves if move.position is None]


def _stowed(moves: GearMoves) -> list[GearMove]:
    return [move for move in moves if move.position is not None]


def _came_from_packs(gear: Sequence[Thing], moves: GearMoves) -> list[int]:
    """The positions of such items. Of two alike it is the later, as `with_moves` has it."""
    found = _matches(_taken(moves)[::-1], gear[::-1])
    return sorted(len(gear) - 1 - at for at in found.values())


def without_moves(sheet: Sheet, moves: GearMoves) -> Sheet:
    """The sheet as the GM wrote it, with these moves taken back."""
    if not moves:
        return sheet
    gear = gear_of(sheet)
    taken = _came_from_packs(gear, moves)
    own = [thing for at, thing in enumerate(gear) if at not in taken]
    for thing, position in _stowed(moves):
        own.insert(position or 0, thing)
    return _with_gear(sheet, own)


def with_moves(written: Sheet, moves: GearMoves) -> tuple[Sheet, GearMoves, list[Thing]]:
    """A written sheet with moves made, those that could be, and taken gear that has no room.

    Taken gear fills the gap that the like of it has left, or else goes last.
    """
    if not moves:
        return written, (), []
    gear, spare = gear_of(written), []
    gone = _gone_from(gear, moves)
    made = [GearMove(gear[at], at) for at in gone]
    slots = [None if at in gone else thing for at, thing in enumerate(gear)]
    for move in _taken(moves):
        thing, kept = move.thing, [*filter(None, slots)]
        if not has_room(kept, thing):
            spare.append(thing)
            continue
        gaps = [at for at in gone if not slots[at] and _is_like(gear[at], thing)]
        if gaps and thing not in kept:
            slots[gaps[0]] = thing
        else:
            slots.append(thing)
        made.append(move)
    return _with_gear(written, [*filter(None, slots)]), tuple(made), spare


def _gone_from(gear: Sequence[Thing], moves: GearMoves) -> list[int]:
    """The positions of the stowed items in a written sheet's gear, which may have been edited."""
    stowed = _stowed(moves)
    found = [at for at, thing in enumerate(gear) if GearMove(thing, at) in stowed]
    others = [at for at in range(len(gear)) if at not in found]
    shifted = [move for move in stowed if move.position not in found]
    matches = _matches(shifted, [gear[at] for at in others])
    return sorted((*found, *(others[at] for at in matches.values())))


def _is_like(one: Thing, other: Thing) -> bool:
    """Whether both are melee weapons, both ranged weapons, or both armour."""
    if one.weapon and other.weapon:
        return one.weapon.ranged == other.weapon.ranged
    return bool(one.armour and other.armour)


def after_edit(moves: GearMoves, sheet: Sheet) -> GearMoves:
    """The moves, once the GM has edited the sheet that they led to."""
    if not moves:
        return ()
    gear = gear_of(sheet)
    taken = _came_from_packs(gear, moves)
    own = [thing for at, thing in enumerate(gear) if at not in taken]
    stowed = []
    for move in _stowed(moves):
        if has_room(own, move.thing):
            own.append(move.thing)
            stowed.append(move)
    return (*stowed, *(GearMove(gear[at]) for at in taken))


def after_taking(moves: GearMoves, thing: Thing) -> GearMoves:
    """The moves once an item from a pack is on the sheet. Its own goes back where it was."""
    for at, move in enumerate(moves):
        if move.position is not None and move.thing == thing:
            return moves[:at] + moves[at + 1 :]
    return (*moves, GearMove(thing))


def after_stowing(moves: GearMoves, sheet: Sheet, thing: Thing) -> GearMoves:
    """The moves once an item has left the sheet."""
    if GearMove(thing) in moves:
        at = moves.index(GearMove(thing))
        return moves[:at] + moves[at + 1 :]
    gone = {move.position for move in moves}
    gear = gear_of(without_moves(sheet, moves))
    position = next(at for at, own in enumerate(gear) if own == thing and at not in gone)
    return (*moves, GearMove(thing, position))
