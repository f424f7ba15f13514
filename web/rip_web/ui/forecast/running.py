"""What every forecast needs: the GM's tactics, and a way to run fights without delaying a tap."""

from collections.abc import Callable
from time import perf_counter

from rip_core.analysis import Tactics
from rip_core.rules import Refusal
from rip_core.rules.records import read
from rip_web.app.session import Session

SLICE_SECONDS = 0.015
REDRAW_SECONDS = 0.4
ATTACKS_PER_BATCH = 25  # reading the clock costs as much as an attack, so it is read once a batch


def fight_for_a_slice(advance: Callable[[int], None], wanted: Callable[[], bool]) -> None:
    """Simulate attacks for one time slice, or until `wanted` returns false."""
    end = perf_counter() + SLICE_SECONDS
    while wanted() and perf_counter() < end:
        advance(ATTACKS_PER_BATCH)


def tactics(session: Session) -> Tactics:
    """The tactics that the GM has saved, or else the defaults."""
    try:
        return read(session.repository.setting("tactics", {}), Tactics)
    except Refusal:
        return Tactics()
