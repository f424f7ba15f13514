"""Setting conditions, counting them down, and ending them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rip_core.damage.timers import NEVER
from rip_core.fight.conditions.effects import (
    MAX_CONDITIONS,
    Condition,
    Conditions,
    is_immune,
    kind_of,
    lying_on,
)
from rip_core.fight.health.death import drop_everything
from rip_core.fight.mobs import same_mob
from rip_core.fight.state.board import Board
from rip_core.fight.turns import activities
from rip_core.fight.zones.layout import zone_named
from rip_core.messages import reasons
from rip_core.rules import Refusal
from rip_core.rules.names import name_key

FIGHT = 0  # in place of a creature's id, for circumstances
Holder = int | str  # a creature's id, the `FIGHT`, or a zone's name


def _creature_id(who: Holder) -> int:
    """The id of a holder that is a creature, and otherwise 0."""
    return 0 if isinstance(who, str) else who


def conditions_on(board: Board, who: Holder) -> Conditions:
    """A creature's or a zone's own conditions or, for the `FIGHT`, the circumstances."""
    if isinstance(who, str):
        return board.zones[zone_named(board.zones, who)].conditions
    return board[who].conditions if who else board.circumstances


def _store(board: Board, who: Holder, conditions: Conditions) -> None:
    if conditions == conditions_on(board, who):
        return
    if isinstance(who, str):
        board.set_zone_conditions(zone_named(board.zones, who), conditions)
    elif who:
        board.set_conditions(who, conditions)
    else:
        board.set_circumstances(conditions)


def _holders(board: Board) -> Iterator[Holder]:
    if board.any_conditions:
        yield from [who for who in board.order if who in board.effects and board[who].conditions]
    if board.circumstances:
        yield FIGHT
    if board.zones:
        yield from [zone.name for zone in board.zones if zone.conditions]


def is_open(board: Board, who: int, name: str) -> bool:
    """Whether the players may know that a creature is under this condition."""
    around = board.circumstances + board.zone_conditions(who)
    lying = lying_on(board[who].sheet, board[who].conditions, around)
    return any(not c.secret and name_key(c.name) == name_key(name) for c in lying)


def _report(board: Board, holder: Holder, condition: Condition, outcome: str) -> None:
    if not board.logging:
        return
    who, zone = _creature_id(holder), ""
    if isinstance(holder, str):
        outcome, zone = f"{outcome} on a zone", board.zones[zone_named(board.zones, holder)].name
    elif condition.side and not who:
        outcome = f"{outcome} for a side"
    board.report(
        "condition" if who else "circumstance",
        outcome,
        board[who] if who else None,
        secret=condition.secret,
        name=condition.name,
        side=condition.side,
        zone=zone,
        left=condition.rounds or 0,
        amount=condition.seconds or 0,
    )


def _length(board: Board, condition: Condition) -> int:
    if condition.rounds is None:
        return condition.seconds or NEVER
    return condition.rounds * board.rules.cycle_seconds


def put(board: Board, holder: Holder, new: Condition, *, quietly: bool = False) -> None:
    """Set a condition on a creature or a zone, or a circumstance on the `FIGHT`.

    Setting one twice keeps the later end, but a secret one and an open one are kept apart.
    """
    who, kind = _creature_id(holder), kind_of(new.name, board.rules)
    if who and is_immune(board[who].sheet, kind):
        return
    under_way = board.begun and not board.over
    takes_turn = under_way and board.can_act(board.acting) and kind.stops == "everything"
    # The turn under way is the first that it lasts for, but only if it takes that turn away.
    counts_now = takes_turn and who == board.acting
    if who and under_way and who not in board.waiting and not counts_now:
        new = new._replace(counted=True)
    kept = []
    for old in conditions_on(board, holder):
        if (name_key(old.name), old.side, old.secret) != (name_key(new.name), new.side, new.secret):
            kept.append(old)
        else:
            later = max(new, old, key=lambda condition: _length(board, condition))
            new = later._replace(counted=old.counted or later.counted)
    if len(kept) >= MAX_CONDITIONS:
        raise Refusal(f"There can be {MAX_CONDITIONS} conditions at once. End one first.")
    _store(board, holder, (*kept, new))
    if not quietly:
        _report(board, holder, new, "set")
    if counts_now:
        count_turn(board, who)
    halt_the_stopped(board, [who] if who else board.order, takes_turn=takes_turn)


def halt_the_stopped(board: Board, creatures: Iterable[int], *, takes_turn: bool = False) -> None:
    """Halt those of these creatures whom a condition allows no action."""
    for who in creatures:
        if board.stopped_by(who):
            _halt(board, who, loses_turn=takes_turn and who == board.acting)


def _halt(board: Board, who: int, *, loses_turn: bool) -> None:
    """A creature that can no longer act drops its work, its spell and any turn that it holds."""
    name, first = board.stopped_by(who), len(board.events)
    activities.foil(board, who, "condition-list", reasons.FOILED_BY_CONDITION)
    creature = board.change(who, holding=False, spell="")
    if loses_turn:
        board.report("condition", "no action", creature, tone="stunned", name=name)
    if not is_open(board, who, name):
        board.keep_secret(first)


def put_on_all(board: Board, creatures: Sequence[int], new: Condition) -> None:
    """Set a condition on several creatures.

    A mob's members share a turn. So if the present turn does not count against the condition for
    the member who is acting, it does not for the others either.
    """
    shares_turn = board.begun and board.acting in creatures
    shares_turn = shares_turn and kind_of(new.name, board.rules).stops != "everything"
    for who in creatures:
        counted = shares_turn and same_mob(board[who], board[board.acting])
        put(board, who, new._replace(counted=counted))


def put_around(board: Board, new: Condition, zone: str = "") -> None:
    """Set a condition on the zone of this name, or else on its side or the whole fight."""
    kind = kind_of(new.name, board.rules)
    if zone or (kind.ended_by == "time" and not (kind.fire or kind.then_leaves)):
        put(board, zone or FIGHT, new)
        return
    present = [board[who] for who in board.order if board[who].is_present]
    who = [creature.id for creature in present if new.side in ("", creature.sheet.side)]
    put_on_all(board, who, new._replace(side=""))  # each ends it for itself


def start_fight(board: Board) -> None:
    """Keep the first turn from counting down the acting creature's conditions, or its mob's."""
    first = board[board.acting]
    names = {name_key(condition.name) for condition in first.conditions}
    for who in board.order if names else ():
        if who == first.id or same_mob(board[who], first):
            held = board[who].conditions
            _store(board, who, tuple(c._replace(counted=name_key(c.name) in names) for c in held))


def end(
    board: Board, holder: Holder, ends: Callable[[Condition], object], outcome: str = "ended"
) -> None:
    """End the conditions that `ends` picks, and report each."""
    who, held = _creature_id(holder), conditions_on(board, holder)
    _store(board, holder, tuple(condition for condition in held if not ends(condition)))
    for condition in filter(ends, held):
        kind = kind_of(condition.name, board.rules)
        leaves = who and kind.then_leaves and kind not in board.effects.get(who, ())
        leaves = leaves and board[who].is_present
        if not (leaves and board[who].summoned):
            _report(board, holder, condition, outcome)
        if leaves:
            board.report("condition", "left", board.change(who, fled=True))
            drop_everything(board, who)


def end_named(board: Board, who: Holder, name: str, outcome: str = "ended") -> None:
    end(board, who, lambda condition: name_key(condition.name) == name_key(name), outcome)


def end_by_attacking(board: Board, who: int) -> None:
    """End the conditions that last only until their creature attacks."""
    end(board, who, lambda c: kind_of(c.name, board.rules).ended_by == "attacking")


def end_by_hurt(board: Board, who: int) -> None:
    """End the conditions that last only until their creature is hurt."""
    end(board, who, lambda condition: condition.until_hurt)


def end_spent(board: Board, who: int) -> None:
    """At the end of a creature's turn, end its conditions that have no rounds left."""
    if who in board.expiring:
        board.why("countdown", reasons.LAST_TURN)
        end(board, who, lambda condition: condition.rounds == 0)


