"""From one scene to the next: who comes along, the journal's words, and any wait."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rip_core.campaign import Scene, drafted, left_behind, next_scene, wait_for
from rip_core.campaign.commands import EndScene, PlayScene
from rip_core.campaign.records import Ids
from rip_core.rules.terms import MAX_NOTES, Notes
from rip_core.rules.wording import hour_of_day, rounded_span
from rip_web.app.registry import action
from rip_web.app.session import Session
from rip_web.forms.form import Form
from rip_web.rolls import play
from rip_web.storage.pending import AnyCommand

Role = Literal["prisoners", "pursuers", "companions"]


class Kept(NamedTuple):
    """Those of a scene's people who do not stay behind."""

    prisoners: Ids = ()
    pursuers: Ids = ()
    companions: Ids = ()


class JournalWords(NamedTuple):
    words: Notes


@dataclass
class Waiting:
    declined: set[str] = field(default_factory=set)  # scenes that are to be played at once


class Offer(NamedTuple):
    """A scene that can be played now, and the switch that waits for its hour."""

    id: str
    name: str
    wait: str  # the switch's label, or "" if there is nothing to wait for
    waits: bool
    hour: str  # that the wait would last until, if any


def offer(session: Session, scene: Scene) -> Offer:
    label = hour = ""
    if seconds := wait_for(session.campaign, scene):
        hour = "" if scene.time_of_day is None else hour_of_day(scene.time_of_day)
        label = f"First let {rounded_span(seconds)} pass{hour and f', until {hour}'}"
    waits = scene.id not in session.screen_state(Waiting).declined
    return Offer(scene.id, scene.name, label, waits, hour)


def next_offer(session: Session) -> Offer | None:
    scene = next_scene(session.campaign)
    return offer(session, scene) if scene else None


def kept_form(session: Session) -> Form[Kept]:
    """Who is to come along from the scene on the table. As a form, it outlasts a reload."""
    return session.forms.open(f"kept {session.campaign.play.entry.id}", Kept())


def words_form(session: Session) -> Form[JournalWords]:
    """The journal's words for the scene on the table. They follow play until the GM types."""
    campaign = session.campaign
    name = f"journal {campaign.play.entry.id}"
    form = session.forms.by_name.get(name)
    if form and form.changes():
        return session.forms.open(name, form.initial)
    words = campaign.play.entry.words or drafted(campaign)[:MAX_NOTES]
    return session.forms.open(name, JournalWords(words))


def leaving_for(session: Session, scene: str = "") -> EndScene:
    """The command that ends the scene on the table as the GM has chosen, and plays any other."""
    campaign, waits = session.campaign, scene not in session.screen_state(Waiting).declined
    alive = {creature.id for creature in left_behind(campaign) if not creature.death}
    prisoners, pursuers, companions = (
        tuple(who for who in chosen if who in alive) for chosen in kept_form(session).read()
    )
    form = words_form(session)
    words = form.read().words if form.changes() else None
    return EndScene(prisoners, pursuers, companions, words, then=scene, wait=waits)


def run_and_go(session: Session, command: AnyCommand, screen: str, dialog: str = "") -> None:
    """Run a command and, unless it is refused, go to a screen. A roll that it needs comes along."""
    play.start(session, command)

    def go() -> None:
        session.go(screen, dialog="roll" if session.route.dialog == "roll" else dialog)

    session.long_work.afterwards(go)


@action
def play_scene(session: Session, scene: str = "") -> None:
    """Put a scene on the table or, with none, one that is made up on the spot."""
    campaign = session.campaign
    if scene and campaign.play.entry.fight == scene:
        session.go("fight")
    elif scene and campaign.in_scene and campaign.table.over:
        run_and_go(session, leaving_for(session, scene), "fight")
    else:
        waits = bool(scene) and scene not in session.screen_state(Waiting).declined
        run_and_go(session, PlayScene(scene, wait=waits), "fight")


@action
def switch_waiting(session: Session, scene: str) -> None:
    session.screen_state(Waiting).declined ^= {scene}
