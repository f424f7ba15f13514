"""Which commands are the acting creature's own turn."""

from rip_core.fight import commands as c

_BY_WHOEVER_ACTS = c.Begin | c.Hold | c.Load | c.Move | c.NextTurn | c.Postpone | c.Run | c.ShakeOff


def actor_of(command: object, acting: int) -> int:
    """Who attacks, casts or uses a power or a thing, while `acting` has the turn, or else 0."""
    if isinstance(command, c.Attack | c.AttackAll):
        return command.attacker or acting
    if isinstance(command, c.UsePower):
        return command.user or acting
    if isinstance(command, c.Cast | c.Release | c.UseThing):
        return command.who or acting
    return 0


def is_part_of_turn(command: c.Command, acting: int) -> bool:
    """Whether a command is the doing of `acting` in its turn, and not a reaction, test or edit.

    The command must give its creatures by id.
    """
    match command:
        case c.Attack() | c.AttackAll() | c.UsePower() | c.Cast() | c.Release() | c.UseThing():
            return actor_of(command, acting) == acting
        case c.Volley():
            return acting in command.attackers
        case c.PassTurns() | c.Together():
            return acting in command.who
        case c.Draw() | c.Flee():
            return not command.who
    return isinstance(command, _BY_WHOEVER_ACTS)
