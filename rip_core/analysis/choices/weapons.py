"""Which weapon and blow the tactics use on a target."""

from dataclasses import dataclass

from rip_core.analysis.choices.worth import WITH_A_RIDER, Odds, per_turn
from rip_core.fight.attacks.arsenal import uses_left
from rip_core.fight.attacks.attack import Attack, changed_attack
from rip_core.fight.attacks.planning import Plan, plan
from rip_core.fight.attacks.resolving import hit_of
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.zones.movement import is_engaged
from rip_core.fight.zones.reach import longest_shot, range_of
from rip_core.rules import Sheet, Weapon


@dataclass(slots=True)
class Option:
    """A way to attack one target."""

    position: int  # among the attacker's weapons
    weapon: Weapon
    draws: bool  # it must be drawn first
    blow: int  # its best
    harm: float = 0  # if it lands
    worth: float = 0  # a turn


def only_option(board: Board, creature: Creature) -> list[Option]:
    """The weapon in hand, unweighed, if it has one blow and no other can be used. Else nothing."""
    weapon = creature.in_hand(board.rules)
    if len(weapon.blows) == 1 and _usable(board, creature) == [creature.weapon]:
        return [Option(creature.weapon, weapon, draws=False, blow=0)]
    return []


def ranked(board: Board, odds: Odds, attack: Attack, turns_away: int) -> list[Option]:
    """The acting creature's sensible ways to make an attack, best first.

    `turns_away` is how long it would take before it could strike the target in melee.
    """
    attacker = board[board.acting]
    plans = {at: plan(board, changed_attack(attack, weapon=at)) for at in _usable(board, attacker)}
    options = [_with_best_blow(board, odds, attack, planned) for planned in plans.values()]
    held = next((option for option in options if option.position == attacker.weapon), None)
    if held and held.harm:  # anything is better than a weapon that cannot hurt
        options = _suitable(board, options, held, turns_away)
        options = [
            o for o in options if held not in options or not _is_worse(attacker.sheet, o, held)
        ]
    for option in options:
        option.worth = _worth(board, odds, plans[option.position], option, turns_away)
    return sorted(options, key=lambda option: (-option.worth, option is not held))


def _usable(board: Board, creature: Creature) -> list[int]:
    """The positions of the weapons that a creature has the limbs for, or else of bare hands."""
    status, weapons = board.statuses[creature.id], creature.weapons(board.rules)
    return [
        at
        for at, weapon in enumerate(weapons)
        if (at < len(creature.sheet.weapons) or at == creature.weapon)
        and not weapon.spell
        and status.arms > weapon.two_hands
        and uses_left(weapon, creature.sheet, status)
    ] or [weapons.index(board.rules.bare_hands)]


def _with_best_blow(board: Board, odds: Odds, attack: Attack, planned: Plan) -> Option:
    attacker, weapon, position = planned.attacker, planned.weapon, planned.weapon_index
    hits = (hit_of(board, attack, planned._replace(blow=blow, far=False)) for blow in weapon.blows)
    harms = [odds.harm(planned.target, hit) for hit in hits]
    # A bite or a claw needs no drawing, but hands must be emptied of what took both.
    is_drawn = weapon.parries or weapon.ranged or attacker.in_hand(board.rules).two_hands
    harm = max(harms) * (WITH_A_RIDER if weapon.rider or weapon.poison else 1)
    draws = is_drawn and position != attacker.weapon
    return Option(position, weapon, draws, harms.index(max(harms)), harm)


def _suitable(board: Board, usable: list[Option], held: Option, turns_away: int) -> list[Option]:
    """A fighter keeps to melee while it can strike, and a shooter shoots until it is caught."""
    melee = [option for option in usable if not option.weapon.ranged]
    if not held.weapon.ranged:
        return usable if turns_away else melee
    if not (melee and is_engaged(board, board.acting)):
        return [option for option in usable if option.weapon.ranged]
    # A gun can still be fired at arm's length, but a bow or anything thrown is put away.
    ranges = ((o, range_of(o.weapon, board.rules)) for o in usable if o.weapon.ranged)
    return melee + [o for o, zones in ranges if zones > 1 and not o.weapon.load_turns]


def _is_worse(sheet: Sheet, spare: Option, held: Option) -> bool:
    """Whether a spare melee weapon has nothing over the one in hand, whatever may happen."""
    theirs, ours = spare.weapon, held.weapon
    return not (
        spare is held
        or spare.harm > held.harm
        or theirs.ranged
        or ours.ranged
        or theirs.ignores_shields
        or sheet.skill_for(theirs) != sheet.skill_for(ours)
        or sheet.strength < ours.least_strength
    )


def _worth(board: Board, odds: Odds, planned: Plan, option: Option, turns_away: int) -> float:
    """An option's worth a turn, counting the turns of drawing, loading and running."""
    attacker, weapon = planned.attacker, option.weapon
    first = option.draws - weapon.load_turns * (weapon.name not in attacker.unloaded)
    distance = abs(attacker.zone - planned.target.zone)
    if not weapon.ranged or distance > longest_shot(weapon, board.rules):
        first += turns_away
    lands = odds.lands(planned.step, planned.guard, ranged=weapon.ranged)
    return per_turn(option.harm * lands, 1 + weapon.load_turns, first)
