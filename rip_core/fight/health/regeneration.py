"""When a creature that regenerates does so. Its damage model says what that heals."""

from rip_core.fight.health.death import settle
from rip_core.fight.state.board import Board
from rip_core.messages import worded
from rip_core.rules.events import Event


def regenerate(board: Board, who: int, *, resting: bool = False) -> bool:
    """Regenerate, at most once a turn, and return whether anything healed."""
    creature = board[who]
    if creature.death or not board.statuses[who].hurt:
        return False
    if not resting:
        if creature.regenerated_at == board.now:
            return False
        board.change(who, regenerated_at=board.now)
        board.begin_action("regenerate", board.round, who)
    body = board.model.regenerate(board, creature, creature.body, resting)
    if healed := bool(body != creature.body):
        settle(board, who, body)
    return healed


def sum_up_regeneration(board: Board, first: int) -> None:
    """Merge each creature's regeneration events, from index `first` on, into one."""
    kept: list[Event] = []
    positions: dict[tuple[int, ...], int] = {}
    for event in board.events[first:]:
        if (event.kind, event.outcome) != ("healing", "regenerated"):
            kept.append(event)
        elif event.who not in positions:
            positions[event.who] = len(kept)
            kept.append(event)
        else:
            earlier = kept[positions[event.who]]
            facts = earlier.facts._replace(amount=earlier.facts.amount + event.facts.amount)
            if facts.place != event.facts.place:
                facts = facts._replace(place="", name="")
            kept[positions[event.who]] = earlier._replace(facts=facts)
    for at in positions.values():
        kept[at] = worded(kept[at], board.messages)
    board.events[first:] = kept
