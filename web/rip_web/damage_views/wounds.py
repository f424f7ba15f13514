"""RIP wounds on screen: the card, and the dialogs for wounds, afflictions and blood."""

from rip_core.damage.model import Care
from rip_core.damage.wounds import Affliction, Wound, Wounds, prognosis
from rip_core.damage.wounds.afflictions import blood_rating, growth_hours, pace_of, weakness
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import (
    Afflict,
    RemoveScar,
    RestoreLimb,
    SetAffliction,
    SetBlood,
    SetWound,
)
from rip_core.rules.terms import RANK, SEVERITIES, Place
from rip_core.rules.wording import plural, sentence, span
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.damage_views.view import (
    COATING,
    CardLine,
    DamageView,
    FormField,
    Picture,
    SheetFields,
    body_of,
    joined,
    until,
)
from rip_web.forms.dialogs import Button, form_dialog, named


@dialog
def wound_dialog(
    session: Session, who: int, place: Place | None = None, wound: int = 0, *, new: bool = False
) -> View:
    """Edit the wound with this id, or else the worst at this place, or else a new one there."""
    creature = session.encounter.creature(who)
    body = body_of(creature, Wounds)
    plan, title = creature.sheet.plan, f"A wound for {creature.name}"
    record = SetWound(who, 0, plan.nearest(place or "head"), "damaged")
    here = [other for other in body.wounds if other.place == place]
    old = body.wound(wound) if wound else None
    if here and not new:
        old = max(here, key=lambda other: RANK[other.severity])
    buttons = []
    if old:
        record = SetWound(who, old.id, old.place, old.severity, old.bleeding, old.burn, old.herbs)
        title = old.name
        buttons = [
            Button("Add another wound here", do(wound_dialog, who, old.place, new=True)),
            *(
                Button(f"Change: {other.name}", do(wound_dialog, who, wound=other.id))
                for other in here
                if other is not old
            ),
        ]
    context = {
        "form": session.dialog_form(record),
        "severities": [(severity, severity) for severity in SEVERITIES[1:]],
        "body": plan.id,
        "old": old,
        "buttons": buttons,
    }
    return View(title, "damage_views/wound.html", context, creature.name if old else "")


@dialog
def affliction_dialog(session: Session, who: int, affliction: int) -> View:
    old = body_of(session.encounter.creature(who), Wounds).affliction(affliction)
    hours, treated = pace_of(session.rules, old), bool(old.shedding)
    record = SetAffliction(who, old.id, old.rating, hours, treated, old.diagnosed, old.effect)
    labels = {
        "rating": "Rating",
        "hours": "Hours to grow a point",
        "effect": "Effect, in your words",
        "treated": "Under treatment",
        "diagnosed": "Diagnosed",
    }
    cure = Button("Cure", do(SetAffliction(who, old.id, rating=0, hours=0)))
    hint = "At 0 hours it does not grow."
    return form_dialog(session, sentence(old.name), record, labels, buttons=[cure], hint=hint)


@dialog
def afflict_dialog(session: Session, who: int = 0) -> View:
    record = Afflict(
        (who,) if who else (), "poison", 3, hours=growth_hours(session.rules, "poison")
    )
    context = {"form": session.dialog_form(record), "victims": named(session.encounter.creatures)}
    return View("Poison, disease or famine", "damage_views/afflict.html", context)


@action
def pick_affliction(session: Session) -> None:
    form = session.forms.submitted
    form["hours"] = growth_hours(session.rules, form["kind"])


@dialog
def blood_dialog(session: Session, who: int) -> View:
    creature = session.encounter.creature(who)
    record = SetBlood(who, body_of(creature, Wounds).blood)
    return form_dialog(session, f"{creature.name}’s blood", record, {"lost": "Points lost"})


def _picture(_encounter: Encounter, creature: Creature) -> Picture:
    taps = {place: do(wound_dialog, creature.id, place) for place in creature.sheet.plan.places}
    notes = {place: "Lost" for place in body_of(creature, Wounds).lost if place in taps}
    return Picture(taps, notes, hint="Tap a place to add or change a wound.")


def _wound(encounter: Encounter, creature: Creature, wound: Wound) -> CardLine:
    course = "infected, so not healing"
    if wound.dying:
        course = f"fatal in {until(encounter, wound.dying.due)} unless bound"
    elif (stops := prognosis.bleeds_until(wound)) is not None:
        course = f"bleeds {wound.bleeding} more, over {until(encounter, stops)}"
    elif wound.healing:
        care = "tended" if wound.tended else "untended"
        course = f"heals in {until(encounter, wound.healing.due)}, {care}"
    effect = wound.effect not in ("nothing more", "test or down", "dying", "dead") and wound.effect
    return CardLine(
        wound.name,
        wound.severity,
        joined(wound.source, wound.burn and "burn", effect, not creature.death and course),
        do(wound_dialog, creature.id, wound=wound.id),
        item=wound.id,
        wants_care=bool(wound.healing) and not wound.tended,
        fatal=bool(wound.dying) and not creature.death,
    )


