"""What comes with a wound or a power: a poison, a disease or a condition."""

from typing import cast

from rip_core.damage.board import PASS_OR_FAIL
from rip_core.damage.model import Exposure, Hit
from rip_core.damage.places import part_name
from rip_core.dice import USUAL_TARGET, Topic
from rip_core.fight.conditions import conditions
from rip_core.fight.conditions.effects import Condition, kind_of
from rip_core.fight.health import aid
from rip_core.fight.health.death import settle
from rip_core.fight.health.harm import inflict, is_new_harm
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Creature
from rip_core.messages import reasons
from rip_core.rules import Blow, Rider
from rip_core.rules.terms import MAX_STEP, DamageType
from rip_core.rules.wording import sentence

RESIST = Topic("resist", "Test", words=PASS_OR_FAIL)


def passes(board: Board, who: int, test: str, rule: str, against: str) -> bool:
    """Roll a test to resist a rider or a power, and return whether it passed."""
    topic = RESIST._replace(label=sentence(test))
    return board.test(topic, who, board.pool_step(who, test), USUAL_TARGET, rule, against)


def set_condition(board: Board, who: int, name: str) -> None:
    """Set a condition for its usual number of rounds."""
    kind = kind_of(name, board.rules)
    conditions.put(board, who, Condition(kind.name, kind.rounds or None))


def inflict_with(board: Board, who: int, hit: Hit, rider: Rider | None) -> None:
    """Deal a blow, and its coating and rider if the blow wounds."""
    before = board.creatures[who]
    inflict(board, who, hit)
    if (rider or hit.poison) and not hit.subdue and is_new_harm(board, before, board[who].body):
        place = _place_wounded(board, before)
        # A model with afflictions has already added the coating, along with the wound.
        if hit.poison and not board.model.expose:
            apply_rider(board, who, coating(hit.poison, hit.poison_strength), hit.source, place)
        if rider:
            apply_rider(board, who, rider, hit.source, place)


def _place_wounded(board: Board, before: Creature) -> str:
    """The place that has been hurt since `before`. Empty in a model without places."""
    earlier, now = (
        board.model.hurts(body, before.sheet, board.rules)
        for body in (before.body, board[before.id].body)
    )
    word = next((hurt.place for hurt in now if hurt not in earlier), "")
    return next((place for place in before.sheet.plan.places if part_name(place) == word), word)


def coating(poison: str, strength: int) -> Rider:
    """The rider that a weapon's coating counts as in the WikiRPS models."""
    return Rider("poison", poison, min(max(1, strength), MAX_STEP))


def further_hit(rider: Rider, place: str = "") -> Hit:
    """The hit that a poison or a disease deals in a model that has no afflictions."""
    blow = Blow(type=cast("DamageType", rider.kind), step=rider.strength)
    return Hit(blow, rider.name, place=place or None)


def apply_rider(board: Board, who: int, rider: Rider, source: str, place: str = "") -> None:
    """Apply a poison, disease or condition, unless the victim passes its test."""
    creature = board[who]
    if creature.death:
        return
    board.why("riders", reasons.RIDER, source=source, name=rider.name)
    if rider.test and passes(board, who, rider.test, "riders", rider.name):
        board.report("power", "resisted", creature, source=source)
    elif rider.kind == "condition":
        set_condition(board, who, rider.name)
    elif expose := board.model.expose:
        met = Exposure(rider.kind, rider.strength, rider.name)
        ill = expose(board, creature, creature.body, met)
        settle(board, who, ill, hurt=ill != creature.body)
        aid.reassess(board, who)
    else:
        inflict(board, who, further_hit(rider, place))
