"""Whether an attack can reach a zone, and the rules' objections that come of distance."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rip_core.dice import Answers
from rip_core.fight.magic.book import ready_strike
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Encounter
from rip_core.fight.zones.movement import move_ends, small_board
from rip_core.rules import Rules, Weapon
from rip_core.rules.names import name_key
from rip_core.rules.tables import RangeRow
from rip_core.rules.wording import plural


class Reach(NamedTuple):
    """How a zone lies for one creature's weapon."""

    kind: Literal["here", "move and strike", "in range", "long range", "out of reach"]
    zones: int = 0  # how far away it is
    turns: int = 0  # of running, before the attack can be made

    @property
    def away(self) -> str:
        return f"{plural(self.turns, 'turn')} away"


HERE = Reach("here")


def range_of(weapon: Weapon, rules: Rules) -> int:
    """A ranged weapon's range in zones: its own, or else the table's, or else the usual one."""
    return (
        weapon.range or _listed_range(weapon.listed, weapon.name, rules.ranges) or rules.usual_range
    )


@lru_cache(maxsize=256)
def _listed_range(listed: str, name: str, ranges: tuple[RangeRow, ...]) -> int:
    names = name_key(listed), name_key(name)
    return next((row.zones for row in ranges if name_key(row.weapon) in names), 0)


def reach(board: Board, who: int, zone: int, weapon: Weapon) -> Reach:
    """How a zone lies for an attack with this weapon. Without zones, everything is here."""
    at = board[who].zone
    if not (distance := abs(zone - at)):
        return HERE
    turns = 0
    while not can_reach(board, who, at, zone, weapon):
        at, turns = move_ends(board, who, zone, running=True, start=at), turns + 1
    if turns:
        return Reach("out of reach", distance, turns)
    if not weapon.ranged:
        return Reach("move and strike", distance)
    return Reach("long range" if is_long(distance, weapon, board.rules) else "in range", distance)


def is_long(distance: int, weapon: Weapon, rules: Rules) -> bool:
    """Whether a shot over this many zones is past the weapon's range."""
    return distance > range_of(weapon, rules)


def longest_shot(weapon: Weapon, rules: Rules) -> int:
    """How many zones a ranged weapon reaches, at long range."""
    return range_of(weapon, rules) * rules.reach_factor


def can_reach(board: Board, who: int, start: int, zone: int, weapon: Weapon) -> bool:
    """Whether a creature in `start` could attack a zone with this weapon in one turn."""
    if start == zone:
        return True
    if weapon.ranged:
        return abs(zone - start) <= longest_shot(weapon, board.rules)
    return move_ends(board, who, zone, running=False, start=start) == zone


def has_room(board: Board, who: int, zone: int) -> bool:
    """Whether a zone is wide enough for this creature to strike there in this round too."""
    if not (board.zones and (abreast := board.zones[zone].narrow)):
        return True
    own, beside = board[who], 0
    for other in board.creatures.values():
        if other.struck_in_round == board.round != 0 and other.zone == zone and other is not own:
            # If a hidden one took the room of one in sight, the players could tell.
            beside += other.sheet.side == own.sheet.side and (own.hidden or not other.hidden)
    return beside < abreast


def in_one_zone(board: Board, targets: Sequence[int]) -> list[int]:
    """Those of the targets who share the first one's zone."""
    return [who for who in targets if board[who].zone == board[targets[0]].zone]


def distance_warnings(board: Board, who: int, targets: Iterable[int], weapon: Weapon) -> list[str]:
    """Warnings about one use of a weapon, a power or a spell on these targets."""
    by_zone = {board[target].zone: board[target] for target in targets}
    found = ["The targets are not all in one zone."] * (len(by_zone) > 1)
    for zone, target in by_zone.items():
        if (lies := reach(board, who, zone, weapon)).turns:
            found.append(f"{target.name} is out of reach, {lies.away}.")
        elif not (weapon.ranged or has_room(board, who, zone)):
            name, abreast = board.zones[zone].name, board.zones[zone].narrow
            found.append(f"{name} is narrow: only {abreast} of a side can strike there in a round.")
    return found


def reaches(
    encounter: Encounter, who: int | str, weapon: Weapon | None = None
) -> tuple[Reach, ...]:
    """How each zone lies for a creature's weapon: by default the one that it would attack with."""
    if not encounter.zones:
        return ()
    creature = encounter.creature(who)
    board = small_board(encounter, Answers(), creature.id)
    usual = ready_strike(creature, board.rules) or creature.in_hand(board.rules)
    zones = range(len(encounter.zones))
    return tuple(reach(board, creature.id, zone, weapon or usual) for zone in zones)


def run_ends(encounter: Encounter, who: int | str) -> tuple[int, ...]:
    """For each zone, the one in which a creature's run towards it would end."""
    if not encounter.zones:
        return ()
    runner = encounter.creature(who).id
    board = small_board(encounter, Answers(), runner)
    return tuple(move_ends(board, runner, zone, running=True) for zone in range(len(board.zones)))