def _affliction(encounter: Encounter, creature: Creature, affliction: Affliction) -> CardLine:
    course = "halted, but untreated"
    if (cured := prognosis.cured_at(affliction)) is not None:
        course = f"treated, gone in {until(encounter, cured)}"
    elif affliction.growth:
        course = f"+1 every {span(affliction.growth.span).removeprefix('1 ')}"
        if (fatal := prognosis.fatal_at(affliction, encounter.rules)) is not None:
            course += f", fatal in {until(encounter, fatal)}"
    row = weakness(encounter.rules, affliction.rating)
    undiagnosed = not affliction.diagnosed and "undiagnosed"
    return CardLine(
        sentence(f"{affliction.name} {affliction.rating}" + (f", {row.name}" if row else "")),
        "warning",
        joined(affliction.effect, not creature.death and course, undiagnosed),
        do(affliction_dialog, creature.id, affliction.id),
        item=affliction.id,
        icon="poison",
    )


def _blood(encounter: Encounter, creature: Creature, body: Wounds) -> CardLine:
    row = weakness(encounter.rules, blood_rating(body, creature.sheet, encounter.rules))
    back = None if creature.death else prognosis.blood_back_at(body)
    course = back is not None and f"made up in {until(encounter, back)}"
    detail = joined(row.name if row else "no effect", course)
    edit = do(blood_dialog, creature.id)
    return CardLine(f"{body.blood} blood lost", "bleeding", detail, edit, icon="blood")


def _entries(encounter: Encounter, creature: Creature, _odds: bool) -> list[CardLine]:
    body, who = body_of(creature, Wounds), creature.id
    found = [_wound(encounter, creature, wound) for wound in body.wounds]
    found += [_affliction(encounter, creature, affliction) for affliction in body.afflictions]
    if body.blood:
        found.append(_blood(encounter, creature, body))
    for place in body.lost:
        restore = Button("Restore", do(RestoreLimb(who, place)))
        found.append(CardLine(f"No {place}", "blasted", "Lost for good", buttons=(restore,)))
    for place in body.scars:
        remove = Button("Remove", do(RemoveScar(who, place)))
        found.append(
            CardLine(f"Burn scar on the {place}", "", "For good", buttons=(remove,), icon="flame")
        )
    return found


def _overrides(_encounter: Encounter, creature: Creature) -> list[Button]:
    return [
        Button("Poison or disease", do(afflict_dialog, creature.id)),
        Button("Set blood lost", do(blood_dialog, creature.id)),
    ]


def _care_fields(_encounter: Encounter, care: Care) -> list[FormField]:
    skill = [] if care.healer else [FormField("Their healing skill", "care.skill")]
    return [*skill, FormField("Enough food and drink", "care.supplies")]


def _care_hint(encounter: Encounter) -> str:
    rule = "Each wound takes its herbs once, the worst first, whoever has it."
    return f"{rule} In the party’s pack: {encounter.herbs}."


def _care_gaps(encounter: Encounter, creature: Creature) -> str:
    body = body_of(creature, Wounds)
    if not (untended := prognosis.untended(body, encounter.rules)):
        return ""
    herbs = prognosis.herbs_needed(body, encounter.rules)
    short = herbs - encounter.herbs
    if not herbs:
        remedy = "a better healer needed"
    elif short > 0:
        remedy = f"{plural(short, 'more herb')} needed"
    else:
        remedy = f"dressing takes {plural(herbs, 'herb')}"
    return f"{plural(untended, 'wound')} untended · {remedy}"


def _herbs_wanted(encounter: Encounter) -> int:
    party = (c for c in encounter.creatures if c.sheet.side == "party" and not c.death)
    return sum(prognosis.herbs_wanted(body_of(c, Wounds), encounter.rules) for c in party)


RIP = DamageView(
    picture=_picture,
    entries=_entries,
    overrides=_overrides,
    fields=SheetFields(
        blow={"kind": "Kind", "damage": "Damage", "penetration": "Penetration"},
        armour={"stop": "Stop", "padding": "Padding", "weak_only": "Stops weak attacks only"},
        weapon={"least_strength": "Least strength", **COATING},
        weapon_blow={"short_spike": "Short spike"},
    ),
    blow_figures=lambda _rules, blow: {"Damage": blow.damage, "Penetration": blow.penetration},
    armour_figures=lambda _rules, piece: {"Stop": piece.stop, "Padding": piece.padding},
    places=lambda sheet: {place: place for place in sheet.plan.places},
    blow_name=lambda blow: blow.kind,
    other_harm=lambda who: [Button("Poison or disease…", do(afflict_dialog, who))],
    care_fields=_care_fields,
    care_hint=_care_hint,
    care_gaps=_care_gaps,
    herbs_wanted=_herbs_wanted,
    surprises="untended wounds can get infected",
)
