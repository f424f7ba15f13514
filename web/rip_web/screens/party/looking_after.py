"""“Look after the party”: all the first aid and nursing that is due, in one tap."""

from rip_core.campaign import CarePlan, care_plan
from rip_core.rules import Refusal
from rip_web.app.registry import Context, action
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.screens.party.care import usual_method
from rip_web.ui.campaign.companions import companions
from rip_web.ui.creatures.card import job_key
from rip_web.ui.spells import listing


def _plan(session: Session, *, magic: bool = False) -> CarePlan:
    others = tuple(companion.id for companion in companions(session))
    allies = session.campaign.play.allies if session.in_campaign else ()
    given = session.encounter, usual_method(session), others, allies
    return session.cache.get(f"care plan {magic}", given, lambda: care_plan(*given, magic=magic))


def context(session: Session) -> Context:
    """What `plan.html` needs, and whether it has anything to say."""
    if not session.encounter.over:
        return {"needs_care": False}
    plan, has_casters = _plan(session), listing.party_casters(session.encounter)
    castings = _plan(session, magic=True).castings if has_casters else ()
    needs_care = bool(plan.command or plan.dangers or castings)
    return {"plan": plan, "castings": castings, "job_key": job_key, "needs_care": needs_care}


@action
def look_after(session: Session, *, magic: bool = False) -> None:
    if (command := _plan(session, magic=magic).command) is None:
        raise Refusal("There is nothing more to do for the party now.")
    play.start(session, command)
