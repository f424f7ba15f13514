"""Every change to an encounter is one of these commands, run by `apply`."""

# `__all__` is derived from `Command`, which the linters cannot see.
# mypy: implicit-reexport
# ruff: noqa: F401

from typing import get_args

from rip_core.damage import (
    Override,
    RemoveScar,
    RemoveWound,
    RepairArmour,
    RestoreLimb,
    SetAffliction,
    SetBlood,
    SetInjury,
    SetPart,
    SetShock,
    SetWound,
)
from rip_core.dice import Dice
from rip_core.fight.arguments import understood
from rip_core.fight.attacks.attack import Attack
from rip_core.fight.attacks.resolving import resolve
from rip_core.fight.commands.actions import (
    Begin,
    Draw,
    Flee,
    Load,
    Move,
    StopWork,
    Test,
)
from rip_core.fight.commands.care import Afflict, Aid, Harm, Tend
from rip_core.fight.commands.conditions import (
    EndCircumstance,
    EndCondition,
    SetCircumstance,
    SetCondition,
    ShakeOff,
)
from rip_core.fight.commands.groups import (
    GroupTest,
    Morale,
    Remove,
    Rout,
    SetFlags,
    Surrender,
    Volley,
)
from rip_core.fight.commands.growing import Advance, GivePoints
from rip_core.fight.commands.monsters import AttackAll, UsePower
from rip_core.fight.commands.order import (
    GiveTurn,
    Hold,
    NextTurn,
    Postpone,
    Reorder,
    SideFirst,
    StepIn,
)
from rip_core.fight.commands.packs import (
    AddThings,
    EditThing,
    Equip,
    Give,
    SetCounter,
    SetHerbs,
    SetTreasure,
    Spend,
    Stow,
    TakeSpoils,
    UseThing,
)
from rip_core.fight.commands.resting import Rest
from rip_core.fight.commands.roster import (
    AddCreatures,
    AddGroups,
    CopyCreature,
    EditCreature,
    Group,
    RemoveCreature,
    dismiss_summoned,
)
from rip_core.fight.commands.spells import Cast, Counterspell, Release
from rip_core.fight.commands.states import SetFlag, SetLasting, SetSoul, SetState, overrule
from rip_core.fight.commands.together import (
    FormMob,
    PassTurns,
    ReorderTogether,
    StepInTogether,
    Together,
)
from rip_core.fight.commands.traps import SpringTrap
from rip_core.fight.commands.whole_encounter import (
    EndFight,
    Rename,
    Restart,
    SetModel,
    SetRules,
    SetTime,
    Show,
    Skip,
)
from rip_core.fight.commands.zones import Run, SetZone, SetZones
from rip_core.fight.state.board import Board
from rip_core.fight.state.checks import check_room
from rip_core.fight.state.encounter import Encounter
from rip_core.fight.state.set_up import set_up_of
from rip_core.fight.turns.paused import pausing
from rip_core.fight.turns.turns import settle_turn
from rip_core.rules.events import Event
from rip_core.rules.records import checked, tag_by_class
from rip_core.work import Work, finish

Command = (
    AddCreatures | Afflict | Aid | Attack | Begin | Cast | CopyCreature | Counterspell
    | Draw | EditCreature | EndFight | Flee | GiveTurn | Harm | Hold | Load | Move
    | NextTurn | Override | Postpone | RemoveCreature | Rename | Reorder | Restart | SetFlag
    | SetHerbs | SetLasting | SetModel | SetRules | SetSoul | SetState | SetTime | SideFirst | Skip
    | Release | StepIn | StopWork | Tend | Test
    | EndCircumstance | EndCondition | SetCircumstance | SetCondition | SetCounter | ShakeOff
    | Spend | GroupTest | Morale | PassTurns | Remove | Rout | SetFlags | Volley
    | AddThings | EditThing | Equip | Give | Rest | SetTreasure | Stow | TakeSpoils | UseThing
    | Advance | GivePoints
    | AddGroups | AttackAll | UsePower | FormMob | ReorderTogether | StepInTogether | Together
    | Run | SetZone | SetZones | Surrender | Show | SpringTrap
)  # fmt: skip
tag_by_class(Command)
__all__ = ["Command", "Group", "apply", "applying", "perform"]
__all__ += [kind.__name__ for kind in get_args(Command)]
# These report no events if they change nothing.
_EDITS = (
    EditCreature
    | EditThing
    | Override
    | Rename
    | SetHerbs
    | SetLasting
    | SetRules
    | SetTime
    | SetZones
    | Show
)


def apply(
    encounter: Encounter, command: Command, dice: Dice
) -> tuple[Encounter, tuple[Event, ...]]:
    """Run a command, giving the new encounter and what happened.

    Raises `Unanswered` if `dice` lacks a value, and `Refusal` if the command makes no sense.
    """
    return finish(applying(encounter, command, dice))


def applying(
    encounter: Encounter, command: Command, dice: Dice
) -> Work[tuple[Encounter, tuple[Event, ...]]]:
    """`apply` as a generator that pauses between creatures, or between timers in a long skip."""
    board = Board(encounter, dice)
    with pausing(board):
        yield from _start(board, checked(understood(encounter, command))) or ()
        dismiss_summoned(board)
        settle_turn(board)
    after, events = outcome(board, encounter)
    return after, () if isinstance(command, _EDITS) and after == encounter else events


def outcome(board: Board, before: Encounter) -> tuple[Encounter, tuple[Event, ...]]:
    """The board's encounter and events. If the fight has just begun, `before` is its set-up."""
    after = board.encounter()
    check_room(after)
    if (after.begun or after.over) and not (before.begun or before.over):
        after = after._replace(set_up=set_up_of(before))
    return after, tuple(board.events)


def perform(board: Board, command: Command) -> None:
    """Run a command on a board, without checking its arguments."""
    if rest := _start(board, command):
        finish(rest)
    settle_turn(board)


def _start(board: Board, command: Command) -> Work[None] | None:
    """Run a command or, if it is one that can pause, return the work that runs it."""
    # Planning and odds read an `Attack` too, so it is plain data that cannot import them.
    if isinstance(command, Attack):
        resolve(board, command)
    elif isinstance(command, Override):
        overrule(board, command)
    else:
        return command.run(board)
    return None
