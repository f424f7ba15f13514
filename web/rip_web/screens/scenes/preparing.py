"""Opening, making and deleting scenes. The usual creature screens edit the open one's people."""

from typing import NamedTuple

from rip_core.campaign import status_of
from rip_core.campaign.commands import AddFight, NewFight, RemoveFight
from rip_core.rules.names import marked
from rip_core.rules.terms import Name
from rip_core.rules.wording import hour_of_day, rounded_span, sentence
from rip_web.app.registry import View, action, actions, dialog, do, screen, screens
from rip_web.app.routes import Route
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button, form_dialog, run_form
from rip_web.rolls import play
from rip_web.screens.scenes import people, ready
from rip_web.ui.campaign import moving_on
from rip_web.ui.campaign.companions import companions
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.campaign.scenes import rows
from rip_web.ui.conditions.wording import circumstances
from rip_web.ui.long_lists import page_of
from rip_web.ui.zones.table import prepared_strip

PAGE = 25


class SceneName(NamedTuple):
    name: Name = "New scene"


@screen("party")
def scenes_screen(session: Session, topic: int = 0) -> View:
    campaign = session.campaign
    shown, page, last = page_of(campaign.scenes, topic, PAGE)
    context = {"rows": rows(session, shown), "page": page, "last": last}
    return View("Scenes", "screens/scenes/all.html", context, campaign.name, back=do(screens.party))


@screen("party")
def scene_screen(session: Session) -> View:
    campaign, draft = session.campaign, session.encounter
    scene = campaign.scene(session.route.scene)
    status, away = status_of(campaign, scene.id), campaign.absent_from(scene)
    heroes = {hero.id for hero in campaign.party}
    when = [] if scene.time_of_day is None else [f"at {hour_of_day(scene.time_of_day)}"]
    when += [f"takes {rounded_span(scene.takes)}"] * bool(scene.takes)
    is_graded = scene.has_foes and status in ("to play", "skipped")
    context = {
        "scene": scene,
        "status": status,
        "position": campaign.scenes.index(scene),
        "scenes": len(campaign.scenes),
        "when": sentence(" · ".join(when)),
        "rolls": ready.listed(scene),
        "people": people.listed(session, [c for c in draft.creatures if c.id not in heroes]),
        "estimate": estimates(session, [scene])[0] if is_graded else None,
        "heroes": [(hero, hero.id in away) for hero in campaign.party if not hero.death],
        "joining": [c.name for c in companions(session) if not (c.id in away or c.death)],
        "zones": prepared_strip(session),
        "around": circumstances(draft),
        "played": campaign.times_played(scene.id),
        "offer": moving_on.offer(session, scene),
        "on_table": campaign.table.name if campaign.in_scene else "",
        "is_fighting": not campaign.table.over,
    }
    subtitle, back = scene.adventure or campaign.name, do(screens.party)
    return View(scene.name, "screens/scenes/scene.html", context, subtitle, back=back)


@action
def open_scene(session: Session, scene: str) -> None:
    def enter() -> None:
        session.route = Route("scene", session.game.id, scene=session.campaign.scene(scene).id)

    play.set_aside(session, enter)


@dialog
def new_scene_dialog(session: Session) -> View:
    return form_dialog(
        session,
        "Add a scene",
        SceneName(),
        {"name": "Name"},
        verb="Create",
        sends=do(new_scene),
        buttons=[Button("Make one up at the table", do(actions.play_scene))],
    )


@action
def new_scene(session: Session) -> None:
    scene = session.repository.store.new_id()
    run_form(session, NewFight(scene, session.forms.submitted.read().name))
    open_scene(session, scene)


@action
def copy_scene(session: Session, scene: str) -> None:
    original = session.campaign.scene(scene)
    foes = original.foes._replace(name=marked(original.name, "copy"))
    copy = original._replace(id=session.repository.store.new_id(), foes=foes, preface=())
    play.start(session, AddFight(copy))
    open_scene(session, copy.id)


@action
def delete_scene(session: Session, scene: str) -> None:
    name = session.campaign.scene(scene).name
    session.go("party")
    play.start(session, RemoveFight(scene))
    session.say(f"Deleted “{name}”.", "Bring it back", do(actions.undo))
