"""How the tactics cross a fight's zones to get at an enemy."""

from rip_core.fight.commands import NextTurn, Run
from rip_core.fight.state.scene import Scene
from rip_core.fight.zones.movement import held_by
from rip_core.fight.zones.reach import has_room, range_of, reach
from rip_core.rules import Weapon

_BLADE = Weapon("Any melee weapon")
_WAIT = NextTurn()


def nearest(scene: Scene, zone: int, enemies: list[int]) -> list[int]:
    """Those of the enemies who are in the nearest zone. The first in turn order settles a tie."""
    creatures = scene.creatures
    found = min([creatures[who].zone for who in enemies], key=lambda at: abs(at - zone))
    return [who for who in enemies if creatures[who].zone == found]


def turns_away(scene: Scene, who: int, target: int) -> int:
    """The turns before a creature could strike a target in melee. A wait for room is one."""
    zone = scene.creatures[target].zone
    return reach(scene, who, zone, _BLADE).turns or int(not has_room(scene, who, zone))


def approach(scene: Scene, who: int, target: int, weapon: Weapon) -> Run | NextTurn | None:
    """The run or the wait that must come before an attack with a weapon, if any."""
    here, zone = scene.creatures[who].zone, scene.creatures[target].zone
    if not reach(scene, who, zone, weapon).turns and (weapon.ranged or has_room(scene, who, zone)):
        return None
    if here == zone or held_by(scene, who):
        return _WAIT
    short = range_of(weapon, scene.rules) if weapon.ranged else 0  # a shooter stops once in range
    return Run(scene.zones[zone - short if zone > here else zone + short].name)
