"""How the tactics cross a fight's zones to get at an enemy."""

from collections import defaultdict

from rip_core.fight.commands import NextTurn, Run
from rip_core.fight.state.board import Board
from rip_core.fight.zones.movement import held_by
from rip_core.fight.zones.reach import can_reach, has_room, range_of, reach
from rip_core.rules import Weapon

_BLADE = Weapon("Any melee weapon")
_WAIT = NextTurn()


def nearest(board: Board, zone: int, enemies: list[int]) -> list[int]:
    """Those of the enemies who are in the nearest zone. The first in turn order settles a tie."""
    creatures, by_zone = board.creatures, defaultdict(list)
    for who in enemies:
        by_zone[creatures[who].zone].append(who)
    return by_zone[zone if zone in by_zone else min(by_zone, key=lambda at: abs(at - zone))]


def turns_away(board: Board, who: int, target: int) -> int:
    """The turns before a creature could strike a target in melee. A wait for room is one."""
    zone = board.creatures[target].zone
    return reach(board, who, zone, _BLADE).turns or int(not has_room(board, who, zone))


def approach(board: Board, who: int, target: int, weapon: Weapon) -> Run | NextTurn | None:
    """The run or the wait that must come before an attack with a weapon, if any."""
    here, zone = board.creatures[who].zone, board.creatures[target].zone
    if can_reach(board, who, here, zone, weapon) and (weapon.ranged or has_room(board, who, zone)):
        return None
    if here == zone or held_by(board, who):
        return _WAIT
    short = range_of(weapon, board.rules) if weapon.ranged else 0  # a shooter stops once in range
    return Run(board.zones[zone - short if zone > here else zone + short].name)
