"""Puts a page together from its regions: the bar, the screen, any roll or dialog, and the tabs."""

from contextlib import suppress
from zlib import crc32

from rip_core.rules import Refusal
from rip_web.app.regions import Region, cached_region, for_scripts, region, wrapped
from rip_web.app.registry import DIALOGS, SCREENS, TABS, View, call, do
from rip_web.app.routes import split
from rip_web.app.session import Session
from rip_web.screens.fight.fight import ROLL_HERE
from rip_web.screens.sharing.letting_in import first_request

TAB_SCREENS = (
    ("party", "Party", "users"),
    ("fight", "Fight", "swords"),
    ("log", "Log", "scroll-text"),
    ("time", "Time", "hourglass"),
    ("dice", "Dice", "dices"),
)
CAMPAIGN_TABS = (TAB_SCREENS[0], ("fight", "Scene", "swords"), *TAB_SCREENS[2:])
# These stay mounted while hidden, so no other screen or dialog may use an id that they do.
KEPT_SCREENS = ("party", "fight", "log")


def page(session: Session) -> tuple[str, Region]:
    """The window's title, and the page."""
    with session.forms.drawing():
        view = _screen(session)
        title, body = (view.title, _body(view)) if view.bare else _framed(session, view)
    return title, _root(session.theme, body)


def last_resort(session: Session) -> Region:
    """The page for when no screen can be drawn."""
    return _root("system", region("", "ui/fault.html", {"notice": session.notice}))


def _root(theme: str, body: Region) -> Region:
    """The theme is in the HTML, so that it also holds for the screen shown while Python starts."""
    return wrapped("theme", {"data-theme": theme}, body)


def _framed(session: Session, view: View) -> tuple[str, Region]:
    """The window's title, and one of the GM's screens with all that goes round it."""
    asked_for, dialog = session.route.dialog, _dialog(session)
    if asked_for and not dialog:  # the screen may have left room for it
        view = _screen(session)
    route, game = session.route, session.open_game
    tab = TABS[route.screen] if game else ""
    if route.scene and route.screen != "scene":
        view, tab = view._replace(back=do(SCREENS["scene"])), tab and "party"
    roll: Region | str = ""
    if dialog and route.dialog_name == "roll":
        if dialog.context["progress"]:  # many attacks take the whole of a phone's screen
            view = dialog
        else:
            roll = region("roll", dialog.template, dialog.context)
        dialog = None
    if view.context.get("roll") is ROLL_HERE:
        view, roll = view._replace(context=view.context | {"roll": roll}), ""
    tabs = CAMPAIGN_TABS if session.in_campaign else TAB_SCREENS
    body = cached_region(
        "",
        "ui/page.html",
        screen=route.screen,
        game_id=route.game,
        preparing=bool(route.scene),
        panes=session.panes,
        keeps_awake=bool(tab and game and not game.encounter.over),
        trouble=session.repository.store.trouble,
        notice=None if dialog else session.notice,
        request="" if dialog else first_request(session),
        update_ready=session.update_ready,
        bar="" if route.screen == "start" else _bar(session, view, has_tabs=bool(tab)),
        pane=_pane(session, view),
        roll=roll,
        tabs=tab and cached_region("tabs", "ui/tabs.html", tabs=tabs, current=tab),
        moment=_moment(session),
        dialog=dialog and _draw_dialog(session, dialog),
    )
    return view.title if view.title == "RIP Table" else f"{view.title} · RIP Table", body


def _moment(session: Session) -> Region:
    """Marks how far play has got. A tap made while Python starts counts only if this holds."""
    game = session.open_game
    moment = f"{session.route.screen} {game.id} {game.log_length}" if game else ""
    return for_scripts("moment", {"data-moment": moment})


def _draw_dialog(session: Session, dialog: View) -> Region:
    id_ = f"dialog-{session.route.dialog_name}"
    context = {"id": id_, "view": dialog, "body": _body(dialog), "notice": session.notice}
    context |= {"form": session.dialog_form_name, "request": first_request(session)}
    return region(id_, "ui/dialog.html", context)


def _bar(session: Session, view: View, *, has_tabs: bool) -> Region:
    game = session.open_game
    home = "start" if not game else "party" if session.between_scenes else "fight"
    return cached_region(
        "bar",
        "ui/bar.html",
        title=view.title,
        subtitle=view.subtitle,
        back=view.back,
        home="" if has_tabs else home,
        tools=view.tools,
        unsaved=session.repository.store.unsaved,
        cut_off=session.live.cut_off,
        in_game=has_tabs or bool(game and session.route.screen == "house"),
        can_undo=bool(game and (game.undo_label or game.pending)),
        can_redo=bool(game and game.redo_label),
        wide=session.panes > 1,
    )


def _pane(session: Session, view: View) -> Region:
    route = session.route
    # A new topic gets a new element, scrolled to the top.
    id_ = f"pane-{route.screen}-{crc32(route.topic.encode())}"
    keep = route.screen in KEPT_SCREENS and not route.topic and route.dialog_name != "roll"
    return wrapped(id_, {"class": "screen", "data-keep": "" if keep else None}, _body(view))


def _body(view: View) -> Region:
    return region("", view.template, view.context)


def _screen(session: Session) -> View:
    try:
        return call(SCREENS[session.route.screen], session, {"topic": session.route.topic})
    except Refusal:
        # Its subject has gone, as when Undo takes back a creature.
        session.go("scene" if session.route.scene else "fight" if session.open_game else "start")
        return call(SCREENS[session.route.screen], session, {"topic": session.route.topic})


def _dialog(session: Session) -> View | None:
    """The open dialog, which is closed if its subject has gone."""
    name, params = split(session.route.dialog)
    if name in DIALOGS:
        with suppress(Refusal):
            return call(DIALOGS[name], session, params)
    session.show("")
    return None
