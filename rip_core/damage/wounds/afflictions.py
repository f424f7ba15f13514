"""Poison, disease, famine and lost blood: harm that weakens and does not wound."""

from rip_core.damage import timers, traits
from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Exposure
from rip_core.damage.wounds import messages
from rip_core.damage.wounds.body import MAX_AFFLICTIONS, Affliction, Wounds
from rip_core.dice import Topic, amount, parse
from rip_core.messages import reasons
from rip_core.rules import HOUR, Refusal, Rules, Sheet
from rip_core.rules.tables import WeaknessRow, band
from rip_core.rules.terms import AfflictionKind

POISON = Topic("poison", "Poison die", amounts=("rating",), follows=True, secret=True)
BLOOD_LOSS = "blood loss"


def weakness(rules: Rules, rating: int) -> WeaknessRow | None:
    return band(rules.weakness, rating) if rating > 0 else None


def blood_rating(body: Wounds, sheet: Sheet, rules: Rules) -> int:
    """Lost blood as a rating, or 0 while it has no effect."""
    if not (blood := body.blood) or not rules.blood_loss:
        return 0
    rating = blood - sheet.constitution
    return rating if rating > rules.harmless_blood else 0


def highest_survivable(rules: Rules) -> int:
    """The highest rating of an affliction or of blood loss that does not kill."""
    return min((row.low - 1 for row in rules.weakness if row.effect == "fatal"), default=10**9)


def growth_hours(rules: Rules, kind: AfflictionKind) -> int:
    return int(getattr(rules, f"{kind}_hours"))


def pace_of(rules: Rules, affliction: Affliction) -> int:
    """The hours that it takes to grow a point, or would take but for its treatment."""
    if not affliction.shedding:
        return affliction.growth.span // HOUR if affliction.growth else 0
    return growth_hours(rules, affliction.kind) if affliction.hours is None else affliction.hours


def with_pace(rules: Rules, affliction: Affliction, hours: int) -> Affliction:
    """The affliction with its hours to grow a point stored, for when treatment stops."""
    usual = hours == growth_hours(rules, affliction.kind)
    return affliction._replace(hours=None if usual else hours)


def refit(board: BaseBoard, who: Someone, body: Wounds, sheet: Sheet, rules: Rules) -> Wounds:
    """Apply a changed sheet or changed rules, which can make a rating fatal."""
    if who.sheet.traits.bloodless and not sheet.traits.bloodless:
        dry = (wound._replace(bleeding=0, drip=None) for wound in body.wounds)
        return body.with_wound(*dry)._replace(blood=0, new_blood=None, afflictions=())
    blood = blood_rating(body, sheet, rules), blood_rating(body, who.sheet, board.rules)
    ratings = [(BLOOD_LOSS, *blood), *((a.name, a.rating, a.rating) for a in body.afflictions)]
    for name, before, now in ratings:
        if before <= highest_survivable(rules) and now > highest_survivable(board.rules):
            return body._replace(doom=name)
    return body


def lose_blood(board: BaseBoard, who: Someone, body: Wounds, points: int) -> Wounds:
    if not points:
        return body
    return after_blood_loss(
        board, who, body, body._replace(blood=body.blood + points, new_blood=None)
    )


def after_blood_loss(board: BaseBoard, who: Someone, earlier: Wounds, body: Wounds) -> Wounds:
    """Apply and report the weakness of a body that has lost more blood than it had `earlier`."""
    sheet, rules = who.sheet, board.rules
    if not (after := blood_rating(body, sheet, rules)):
        return body
    before = blood_rating(earlier, sheet, rules)
    if board.logging and weakness(rules, before) != weakness(rules, after):
        board.why(
            "blood",
            messages.BLOOD_RATING,
            blood=body.blood,
            constitution=sheet.constitution,
            rating=after,
        )
    return worsened(board, who, body, BLOOD_LOSS, before, after)


