"""After a fight: the patients by who dies soonest, and the sensible thing to do for them."""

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

PATIENTS_SHOWN = 20


def _needs_watching(creature: Creature, status: Status, now: int) -> bool:
    if creature.death:
        return creature.death.soul == "here" or status.recoverable_until >= now
    return status.hurt


def patients(session: Session, page: int) -> Context:
    """The party and those who travel with it. The foes have one line of their own."""
    encounter, seen = session.encounter, glances(session)
    foes = {foe.id for foe in leaving(session)}
    listed = [
        c
        for c in encounter.creatures
        if c.id not in foes and _needs_watching(c, seen[c.id].status, encounter.now)
    ]
    perils = {creature.id: peril(encounter, creature) for creature in listed}
    listed.sort(key=lambda c: (c.sheet.side != "party", urgency(perils[c.id])))
    last = max(0, len(listed) - 1) // PATIENTS_SHOWN
    page = min(max(0, page), last)
    shown = [
        (c, seen[c.id].status, perils[c.id], entries(session, c))
        for c in listed[page * PATIENTS_SHOWN :][:PATIENTS_SHOWN]
    ]
    return {"looks": looks(encounter.creatures), "patients": shown, "page": page, "last": last}


def plan(session: Session) -> CarePlan:
    others = tuple(companion.id for companion in companions(session))
    given = session.encounter, usual_method(session), others, allies(session)
    return session.cache.get("care plan", given, lambda: care_plan(*given))


@action
def look_after(session: Session) -> None:
    if (command := plan(session).command) is None:
        raise Refusal("There is nothing more to do for the party now.")
    play.start(session, command)
