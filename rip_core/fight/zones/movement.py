"""How far a creature can go in a turn, what stops it, and the move itself."""

from rip_core.dice import Dice
from rip_core.fight.attacks.arsenal import flies
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.messages import reasons
from rip_core.rules.terms import Side

_OPPOSED: dict[Side, Side] = {"party": "foes", "foes": "party"}  # others are in nobody's way


def enemy_in(board: Board, zone: int, who: int, *, hidden: bool = False) -> Creature | None:
    """An enemy who stands in a creature's way in a zone, or with `hidden` one who lurks there.

    A hidden one hinders nobody, since that would give it away to the players.
    """
    side = _OPPOSED.get(board[who].sheet.side)
    for other in board.creatures.values():
        is_there = other.zone == zone and other.sheet.side == side and other.hidden == hidden
        if is_there and board.can_act(other.id):
            return other
    return None


def is_barred(board: Board, zone: int, who: int) -> bool:
    """Whether `enemy_in` would find anyone, without looking through them all."""
    side = _OPPOSED.get(board.creatures[who].sheet.side)
    return bool(side and board.posted.get((zone, side)))


def small_board(encounter: Encounter, dice: Dice, *concerned: int) -> Board:
    """A board with only these creatures and those in the way, since each takes time to set up."""
    cast = {*concerned, *_in_the_way(encounter)} if encounter.zones else {*concerned}
    creatures = tuple([creature for creature in encounter.creatures if creature.id in cast])
    if len(creatures) < len(encounter.creatures):
        encounter = encounter._replace(creatures=creatures)
    return Board(encounter, dice, logging=False)


def _in_the_way(encounter: Encounter) -> list[int]:
    """One of each side who stands in each zone."""
    found: dict[tuple[int, str], int] = {}
    for creature in encounter.creatures:
        place = creature.zone, creature.sheet.side
        if place not in found and not creature.hidden and encounter.can_act(creature):
            found[place] = creature.id
    return list(found.values())


def is_engaged(board: Board, who: int) -> bool:
    """Whether a standing enemy shares a creature's zone."""
    return bool(board.zones) and is_barred(board, board.creatures[who].zone, who)


def held_by(board: Board, who: int) -> str:
    """The name of a condition that keeps a creature from dodging, and so from moving, or ""."""
    for kind in board.effects.get(who, ()):
        if kind.stops == "dodging":
            return kind.name
    return ""


def is_flying(board: Board, who: int) -> bool:
    return flies(board.creatures[who].sheet, board.statuses[who])


def allowance(board: Board, who: int, *, running: bool) -> int:
    """How many zones a creature can go in a run, or else together with a strike."""
    rules = board.rules
    zones = rules.run_zones if running else rules.move_zones
    speeds = [kind.speed for kind in board.effects[who]] if who in board.effects else []
    sheet, status = board.creatures[who].sheet, board.statuses[who]
    swift = "fast" in speeds or sheet.traits.fast or flies(sheet, status)
    if swift == ("half" in speeds or status.half_speed):
        return zones
    return zones * rules.fast_factor if swift else zones // 2


def move_ends(board: Board, who: int, goal: int, *, running: bool, start: int | None = None) -> int:
    """The zone in which one turn's move towards `goal` ends, from `start` or where it is."""
    at = start = board[who].zone if start is None else start
    left = 0 if held_by(board, who) else allowance(board, who, running=running)
    step = 1 if goal > at else -1
    while at != goal:
        left -= board.rules.rough_zones if board.zones[at + step].rough else 1
        if left < 0 and not (running and at == start):  # a run always gains one zone
            break
        at += step
        if at != goal and is_barred(board, at, who) and not is_flying(board, who):
            break
    return at


def move_towards(board: Board, who: int, goal: int, *, running: bool) -> int:
    """Go as far towards a zone as one turn allows. Gives the number of zones crossed."""
    if (end := move_ends(board, who, goal, running=running)) == board[who].zone:
        return 0
    if board.logging:
        _explain_move(board, who, goal, end, running=running)
    return go(board, who, end, "ran" if running else "moved")


def _explain_move(board: Board, who: int, goal: int, end: int, *, running: bool) -> None:
    zones = allowance(board, who, running=running)
    board.why("moving", reasons.RUN if running else reasons.MOVE_WITH_ACTION, zones=zones)
    if end != goal and (enemy := enemy_in(board, end, who)) and not is_flying(board, who):
        board.why("in-the-way", reasons.STOPPED_BY, who=enemy.name)
    elif end != goal and any(board.zones[zone].rough for zone in _ahead(board, who, goal)):
        board.why("in-the-way", reasons.ROUGH, zones=board.rules.rough_zones)
    for zone in _ahead(board, who, end)[:-1]:
        if lurker := enemy_in(board, zone, who, hidden=True):
            board.why("in-the-way", reasons.LURKS, who=lurker.name)


def move_to_strike(board: Board, who: int, zone: int) -> int:
    """Go to the zone of a melee attack, even one that is too far. Gives the zones crossed."""
    if zone == board.creatures[who].zone:
        return 0
    if board.logging:
        board.why("moving", reasons.MOVE_WITH_ACTION, zones=allowance(board, who, running=False))
    return go(board, who, zone, "moved")


def _ahead(board: Board, who: int, goal: int) -> range:
    """The zones that a creature would enter on its way to `goal`."""
    step = 1 if goal > board[who].zone else -1
    return range(board[who].zone + step, goal + step, step)


def go(board: Board, who: int, zone: int, outcome: str) -> int:
    """Put a creature in a zone, and report it if that is a change. Gives the zones crossed."""
    start = board[who].zone
    if zone == start:
        return 0
    creature = board.change(who, zone=zone, struck_in_round=0)
    board.report("zone", outcome, creature, zone=board.zones[zone].name)
    return abs(zone - start)


def cannot_flee(board: Board, who: int) -> bool:
    """Whether a creature is held, cannot act, is too slow to break away, or is cut off."""
    if held_by(board, who) or not board.can_act(who):
        return True
    if not board.zones or is_flying(board, who):
        return False
    if is_engaged(board, who) and allowance(board, who, running=True) < board.rules.run_zones:
        return True
    here = board[who].zone
    ways_out = range(here), range(here + 1, len(board.zones))
    return all(any(is_barred(board, zone, who) for zone in way) for way in ways_out)
