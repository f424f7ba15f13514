"""Which casting a player's counter is for, so that it counts once and against no later spell."""

from itertools import islice

from rip_core.fight.commands import Counterspell
from rip_web.app.table_session import TableSession

_BEGINS_A_SPELL = (("work", "started"), ("spell", "ready"), ("spell", "cast"))


def casting_to_counter(session: TableSession, who: int, caster: int) -> int | None:
    """The number of the log entry in which the caster began its spell, or 0 if the log lacks it.

    None if the hero `who` has tried to counter it since, and failed.
    """
    game = session.game
    for back, entry in enumerate(game.search(who=caster)):
        for event in reversed(entry or ()):
            if event.outcome == "not countered" and event.who == (who, caster):
                return None
            if (event.kind, event.outcome) in _BEGINS_A_SPELL and event.who[:1] == (caster,):
                return game.log_length - back
    return 0


def has_tried(session: TableSession, counter: Counterspell, casting: int) -> bool:
    """Whether this counter has been rolled since the log entry numbered `casting`."""
    game = session.game
    since = islice(game.search(who=counter.caster), max(0, game.log_length - casting))
    return any(
        event.outcome in ("countered", "not countered") and event.who[0] == counter.who
        for entry in since
        for event in entry or ()
    )
