"""The parts of the menu that differ between a one-off fight, a campaign and a prepared fight."""

from rip_core.fight.commands import Rename
from rip_web.app.registry import actions, dialogs, do, screens
from rip_web.app.routes import Do
from rip_web.app.session import Session

MenuItem = tuple[str, str, Do]  # an icon, a label and an action


def fight_items(session: Session) -> list[MenuItem]:
    if session.between_fights:
        return []
    usual = [
        ("arrow-up-down", "Change the order", do(dialogs.order)),
        ("chart-no-axes-column", "Forecast", do(screens.forecast)),
        ("pencil", "Rename", do(dialogs.rename)),
    ]
    if fight := session.route.fight:
        return [
            *usual,
            ("copy", "Make a copy", do(actions.copy_fight, fight)),
            ("trash-2", "Delete", do(actions.delete_fight, fight)),
        ]
    if not session.encounter.name_shown:
        show = Rename(session.encounter.name, shown=True)
        usual.append(("eye", "Show the players its name", do(show)))
    if not session.encounter.over:
        return [*usual, ("flag", "End the fight", do(actions.end_fight))]
    return [
        *usual,
        *[("flag", "Prisoners and pursuers", do(dialogs.keep_foes))] * session.in_campaign,
    ]


def game_groups(session: Session) -> dict[str, list[MenuItem]]:
    """The items for the whole campaign or one-off encounter, under their heading."""
    if session.route.fight:
        return {}
    rules = [
        ("shield-half", "Damage model", do(dialogs.model)),
        ("sliders-horizontal", "House rules", do(screens.house)),
        ("book-open", "Rules", do(screens.rules)),
    ]
    if not session.in_campaign:
        grow = "users", "Make it a campaign", do(actions.make_campaign, session.game.id)
        return {"This encounter": [grow, *rules]}
    own = [
        ("users", "Heroes", do(dialogs.roster)),
        ("scroll-text", "Journal", do(screens.journal)),
        ("pencil", "Rename campaign", do(dialogs.rename_campaign)),
    ]
    return {"This campaign": [*own, *rules]}
