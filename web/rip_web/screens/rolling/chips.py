"""The options shown above a roll: modifier chips, menus, warnings and odds."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from rip_core.analysis import choice_odds, percent
from rip_core.analysis.attacks import DefenceOdds, board_of
from rip_core.damage.board import Modifier
from rip_core.dice import Question
from rip_core.fight import Encounter
from rip_core.fight.attacks.exchange import DefenceChoice
from rip_core.fight.commands import Counterspell, GroupTest, Release, Test
from rip_core.fight.magic.releasing import CASTING
from rip_core.rules import Rules, Sheet
from rip_core.rules.wording import dice_change, signed
from rip_web.app.registry import action, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.dialogs import Button
from rip_web.forms.form import build, plain
from rip_web.rolls import play
from rip_web.rolls.defence import Defence, asked_choice, defended
from rip_web.rolls.trial import current
from rip_web.screens.rolling.odds import Share
from rip_web.ui.creatures.traits import Trait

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


def switches_for(
    modifiers: Iterable[Modifier], flips: tuple[str, ...], *, on: bool
) -> list[Button]:
    return [
        Button(f"{m.label} {signed(m.dice)}", do(flip, m.id), on=on != (m.id in flips))
        for m in modifiers
    ]


def ban_name(ban: Modifier) -> str:
    return f"{ban.label} bars a defence"


def defence_buttons(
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
    return RollOptions(defences=defence_buttons(defence.dice, defence.chosen, odds, pick))


def toggle(label: str, command: object, field: str) -> Button:
    on = bool(getattr(command, field))
    return Button(label, do(tweak, field, str(int(not on))), on=on)


def more_dice(dice: int, set_to: Callable[[int], Do]) -> list[Button]:
    """The two chips that take a die from a pool and add one to it."""

    def button(change: int) -> Button:
        label = dice_change(dice) if dice * change > 0 else f"{signed(change)[0]} die"
        value = max(-MOST_DICE, min(MOST_DICE, dice + change))
        return Button(label, set_to(value), on=dice * change > 0)

    return [button(-1), button(1)]


def dice_chips(field: str, dice: int) -> list[Button]:
    return more_dice(dice, lambda value: do(tweak, field, str(value)))


def target_menu(field: str, verb: str, value: int, usual: int) -> Menu:
    choices = [(str(face), f"{verb} {face}+") for face in range(2, 7)]
    return Menu("Target number", field, str(value), choices, on=value != usual)


def options_for_test(encounter: Encounter, command: object, question: Question) -> RollOptions:
    """The options of a test, a counterspell or a casting. Any other question has none."""
    if isinstance(command, Release) and question.topic == CASTING:
        penalties = board_of(encounter, question.who).penalties(question.who, "magic")
        switches = switches_for(penalties, command.flips, on=True)
        return RollOptions(chips=(*switches, *dice_chips("dice", command.dice)))
    if isinstance(command, Test | GroupTest | Counterspell) and question.topic.id in _TESTS:
        skill = "magic" if isinstance(command, Counterspell) else command.name
        penalties = board_of(encounter, question.who).penalties(question.who, skill)
        chips = (
            *switches_for(penalties, command.flips, on=True),
            *dice_chips("dice", command.dice),
        )
        if isinstance(command, Counterspell):
            return RollOptions(chips=(*chips, toggle("Awareness first", command, "notices")))
        menus = (target_menu("target", "Needs", question.need, 4),)
        opposing = _opponent_menus(encounter, command) if isinstance(command, Test) else ()
        return RollOptions(
            menus=menus + opposing, chips=(toggle("Secret", command, "secret"), *chips)
        )
    return RollOptions()


def skill_names(sheet: Sheet, *first: str) -> list[str]:
    own = [name for name, _ in (*sheet.skills, *sheet.attributes)]
    return list(dict.fromkeys((*first, "strength", "constitution", "awareness", *own)))


def _opponent_menus(encounter: Encounter, test: Test) -> tuple[Menu, ...]:
    others = [(str(c.id), f"Against {c.name}") for c in encounter.creatures if c.id != test.who]
    opponents = [("0", "Unopposed"), *others]
    menus = [Menu("Opponent", "against", str(test.against), opponents, bool(test.against))]
    if test.against:
        names = skill_names(encounter.creature(test.against).sheet, test.name)
        choices = [(name, f"Their {name}") for name in names]
        menus.append(Menu("Opposed by", "against_name", test.against_name or test.name, choices))
    return tuple(menus)
