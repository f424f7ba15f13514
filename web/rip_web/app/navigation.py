"""Moving between screens and dialogs, and keeping the browser's history in step."""

from urllib.parse import urlencode
from zlib import crc32

from rip_core.work import Work
from rip_web.app.registry import ACTIONS, SCREENS, TABS, action, do
from rip_web.app.routes import Route
from rip_web.app.session import Notice, Session, Theme
from rip_web.app.table_session import Preference
from rip_web.rolls import play
from rip_web.storage import Unreadable
from rip_web.storage.pending import write_roll

# These belong to one window, so a later visit must not reopen them.
NOT_REOPENED = ("tv", "link", "file")
CUT_SHORT = "A restore did not finish. Open the file again for the rest: nothing is added twice."


def arriving(session: Session) -> Work[None]:
    """Make the route one that can be shown, opening the encounter that it names."""
    route = session.route
    if session.prefers("locked") and not route.for_players:
        route = Route("players", session.repository.setting("locked on", _last_route(session).game))
    if route.screen == "tv":
        route = route._replace(game=session.repository.setting("playing", route.game))
    if route.screen == "aftermath":  # its name in addresses that edition 1 stored
        route = route._replace(screen="party")
    if route.screen not in SCREENS:
        route = Route()
    if session.open_game and session.open_game.id != route.game:
        session.open_game = None
    if route.game and not session.open_game:
        try:
            session.open_game = yield from session.repository.opening(route.game)
        except Unreadable as unreadable:
            if route.screen == "tv":  # any other screen would show the room the GM's games
                session.route = route
                return
            route = Route("damaged", topic=route.game)
            if not (unreadable.raw or unreadable.has_last_good):
                session.notice, route = Notice(unreadable.reason, alert=True), Route()
    game = session.open_game
    if game is None and (TABS[route.screen] or route.for_players):
        session.repository.set_setting("locked", False)
        route = Route("dice" if route.screen == "dice" else "start", topic=route.topic)
    scenes = session.campaign.fights if session.in_campaign else ()
    if route.scene and all(scene.id != route.scene for scene in scenes):
        route = Route("party", route.game) if game else Route()
    session.route = route


def keep_tv_on(session: Session, old_id: str, new_id: str) -> None:
    """Keep the second window on its game when that game gets a new id."""
    if session.repository.setting("playing", "") == old_id:
        session.repository.set_setting("playing", new_id)


def _hold_on_players_view(session: Session) -> None:
    """Hold every tab on the players' view, until the GM lifts that in any of them."""
    session.repository.set_setting("locked on", session.route.game)
    session.repository.set_setting("locked", True)


def hold_back_untried_roll(session: Session) -> None:
    """Keep a stored roll closed unless it was drawn last time, since running it may hang."""
    if pending := _shown_roll(session):
        if session.repository.setting("drawn roll", 0) != pending:
            session.show("")
        session.repository.set_setting("drawn roll", 0)


def note_drawn_roll(session: Session) -> None:
    """Record that the open roll was drawn without hanging."""
    if pending := _shown_roll(session):
        inputs = session.open_game, pending  # so that it is stored only when it changes
        session.cache.get(
            "drawn roll", inputs, lambda: session.repository.set_setting("drawn roll", pending)
        )


def _shown_roll(session: Session) -> int:
    """A checksum of the roll in the dock, or 0 if none is shown."""
    game = session.open_game
    if game and game.pending and session.route.dialog_name == "roll":
        return crc32(write_roll(game.pending).encode())
    return 0


def history_change(before: Route | None, after: Route) -> str:
    """How the browser's history should change: "push", "replace" or "close".

    A dialog takes one history entry, whatever it leads to, so Back always closes it.
    """
    if before is None or before == after or before.screen == "players":
        return "replace"
    if not before.dialog:
        return "push"
    return "close" if after == before.bare else "replace"


def _last_route(session: Session) -> Route:
    return Route.parse(str(session.repository.setting("route", "")))


def _first_route(session: Session) -> Route:
    """Where the last visit ended, except that a campaign opens on its own screen."""
    last = _last_route(session)
    campaigns = (summary.id for summary in session.repository.listing() if summary.campaign)
    if last.screen != "players" and last.game in campaigns:
        return Route("party", last.game)
    return last


def remember_route(session: Session) -> bool:
    """Store where the next visit should open. Returns whether it may show this page at once."""
    route = session.route
    if route.screen in NOT_REOPENED:
        return False
    # Only on a change, or two tabs would keep overwriting each other.
    session.cache.get(
        "route", route, lambda: session.repository.set_setting("route", route.fragment)
    )
    return not route.scene  # an early tap on a draft's page would reach the table


@action
def begin(session: Session, at: str = "") -> None:
    """A visit's first message, with the address's fragment."""
    session.route = Route.parse(at) if at else _first_route(session)
    if session.route.screen == "tv" and session.route.game:
        session.repository.set_setting("playing", session.route.game)
    if session.route.screen == "players":
        _hold_on_players_view(session)
    if session.route.screen in ("fight", "party") and session.repository.backup_overdue():
        session.notice = Notice(
            "Your backup is overdue.", label="Back up now", do=do(ACTIONS["back-up"])
        )
    if session.repository.was_cut_short():
        session.notice = Notice(CUT_SHORT, True, "Go to Backup", do(SCREENS["backup"]))


@action
def visit(session: Session, at: str = "") -> None:
    """Back, Forward, or a link opened in this tab."""

    def arrive() -> None:
        # However the players' view was reached, only the GM's gesture leaves it.
        if session.route.screen != "players":
            session.route = Route.parse(at)
        if session.route.screen == "players":
            _hold_on_players_view(session)

    play.set_aside(session, arrive)


@action
def lock(session: Session) -> None:
    """Show the players' view, so that the phone can be passed round."""
    session.go("players")
    _hold_on_players_view(session)


@action
def unlock(session: Session) -> None:
    session.repository.set_setting("locked", False)
    session.go("fight")


@action
def refresh(session: Session, *, update: bool = False) -> None:
    """Redraw after a change in another tab, in the window's size, or on the site."""
    session.update_ready |= update


@action
def cancel_work(_session: Session) -> None:
    """Does nothing itself: `App` drops any long work before it runs an action."""


@action
def before_update(session: Session) -> None:
    """Retry any failed save before an update reloads the page, and warn if it fails again."""
    session.repository.store.retry()
    if session.repository.store.unsaved:
        text = "Not updated: that would lose the play that is not saved. Update once it is."
        session.notice = Notice(text, True, "Back up", do(ACTIONS["back-up"]))


@action
def go(session: Session, to: str, topic: str = "", dialog: str = "") -> None:
    play.set_aside(session, lambda: session.go(to, topic, dialog))


@action
def show(session: Session, dialog: str, **arguments: str) -> None:
    whole = f"{dialog}?{urlencode(arguments)}" if arguments else dialog
    if dialog == "roll":
        session.show(whole)
    else:
        play.set_aside(session, lambda: session.show(whole))


@action
def close(session: Session, form: str = "") -> None:
    session.forms.forget(form)
    session.show("")


@action
def prefer(session: Session, name: Preference, *, on: bool = False) -> None:
    session.repository.set_setting(name, on)


@action
def set_theme(session: Session, name: Theme) -> None:
    session.repository.set_setting("theme", name)
