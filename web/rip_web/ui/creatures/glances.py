"""A summary of each creature, for the lists that show many."""

from typing import NamedTuple

from rip_core.damage import MODELS
from rip_core.damage.model import Status, Tag
from rip_core.fight import Creature, Encounter
from rip_core.fight.magic.casting import has_magic
from rip_core.fight.state.encounter import status_of
from rip_core.rules.terms import Place
from rip_core.rules.wording import sentence
from rip_web.app.session import Session
from rip_web.ui.looks import Look, looks

LOADED = "Loaded"


class Glance(NamedTuple):
    """The part of a creature's row that does not depend on whose turn it is."""

    status: Status
    labels: tuple[str, ...]  # its state, weapon and injuries, in a word or two each
    figure: tuple[tuple[Place, str], ...]
    can_shoot: bool
    can_counter: bool
    signs: tuple[Tag, ...]  # its injuries, or the state of its soul
    dead_in: int | None


def activities(creature: Creature, encounter: Encounter) -> list[tuple[str, str]]:
    """What a creature is in the middle of, or has ready, each with its tone."""
    weapon, work = creature.in_hand(encounter.rules), creature.work
    tags = []
    if work:
        doing = "Loading" if work.kind == "loading" else sentence(work.doing)
        tags.append((f"{doing} {work.done} of {work.turns}" if work.turns > 1 else doing, "busy"))
    elif weapon.load_turns:
        tags.append(("Empty", "warning") if weapon.name in creature.unloaded else (LOADED, "busy"))
    flags = (
        (creature.spell, f"{sentence(creature.spell)} ready", "busy"),
        (creature.holding, "Holding", "busy"),
        (creature.loses_action, "Loses next action", "stunned"),
        (weapon.poison, "Coated", "poison"),
    )
    return tags + [(text, tone) for on, text, tone in flags if on]


def glance(creature: Creature, encounter: Encounter) -> Glance:
    rules, weapon = encounter.rules, creature.in_hand(encounter.rules)
    status = status_of(creature, encounter.model, rules, stress=not encounter.over)
    signs = MODELS[encounter.model].signs(creature.body, creature.sheet, rules, encounter.now)
    labels = ["Hidden"] if creature.hidden else []
    if status.able:
        labels += [weapon.name, *(text for text, _ in activities(creature, encounter))]
    elif creature.death or all(tag.state != status.state for tag in signs.tags):
        labels.append(sentence(status.state))
    shown = signs.tags
    if creature.death and status.recoverable_until < encounter.now:
        soul = "Soul lingers" if creature.death.soul == "here" else "Soul gone"
        shown = (Tag(soul, "secret"),) * (creature.death.soul != "none")
    labels += [tag.text for tag in shown]
    loaded = bool(weapon.load_turns) and weapon.name not in creature.unloaded
    counters = has_magic(creature.sheet)
    return Glance(status, tuple(labels), signs.figure, loaded, counters, shown, signs.dead_in)


def glances(session: Session) -> dict[int, Glance]:
    """Each creature's glance by id, computed again only for creatures that have changed."""
    inputs = session.game.id, session.encounter
    return session.cache.get("all glances", inputs, lambda: _glances(session))


def _glances(session: Session) -> dict[int, Glance]:
    encounter = session.encounter
    setting = session.game.id, encounter.rules, encounter.now, encounter.over, encounter.model
    known: dict[int, tuple[Creature, Glance]] = session.cache.get("glances", setting, dict)
    for creature in encounter.creatures:
        if creature.id not in known or known[creature.id][0] is not creature:
            known[creature.id] = creature, glance(creature, encounter)
    return {creature.id: known[creature.id][1] for creature in encounter.creatures}


def looks_of(session: Session) -> dict[int, Look]:
    """Each creature's emblem and colour, by id."""
    creatures = session.encounter.creatures
    given = tuple((creature.id, creature.sheet) for creature in creatures)
    return session.cache.get("fight looks", given, lambda: looks(creatures))
