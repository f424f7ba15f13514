"""When the tactics use a power, and a power's exact odds."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial

from rip_core.analysis.attacks import AttackOdds, board_of, harm_odds, shares_of
from rip_core.analysis.enumerator import Enumerator
from rip_core.damage.model import Hit
from rip_core.damage.traits import harm_by_type, immunity
from rip_core.fight import Creature, Encounter
from rip_core.fight.arguments import understood
from rip_core.fight.attacks import powers
from rip_core.fight.commands import UsePower
from rip_core.fight.conditions.effects import is_immune, kind_of
from rip_core.fight.state.board import Board
from rip_core.fight.zones.reach import distance_warnings, longest_shot
from rip_core.rules import Power, Weapon


def best_power(board: Board, who: int, enemies: list[int]) -> UsePower | None:
    """A use of the first power that is ready and can affect an enemy, on as many as it reaches."""
    user = board.creatures[who]
    for at, power in enumerate(user.sheet.powers):
        if not powers.hindrances(board, user, power) and _reaches(board, user, power, enemies[0]):
            targets = [enemy for enemy in enemies if _affects(board, power, enemy)]
            # One that is always ready is kept for crowds, or nothing else would ever be used.
            limited = power.recharge or power.spends or not user.sheet.weapons
            if targets and (limited or len(targets) >= min(2, power.targets)):
                return UsePower(tuple(targets[: power.targets]), at)
    return None


def _reaches(board: Board, user: Creature, power: Power, target: int) -> bool:
    distance = abs(user.zone - board[target].zone)
    return not distance or distance <= longest_shot(Weapon(power.name), board.rules)


def _affects(board: Board, power: Power, who: int) -> bool:
    sheet = board.creatures[who].sheet
    if power.blow:
        return not immunity(sheet, harm_by_type(power.blow))
    if not power.condition:
        return bool(power.rider)
    kind = kind_of(power.condition, board.rules)
    has = any(condition.name == kind.name for condition in board.creatures[who].conditions)
    return not (has or is_immune(sheet, kind))


def power_odds(encounter: Encounter, use: UsePower) -> dict[int, AttackOdds]:
    """How a power can end for each target. `stopped` is dodged or resisted."""
    use = understood(encounter, use)
    board = board_of(encounter, use.user, *use.targets)
    user = board[use.user or board.acting]
    power = powers.power_at(user, use.power)
    hit = power.blow and Hit(power.blow, power.name, user)
    return odds_on_each(board, user.id, power, hit, use.targets, dodges=use.dodges)


def odds_on_each(
    board: Board, user: int, power: Power, hit: Hit | None, targets: Iterable[int], *, dodges: bool
) -> dict[int, AttackOdds]:
    """How a power can end for each target, if it deals this hit to those whom it reaches."""
    odds = {}
    known: dict[object, tuple[Fraction, Fraction, Fraction]] = {}
    for who in targets:
        shot = powers.aim(board, user, power, who, dodges=dodges)
        pools = powers.reach_key(board, power, who, shot)
        if pools not in known:
            known[pools] = shares_of(board, partial(powers.reach, board, user, power, who, shot))
        miss, stopped, lands = known[pools]
        harm = harm_odds(board, board[who], hit, lands) if hit else {}
        odds[who] = AttackOdds(miss, stopped, harm, lands)
    return odds


def power_warnings(encounter: Encounter, use: UsePower) -> list[str]:
    """The rules' objections to this use of a power. They warn, and never block it."""
    use = understood(encounter, use)
    board = Board(encounter, Enumerator(), logging=False)
    user = board[use.user or board.acting]
    power = powers.power_at(user, use.power)
    reach = power.targets * (1 + len(use.others))
    crowd = [f"{power.name} reaches {reach} at most."] * (len(set(use.targets)) > reach)
    # Each of several users takes its targets from one zone by itself.
    aimed = [[who] for who in use.targets] if use.others else [list(use.targets)]
    ranged = Weapon(power.name, ranged=True)
    too_far = [text for each in aimed for text in distance_warnings(board, user.id, each, ranged)]
    return powers.hindrances(board, user, power) + crowd + too_far
