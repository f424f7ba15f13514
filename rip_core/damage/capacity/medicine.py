"""Stabilising, recovering the dead, and daily care."""

from functools import partial
from typing import TypeVar

from rip_core.damage import timers
from rip_core.damage.board import PASS_OR_FAIL, BaseBoard, Someone
from rip_core.damage.capacity import messages
from rip_core.damage.capacity.body import FULL, Capacities
from rip_core.damage.model import Attempt, Care, Job, Need
from rip_core.dice import Topic, parse
from rip_core.messages import reasons
from rip_core.rules import DAY, Rules
from rip_core.rules.lists import successors
from rip_core.rules.tables import MedicineRow
from rip_core.rules.wording import signed

CHECK = Topic("check", "Healer’s d10", words=PASS_OR_FAIL)
DAILY_CHECK = CHECK._replace(follows=True, assumed_low=True)
DIFFICULTY = Topic("difficulty", "GM’s d10", follows=True, secret=True)
HANDICAP = Topic("handicap", "A handicap")
D10 = parse("d10")
SERIOUS, GRAVE = 50, 75
Help = TypeVar("Help", Care, Job)


def method(rules: Rules, name: str) -> MedicineRow:
    """A medical skill by name, or the simplest one."""
    return next((r for r in rules.medicine if r.skill.lower() == name.lower()), rules.medicine[0])


def followed(help_: Help, old: Rules, new: Rules) -> Help:
    """Care or a job, with its medical skill matched to the new house rules' list."""
    if not help_.method or old.medicine == new.medicine:
        return help_
    moved = successors(old.medicine, new.medicine, guess=True)
    row = method(old, help_.method)
    # A skill that is gone gives way to the one nearest its rate.
    nearest = min(new.medicine, key=lambda other: abs(other.heals - row.heals))
    at = moved.get(old.medicine.index(row))
    return help_._replace(method=(nearest if at is None else new.medicine[at]).skill)


def bonus_for(rules: Rules, help_: Care | Job, level: int) -> int:
    """The bonus that the GM gave, or else that of this level of healing."""
    return level * method(rules, help_.method).level_bonus if help_.bonus is None else help_.bonus


def care_bonus(rules: Rules, care: Care) -> int:
    return bonus_for(rules, care, care.skill)


def suggested_cr(row: MedicineRow, body: Capacities) -> int:
    if body.critical or body.doom:
        return row.critical
    loss = body.worst_loss
    return row.grave if loss >= GRAVE else row.serious if loss >= SERIOUS else row.light


def check(board: BaseBoard, topic: Topic, healer: int, bonus: int, cr: int, patient: str) -> bool:
    """Roll the healer's d10 and bonus against the GM's d10 and the CR."""
    about = f"{patient}, bonus {signed(bonus)} against CR {cr}" if board.logging else ""
    rolled = board.dice.roll(topic, healer, D10, 0, about)
    if isinstance(rolled, str):
        board.why("override", messages.CHECK_CALLED, answer=rolled)
        return rolled == "pass"
    against = int(board.dice.roll(DIFFICULTY, healer, D10, 0, about))
    if board.logging:
        board.why(
            "check",
            messages.CHECK,
            rolled=rolled,
            bonus=bonus,
            total=rolled + bonus,
            against=against,
            cr=cr,
            need=against + cr,
        )
    return rolled + bonus > against + cr


def needs(body: Capacities, now: int) -> tuple[Need, ...]:
    if body.doom:
        in_time = body.recoverable and now <= body.recoverable.due
        return (Need("recover", "Dead but recoverable"),) if in_time else ()
    if not (body.shock or body.unconscious):
        return ()
    return (Need("stabilise", "Shock" if body.shock else "Knocked out", 0, body.worst_loss),)


def difficulty(board: BaseBoard, body: Capacities, job: Job) -> int:
    return suggested_cr(method(board.rules, job.method), body) if job.cr is None else job.cr


def attempt(board: BaseBoard, who: Someone, body: Capacities, job: Job) -> Attempt:
    if not job.healer:
        return lambda: True
    cr = difficulty(board, body, job) if job.fixed is None else job.fixed
    bonus = bonus_for(board.rules, job, board.level(job.healer, "healing"))
    return partial(check, board, CHECK, job.healer, bonus, cr, who.sheet.name)


