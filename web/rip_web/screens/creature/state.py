"""Dialogs in which the GM overrides a creature's state, soul, turn and lasting harm."""

from typing import Literal, NamedTuple

from rip_core.fight import Creature, Encounter
from rip_core.fight.commands import (
    Draw,
    Flee,
    GiveTurn,
    SetFlag,
    SetLasting,
    SetSoul,
    SetState,
    StopWork,
)
from rip_core.rules.terms import Phrase
from rip_web.app.registry import View, action, actions, dialog, do
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import Button, choice_dialog, form_dialog, run_form
from rip_web.ui.spells.listing import raising
from rip_web.ui.zones.table import place_buttons

Flag = Literal["loses_action", "hidden", "loaded", "own_dice", "alone"]
RULINGS: tuple[Literal["standing", "down", "dead"], ...] = ("standing", "down", "dead")
SOULS: dict[Literal["here", "gone", "none"], str] = {
    "here": "Lingers",
    "gone": "Gone",
    "none": "Has none",
}


class LastingHarm(NamedTuple):
    text: Phrase


def _switches(creature: Creature, encounter: Encounter) -> list[Button]:
    weapon = creature.in_hand(encounter.rules)
    flags: list[tuple[str, Flag, bool]] = [
        ("Loses next action", "loses_action", creature.loses_action),
        ("Hidden from players", "hidden", creature.hidden),
    ]
    if creature.sheet.side == "party":
        flags.append(("Rolls own defence", "own_dice", creature.rolls_own))
    if creature.alone:
        flags.append(("Out of its mob", "alone", True))
    if weapon.load_turns:
        flags.append((f"{weapon.name} loaded", "loaded", weapon.name not in creature.unloaded))
    return [
        Button(label, do(SetFlag(creature.id, flag, not on), stay=True), on=on)
        for label, flag, on in flags
    ]


@dialog
def state_dialog(session: Session, who: int) -> View:
    encounter, creature = session.encounter, session.encounter.creature(who)
    death = creature.death
    states = [Button("Raise", do(raise_dialog, who=who))]
    if not death:
        states = [Button(word.title(), do(SetState(who, word))) for word in RULINGS]
        states += [Button("Fled", do(Flee(who=who)))] * (not creature.fled)
        if encounter.status(who).able:
            states.append(Button("Surrendered", do(actions.surrender, str(who))))
        states += [Button("As the wounds say", do(SetState(who, "alive")))] * bool(
            creature.ruled or creature.fled or creature.surrendered
        )
    turn = _switches(creature, encounter)
    if creature.work:
        turn.append(Button(f"Stop {creature.work.doing}", do(StopWork(who=who))))
    if who != encounter.acting and encounter.status(who).able and not encounter.over:
        turn.append(Button("Give the turn", do(GiveTurn(who=who))))
    groups = {
        "State": states,
        "Soul": [
            Button(label, do(SetSoul(who=who, soul=soul))) for soul, label in SOULS.items() if death
        ],
        "Zone": place_buttons(encounter, (who,)),
        "Turn": turn,
        "In hand": [
            Button(weapon.name, do(Draw(who=who, weapon=at)))
            for at, weapon in enumerate(creature.weapons(encounter.rules))
            if at != creature.weapon and not death
        ],
        "Body": [
            *VIEWS[encounter.model].overrides(encounter, creature),
            Button("Add lasting harm", do(lasting_dialog, who=who, at=-1)),
        ],
    }
    view = choice_dialog(f"{creature.name}’s state", groups)
    return view._replace(subtitle=f"Now {encounter.status(who).state}")


@dialog
def raise_dialog(session: Session, who: int) -> View:
    creature = session.encounter.creature(who)
    buttons = [
        Button("Just short of death", do(SetState(who, "alive")), "the cause is halted"),
        Button("On their feet", do(SetState(who, "standing")), "with all wounds"),
    ]
    warning = ""
    if creature.death and creature.death.soul == "gone":
        warning = (
            "The soul has left for good. No mortal magic brings it back, though dark, nature and"
            " force magic together have a very slim chance."
        )
    spells = raising(session.encounter, creature, show_odds=not session.prefers("hide_odds"))
    groups = {"By a spell": spells, "On the GM’s word": buttons}
    return choice_dialog(f"Raise {creature.name}", groups, warning=warning)


@dialog
def lasting_dialog(session: Session, who: int, at: int = 0) -> View:
    creature = session.encounter.creature(who)
    record = LastingHarm(creature.lasting[at] if 0 <= at < len(creature.lasting) else "")
    sends = do(set_lasting, who, at)
    hint = "Leave it empty to take it away."
    return form_dialog(
        session, "Lasting harm", record, {"text": "What it is"}, sends=sends, hint=hint
    )


@action
def set_lasting(session: Session, who: int, at: int = 0) -> None:
    """Replace the lasting harm at index `at`, or add one if `at` is negative."""
    creature = session.encounter.creature(who)
    texts = list(creature.lasting)
    place = slice(at, at + 1) if at >= 0 else slice(len(texts), None)
    texts[place] = [session.forms.submitted.read().text]
    run_form(session, SetLasting(creature.id, tuple(filter(None, texts))))
