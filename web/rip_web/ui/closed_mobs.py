"""Which mobs the GM has opened. A closed mob is one row, and takes its turn as one."""

from rip_core.fight import Encounter
from rip_core.fight.commands import Postpone, Together
from rip_core.fight.commands.together import TurnAction
from rip_core.fight.mobs import Mob, acting_together, mobs
from rip_web.app.session import Session


def by_member(session: Session) -> dict[int, Mob]:
    """The mob of each creature that is in one."""
    creatures = session.encounter.creatures
    return session.cache.get(
        "mobs", (creatures,), lambda: {who: mob for mob in mobs(creatures) for who in mob.members}
    )


def unfolded(session: Session) -> frozenset[int]:
    """Members of the opened mobs. These are stored, so a reload never changes how a mob acts."""
    match session.repository.setting("unfolded", None):
        case [session.game.id, list(ids)]:
            return frozenset(who for who in ids if isinstance(who, int))
    return frozenset()


def closed_by_member(session: Session) -> dict[int, Mob]:
    """As `by_member`, without the mobs that are open."""
    mob_of = by_member(session)
    opened = {mob_of[who].members[0] for who in unfolded(session) if who in mob_of}
    return {who: mob for who, mob in mob_of.items() if mob.members[0] not in opened}


def acting_as_one(session: Session) -> tuple[int, ...]:
    """The members of a closed mob that take this turn together. Empty if one acts alone."""
    encounter = session.encounter
    mob = by_member(session).get(encounter.acting)
    if not mob or unfolded(session).intersection(mob.members):
        return ()
    members = session.cache.get(
        "acting together", (encounter,), lambda: acting_together(encounter, mob)
    )
    return members if len(members) > 1 and not _aim_one_by_one(encounter, members) else ()


def _aim_one_by_one(encounter: Encounter, members: tuple[int, ...]) -> bool:
    """Whether any has a spell under way that a volley would not release."""
    casters = (c for c in encounter.creatures if c.id in members and encounter.is_casting(c))
    spells = (encounter.rules.spell(c.work.name if c.work else c.spell) for c in casters)
    return any(spell and not spell.strikes for spell in spells)


def acting_name(session: Session) -> str:
    """Whose turn it is: "Orcs" for a closed mob, or else the acting creature's name."""
    encounter = session.encounter
    if acting_as_one(session):
        return by_member(session)[encounter.acting].title
    return encounter.creature(encounter.acting).name


def for_whoever_acts(session: Session, action: TurnAction) -> Together | TurnAction:
    """The action for the whole of a closed mob, or else for the acting creature."""
    members = acting_as_one(session)
    if members and isinstance(action, Postpone):
        # Members whose turn this round is past go with the rest to the later place.
        encounter, mob = session.encounter, by_member(session)[members[0]]
        due = {encounter.acting, *encounter.waiting}
        past = (one for one in encounter.creatures if one.id in mob.members and one.id not in due)
        members += tuple(one.id for one in past if not one.holding)
    return Together(members, action) if members else action
