"""The scene on the table, before any fight, and its notes during one."""

from rip_core.campaign import Scene
from rip_core.campaign.commands import StartFight
from rip_core.fight.commands import Show
from rip_core.rules import Refusal
from rip_core.rules.wording import moment
from rip_web.app.registry import Context, View, action, dialog, screen, screens
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.screens.scenes import people, ready
from rip_web.ui.campaign import companions, moving_on
from rip_web.ui.conditions.wording import circumstances
from rip_web.ui.log import log


def scene_in_play(session: Session) -> Scene:
    if scene := session.campaign.scene_in_play:
        return scene
    raise Refusal("That scene is no longer on the table.")


def _written(session: Session) -> Context:
    """What was written for the scene on the table. One that is made up has nothing."""
    scene = session.campaign.scene_in_play
    rolls = ready.listed(scene, session.campaign) if scene else []
    return {"scene": scene, "rolls": rolls, "shown": session.table.shown}


@screen("fight")
def table_screen(session: Session) -> View:
    """What the Scene tab shows while no fight is going on."""
    campaign, table = session.campaign, session.table
    if not table.over:
        raise Refusal("A fight is on.")
    if campaign.in_fight:
        return screens.ending(session)
    state, travelling = campaign.play, companions.listed(session)
    apart = {*(hero.id for hero in campaign.party), *(c.id for c, *_ in travelling)}
    foes = (c for c in table.creatures if c.sheet.side == "foes" and not c.death)
    around = circumstances(table)
    context = _written(session) | log.last_news(session)
    context |= {
        "in_scene": campaign.in_scene,
        "people": people.listed(session, [c for c in table.creatures if c.id not in apart]),
        "companions": travelling,
        "between_scenes": not campaign.in_scene,
        "treasure": [thing.counted for thing in table.treasure],
        "has_foes": any(
            foe.id not in (*state.prisoners, *(state.bystanders if state.entry.fight else ()))
            for foe in foes
        ),
        "offer": None if campaign.in_scene else moving_on.next_offer(session),
        "is_rolling": bool(session.game.pending),
    }
    when = " · ".join((moment(table.now), *(button.label for button, _ in around)))
    title = table.name if campaign.in_scene else "Between scenes"
    return View(title, "screens/scenes/table.html", context, when)


@dialog
def scene_notes_dialog(session: Session) -> View:
    scene = scene_in_play(session)
    return View("Notes", "screens/scenes/notes.html", _written(session), scene.name)


@action
def show_passage(session: Session, at: int = 0) -> None:
    """Show the players a text to read aloud. Any dialog stays open."""
    passages, opened = dict(enumerate(scene_in_play(session).passages)), session.route.dialog
    if at not in passages or passages[at].kind != "aloud":
        raise Refusal("That text is no longer in the scene.")
    play.start(session, Show(passages[at].text))
    session.long_work.afterwards(lambda: session.show(opened))


@action
def start_fight(session: Session) -> None:
    if session.table.over:
        play.start(session, StartFight())
    session.go("fight")
