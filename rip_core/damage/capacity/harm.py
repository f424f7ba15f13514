"""Hits, shock and its drain, and what happens to a depleted place."""

from functools import partial

from rip_core.damage import timers, traits
from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.capacity import messages
from rip_core.damage.capacity.body import FULL, PARTS, Capacities, Part, armour_points
from rip_core.damage.capacity.medicine import scheduled
from rip_core.damage.capacity.signs import tone_of
from rip_core.damage.damage_steps import blow_dice, roll_damage
from rip_core.damage.model import Curable, Grade, Hit, Measure, mending_roll
from rip_core.damage.places import as_part, where
from rip_core.dice import Notation, Topic, amount
from rip_core.rules import MINUTE, Rules, Sheet
from rip_core.rules.bodies import LIMBS
from rip_core.rules.spells import Cure
from rip_core.rules.terms import Place
from rip_core.rules.wording import sentence

DAMAGE = Topic("damage", "Damage", amounts=("points",))
ABDOMEN = Topic("abdomen", "A destroyed abdomen")
DRAIN = 10


def is_weak_part(sheet: Sheet, place: Place | None) -> bool:
    spot = sheet.weak_spot
    return spot is not None and place == as_part(spot)


def _points(board: BaseBoard, who: Someone, hit: Hit, dice: Notation, weak: bool) -> int:
    rolled = roll_damage(board, who, hit, DAMAGE, dice)
    each = board.rules.points_per_roll
    points = amount(rolled) if isinstance(rolled, str) else rolled * each
    if board.logging and isinstance(rolled, int):
        board.why("points", messages.POINTS, rolled=rolled, each=each, points=points)
    return traits.damage_taken(board, who, hit.blow, points, weak=weak, unit=each)


def _points_at(board: BaseBoard, who: Someone, hit: Hit, place: Place | None) -> partial[int]:
    dice, weak = blow_dice(board.rules, hit.blow), is_weak_part(who.sheet, place)
    return partial(_points, board, who, hit, dice, weak)


def grade(board: BaseBoard, who: Someone, _body: Capacities, hit: Hit) -> partial[int]:
    """A function that rolls a hit's points. The place is rolled only if there is a weak spot."""
    place = where(board, who, hit, progressive=True) if who.sheet.weak_spot else None
    return _points_at(board, who, hit, place)


def worth(sheet: Sheet, rules: Rules, points: Grade) -> float:
    """The points as a share of the torso's capacity and armour."""
    return min(1, int(points) / (FULL + armour_points(sheet, rules, "torso")))


def measure(board: BaseBoard, who: Someone, _body: Capacities, hit: Hit) -> Measure:
    place = where(board, who, hit, progressive=True)
    return Measure(_points_at(board, who, hit, place)(), place)


def suffer(
    board: BaseBoard, who: Someone, body: Capacities, hit: Hit, measure: Measure
) -> tuple[Capacities, bool]:
    part, points = body.part(measure.place), int(measure.grade)
    if part.gone or not points:
        hit.report(board, who, "part lost already" if points else "no harm", **part.facts)
        return body, False
    absorbed = min(points, part.armour_left(who.sheet, board.rules))
    reached = points - absorbed
    part = part._replace(loss=part.loss + reached, armour_spent=part.armour_spent + absorbed)
    if hit.subdue and reached and (part.left <= 0 or part.at_half(who.sheet, board.rules)):
        return _knocked_out(board, who, body, hit, part), False
    if absorbed and board.logging:
        board.why("points", messages.ARMOUR_TAKES, absorbed=absorbed, points=points)
    if not reached:
        hit.report(board, who, "absorbed", amount=points, **part.facts)
        return body.with_part(part), False
    if board.logging:
        board.why("capacity", messages.LOSS, part=part.name, loss=part.loss, capacity=part.capacity)
        left = max(0, part.left)
        hit.report(board, who, "part hurt", tone_of(part), amount=reached, left=left, **part.facts)
    return struck(board, who, body, part), False


def _knocked_out(
    board: BaseBoard, who: Someone, body: Capacities, hit: Hit, part: Part
) -> Capacities:
    """Knock out with a subduing blow, whose loss stops just short of shock."""
    before = body.part(part.place).loss
    part = part._replace(loss=max(before, min(part.loss, part.capacity - 1)))
    while part.loss > before and part.at_half(who.sheet, board.rules):
        part = part._replace(loss=part.loss - 1)
    figures = {"amount": part.loss - before, "left": max(0, part.left)}
    hit.report(board, who, "part hurt", tone_of(part), **figures, **part.facts)
    return scheduled(board, body.with_part(part)._replace(unconscious=True))


def struck(board: BaseBoard, who: Someone, body: Capacities, part: Part) -> Capacities:
    """The body with a place's new loss, and the shock and depletion that it brings."""
    body = body.with_part(part)
    if part.left <= 0 or part.at_half(who.sheet, board.rules):
        if board.logging and not body.shock and (part.left > 0 or part.place in LIMBS):
            board.why("half", messages.HALF_LOST, part=part.name)
            if who.sheet.traits.bloodless:
                board.why("bloodless", messages.NO_DRAIN)
            else:
                board.why("shock", messages.SHOCK, points=DRAIN)
            board.report("state", "shock", who, tone="crippled")
        if part.place == "head":
            body = body._replace(unconscious=True)
        body = draining(board, who, body.shocked())
    if part.left <= 0:
        body = _depleted(board, who, body, part)
    return scheduled(board, body)


