"""The list of patients, and "Look after the party", which gives them the usual care."""

from rip_core.campaign import CarePlan, care_plan
from rip_core.damage.model import Status
from rip_core.fight import Creature
from rip_core.fight.turns.lookahead import peril, urgency
from rip_core.rules import Refusal
from rip_web.app.registry import Context, action
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.screens.party.care import usual_method
from rip_web.screens.party.ending import allies
from rip_web.ui.campaign.companions import companions, leaving
from rip_web.ui.creatures.card import entries
from rip_web.ui.creatures.glances import glances
from rip_web.ui.looks import looks
from rip_web.ui.paging import page_of

PATIENTS_SHOWN = 20


def _needs_watching(creature: Creature, status: Status, now: int) -> bool:
    if creature.death:
        return creature.death.soul == "here" or status.recoverable_until >= now
    return status.hurt


def listed(session: Session, page: int) -> Context:
    """One page of the hurt heroes and companions: heroes first, then by who dies soonest."""
    encounter, seen = session.encounter, glances(session)
    foes = {foe.id for foe in leaving(session)}
    hurt = [
        c
        for c in encounter.creatures
        if c.id not in foes and _needs_watching(c, seen[c.id].status, encounter.now)
    ]
    perils = {creature.id: peril(encounter, creature) for creature in hurt}
    hurt.sort(key=lambda c: (c.sheet.side != "party", urgency(perils[c.id])))
    on_page, page, last = page_of(hurt, page, PATIENTS_SHOWN)
    shown = [(c, seen[c.id].status, perils[c.id], entries(session, c)) for c in on_page]
    return {"looks": looks(encounter.creatures), "patients": shown, "page": page, "last": last}


def plan(session: Session) -> CarePlan:
    """What "Look after the party" would do now."""
    others = tuple(companion.id for companion in companions(session))
    given = session.encounter, usual_method(session), others, allies(session)
    return session.cache.get("care plan", given, lambda: care_plan(*given))


@action
def look_after(session: Session) -> None:
    if (command := plan(session).command) is None:
        raise Refusal("There is nothing more to do for the party now.")
    play.start(session, command)
