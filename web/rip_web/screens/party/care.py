"""The dialogs that give aid and daily care."""

from typing import Annotated, NamedTuple

from rip_core.analysis import aid_odds, percent
from rip_core.campaign.aftermath import RETRIES, URGENT
from rip_core.damage import MODELS
from rip_core.damage.model import Bonus, Care, Job
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Aid, Tend
from rip_core.fight.state.encounter import MAX_JOBS
from rip_core.fight.turns.lookahead import Call, triage
from rip_core.rules import MINUTE, Refusal
from rip_core.rules.records import Length
from rip_core.rules.terms import Figure, Flips, Id, Label, Level
from rip_core.rules.wording import rounded_span
from rip_web.app.registry import View, action, dialog
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.damage_views.view import joined
from rip_web.forms.dialogs import named, run_form
from rip_web.forms.form import Form, build
from rip_web.ui.creatures.card import job_key
from rip_web.ui.creatures.glances import glances, looks_of

JOBS_WITH_ODDS = 20
Keys = Annotated[tuple[Label, ...], Length(MAX_JOBS)]


class AidForm(NamedTuple):
    """The aid dialog's form. Each job is "patient.task.item"."""

    jobs: Keys
    queue: Keys
    healer: Id
    wait: bool
    penalties: Flips = ()
    dice: Level = 0
    method: Label = ""
    bonus: Bonus | None = None
    cr: Figure | None = None
    keep_trying: bool = True


def _healers(session: Session) -> list[Creature]:
    """Creatures able to give aid: the party first, and the best healers first within that."""
    seen = glances(session)
    able = [c for c in session.encounter.creatures if seen[c.id].status.able]
    return sorted(able, key=lambda c: (c.sheet.side != "party", -c.sheet.skill("healing")))


def _healer_menu(healers: list[Creature]) -> list[tuple[int, str]]:
    return [(c.id, f"{c.name} (healing {c.sheet.skill('healing')})") for c in healers]


def usual_method(session: Session) -> str:
    """The medical skill last used in this encounter, in a model that has several."""
    last = ""
    match session.repository.setting("medicine", []):
        case [session.game.id, str(skill), *_]:
            last = skill
    return VIEWS[session.encounter.model].method(session.rules, last)


def _job(key: str, form: AidForm, encounter: Encounter) -> Job:
    patient, task, item = key.split(".")
    penalties = encounter.status(form.healer).penalties if form.healer else ()
    flips = tuple(modifier.id for modifier in penalties if modifier.id not in form.penalties)
    job = build(Job, {"patient": patient, "task": task, "item": item})
    return job._replace(
        healer=form.healer,
        dice=form.dice,
        flips=flips,
        method=form.method,
        bonus=form.bonus,
        cr=form.cr,
        retries=RETRIES * form.keep_trying,
    )


def _danger(call: Call, now: int, done_at: int) -> str:
    """The patient's next danger and when it comes, with a warning if that is before `done_at`."""
    if call.peril is None:
        return ""
    late = ", before this is done" * (call.peril.at < done_at)
    return f"{call.peril.text} in {rounded_span(call.peril.at - now)}{late}"


@dialog
def aid_dialog(session: Session, healer: int = 0, only: str = "") -> View:
    encounter, healers = session.encounter, _healers(session)
    everyone = session.cache.get("triage", (encounter,), lambda: triage(encounter))
    found = [call for call in everyone if only in ("", job_key(*call[:2]))]
    calls = {job_key(*call[:2]): call for call in found[:MAX_JOBS]}
    ticked = tuple(
        key
        for key, (patient, need, _) in calls.items()
        if only or (patient.sheet.side == "party" and need.task in URGENT)
    )
    healer = healer or (healers[0].id if healers else 0)
    kinds = tuple({m.id: m for c in healers for m in glances(session)[c.id].status.penalties})
    initial = AidForm(
        ticked, tuple(calls), healer, encounter.over, kinds, method=usual_method(session)
    )
    form = session.dialog_form(initial)
    if str(form["healer"]) not in ("0", *(str(able.id) for able in healers)):
        form["healer"] = healers[0].id if healers else 0  # the one picked has fallen or left
    try:
        typed = build(AidForm, form.values)
    except Refusal:
        typed = initial._replace(healer=int(form["healer"]))
    minutes = MODELS[encounter.model].aid_minutes(encounter.rules)
    jobs, done_at, drawn = [], encounter.now, looks_of(session)
    for at, key in enumerate(form["queue"]):
        patient, need, _ = call = calls[key]
        done_at += minutes * MINUTE * (key in typed.jobs and bool(typed.healer))
        danger = _danger(call, encounter.now, done_at if key in typed.jobs else 0)
        odds = ""
        if typed.healer and at < JOBS_WITH_ODDS:  # odds take time to work out
            job = _job(key, typed, encounter)
            chance = "" if session.prefers("hide_odds") else percent(aid_odds(encounter, job))
            chance = chance and f"{chance} to succeed"
            odds = joined(VIEWS[encounter.model].aid_note(encounter, job), chance)
        label = f"{need.task.title()} {patient.name}: {need.label}"
        jobs.append((key, drawn[patient.id], label, danger, odds))
    like = Job(0, "bind", healer=typed.healer, method=typed.method)
    context = {
        "form": form,
        "jobs": jobs,
        "healers": [*_healer_menu(healers), (0, "Done, on the GM’s word")],
        "fields": VIEWS[encounter.model].aid_fields(encounter, like),
        "minutes": minutes,
    }
    return View("Give aid", "screens/party/aid.html", context)


@action
def give_aid(session: Session) -> None:
    form: Form[AidForm] = session.forms.submitted
    typed = form.read()
    if not typed.jobs:
        raise Refusal("Tick at least one thing to do.")
    session.repository.set_setting("medicine", [session.game.id, typed.method])
    jobs = (_job(key, typed, session.encounter) for key in typed.queue if key in typed.jobs)
    run_form(session, Aid(tuple(jobs), typed.wait))


@dialog
def tend_dialog(session: Session, who: int = 0) -> View:
    encounter, healers, seen = session.encounter, _healers(session), glances(session)
    hurt = [
        c for c in encounter.creatures if not c.death and (seen[c.id].status.hurt or c.body.care)
    ]
    care = Care(healers[0].id if healers else 0, method=usual_method(session))
    patients = tuple(c.id for c in hurt if c.sheet.side == "party")
    if who:
        patient = encounter.creature(who)
        patients, care = (patient.id,), patient.body.care or care
    form = session.dialog_form(Tend(patients, care))
    carer = next((c for c in healers if str(c.id) == str(form["care.healer"])), None)
    level = carer.sheet.skill("healing") if carer else int(form["care.skill"])
    typed = Care(carer.id if carer else 0, level, method=form["care.method"])
    view = VIEWS[encounter.model]
    context = {
        "form": form,
        "fields": view.care_fields(encounter, typed),
        "hint": view.care_hint(encounter),
        "patients": named(hurt),
        "healers": [*_healer_menu(healers), (0, "Someone else")],
    }
    return View("Daily care", "screens/party/tend.html", context)


@action
def tend(session: Session, *, stop: bool = False) -> None:
    if not session.forms.submitted.values.get("patients"):
        raise Refusal("Tick at least one patient.")
    command: Tend = session.forms.submitted.read()
    run_form(session, command._replace(care=None) if stop else command)
