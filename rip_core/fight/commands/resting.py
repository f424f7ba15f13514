"""Days of rest, in which the hurt recover and the others gather."""

from collections import Counter
from typing import Annotated

from rip_core.fight.commands.care import Tend
from rip_core.fight.health import aid
from rip_core.fight.packs import food, things
from rip_core.fight.state.board import Board
from rip_core.fight.turns import clock
from rip_core.rules import DAY, Refusal
from rip_core.rules.records import BaseCommand, Length, Within
from rip_core.rules.terms import MAX_CREATURES, Who
from rip_core.rules.things import Thing
from rip_core.work import Work

LONGEST_REST = 365  # days
Gatherers = Annotated[tuple[Who, ...], Length(MAX_CREATURES)]


class Rest(BaseCommand):
    """Rest for whole days, by default until the party is fit. It stops for news, as `Skip` does.

    It starts with `tend`, if given. Each day, those named in `herbs` and `rations` gather them.
    """

    days: Annotated[int, Within(1, LONGEST_REST)] | None = None
    herbs: Gatherers = ()
    rations: Gatherers = ()
    tend: Tend | None = None
    stops: bool = True

    def run(self, board: Board) -> Work[None]:
        if self.tend:
            self.tend.run(board)
        if not (self.days or _next_change(board)):
            raise Refusal("Rest would do nobody in the party any good.")
        tasks, start = self._tasks(board), board.now
        end, found = start + (self.days or LONGEST_REST) * DAY, Counter[int]()
        while board.now < end and (change := end if self.days else _next_change(board)):
            days = 1 if tasks else max(1, -(-(change - board.now) // DAY))
            until = min(end, board.now + days * DAY)
            for _ in clock.skipping(board, until, stoppable=self.stops):
                yield (board.now - start) / (end - start)
            if board.now == until:
                self._gather(board, tasks, found)
            if board.now < until or (self.stops and board.needs_gm):
                break
        for who, what in tasks.items():
            if self.days != 1 and who in found:
                _report(board, who, Thing(what, found[who]))
            things.note_gain(board, things.PARTY, Thing(what, found[who]))
        if self.rations:
            food.recount(board)
        clock.report_time(board, start, end - board.now if self.days else 0)

    def _tasks(self, board: Board) -> dict[int, food.Gathered]:
        """What each gatherer looks for."""
        if both := {*self.herbs} & {*self.rations}:
            raise Refusal(f"{board[min(both)].name} cannot look for both herbs and food.")
        tasks: dict[int, food.Gathered] = dict.fromkeys(self.herbs, "herbs")
        tasks |= dict.fromkeys(self.rations, "rations")
        table = board.encounter()
        for who in tasks:
            if not food.can_gather(table, board[who]):
                rule = "only a standing member of the party who tends nobody can"
                raise Refusal(f"{board[who].name} cannot gather: {rule}.")
        return tasks

    def _gather(self, board: Board, tasks: dict[int, food.Gathered], found: Counter[int]) -> None:
        """End a day's gathering. A single day's dice are shown, and a longer rest's are not."""
        table, herbs = board.encounter(), board.herbs
        for who, what in tasks.items():
            if food.can_gather(table, board[who]):
                found[who] += food.gather(board, who, what)
                if self.days == 1:
                    _report(board, who, Thing(what, found[who]))
                board.pass_over()
        if board.herbs > herbs:
            aid.spend_herbs(board, board.order, warns=False)


def _report(board: Board, who: int, thing: Thing) -> None:
    outcome, name = ("gathered", thing.counted) if thing.left else ("none gathered", thing.name)
    board.report("food", outcome, board[who], name=name)


def _next_change(board: Board) -> int | None:
    """When the first of the party's hurt will next change, or None if none will."""
    table = board.encounter()
    party = (c for c in table.creatures if c.sheet.side == "party")
    return min(
        (table.status_of(c).due for c in party if food.is_recovering(table, c)), default=None
    )
