"""The Party tab, with the heroes' portraits and the patients. It is a campaign's home screen."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.campaign import Campaign
from rip_core.campaign.story import story_of
from rip_core.damage.model import Status, Tag
from rip_core.fight import Creature, Encounter
from rip_core.fight.health.death import next_sunrise
from rip_core.fight.packs import food
from rip_core.fight.turns.lookahead import peril, urgency
from rip_core.rules.terms import Place
from rip_core.rules.wording import brief_span, moment, sentence
from rip_web.app.registry import Context, View, screen
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.screens.party import ending, looking_after
from rip_web.ui.campaign import companions, moving_on
from rip_web.ui.campaign.scenes import scenes_section
from rip_web.ui.conditions.wording import Badge, brief
from rip_web.ui.creatures.card import entries
from rip_web.ui.creatures.glances import Glance, glances, looks_of
from rip_web.ui.heroes.points import earned_to_spend
from rip_web.ui.heroes.ready import calling_tiles
from rip_web.ui.log import log
from rip_web.ui.long_lists import page_of
from rip_web.ui.looks import Look, looks
from rip_web.ui.packs.spoils import spoils_section
from rip_web.ui.packs.things import food_left, herbs_wanted
from rip_web.ui.spells import listing

PATIENTS_SHOWN = 20


class Hero(NamedTuple):
    id: int
    name: str
    look: Look
    figure: tuple[tuple[Place, str], ...]
    worst: Tag | None
    note: str
    dies_in: int | None
    dead: bool
    badges: tuple[Badge, ...]


def _hero(encounter: Encounter, creature: Creature, glance: Glance, look: Look) -> Hero:
    status = glance.status
    # Show a wound in preference to blood loss.
    tags = [] if creature.death else sorted(glance.signs, key=lambda tag: tag.tone == "blood")
    worst = tags[0] if tags else None
    if not status.able and not (worst and worst.state == status.state):
        note = sentence(status.state)
    elif tags:
        note = f"and {len(tags) - 1} more" * (len(tags) > 1)
    else:
        note = "Hurt" if status.hurt else "Unhurt"
    danger = None if creature.death else peril(encounter, creature)
    dies_in = danger.at - encounter.now if danger and danger.tone == "dead" else None
    dead = bool(creature.death)
    badges = () if dead else tuple(map(brief, creature.conditions))
    if not dead and (points := earned_to_spend(creature.sheet, encounter.rules)):
        badges += (Badge(points, "sparkles", "now"),)
    if creature.hunger and not dead:
        badges += (Badge("Hungry", "backpack", "warning"),)
    return Hero(creature.id, creature.name, look, glance.figure, worst, note, dies_in, dead, badges)


def _portraits(session: Session) -> Markup:
    """The portraits' HTML, in the order the heroes joined, so the turn order never moves them."""
    encounter = session.encounter

    def make() -> Markup:
        party = {c.id: c for c in encounter.creatures if c.sheet.side == "party"}
        seen, drawn = glances(session), looks(party.values())
        heroes = [_hero(encounter, party[who], seen[who], look) for who, look in drawn.items()]
        return render("screens/party/heroes.html", {"heroes": heroes}) if heroes else Markup()

    return session.cache.get("heroes", (encounter,), make)


def _needs_watching(creature: Creature, status: Status, now: int) -> bool:
    if creature.death:
        return creature.death.soul == "here" or status.recoverable_until >= now
    return status.hurt


def _patients(session: Session, page: int) -> Context:
    """One page of the hurt heroes and companions: heroes first, then by who dies soonest."""
    encounter, seen = session.encounter, glances(session)
    foes = {foe.id for foe in companions.leaving(session)}
    hurt = [
        c
        for c in encounter.creatures
        if c.id not in foes and _needs_watching(c, seen[c.id].status, encounter.now)
    ]
    perils = {creature.id: peril(encounter, creature) for creature in hurt}
    hurt.sort(key=lambda c: (c.sheet.side != "party", urgency(perils[c.id])))
    on_page, page, last = page_of(hurt, page, PATIENTS_SHOWN)
    shown = [(c, seen[c.id].status, perils[c.id], entries(session, c)) for c in on_page]
    return {"looks": looks_of(session), "patients": shown, "page": page, "last": last}


def _supplies(encounter: Encounter) -> str:
    return " · ".join(filter(None, (herbs_wanted(encounter), food_left(encounter))))


def _last_time(campaign: Campaign) -> str:
    """A line for the journal's button, from the last scene that has ended."""
    last = next((entry for entry in reversed(campaign.journal) if entry.is_scene), None)
    if last is None:
        return "Each scene is written up here"
    return f"Last time: {last.words or story_of(last) or last.name}"


@screen("party")
def party_screen(session: Session, topic: int = 0) -> View:
    encounter = session.encounter
    campaign = session.campaign if session.in_campaign else None
    party = [c for c in encounter.creatures if c.sheet.side == "party"]
    in_aftermath = encounter.over and not campaign  # a campaign has the end of a scene instead
    context = {
        "encounter": encounter,
        "game": session.game.id,
        "campaign": campaign,
        "last_time": campaign and _last_time(campaign),
        "scenes": campaign and scenes_section(session),
        "offer": moving_on.next_offer(session) if session.between_scenes else None,
        "heroes": _portraits(session),
        "callings": calling_tiles(),
        "pack": " · ".join(thing.counted for thing in encounter.counters) or "Nothing in it yet",
        "supplies": _supplies(encounter),
        "spoils": spoils_section(session) if in_aftermath and party else "",
        "needs_rest": encounter.over and any(food.is_recovering(encounter, c) for c in party),
        "in_aftermath": in_aftermath,
        "foes": ending.tally(session) if in_aftermath else "",
        "companions": campaign and companions.listed(session),
        "between_scenes": session.between_scenes,
        "magic": listing.on_party_screen(encounter),
    }
    context |= _patients(session, topic) | log.last_news(session) | looking_after.context(session)
    sunrise = brief_span(next_sunrise(encounter.now, encounter.rules) - encounter.now)
    when = f"{moment(encounter.now)} · sunrise in {sunrise}"
    if in_aftermath:
        when = f"Fight over · {moment(encounter.now)}"
    title = campaign.name if campaign else "The party"
    return View(title, "screens/party/party.html", context, when)