def count_turn(board: Board, who: int) -> list[Condition]:
    """Count down a creature's conditions as its turn starts, at most once a round.

    Returns those that had not yet been counted this round under that name.
    """
    held = board[who].conditions
    counted = (
        c if c.counted else c._replace(counted=True, rounds=c.rounds and c.rounds - 1) for c in held
    )
    _store(board, who, tuple(counted))
    met = [condition.name for condition in held if condition.counted]
    return [condition for condition in held if condition.name not in met]


def end_round(board: Board) -> None:
    """Count down circumstances and timed conditions, and let each turn count again."""
    for who in _holders(board):
        held = conditions_on(board, who)
        if any(c.counted for c in held):
            _store(board, who, tuple(c._replace(counted=False) for c in held))
        rounds = 0 if _creature_id(who) else 1  # a creature's go by its turns
        if any(c.seconds or (rounds and c.rounds is not None) for c in held):
            _count_down(board, who, rounds, board.rules.cycle_seconds)


def next_end(board: Board) -> int:
    """When the first condition would run out, if time were skipped."""
    cycle, soonest = board.rules.cycle_seconds, NEVER
    for who in _holders(board):
        for condition in conditions_on(board, who):
            if condition.seconds:
                soonest = min(soonest, board.now + condition.seconds)
            if condition.rounds is not None:
                soonest = min(soonest, (board.now // cycle + max(1, condition.rounds)) * cycle)
    return soonest


def pass_time(board: Board, start: int) -> None:
    """Count down all conditions by the time that has been skipped since `start`."""
    cycle = board.rules.cycle_seconds
    for who in _holders(board):
        _count_down(board, who, board.now // cycle - start // cycle, board.now - start)


def _count_down(board: Board, who: Holder, rounds: int, seconds: int) -> None:
    def runs_out(c: Condition) -> bool:
        by_rounds = rounds and c.rounds is not None and c.rounds <= rounds
        return bool(by_rounds or (c.seconds and c.seconds <= seconds))

    if any(map(runs_out, conditions_on(board, who))):
        board.why("countdown", reasons.TIME_IS_UP)
        end(board, who, runs_out)
    left = (
        c._replace(rounds=c.rounds and c.rounds - rounds, seconds=c.seconds and c.seconds - seconds)
        for c in conditions_on(board, who)
    )
    _store(board, who, tuple(left))


def end_with_fight(board: Board) -> None:
    """End the conditions that only a turn could end, since there will be no more turns."""
    for who in _holders(board):
        end(board, who, lambda c: c.rounds == 0 or kind_of(c.name, board.rules).ended_by != "time")
        _store(board, who, tuple(c._replace(counted=False) for c in conditions_on(board, who)))
