"""Which of its attacks and powers a creature can use now."""

from rip_core.damage.model import Status
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.rules import Power, Sheet, Weapon
from rip_core.rules.bodies import WINGS
from rip_core.rules.names import name_key


def uses_left(item: Weapon | Power, sheet: Sheet, status: Status, uses: int = 1) -> int:
    """How many of its `uses` a weapon or power keeps, after losing places that it `needs`."""
    if not (item.needs and status.useless):
        return uses
    whole = sum(sheet.plan.nearest(place) not in status.useless for place in item.needs)
    return -(-uses * whole // len(item.needs))


def attacks_of(sheet: Sheet, status: Status) -> list[int]:
    """The position of the weapon for each attack of a turn of several. Empty if it has only one."""
    return [
        at
        for at, weapon in enumerate(sheet.weapons)
        if weapon.per_turn
        for _ in range(uses_left(weapon, sheet, status, weapon.per_turn))
    ]


def flies(sheet: Sheet, status: Status) -> bool:
    return sheet.traits.flying and status.able and not any(w in status.useless for w in WINGS)


def rounds_left(creature: Creature, power: Power, now: int, cycle: int) -> int:
    """The rounds until a power has recharged, or 0. `cycle` is the seconds in a round."""
    for name, ready in creature.recharging:
        if name_key(name) == name_key(power.name):
            return max(0, min(power.recharge, -((now - ready) // cycle)))
    return 0


def several_attacks(encounter: Encounter, who: int | str) -> tuple[Weapon, ...]:
    """The attacks that `AttackAll` would make, in order."""
    sheet = encounter.creature(who).sheet
    return tuple(sheet.weapons[at] for at in attacks_of(sheet, encounter.status(who)))


def ready_in(encounter: Encounter, who: int | str, power: Power) -> int:
    """The rounds until a power has recharged, or 0."""
    return rounds_left(encounter.creature(who), power, encounter.now, encounter.rules.cycle_seconds)
