"""The fight screen: the order, the last result, and the dock that moves play on."""

from markupsafe import Markup

from rip_core.fight.commands import Attack
from rip_core.rules.events import Event
from rip_core.rules.wording import moment
from rip_web.app.regions import Region, cached_region, region
from rip_web.app.registry import Context, View, action, actions, do, screen, screens
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.rolls import play
from rip_web.screens.fight import listing, mobs, zones
from rip_web.screens.fight.turn import next_to_act, turn_of
from rip_web.storage import Roll
from rip_web.ui.conditions.wording import circumstances
from rip_web.ui.creatures import card
from rip_web.ui.creatures.glances import glances, looks_of
from rip_web.ui.log import log
from rip_web.ui.rolling.progress import progress
from rip_web.ui.rolling.turn_actions import hold_and_next_turn

# A screen that has this as its "roll" is given the rolling dock to place, if a roll is open.
ROLL_HERE = object()


def _round_and_time(session: Session) -> str:
    encounter = session.encounter
    stage = "Fight over" if encounter.over else f"Round {encounter.round}"
    return f"{stage} · {moment(encounter.now)}"


def _happened(events: tuple[Event, ...], kind: str, outcome: str) -> bool:
    return any((event.kind, event.outcome) == (kind, outcome) for event in events)


def _was_parried(pending: Roll | None, events: tuple[Event, ...]) -> bool:
    """Whether to offer damage through the parry."""
    if not (pending and isinstance(pending.command, Attack)) or pending.command.through:
        return False
    return _happened(events, "attack", "parried")


def _this_turn(session: Session) -> object:
    return session.game.id, session.encounter.round, session.encounter.acting


def _picked(session: Session) -> int:
    """The creature that the GM has picked in this turn, or else the one under attack, or 0."""
    who, during = session.screen_state(play.DockState).picked
    if not (session.panes > 1 and during == _this_turn(session)):
        command = session.game.pending.command if session.game.pending else None
        who = command.target if isinstance(command, Attack) else 0
    return who if who in glances(session) else 0


def _desk(session: Session, picked: int) -> Context:
    """The panes of a tablet or laptop: the selected creature, and the latest results."""
    encounter = session.encounter
    shown = encounter.creature(picked or encounter.acting or encounter.creatures[0].id)
    odds = not session.prefers("hide_odds")
    summary = session.cache.get(
        "beside", (encounter, shown.id, odds, session.panes), lambda: card.summary(session, shown)
    )
    beside = region(
        f"beside-{shown.id}", "screens/fight/beside.html", {"id": shown.id, "summary": summary}
    )
    earlier = log.entries(session, log.RECENT, skip=1, name="recent")
    return {"beside": beside, "earlier": earlier, "odds": odds, "progress": progress(session)}


def _result(session: Session) -> Region | str:
    """The last result, or nothing."""
    events = session.game.last_events
    dock_says_it = len(events) == 1 and _happened(events, "encounter", "ended")
    if not events or (dock_says_it and session.panes == 1):
        return ""
    return cached_region("fight-result", "screens/fight/result.html", **log.last_result(session))


def _dock(session: Session) -> Region:
    """The dock that moves play on."""
    encounter, game, turn = session.encounter, session.game, turn_of(session)
    shortcuts = turn.shortcuts
    if _was_parried(game.last_command, game.last_events):
        shortcuts += (Button("A very strong blow: let some through", do(actions.get_through)),)
    morale_test = None if game.pending else mobs.morale_test(session)
    return cached_region(
        "dock",
        "screens/fight/dock.html",
        turn=turn,
        look=looks_of(session).get(turn.who),
        next_to_act=next_to_act(session) if turn.who else "",
        shortcuts=shortcuts,
        morale_test=morale_test,
        over=encounter.over,
        acting=bool(encounter.acting),
        **hold_and_next_turn(session),
    )


def _has_notes(session: Session) -> bool:
    scene = session.campaign.scene_in_play if session.in_campaign else None
    return bool(scene and (scene.passages or scene.tests or scene.traps))


@screen("fight")
def fight_screen(session: Session, topic: str = "") -> View:
    """The fight, or else a campaign's scene. Any topic asks for the order of an ended fight."""
    encounter = session.encounter
    if session.in_campaign and encounter.over and not (topic and session.campaign.in_fight):
        return screens.table(session)
    if not encounter.creatures:
        return View(encounter.name, "screens/fight/empty.html", {}, _round_and_time(session))
    picked, desk, in_bar = _picked(session), session.panes > 1, session.panes > 2
    has_notes = _has_notes(session)
    tools = cached_region(
        "tools",
        "screens/fight/tools.html",
        around=circumstances(encounter),
        desk=desk,
        has_notes=has_notes,
        has_zones=bool(encounter.zones),
        setting_up=not (encounter.begun or encounter.over or has_notes),  # Notes takes its room
    )
    rolling = session.route.dialog_name == "roll"
    context = {
        "desk": desk,
        "tools": "" if in_bar else tools,
        "zones": zones.strip(session) if encounter.zones else "",
        "rows": listing.draw(session, picked),
        "result": _result(session) if desk or not rolling else "",
        "roll": ROLL_HERE,
        "dock": "" if rolling else _dock(session),
        **(_desk(session, picked) if desk else {}),
    }
    view = View(encounter.name, "screens/fight/fight.html", context, _round_and_time(session))
    return view._replace(tools=Markup(tools)) if in_bar else view


@action
def pick(session: Session, who: int) -> None:
    """Show a creature beside the order until the turn moves on."""
    session.message.announcement = (
        f"{session.encounter.creature(who).name} is shown beside the order."
    )
    session.screen_state(play.DockState).picked = who, _this_turn(session)


@action
def undo(session: Session) -> None:
    game = session.game
    if game.pending and not (game.pending.resumed and game.undo_label):
        play.cancel(session)
        session.message.announcement = "The half-done roll is taken back."
    elif label := game.undo_label:
        play.rewind(session, f"Undone: {label}", back=True)


@action
def redo(session: Session) -> None:
    if label := session.game.redo_label:
        play.rewind(session, f"Redone: {label}", back=False)
