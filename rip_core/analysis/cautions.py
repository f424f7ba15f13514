"""The rules' objections to any command that is aimed at someone."""

from rip_core.analysis.powers import power_warnings
from rip_core.analysis.spells import spell_warnings
from rip_core.dice import Answers
from rip_core.fight import Encounter
from rip_core.fight.arguments import understood
from rip_core.fight.attacks.arsenal import attacks_of
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import plan
from rip_core.fight.commands import Attack, AttackAll, Cast, Release, UsePower
from rip_core.fight.state.board import Board


def command_warnings(encounter: Encounter, command: object) -> list[str]:
    """The warnings about an attack, a power or a spell. Any other command has none."""
    if isinstance(command, Cast | Release):
        return spell_warnings(encounter, command)
    if isinstance(command, UsePower):
        return power_warnings(encounter, command)
    if isinstance(command, AttackAll):  # its first attack brings the move, and so stands for all
        attacker = encounter.creature(command.attacker or encounter.acting)
        weapon = next(iter(attacks_of(attacker.sheet, encounter.status_of(attacker))), None)
        command = Attack(command.targets[0], attacker.id, weapon)
    if not isinstance(command, Attack):
        return []
    board, attack = Board(encounter, Answers(), logging=False), understood(encounter, command)
    return warnings(board, attack, plan(board, attack))
