"""A roll belongs to the turn in which it began. It waits for that turn, and ends with it."""

from rip_core.fight import Command, Creature, Encounter
from rip_core.fight.commands import Attack
from rip_core.fight.conditions.effects import stopped_by
from rip_core.fight.state.encounter import state_of
from rip_core.fight.turns.turn_use import actor_of, is_part_of_turn
from rip_core.rules import Refusal
from rip_web.storage.pending import AnyCommand, Interrupted, PlayFoes, Roll, Turn


def turn_of(roll: Roll | Interrupted, encounter: Encounter) -> Turn:
    """The turn in which a roll began."""
    if roll.turn:
        return roll.turn
    # Formats 1 and 2 stored no turn. Their attack counts as its maker's action this round.
    command = roll.command
    if isinstance(command, Attack) and command.attacker and not (command.snap or command.free):
        return Turn(encounter.round, command.attacker, passed=True)
    return Turn(encounter.round, encounter.acting)


def _is_part_of(command: AnyCommand, turn: Turn) -> bool:
    """Whether a command is the action of that turn's creature, and not a reaction or a test."""
    if isinstance(command, Command):
        return bool(turn.who) and is_part_of_turn(command, turn.who)
    return bool(turn.who) and isinstance(command, PlayFoes)


def waits_for_turn(roll: Roll | Interrupted, encounter: Encounter) -> Creature | None:
    """The creature whose turn a roll is part of, while it holds or another has cut in."""
    turn = turn_of(roll, encounter)
    changing = isinstance(roll, Roll) and roll.changing
    if changing or turn.who == encounter.acting or not _is_part_of(roll.command, turn):
        return None
    makers = (creature for creature in encounter.creatures if creature.id == turn.who)
    return next((one for one in makers if one.holding or one.id in encounter.waiting), None)


def left_over_by(roll: Roll, encounter: Encounter) -> Creature | None:
    """The creature whose turn a roll is part of, if it is now someone else's turn."""
    turn = turn_of(roll, encounter)
    if turn.passed and turn.who != encounter.acting:
        return next((one for one in encounter.creatures if one.id == turn.who), None)
    return waits_for_turn(roll, encounter)


def carried_over(
    roll: Interrupted, before: Encounter, now: Encounter, *, passed: bool = False
) -> Interrupted:
    """The roll as it stands once the game has gone from `before` to `now`.

    `passed` says that the change was Next turn. Raises a `Refusal` that says why the roll is off.
    """
    command, turn = roll.command, turn_of(roll, before)
    if now.over and not before.over:
        raise Refusal("The fight is over.")
    if actor := actor_of(command, turn.who):
        _check_actor(actor, before, now)
    if isinstance(command, Attack):
        target = now.creature(command.target)
        if target.fled and not any(one.id == target.id and one.fled for one in before.creatures):
            raise Refusal(f"{target.name} has fled.")
    if not _is_part_of(command, turn):
        if isinstance(command, Attack) or (now.round, now.acting) == (turn.round, turn.who):
            return roll._replace(turn=turn)
        raise Refusal("The turn has moved on.")
    creature = now.creature(turn.who)
    if (now.round, now.acting) == (turn.round, turn.who):
        return roll._replace(turn=Turn(turn.round, turn.who))
    if now.round < turn.round and not creature.holding:
        raise Refusal("That turn has been taken back.")
    if not now.gets_turn(creature):
        raise Refusal(f"{creature.name} no longer has that action.")
    if creature.holding or (now.round == turn.round and creature.id in now.waiting):
        return roll._replace(turn=Turn(now.round, turn.who))
    # A turn that was passed is still unused, so its attack may be finished within the round.
    unused = turn.passed or (passed and before.acting == turn.who)
    if unused and isinstance(command, Attack) and now.round == turn.round:
        return roll._replace(turn=turn._replace(passed=True))
    raise Refusal(f"{creature.name}’s turn is over.")


def _check_actor(who: int, before: Encounter, now: Encounter) -> None:
    """Refuse if the actor has become unable to act. If it was already, the GM overruled that."""
    actor, status = now.creature(who), now.status(who)
    was = next((creature for creature in before.creatures if creature.id == who), actor)
    if not status.able and before.status_of(was).able:
        raise Refusal(state_of(actor, status))
    if (name := stopped_by(now.effects_on(actor))) and not stopped_by(before.effects_on(was)):
        raise Refusal(f"{name}: {actor.name} cannot act.")
    if was.spell and not actor.spell:
        raise Refusal("The spell is gone.")
