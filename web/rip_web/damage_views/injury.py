"""Basic and standard damage on screen: a gauge for each ability, and the dialog that sets it."""

from rip_core.damage import injury
from rip_core.damage.damage_steps import blow_dice
from rip_core.damage.injury import Injuries, Injury, prognosis
from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import SetInjury
from rip_core.rules import Blow, Rules
from rip_core.rules.terms import ABILITIES, Ability
from rip_core.rules.wording import sentence
from rip_web.app.registry import View, dialog, do
from rip_web.app.session import Session
from rip_web.damage_views.view import (
    COATING,
    CardLine,
    DamageView,
    Figures,
    Gauge,
    Picture,
    Rung,
    SheetFields,
    body_of,
    joined,
    until,
)
from rip_web.forms.dialogs import Button, form_dialog

_INJURED = {"basic": ABILITIES[:1], "standard": ABILITIES}  # the abilities that take injury


@dialog
def injury_dialog(session: Session, who: int, ability: Ability = "vitality") -> View:
    creature = session.encounter.creature(who)
    record = SetInjury(who, ability, body_of(creature, Injuries).to(ability).points)
    return form_dialog(session, f"{creature.name}’s {ability}", record, {"points": "Injury"})


def _gauge(encounter: Encounter, creature: Creature, ability: Ability) -> Gauge:
    rules, hurt = encounter.rules, body_of(creature, Injuries).to(ability)
    score = injury.score(creature.sheet, rules, ability)
    rungs, below = [], 0
    for row in injury.ladder(rules, ability):
        least = injury.threshold(row, score)
        filled = 1 if hurt.points >= least else max(0, hurt.points - below) / max(1, least - below)
        rungs.append(Rung(row.name, least, filled, injury.tone_of(row)))
        below = least
    tone = injury.tone_of(injury.condition(hurt, creature.sheet, rules))
    return Gauge(ability, hurt.points, score, tone, rungs, do(injury_dialog, creature.id, ability))


def _picture(encounter: Encounter, creature: Creature) -> Picture:
    return Picture(gauges=tuple(_gauge(encounter, creature, a) for a in _INJURED[encounter.model]))


def _entry(encounter: Encounter, creature: Creature, body: Injuries, hurt: Injury) -> CardLine:
    rules = encounter.rules
    row = injury.condition(hurt, creature.sheet, rules)
    course = f"+{rules.dying_injury} a minute until stabilised" if hurt.dying else ""
    if (whole := prognosis.whole_at(body, hurt, rules)) is not None:
        rate = prognosis.heals_daily(body, rules)
        course = f"heals {rate} a day, whole in {until(encounter, whole)}"
    name = "stable" if prognosis.is_stable(hurt, creature.sheet, rules) else row and row.name
    return CardLine(
        sentence(f"{name}: {hurt.points} to {hurt.ability}"),
        injury.tone_of(row),
        joined(not creature.death and course),
        do(injury_dialog, creature.id, hurt.ability),
        item=0 if hurt.dying else None,
        wants_care=not (hurt.dying or body.care),
        fatal=bool(hurt.dying) and not creature.death,
    )


def _entries(encounter: Encounter, creature: Creature, _odds: bool) -> list[CardLine]:
    body = body_of(creature, Injuries)
    return [_entry(encounter, creature, body, hurt) for hurt in body.injuries]


def _overrides(encounter: Encounter, creature: Creature) -> list[Button]:
    abilities = _INJURED[encounter.model]
    return [Button(f"Set injury to {a}", do(injury_dialog, creature.id, a)) for a in abilities]


def blow_figures(rules: Rules, blow: Blow) -> Figures:
    return {"Step": "–" if blow.dice else blow.step, "Dice": str(blow_dice(rules, blow))}


# The fields that every WikiRPS model uses.
FIELDS = SheetFields(
    {"step": "Step", "dice": "Or its own dice"}, {"reduction": "Reduction"}, COATING
)

BASIC = DamageView(
    picture=_picture,
    entries=_entries,
    overrides=_overrides,
    fields=FIELDS._replace(creature={"vitality": "Vitality, or 0 for an ordinary person’s"}),
    blow_figures=blow_figures,
    armour_figures=lambda _rules, piece: {"Reduction": piece.reduction},
    places=lambda sheet: {sheet.weak_spot: sheet.weak_spot} if sheet.weak_spot else {},
)
STANDARD = BASIC._replace(
    fields=FIELDS._replace(
        blow={"type": "Type", **FIELDS.blow},
        creature={
            **{
                ability: f"{ability.title()}, or 0 for an ordinary person’s"
                for ability in ABILITIES
            },
            "resistances": "Resistance",
        },
    ),
)
