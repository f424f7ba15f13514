"""Keeps what creatures carry, hold and suffer in line with a new sheet or new house rules."""

from collections.abc import Mapping
from functools import reduce
from typing import TypeVar

from rip_core.damage import MODELS
from rip_core.fight.conditions.effects import Conditions
from rip_core.fight.state import equipped
from rip_core.fight.state.encounter import Creature, Encounter, SetUp, StartingState, Zones
from rip_core.rules import Rules, Sheet
from rip_core.rules.lists import (
    NewNames,
    identified,
    new_name,
    relisted,
    relisted_things,
    renamed_conditions,
    renamed_spells,
    successors,
)
from rip_core.rules.names import name_key
from rip_core.rules.things import with_more

Carrier = TypeVar("Carrier", Creature, StartingState)


def refitted(creature: Creature, sheet: Sheet, rules: Rules) -> Creature:
    """The creature with a new sheet. If the weapon in hand is gone, its hands are bare."""
    sheet = identified(sheet, rules)
    old, new = creature.sheet.weapons, sheet.weapons
    changed = creature._replace(
        sheet=sheet, gear_moves=equipped.after_edit(creature.gear_moves, sheet)
    )
    if sheet.body_plan != creature.sheet.body_plan:
        changed = changed._replace(body=creature.body.reshaped(sheet.plan))
    if old == new:
        return changed
    moved = successors(old, new, guess=True)
    held = changed._replace(weapon=moved.get(creature.weapon, len(new))).in_hand(rules)
    blows = successors(creature.in_hand(rules).blows, held.blows, guess=True)
    dropped = creature.weapon < len(old) and creature.weapon not in moved

    # Loading goes by a weapon's name, and ends with the weapon or with its need to be loaded.
    loadable = [(old[was].name, new[at].name) for was, at in moved.items() if new[at].load_turns]
    unloaded = [now for name in creature.unloaded for was, now in loadable if was == name]
    work = creature.work
    if work and work.kind == "loading":
        name = next((now for was, now in loadable if was == work.name), None)
        work = work._replace(name=name) if name else None
    spells = {name_key(old[was].name): new[at].name for was, at in moved.items() if old[was].spell}
    if work and work.kind == "casting":
        work = work._replace(name=spells.get(name_key(work.name), work.name))
    return changed._replace(
        spell=spells.get(name_key(creature.spell), creature.spell),
        weapon=moved.get(creature.weapon, changed.weapons(rules).index(held)),
        blow=0 if dropped else blows.get(creature.blow, 0),
        unloaded=tuple(dict.fromkeys(unloaded)),
        work=work,
    )


def written_sheet(creature: Creature) -> Sheet:
    """A creature's sheet with the gear that the GM wrote on it, wherever play has since put it."""
    return equipped.without_moves(creature.sheet, creature.gear_moves)


def rewritten(creature: Creature, written: Sheet, rules: Rules) -> Creature:
    """The creature with another `written_sheet`, on which its gear has made the same moves."""
    sheet, moves, spare = equipped.with_moves(written, creature.gear_moves)
    pack = reduce(with_more, spare, creature.counters)
    return refitted(creature._replace(gear_moves=moves, counters=pack), sheet, rules)


def with_gear_moves(creature: Creature, moves: equipped.GearMoves, rules: Rules) -> Creature:
    """The creature as it would be if its gear had made these moves instead."""
    if moves == creature.gear_moves:
        return creature
    return rewritten(creature._replace(gear_moves=moves), written_sheet(creature), rules)


def refitted_set_up(encounter: Encounter, sheets: Mapping[int, Sheet]) -> SetUp | None:
    """The set-up, with its weapons in hand and unloaded weapons matched to new sheets."""
    if encounter.set_up is None:
        return None
    states, old = [*encounter.set_up.creatures], {c.id: c for c in encounter.creatures}
    for at, state in enumerate(states):
        if state.id in sheets:
            creature, rules = old[state.id], encounter.rules
            edited = refitted(creature, sheets[state.id], rules)
            if state.gear_moves != creature.gear_moves:
                creature = with_gear_moves(creature, state.gear_moves, rules)
                edited = with_gear_moves(edited, state.gear_moves, rules)
            now = refitted(Creature(sheet=creature.sheet, **state._asdict()), edited.sheet, rules)
            states[at] = StartingState(*(getattr(now, field) for field in StartingState._fields))
    return encounter.set_up._replace(creatures=tuple(states))


def under_rules(encounter: Encounter, rules: Rules) -> Encounter:
    """The encounter under other house rules, with listed gear and conditions following their rows.

    It rolls nothing and leaves harm as it is. `SetRules` also applies the new rules to that harm.
    """
    old, follow = encounter.rules, MODELS[encounter.model].follow
    if rules == old:
        return encounter
    names, spells = renamed_conditions(old, rules), renamed_spells(old, rules)

    def repacked(carrier: Carrier) -> Carrier:
        moves = (
            move._replace(thing=equipped.on_a_sheet(*relisted_things((move.thing,), old, rules)))
            for move in carrier.gear_moves
        )
        pack = relisted_things(carrier.counters, old, rules)
        return carrier._replace(counters=pack, gear_moves=tuple(moves))

    def followed(creature: Creature) -> Creature:
        creature = refitted(repacked(creature), relisted(creature.sheet, old, rules), rules)
        body, work = creature.body, creature.work
        if work and work.kind == "casting":
            work = work._replace(name=new_name(work.name, spells))
        return creature._replace(
            spell=new_name(creature.spell, spells),
            conditions=_renamed(creature.conditions, names),
            body=body._replace(care=follow(body.care, old, rules)) if body.care else body,
            work=work and work._replace(jobs=tuple(follow(job, old, rules) for job in work.jobs)),
        )

    creatures = tuple(map(followed, encounter.creatures))
    if set_up := refitted_set_up(encounter, {c.id: c.sheet for c in creatures}):
        states = (s._replace(conditions=_renamed(s.conditions, names)) for s in set_up.creatures)
        circumstances = _renamed(set_up.circumstances, names)
        set_up = set_up._replace(
            creatures=tuple(map(repacked, states)),
            circumstances=circumstances,
            counters=relisted_things(set_up.counters, old, rules),
            treasure=relisted_things(set_up.treasure, old, rules),
        )
        set_up = set_up._replace(zones=_renamed_on(set_up.zones, names))
    return encounter._replace(
        rules=rules,
        creatures=creatures,
        set_up=set_up,
        counters=relisted_things(encounter.counters, old, rules),
        treasure=relisted_things(encounter.treasure, old, rules),
        circumstances=_renamed(encounter.circumstances, names),
        zones=_renamed_on(encounter.zones, names),
    )


def _renamed_on(zones: Zones, names: NewNames) -> Zones:
    return tuple(zone._replace(conditions=_renamed(zone.conditions, names)) for zone in zones)


def _renamed(conditions: Conditions, names: NewNames) -> Conditions:
    """Conditions under their new names. Where two then share a name, the later one stays."""
    if not names:
        return conditions
    renamed = (c._replace(name=new_name(c.name, names)) for c in conditions)
    return tuple({(name_key(c.name), c.side, c.secret): c for c in renamed}.values())
