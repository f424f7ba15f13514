"""The sheets that give aid and daily care."""

from typing import Annotated, NamedTuple

from rip_core.analysis import aid_odds, percent
from rip_core.damage import MODELS, Capacities
from rip_core.damage.capacity.medicine import method, suggested_cr
from rip_core.damage.model import Bonus, Care, Job
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import Aid, SetHerbs, Tend
from rip_core.fight.encounter import MAX_JOBS
from rip_core.rules import Refusal
from rip_core.rules.records import Length
from rip_core.rules.terms import Figure, Flips, Id, Label, Level
from rip_core.rules.wording import signed
from rip_web.forms import Form, build
from rip_web.registry import View, action, sheet
from rip_web.routes import Params
from rip_web.screens import order
from rip_web.screens.common import form_sheet, named, run_form, sheet_form
from rip_web.session import Session

JOBS_WITH_ODDS = 20
URGENT = ("bind", "stabilise", "recover")


class Help(NamedTuple):
    """The aid sheet's form. Each job is "patient.task.item"."""

    jobs: Annotated[tuple[Label, ...], Length(MAX_JOBS)]
    healer: Id
    wait: bool
    penalties: Flips = ()
    dice: Level = 0
    method: Label = ""
    bonus: Bonus = 0
    cr: Figure | None = None


def _healers(session: Session) -> list[Creature]:
    """Those who can help, the party's best first."""
    seen = order.glances(session)
    able = [c for c in session.encounter.creatures if seen[c.id].status.able]
    return sorted(able, key=lambda c: (c.sheet.side != "party", -c.sheet.skill("healing")))


def _healer_menu(healers: list[Creature]) -> list[tuple[int, str]]:
    return [(c.id, f"{c.name} (healing {c.sheet.skill('healing')})") for c in healers]


def _usual_medicine(session: Session) -> tuple[str, int]:
    """The medical skill and bonus last used in this encounter, to save typing them again."""
    match session.shelf.setting("medicine", []):
        case [session.game.id, str(skill), int(bonus)] if session.encounter.model == "progressive":
            return skill, bonus
    return session.rules.medicine[0].skill, 0


def _needs(encounter: Encounter) -> dict[str, tuple[Creature, str, str]]:
    model = MODELS[encounter.model]
    return {
        f"{patient.id}.{need.task}.{need.item}": (patient, need.task, need.label)
        for patient in sorted(encounter.creatures, key=lambda c: c.sheet.side != "party")
        for need in model.needs(patient.body, encounter.now)
        if need.task == "recover" or not patient.death
    }


def _job(key: str, form: Help, encounter: Encounter) -> Job:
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
        cr=form.cr or 0,
    )


def _note(session: Session, patient: Creature, key: str, form: Help) -> str:
    encounter, notes = session.encounter, []
    if isinstance(patient.body, Capacities) and form.healer:
        notes.append(
            f"CR {form.cr or suggested_cr(method(encounter.rules, form.method), patient.body)}"
        )
    if form.healer and not session.prefers("hide_odds"):
        notes.append(percent(aid_odds(encounter, _job(key, form, encounter))))
    return " · ".join(notes)


@sheet("aid")
def aid(session: Session, params: Params) -> View:
    encounter, healers = session.encounter, _healers(session)
    needs = _needs(encounter)
    if params["only"]:
        needs = {key: need for key, need in needs.items() if key == params["only"]}
    ticked = tuple(
        key
        for key, (c, task, _) in needs.items()
        if params["only"] or (c.sheet.side == "party" and task in URGENT)
    )
    healer = params.number("healer") or (healers[0].id if healers else 0)
    kinds = tuple({m.id: m for c in healers for m in order.glances(session)[c.id].status.penalties})
    medicine, bonus = _usual_medicine(session)
    initial = Help(ticked[:MAX_JOBS], healer, encounter.over, kinds, method=medicine, bonus=bonus)
    form = session.form(sheet_form(session), initial)
    if str(form["healer"]) not in ("0", *(str(able.id) for able in healers)):
        form["healer"] = healers[0].id if healers else 0  # fallen or gone since it was picked
    try:
        typed = build(Help, form.draft)
    except Refusal:
        typed = initial._replace(healer=int(form["healer"]))
    # Odds cost a little each, so a long list shows them for its head alone.
    jobs = [
        (
            key,
            f"{task.title()} {patient.name}: {label}",
            _note(session, patient, key, typed) if at < JOBS_WITH_ODDS else "",
        )
        for at, (key, (patient, task, label)) in enumerate(needs.items())
    ]
    penalties = encounter.status(typed.healer).penalties if typed.healer else ()
    context = {
        "form": form,
        "jobs": jobs,
        "healers": [*_healer_menu(healers), (0, "Done, on the GM’s word")],
        "penalties": [(m.id, f"{m.label} {signed(m.dice)}") for m in penalties],
        "methods": [(row.skill, row.skill) for row in encounter.rules.medicine]
        if encounter.model == "progressive"
        else (),
        "minutes": MODELS[encounter.model].aid_minutes(encounter.rules),
    }
    return View("Give aid", "sheets/aid.html", context)


@action("give-aid")
def give_aid(session: Session, _: Params) -> None:
    form: Form[Help] = session.submitted
    typed = form.read()
    if not typed.jobs:
        raise Refusal("Tick at least one thing to do.")
    session.shelf.set_setting("medicine", [session.game.id, typed.method, typed.bonus])
    run_form(
        session, Aid(tuple(_job(key, typed, session.encounter) for key in typed.jobs), typed.wait)
    )


@sheet("tend")
def tend(session: Session, params: Params) -> View:
    encounter, healers, seen = session.encounter, _healers(session), order.glances(session)
    hurt = [
        c for c in encounter.creatures if not c.death and (seen[c.id].status.hurt or c.body.care)
    ]
    care = Care(healers[0].id if healers else 0)
    if encounter.model == "progressive":
        medicine, bonus = _usual_medicine(session)
        care = care._replace(method=medicine, bonus=bonus)
    patients = tuple(c.id for c in hurt if c.sheet.side == "party")
    if params["who"]:
        patient = encounter.creature(params.number("who"))
        patients, care = (patient.id,), patient.body.care or care
    context = {
        "form": session.form(sheet_form(session), Tend(patients, care)),
        "patients": named(hurt),
        "healers": [*_healer_menu(healers), (0, "Someone else")],
        "encounter": encounter,
        "methods": [
            (row.skill, f"{row.skill}, {row.heals} a day") for row in encounter.rules.medicine
        ],
    }
    return View("Daily care", "sheets/tend.html", context)


@action("tend")
def give_care(session: Session, params: Params) -> None:
    if not session.submitted.draft.get("patients"):
        raise Refusal("Tick at least one patient.")
    command: Tend = session.submitted.read()
    run_form(session, command._replace(care=None) if params["stop"] else command)


@sheet("herbs")
def herbs(session: Session, _: Params) -> View:
    return form_sheet(
        session, "Herbs", SetHerbs(session.encounter.herbs), {"herbs": "Herbs in stock"}
    )
