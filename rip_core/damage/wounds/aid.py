"""What a healer can do: bind, diagnose, treat and tend."""

from functools import partial

from rip_core.damage import timers
from rip_core.damage.model import Attempt, Care, Job, Need, helped
from rip_core.damage.stage import PASS_OR_FAIL, Someone, Stage
from rip_core.damage.wounds import pace
from rip_core.damage.wounds.body import Affliction, Wound, Wounds
from rip_core.dice import Topic
from rip_core.rules.terms import RANK
from rip_core.rules.wording import plural

BIND = Topic("bind", "Binding", words=PASS_OR_FAIL)
DIAGNOSE = Topic("diagnose", "Diagnosis", words=PASS_OR_FAIL)
TREAT = Topic("treat", "Treating the infection", words=PASS_OR_FAIL)


def needs(body: Wounds, _now: int) -> tuple[Need, ...]:
    """Open wounds first, the deadliest leading."""
    if body.doom:
        return ()
    open_wounds = [wound for wound in body.wounds if wound.bleeding or wound.dying]
    open_wounds.sort(key=lambda wound: (not wound.dying, -wound.bleeding))
    return (
        *(Need("bind", wound.name, wound.id) for wound in open_wounds),
        *(Need("treat", a.name, a.id) for a in body.afflictions if not a.shedding),
        *(Need("diagnose", a.name, a.id) for a in body.afflictions if not a.diagnosed),
    )


def attempt(stage: Stage, body: Wounds, job: Job) -> Attempt:
    rules = stage.rules
    if job.task == "bind":
        return partial(helped, stage, job, BIND, rules.bind_target, "bind")
    if job.task == "diagnose":
        return partial(helped, stage, job, DIAGNOSE, rules.diagnose_target, "diagnosis")
    if body.affliction(job.item).wound:
        return partial(helped, stage, job, TREAT, rules.infection_target, "infection")
    return lambda: True  # the right herb or antidote needs no roll; only an infection does


def aid(stage: Stage, who: Someone, body: Wounds, job: Job) -> Wounds:
    works = attempt(stage, body, job)
    if job.task == "bind":
        wound = body.wound(job.item)
        if not works():
            stage.tell(who, "The binding on {who}’s {0} does not hold.", wound.place, public=True)
            return body
        stage.tell(who, "The wound to {who}’s {0} is bound.", wound.place, tone="good", public=True)
        return pace.retimed(stage, body.with_wound(bound(wound)))
    affliction = body.affliction(job.item)
    if job.task == "diagnose":
        if not works():
            stage.tell(who, "The healer cannot tell what ails {who}.", public=True)
            return body
        text = "{who}’s {0} is diagnosed."
        stage.tell(who, text, affliction.name, affliction.rating, aside="Rating {1}.")
        return body.with_affliction(affliction._replace(diagnosed=True))
    if not works():
        text = "{who}’s {0} resists treatment."
        stage.tell(who, text, affliction.name, aside="The rules allow one try a day.")
        # That was today's try, so a carer's next comes a whole day later.
        return pace.retimed(stage, body.with_affliction(affliction._replace(next_try=None)))
    return treated(stage, who, body, affliction)


def bound(wound: Wound) -> Wound:
    return wound._replace(bleeding=0, drip=None, dying=None)


def treated(stage: Stage, who: Someone, body: Wounds, affliction: Affliction) -> Wounds:
    shedding = timers.start(stage.now, pace.shed_span(stage.rules, body.care))
    stage.why("shedding", "Treatment stops the growth")
    stage.tell(who, "Treatment of {who}’s {0} begins.", affliction.name, tone="good")
    return body.with_affliction(affliction._replace(growth=None, shedding=shedding, next_try=None))


def tend(stage: Stage, who: Someone, body: Wounds, care: Care | None) -> Wounds:
    """Change the care, spending herbs on the worst wounds that the healer is up to."""
    body = body._replace(care=care)
    for wound in sorted(body.wounds, key=lambda wound: -RANK[wound.severity]) if care else ():
        row = pace.healing_row(stage.rules, wound)
        if wound.herbs and care and care.skill >= row.skill:
            continue
        text = "A {} wound takes healing skill {} and {}"
        stage.why(
            "healing-times", text, wound.severity.title(), row.skill, plural(row.herbs, "herb")
        )
        if care and care.skill < row.skill:
            text = "The wound to {who}’s {0} stays untended: it needs healing skill {1}."
            stage.tell(who, text, wound.place, row.skill, tone="warning")
        elif stage.herbs < row.herbs:
            text = "The wound to {who}’s {0} stays untended: it needs {1}, with {2} in stock."
            herbs = plural(row.herbs, "herb")
            stage.tell(who, text, wound.place, herbs, stage.herbs or "none", tone="warning")
        else:
            stage.herbs -= row.herbs
            stage.herbs_spent += row.herbs
            body = body.with_wound(wound._replace(herbs=True))
            stage.tell(who, "The wound to {who}’s {0} is dressed.", wound.place, public=True)
    return pace.retimed(stage, body, care_changed=True)
