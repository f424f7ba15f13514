"""What a new wound does: bleeding, going down, dying."""

from operator import attrgetter
from typing import cast

from rip_core.damage import timers
from rip_core.damage.board import PASS_OR_FAIL, BaseBoard, Someone
from rip_core.damage.model import Hit, Measure
from rip_core.damage.traits import BURNING
from rip_core.damage.wounds import afflictions, messages, pace, signs
from rip_core.damage.wounds.body import MAX_WOUNDS, Affliction, Wound, Wounds
from rip_core.damage.wounds.severity import NO_WOUND, counted_as, hit_again
from rip_core.dice import Topic, amount, parse
from rip_core.rules import MINUTE, Refusal, Rules
from rip_core.rules.bodies import LEGS, LIMBS
from rip_core.rules.records import fields_except
from rip_core.rules.tables import Effect
from rip_core.rules.terms import RANK, Place, Severity

BLEED = Topic("bleed", "Bleed die", amounts=("bleed",), follows=True)
STAY_UP = Topic("stay-up", "Constitution", words=PASS_OR_FAIL, follows=True)
FELLING = ("down", "lost and down", "dying", "dead")
MAX_BLEED = 99
# What `_new_wound` reads. Naming no more of the sheet lets most creatures share its results.
_MEASURE_KEY = fields_except(Measure, "armour", "given")
_SHEET_KEY = attrgetter("extra", "body_plan", "traits.no_vitals", "traits.bloodless")


def effect_of(rules: Rules, severity: Severity, place: Place) -> Effect:
    if not rules.wound_effects:
        return "nothing more"
    row = rules.effects[RANK[severity]]
    if place in LIMBS:
        return row.leg if place in LEGS else row.arm
    return row.torso if place == "torso" else row.vital


def graded(board: BaseBoard, who: Someone, wound: Wound) -> Wound:
    """The wound with the effects of its place and severity, before any test."""
    rules = board.rules
    effect = effect_of(rules, wound.severity, counted_as(who.sheet, wound.place))
    # The second such leg brings it down, which `signs.status` works out.
    spare_leg = (
        effect in ("down", "lost and down") and wound.place in LEGS and who.sheet.plan.legs >= 4
    )
    if spare_leg:
        effect = "useless" if effect == "down" else effect
        board.why("limbs", messages.SPARE_LEG)
    elif board.logging and effect != "nothing more":
        board.why(
            "effects", messages.EFFECT, severity=wound.severity, place=wound.place, effect=effect
        )
    down = effect in FELLING and not spare_leg
    drops = who.sheet.extra and RANK[wound.severity] >= RANK[rules.extras_drop_at]
    if drops and rules.wound_effects and not down:
        board.why("extras", messages.EXTRA_DROPS, severity=rules.extras_drop_at)
        down = True
    dying = timers.start(board.now, rules.dying_minutes * MINUTE) if effect == "dying" else None
    return wound._replace(effect=effect, down=down, dying=dying)


def bleeding(board: BaseBoard, wound: Wound, points: int) -> Wound:
    """The wound with this many points still to lose."""
    if not points or not board.rules.blood_loss:
        return wound._replace(bleeding=0, drip=None)
    drip = wound.drip or timers.start(board.now, board.rules.bleed_minutes * MINUTE)
    return wound._replace(bleeding=points, drip=drip)


