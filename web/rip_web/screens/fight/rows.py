"""The turn order as it is drawn: a row for each creature."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rip_core.analysis import landing_chances, percent
from rip_core.fight import Creature, Encounter, Reach, reaches
from rip_core.fight.conditions.effects import stopped_by
from rip_core.fight.state.numbering import split_number
from rip_core.rules.terms import SEVERITIES, Place
from rip_core.rules.wording import brief_span, plural, sentence
from rip_core.views.names import renumbered
from rip_web.app.session import Session
from rip_web.screens.fight import spells
from rip_web.ui.conditions.wording import Badge, brief
from rip_web.ui.creatures import gear
from rip_web.ui.creatures.glances import LOADED, Glance, activities, glances, looks_of
from rip_web.ui.looks import Look
from rip_web.ui.zones.wording import whereabouts

ALARMING = ("dying", "critical")
MOST_BADGES = 2
HIDDEN = Badge("Hidden", "eye-off", "outlined")
_BADGE_ICONS = {"secret": "eye-off", "poison": "poison"}


class Words(NamedTuple):
    """The text of a creature's row, with the most urgent first."""

    badges: tuple[Badge, ...]
    out: str  # why it cannot act, unless a badge says so
    worst: tuple[str, str] | None  # its worst harm, with the severity
    bleeding: str
    rest: tuple[str, ...]  # the row shows how many, and a screen reader reads them all
    gear: str


class OrderRow(NamedTuple):
    """All that `row.html` shows of one creature."""

    id: int
    name: str
    side: str
    look: Look
    words: Words
    figure: tuple[tuple[Place, str], ...]
    state: str  # "dying", "down" or nothing
    acting: bool
    odds: str
    target: bool  # a tap on it attacks it
    volley: bool  # a tap on it aims a mob's volley
    several: bool  # a tap on it aims a turn of several attacks
    enemy: bool  # of whoever is acting
    picked: bool  # under attack, or shown beside the order
    picks: bool  # opening it shows it beside the order
    offer: str  # "step in", "react", "leave" or "rejoin" its mob, or nothing
    where: str  # its zone, if the fight has any
    distance: str  # how it lies for the acting creature's attack
    aims_spell: bool  # a tap on it aims the acting creature's ready spell
    member: bool = False  # shown under its mob


def _weapon_text(creature: Creature, encounter: Encounter) -> str:
    if together := gear.attacks_together(encounter, creature):
        return together
    weapon = creature.in_hand(encounter.rules)
    loaded = weapon.load_turns and weapon.name not in creature.unloaded
    return f"{weapon.name}, loaded" if loaded else weapon.name


def _words(creature: Creature, encounter: Encounter, seen: Glance) -> Words:
    state, dead = seen.status.state, creature.death is not None
    badges = [HIDDEN] * creature.hidden
    badges += map(brief, creature.conditions if creature.is_present else ())
    out = "" if seen.status.able else sentence(state)
    if state in ALARMING:
        left = "" if seen.dead_in is None else f", {brief_span(seen.dead_in)}"
        badges.insert(0, Badge(out + left, "dying", "alarm"))
        out = ""
    if seen.status.able:
        busy = activities(creature, encounter)
        badges += [Badge(text, _BADGE_ICONS.get(tone, "")) for text, tone in busy if text != LOADED]
    worst, bleeding, rest = None, "", []
    for tag in seen.signs:
        if tag.tone in SEVERITIES and not worst:
            worst = tag.text, tag.tone
            out = "" if tag.state == state else out
        elif tag.state == "dying":
            continue
        elif tag.tone == "blood" and not bleeding:
            bleeding = tag.text
        elif tag.tone in ("poison", "warning") or (dead and tag.tone == "secret"):
            badges.append(Badge(tag.text, _BADGE_ICONS.get(tag.tone, "")))
        else:
            rest.append(tag.text)
    rest += [badge.text for badge in badges[MOST_BADGES:]]
    armour = [piece.name.lower() for piece in creature.sheet.armour[:1]]
    kit = " · ".join([_weapon_text(creature, encounter), *armour])
    return Words(tuple(badges[:MOST_BADGES]), out, worst, bleeding, tuple(rest), kit)


