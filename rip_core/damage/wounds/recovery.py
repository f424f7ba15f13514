"""What time and regeneration do to a body in RIP wounds."""

from rip_core.damage.model import Care
from rip_core.damage.scene import BaseScene, Someone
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


def advance(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    for stage in (_bleed, _worsen, _recover, _heal, _infect, _come_round, _succumb):
        body = stage(scene, who, body)
    return pace.retimed(scene, body)


def spare(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    """Undo just enough for the body to live. Its other harm goes on, and may yet kill it."""
    limit = afflictions.highest_survivable(scene.rules)
    bled_out = afflictions.blood_rating(body, who.sheet, scene.rules) > limit
    for wound in body.wounds:
        expired = wound.dying and wound.dying.due <= scene.now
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
    return pace.retimed(scene, body._replace(doom=""))


def _bleed(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    changed, points = [], int(scene.rules.blood_loss)
    for wound in body.wounds:
        if wound.drip and wound.drip.due <= scene.now:
            left = max(0, wound.bleeding - 1) * points
            drip = wound.drip.again() if left else None
            changed.append(wound._replace(bleeding=left, drip=drip, dripped=wound.dripped + points))
            body = afflictions.lose_blood(scene, who, body, points)
            if not left:
                scene.why("blood", messages.BLEED_OVER)
                scene.report("healing", "bleeding stopped", who, tone="good", **wound.facts)
    return body.with_wound(*changed)


def _worsen(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    changed = []
    for old in body.afflictions:
        new = old
        if old.next_try and old.next_try.due <= scene.now and body.care:
            if _treats(scene, who, body.care, old):
                body = aid.treated(scene, who, body, old)
                continue
            scene.pass_over()
            new = new._replace(next_try=old.next_try.again())
        if old.growth and old.growth.due <= scene.now:
            # Under a table with no fatal row, it stops growing at the table's end.
            grows = old.rating < scene.rules.weakness[-1].low
            new = new._replace(rating=old.rating + 1, growth=old.growth.again() if grows else None)
            body = afflictions.worsened(scene, who, body, old.name, old.rating, new.rating)
        if new is not old:
            changed.append(new)
    return body.with_affliction(*changed)


def _treats(scene: BaseScene, who: Someone, care: Care, infection: Affliction) -> bool:
    """Roll the carer's daily attempt to treat an infection."""
    scene.begin_action(scene.now, who.id, infection.id)
    step = scene.pool_step(care.healer, "healing") if care.healer else care.skill - 1
    need, about = scene.rules.infection_target, f"{who.sheet.name}’s {infection.name}"
    return scene.test(DAILY_TREATMENT, care.healer or who.id, step, need, "infection", about)


def _recover(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    changed = []
    for old in body.afflictions:
        if old.shedding and old.shedding.due <= scene.now:
            changed.append(
                old._replace(rating=max(0, old.rating - 1), shedding=old.shedding.again())
            )
            if old.rating <= 1:
                scene.why("shedding", messages.SHED, seconds=old.shedding.span)
                scene.report("healing", "cured", who, tone="good", item=old.id, name=old.name)
    body = body.with_affliction(*changed)
    if (timer := body.new_blood) and timer.due <= scene.now:
        body = body._replace(blood=max(0, body.blood - 1), new_blood=timer.again())
        if not body.blood:
            scene.why("shedding", messages.NEW_BLOOD, seconds=timer.span)
            scene.report("healing", "blood restored", who, tone="good")
    return body


def _heal(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    for wound in body.wounds:
        if wound.healing and wound.healing.due <= scene.now:
            body = body.without_wound(wound.id).marked_by(wound)
            reason = messages.TENDED if wound.tended else messages.UNTENDED
            scene.why("healing-times", reason, severity=wound.severity, seconds=wound.healing.span)
            scene.report("healing", "wound healed", who, tone="good", **wound.facts)
    return body


def _infect(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    rules, changed = scene.rules, []
    for wound in body.wounds:
        if wound.infection and wound.infection.due <= scene.now:
            if immunity(who.sheet, "disease"):
                changed.append(wound._replace(infection=wound.infection.again()))
                continue
            scene.begin_action(scene.now, wound.id)
            rolled = int(
                scene.dice.roll(INFECTION, who.id, pool(0), rules.infection_on + 1, wound.name)
            )
            if rolled > rules.infection_on:
                scene.pass_over()
                changed.append(wound._replace(infection=wound.infection.again()))
                continue
            scene.why("infection", messages.INFECTION, rolled=rolled)
            changed.append(wound._replace(healing=None, infection=None))
            name = f"{wound.place} infection"
            infection = Affliction(0, "disease", name, rules.infection_rating, wound=wound.id)
            body = afflictions.afflict(scene, who, body, infection._replace(diagnosed=True))
            scene.stop_for(who)
    return body.with_wound(*changed)


def _come_round(scene: BaseScene, who: Someone, body: Wounds) -> Wounds:
    if not (body.faint and body.faint.due <= scene.now):
        return body
    need = scene.rules.down_target
    scene.begin_action(scene.now)
    if scene.test(effects.STAY_UP, who.id, who.sheet.constitution, need, "down"):
        return body._replace(faint=None)  # getting up is reported with any other change of state
    scene.pass_over()
    return body._replace(faint=body.faint.again())


def _succumb(scene: BaseScene, _who: Someone, body: Wounds) -> Wounds:
    for wound in body.wounds:
        if wound.dying and wound.dying.due <= scene.now and not body.doom:
            scene.why("dying", messages.NOT_BOUND, place=wound.place)
            return body._replace(doom=wound.cause)
    return body


def regenerate(scene: BaseScene, who: Someone, body: Wounds, resting: bool) -> Wounds:
    """Lighten the worst wound that is not a burn."""
    wounds = [wound for wound in body.wounds if not wound.burn]
    if not wounds:
        return body
    if resting:
        scene.why("regenerates", reasons.REGENERATES_AT_REST)
    else:
        rolled = int(scene.dice.roll(REGENERATION, who.id, D6, CLOSES_ON))
        if rolled < CLOSES_ON:
            scene.pass_over()
            return body
        scene.why("regenerates", messages.REGENERATES, rolled=rolled, need=CLOSES_ON)
    return lightened(scene, who, body, max(wounds, key=lambda wound: RANK[wound.severity]))


def lightened(scene: BaseScene, who: Someone, body: Wounds, wound: Wound) -> Wounds:
    """The body with this wound closed, and a severity lighter."""
    lighter = SEVERITIES[RANK[wound.severity] - 1]
    if lighter == "stunned":
        body, outcome = body.without_wound(wound.id), "wound healed"
    else:
        dying = wound.dying
        wound = effects.graded(scene, who, aid.bound(wound)._replace(severity=lighter))
        wound = wound._replace(dying=dying if wound.dying else None)
        body, outcome = body.with_wound(pace.repaced(scene, body, wound)), "wound closing"
    scene.report("healing", outcome, who, tone="good", **wound.facts)
    if all(RANK[other.severity] < RANK["crippled"] for other in body.wounds):
        body = body._replace(faint=None)
    return pace.retimed(scene, body)
