"""Commands about conditions and circumstances."""

from typing import Annotated, Literal

from rip_core.fight.commands.care import Several
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import Condition, Seconds, kind_of
from rip_core.fight.state.board import Board
from rip_core.fight.turns import turns
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.names import name_key, tidied
from rip_core.rules.records import BaseCommand, Within
from rip_core.rules.terms import Label, Name, Side

Rounds = Annotated[int, Within(0, 999)]  # 0 sets no limit


def _condition_of(board: Board, command: "SetCondition | SetCircumstance") -> Condition:
    kind = kind_of(tidied(command.name), board.rules)
    if command.rounds and command.seconds:
        raise Refusal("Give rounds or a time, and not both.")
    rounds = kind.rounds if command.rounds is None and not command.seconds else command.rounds
    return Condition(kind.name, rounds or None, command.seconds, command.secret)


class SetCondition(BaseCommand):
    """With no `rounds` or `seconds`, it has its usual end. A name not in the list is made up."""

    who: Several
    name: Name
    rounds: Rounds | None = None
    seconds: Seconds | None = None
    secret: bool = False

    def run(self, board: Board) -> None:
        who = [board[one].id for one in dict.fromkeys(self.who)]
        conditions.put_on_all(board, who, _condition_of(board, self))


class SetCircumstance(BaseCommand):
    """A condition on a side, on the zone of this name, or on the whole fight."""

    name: Name
    side: Literal["", Side] = ""
    rounds: Rounds | None = None
    seconds: Seconds | None = None
    secret: bool = False
    zone: Label = ""

    def run(self, board: Board) -> None:
        if self.zone and self.side:
            raise Refusal("Give a side or a zone, and not both.")
        conditions.put_around(board, _condition_of(board, self)._replace(side=self.side), self.zone)


def _is_meant(held: Condition, command: "EndCondition | EndCircumstance") -> bool:
    return name_key(held.name) == name_key(command.name) and command.secret in (None, held.secret)


class EndCondition(BaseCommand):
    """`secret` picks the secret or the open condition of that name. By default both end."""

    who: Several
    name: Name
    secret: bool | None = None

    def run(self, board: Board) -> None:
        for who in self.who:
            conditions.end(board, board[who].id, lambda held: _is_meant(held, self))


class EndCircumstance(BaseCommand):
    """`secret` picks the secret or the open circumstance of that name. By default both end."""

    name: Name
    side: Literal["", Side] = ""
    secret: bool | None = None
    zone: Label = ""

    def run(self, board: Board) -> None:
        holder = self.zone or conditions.FIGHT
        conditions.end(board, holder, lambda held: held.side == self.side and _is_meant(held, self))


class ShakeOff(BaseCommand):
    """The acting creature uses its turn to stand up, or to put out a fire."""

    name: Label = ""  # by default the first condition that a turn can end

    def run(self, board: Board) -> None:
        creature = board[board.acting]
        for condition in creature.conditions:
            kind = kind_of(condition.name, board.rules)
            if kind.takes_a_turn and name_key(self.name) in ("", name_key(kind.name)):
                board.why("shaking-off", reasons.TAKES_THE_TURN)
                conditions.end_named(board, creature.id, kind.name, kind.ended_by)
                turns.end_turn(board)
                return
        raise Refusal(f"{creature.name} has no such condition that a turn can end.")