def worsened(
    board: BaseBoard, who: Someone, body: Wounds, name: str, before: int, after: int
) -> Wounds:
    """Report a rating that has reached a new band, and doom the body at the fatal one."""
    row = weakness(board.rules, after)
    if row is None or after <= before:
        return body
    if body.doom:
        board.pass_over()  # death is the news
        return body
    if board.logging and row != weakness(board.rules, before):
        board.why("weakness", messages.WEAKNESS, rating=after, condition=row.name)
        tone = "blood" if name == BLOOD_LOSS else "poison"
        board.report(
            "affliction", "worsened", who, tone=tone, name=name, level=after, condition=row.name
        )
    return body._replace(doom=name) if row.effect == "fatal" else body


def poison(
    board: BaseBoard,
    who: Someone,
    body: Wounds,
    new: Affliction,
    dose: int = 0,
    hours: int | None = None,
) -> Wounds:
    """Roll a poison's rating and add it. `new.rating` holds the poison's strength."""
    if _shrugs_off(board, who, new):
        return body
    strength = new.rating
    dice = parse(board.rules.poison_dice)
    rolled = board.dice.roll(POISON, who.id, dice)
    if isinstance(rolled, str):
        rating = amount(rolled)
        board.why("override", reasons.AMOUNT_GIVEN, answer=rolled)
    else:
        constitution = who.sheet.constitution
        rating = max(0, strength + rolled - constitution + dose)
        board.why(
            "poison",
            messages.POISON,
            strength=strength,
            rolled=rolled,
            dice=dice,
            dose=dose,
            constitution=constitution,
            rating=rating,
        )
    if not rating:
        board.report("affliction", "shrugged off", who, name=new.name)
        return body
    return afflict(board, who, body, new._replace(rating=rating), hours)


def _shrugs_off(board: BaseBoard, who: Someone, new: Affliction) -> bool:
    if immune := traits.is_immune(board, who, new.kind):
        board.report("affliction", "shrugged off", who, name=new.name)
    return immune


def afflict(
    board: BaseBoard, who: Someone, body: Wounds, new: Affliction, hours: int | None = None
) -> Wounds:
    """Add an affliction that grows a point every `hours`, or add to one of the same name."""
    hours = growth_hours(board.rules, new.kind) if hours is None else hours
    growth = timers.start(board.now, hours * HOUR) if hours else None
    same = [a for a in body.afflictions if _identity(a) == _identity(new)]
    if same:
        # A fresh dose undoes the treatment.
        old = same[0]
        new = old._replace(
            rating=old.rating + new.rating, growth=old.growth or growth, shedding=None, hours=None
        )
        body = body.with_affliction(new)
    elif len(body.afflictions) >= MAX_AFFLICTIONS and not new.wound:
        raise Refusal(f"A creature can carry {MAX_AFFLICTIONS} afflictions at most.")
    else:
        new = new._replace(id=body.last_id + 1, growth=growth)
        body = body._replace(afflictions=(*body.afflictions, new), last_id=new.id)
    row = band(board.rules.weakness, new.rating)
    board.why("weakness", messages.WEAKNESS, rating=new.rating, condition=row.name)
    onset = new.kind if new.name == new.kind else f"named {new.kind}"
    outcome, place = "added to" if same else onset, ""
    if new.wound:
        outcome, place = "infection", body.wound(new.wound).place
    board.report(
        "affliction", outcome, who, tone="poison", place=place, condition=row.name, **new.facts
    )
    return body._replace(doom=new.name) if row.effect == "fatal" and not body.doom else body


def _identity(affliction: Affliction) -> tuple[str, str, int]:
    return affliction.kind, affliction.name.casefold(), affliction.wound


def expose(board: BaseBoard, who: Someone, body: Wounds, met: Exposure) -> Wounds:
    new = Affliction(0, met.kind, met.name or met.kind, met.strength, met.effect)
    if met.kind == "poison":
        return poison(board, who, body, new, met.dose, met.hours)
    return body if _shrugs_off(board, who, new) else afflict(board, who, body, new, met.hours)
