"""Dying, stabilising and rest."""

from functools import partial

from rip_core.damage.board import PASS_OR_FAIL, BaseBoard, Someone
from rip_core.damage.injury import messages
from rip_core.damage.injury.body import Injuries, injured, ladder, rest_timer, score, threshold
from rip_core.damage.injury.prognosis import heals_daily
from rip_core.damage.model import Attempt, Curable, Job, Need, helped, mending_roll
from rip_core.damage.timers import a_day_later
from rip_core.damage.traits import regrowth
from rip_core.dice import Topic
from rip_core.rules.spells import Cure
from rip_core.rules.terms import ABILITIES, Ability

STABILISE = Topic("stabilise", "Stabilising", words=PASS_OR_FAIL)


def advance(board: BaseBoard, who: Someone, body: Injuries) -> Injuries:
    rules = board.rules
    for injury in body.injuries:
        if injury.dying and injury.dying.due <= board.now:
            ticked = injury._replace(dying=injury.dying.again())
            body = body._replace(
                injuries=tuple(ticked if i is injury else i for i in body.injuries)
            )
            body = injured(board, who, body, injury.ability, injury.points + rules.dying_injury)
            if body.doom and injury.starved:
                body = body._replace(doom="famine")
    if body.doom:
        board.why("bleeding-out", messages.BLED_OUT, who=who.sheet.name)
    elif body.rest and body.rest.due <= board.now:
        body = body._replace(rest=body.rest.again())
        healed = heals_daily(body, rules)
        for injury in body.injuries:
            body = injured(board, who, body, injury.ability, max(0, injury.points - healed))
        if not body.injuries:
            board.why("rest", messages.HEALED, points=healed)
            board.report("healing", "complete", who, tone="good")
    return body


def regenerate(board: BaseBoard, who: Someone, body: Injuries, at_rest: bool) -> Injuries:
    points = body.to("vitality").points
    if not points:
        return body
    healed = min(points, regrowth(board, who, resting=at_rest))
    board.report("healing", "regenerated", who, tone="good", amount=healed)
    return injured(board, who, body, "vitality", points - healed)


def curable(body: Injuries, cure: Cure) -> tuple[Curable, ...]:
    """Any injury can be mended. Only one to health, the work of poison or disease, is treated."""
    injuries = (i for i in body.injuries if cure == "mend" or i.ability == "health")
    return tuple(
        Curable(ABILITIES.index(injury.ability) + 1, f"Injury to {injury.ability}")
        for injury in sorted(injuries, key=lambda injury: (not injury.dying, -injury.points))
    )


def cure(board: BaseBoard, who: Someone, body: Injuries, _cure: Cure, item: int) -> Injuries:
    ability, points, *_ = body.to(ABILITIES[item - 1])
    healed = min(points, mending_roll(board, who))
    board.report("healing", "mended", who, tone="good", amount=healed, ability=ability)
    return injured(board, who, body, ability, points - healed)


def starve(
    board: BaseBoard, who: Someone, body: Injuries, famished: bool, ability: Ability
) -> Injuries:
    if famished and board.rules.famine_injury:
        points = body.to(ability).points + board.rules.famine_injury
        body = injured(board, who, body, ability, points, by_famine=True)
    return body._replace(rest=a_day_later(body.rest))


def needs(body: Injuries, _now: int) -> tuple[Need, ...]:
    dying = any(injury.dying for injury in body.injuries) and not body.doom
    return (Need("stabilise", "Dying"),) if dying else ()


def _stabilised(board: BaseBoard, body: Injuries) -> Injuries:
    injuries = tuple(injury._replace(dying=None, starved=False) for injury in body.injuries)
    return body._replace(injuries=injuries, rest=rest_timer(board, injuries, body.rest))


def attempt(board: BaseBoard, who: Someone, _body: Injuries, job: Job) -> Attempt:
    need = board.rules.stabilise_target
    return partial(helped, board, job, STABILISE, need, "bleeding-out", who.sheet.name)


def aid(board: BaseBoard, who: Someone, body: Injuries, job: Job) -> Injuries:
    if not attempt(board, who, body, job)():
        board.report("aid", "still dying", who)
        return body
    board.report("aid", "stabilised", who, tone="good")
    return _stabilised(board, body)


def spare(board: BaseBoard, who: Someone, body: Injuries) -> Injuries:
    for injury in body.injuries:
        level = score(who.sheet, board.rules, injury.ability)
        rows = ladder(board.rules, injury.ability)
        limits = [threshold(row, level) - 1 for row in rows if row.effect == "dead"]
        body = injured(board, who, body, injury.ability, min([injury.points, *limits]))
    return _stabilised(board, body._replace(doom=""))
