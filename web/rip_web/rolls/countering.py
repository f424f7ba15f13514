"""Which casting a counter is for, so that it is tried once and against no later spell."""

from typing import NamedTuple

from rip_web.app.table_session import TableSession

_BEGINS_A_SPELL = (("work", "started"), ("spell", "ready"), ("spell", "cast"))


class Casting(NamedTuple):
    entry: int  # the number of the log entry in which it began, or 0 if the log lacks it
    tried: bool  # the one who would counter it has had their try


def latest_casting(session: TableSession, caster: int, counterer: int) -> Casting:
    """Search the log for the caster's latest spell, and for this counterer's try at it."""
    game, tried = session.game, False
    for back, entry in enumerate(game.search(who=caster)):
        for event in reversed(entry or ()):
            if event.outcome in ("countered", "not countered"):
                tried |= event.who == (counterer, caster)
            elif (event.kind, event.outcome) in _BEGINS_A_SPELL and event.who[:1] == (caster,):
                return Casting(game.log_length - back, tried)
    return Casting(0, tried)
