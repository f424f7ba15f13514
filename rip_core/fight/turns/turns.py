"""Whose turn it is. Only those in `waiting` get a turn this round, so nobody acts twice."""

from collections import deque

from rip_core.fight.conditions import conditions
from rip_core.fight.health.regeneration import regenerate
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.fight.turns import activities, clock
from rip_core.fight.turns.turn_start import start_turn
from rip_core.messages import reasons


def end_turn(board: Board, zones_moved: int = 0) -> None:
    """End the acting creature's turn, in which it moved so far, and start the next."""
    if board.over:
        return
    if board.zones and board.acting:
        _note_move(board, board.acting, zones_moved)
    if board.acting and board.creatures[board.acting].spell:
        drop_spell(board, board.acting)
    # A caster whose turn was cut into has still spent its action on the spell that it will aim.
    if board.instant and not (board.instant in board.creatures and board[board.instant].spell):
        board.instant = 0
    pass_on(board)


def _note_move(board: Board, who: int, zones: int) -> None:
    if board.creatures[who].zones_moved != zones:
        board.change(who, zones_moved=zones)


def drop_spell(board: Board, who: int) -> None:
    """Lose a spell that was cast and never aimed."""
    if (caster := board.creatures.get(who)) and caster.spell:
        if caster.spell_to_aim is not None or board.rules.spell(caster.spell):
            board.report("spell", "unaimed", caster, name=caster.spell)
        board.change(who, spell="")


def pass_on(board: Board) -> None:
    """Find the next creature that is free to act, starting one new round at most."""
    if not board.begun and board.acting in board.effects:
        conditions.start_fight(board)
    board.begun, board.acting = True, 0
    if board.involved:
        board.involve()
    if board.expiring:
        for who in [*filter(board.expiring.__contains__, board.order)]:
            if not (board[who].holding or who in board.waiting):
                conditions.end_spent(board, who)
    if _next_free(board):
        return
    if board.effects or board.circumstances or board.zones:
        conditions.end_round(board)
    board.round += 1
    clock.run(board, board.now + board.rules.cycle_seconds)
    board.waiting = deque(board.order)
    _next_free(board)


def _next_free(board: Board) -> bool:
    """Start the waiting turns until one is free to act, and return whether one was."""
    while board.waiting:
        who = board.waiting.popleft()
        if who in board.regenerating:
            regenerate(board, who)
        if affected := who in board.effects and (board.any_conditions or board.zones):
            start_turn(board, who)
        if who in board.able and _begin_turn(board, who):
            board.acting = who
            return True
        if board.zones:
            _note_move(board, who, 0)
        if affected:
            conditions.end_spent(board, who)
    return False


def _begin_turn(board: Board, who: int) -> bool:
    """Start a turn, and say whether the creature is free to use it."""
    creature = board.creatures[who]
    if creature.holding or creature.defences:
        if creature.holding:
            board.why("hold", reasons.HOLD_LAPSES)
            board.report("turn", "lapsed", creature)
            _note_move(board, who, 0)
        board.change(who, holding=False, followers=(), defences=0)
    if who in board.stopped:
        name = board.stopped[who]
        board.change(who, loses_action=False)
        secret = not conditions.is_open(board, who, name)
        board.report("condition", "no action", creature, tone="stunned", secret=secret, name=name)
        return False
    if not (creature.work or creature.loses_action):
        return True
    busy, loses_action = creature.work, creature.loses_action
    if busy and not busy.timer and busy.done >= busy.turns:
        activities.finish(board, who)
        busy = None
    if loses_action:
        lose_action(board, who)
    elif busy:
        if not busy.timer:
            busy = busy._replace(done=busy.done + 1)
            board.change(who, work=busy)
        activities.report(board, "continued", creature, busy)
    return not (busy or loses_action)


def lose_action(board: Board, who: int) -> None:
    creature = board.change(who, loses_action=False)
    if board.logging:
        board.report("turn", "lost", creature, tone="stunned")


def spend_lost_action(board: Board) -> None:
    """End the turn of an acting creature that has just lost its action."""
    if board.acting and board[board.acting].loses_action:
        lose_action(board, board.acting)
        end_turn(board)


def holder_followed_by(board: Board, who: int) -> Creature | None:
    """The holder that a creature has chosen to go after, while that hold lasts."""
    return next((c for c in board.creatures.values() if c.holding and who in c.followers), None)


def stop_following(board: Board, who: int) -> None:
    if holder := holder_followed_by(board, who):
        board.change(holder.id, followers=tuple(one for one in holder.followers if one != who))


def sort_waiting(board: Board) -> None:
    """Put the round's remaining turns in the order, but for two kinds that come last.

    Those are the followers of a holder whose place has passed, and in the first round anyone at
    the head of the order who could not open the fight, such as the surprised.
    """
    waiting = set(board.waiting)
    holders = (c for c in board.creatures.values() if c.holding and c.id not in waiting)
    last = {who for holder in holders for who in holder.followers}
    if board.round == 1 and board.acting in board.creatures:
        ahead = board.order[: board.order.index(board.acting)]
        last.update(who for who in ahead if not _can_open(board, who))
    in_order = (who for who in board.order if who in waiting)
    board.waiting = deque(sorted(in_order, key=last.__contains__))


def _can_open(board: Board, who: int) -> bool:
    return board.can_act(who) and not board[who].loses_action


def settle_turn(board: Board) -> None:
    """After any command: pass the turn on if its owner has gone or cannot use it."""
    if board.over:
        return
    if not board.begun:
        board.acting = next((who for who in board.order if _can_open(board, who)), 0)
        board.waiting = deque(who for who in board.order if who != board.acting)
        sort_waiting(board)
    elif board.can_act(board.acting):
        return
    elif not board.able:
        board.acting, board.waiting = 0, deque()
    elif board.acting or board.waiting:
        pass_on(board)
