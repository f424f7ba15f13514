"""The Party tab, which is also a campaign's home screen."""

from rip_core.campaign import Campaign
from rip_core.fight.health.death import next_sunrise
from rip_core.rules.wording import brief_span, moment
from rip_web.app.registry import View, screen
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.screens.party import ending, heroes, patients
from rip_web.ui.aid import job_key
from rip_web.ui.campaign import companions, fights, news
from rip_web.ui.conditions import counters


def _last_time(campaign: Campaign) -> str:
    last = next(reversed(campaign.ended_fights), None)
    return f"Last time: {last.notes or last.name}" if last else "Each fight and rest is noted here"


@screen("party")
def party_screen(session: Session, topic: int = 0) -> View:
    encounter = session.encounter
    campaign = session.campaign if session.in_campaign else None
    in_aftermath = encounter.over and not session.between_fights
    context = {
        "encounter": encounter,
        "game": session.game.id,
        "campaign": campaign,
        "last_time": campaign and _last_time(campaign),
        "fights": campaign and fights.listed(session, fights.FEW),
        "heroes": heroes.draw(session),
        "counters": counters.draw(encounter),
        "stock": VIEWS[encounter.model].stock(encounter),
        "in_aftermath": in_aftermath,
        "foes": ending.tally(session) if in_aftermath else "",
        "allies": in_aftermath and ending.allies(session),
        "companions": campaign and companions.listed(session),
        "between_fights": session.between_fights,
        "plan": patients.plan(session) if encounter.over else None,
        "job_key": job_key,
    }
    context |= patients.listed(session, topic) | news.last_result(session)
    sunrise = brief_span(next_sunrise(encounter.now, encounter.rules) - encounter.now)
    when = f"{moment(encounter.now)} · sunrise in {sunrise}"
    if in_aftermath:
        when = f"Fight over · {moment(encounter.now)}"
    title = campaign.name if campaign else "The party"
    return View(title, "screens/party/party.html", context, when)
