"""The options shown above a roll: modifier chips, menus, warnings and odds."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from rip_core.analysis import choice_odds, defence_odds, percent
from rip_core.analysis.attacks import DefenceOdds, board_of
from rip_core.damage.board import Modifier
from rip_core.dice import Question
from rip_core.fight import Encounter
from rip_core.fight.attacks.cautions import warnings
from rip_core.fight.attacks.exchange import DefenceChoice
from rip_core.fight.attacks.planning import NOT_CARRIED, Plan, optional_modifiers, plan
from rip_core.fight.commands import Attack, Counterspell, GroupTest, Release, Test
from rip_core.fight.magic.book import ready_strike
from rip_core.fight.magic.releasing import CASTING
from rip_core.rules import Blow, Rules, Sheet, Weapon
from rip_core.rules.wording import dice_change, signed
from rip_web.app.registry import action, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import Button
from rip_web.forms.form import build, plain
from rip_web.rolls import play
from rip_web.rolls.defence import Defence, asked_choice, defended
from rip_web.rolls.hit_again import hit_again_notes
from rip_web.rolls.trial import Trial, current
from rip_web.screens.rolling.odds import HARM_TOPICS, Share, odds_bar
from rip_web.storage.pending import Roll
from rip_web.ui.creatures.traits import Trait, against_harm, weak_place

MOST_DICE = 10
_TESTS = ("test", "counter")


class Menu(NamedTuple):
    """A chip that picks a value for one or more fields of the command."""

    label: str
    field: str
    value: str
    choices: list[tuple[str, str]]
    on: bool = False
    do: Do | None = None  # by default, `tweak` of the field


class RollOptions(NamedTuple):
    """The options for one question. The rare ones show only when set, or under More."""

    stage: str = ""
    menus: tuple[Menu, ...] = ()
    chips: tuple[Button, ...] = ()
    rare_menus: tuple[Menu, ...] = ()
    rare_chips: tuple[Button, ...] = ()
    defences: tuple[Button, ...] = ()
    warnings: tuple[str, ...] = ()
    bar: tuple[Share, ...] = ()
    traits: tuple[Trait, ...] = ()  # of the target


def _change_command(session: Session, fields: Mapping[str, object]) -> None:
    roll = current(session)[0]
    command = build(type(roll.command), plain(roll.command) | fields)
    play.proceed(session, roll._replace(command=command, rolling_all=False))


@action
def tweak(session: Session, field: str, value: str) -> None:
    """Set a field of the unfinished command. For several, separate names and values by commas."""
    fields = field.split(",")
    _change_command(session, dict(zip(fields, value.split(",", len(fields) - 1), strict=True)))


@action
def improvise(session: Session, value: str = "") -> None:
    """Attack with an improvised weapon that works like the listed weapon named `value`."""
    like = next((weapon for weapon in session.rules.weapons if weapon.name == value), None)
    _change_command(session, {"improvised": plain(like), "weapon": None, "blow": None})


@action
def flip(session: Session, modifier: str) -> None:
    """Switch a modifier of the unfinished command on or off."""
    flips = getattr(current(session)[0].command, "flips", ())
    _change_command(session, {"flips": sorted({*flips} ^ {modifier})})


@action
def defend(session: Session, key: str, kind: str) -> None:
    """Pick "parry", "dodge" or "none". A late tap on an earlier question is ignored."""
    defence = asked_choice(session)
    if defence and defence.key == key:
        play.proceed(session, defended(current(session)[0], defence, kind))


def _blow_name(weapon: Weapon, blow: Blow, encounter: Encounter) -> str:
    way = VIEWS[encounter.model].blow_name(blow)
    return f"{weapon.name}, {way}" if len(weapon.blows) > 1 else weapon.name


def _switches(modifiers: Iterable[Modifier], flips: tuple[str, ...], *, on: bool) -> list[Button]:
    return [
        Button(f"{m.label} {signed(m.dice)}", do(flip, m.id), on=on != (m.id in flips))
        for m in modifiers
    ]


def ban_name(ban: Modifier) -> str:
    return f"{ban.label} bars a defence"


def _bans(planned: Plan, flips: tuple[str, ...]) -> list[Button]:
    return [Button(ban_name(b), do(flip, b.id), on=b.id not in flips) for b in planned.bars]


def _defence_buttons(
    kinds: Iterable[str], chosen: str, odds: Mapping[Any, DefenceOdds], pick: Callable[[str], Do]
) -> tuple[Button, ...]:
    """The Parry and Dodge buttons, each with its chances if `odds` has them."""
    notes = {
        kind: f"stops {percent(stops)}" + (f", loses action {percent(loses)}" if loses else "")
        for kind, (stops, loses) in odds.items()
    }
    return tuple(Button(k.title(), pick(k), notes.get(k, ""), k == chosen) for k in kinds)


def options_for_choice(rules: Rules, defence: Defence, *, show_odds: bool) -> RollOptions:
    """The options of a defence in a roll of many attacks, which are only Parry and Dodge."""
    offer = defence.choice.throw if defence.choice else None
    odds = choice_odds(rules, offer) if show_odds and isinstance(offer, DefenceChoice) else {}
    pick = partial(do, defend, defence.key)
    return RollOptions(defences=_defence_buttons(defence.dice, defence.chosen, odds, pick))


def _toggle(label: str, command: object, field: str) -> Button:
    on = bool(getattr(command, field))
    return Button(label, do(tweak, field, str(int(not on))), on=on)


def more_dice(dice: int, set_to: Callable[[int], Do]) -> list[Button]:
    """The two chips that take a die from a pool and add one to it."""

    def button(change: int) -> Button:
        label = dice_change(dice) if dice * change > 0 else f"{signed(change)[0]} die"
        value = max(-MOST_DICE, min(MOST_DICE, dice + change))
        return Button(label, set_to(value), on=dice * change > 0)

    return [button(-1), button(1)]


def _more_dice(field: str, dice: int) -> list[Button]:
    return more_dice(dice, lambda value: do(tweak, field, str(value)))


def _target_menu(field: str, verb: str, value: int, usual: int) -> Menu:
    choices = [(str(face), f"{verb} {face}+") for face in range(2, 7)]
    return Menu("Target number", field, str(value), choices, on=value != usual)


def options_for(encounter: Encounter, roll: Roll, trial: Trial, *, show_odds: bool) -> RollOptions:
    command, question = roll.command, trial.question
    if question is None:
        return RollOptions()
    if isinstance(command, Attack):
        return _attack_options(encounter, command, trial, question, show_odds=show_odds)
    if isinstance(command, Release) and question.topic == CASTING:
        penalties = board_of(encounter, question.who).penalties(question.who, "magic")
        switches = _switches(penalties, command.flips, on=True)
        return RollOptions(chips=(*switches, *_more_dice("dice", command.dice)))
    if isinstance(command, Test | GroupTest | Counterspell) and question.topic.id in _TESTS:
        skill = "magic" if isinstance(command, Counterspell) else command.name
        penalties = board_of(encounter, question.who).penalties(question.who, skill)
        chips = (*_switches(penalties, command.flips, on=True), *_more_dice("dice", command.dice))
        if isinstance(command, Counterspell):
            return RollOptions(chips=(*chips, _toggle("Awareness first", command, "notices")))
        menus = (_target_menu("target", "Needs", question.need, 4),)
        opposing = _opponent_menus(encounter, command) if isinstance(command, Test) else ()
        return RollOptions(
            menus=menus + opposing, chips=(_toggle("Secret", command, "secret"), *chips)
        )
    return RollOptions()


def _skills(sheet: Sheet, *first: str) -> list[str]:
    own = [name for name, _ in (*sheet.skills, *sheet.attributes)]
    return list(dict.fromkeys((*first, "strength", "constitution", "awareness", *own)))


def _opponent_menus(encounter: Encounter, test: Test) -> tuple[Menu, ...]:
    others = [(str(c.id), f"Against {c.name}") for c in encounter.creatures if c.id != test.who]
    opponents = [("0", "Unopposed"), *others]
    menus = [Menu("Opponent", "against", str(test.against), opponents, bool(test.against))]
    if test.against:
        names = _skills(encounter.creature(test.against).sheet, test.name)
        choices = [(name, f"Their {name}") for name in names]
        menus.append(Menu("Opposed by", "against_name", test.against_name or test.name, choices))
    return tuple(menus)


def _attack_options(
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
    names = _skills(planned.attacker.sheet, *(weapon.skill for weapon in listed))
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
            *_switches(planned.by_rule, attack.flips, on=True),
            *_bans(planned, attack.flips),
            *_switches(optional, attack.flips, on=False),
            *_more_dice("dice", attack.dice),
        ),
        rare_menus=(
            *_rare_menus(encounter, attack, planned),
            Menu("Defence", "defence", attack.defence, defences, attack.defence != "best"),
            Menu("Height", "aim", str(attack.aim), aims, bool(attack.aim)),
            _target_menu("hits_on", "Hits on", attack.hits_on, 3),
        ),
        rare_chips=(
            _toggle("Subdue", attack, "subdue"),
            _toggle("Target may not notice", attack, "target_notices"),
            _toggle("Awareness first", attack, "attacker_notices"),
            _toggle("Snap shot", attack, "snap"),
            _toggle("Keeps the turn", attack, "free"),
        ),
    )


def _defender_options(
    attack: Attack, planned: Plan, odds: Mapping[Any, DefenceOdds]
) -> RollOptions:
    guard = planned.guard
    kinds = sorted((offered.kind for offered in planned.guards), reverse=True)
    defences = _defence_buttons(
        kinds, guard.kind if guard else "", odds, partial(do, tweak, "defence")
    )
    return RollOptions(
        "defence",
        defences=(*defences, Button("None", do(tweak, "defence", "none"), on=False)),
        chips=(
            *_switches(guard.modifiers if guard else (), attack.flips, on=True),
            *_bans(planned, attack.flips),
            *_more_dice("defence_dice", attack.defence_dice),
            _toggle("Awareness first", attack, "target_notices"),
        ),
    )
