"""The game's clock. It jumps from each timer that is due to the next."""

from collections.abc import Iterator
from heapq import heappop

from rip_core.damage.timers import NEVER
from rip_core.fight.conditions import conditions
from rip_core.fight.health.aid import finish_job
from rip_core.fight.health.death import next_sunrise, roll_soul, settle
from rip_core.fight.health.regeneration import regenerate, sum_up_regeneration
from rip_core.fight.magic.releasing import finish_ritual
from rip_core.fight.state.board import Board
from rip_core.fight.turns import activities, sunrise
from rip_core.messages import reasons
from rip_core.rules import MINUTE
from rip_core.work import Work

# Extreme house rules can make something happen every minute for years.
MAX_HAPPENINGS = 50_000


def run(board: Board, until: int) -> None:
    """Advance the clock a short way, as at the end of a round."""
    for _ in _running(board, until, stoppable=False):
        pass


def _running(board: Board, until: int, *, stoppable: bool) -> Iterator[None]:
    """Run each timer and sunrise that is due by `until`, pausing after each creature.

    It stops early after `MAX_HAPPENINGS` or, if `stoppable`, when the GM is needed.
    """
    budget = MAX_HAPPENINGS
    while True:
        moment = board.agenda[0][0] if board.agenda else NEVER
        dawn = next_sunrise(board.now, board.rules)
        if dawn <= min(moment, until) and sunrise.is_due(board):
            board.now = moment = dawn
            sunrise.run(board)
            budget -= 1
            yield
        elif moment > until:
            break
        due = _take_due(board, moment)
        for who in due:
            finish_job(board, who)
            finish_ritual(board, who)
        yield from _advance(board, due)
        for who in due:
            roll_soul(board, who)
            board.schedule(board[who])
        budget -= sum(board.statuses[who].upkeep for who in due)
        if budget < 0 or (stoppable and board.needs_gm):
            return
    board.now = until


def skipping(board: Board, until: int, *, stoppable: bool = True) -> Work[None]:
    """Let time pass outside the turn order."""
    first_event = len(board.events)
    board.needs_gm, board.instant = False, 0
    cycle, first, budget = board.rules.cycle_seconds, board.now, MAX_HAPPENINGS
    mending = [who for who in board.order if board[who].sheet.traits.regenerates]
    while board.now < until and not (stoppable and board.needs_gm):
        # Go a round at a time while anyone counts turns, so that a fall finds the work as it was.
        busy = [who for who in board.order if activities.counts_turns(board[who])]
        start = board.now
        stop = min(until, start - start % cycle + cycle) if busy else until
        stop = min(stop, conditions.next_end(board))
        if mending:
            stop = min(stop, start - start % MINUTE + MINUTE)
        for _ in _running(board, stop, stoppable=stoppable):
            yield (board.now - first) / (until - first)
        if mending and board.now > start and not board.now % MINUTE:
            mending = [who for who in mending if regenerate(board, who, resting=True)]
            budget -= len(mending)
        conditions.pass_time(board, start)
        if board.now > start and not board.now % cycle:
            for who in busy:
                activities.pass_turn(board, who)
        if board.now < stop or budget < 0:
            break
        yield (board.now - first) / (until - first)
    sum_up_regeneration(board, first_event)


def report_time(board: Board, start: int, short: int = 0) -> None:
    """Report the time that has passed since `start`, and by how much a skip fell `short`."""
    board.why("clock", reasons.CLOCK, start=start, end=board.now)
    board.report("clock", "passed", amount=board.now - start, left=short)


def _advance(board: Board, due: list[int]) -> Iterator[None]:
    """Run each body. Deaths come last, so a healer's cannot cost a patient a finished day."""
    killed = []
    for who in due:
        if board.statuses[who].due <= board.now:
            creature = board[who]
            board.begin_action(board.now)
            body = board.model.advance(board, creature, creature.body)
            if body.doom:
                board.change(who, body=body)
                killed.append((who, board.reasons))
            else:
                settle(board, who, body)
            board.pass_over()
            yield
    for who, why in killed:
        board.reasons = why
        settle(board, who, board[who].body)


def _take_due(board: Board, moment: int) -> list[int]:
    """Move to a moment, and take off the agenda everyone due then."""
    due = []
    while board.agenda and board.agenda[0][0] == moment:
        _, who = heappop(board.agenda)
        if board.due.get(who) == moment:
            del board.due[who]
            due.append(who)
    board.now = max(board.now, moment)
    return due
