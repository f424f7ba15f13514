"""Which weapon and blow the tactics use on a target, and what must be done first."""

from typing import NamedTuple

from rip_core.analysis.worth import WITH_A_RIDER, Odds, per_turn
from rip_core.fight.attacks.arsenal import uses_left
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.planning import plan
from rip_core.fight.attacks.resolving import hit_of
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.zones.movement import is_engaged
from rip_core.fight.zones.reach import is_out_of_reach, range_of
from rip_core.rules import Weapon


class Option(NamedTuple):
    """A way to attack one target."""

    position: int  # among the attacker's weapons
    weapon: Weapon
    draws: bool  # it must be drawn first
    blow: int = 0
    worth: float = 0  # a turn


def has_a_choice(creature: Creature) -> bool:
    """False if it holds its only weapon, which has one blow and needs no more than two arms."""
    weapons = creature.sheet.weapons
    if len(weapons) != 1 or creature.weapon:
        return True
    return len(weapons[0].blows) > 1 or bool(weapons[0].needs or weapons[0].spell)


def ranked(board: Board, odds: Odds, attack: Attack, turns_away: int) -> tuple[Option, ...]:
    """The acting creature's sensible ways to make an attack, best first.

    `turns_away` is how long it would take before it could strike the target in melee.
    """
    attacker = board[board.acting]
    usable = _usable(board, attacker)
    held = next((option for option in usable if option.position == attacker.weapon), None)
    if held and not (held := _rated(board, odds, attack, held, turns_away)).worth:
        suitable = usable  # anything is better than a weapon that cannot hurt
    else:
        suitable = _suitable(board, usable, held, turns_away)
    options = [
        held if held and o.position == held.position else _rated(board, odds, attack, o, turns_away)
        for o in suitable
    ]
    return tuple(sorted(options, key=lambda option: (-option.worth, option is not held)))


def _usable(board: Board, creature: Creature) -> list[Option]:
    """The weapons that a creature has the limbs for, or else its bare hands."""
    status, weapons = board.statuses[creature.id], creature.weapons(board.rules)
    found = [
        Option(at, weapon, at != creature.weapon and _is_drawn(weapon))
        for at, weapon in enumerate(weapons)
        if (at < len(creature.sheet.weapons) or at == creature.weapon)
        and not weapon.spell
        and status.arms > weapon.two_hands
        and uses_left(weapon, creature.sheet, status)
    ]
    hands, held = board.rules.bare_hands, creature.in_hand(board.rules)
    return found or [Option(weapons.index(hands), hands, held.two_hands)]


def _is_drawn(weapon: Weapon) -> bool:
    """Whether it must be taken in hand, unlike a bite or a claw."""
    return weapon.parries or weapon.ranged


def _suitable(
    board: Board, usable: list[Option], held: Option | None, turns_away: int
) -> list[Option]:
    """A fighter keeps to melee while it can strike, and a shooter shoots until it is caught."""
    melee = [option for option in usable if not option.weapon.ranged]
    if not (held and melee):
        return usable
    if not held.weapon.ranged:
        return usable if turns_away else melee
    if not is_engaged(board, board.acting):
        return [option for option in usable if option.weapon.ranged]
    # A gun can still be fired at arm's length, but a bow or anything thrown is put away.
    ranges = ((o, range_of(o.weapon, board.rules)) for o in usable if o.weapon.ranged)
    return melee + [o for o, zones in ranges if zones > 1 and not o.weapon.load_turns]


def _rated(board: Board, odds: Odds, attack: Attack, option: Option, turns_away: int) -> Option:
    """The option with its best blow, and its worth a turn."""
    weapon = option.weapon
    planned = plan(board, attack._replace(weapon=option.position))
    attacker, target = planned.attacker, planned.target
    hits = (hit_of(board, attack, planned._replace(blow=blow)) for blow in weapon.blows)
    harms = [odds.harm(target, hit) for hit in hits]
    harm = max(harms)
    blow = planned.blow_index if harms[planned.blow_index] == harm else harms.index(harm)
    worth = harm * odds.lands(planned.step, planned.guard, ranged=weapon.ranged)
    if weapon.rider or weapon.poison:
        worth *= WITH_A_RIDER
    first = option.draws - weapon.load_turns * (weapon.name not in attacker.unloaded)
    if not weapon.ranged or is_out_of_reach(abs(attacker.zone - target.zone), weapon, board.rules):
        first += turns_away
    return option._replace(blow=blow, worth=per_turn(worth, 1 + weapon.load_turns, first=first))
