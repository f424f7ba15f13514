"""How far a creature can go in a turn, what stops it, and the move itself."""

from rip_core.fight.attacks.arsenal import flies
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.fight.state.scene import Scene
from rip_core.messages import reasons

_OPPOSED = {"party": "foes", "foes": "party"}  # the others are in nobody's way


def enemy_in(scene: Scene, zone: int, who: int, *, hidden: bool = False) -> Creature | None:
    """An enemy who stands in a creature's way in a zone, or with `hidden` one who lurks there.

    A hidden one hinders nobody, since that would give it away to the players.
    """
    side = _OPPOSED.get(scene[who].sheet.side)
    for other in scene.creatures.values():
        is_there = other.zone == zone and other.sheet.side == side and other.hidden == hidden
        if is_there and scene.can_act(other.id):
            return other
    return None


def in_the_way(encounter: Encounter) -> list[int]:
    """One of each side who stands in each zone: all that a small scene needs of the rest."""
    found: dict[tuple[int, str], int] = {}
    for creature in encounter.creatures:
        place = creature.zone, creature.sheet.side
        if place not in found and not creature.hidden and encounter.can_act(creature):
            found[place] = creature.id
    return list(found.values())


def is_engaged(scene: Scene, who: int) -> bool:
    """Whether a standing enemy shares a creature's zone."""
    return bool(scene.zones and enemy_in(scene, scene[who].zone, who))


def held_by(scene: Scene, who: int) -> str:
    """The name of a condition that keeps a creature from dodging, and so from moving, or ""."""
    return next((kind.name for kind in scene.effects.get(who, ()) if kind.stops == "dodging"), "")


def is_flying(scene: Scene, who: int) -> bool:
    return flies(scene[who].sheet, scene.statuses[who])


def is_slowed(scene: Scene, who: int) -> bool:
    """Whether a wound or a condition has a creature at half speed."""
    by_condition = any(kind.speed == "half" for kind in scene.effects.get(who, ()))
    return by_condition or scene.statuses[who].half_speed


def allowance(scene: Scene, who: int, *, running: bool) -> int:
    """How many zones a creature can go in a run, or else together with a strike."""
    rules = scene.rules
    zones = rules.run_zones if running else rules.move_zones
    mounted = any(kind.speed == "fast" for kind in scene.effects.get(who, ()))
    swift = mounted or scene[who].sheet.traits.fast or is_flying(scene, who)
    if swift == is_slowed(scene, who):
        return zones
    return zones * rules.fast_factor if swift else zones // 2


def move_ends(scene: Scene, who: int, goal: int, *, running: bool, start: int | None = None) -> int:
    """The zone in which one turn's move towards `goal` ends, from `start` or where it is."""
    at = start = scene[who].zone if start is None else start
    left = 0 if held_by(scene, who) else allowance(scene, who, running=running)
    step = 1 if goal > at else -1
    while at != goal:
        left -= scene.rules.rough_zones if scene.zones[at + step].rough else 1
        if left < 0 and not (running and at == start):  # a run always gains one zone
            break
        at += step
        if at != goal and enemy_in(scene, at, who) and not is_flying(scene, who):
            break
    return at


def move_towards(scene: Scene, who: int, goal: int, *, running: bool) -> int:
    """Go as far towards a zone as one turn allows. Gives the number of zones crossed."""
    if (end := move_ends(scene, who, goal, running=running)) == scene[who].zone:
        return 0
    zones = allowance(scene, who, running=running)
    scene.why("moving", reasons.RUN if running else reasons.MOVE_WITH_ACTION, zones=zones)
    if end != goal and (enemy := enemy_in(scene, end, who)) and not is_flying(scene, who):
        scene.why("in-the-way", reasons.STOPPED_BY, who=enemy.name)
    elif end != goal and any(scene.zones[zone].rough for zone in _ahead(scene, who, goal)):
        scene.why("in-the-way", reasons.ROUGH, zones=scene.rules.rough_zones)
    for zone in _ahead(scene, who, end)[:-1] if scene.logging else ():
        if lurker := enemy_in(scene, zone, who, hidden=True):
            scene.why("in-the-way", reasons.LURKS, who=lurker.name)
    return go(scene, who, end, "ran" if running else "moved")


def move_to_strike(scene: Scene, who: int, zone: int) -> int:
    """Go to the zone of a melee attack, even one that is too far. Gives the zones crossed."""
    if zone != scene[who].zone:
        scene.why("moving", reasons.MOVE_WITH_ACTION, zones=allowance(scene, who, running=False))
    return go(scene, who, zone, "moved")


def _ahead(scene: Scene, who: int, goal: int) -> range:
    """The zones that a creature would enter on its way to `goal`."""
    step = 1 if goal > scene[who].zone else -1
    return range(scene[who].zone + step, goal + step, step)


def go(scene: Scene, who: int, zone: int, outcome: str) -> int:
    """Put a creature in a zone, and report it if that is a change. Gives the zones crossed."""
    start = scene[who].zone
    if zone == start:
        return 0
    creature = scene.change(who, zone=zone, struck_in_round=0)
    scene.report("zone", outcome, creature, zone=scene.zones[zone].name)
    return abs(zone - start)


def cannot_flee(scene: Scene, who: int) -> bool:
    """Whether a creature is held, cannot act, is too slow to break away, or is cut off."""
    if held_by(scene, who) or not scene.can_act(who):
        return True
    if not scene.zones or is_flying(scene, who):
        return False
    if is_engaged(scene, who) and allowance(scene, who, running=True) < scene.rules.run_zones:
        return True
    here = scene[who].zone
    ways_out = range(here), range(here + 1, len(scene.zones))
    return all(any(enemy_in(scene, zone, who) for zone in way) for way in ways_out)
