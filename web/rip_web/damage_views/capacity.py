"""Progressive damage on screen: the card, the dialog for a place, and the medical skills."""

from rip_core.analysis import care_odds, percent
from rip_core.damage.capacity import Capacities, Part, prognosis
from rip_core.damage.capacity.body import armour_points, piece_points
from rip_core.damage.capacity.medicine import bonus_for, method, needs, suggested_cr
from rip_core.damage.capacity.signs import tone_of
from rip_core.damage.model import Care, Job
from rip_core.damage.places import part_name, parts_of
from rip_core.dice import Answers
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import RepairArmour, SetPart, SetShock
from rip_core.fight.state.board import Board
from rip_core.rules.terms import Place
from rip_core.rules.wording import plural, sentence, signed
from rip_web.app.registry import View, dialog, do
from rip_web.app.session import Session
from rip_web.damage_views.injury import FIELDS, blow_figures
from rip_web.damage_views.view import (
    CardLine,
    DamageView,
    FormField,
    Picture,
    body_of,
    joined,
    until,
)
from rip_web.forms.dialogs import Button, form_dialog


@dialog
def part_dialog(session: Session, who: int, place: Place = "head") -> View:
    creature = session.encounter.creature(who)
    old = body_of(creature, Capacities).part(place)
    record = SetPart(who, place, old.left, old.capacity, old.armour_spent)
    labels = {"left": "Points left", "capacity": "Capacity", "armour_spent": "Armour spent"}
    hint = "A capacity under 100 is a handicap. Giving points to a destroyed place rebuilds it."
    return form_dialog(session, f"{creature.name}’s {old.name}", record, labels, hint=hint)


def _picture(encounter: Encounter, creature: Creature) -> Picture:
    body, taps, notes = body_of(creature, Capacities), {}, {}
    for place in parts_of(creature.sheet.plan):
        part = body.part(place)
        left = part.left + part.armour_left(creature.sheet, encounter.rules)
        taps[part.place] = do(part_dialog, creature.id, part.place)
        notes[part.place] = "Lost" if part.gone else f"{left}%"
    return Picture(taps, notes, hint="Tap a place to set it.")


def _part(encounter: Encounter, creature: Creature, body: Capacities, part: Part) -> CardLine:
    rules = encounter.rules
    course = "needs daily care" if part.loss else ""
    if part.destroyed:
        course = "lost" if part.gone else "must be rebuilt before it heals"
    elif (depleted := prognosis.depleted_at(part)) is not None:
        course = f"depleted in {until(encounter, depleted)}"
    elif days := prognosis.days_of_care(body, part, rules):
        course = f"whole after {plural(days, 'good day' if body.critical else 'day')} of care"
    armour = armour_points(creature.sheet, rules, part.place)
    whole = part.armour_left(creature.sheet, rules)
    return CardLine(
        sentence(f"{part.name} {part.left}%") + f" + {whole} armour" * bool(whole),
        tone_of(part),
        joined(
            not creature.death and course,
            whole < armour and f"{armour - whole} of {armour} armour spent",
            part.handicap and f"handicap: {part.capacity}% at most",
        ),
        do(part_dialog, creature.id, part.place),
        wants_care=prognosis.awaits_care(body, part),
        icon="" if tone_of(part) else "shield-half",
    )


def _entries(encounter: Encounter, creature: Creature, odds: bool) -> list[CardLine]:
    body, found = body_of(creature, Capacities), []
    tasks = {need.task for need in needs(body, encounter.now)}
    if "recover" in tasks and body.recoverable:
        detail = f"One check, within {until(encounter, body.recoverable.due)}"
        found.append(
            CardLine("Recoverable", "warning", detail, item=0, icon="hourglass", fatal=True)
        )
    elif tasks and not creature.death and body.shock:
        detail = "No offensive moves; skills halved"
        found.append(CardLine("Shock", "danger", detail, item=0, icon="zap"))
    elif tasks and not creature.death:
        found.append(CardLine("Knocked out", "disabled", "Until stabilised", item=0, icon="bed"))
    if body.critical and not creature.death:
        detail = "Helpless until fully healed"
        if body.care and not body.day:
            detail += " · cannot heal as things stand"
        elif body.care and odds:
            works = percent(care_odds(encounter.rules, body.care))
            detail += f" · a day of care works {works} of the time"
        found.append(
            CardLine("Critical", "blasted", detail, wants_care=True, icon="triangle-alert")
        )
    return found + [_part(encounter, creature, body, part) for part in body.parts]


def _overrides(_encounter: Encounter, creature: Creature) -> list[Button]:
    shock = body_of(creature, Capacities).shock
    return [
        Button("In shock", do(SetShock(creature.id, not shock), stay=True), on=shock),
        Button("Repair armour", do(RepairArmour(creature.id))),
    ]


def _bonus_label(encounter: Encounter, help_: Care | Job, level: int) -> str:
    return f"Bonus, if not {signed(bonus_for(encounter.rules, help_._replace(bonus=None), level))}"


def _aid_fields(encounter: Encounter, job: Job) -> list[FormField]:
    board = Board(encounter, Answers(), logging=False)
    level = board.level(job.healer, "healing") if job.healer else 0
    return [
        FormField("Skill", "method", [(row.skill, row.skill) for row in encounter.rules.medicine]),
        FormField(_bonus_label(encounter, job, level), "bonus"),
        FormField("CR, if not as suggested", "cr"),
    ]


def _aid_note(encounter: Encounter, job: Job) -> str:
    body = body_of(encounter.creature(job.patient), Capacities)
    suggested = suggested_cr(method(encounter.rules, job.method), body)
    return f"CR {suggested if job.cr is None else job.cr}"


def _care_fields(encounter: Encounter, care: Care) -> list[FormField]:
    methods = [(row.skill, f"{row.skill}, {row.heals} a day") for row in encounter.rules.medicine]
    return [
        *([] if care.healer else [FormField("Their healing skill", "care.skill")]),
        FormField("Skill", "care.method", methods),
        FormField(_bonus_label(encounter, care, care.skill), "care.bonus"),
    ]


PROGRESSIVE = DamageView(
    picture=_picture,
    entries=_entries,
    overrides=_overrides,
    fields=FIELDS,
    blow_figures=blow_figures,
    armour_figures=lambda rules, piece: {"Points": piece_points(piece, rules)},
    places=lambda sheet: {place: part_name(place) for place in parts_of(sheet.plan)},
    aid_fields=_aid_fields,
    aid_note=_aid_note,
    care_fields=_care_fields,
    method=lambda rules, last: method(rules, last).skill,
)
