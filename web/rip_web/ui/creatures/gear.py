"""Weapons, powers and armour as a card lists them, with the figures of the damage model."""

from collections import Counter
from typing import NamedTuple

from rip_core.analysis.attacks import board_of
from rip_core.dice.pools import describe_pool
from rip_core.fight import Creature, Encounter, ready_in, several_attacks
from rip_core.fight.attacks.arsenal import attacks_of, uses_left
from rip_core.fight.packs import things
from rip_core.fight.state.board import Board
from rip_core.fight.zones.reach import range_of
from rip_core.rules import Armour, Power, Rider, Weapon
from rip_core.rules.bodies import HUMANOID, BodyPlan, is_covered
from rip_core.rules.wording import plural, sentence
from rip_web.damage_views import VIEWS
from rip_web.damage_views.view import Figures, joined
from rip_web.ui.emblems import weapon_emblem

_NATURAL = {"bite": "fangs", "fang": "fangs", "claw": "claw", "talon": "claw", "tail": "tail"}


class WeaponLine(NamedTuple):
    weapon: str
    icon: str
    note: str
    roll: str  # before any modifier
    figures: Figures
    in_hand: bool
    per_turn: int
    remark: str


class PowerLine(NamedTuple):
    name: str
    icon: str
    effect: str
    state: str
    ready: bool
    charged: int  # rounds, out of `recharge`
    recharge: int


def _rider(rider: Rider | None) -> str:
    if not rider:
        return ""
    what = rider.name if rider.kind == "condition" else f"{rider.name} {rider.strength}"
    return what + f" unless {rider.test}" * bool(rider.test)


def _remark(encounter: Encounter, weapon: Weapon) -> str:
    """Its rider and, in a fight with zones, its range."""
    zones = range_of(weapon, encounter.rules) if encounter.zones and weapon.ranged else 0
    return joined(f"range {plural(zones, 'zone')}" if zones else "", _rider(weapon.rider))


def _icon(weapon: Weapon) -> str:
    natural = _NATURAL.get(weapon.name.lower().removesuffix("s"))
    return natural or weapon_emblem(weapon) or "swords"


def _base_roll(board: Board, creature: Creature, weapon: Weapon) -> str:
    skill = creature.sheet.skill_for(weapon, throw_counts=board.rules.throw_counts)
    return sentence(describe_pool(board.base_pool_step(creature.id, skill)))


def attacks(encounter: Encounter, creature: Creature) -> list[WeaponLine]:
    """A line for each blow of each weapon, or for bare hands if there is no weapon."""
    rules, view, sheet = encounter.rules, VIEWS[encounter.model], creature.sheet
    board, held = board_of(encounter, creature.id), creature.in_hand(rules)
    status = encounter.status_of(creature)
    return [
        WeaponLine(
            weapon.name,
            _icon(weapon),
            view.blow_name(blow),
            _base_roll(board, creature, weapon),
            view.blow_figures(rules, blow),
            weapon is held and not weapon.per_turn,
            uses_left(weapon, sheet, status, weapon.per_turn),
            _remark(encounter, weapon) if uses_left(weapon, sheet, status) else "lost to a wound",
        )
        for weapon in sheet.weapons or (rules.bare_hands,)
        for blow in weapon.blows
    ]


def attacks_together(encounter: Encounter, creature: Creature) -> str:
    """A label such as "Bite, claw ×2", or "" unless the weapon in hand is one of several."""
    if not creature.in_hand(encounter.rules).per_turn:
        return ""
    counts = Counter(weapon.name.lower() for weapon in several_attacks(encounter, creature.id))
    return sentence(", ".join(name + f" ×{n}" * (n > 1) for name, n in counts.items()))


def all_attacks(encounter: Encounter, creature: Creature) -> str:
    """The label of the button for all its attacks, or "" if it has only one."""
    count = len(attacks_of(creature.sheet, encounter.status_of(creature)))
    return {0: "", 1: "", 2: "Both attacks"}.get(count, f"All {count} attacks")


def effect_of(encounter: Encounter, power: Power) -> str:
    """What a power does, in one line."""
    view, blow = VIEWS[encounter.model], power.blow
    figures = view.blow_figures(encounter.rules, blow) if blow else {}
    return joined(
        blow and f"{view.blow_name(blow)}, {in_words(figures).lower()}",
        power.condition,
        _rider(power.rider),
        power.targets > 1 and f"up to {power.targets} targets",
        power.skill and f"{power.skill} to hit",
        power.avoid and f"{power.avoid} avoids it",
        power.recharge and f"every {plural(power.recharge, 'round')}",
        power.spends and f"spends {power.spends}",
    )


def powers(encounter: Encounter, creature: Creature) -> list[PowerLine]:
    found = []
    for power in creature.sheet.powers:
        wait, who = ready_in(encounter, creature.id, power), creature.id
        stock = power.spends and things.find(board_of(encounter, who), who, power.spends)
        state = ""
        if not uses_left(power, creature.sheet, encounter.status_of(creature)):
            state = "Lost to a wound"
        elif stock and not stock[1].left:
            state = "None left"
        elif wait:
            state = f"Ready in {plural(wait, 'round')}"
        icon, effect = "flame" if power.blow else "sparkles", effect_of(encounter, power)
        charge = power.recharge - wait, power.recharge
        found.append(PowerLine(power.name, icon, effect, state or "Ready", not state, *charge))
    return found


def in_words(figures: Figures) -> str:
    return sentence(", ".join(f"{name.lower()} {value}" for name, value in figures.items()))


def coverage(piece: Armour, plan: BodyPlan = HUMANOID) -> str:
    """The places that a piece of armour covers, such as "All but head"."""
    covered = [place for place in plan.places if is_covered(place, piece.covers)]
    bare = [place for place in plan.places if place not in covered]
    if not bare:
        return "Everywhere"
    words = ", ".join(bare if len(bare) < len(covered) else covered) or "nowhere"
    for limb in ("arm", "leg", "foreleg", "hind leg", "wing"):
        words = words.replace(f"left {limb}, right {limb}", f"{limb}s")
    return f"All but {words}" if len(bare) < len(covered) else sentence(words)


def handling(weapon: Weapon) -> str:
    return joined(
        weapon.skill,
        weapon.two_hands and "two hands",
        weapon.load_turns and f"{plural(weapon.load_turns, 'turn')} to load",
        weapon.spends and f"spends {weapon.spends}",
        weapon.poison and f"coated with {weapon.poison}",
    )


def protection(encounter: Encounter, creature: Creature) -> list[tuple[str, str, str]]:
    """The name, figures and coverage of a creature's armour, shield and resistances."""
    view, sheet = VIEWS[encounter.model], creature.sheet
    found = [
        (
            piece.name,
            in_words(view.armour_figures(encounter.rules, piece)),
            coverage(piece, sheet.plan),
        )
        for piece in sheet.armour
    ]
    found += [("Shield", "", "")] * sheet.shield
    if "resistances" in view.fields.creature:
        found += [(f"Resists {name}", str(points), "") for name, points in sheet.resistances]
    return found