def _all_words(session: Session, seen: dict[int, Glance]) -> dict[int, Words]:
    """Each creature's words by id, worked out again only where its glance has changed."""
    known: dict[int, tuple[Glance, Words]] = session.cache.get("words", (session.game.id,), dict)
    for creature in session.encounter.creatures:
        who = creature.id
        if who not in known or known[who][0] is not seen[who]:
            known[who] = seen[who], _words(creature, session.encounter, seen[who])
    words = {who: known[who][1] for who in seen}
    for who, name in renumbered(session.encounter).items():
        words[who] = _with_players_name(words[who], name)
    return words


def _with_players_name(words: Words, name: str) -> Words:
    """Adds the number that players see, which differs where the real one would betray a secret."""
    number = split_number(name)[1]  # a badge has no room for the whole name
    badge = Badge(f"Seen as no. {number}" if number else "Seen unnumbered", "eye", "outlined")
    if len(words.badges) < MOST_BADGES:
        return words._replace(badges=(*words.badges, badge))
    return words._replace(rest=(*words.rest, badge.text))


@lru_cache(maxsize=256)
def _percent(numerator: int, denominator: int) -> str:
    """Cached by its two parts, since a Fraction is slow to hash and to round."""
    return percent(Fraction(numerator, denominator))


def _distance(reach: Reach) -> str:
    if reach.kind in ("in range", "out of reach"):
        return plural(reach.zones, "zone") + " away" * bool(reach.turns)
    return "" if reach.kind == "here" else sentence(reach.kind)


def rows(session: Session, picked: int, *, volley: bool) -> list[OrderRow]:
    """Each creature's row. With `volley`, the acting creature's whole mob attacks with it."""
    inputs = session.encounter, session.prefers("hide_odds"), session.panes, volley
    found = session.cache.get(
        "unpicked rows", inputs, lambda: _unpicked_rows(session, volley=volley)
    )
    return [row._replace(picked=True, picks=False) if row.id == picked else row for row in found]


def _unpicked_rows(session: Session, *, volley: bool) -> list[OrderRow]:
    encounter, seen = session.encounter, glances(session)
    acting = encounter.creature(encounter.acting) if encounter.acting else None
    spell, chances = spells.being_aimed(encounter), {}
    if not session.prefers("hide_odds"):
        chances = spells.chances(encounter, spell) if spell else landing_chances(encounter)
    several = bool(acting and gear.attacks_together(encounter, acting))
    casting = {c.sheet.side for c in encounter.creatures if encounter.is_casting(c)}
    zones = [whereabouts(zone) for zone in encounter.zones]
    by_zone = reaches(encounter, acting.id) if acting and not spell else ()
    too_far = spells.zones_out_of_range(encounter, spell) if spell else set()
    words, drawn, found = _all_words(session, seen), looks_of(session), []
    for creature in encounter.creatures:
        who, side, glance = creature.id, creature.sheet.side, seen[creature.id]
        able = glance.status.able
        opposed = acting is not None and side != acting.sheet.side
        enemy = opposed and able
        reacts = (enemy and glance.can_shoot) or (able and glance.can_counter and casting - {side})
        reach = by_zone[creature.zone] if by_zone and enemy else None
        is_far = enemy and creature.zone in too_far
        has_odds = enemy and who in chances and not (is_far or (reach and reach.turns))
        offer = "rejoin" * creature.alone
        if creature.holding:
            offer = "step in"
        elif reacts and not stopped_by(encounter.effects_on(creature)):
            offer = "react"
        found.append(
            OrderRow(
                who,
                creature.name,
                side,
                drawn[who],
                words[who],
                glance.figure,
                "" if able else "dying" if glance.status.state in ALARMING else "down",
                acting=creature is acting,
                odds=_percent(*chances[who].as_integer_ratio()) if has_odds else "",
                target=acting is not None and (creature is not acting or bool(spell)),
                volley=volley and opposed,
                several=several and opposed,
                enemy=enemy,
                picked=False,
                picks=session.panes > 1,
                offer=offer,
                where=zones[creature.zone] if zones and creature.is_present else "",
                distance=_distance(reach) if reach else "Out of range" * is_far,
                aims_spell=bool(spell),
            )
        )
    return found
