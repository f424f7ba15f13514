"""The Heroes dialog: heroes join, retire and sit fights out, and companions are let go."""

from rip_core.campaign.commands import CampaignCommand, Rejoin, Retire, SitOut
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.rolls import play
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


def _change(session: Session, command: CampaignCommand) -> None:
    """Run a command, and stay in the roster if it is open."""
    dialog = session.route.dialog
    play.start(session, command)
    session.show(session.route.dialog or dialog)


@action
def add_hero(session: Session) -> None:
    session.go("party", dialog="add")


@action
def sit_out(session: Session, who: int, *, out: bool = False) -> None:
    _change(session, SitOut(who, out))


@action
def retire(session: Session, who: int) -> None:
    _change(session, Retire(who))


@action
def rejoin(session: Session, hero: str) -> None:
    _change(session, Rejoin(hero))
