"""What a healer can do: bind, diagnose, treat and tend."""

from functools import partial

from rip_core.damage import timers
from rip_core.damage.board import PASS_OR_FAIL, BaseBoard, Someone
from rip_core.damage.model import Attempt, Care, Dressing, Job, Need, helped
from rip_core.damage.wounds import afflictions, messages, pace
from rip_core.damage.wounds.body import Affliction, Wound, Wounds
from rip_core.dice import Topic
from rip_core.rules import Rules
from rip_core.rules.terms import RANK

BIND = Topic("bind", "Binding", words=PASS_OR_FAIL)
DIAGNOSE = Topic("diagnose", "Diagnosis", words=PASS_OR_FAIL)
TREAT = Topic("treat", "Treating the infection", words=PASS_OR_FAIL)


def needs(body: Wounds, _now: int) -> tuple[Need, ...]:
    """The jobs that a body needs: binding first, the deadliest wound leading."""
    if body.doom:
        return ()
    open_wounds = [wound for wound in body.wounds if wound.bleeding or wound.dying]
    open_wounds.sort(key=lambda wound: (not wound.dying, -wound.bleeding))
    return (
        *(Need("bind", wound.name, wound.id, wound.bleeding) for wound in open_wounds),
        *(Need("treat", a.name, a.id) for a in body.afflictions if not a.shedding),
        *(Need("diagnose", a.name, a.id) for a in body.afflictions if not a.diagnosed),
    )


def attempt(board: BaseBoard, who: Someone, body: Wounds, job: Job) -> Attempt:
    rules, name = board.rules, who.sheet.name
    if job.task == "bind":
        about = f"{name}’s {body.wound(job.item).place}"
        return partial(helped, board, job, BIND, rules.bind_target, "bind", about)
    if job.task == "diagnose":
        return partial(helped, board, job, DIAGNOSE, rules.diagnose_target, "diagnosis", name)
    if wound := body.affliction(job.item).wound:
        about = f"{name}’s {body.wound(wound).place}"
        return partial(helped, board, job, TREAT, rules.infection_target, "infection", about)
    return lambda: True  # the right herb or antidote needs no roll; only an infection does


def aid(board: BaseBoard, who: Someone, body: Wounds, job: Job) -> Wounds:
    worked = attempt(board, who, body, job)()
    if job.task == "bind":
        wound = body.wound(job.item)
        if not worked:
            board.report("aid", "not bound", who, **wound.facts)
            return body
        board.report("aid", "bound", who, tone="good", **wound.facts)
        return pace.retimed(board, body.with_wound(bound(wound)))
    affliction = body.affliction(job.item)
    if job.task == "diagnose":
        if not worked:
            board.report("aid", "not diagnosed", who)
            return body
        board.report("aid", "diagnosed", who, **affliction.facts)
        return body.with_affliction(affliction._replace(diagnosed=True))
    if not worked:
        board.report("aid", "not treated", who, **affliction.facts)
        # That was today's try, so a carer's next comes a whole day later.
        return pace.retimed(board, body.with_affliction(affliction._replace(next_try=None)))
    return treated(board, who, body, affliction)


def bound(wound: Wound) -> Wound:
    """The wound once it is bound: no longer bleeding or fatal."""
    return wound._replace(bleeding=0, drip=None, dying=None)


def treated(board: BaseBoard, who: Someone, body: Wounds, affliction: Affliction) -> Wounds:
    shedding = timers.start(board.now, pace.shed_span(board.rules, body.care))
    board.why("shedding", messages.TREATMENT)
    board.report("aid", "treated", who, tone="good", **affliction.facts)
    hours = afflictions.pace_of(board.rules, affliction)
    affliction = afflictions.with_pace(board.rules, affliction, hours)
    return body.with_affliction(affliction._replace(growth=None, shedding=shedding, next_try=None))


def tend(board: BaseBoard, who: Someone, body: Wounds, care: Care | None) -> Wounds:
    """Change who cares for a body. Herbs are spent separately, across all patients."""
    for wound in body.wounds:
        if care and care.skill < (skill := pace.healing_row(board.rules, wound).skill):
            _explain(board, wound)
            board.report("care", "lacks skill", who, tone="warning", amount=skill, **wound.facts)
    return pace.retimed(board, body._replace(care=care), care_changed=True)


def dressings(body: Wounds, rules: Rules) -> tuple[Dressing, ...]:
    """The wounds that the carer is skilled enough to tend, and that still lack their herbs."""
    return tuple(
        Dressing(wound.id, row.herbs, RANK[wound.severity])
        for wound in body.wounds
        if body.care
        and not wound.herbs
        and body.care.skill >= (row := pace.healing_row(rules, wound)).skill
    )


def dress(board: BaseBoard, who: Someone, body: Wounds, dressing: Dressing, herbs: int) -> Wounds:
    wound = body.wound(dressing.item)
    _explain(board, wound)
    if herbs < dressing.herbs:
        board.report(
            "care",
            "lacks herbs",
            who,
            tone="warning",
            amount=dressing.herbs,
            left=herbs,
            **wound.facts,
        )
        return body
    board.report("care", "dressed", who, amount=dressing.herbs, **wound.facts)
    return body.with_wound(pace.repaced(board, body, wound._replace(herbs=True)))


def _explain(board: BaseBoard, wound: Wound) -> None:
    row = pace.healing_row(board.rules, wound)
    board.why(
        "healing-times",
        messages.CARE_NEEDED,
        severity=wound.severity,
        skill=row.skill,
        herbs=row.herbs,
    )
