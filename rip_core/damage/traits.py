"""How a creature's traits change a blow, in every damage model."""

from rip_core.damage.board import BaseBoard, Someone
from rip_core.dice import Topic
from rip_core.dice.pools import D6
from rip_core.messages import reasons
from rip_core.rules import Blow, Sheet
from rip_core.rules.terms import KINDS, MINUTE, Place
from rip_core.rules.traits import HARM_OF_TYPE, NO_TRAITS

BURNING = ("fire", "cold", "lightning")
REGENERATION = Topic("regeneration", "Regeneration", follows=True)


def harm_by_kind(blow: Blow) -> str:
    """A blow's kind of harm in RIP, where acid, gas and the like use the burning table."""
    typed = HARM_OF_TYPE.get(blow.type, blow.type)
    return typed if blow.kind in BURNING and typed not in KINDS else blow.kind


def harm_by_type(blow: Blow) -> str:
    """A blow's kind of harm in WikiRPS: by its type, but for bullets and the default type."""
    if blow.type == "bash" or (blow.type, blow.kind) == ("pierce", "firearm"):
        return blow.kind
    return HARM_OF_TYPE.get(blow.type, blow.type)


def immunity(sheet: Sheet, harm: str) -> str:
    """The rule by which a kind of harm does nothing to a creature, if there is one."""
    traits = sheet.traits
    if harm in traits.immune:
        return "immune"
    if traits.bloodless and harm in ("poison", "disease", "famine"):
        return "bloodless"
    return "mindless" if traits.mindless and harm == "overcome" else ""


def is_immune(board: BaseBoard, who: Someone, harm: str) -> bool:
    """Whether a kind of harm does nothing to a creature. If so, the reason is logged."""
    if rule := immunity(who.sheet, harm):
        board.why(rule, reasons.IMMUNE, who=who.sheet.name, harm=harm)
    return bool(rule)


def hardened(board: BaseBoard, who: Someone, figure: int, *, weak: bool, unit: int = 1) -> int:
    """A result, net damage or points after half damage and toughness, unless on a weak spot."""
    traits = who.sheet.traits
    if figure <= 0 or not (traits.half_damage or traits.tough):
        return figure
    if weak:
        board.why("weak-spot", reasons.WEAK_SPOT, who=who.sheet.name)
        return figure
    if traits.half_damage:
        if board.logging:
            board.why("half-damage", reasons.HALVED, figure=figure, left=figure // 2)
        figure //= 2
    if traits.tough:
        left = max(0, figure - traits.tough * unit)
        if board.logging:
            board.why("tough", reasons.TOUGH, tough=traits.tough, figure=figure, left=left)
        figure = left
    return figure


def damage_taken(
    board: BaseBoard, who: Someone, blow: Blow, damage: int, *, weak: bool, unit: int = 1
) -> int:
    """WikiRPS's net damage or points, after immunity, vulnerability and toughness."""
    if who.sheet.traits == NO_TRAITS:
        return damage
    harm = harm_by_type(blow)
    if is_immune(board, who, harm):
        return 0
    if damage and harm in who.sheet.traits.vulnerable:
        board.why("immune", reasons.VULNERABLE, harm=harm, figure=damage, left=2 * damage)
        damage *= 2
    return hardened(board, who, damage, weak=weak, unit=unit)


def is_weak_spot(sheet: Sheet, place: Place | None) -> bool:
    return place is not None and place == sheet.weak_spot


def regrowth(board: BaseBoard, who: Someone, *, resting: bool) -> int:
    """What WikiRPS regeneration heals: a d6 in a turn, or 3 for each turn of a quiet minute."""
    if resting:
        healed = 3 * MINUTE // board.rules.cycle_seconds
        board.why("regenerates", reasons.REGENERATES_AT_REST)
        return healed
    healed = int(board.dice.roll(REGENERATION, who.id, D6))
    board.why("regenerates", reasons.REGENERATES, rolled=healed)
    return healed
