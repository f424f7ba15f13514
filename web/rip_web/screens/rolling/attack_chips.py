"""The options shown above one attack: for the attacker, the defender, and the wound."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rip_core.analysis import defence_odds
from rip_core.analysis.attacks import DefenceOdds, board_of
from rip_core.damage.board import Modifier
from rip_core.dice import Question
from rip_core.fight import Encounter
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.planning import NOT_CARRIED, Plan, optional_modifiers, plan
from rip_core.fight.commands import Attack
from rip_core.fight.magic.book import ready_strike
from rip_core.rules import Blow, Sheet, Weapon
from rip_web.app.registry import do
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import Button
from rip_web.rolls.hit_again import hit_again_notes
from rip_web.rolls.trial import Trial
from rip_web.screens.rolling.chips import (
    Menu,
    RollOptions,
    ban_name,
    defence_buttons,
    dice_chips,
    flip,
    improvise,
    skill_names,
    switches_for,
    target_menu,
    toggle,
    tweak,
)
from rip_web.screens.rolling.odds import HARM_TOPICS, odds_bar
from rip_web.ui.creatures.traits import Trait, against_harm, weak_place


def options_for_attack(
    encounter: Encounter, attack: Attack, trial: Trial, question: Question, *, show_odds: bool
) -> RollOptions:
    board = board_of(encounter, attack.attacker, attack.target)
    planned = plan(board, attack)
    topic = question.topic.id
    if topic == "attack" or (topic == "notice" and question.who == planned.attacker.id):
        shown = _attacker_options(encounter, attack, planned)
    elif topic in ("defence", "notice"):
        odds = defence_odds(encounter, attack, trial.answers) if show_odds else {}
        shown = _defender_options(attack, planned, odds)
    elif topic in HARM_TOPICS:
        shown = RollOptions("wound")
    else:
        return RollOptions("wound")
    if shown.stage != "wound":
        shown = shown._replace(warnings=tuple(warnings(board, attack, planned)))
    if shown.stage != "defence" and topic != "place":
        shown = shown._replace(traits=against_harm(planned.target.sheet))
    picked = next((r.value for q, r in trial.asked if q.topic.id == "place"), attack.place)
    for place, note in hit_again_notes(encounter, planned.target).items():
        if place == picked and shown.stage != "defence":
            shown = shown._replace(traits=(Trait(note, "blood", "hit-again"), *shown.traits))
    if show_odds:
        shown = shown._replace(bar=odds_bar(encounter, attack, planned, trial))
    return shown


def _blow_name(weapon: Weapon, blow: Blow, encounter: Encounter) -> str:
    way = VIEWS[encounter.model].blow_name(blow)
    return f"{weapon.name}, {way}" if len(weapon.blows) > 1 else weapon.name


def _bans(planned: Plan, flips: tuple[str, ...]) -> list[Button]:
    return [Button(ban_name(b), do(flip, b.id), on=b.id not in flips) for b in planned.bars]


def optional_for(encounter: Encounter, planned: Plan, flips: tuple[str, ...]) -> list[Modifier]:
    """The modifiers that the GM may add, without those that a rule or the zones settle."""
    settled = {modifier.id for modifier in planned.by_rule}
    if encounter.zones:
        settled |= {"far", "fast"}.difference(flips)  # one that is switched on stays in sight
    elif planned.far and "far" not in flips:
        settled.add("far")
    return [m for m in optional_modifiers(encounter.rules, planned.weapon) if m.id not in settled]


def _weapon_menu(encounter: Encounter, attack: Attack, planned: Plan) -> Menu:
    if made_up := attack.improvised:
        ways = [
            (str(b), f"As {_blow_name(made_up, blow, encounter).lower()}")
            for b, blow in enumerate(made_up.blows)
        ]
        return Menu("Weapon", "blow", str(planned.blow_index), ways, on=True)
    grips = [
        (f"{w},{b}", _blow_name(weapon, blow, encounter))
        for w, weapon in enumerate(planned.attacker.weapons(encounter.rules))
        for b, blow in enumerate(weapon.blows)
    ]
    chosen = f"{planned.weapon_index},{planned.blow_index}"
    strike = ready_strike(planned.attacker, encounter.rules)
    if strike and planned.attacker.spell_to_aim is None:
        grips.insert(0, (",", strike.name))  # with no weapon named, the ready spell is used
        chosen = "," if planned.weapon_index == NOT_CARRIED else chosen
    return Menu("Weapon", "weapon,blow", chosen, grips, on=True)


def _rare_menus(encounter: Encounter, attack: Attack, planned: Plan) -> list[Menu]:
    listed, like = encounter.rules.weapons, attack.improvised.name if attack.improvised else ""
    names = skill_names(planned.attacker.sheet, *(weapon.skill for weapon in listed))
    skills = [("", "Usual skill"), *((name, f"With {name}") for name in names)]
    offered = filter(encounter.rules.offers, listed)
    weapons = [("", "Own weapon"), *((w.name, f"Improvised {w.name.lower()}") for w in offered)]
    menus = [
        Menu("Skill", "skill", attack.skill, skills, bool(attack.skill)),
        Menu("Improvised weapon", "improvised", like, weapons, bool(like), do(improvise)),
    ]
    if places := VIEWS[encounter.model].places(planned.target.sheet):
        aims = [("", "Any place"), *((place, f"At the {name}") for place, name in places.items())]
        menus.insert(0, Menu("Aim at", "place", attack.place or "", aims, bool(attack.place)))
    return menus


def _weak_spot(encounter: Encounter, attack: Attack, target: Sheet) -> list[Button]:
    if not (place := weak_place(target, encounter.model)):
        return []
    on = attack.place == place
    return [Button("At the weak spot", do(tweak, "place", "" if on else place), on=on)]


def _attacker_options(encounter: Encounter, attack: Attack, planned: Plan) -> RollOptions:
    optional = optional_for(encounter, planned, attack.flips)
    defences = [
        ("best", "Best defence"),
        ("parry", "Parries"),
        ("dodge", "Dodges"),
        ("none", "No defence"),
    ]
    aims = [("0", "Any height"), ("1", "High attack"), ("-1", "Low attack")]
    return RollOptions(
        "attack",
        menus=(_weapon_menu(encounter, attack, planned),),
        chips=(
            *_weak_spot(encounter, attack, planned.target.sheet),
            *switches_for(planned.by_rule, attack.flips, on=True),
            *_bans(planned, attack.flips),
            *switches_for(optional, attack.flips, on=False),
            *dice_chips("dice", attack.dice),
        ),
        rare_menus=(
            *_rare_menus(encounter, attack, planned),
            Menu("Defence", "defence", attack.defence, defences, attack.defence != "best"),
            Menu("Height", "aim", str(attack.aim), aims, bool(attack.aim)),
            target_menu("hits_on", "Hits on", attack.hits_on, 3),
        ),
        rare_chips=(
            toggle("Subdue", attack, "subdue"),
            toggle("Target may not notice", attack, "target_notices"),
            toggle("Awareness first", attack, "attacker_notices"),
            toggle("Snap shot", attack, "snap"),
            toggle("Keeps the turn", attack, "free"),
        ),
    )


def _defender_options(
    attack: Attack, planned: Plan, odds: Mapping[Any, DefenceOdds]
) -> RollOptions:
    guard = planned.guard
    kinds = sorted((offered.kind for offered in planned.guards), reverse=True)
    defences = defence_buttons(
        kinds, guard.kind if guard else "", odds, partial(do, tweak, "defence")
    )
    return RollOptions(
        "defence",
        defences=(*defences, Button("None", do(tweak, "defence", "none"), on=False)),
        chips=(
            *switches_for(guard.modifiers if guard else (), attack.flips, on=True),
            *_bans(planned, attack.flips),
            *dice_chips("defence_dice", attack.defence_dice),
            toggle("Awareness first", attack, "target_notices"),
        ),
    )
