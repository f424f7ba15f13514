"""The Heroes dialog: heroes join, retire and sit fights out, and companions are let go."""

from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.ui.campaign import companions
from rip_web.ui.looks import look_of, looks


@dialog
def roster_dialog(session: Session) -> View:
    campaign = session.campaign
    context = {
        "campaign": campaign,
        "looks": looks(campaign.table.creatures),
        "others": companions.listed(session),
        "retired": [(one.id, one.hero, look_of(one.hero.sheet)) for one in campaign.retired],
    }
    return View("Heroes", "screens/campaign/roster.html", context)


@action
def add_hero(session: Session) -> None:
    session.go("party", dialog="ready")
