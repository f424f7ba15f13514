"""What time and regeneration do to a body in RIP wounds."""

from rip_core.damage.board import BaseBoard, Someone
from rip_core.damage.model import Care
from rip_core.damage.traits import REGENERATION, immunity
from rip_core.damage.wounds import afflictions, aid, effects, messages, pace
from rip_core.damage.wounds.body import Affliction, Wound, Wounds
from rip_core.dice import Topic, pool
from rip_core.dice.pools import D6
from rip_core.messages import reasons
from rip_core.rules.terms import RANK, SEVERITIES

INFECTION = Topic("infection", "Infection", follows=True, secret=True)
DAILY_TREATMENT = aid.TREAT._replace(follows=True, assumed_low=True)
CLOSES_ON = 5  # the least on a d6 that regenerates a wound


def advance(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    for stage in (_bleed, _worsen, _recover, _heal, _infect, _come_round, _succumb):
        body = stage(board, who, body)
    return pace.retimed(board, body)


def spare(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    """Undo just enough for the body to live. Its other harm goes on, and may yet kill it."""
    limit = afflictions.highest_survivable(board.rules)
    bled_out = afflictions.blood_rating(body, who.sheet, board.rules) > limit
    for wound in body.wounds:
        expired = wound.dying and wound.dying.due <= board.now
        if wound.effect == "dead" or expired:
            effect = "down" if wound.effect == "dead" else wound.effect
            body = body.with_wound(aid.bound(wound)._replace(effect=effect, down=True))
        elif bled_out:
            body = body.with_wound(wound._replace(bleeding=0, drip=None))
    if bled_out:
        body = body._replace(blood=max(0, limit + who.sheet.constitution))
    for affliction in body.afflictions:
        if affliction.rating > limit:
            body = body.with_affliction(affliction._replace(rating=limit, growth=None))
    return pace.retimed(board, body._replace(doom=""))


def _bleed(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    changed, points = [], int(board.rules.blood_loss)
    for wound in body.wounds:
        if wound.drip and wound.drip.due <= board.now:
            left = max(0, wound.bleeding - 1) * points
            drip = wound.drip.again() if left else None
            changed.append(wound._replace(bleeding=left, drip=drip, dripped=wound.dripped + points))
            body = afflictions.lose_blood(board, who, body, points)
            if not left:
                board.why("blood", messages.BLEED_OVER)
                board.report("healing", "bleeding stopped", who, tone="good", **wound.facts)
    return body.with_wound(*changed)


def _worsen(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    changed = []
    for old in body.afflictions:
        new = old
        if old.next_try and old.next_try.due <= board.now and body.care:
            if _treats(board, who, body.care, old):
                body = aid.treated(board, who, body, old)
                continue
            board.pass_over()
            new = new._replace(next_try=old.next_try.again())
        if old.growth and old.growth.due <= board.now:
            # Under a table with no fatal row, it stops growing at the table's end.
            grows = old.rating < board.rules.weakness[-1].low
            new = new._replace(rating=old.rating + 1, growth=old.growth.again() if grows else None)
            body = afflictions.worsened(board, who, body, old.name, old.rating, new.rating)
        if new is not old:
            changed.append(new)
    return body.with_affliction(*changed)


def _treats(board: BaseBoard, who: Someone, care: Care, infection: Affliction) -> bool:
    """Roll the carer's daily attempt to treat an infection."""
    board.begin_action(board.now, who.id, infection.id)
    step = board.pool_step(care.healer, "healing") if care.healer else care.skill - 1
    need, about = board.rules.infection_target, f"{who.sheet.name}’s {infection.name}"
    return board.test(DAILY_TREATMENT, care.healer or who.id, step, need, "infection", about)


def _recover(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    changed = []
    for old in body.afflictions:
        if old.shedding and old.shedding.due <= board.now:
            changed.append(
                old._replace(rating=max(0, old.rating - 1), shedding=old.shedding.again())
            )
            if old.rating <= 1:
                board.why("shedding", messages.SHED, seconds=old.shedding.span)
                board.report("healing", "cured", who, tone="good", item=old.id, name=old.name)
    body = body.with_affliction(*changed)
    if (timer := body.new_blood) and timer.due <= board.now:
        body = body._replace(blood=max(0, body.blood - 1), new_blood=timer.again())
        if not body.blood:
            board.why("shedding", messages.NEW_BLOOD, seconds=timer.span)
            board.report("healing", "blood restored", who, tone="good")
    return body


def _heal(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    for wound in body.wounds:
        if wound.healing and wound.healing.due <= board.now:
            body = body.without_wound(wound.id).marked_by(wound)
            reason = messages.TENDED if wound.tended else messages.UNTENDED
            board.why("healing-times", reason, severity=wound.severity, seconds=wound.healing.span)
            board.report("healing", "wound healed", who, tone="good", **wound.facts)
    return body


def _infect(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    rules, changed = board.rules, []
    for wound in body.wounds:
        if wound.infection and wound.infection.due <= board.now:
            if immunity(who.sheet, "disease"):
                changed.append(wound._replace(infection=wound.infection.again()))
                continue
            board.begin_action(board.now, wound.id)
            rolled = int(
                board.dice.roll(INFECTION, who.id, pool(0), rules.infection_on + 1, wound.name)
            )
            if rolled > rules.infection_on:
                board.pass_over()
                changed.append(wound._replace(infection=wound.infection.again()))
                continue
            board.why("infection", messages.INFECTION, rolled=rolled)
            changed.append(wound._replace(healing=None, infection=None))
            name = f"{wound.place} infection"
            infection = Affliction(0, "disease", name, rules.infection_rating, wound=wound.id)
            body = afflictions.afflict(board, who, body, infection._replace(diagnosed=True))
            board.stop_for(who)
    return body.with_wound(*changed)


def _come_round(board: BaseBoard, who: Someone, body: Wounds) -> Wounds:
    if not (body.faint and body.faint.due <= board.now):
        return body
    need = board.rules.down_target
    board.begin_action(board.now)
    if board.test(effects.STAY_UP, who.id, who.sheet.constitution, need, "down"):
        return body._replace(faint=None)  # getting up is reported with any other change of state
    board.pass_over()
    return body._replace(faint=body.faint.again())


def _succumb(board: BaseBoard, _who: Someone, body: Wounds) -> Wounds:
    for wound in body.wounds:
        if wound.dying and wound.dying.due <= board.now and not body.doom:
            board.why("dying", messages.NOT_BOUND, place=wound.place)
            return body._replace(doom=wound.cause)
    return body


def regenerate(board: BaseBoard, who: Someone, body: Wounds, resting: bool) -> Wounds:
    """Lighten the worst wound that is not a burn."""
    wounds = [wound for wound in body.wounds if not wound.burn]
    if not wounds:
        return body
    if resting:
        board.why("regenerates", reasons.REGENERATES_AT_REST)
    else:
        rolled = int(board.dice.roll(REGENERATION, who.id, D6, CLOSES_ON))
        if rolled < CLOSES_ON:
            board.pass_over()
            return body
        board.why("regenerates", messages.REGENERATES, rolled=rolled, need=CLOSES_ON)
    return lightened(board, who, body, max(wounds, key=lambda wound: RANK[wound.severity]))


def lightened(board: BaseBoard, who: Someone, body: Wounds, wound: Wound) -> Wounds:
    """The body with this wound closed, and a severity lighter."""
    lighter = SEVERITIES[RANK[wound.severity] - 1]
    if lighter == "stunned":
        body, outcome = body.without_wound(wound.id), "wound healed"
    else:
        dying = wound.dying
        wound = effects.graded(board, who, aid.bound(wound)._replace(severity=lighter))
        wound = wound._replace(dying=dying if wound.dying else None)
        body, outcome = body.with_wound(pace.repaced(board, body, wound)), "wound closing"
    board.report("healing", outcome, who, tone="good", **wound.facts)
    if all(RANK[other.severity] < RANK["crippled"] for other in body.wounds):
        body = body._replace(faint=None)
    return pace.retimed(board, body)
