"""Stabilising, recovering the dead, and daily care."""

from functools import partial

from rip_core.damage import timers
from rip_core.damage.capacity.body import FULL, Capacities
from rip_core.damage.model import Attempt, Care, Job, Need
from rip_core.damage.stage import PASS_OR_FAIL, Someone, Stage
from rip_core.dice import Topic, parse
from rip_core.rules import DAY, Rules
from rip_core.rules.tables import MedicineRow
from rip_core.rules.wording import signed

CHECK = Topic("check", "Healer’s d10", words=PASS_OR_FAIL)
DAILY_CHECK = CHECK._replace(follows=True, assumed_low=True)
DIFFICULTY = Topic("difficulty", "GM’s d10", follows=True, secret=True)
HANDICAP = Topic("handicap", "A handicap")
D10 = parse("d10")
SERIOUS, GRAVE = 50, 75


def method(rules: Rules, name: str) -> MedicineRow:
    """A medical skill by name, or the simplest one."""
    return next((r for r in rules.medicine if r.skill.lower() == name.lower()), rules.medicine[0])


def suggested_cr(row: MedicineRow, body: Capacities) -> int:
    if body.critical or body.doom:
        return row.critical
    loss = body.worst_loss
    return row.grave if loss >= GRAVE else row.serious if loss >= SERIOUS else row.light


def check(stage: Stage, topic: Topic, healer: int, bonus: int, cr: int) -> bool:
    about = f"bonus {signed(bonus)} against CR {cr}" if stage.logging else ""
    rolled = stage.dice.roll(topic, healer, D10, about=about)
    if isinstance(rolled, str):
        stage.why("override", "The GM calls the check a {}", rolled)
        return rolled == "pass"
    against = int(stage.dice.roll(DIFFICULTY, healer, D10, about=about))
    if stage.logging:
        text = "The healer’s {} with bonus {} is {}, and must beat the GM’s {} + CR {} = {}"
        stage.why("check", text, rolled, signed(bonus), rolled + bonus, against, cr, against + cr)
    return rolled + bonus > against + cr


def needs(body: Capacities, now: int) -> tuple[Need, ...]:
    if body.doom:
        in_time = body.recoverable and now <= body.recoverable.due
        return (Need("recover", "Dead but recoverable"),) if in_time else ()
    return (Need("stabilise", "Shock"),) if body.shock or body.unconscious else ()


def attempt(stage: Stage, body: Capacities, job: Job) -> Attempt:
    if not job.healer:
        return lambda: True
    cr = job.cr or suggested_cr(method(stage.rules, job.method), body)
    return partial(check, stage, CHECK, job.healer, job.bonus, cr)


def aid(stage: Stage, who: Someone, body: Capacities, job: Job) -> Capacities:
    row, works = method(stage.rules, job.method), attempt(stage, body, job)
    if not works():
        if job.task == "recover":
            stage.tell(who, "{who} cannot be brought back.", tone="dead", public=True)
            return body._replace(recoverable=None)
        stage.tell(who, "The try at stabilising {who} fails.", public=True)
        return body
    if not job.healer:
        stage.why("override", "On the GM’s word")
    if job.task == "recover":
        stage.why("margins", "{} recovers them, at 0 and critical", row.skill)
    else:
        stage.why("stabilised", "{} ends the shock and starts the healing", row.skill)
        stage.tell(who, "{who} is stabilised.", tone="good", public=True)
    if not body.care or method(stage.rules, body.care.method).heals < row.heals:
        body = body._replace(care=Care(job.healer, method=row.skill, bonus=job.bonus))
    return _warned(stage, who, spare(stage, who, body))


def spare(stage: Stage, _who: Someone, body: Capacities) -> Capacities:
    """Stable, with any place past its limit back at 0."""
    for part in body.parts:
        if part.left < 0:
            body = body._replace(critical=body.critical or part.place)
        body = body.with_part(part._replace(loss=min(part.loss, part.capacity), drain=None))
    return scheduled(
        stage, body._replace(shock=False, unconscious=False, recoverable=None, doom="")
    )


def tend(stage: Stage, who: Someone, body: Capacities, care: Care | None) -> Capacities:
    return _warned(stage, who, scheduled(stage, body._replace(care=care)))


def _warned(stage: Stage, who: Someone, body: Capacities) -> Capacities:
    """Say so if the care that a body is getting can do it no good."""
    if not body.care or not body.mending or body.day:
        return body
    if body.shock:
        stage.why("medicine", "Healing starts with stabilising")
        stage.tell(who, "{who} cannot heal until stabilised.", tone="warning")
    else:
        cr = method(stage.rules, body.care.method).critical
        stage.why("care", "A bonus of {} can never beat CR {}", signed(body.care.bonus), cr)
        stage.tell(who, "{who} needs a better healer to get well.", tone="warning")
    return body


def scheduled(stage: Stage, body: Capacities) -> Capacities:
    """Run the day of care only while it can do some good."""
    healing = body.care and body.mending and not body.shock
    if healing and body.care and body.critical:
        cr = method(stage.rules, body.care.method).critical
        healing = D10.highest + body.care.bonus > D10.lowest + cr
    return body._replace(day=(body.day or timers.start(stage.now, DAY)) if healing else None)


def daily_check(stage: Stage, care: Care, roller: int) -> bool:
    """Whether a day of care does a critical patient any good."""
    return check(stage, DAILY_CHECK, roller, care.bonus, method(stage.rules, care.method).critical)


def nurse(stage: Stage, who: Someone, body: Capacities) -> Capacities:
    if not (body.day and body.day.due <= stage.now):
        return body
    care = body.care or Care()
    body = body._replace(day=body.day.again())
    row = method(stage.rules, care.method)
    if body.critical and not daily_check(stage, care, care.healer or who.id):
        stage.pass_over()
        return scheduled(stage, body)
    for part in body.mending:
        body = body.with_part(part._replace(loss=max(0, part.loss - row.heals)))
    if body.mending:
        stage.pass_over()
    else:
        stage.why("care", "{} healed {} a day", row.skill, row.heals)
        whole = (
            "{who} has healed all that can heal." if body.worst_loss else "{who} is fully healed."
        )
        stage.tell(who, whole, tone="good", public=True)
    return scheduled(stage, out_of_danger(stage, who, body))


def out_of_danger(stage: Stage, who: Someone, body: Capacities) -> Capacities:
    """End critical once every place but lost limbs is whole, and offer a handicap."""
    if not body.critical or any(part.loss and not part.gone for part in body.parts):
        return body
    part = body.part(body.critical)
    stage.needs_gm = True
    if stage.dice.rule(HANDICAP, who.id, ("no handicap", "handicap"), part.name) == "handicap":
        part = part._replace(handicap=min(FULL - 1, part.handicap + stage.rules.handicap_points))
        stage.why("care", "A handicap costs {} points", stage.rules.handicap_points)
        stage.tell(who, "{who}’s {0} stays at {1}% for good.", part.name, part.capacity)
    return body.with_part(part)._replace(critical=None)
