"""The people of a scene as a list, in which a mob takes one line."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from rip_core.fight import Creature
from rip_core.fight.mobs import mobs
from rip_core.rules.wording import as_common_noun, sentence
from rip_web.app.regions import cached_region
from rip_web.app.session import Session
from rip_web.ui.creatures.glances import glances, looks_of
from rip_web.ui.looks import Look
from rip_web.ui.picking.picking import join_ids


class Person(NamedTuple):
    id: int
    name: str
    look: Look
    note: str
    hidden: bool


def _person(session: Session, creature: Creature, look: Look) -> Person:
    zones, side = session.encounter.zones, creature.sheet.side
    notes = [
        *["ally"] * (side == "party"),
        *([zones[creature.zone].name] if zones else []),
        *(label for label in glances(session)[creature.id].labels if label != "Hidden"),
        *(held.name for held in creature.conditions),
    ]
    return Person(creature.id, creature.name, look, sentence(" · ".join(notes)), creature.hidden)


def listed(session: Session, creatures: Sequence[Creature]) -> Markup:
    """The items of a list. A mob unfolds to its members."""
    looks = looks_of(session)
    persons = {one.id: _person(session, one, looks[one.id]) for one in creatures}
    mob_of = {who: mob for mob in mobs(creatures) for who in mob.members}
    items = []
    for who, person in persons.items():
        mob = mob_of.get(who)
        if mob is None:
            items.append(cached_region("", "screens/scenes/person.html", person=person))
        elif who == mob.members[0]:
            members = tuple(persons[member] for member in mob.members)
            items.append(
                cached_region(
                    "",
                    "screens/scenes/mob.html",
                    id=f"{session.route.screen}-people-{who}",
                    name=f"{len(members)} {as_common_noun(mob.title)}",
                    members=members,
                    among=join_ids(mob.members),
                )
            )
    return Markup().join(items)
