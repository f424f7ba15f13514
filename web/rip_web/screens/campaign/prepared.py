"""Listing, making and starting prepared fights. The usual creature screens edit the open one."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign.commands import (
    AddFight,
    NewFight,
    RemoveFight,
    SetFightNotes,
    SetSittingOut,
    StartFight,
)
from rip_core.fight import Creature
from rip_core.rules.names import marked
from rip_core.rules.terms import MAX_CREATURES, Name
from rip_web.app.registry import View, action, actions, dialog, do, screen, screens
from rip_web.app.routes import Route
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.forms.dialogs import form_dialog, run_form
from rip_web.rolls import play
from rip_web.ui.campaign import fights
from rip_web.ui.campaign.companions import companions
from rip_web.ui.campaign.difficulties import estimates
from rip_web.ui.conditions.wording import circumstances
from rip_web.ui.creatures.glances import glances
from rip_web.ui.looks import Look, looks


class FightName(NamedTuple):
    name: Name = "New fight"


@lru_cache(maxsize=MAX_CREATURES)
def _place(creature: Creature, look: Look, note: str, *, hero: bool, out: bool) -> Markup:
    context = {"c": creature, "look": look, "note": note, "hero": hero, "out": out}
    return render("screens/campaign/place.html", context)


def _places(session: Session, away: set[int]) -> Markup:
    """The HTML of the open prepared fight's turn order. `away` are those who sit it out."""
    creatures, seen = session.encounter.creatures, glances(session)
    drawn, heroes = looks(creatures), {hero.id for hero in session.campaign.party}

    def note(creature: Creature) -> str:
        tags = seen[creature.id].labels
        ally = ["Ally"] * (creature.sheet.side == "party")
        return " · ".join((*ally, *tags, *(held.name for held in creature.conditions)))

    return Markup().join(
        _place(c, drawn[c.id], note(c), hero=c.id in heroes, out=c.id in away) for c in creatures
    )


@screen("party")
def fights_screen(session: Session, topic: int = 0) -> View:
    campaign = session.campaign
    context = {"fights": fights.listed(session, fights.PAGE, topic)}
    return View("Prepared fights", "screens/campaign/all-fights.html", context, campaign.name)


@screen("party")
def prepared_screen(session: Session) -> View:
    campaign, draft = session.campaign, session.encounter
    fight = campaign.fight(session.route.fight)
    away = campaign.absent_from(fight)
    played = fights.times_played(session)[fight.id]
    context = {
        "fight": fight,
        "estimate": estimates(session, [fight])[0],
        "places": session.cache.get("places", (draft, away), lambda: _places(session, away)),
        "joining": [c.name for c in companions(session) if not (c.id in away or c.death)],
        "around": circumstances(draft),
        "played": played,
        "being_fought": "" if campaign.table.over else campaign.table.name,
    }
    back = do(screens.party)
    return View(fight.name, "screens/campaign/prepared.html", context, campaign.name, back=back)


@action
def open_fight(session: Session, fight: str) -> None:
    def enter() -> None:
        session.route = Route("prepared", session.game.id, fight=session.campaign.fight(fight).id)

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


@action
def leave_out(session: Session, who: int, *, out: bool = False) -> None:
    """Have a hero sit the open prepared fight out, or take part again."""
    play.start(session, SetSittingOut(session.route.fight, who, out))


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
    fight = session.campaign.fight(session.route.fight)
    return form_dialog(session, "Notes", SetFightNotes(fight.id, fight.notes), {"notes": "Notes"})


@action
def copy_fight(session: Session, fight: str) -> None:
    original = session.campaign.fight(fight)
    foes = original.foes._replace(name=marked(original.name, "copy"))
    copy = original._replace(id=session.repository.store.new_id(), foes=foes)
    play.start(session, AddFight(copy))
    open_fight(session, copy.id)


@action
def delete_fight(session: Session, fight: str) -> None:
    name = session.campaign.fight(fight).name
    session.go("party")
    play.start(session, RemoveFight(fight))
    session.say(f"Deleted “{name}”.", "Bring it back", do(actions.undo))
