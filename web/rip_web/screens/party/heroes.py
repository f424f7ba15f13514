"""The row of hero portraits, each with its worst wound or ailment."""

from typing import NamedTuple

from markupsafe import Markup

from rip_core.damage.model import Tag
from rip_core.fight import Creature, Encounter
from rip_core.fight.turns.lookahead import peril
from rip_core.rules.terms import Place
from rip_core.rules.wording import sentence
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.ui.conditions.wording import Badge, brief
from rip_web.ui.creatures.glances import Glance, glances
from rip_web.ui.looks import Look, looks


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
    return Hero(creature.id, creature.name, look, glance.figure, worst, note, dies_in, dead, badges)


def draw(session: Session) -> Markup:
    """The portraits' HTML, in the order the heroes joined, so the turn order never moves them."""
    encounter = session.encounter

    def make() -> Markup:
        party = {c.id: c for c in encounter.creatures if c.sheet.side == "party"}
        seen, drawn = glances(session), looks(party.values())
        heroes = [_hero(encounter, party[who], seen[who], look) for who, look in drawn.items()]
        return render("screens/party/heroes.html", {"heroes": heroes}) if heroes else Markup()

    return session.cache.get("heroes", (encounter,), make)