def draining(board: BaseBoard, who: Someone, body: Capacities) -> Capacities:
    """Start a drain on each place at half in a body in shock, and stop any other."""
    bleeds = body.shock and not who.sheet.traits.bloodless
    for part in body.parts:
        drains = bleeds and part.left > 0 and part.at_half(who.sheet, board.rules)
        timer = (part.drain or timers.start(board.now, MINUTE)) if drains else None
        if timer != part.drain:
            body = body.with_part(part._replace(drain=timer))
    return body


def refit(
    board: BaseBoard, who: Someone, body: Capacities, _sheet: Sheet, _rules: Rules
) -> Capacities:
    """Apply a changed sheet or changed rules. Other armour changes which places are at half."""
    return scheduled(board, draining(board, who, body))


def drain(board: BaseBoard, who: Someone, body: Capacities) -> Capacities:
    """Take the points of each drain that is due."""
    for part in body.parts:
        if part.drain and part.drain.due <= board.now:
            loss = min(part.capacity, part.loss + DRAIN)
            drained = part._replace(loss=loss, drain=part.drain.again())
            body = body.with_part(drained)
            if drained.left <= 0:
                board.why("shock", messages.DRAINED, points=DRAIN, part=part.name)
                body = _depleted(board, who, body, drained)
    return body


def starve(board: BaseBoard, who: Someone, body: Capacities, famished: bool) -> Capacities:
    if famished and board.rules.famine_points:
        torso = body.part("torso")
        body = struck(board, who, body, torso._replace(loss=torso.loss + board.rules.famine_points))
    return body._replace(day=timers.a_day_later(body.day))


def regenerate(board: BaseBoard, who: Someone, body: Capacities, resting: bool) -> Capacities:
    """Heal the worst place."""
    if body.mending:
        part = min(body.mending, key=lambda part: part.left)
        rolled = traits.regrowth(board, who, resting=resting)
        body = body.with_part(_healed(board, who, part, rolled, "regenerated"))
    return _recovered(board, who, body, "regenerates")


def curable(body: Capacities, cure: Cure) -> tuple[Curable, ...]:
    """The places that can be mended. This model has nothing to treat."""
    parts = sorted(body.mending, key=lambda part: part.left) if cure == "mend" else ()
    return tuple(Curable(PARTS.index(part.place) + 1, sentence(part.name)) for part in parts)


def cure(board: BaseBoard, who: Someone, body: Capacities, _cure: Cure, item: int) -> Capacities:
    part = _healed(board, who, body.part(PARTS[item - 1]), mending_roll(board, who), "mended")
    return _recovered(board, who, body.with_part(part), "mending")


def _healed(board: BaseBoard, who: Someone, part: Part, rolled: int, outcome: str) -> Part:
    healed = min(part.loss, rolled * board.rules.points_per_roll)
    board.report("healing", outcome, who, tone="good", amount=healed, **part.facts)
    part = part._replace(loss=part.loss - healed)
    # This can stop a drain but never start one, or a depleted place would run out for ever.
    return part._replace(drain=part.drain if part.at_half(who.sheet, board.rules) else None)


def _recovered(board: BaseBoard, who: Someone, body: Capacities, rule: str) -> Capacities:
    """End shock once no place is at half, and critical once none is hurt, lost limbs aside."""
    if not any(part.at_half(who.sheet, board.rules) for part in body.mending):
        if body.shock:
            board.why(rule, messages.NO_PLACE_AT_HALF)
            board.report("state", "out of shock", who, tone="good")
        body = body._replace(shock=False, unconscious=False)
    if not any(part.loss and not part.gone for part in body.parts):
        body = body._replace(critical=None)
    return scheduled(board, body)


def _depleted(board: BaseBoard, who: Someone, body: Capacities, part: Part) -> Capacities:
    """Apply what happens when a place has no capacity left: a lost limb, critical, or death."""
    rules = board.rules
    part = part._replace(drain=None)
    board.why("depleted", messages.DEPLETED, part=part.name, left=part.left)
    if part.place in LIMBS:
        board.report("part", "lost", who, tone="blasted", **part.facts)
        return body.with_part(part._replace(loss=part.capacity, destroyed=True))
    if part.place == "vitals" and who.sheet.traits.no_vitals:
        board.why("no-vitals", messages.NO_VITALS)
        board.report("part", "depleted", who, tone="blasted", **part.facts)
        return body.with_part(part._replace(loss=part.capacity))
    if part.place == "vitals" and rules.abdomen == "ask the GM":
        asked = not part.destroyed and not body.doom
        part = part._replace(loss=part.capacity, destroyed=True)
        if asked:
            board.stop_for(who)
        if asked and board.dice.rule(ABDOMEN, who.id, ("critical", "dead")) == "dead":
            return body.with_part(part)._replace(doom="a destroyed abdomen", critical=part.place)
    body = body.with_part(part)
    if part.left == 0:
        if body.critical and not body.doom:  # the first time, "is critical" says it
            board.report("part", "depleted", who, tone="blasted", **part.facts)
        return body._replace(critical=body.critical or part.place)
    recoverable = None
    if part.left >= -rules.recover_margin:
        board.why("margins", messages.RECOVERABLE, margin=rules.recover_margin)
        window = timers.start(board.now, rules.recover_minutes * MINUTE)
        recoverable = body.recoverable if body.doom else window
    return body._replace(doom=f"a destroyed {part.name}", recoverable=recoverable)
