"""Puts a page together: the screen, any roll below it, and any dialog over them."""

from zlib import crc32

from markupsafe import Markup

from rip_core.rules import Refusal
from rip_web.app.registry import DIALOGS, SCREENS, TABS, View, call, do
from rip_web.app.routes import split
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.screens.fight.fight import ROLL_HERE

TAB_SCREENS = {
    "party": ("Party", "users"),
    "fight": ("Fight", "swords"),
    "log": ("Log", "scroll-text"),
    "time": ("Time", "hourglass"),
    "dice": ("Dice", "dices"),
}


def page(session: Session) -> tuple[str, str]:
    """The window's title and the page's HTML."""
    with session.forms.drawing():
        title, html = _page(session)
    # The theme is part of the page, so that it also holds for the one shown while Python starts.
    return title, f'<div id="theme" data-theme="{session.theme}">{html}</div>'


def _page(session: Session) -> tuple[str, str]:
    view = _screen(session)
    game = session.open_game
    if view.bare:
        return view.title, render(view.template, view.context)
    dialog = _dialog(session)
    tab = TABS[session.route.screen] if game else ""
    preparing = bool(session.route.fight)
    if preparing and session.route.screen != "prepared":
        view, tab = view._replace(back=do(SCREENS["prepared"])), tab and "party"
    roll = Markup()
    if dialog and split(session.route.dialog)[0] == "roll":
        if dialog.context["progress"]:  # many attacks take the whole of a phone's screen
            view, dialog = dialog, None
        else:
            roll, dialog = _draw(dialog), None
    if view.context.get("roll") is ROLL_HERE:
        view, roll = view._replace(context=view.context | {"roll": roll}), Markup()
    context = {
        "route": session.route,
        "view": view,
        # These name elements, so that a new subject gets new ones, scrolled to the top.
        "topic": crc32(session.route.topic.encode()),
        "dialog_name": split(session.route.dialog)[0],
        "step": f"{session.route.screen} {game.id} {game.log_length}" if game else "",
        "main": _draw(view),
        "roll": roll,
        "panes": session.panes,
        "unsaved": session.repository.store.unsaved,
        "cut_off": session.live.cut_off,
        "dialog": dialog,
        "dialog_body": _draw(dialog) if dialog else "",
        "tabs": [(*look, do(SCREENS[name])) for name, look in TAB_SCREENS.items()] if tab else (),
        "tab": TAB_SCREENS[tab][0] if tab else "",
        "game": game,
        "preparing": preparing,
        "home": "party" if session.between_fights else "fight",
        "notice": session.notice,
        "dialog_form": session.dialog_form_name,
        "trouble": session.repository.store.trouble,
        "update_ready": session.update_ready,
    }
    title = view.title if view.title == "RIP Table" else f"{view.title} · RIP Table"
    return title, render("ui/page.html", context)


def last_resort(session: Session) -> str:
    return render("ui/fault.html", {"notice": session.notice})


def _draw(view: View) -> Markup:
    return render(view.template, view.context)


def _screen(session: Session) -> View:
    try:
        return call(SCREENS[session.route.screen], session, {"topic": session.route.topic})
    except Refusal:
        # Its subject has gone, as when Undo takes back a creature.
        session.go("prepared" if session.route.fight else "fight" if session.open_game else "start")
        return call(SCREENS[session.route.screen], session, {"topic": session.route.topic})


def _dialog(session: Session) -> View | None:
    name, params = split(session.route.dialog)
    try:
        if name in DIALOGS:
            return call(DIALOGS[name], session, params)
    except Refusal:
        pass  # likewise
    session.show("")
    return None
