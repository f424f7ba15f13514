"""The fight as the GM set it up, kept from its first turn so that it can be played again."""

from typing import Any

from rip_core.damage import MODELS
from rip_core.fight.conditions.effects import starting_conditions
from rip_core.fight.state.encounter import (
    NOON,
    Creature,
    Encounter,
    SetUp,
    StartingState,
    starting_zone,
)
from rip_core.fight.state.gear import with_gear_moves
from rip_core.rules.terms import ModelId
from rip_core.rules.things import HERBS, Pack, with_count

_ALWAYS_KEPT = ("sheet", "sitting_out", "alone", "own_dice", "mob", "summoned")
_NOT_HARM = ("id", "hidden", "conditions", "counters", "gear_moves", "zone", *_ALWAYS_KEPT)


def set_up_of(encounter: Encounter) -> SetUp | None:
    """The encounter as a set-up. None if everyone is fresh, at noon on the first day."""
    fresh = MODELS[encounter.model].fresh
    states = (
        StartingState(**_fields(c, StartingState._fields))._replace(
            zone=c.zone if encounter.zones else None
        )
        for c in encounter.creatures
    )
    unusual = tuple(
        state
        for state, creature in zip(states, encounter.creatures, strict=True)
        # Whoever started on foot, or with nothing, must not be taken for one who joined later.
        if state != StartingState(state.id, fresh)
        or creature.sheet.mounted
        or creature.sheet.counters
    )
    pack = with_count(encounter.counters, HERBS, None)
    set_up = SetUp(encounter.now, encounter.herbs_spent, unusual, encounter.circumstances, pack)
    set_up = set_up._replace(zones=encounter.zones)
    return None if set_up == SetUp() else set_up


def creatures_as_set_up(encounter: Encounter) -> tuple[Creature, ...]:
    """The present creatures as they were set up. Any who have joined since are fresh."""
    states = {state.id: state for state in (encounter.set_up or SetUp()).creatures}
    here = {0, *(creature.id for creature in encounter.creatures)}
    creatures = []
    for now in encounter.creatures:
        state = states.get(now.id) or _fresh_state(now, encounter)
        geared = with_gear_moves(now, state.gear_moves, encounter.rules)
        state = state._replace(gear_moves=geared.gear_moves)
        body = state.body
        if body.care and body.care.healer not in here:
            state = state._replace(body=body._replace(care=body.care._replace(healer=0)))
        state = state._replace(zone=_first_zone(now, state, encounter))
        creatures.append(Creature(**_fields(geared, _ALWAYS_KEPT), **state._asdict()))
    return tuple(creatures)


def _fresh_state(creature: Creature, encounter: Encounter) -> StartingState:
    """How a creature that the set-up does not list starts. It may keep a pack begun since."""
    is_pinned = encounter.set_up and encounter.set_up.packs_pinned
    return StartingState(
        creature.id,
        MODELS[encounter.model].fresh,
        hidden=creature.hidden,
        conditions=starting_conditions(creature.sheet, encounter.rules),
        counters=creature.sheet.counters or (() if is_pinned else creature.counters),
    )


def _first_zone(creature: Creature, state: StartingState | None, encounter: Encounter) -> int:
    placed = state.zone if state else None
    return starting_zone(creature.sheet.side, encounter.zones) if placed is None else placed


def party_pack_as_set_up(encounter: Encounter, set_up: SetUp) -> Pack:
    """The party's pack after a restart. Herbs, and a pack begun since, stay as the GM set them."""
    if set_up.packs_pinned:
        return set_up.counters
    herbs = encounter.herbs + max(0, encounter.herbs_spent - set_up.herbs_spent)
    pack = set_up.counters or encounter.counters
    return with_count(pack, HERBS, herbs) if herbs else pack


def with_packs_pinned(encounter: Encounter) -> SetUp:
    """The set-up, listing every pack as a restart would now make it."""
    set_up = encounter.set_up or SetUp()
    if set_up.packs_pinned:
        return set_up
    pack = party_pack_as_set_up(encounter, set_up)
    as_set_up = encounter._replace(creatures=creatures_as_set_up(encounter), counters=pack)
    return with_present_packs(as_set_up)


def with_present_packs(encounter: Encounter) -> SetUp:
    """The set-up, changed so that a restart leaves all packs and gear as they are now."""
    set_up = encounter.set_up or SetUp()
    states = {state.id: state for state in set_up.creatures}
    for c in encounter.creatures:
        if c.id in states or c.counters != c.sheet.counters or c.gear_moves:
            state = states.get(c.id) or _fresh_state(c, encounter)
            states[c.id] = state._replace(counters=c.counters, gear_moves=c.gear_moves)
    return set_up._replace(
        creatures=tuple(states[c.id] for c in encounter.creatures if c.id in states),
        counters=encounter.counters,
        packs_pinned=True,
        treasure=encounter.treasure,
    )


def _fields(creature: Creature, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(creature, name) for name in names}


def unharmed(creature: Creature, model: ModelId) -> Creature:
    """The creature with a fresh body and no activity. It keeps its conditions and its pack."""
    return Creature(body=MODELS[model].fresh, **_fields(creature, _NOT_HARM))


def rested(encounter: Encounter) -> tuple[SetUp, tuple[Creature, ...]]:
    """A set-up and creatures with no harm or conditions. All else is as it started."""
    started = encounter.begun or encounter.over
    start = (encounter.set_up if started else set_up_of(encounter)) or SetUp()
    states, creatures = {state.id: state for state in start.creatures}, []
    for now in encounter.creatures:
        state = states.get(now.id) or _fresh_state(now, encounter)
        geared = with_gear_moves(now, state.gear_moves, encounter.rules)
        creatures.append(
            unharmed(geared, encounter.model)._replace(
                conditions=starting_conditions(now.sheet, encounter.rules),
                counters=state.counters if start.packs_pinned else state.counters or now.counters,
                zone=_first_zone(now, state, encounter),
            )
        )
    return start._replace(now=NOON, herbs_spent=0, creatures=()), tuple(creatures)
