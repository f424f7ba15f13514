"""The main menu, and its own small dialogs: names, the damage model and keyboard shortcuts."""

from typing import get_args

from rip_core.campaign.commands import RenameCampaign
from rip_core.damage import MODELS
from rip_core.fight.commands import Rename, SetModel
from rip_web.app.navigation import prefer, set_theme
from rip_web.app.registry import View, actions, dialog, dialogs, do, screens
from rip_web.app.routes import Do
from rip_web.app.session import Session, Theme
from rip_web.forms.dialogs import Button, choice_dialog, form_dialog

MenuItem = tuple[str, str, Do]  # an icon, a label and an action
KEYS = {
    ("1–6",): "The die that was rolled",
    ("Enter",): "Roll it all, or Next turn",
    ("Escape",): "Cancel, close or go back",
    ("↑", "↓"): "Move through the turn order",
    ("Ctrl+Z",): "Undo",
    ("Ctrl+Shift+Z",): "Redo",
    ("?",): "This list",
}


def _fight_items(session: Session) -> list[MenuItem]:
    start = "swords", "Start a fight", do(actions.start_fight)
    if session.between_scenes:
        return [start]
    usual = [
        ("arrow-up-down", "Change the order", do(dialogs.order)),
        ("map", "Zones", do(dialogs.zones)),
        ("pencil", "Rename", do(rename_dialog)),
    ]
    if scene := session.route.scene:
        return [
            *usual,
            ("copy", "Make a copy", do(actions.copy_scene, scene)),
            ("trash-2", "Delete", do(actions.delete_scene, scene)),
        ]
    usual.append(("chart-no-axes-column", "Forecast", do(screens.forecast)))
    if not session.encounter.name_shown:
        show = Rename(session.encounter.name, shown=True)
        usual.append(("eye", "Show the players its name", do(show)))
    if not session.encounter.over:
        usual.append(("flag", "End the fight", do(actions.end_fight)))
    elif session.in_campaign and not session.campaign.in_fight:
        usual.append(start)
    return usual


def _game_groups(session: Session) -> dict[str, list[MenuItem]]:
    """The items for the whole campaign or one-off encounter, under their heading."""
    if session.route.scene:
        return {}
    rules = [
        ("sliders-horizontal", "House rules", do(screens.house)),
        ("book-open", "Rules", do(screens.rules)),
    ]
    if not session.in_campaign:
        grow = "users", "Make it a campaign", do(actions.make_campaign, session.game.id)
        return {"This encounter": [grow, *rules]}
    own = [
        ("users", "Heroes", do(dialogs.roster)),
        ("scroll-text", "Journal", do(screens.journal)),
        ("pencil", "Rename campaign", do(rename_campaign_dialog)),
    ]
    return {"This campaign": [*own, *rules]}


@dialog
def menu_dialog(session: Session) -> View:
    here = "This scene" if session.in_campaign else "This fight"
    groups = {
        "Between scenes" if session.between_scenes else here: [
            ("user-plus", "Add creature", do(dialogs.add)),
            ("flame", "Harm", do(dialogs.harm)),
            ("sparkles", "Conditions", do(dialogs.conditions)),
            ("list-checks", "Several at once", do(dialogs.several)),
            ("dices", "Who rolls", do(dialogs.who_rolls)),
            *[("radio-tower", "Show words", do(dialogs.show_words))] * bool(session.live.state),
            *_fight_items(session),
        ],
        **_game_groups(session),
        "RIP Table": [
            ("scroll-text", "Campaigns and encounters", do(screens.start)),
            ("library", "Library", do(screens.library)),
            ("download", "Backup", do(screens.backup)),
            ("circle-help", "Keys", do(shortcuts_dialog)),
        ],
    }
    hidden, by_hand = session.prefers("hide_odds"), session.prefers("roll_everything")
    switches = [
        Button("Show odds", do(prefer, "hide_odds", on=not hidden), on=not hidden),
        Button(
            "I roll bleeds and tests too", do(prefer, "roll_everything", on=not by_hand), on=by_hand
        ),
    ]
    themes = [
        (name.title(), do(set_theme, name), name == session.theme) for name in get_args(Theme)
    ]
    context = {"groups": groups, "switches": switches, "themes": themes}
    return View("Menu", "screens/menu/menu.html", context, MODELS[session.encounter.model].name)


@dialog
def rename_dialog(session: Session) -> View:
    encounter, labels = session.encounter, {"name": "Name"}
    if not session.route.scene:  # a scene always starts with its name secret
        labels["shown"] = "The players see this name"
    return form_dialog(session, "Rename", Rename(encounter.name, encounter.name_shown), labels)


@dialog
def model_dialog(session: Session) -> View:
    buttons = [
        Button(model.name, do(SetModel(model=key)), model.summary)
        for key, model in MODELS.items()
        if key != session.encounter.model
    ]
    hint = f"Now: {MODELS[session.encounter.model].name}."
    warning = "Changing the model wipes every wound and death. Undo brings them back."
    return choice_dialog("Damage model", {"": buttons}, hint, warning)


@dialog
def rename_campaign_dialog(session: Session) -> View:
    record = RenameCampaign(session.campaign.name)
    return form_dialog(session, "Rename campaign", record, {"name": "Name"})


@dialog
def shortcuts_dialog(_session: Session) -> View:
    return View("Keys", "screens/menu/keys.html", {"shortcuts": KEYS})
