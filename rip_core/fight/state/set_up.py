"""The fight as the GM set it up, kept from its first turn so that it can be played again."""

from typing import Any

from rip_core.damage import MODELS
from rip_core.fight.conditions.effects import starting_conditions
from rip_core.fight.state.encounter import Creature, Encounter, SetUp, StartingState, starting_zone
from rip_core.rules.terms import ModelId

_ALWAYS_KEPT = ("sheet", "sitting_out", "alone", "own_dice", "mob")
_NOT_HARM = ("id", "hidden", "conditions", "counters", "zone", *_ALWAYS_KEPT)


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
        # A rider who started on foot must not be taken for one who joined later.
        if state != StartingState(state.id, fresh) or creature.sheet.mounted
    )
    set_up = SetUp(
        encounter.now, encounter.herbs_spent, unusual, encounter.circumstances, encounter.counters
    )
    set_up = set_up._replace(zones=encounter.zones)
    return None if set_up == SetUp() else set_up


def creatures_as_set_up(encounter: Encounter) -> tuple[Creature, ...]:
    """The present creatures as they were set up. Any who have joined since are fresh."""
    fresh = MODELS[encounter.model].fresh
    states = {state.id: state for state in (encounter.set_up or SetUp()).creatures}
    here = {0, *(creature.id for creature in encounter.creatures)}
    creatures = []
    for now in encounter.creatures:
        state = states.get(now.id) or StartingState(
            now.id,
            fresh,
            hidden=now.hidden,
            conditions=starting_conditions(now.sheet, encounter.rules),
            counters=now.sheet.counters or now.counters,
        )
        body = state.body
        if body.care and body.care.healer not in here:
            state = state._replace(body=body._replace(care=body.care._replace(healer=0)))
        state = state._replace(zone=_first_zone(now, state, encounter))
        creatures.append(Creature(**_fields(now, _ALWAYS_KEPT), **state._asdict()))
    return tuple(creatures)


def _first_zone(creature: Creature, state: StartingState | None, encounter: Encounter) -> int:
    placed = state.zone if state else None
    return starting_zone(creature.sheet.side, encounter.zones) if placed is None else placed


def _fields(creature: Creature, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(creature, name) for name in names}


def unharmed(creature: Creature, model: ModelId) -> Creature:
    """The creature with a fresh body and no activity. It keeps its conditions and counters."""
    return Creature(body=MODELS[model].fresh, **_fields(creature, _NOT_HARM))


def rested(encounter: Encounter) -> tuple[SetUp, tuple[Creature, ...]]:
    """A set-up and creatures with no harm or conditions. All else is as it started."""
    started = encounter.begun or encounter.over
    start = (encounter.set_up if started else set_up_of(encounter)) or SetUp()
    stocks = {state.id: state.counters for state in start.creatures}
    states = {state.id: state for state in start.creatures}
    creatures = tuple(
        unharmed(c, encounter.model)._replace(
            conditions=starting_conditions(c.sheet, encounter.rules),
            counters=stocks.get(c.id) or c.counters,
            zone=_first_zone(c, states.get(c.id), encounter),
        )
        for c in encounter.creatures
    )
    return SetUp(
        circumstances=start.circumstances, counters=start.counters, zones=start.zones
    ), creatures
