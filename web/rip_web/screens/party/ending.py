"""The end of a scene: care, spoils, who comes along and the journal's words, on one screen."""

from collections import Counter
from typing import NamedTuple, get_args

from rip_core.campaign import left_behind
from rip_core.fight import Creature
from rip_core.fight.commands import EndFight
from rip_core.fight.packs import food
from rip_core.fight.turns.lookahead import peril
from rip_core.rules import Refusal
from rip_core.rules.wording import moment, plural, sentence
from rip_web.app.registry import View, action, screen
from rip_web.app.session import Session
from rip_web.rolls import play
from rip_web.screens.party import looking_after
from rip_web.ui.campaign import moving_on
from rip_web.ui.campaign.companions import leaving
from rip_web.ui.campaign.moving_on import Role
from rip_web.ui.creatures.glances import glances, looks_of
from rip_web.ui.log import log
from rip_web.ui.packs.spoils import spoils_section

_FEW = 4  # past this many people, the members of mobs are folded away


class Candidate(NamedTuple):
    """Someone who could come along."""

    creature: Creature
    note: str
    roles: dict[Role, str]  # with the label of each


def _fate(session: Session, creature: Creature) -> str:
    status = glances(session)[creature.id].status
    if status.state in ("dead", "fled", "surrendered"):
        return status.state
    return "standing" if status.able else "down"


def tally(session: Session) -> str:
    """How the foes ended up, such as "4 down, 1 dead, 1 fled"."""
    fates = Counter(_fate(session, foe) for foe in leaving(session))
    return ", ".join(f"{count} {fate}" for fate, count in fates.most_common())


def _candidate(session: Session, creature: Creature) -> Candidate:
    roles: dict[Role, str] = {"companions": "Comes along"}
    if creature.sheet.side == "party":
        roles = {"companions": "Joins the party"}
    elif creature.sheet.side == "foes":
        roles = {"prisoners": "Prisoner"} if session.campaign.in_fight else roles
        roles["pursuers"] = "Pursuer"
    fate = _fate(session, creature)
    notes = [fate] * (session.campaign.in_fight or fate != "standing") + [
        "hidden"
    ] * creature.hidden
    return Candidate(creature, sentence(" · ".join(notes)), roles)


@screen("fight")
def ending_screen(session: Session) -> View:
    campaign, table = session.campaign, session.table
    if not (campaign.in_scene and table.over):
        raise Refusal("No scene is ending.")
    seen, scene = glances(session), campaign.scene_in_play
    people = [_candidate(session, c) for c in left_behind(campaign) if not c.death]
    folded = [one for one in people if one.creature.mob] if len(people) > _FEW else []
    hurt = [hero for hero in campaign.party if seen[hero.id].status.hurt or hero.death]
    context = looking_after.context(session) | log.last_news(session)
    context |= {
        "encounter": table,
        "place": session.route.screen,
        "looks": looks_of(session),
        "hurt": [
            (hero, seen[hero.id], None if hero.death else peril(table, hero)) for hero in hurt
        ],
        "spoils": spoils_section(session),
        "foes": tally(session) if campaign.in_fight else "",
        "can_pursue": any("pursuers" in one.roles for one in people),
        "people": [one for one in people if not (folded and one.creature.mob)],
        "folded": folded,
        "kept": moving_on.kept_form(session).values,
        "form": moving_on.words_form(session),
        "takes": scene.takes if scene else 0,
        "needs_rest": any(food.is_recovering(table, hero) for hero in campaign.party),
        "offer": moving_on.next_offer(session),
    }
    stage = f"Fight over · {plural(table.round, 'round')}" if campaign.in_fight else "Moving on"
    return View(table.name, "screens/party/ending.html", context, f"{stage} · {moment(table.now)}")


@action
def end_fight(session: Session) -> None:
    session.go("fight" if session.in_campaign else "party")
    if not session.encounter.over:
        play.start(session, EndFight())


@action
def take_along(session: Session, who: int, role: Role) -> None:
    """Give someone a role in place of any other, or take that one away."""
    form = moving_on.kept_form(session)
    had_it = who in form[role]
    for each in get_args(Role):
        form[each] = [other for other in form[each] if other != who]
    form[role] += [who] * (not had_it)
    session.forms.store(form)


@action
def end_scene(session: Session, scene: str = "", *, evening: bool = False) -> None:
    """End the scene on the table, and play another, or go on to end the `evening`."""
    command = moving_on.leaving_for(session, scene)
    moving_on.run_and_go(session, command, "fight" if scene else "party", "evening" * evening)
