"""Listing, making and starting prepared fights. The usual creature screens edit the open one."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign.commands import (
    AddFight,
    NewFight,
    RemoveFight,
    SetFightNotes,
    StartFight,
)
from rip_core.fight import Creature
from rip_core.rules.names import marked
from rip_core.rules.terms import Name
from rip_web.app.regions import Region, cached_region
from rip_web.app.registry import View, action, actions, dialog, do, screen, screens
from rip_web.app.routes import Route
from rip_web.app.session import Session
from rip_web.forms.dialogs import form_dialog, run_form
from rip_web.rolls import play
from rip_web.ui.campaign import fights
from rip_web.ui.campaign.companions import companions
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.conditions.wording import circumstances
from rip_web.ui.creatures.glances import glances, looks_of
from rip_web.ui.zones.table import prepared_strip


class FightName(NamedTuple):
    name: Name = "New fight"


def _places(session: Session, away: set[int]) -> Markup:
    """The HTML of the open prepared fight's turn order. `away` are those who sit it out."""
    seen, looks, zones = glances(session), looks_of(session), session.encounter.zones
    fight, heroes = session.route.fight, {hero.id for hero in session.campaign.party}

    def place(creature: Creature) -> Region:
        who, ally = creature.id, ["Ally"] * (creature.sheet.side == "party")
        where = [zones[creature.zone].name] if zones else []
        note = " · ".join(
            (*ally, *where, *seen[who].labels, *(held.name for held in creature.conditions))
        )
        about = {"look": looks[who], "note": note, "hero": who in heroes, "out": who in away}
        return cached_region("", "screens/campaign/place.html", c=creature, fight=fight, **about)

    return Markup().join(map(place, session.encounter.creatures))


@screen("party")
def fights_screen(session: Session, topic: int = 0) -> View:
    campaign = session.campaign
    context = {"fights": fights.listed(session, fights.PAGE, topic)}
    return View("Prepared fights", "screens/campaign/all-fights.html", context, campaign.name)


@screen("party")
def prepared_screen(session: Session) -> View:
    campaign, draft = session.campaign, session.encounter
    fight = campaign.scene(session.route.fight)
    away = campaign.absent_from(fight)
    context = {
        "fight": fight,
        "estimate": estimates(session, [fight])[0],
        "places": session.cache.get(
            "places", (fight.id, draft, away), lambda: _places(session, away)
        ),
        "joining": [c.name for c in companions(session) if not (c.id in away or c.death)],
        "zones": prepared_strip(session),
        "around": circumstances(draft),
        "played": fights.times_played(session)[fight.id],
        "being_fought": "" if campaign.table.over else campaign.table.name,
    }
    back = do(screens.party)
    return View(fight.name, "screens/campaign/prepared.html", context, campaign.name, back=back)


@action
def open_fight(session: Session, fight: str) -> None:
    def enter() -> None:
        session.route = Route("prepared", session.game.id, fight=session.campaign.scene(fight).id)

    play.set_aside(session, enter)


@action
def start_fight(session: Session, fight: str) -> None:
    if not fights.is_on(session, fight):
        play.start(session, StartFight(fight))
    session.go("fight")


@action
def start_unprepared(session: Session) -> None:
    if session.campaign.table.over:
        play.start(session, StartFight())
    session.go("fight")


@dialog
def new_fight_dialog(session: Session) -> View:
    labels = {"name": "Name"}
    return form_dialog(
        session, "New fight", FightName(), labels, verb="Create", sends=do(new_fight)
    )


@action
def new_fight(session: Session) -> None:
    fight = session.repository.store.new_id()
    run_form(session, NewFight(fight, session.forms.submitted.read().name))
    open_fight(session, fight)


@dialog
def fight_notes_dialog(session: Session) -> View:
    fight = session.campaign.scene(session.route.fight)
    return form_dialog(session, "Notes", SetFightNotes(fight.id, fight.notes), {"notes": "Notes"})


@action
def copy_fight(session: Session, fight: str) -> None:
    original = session.campaign.scene(fight)
    foes = original.foes._replace(name=marked(original.name, "copy"))
    copy = original._replace(id=session.repository.store.new_id(), foes=foes)
    play.start(session, AddFight(copy))
    open_fight(session, copy.id)


@action
def delete_fight(session: Session, fight: str) -> None:
    name = session.campaign.scene(fight).name
    session.go("party")
    play.start(session, RemoveFight(fight))
    session.say(f"Deleted “{name}”.", "Bring it back", do(actions.undo))
