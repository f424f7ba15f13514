"""The main menu, and the list of keyboard shortcuts."""

from typing import get_args

from rip_core.damage import MODELS
from rip_web.app.navigation import prefer, set_theme
from rip_web.app.registry import View, dialog, dialogs, do, screens
from rip_web.app.session import Session, Theme
from rip_web.forms.dialogs import Button
from rip_web.screens.menu import items

THEMES: tuple[Theme, ...] = get_args(Theme)
KEYS = {
    ("1–6",): "The die that was rolled",
    ("Enter",): "Roll it all, or Next turn",
    ("Escape",): "Cancel, close or go back",
    ("↑", "↓"): "Move through the turn order",
    ("Ctrl+Z",): "Undo",
    ("Ctrl+Shift+Z",): "Redo",
    ("?",): "This list",
}


@dialog
def menu_dialog(session: Session) -> View:
    groups = {
        "Between fights" if session.between_fights else "This fight": [
            ("user-plus", "Add creature", do(dialogs.add)),
            ("flame", "Harm", do(dialogs.harm)),
            ("sparkles", "Conditions", do(dialogs.conditions)),
            ("list-checks", "Several at once", do(dialogs.several)),
            ("dices", "Who rolls", do(dialogs.who_rolls)),
            *items.fight_items(session),
        ],
        **items.game_groups(session),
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
    themes = [(name.title(), do(set_theme, name), name == session.theme) for name in THEMES]
    context = {"groups": groups, "switches": switches, "themes": themes}
    return View("Menu", "screens/menu/menu.html", context, MODELS[session.encounter.model].name)


@dialog
def shortcuts_dialog(_session: Session) -> View:
    return View("Keys", "screens/menu/keys.html", {"shortcuts": KEYS})