def aid(board: BaseBoard, who: Someone, body: Capacities, job: Job) -> Capacities:
    row, works = method(board.rules, job.method), attempt(board, who, body, job)
    if not works():
        if job.task == "recover":
            board.report("aid", "not recovered", who, tone="dead")
            return body._replace(recoverable=None)
        board.report("aid", "not stabilised", who)
        return body
    if not job.healer:
        board.why("override", reasons.GMS_WORD)
    if job.task == "recover":
        board.why("margins", messages.RECOVERS, method=row.skill)
    else:
        reason = messages.STABILISES if body.shock else messages.WAKES
        board.why("stabilised", reason, method=row.skill)
        board.report("aid", "stabilised", who, tone="good")
    if not body.care or method(board.rules, body.care.method).heals < row.heals:
        care = Care(job.healer, method=row.skill, bonus=job.bonus)
        if job.healer:
            care = care._replace(skill=board.level(job.healer, "healing"))
        body = body._replace(care=care)
    return _warned(board, who, spare(board, who, body))


def spare(board: BaseBoard, _who: Someone, body: Capacities) -> Capacities:
    """Stabilise the body, and bring any place that is past its limit back to 0."""
    for part in body.parts:
        if part.left < 0:
            body = body._replace(critical=body.critical or part.place)
        body = body.with_part(part._replace(loss=min(part.loss, part.capacity), drain=None))
    return scheduled(
        board, body._replace(shock=False, unconscious=False, recoverable=None, doom="")
    )


def tend(board: BaseBoard, who: Someone, body: Capacities, care: Care | None) -> Capacities:
    return _warned(board, who, scheduled(board, body._replace(care=care)))


def _warned(board: BaseBoard, who: Someone, body: Capacities) -> Capacities:
    """Report a warning if the body's care can do it no good, and return the body."""
    if not body.care or not body.mending or body.day:
        return body
    if body.shock:
        board.why("medicine", messages.STABILISE_FIRST)
        board.report("care", "needs stabilising", who, tone="warning")
    else:
        cr = method(board.rules, body.care.method).critical
        bonus = care_bonus(board.rules, body.care)
        board.why("care", messages.HOPELESS, bonus=bonus, cr=cr)
        board.report("care", "needs a better healer", who, tone="warning")
    return body


def scheduled(board: BaseBoard, body: Capacities) -> Capacities:
    """Start the timer for a day of care if care can do some good, or else stop it."""
    healing = body.care and body.mending and not body.shock
    if healing and body.care and body.critical:
        cr = method(board.rules, body.care.method).critical
        healing = D10.highest + care_bonus(board.rules, body.care) > D10.lowest + cr
    day = (body.day or timers.start(board.now, DAY)) if healing else None
    return body if day == body.day else body._replace(day=day)


def daily_check(board: BaseBoard, care: Care, roller: int, patient: str = "") -> bool:
    """Whether a day of care does a critical patient any good."""
    bonus, cr = care_bonus(board.rules, care), method(board.rules, care.method).critical
    return check(board, DAILY_CHECK, roller, bonus, cr, patient)


def nurse(board: BaseBoard, who: Someone, body: Capacities) -> Capacities:
    """Apply a day of care, if one is due."""
    if not (body.day and body.day.due <= board.now):
        return body
    care = body.care or Care()
    body = body._replace(day=body.day.again(), unconscious=False)  # one knocked out comes round
    row = method(board.rules, care.method)
    board.begin_action(board.now, who.id)
    if body.critical and not daily_check(board, care, care.healer or who.id, who.sheet.name):
        board.pass_over()
        return scheduled(board, body)
    for part in body.mending:
        body = body.with_part(part._replace(loss=max(0, part.loss - row.heals)))
    if body.mending:
        board.pass_over()
    else:
        board.why("care", messages.HEALED, method=row.skill, points=row.heals)
        maimed = any(part.loss for part in body.parts)
        outcome = "all that can heal" if maimed else "complete"
        board.report("healing", outcome, who, tone="good")
    return scheduled(board, out_of_danger(board, who, body))


def out_of_danger(board: BaseBoard, who: Someone, body: Capacities) -> Capacities:
    """End critical once every place but lost limbs is whole, and offer a handicap."""
    if not body.critical or any(part.loss and not part.gone for part in body.parts):
        return body
    part = body.part(body.critical)
    board.stop_for(who)
    if board.dice.rule(HANDICAP, who.id, ("no handicap", "handicap"), part.name) == "handicap":
        part = part._replace(handicap=min(FULL - 1, part.handicap + board.rules.handicap_points))
        board.why("care", messages.HANDICAP, points=board.rules.handicap_points)
        board.report("part", "handicapped", who, left=part.capacity, **part.facts)
    return body.with_part(part)._replace(critical=None)
