"""The parts of the menu that differ between a one-off fight, a campaign and a prepared fight."""

from rip_core.fight.commands import Rename
from rip_web.app.registry import do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.screens.aftermath.ending import end_fight, keep_foes_dialog
from rip_web.screens.campaign import encounter, prepared
from rip_web.screens.campaign.journal import journal_screen
from rip_web.screens.campaign.roster import roster_dialog
from rip_web.screens.campaign.start import make_campaign
from rip_web.screens.fight.reordering import order_dialog
from rip_web.screens.forecast.forecast import forecast_screen
from rip_web.screens.rules.house import house_screen
from rip_web.screens.rules.reference import rules_screen

Entry = tuple[str, str, Do]  # an icon, a label and an action


def of_the_fight(session: Session) -> list[Entry]:
    if session.between_fights:
        return []
    usual = [
        ("arrow-up-down", "Change the order", do(order_dialog)),
        ("chart-no-axes-column", "Forecast", do(forecast_screen)),
        ("pencil", "Rename", do(encounter.rename_dialog)),
    ]
    if fight := session.route.fight:
        return [
            *usual,
            ("copy", "Make a copy", do(prepared.copy_fight, fight)),
            ("trash-2", "Delete", do(prepared.delete_fight, fight)),
        ]
    if not session.encounter.name_shown:
        show = Rename(session.encounter.name, shown=True)
        usual.append(("eye", "Show the players its name", do(show)))
    if not session.encounter.over:
        return [*usual, ("flag", "End the fight", do(end_fight))]
    return [
        *usual,
        *[("flag", "Prisoners and pursuers", do(keep_foes_dialog))] * session.in_campaign,
    ]


def of_the_whole(session: Session) -> dict[str, list[Entry]]:
    if session.route.fight:
        return {}
    rules = [
        ("shield-half", "Damage model", do(encounter.model_dialog)),
        ("sliders-horizontal", "House rules", do(house_screen)),
        ("book-open", "Rules", do(rules_screen)),
    ]
    if not session.in_campaign:
        grow = "users", "Make it a campaign", do(make_campaign, session.game.id)
        return {"This encounter": [grow, *rules]}
    own = [
        ("users", "Heroes", do(roster_dialog)),
        ("scroll-text", "Journal", do(journal_screen)),
        ("pencil", "Rename campaign", do(encounter.rename_campaign_dialog)),
    ]
    return {"This campaign": [*own, *rules]}
