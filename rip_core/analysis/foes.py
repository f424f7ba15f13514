"""Plays the GM's creatures by the forecast's tactics."""

from rip_core.analysis.battle import Battle
from rip_core.analysis.tactics import USUAL_TACTICS, Tactics
from rip_core.dice import Answers, Dice
from rip_core.fight import Command, Encounter
from rip_core.fight.commands import Attack, Release, UsePower, outcome
from rip_core.fight.state.board import Board
from rip_core.fight.turns.paused import pausing
from rip_core.rules.events import Event
from rip_core.rules.terms import Side
from rip_core.work import Work, at_once

# Limits for when no party member gets a turn for a long time.
MAX_ROUNDS = 20
MAX_COMMANDS = 1_000
NOT_THE_PARTY: tuple[Side, ...] = ("foes", "others")


def next_command(encounter: Encounter, tactics: Tactics = USUAL_TACTICS) -> Command | None:
    """What the tactics pick now. None on a party member's turn, or if the fight is decided."""
    return _pick(Battle(Board(encounter, Answers(), logging=False), tactics))


def playing_foes(
    encounter: Encounter,
    dice: Dice,
    tactics: Tactics = USUAL_TACTICS,
    sides: tuple[Side, ...] = NOT_THE_PARTY,
    allies: tuple[int | str, ...] = (),
    *,
    heroes_roll: bool = False,
) -> Work[tuple[Encounter, tuple[Event, ...]]]:
    """Play the turns of these sides and allies, until someone else's turn or the fight's end.

    Like `apply`, it raises `Unanswered` if `dice` lacks a value, and can then be run again. Targets
    with `own_dice` are asked for their defence, and with `heroes_roll` so is any who `rolls_own`.
    """
    board = Board(encounter, dice)
    battle = Battle(board, tactics)
    also = frozenset(encounter.creature(who).id for who in allies)
    with pausing(board):
        for played in range(1, MAX_COMMANDS + 1):
            command = _pick(battle, sides, also)
            if command is None or board.round >= encounter.round + MAX_ROUNDS:
                break
            if isinstance(command, Attack):
                target = board[command.target]
                if target.rolls_own if heroes_roll else target.own_dice:
                    command = command._replace(defence="ask")
            elif isinstance(command, UsePower | Release):
                command = command._replace(asks=heroes_roll)
            board.begin_action(board.round, board.acting)
            battle.play(command)
            yield played / (played + len(board.waiting) + 1)
    return outcome(board, encounter)


play_foes = at_once(playing_foes)


def _pick(
    battle: Battle, sides: tuple[Side, ...] = NOT_THE_PARTY, allies: frozenset[int] = frozenset()
) -> Command | None:
    board = battle.board
    played = board.acting in (0, *allies) or board[board.acting].sheet.side in sides
    if board.over or battle.decided or not played:
        return None
    return battle.command()