def suffer(
    board: BaseBoard, who: Someone, body: Wounds, hit: Hit, measure: Measure
) -> tuple[Wounds, bool]:
    if measure.grade == NO_WOUND:
        hit.report(board, who, "no wound", place=measure.place, armour=measure.armour)
        return body, False
    if earlier := body.wounds:
        measure = hit_again(board, body, measure)
    if measure.grade == "stunned" and who.sheet.traits.mindless:
        board.why("mindless", messages.NOT_STUNNED)
        hit.report(board, who, "no wound", place=measure.place)
        return body, False
    if len(earlier) >= MAX_WOUNDS:
        raise Refusal(f"A creature can carry {MAX_WOUNDS} wounds at most. Remove some first.")
    burn = hit.blow.kind in BURNING
    key = "wound", _MEASURE_KEY(measure), _SHEET_KEY(who.sheet), burn, hit.subdue
    wound = board.recall(key, _new_wound, board, who, measure, burn, hit.subdue)
    effect, bleed = wound.effect, wound.bleed
    stunned = effect == "loses next action"
    if effect == "dead":
        body = body._replace(doom=wound.cause)
    if measure.grade == "stunned":
        # It leaves no wound, so any harsher effect from the house rules passes like a faint.
        hit.report(board, who, "stunned", "stunned", place=wound.place, armour=measure.armour)
        if wound.down or (effect == "test or down" and not stays_up(board, who)):
            body = _fainted(board, body)
        return body, stunned

    last_id = body.last_id + 1
    wound = _started(wound, last_id, hit.source, board.now)
    if board.logging:
        outcome = "scarred" if wound.scars else "wounded"
        hit.report(board, who, outcome, bleed=bleed, armour=measure.armour, **wound.facts)
    wounds = (*earlier, wound)
    if bleed and board.rules.blood_loss:
        bled = body._replace(
            wounds=wounds, last_id=last_id, blood=body.blood + bleed, new_blood=None
        )
        body = afflictions.after_blood_loss(board, who, body, bled)
    else:
        body = body._replace(wounds=wounds, last_id=last_id)
    if hit.poison:
        body = afflictions.poison(
            board, who, body, Affliction(0, "poison", hit.poison, hit.poison_strength)
        )
    tested = not wound.down and _must_test(board, who, body, earlier, wound)
    if tested and not stays_up(board, who):
        body = _fainted(board, body)
    # The wound has its own timers, but blood lost to a burn starts to come back at once.
    return pace.retimed(board, body) if burn else body, stunned


def _new_wound(board: BaseBoard, who: Someone, measure: Measure, burn: bool, subdue: bool) -> Wound:
    """A wound with its effects, bleeding and timers. The forecast may reuse it at a later time."""
    wound = graded(board, who, Wound(0, measure.place, cast("Severity", measure.grade), "", burn))
    if subdue and wound.effect in ("dying", "dead"):
        wound = wound._replace(effect="down", dying=None)
    if wound.severity == "stunned":
        return wound
    if not subdue and (bleed := _roll_bleed(board, who, *measure.bleed)):
        wound = bleeding(board, wound._replace(bleed=bleed), 0 if burn else bleed)
    return pace.healing(board, wound, None)


def _started(like: Wound, number: int, source: str, now: int) -> Wound:
    """A wound like one from `_new_wound`, with its id and source, and its timers starting now."""
    drip, dying, healing, infection = like.drip, like.dying, like.healing, like.infection
    return Wound(
        number,
        like.place,
        like.severity,
        source,
        like.burn,
        like.effect,
        like.down,
        like.bleed,
        like.bleeding,
        drip and timers.start(now, drip.span),
        dying and timers.start(now, dying.span),
        healing=healing and timers.start(now, healing.span),
        infection=infection and timers.start(now, infection.span),
        taken=timers.Stamp(now),
    )


def stays_up(board: BaseBoard, who: Someone) -> bool:
    """Roll the constitution test to stay standing."""
    passed = board.test(STAY_UP, who.id, who.sheet.constitution, board.rules.down_target, "down")
    if passed:
        board.report("state", "stayed up", who)
    return passed


def _fainted(board: BaseBoard, body: Wounds) -> Wounds:
    return body._replace(faint=timers.start(board.now, board.rules.retest_minutes * MINUTE))


def _roll_bleed(board: BaseBoard, who: Someone, least: int, most: int) -> int:
    if most and who.sheet.traits.bloodless:
        board.why("bloodless", messages.NO_BLEED)
        return 0
    if least == most:
        return least
    dice = parse(board.rules.bleed_dice)
    rolled = board.dice.roll(BLEED, who.id, dice)
    if isinstance(rolled, str):
        board.why("override", messages.BLEED_GIVEN, answer=rolled)
        return min(MAX_BLEED, amount(rolled))
    bleed = min(most, max(least, most + 1 - rolled))
    if board.logging:
        board.why(
            "bleed",
            messages.BLEED,
            start=most + 1,
            rolled=rolled,
            dice=dice,
            least=least,
            bleed=bleed,
        )
    return bleed


def _must_test(
    board: BaseBoard, who: Someone, body: Wounds, earlier: tuple[Wound, ...], wound: Wound
) -> bool:
    """Whether the wound calls for a constitution test, in a body that is still standing."""
    rules = board.rules
    second = (
        earlier
        and wound.severity == "crippled"
        and rules.wound_effects
        and rules.second_wound_tests
        and any(RANK[other.severity] >= RANK["crippled"] for other in earlier)
    )
    if not (second or wound.effect == "test or down"):
        return False
    if not signs.status(body, who.sheet, rules, False).able:
        return False
    if second:
        board.why("second-wound", messages.SECOND_WOUND)
    return True
