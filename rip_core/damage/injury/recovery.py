"""Dying, stabilising and rest."""

from functools import partial

from rip_core.damage.injury import messages
from rip_core.damage.injury.body import Injuries, injured, ladder, rest_timer, score, threshold
from rip_core.damage.injury.prognosis import heals_daily
from rip_core.damage.model import Attempt, Curable, Job, Need, helped, mending_roll
from rip_core.damage.scene import PASS_OR_FAIL, BaseScene, Someone
from rip_core.damage.timers import a_day_later
from rip_core.damage.traits import regrowth
from rip_core.dice import Topic
from rip_core.rules.spells import Cure
from rip_core.rules.terms import ABILITIES, Ability

STABILISE = Topic("stabilise", "Stabilising", words=PASS_OR_FAIL)


def advance(scene: BaseScene, who: Someone, body: Injuries) -> Injuries:
    rules = scene.rules
    for injury in body.injuries:
        if injury.dying and injury.dying.due <= scene.now:
            ticked = injury._replace(dying=injury.dying.again())
            body = body._replace(
                injuries=tuple(ticked if i is injury else i for i in body.injuries)
            )
            body = injured(scene, who, body, injury.ability, injury.points + rules.dying_injury)
    if body.doom:
        scene.why("bleeding-out", messages.BLED_OUT, who=who.sheet.name)
    elif body.rest and body.rest.due <= scene.now:
        body = body._replace(rest=body.rest.again())
        healed = heals_daily(body, rules)
        for injury in body.injuries:
            body = injured(scene, who, body, injury.ability, max(0, injury.points - healed))
        if not body.injuries:
            scene.why("rest", messages.HEALED, points=healed)
            scene.report("healing", "complete", who, tone="good")
    return body


def regenerate(scene: BaseScene, who: Someone, body: Injuries, at_rest: bool) -> Injuries:
    points = body.to("vitality").points
    if not points:
        return body
    healed = min(points, regrowth(scene, who, resting=at_rest))
    scene.report("healing", "regenerated", who, tone="good", amount=healed)
    return injured(scene, who, body, "vitality", points - healed)


def curable(body: Injuries, cure: Cure) -> tuple[Curable, ...]:
    """Any injury can be mended. Only one to health, the work of poison or disease, is treated."""
    injuries = (i for i in body.injuries if cure == "mend" or i.ability == "health")
    return tuple(
        Curable(ABILITIES.index(injury.ability) + 1, f"Injury to {injury.ability}")
        for injury in sorted(injuries, key=lambda injury: (not injury.dying, -injury.points))
    )


def cure(scene: BaseScene, who: Someone, body: Injuries, _cure: Cure, item: int) -> Injuries:
    ability, points, _ = body.to(ABILITIES[item - 1])
    healed = min(points, mending_roll(scene, who))
    scene.report("healing", "mended", who, tone="good", amount=healed, ability=ability)
    return injured(scene, who, body, ability, points - healed)


def starve(
    scene: BaseScene, who: Someone, body: Injuries, famished: bool, ability: Ability
) -> Injuries:
    if famished and scene.rules.famine_injury:
        points = body.to(ability).points + scene.rules.famine_injury
        body = injured(scene, who, body, ability, points)
    return body._replace(rest=a_day_later(body.rest))


def needs(body: Injuries, _now: int) -> tuple[Need, ...]:
    dying = any(injury.dying for injury in body.injuries) and not body.doom
    return (Need("stabilise", "Dying"),) if dying else ()


def _stabilised(scene: BaseScene, body: Injuries) -> Injuries:
    injuries = tuple(injury._replace(dying=None) for injury in body.injuries)
    return body._replace(injuries=injuries, rest=rest_timer(scene, injuries, body.rest))


def attempt(scene: BaseScene, who: Someone, _body: Injuries, job: Job) -> Attempt:
    need = scene.rules.stabilise_target
    return partial(helped, scene, job, STABILISE, need, "bleeding-out", who.sheet.name)


def aid(scene: BaseScene, who: Someone, body: Injuries, job: Job) -> Injuries:
    if not attempt(scene, who, body, job)():
        scene.report("aid", "still dying", who)
        return body
    scene.report("aid", "stabilised", who, tone="good")
    return _stabilised(scene, body)


def spare(scene: BaseScene, who: Someone, body: Injuries) -> Injuries:
    for injury in body.injuries:
        level = score(who.sheet, scene.rules, injury.ability)
        rows = ladder(scene.rules, injury.ability)
        limits = [threshold(row, level) - 1 for row in rows if row.effect == "dead"]
        body = injured(scene, who, body, injury.ability, min([injury.points, *limits]))
    return _stabilised(scene, body._replace(doom=""))
