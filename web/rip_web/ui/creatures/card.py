"""A creature's card: its body, injuries, conditions and gear."""

from collections.abc import Iterable

from markupsafe import Markup

from rip_core.analysis import percent, soul_odds
from rip_core.damage import MODELS
from rip_core.damage.model import Need, Status
from rip_core.fight import Creature, Encounter
from rip_core.fight.conditions.effects import kind_of
from rip_core.rules.wording import dice_change, moment, sentence
from rip_web.app.registry import DIALOGS, Context, dialogs, do
from rip_web.app.session import Session
from rip_web.app.templating import render
from rip_web.damage_views import VIEWS
from rip_web.damage_views.view import CardLine
from rip_web.forms.dialogs import Button
from rip_web.ui.conditions import wording
from rip_web.ui.creatures import gear
from rip_web.ui.creatures.glances import activities, glances, looks_of
from rip_web.ui.creatures.traits import traits_of, weak_place
from rip_web.ui.heroes.points import is_hero
from rip_web.ui.heroes.rolls import roll_buttons
from rip_web.ui.packs.things import pack_list
from rip_web.ui.spells import listing

SUNRISES = 5


def _penalties(status: Status) -> list[str]:
    lines = [f"{m.label}: {dice_change(m.dice)} to attack" for m in status.attack_penalties]
    lines += [f"{m.label}: {dice_change(m.dice)} to every roll" for m in status.penalties]
    lines += ["Skills are halved"] * status.skills_halved
    return lines + [sentence(status.warning)] * bool(status.warning)


def _death_and_lasting_harm(session: Session, creature: Creature) -> list[CardLine]:
    """The lines for death, the soul and lasting harm, under any damage model."""
    who, found = creature.id, []
    if death := creature.death:
        raising = Button("Raise", do(DIALOGS["raise"], who=who))  # `raise` is a keyword
        cause = f"{sentence(death.cause)} · {moment(death.at)}"
        found.append(CardLine("Dead", "", cause, buttons=(raising,), icon="skeleton"))
        if death.soul == "here":
            detail = "Rolls at each sunrise"
            if not session.prefers("hide_odds"):
                odds = ", ".join(map(percent, soul_odds(session.encounter, who, SUNRISES)))
                detail = f"Still here after each coming sunrise: {odds}"
            found.append(
                CardLine("The soul lingers", "", detail, do(dialogs.state, who=who), icon="ghost")
            )
        elif death.soul == "gone":
            found.append(
                CardLine("The soul is gone", "", "To the Netherworld, for good", icon="moon")
            )
    return found + [
        CardLine(text, "blasted", "For good", edit=do(dialogs.lasting, who=who, at=at))
        for at, text in enumerate(creature.lasting)
    ]


def _care(encounter: Encounter, creature: Creature) -> list[CardLine]:
    care = creature.body.care
    if creature.death or not care:
        return []
    healer = encounter.creature(care.healer).name if care.healer else "a healer"
    edit = do(dialogs.tend, creature.id)
    if gaps := VIEWS[encounter.model].care_gaps(encounter, creature):
        return [CardLine(f"In the care of {healer}", "warning", gaps, edit, icon="herbs")]
    detail = care.method or ("With supplies" if care.supplies else "Without supplies")
    return [CardLine(f"Tended by {healer}", "good", detail, edit, icon="herbs")]


def _with_aid_buttons(entry: CardLine, creature: Creature, needs: Iterable[Need]) -> CardLine:
    buttons = [
        Button(need.task.title(), do(dialogs.aid, only=job_key(creature, need)))
        for need in needs
        if need.item == entry.item and (need.task == "recover" or not creature.death)
    ]
    if entry.wants_care and not (buttons or creature.death):
        buttons.append(Button("Tend", do(dialogs.tend, creature.id)))
    return entry._replace(buttons=(*entry.buttons, *buttons))


def entries(session: Session, creature: Creature) -> list[CardLine]:
    """All that is wrong with a creature, each with buttons for the aid that it needs."""
    encounter = session.encounter
    needs = MODELS[encounter.model].needs(creature.body, encounter.now)
    bodily = VIEWS[encounter.model].entries(encounter, creature, not session.prefers("hide_odds"))
    helped = (_with_aid_buttons(entry, creature, needs) for entry in bodily)
    return [*_death_and_lasting_harm(session, creature), *helped, *_care(encounter, creature)]


def _conditions(encounter: Encounter, creature: Creature) -> Markup:
    shown = {
        "who": creature.id,
        "conditions": [
            (
                held,
                wording.name_of(held.name, secret=held.secret),
                text,
                wording.icon_of(held.name, secret=held.secret),
                wording.effects(kind_of(held.name, encounter.rules)),
            )
            for held, text in wording.in_full(encounter, creature)
        ],
    }
    return render("ui/conditions/card.html", shown)


def rank(creature: Creature) -> str:
    sheet = creature.sheet
    kind = "Extra" if sheet.extra else sentence(sheet.calling) or "Important"
    return f"{sheet.side.title()} · {kind}"


def context(session: Session, creature: Creature) -> Context:
    """The variables of card.html and sheet.html."""
    encounter = session.encounter
    view, seen = VIEWS[encounter.model], glances(session)[creature.id]
    status, picture = seen.status, view.picture(encounter, creature)
    found = sorted(entries(session, creature), key=lambda entry: not entry.fatal)
    return {
        "creature": creature,
        "rank": rank(creature),
        "look": looks_of(session)[creature.id],
        "status": status,
        "hero_rolls": roll_buttons(encounter, creature) if is_hero(creature.sheet) else "",
        "dying": any(entry.fatal for entry in found),
        "activities": [text for text, _ in activities(creature, encounter) if status.able],
        "wounds": {place: "blasted" if tone == "lost" else tone for place, tone in seen.figure},
        "penalties": _penalties(status) if not creature.death else (),
        "picture": picture,
        "taps": picture.taps,
        "notes": picture.notes,
        "place_names": view.places(creature.sheet),
        "weak_spot": weak_place(creature.sheet, encounter.model),
        "traits": traits_of(creature.sheet),
        "powers": gear.powers(encounter, creature),
        "can_use": status.able and not (session.route.scene or encounter.over),
        "entries": found,
        "conditions": _conditions(encounter, creature),
        "mana": listing.mana_on_card(creature, encounter.rules),
        "spells": listing.on_card(encounter, creature),
        "pack": pack_list(encounter, creature.id),
        "attacks": gear.attacks(encounter, creature),
        "protection": gear.protection(encounter, creature),
    }


def summary(session: Session, creature: Creature) -> Markup:
    """The card under its own heading, for the pane beside the order."""
    return render("ui/creatures/summary.html", context(session, creature))


def job_key(patient: Creature, need: Need) -> str:
    """How a link or a form refers to one job of first aid."""
    return f"{patient.id}.{need.task}.{need.item}"
