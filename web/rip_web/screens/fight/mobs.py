"""Mobs on the fight screen: unfolding one, and its morale."""

from typing import NamedTuple

from rip_core.fight.commands import Morale
from rip_core.fight.mobs import HALF_OUT, Mob, mobs, morale_due
from rip_web import play
from rip_web.registry import action
from rip_web.screens.fight import order
from rip_web.session import Session

THE_FALLEN = 0  # in place of a member's id, for those who are out of the fight


class Wavering(NamedTuple):
    """A test of morale that is on offer."""

    name: str
    why: str
    who: int
    cause: int


def by_member(session: Session) -> dict[int, Mob]:
    creatures = session.encounter.creatures
    given = tuple([(c.id, c.sheet, c.mob, c.alone, c.sitting_out) for c in creatures])
    return session.recall(
        "mobs", given, lambda: {who: mob for mob in mobs(creatures) for who in mob.members}
    )


def unfolded(session: Session) -> frozenset[int]:
    """It is stored, since an open mob acts one at a time, and a reload must not change that."""
    match session.repository.setting("unfolded", None):
        case [session.game.id, list(ids)]:
            return frozenset(who for who in ids if isinstance(who, int))
    return frozenset()


def acting_as_one(session: Session) -> tuple[int, ...]:
    """The members of a folded mob whose turn it is, if more than one has yet to act."""
    encounter = session.encounter
    mob = by_member(session).get(encounter.acting)
    if not mob or unfolded(session).intersection(mob.members):
        return ()
    seen, coming = order.glances(session), {encounter.acting, *encounter.waiting}
    left = tuple(who for who in mob.members if who in coming and seen[who].status.able)
    return left if len(left) > 1 else ()


def wavering(session: Session) -> Wavering | None:
    encounter = session.encounter
    if not by_member(session):
        return None
    for mob, cause in session.recall("morale", (encounter,), lambda: morale_due(encounter)):
        why = (
            "Half are out" if cause == HALF_OUT else f"{encounter.creature(cause).name} has fallen"
        )
        return Wavering(mob.title, why, mob.members[0], cause)
    return None


@action
def unfold_rows(session: Session, who: int = THE_FALLEN, *, on: bool = False) -> None:
    """Show or hide the members of a creature's mob, or else those who are out of the fight."""
    mob, shown = by_member(session).get(who), unfolded(session)
    ids = mob.members if mob else (who,)
    shown = shown.union(ids) if on else shown.difference(ids)
    session.repository.set_setting("unfolded", [session.game.id, sorted(shown)])


@action
def take_morale(session: Session, who: int, cause: int = HALF_OUT, *, waive: bool = False) -> None:
    offer = wavering(session)
    if not offer or (offer.who, offer.cause) != (who, cause):
        return  # a second tap on a test that is already settled
    play.start(session, Morale(who, waive), rolling_all=not session.prefers("roll_everything"))
