"""The Fight tab of a campaign when no fight is in progress."""

from rip_core.rules.wording import moment
from rip_web.app.registry import View
from rip_web.app.session import Session
from rip_web.ui.campaign import companions, fights
from rip_web.ui.creatures.glances import glances
from rip_web.ui.log import log
from rip_web.ui.picking import picking


def between_fights(session: Session) -> View:
    seen = glances(session)
    able = picking.join_ids(hero.id for hero in session.campaign.party if seen[hero.id].status.able)
    context = log.last_news(session) | {
        "fights": fights.listed(session, fights.FEW),
        "able": able,
        "companions": companions.listed(session),
        "between_fights": True,
    }
    when = moment(session.encounter.now)
    return View("Between fights", "screens/fight/between.html", context, when)
