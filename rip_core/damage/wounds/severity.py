"""How bad a blow is: the place, penetration against armour, and the wound tables."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from itertools import product, repeat, starmap
from operator import eq
from typing import cast

from rip_core.damage import traits
from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Grade, Hit, Measure
from rip_core.damage.places import where
from rip_core.damage.wounds import messages
from rip_core.damage.wounds.body import Wounds
from rip_core.dice import Topic, amount, parse
from rip_core.messages import reasons
from rip_core.rules import MINUTE, Armour, Rules, Sheet
from rip_core.rules.bodies import ANATOMY, BODY_PLANS, LIMBS, is_covered
from rip_core.rules.tables import WoundRow, band
from rip_core.rules.terms import RANK, SEVERITIES, Place, Severity
from rip_core.rules.traits import NO_TRAITS
from rip_core.rules.wording import plural

NO_WOUND = "no wound"
WOUND = Topic("wound", "Wound die", words=(NO_WOUND, *SEVERITIES), amounts=("result",))
# A burn rolls nothing. Asking with a one-sided die leaves the GM a place to overrule it.
BURN = WOUND._replace(label="Burn", follows=True, secret=True)
D3, NO_DIE = parse("d3"), parse("0")
_TABLES = {"cut": "cutting", "pierce": "piercing", "firearm": "firearm", "blunt": "blunt"}
_HUMAN_REGIONS = (("head",), ("torso",), ("left arm", "right arm"), ("left leg", "right leg"))
# Each body's places in each region. One that it lacks is as well covered as its torso.
_REGIONS = {
    plan.id: [
        [p for p in plan.places if ANATOMY[p].like in like] or ["torso"] for like in _HUMAN_REGIONS
    ]
    for plan in BODY_PLANS.values()
}
VULNERABLE_BY = 2
# A blow before its die: the place, whether that is a weak spot, and what `_past_armour` gives.
_Through = tuple[Place, bool, str, int, str]


def counted_as(sheet: Sheet, place: Place) -> Place:
    """The place as the wound tables see it. With no vitals, those and the neck are torso."""
    return "torso" if sheet.traits.no_vitals and place in ("vitals", "neck") else place


def place_key(sheet: Sheet, hit: Hit) -> Callable[[Place], Hashable]:
    """A key that is equal for places where a blow would be equally severe."""
    weak_spot, spiked = sheet.weak_spot, hit.blow.short_spike
    if hit.blow.kind in traits.BURNING:
        return partial(eq, weak_spot)
    armour = [piece.covers for piece in sheet.armour]

    def key(place: Place) -> Hashable:
        counted = counted_as(sheet, place)
        covered = map(is_covered, repeat(counted), armour)
        return place == weak_spot, spiked and counted in LIMBS, *covered

    return key


def fresh_wounds(body: Wounds, sheet: Sheet, rules: Rules, now: int) -> dict[Place, int]:
    """By place, the number of wounds that make a blow there worse."""
    if not body.wounds:
        return {}
    places = sheet.plan.places
    counts = {place: _fresh_at(counted_as(sheet, place), body, rules, now) for place in places}
    return {place: count for place, count in counts.items() if count}


def _fresh_at(place: Place, body: Wounds, rules: Rules, now: int) -> int:
    count, since = 0, now - rules.hit_again_minutes * MINUTE
    for wound in body.wounds if rules.hit_again else ():
        if wound.place == place and wound.taken and wound.taken.at > since:
            count += 1
    return count


def hit_again(board: BaseBoard, body: Wounds, measure: Measure) -> Measure:
    """The measure, one severity worse for each fresh wound in its place."""
    wounds = _fresh_at(measure.place, body, board.rules, board.now)
    if not wounds or measure.given or measure.grade in (NO_WOUND, SEVERITIES[-1]):
        return measure
    severity, place = cast("Severity", measure.grade), measure.place
    worse = SEVERITIES[min(RANK[severity] + wounds, len(SEVERITIES) - 1)]
    if board.logging:
        figures = {"severity": severity, "worse": worse, "wounds": plural(wounds, "fresh wound")}
        board.why("hit-again", messages.HIT_AGAIN, place=place, **figures)
    return Measure(worse, place, measure.bleed, measure.armour)


def grade(board: BaseBoard, who: Someone, body: Wounds, hit: Hit) -> Grade | partial[Grade]:
    if hit.blow.kind in traits.BURNING and not (who.sheet.traits.weak_spot or body.wounds):
        blow = _through_armour(board, who, hit, "torso")  # it is as bad in any place
        return _graded(board, who, body, hit, blow)
    blow = _through_armour(board, who, hit, where(board, who, hit))
    return partial(_graded, board, who, body, hit, blow)


def worth(sheet: Sheet, rules: Rules, severity: Grade) -> float:
    """1 for a severity that usually fells this creature, and half as much for each one below."""
    if severity == NO_WOUND or (severity == "stunned" and sheet.traits.mindless):
        return 0
    fells = rules.extras_drop_at if sheet.extra else "disabled"
    return min(1, 2.0 ** (RANK[cast("Severity", severity)] - RANK[fells]))


def measure(board: BaseBoard, who: Someone, _body: Wounds, hit: Hit) -> Measure:
    """What the tables give. `hit_again` is left to `suffer`, so the forecast can cache this."""
    return _rolled(board, who, hit, _through_armour(board, who, hit, where(board, who, hit)))


def _graded(board: BaseBoard, who: Someone, body: Wounds, hit: Hit, blow: _Through) -> Grade:
    rolled = _rolled(board, who, hit, blow)
    return (hit_again(board, body, rolled) if body.wounds else rolled).grade


def _through_armour(board: BaseBoard, who: Someone, hit: Hit, place: Place) -> _Through:
    monstrous = who.sheet.traits != NO_TRAITS
    weak = monstrous and traits.is_weak_spot(who.sheet, place)
    if monstrous and counted_as(who.sheet, place) != place:
        board.why("no-vitals", messages.NO_VITALS, place=place)
        place = "torso"
    burn = hit.blow.kind in traits.BURNING
    damage = hit.blow.damage
    if hit.strength and not burn:
        damage += hit.strength
        if board.logging:
            board.why(
                "armour",
                messages.STRENGTH,
                source=hit.source,
                damage=hit.blow.damage,
                strength=hit.strength,
                total=damage,
            )
    if hit.percent < 100:
        damage = damage * hit.percent // 100
        board.why("through", messages.THROUGH, percent=hit.percent, damage=damage)
    if burn:
        return place, weak, "burning", _past_cover(board, who.sheet, hit, damage), ""
    return place, weak, *_past_armour(board, who.sheet, hit, place, damage)


def _rolled(board: BaseBoard, who: Someone, hit: Hit, blow: _Through) -> Measure:
    place, weak, table, left, turned = blow
    burn = table == "burning"
    topic, die = (BURN, NO_DIE) if burn else (WOUND, D3)
    answer = board.dice.roll(topic, who.id, die, 0, hit.about)
    rows: tuple[WoundRow, ...] = getattr(board.rules, table)

    if isinstance(answer, int):
        result = left + answer
        if board.logging and not burn:
            board.why("result", messages.RESULT, damage=left, rolled=answer, result=result)
    else:
        board.why("override", messages.RESULT_GIVEN, answer=answer)
        if answer in WOUND.words:
            bleeds = [(r.least_bleed, r.most_bleed) for r in rows if r.severity == answer]
            worst = rows[-1].least_bleed, rows[-1].most_bleed
            return Measure(answer, place, bleeds[0] if bleeds else worst, given=True)
        result = amount(answer)
    if who.sheet.traits != NO_TRAITS:
        result = _after_traits(board, who, hit, result, weak=weak)
    if result <= 0:
        board.why("no-wound", messages.NO_WOUND)
        return Measure(NO_WOUND, place, armour=turned)
    row = band(rows, result)
    if board.logging:
        name = table.replace("_", " ").capitalize()
        rule = table.replace("_", "-")
        reason = messages.TABLE_WITH_BLEED if row.most_bleed else messages.TABLE
        board.why(
            rule,
            reason,
            table=name,
            result=result,
            severity=row.severity,
            least=row.least_bleed,
            most=row.most_bleed,
        )
    return Measure(row.severity, place, (row.least_bleed, row.most_bleed), turned)


def _after_traits(board: BaseBoard, who: Someone, hit: Hit, result: int, *, weak: bool) -> int:
    harm = traits.harm_by_kind(hit.blow)
    if traits.is_immune(board, who, harm):
        return 0
    if harm in who.sheet.traits.vulnerable:
        board.why(
            "immune", reasons.VULNERABLE, harm=harm, figure=result, left=result + VULNERABLE_BY
        )
        result += VULNERABLE_BY
    return traits.hardened(board, who, result, weak=weak)


@lru_cache(maxsize=256)
def _regions_covered(armour: tuple[Armour, ...], body: str, lightning: bool) -> int:
    useful = [piece.covers for piece in armour if not (piece.metal and lightning)]
    regions = 0
    for places in _REGIONS[body]:
        regions += any(starmap(is_covered, product(places, useful)))
    return regions


def _past_cover(board: BaseBoard, sheet: Sheet, hit: Hit, damage: int) -> int:
    """The damage of a burn, less what the regions covered by armour take off."""
    regions = _regions_covered(sheet.armour, sheet.body_plan, hit.blow.kind == "lightning")
    taken = board.rules.burn_cover[regions].takes_off
    if board.logging:
        board.why(
            "burn-cover",
            messages.COVER,
            damage=damage,
            taken=taken,
            regions=regions,
            left=damage - taken,
        )
    return damage - taken


def _best_piece(sheet: Sheet, place: Place, *, weak: bool) -> tuple[Armour | None, int]:
    """The piece that counts on a place, and its stop against this blow."""
    best, best_stop, most = None, 0, -1
    for piece in sheet.armour:
        if is_covered(place, piece.covers):
            stop = piece.stop if weak or not piece.weak_only else 0
            if (stop + piece.padding, stop) > (most, best_stop):
                best, best_stop, most = piece, stop, stop + piece.padding
    return best, best_stop


def _past_armour(
    board: BaseBoard, sheet: Sheet, hit: Hit, place: Place, damage: int
) -> tuple[str, int, str]:
    """The table to use, the damage left, and any metal piece that turned an edge or a point."""
    blow = hit.blow
    table = _TABLES[blow.kind]
    if blow.short_spike and table == "piercing" and place in LIMBS:
        table = "short_spikes"
    piece, stop = _best_piece(sheet, place, weak=damage < board.rules.weak_attack_below)
    if piece is None:
        if board.logging:
            board.why("armour", messages.NO_ARMOUR, place=place)
        return table, damage, ""
    penetration = max(0, blow.penetration - hit.penetration_lost)
    if table == "blunt" or penetration < stop:
        left = damage - piece.padding
        if board.logging:
            reason = messages.ARMOUR_SOFTENS if table == "blunt" else messages.ARMOUR_HOLDS
            board.why(
                "stopped",
                reason,
                armour=piece.name,
                stop=stop,
                penetration=penetration,
                damage=damage,
                padding=piece.padding,
                left=left,
            )
        return "blunt", left, piece.name if piece.metal and table != "blunt" else ""
    padding = max(0, piece.padding - (penetration - stop))
    if board.logging:
        board.why(
            "armour",
            messages.ARMOUR_PIERCED,
            armour=piece.name,
            stop=stop,
            penetration=penetration,
            damage=damage,
            padding=padding,
            left=damage - padding,
        )
    return table, damage - padding, ""
