"""The wording of the questions that a roll asks, for the GM and for phones."""

from itertools import groupby
from typing import NamedTuple

from rip_core.campaign.aftermath import LookAfter
from rip_core.damage.places import Faces, PlaceChart
from rip_core.dice import Notation, Question, Rolled
from rip_core.fight import Encounter
from rip_core.fight.attacks.exchange import DefenceChoice
from rip_core.fight.attacks.powers import power_at
from rip_core.fight.attacks.riders import RESIST
from rip_core.fight.commands import (
    Attack,
    AttackAll,
    Cast,
    Counterspell,
    GroupTest,
    Harm,
    Morale,
    Release,
    Rest,
    Skip,
    Test,
    UsePower,
    UseThing,
    Volley,
)
from rip_core.fight.state.numbering import split_number
from rip_core.rules.name_counts import in_plural
from rip_core.rules.wording import sentence
from rip_web.storage.pending import InOneStep, PlayFoes

MOST_BUTTONS = 36  # a roll with more totals than this gets a field or a menu
SHAKING_OFF = {"standing up": "Stand up", "putting it out": "Put out the fire"}
_WORDS = {
    "on target": "It hits",
    "hit": "It lands, undefended",
    "miss": "It misses",
    "stopped": "It works",
    "lands": "It fails",
    "pass": "It works",
    "fail": "It fails",
    "test": "Constitution test",
    "survives": "Survives",
}
_RESISTING = {"pass": "Resists", "fail": "Does not resist"}
_TITLES = {
    "attack": "{who}, roll to hit",
    "defence": "{who}, roll your {roll}",
    "guard": "{who}, pick your defence",
    "place": "Where is {who} hit?",
    "wound": "How badly is {who} hurt?",
}
_RULINGS = {
    "fate": ("{who} would die of {about}", "What is your ruling?"),
    "interrupt": ("{who} was {about}", "Is that interrupted?"),
    "abdomen": ("{who}’s abdomen is destroyed", "What is your ruling?"),
    "handicap": ("{who} is out of danger", "Does the {about} keep a handicap?"),
}


class Prompt(NamedTuple):
    title: str
    ask: str


def title(encounter: Encounter, command: object, question: Question) -> str:
    return name_of_roll(encounter, command) or (
        "A roll is due" if question.throw else "Your ruling"
    )


def aim_words(encounter: Encounter, who: int, command: Release | UseThing) -> str:
    """Such as "Sleep on Goblin 1, Goblin 2"."""
    what = f"Use {command.name}" if isinstance(command, UseThing) else encounter.creature(who).spell
    on = ", ".join(encounter.creature(target).name for target in command.targets) or command.zone
    return sentence(what) + f" on {on}" * bool(on)


def name_of_roll(encounter: Encounter, command: object) -> str:
    """Such as "Isa attacks Goblin 1", or "" for a command that has no name of its own."""

    def name(who: int) -> str:
        return encounter.creature(who or encounter.acting).name

    match command:
        case Attack():
            return f"{name(command.attacker)} attacks {name(command.target)}"
        case Cast():
            return f"{name(command.who)}: {command.spell}"
        case Release():
            caster = encounter.creature(command.who or encounter.acting)
            return f"{caster.name}: {caster.spell}"
        case LookAfter():
            return "Looking after the party"
        case Counterspell():
            return f"{name(command.who)} counters {name(command.caster)}"
        case Test():
            return f"{name(command.who)}: {command.name}"
        case GroupTest():
            return f"Group test: {command.name}"
        case Morale():
            return "Morale"
        case Volley():
            return f"{split_number(name(command.attackers[0]))[0]} volley"
        case AttackAll():
            return f"{name(command.attacker)} attacks"
        case UsePower():
            user = encounter.creature(command.user or encounter.acting)
            who = in_plural(split_number(user.name)[0]) if command.others else user.name
            return f"{who}: {power_at(user, command.power).name}"
        case Harm():
            return command.source
        case UseThing():
            return f"{name(command.who)}: {command.name}"
        case Skip() | Rest():
            return "Time passes"
        case InOneStep():
            return name_of_roll(encounter, command.first)
        case PlayFoes():
            return "The foes’ turns"
    return ""


def keeps_one_face(dice: Notation) -> bool:
    """Whether the answer is the face of a d6 or a d3, and so can be shown in pips."""
    return (
        len(dice.groups) == 1
        and dice.groups[0].keep == 1
        and (dice.lowest, dice.highest) in ((1, 6), (1, 3))
    )


def how_to_roll(dice: Notation) -> str:
    group = dice.groups[0]
    if not (keeps_one_face(dice) and group.sides == 6):
        return f"Roll {dice}."
    end = "highest" if group.highest else "lowest"
    return f"Roll {group.dice} dice, keep the {end}." if group.dice > 1 else "Roll one die."


def prompt(question: Question, who: str) -> Prompt:
    """The heading and the instruction for a question. `who` is the name of whom it is about."""
    topic, dice = question.topic, question.throw
    if dice is None:
        lines = _RULINGS.get(topic.id, ("{who}", "{about}"))
        return Prompt(*(line.format(who=who, about=question.about) for line in lines))
    lead = _TITLES.get(topic.id, "{label} · {who}").format(
        who=who, label=topic.label, roll=topic.label.lower()
    )
    about = f"{sentence(question.about)}. " if question.about else ""
    if isinstance(dice, DefenceChoice):
        return Prompt(lead, f"The attack’s die is {dice.attack}.")
    if not isinstance(dice, Notation):
        faces = dice.faces if isinstance(dice, PlaceChart) else ()
        again = [str(face) for face, on in enumerate(faces, 1) if not isinstance(on, str)]
        more = f", again on a {' or '.join(again)}" if again else ""
        return Prompt(lead, f"{about}Roll a d6{more}. Tap the place.")
    if not dice.groups:
        return Prompt(lead, about + "Pick the severity, or give the result.")
    ask = how_to_roll(dice)
    if question.need > dice.highest:
        ask += " No roll is enough."
    elif question.need:
        verb = "Hits on" if topic.id == "attack" else "Needs"
        ask += f" {verb} {question.need}{'+' * (question.need < dice.highest)}."
    return Prompt(lead, about + ask)


def words(question: Question) -> list[tuple[str, str]]:
    """The answers that are not dice, with their labels."""
    labels = _WORDS | _RESISTING if question.topic.id == RESIST.id else _WORDS
    return [
        (word, labels.get(word, sentence(word)))
        for word in question.options or question.topic.words
    ]


def others_to_rule_on(encounter: Encounter, command: object, question: Question) -> str:
    """A phrase such as "all foes" if others may need the same ruling, or else ""."""
    if not (question.options and isinstance(command, Skip | Rest | Harm)):
        return ""
    side = encounter.creature(question.who).sheet.side
    others = (c for c in encounter.creatures if c.sheet.side == side and c.id != question.who)
    if isinstance(command, Harm):
        likely = any(other.id in command.targets for other in others)
    else:
        likely = any(not other.death and encounter.status(other.id).hurt for other in others)
    return {"party": "the whole party", "foes": "all foes", "others": "all others"}[side] * likely


def faces_of_places(chart: PlaceChart) -> dict[str, list[tuple[str, ...]]]:
    """The ways to roll each place. A way has the faces of each die in turn: ("6", "1–2")."""
    rolls: dict[str, list[tuple[str, ...]]] = {}
    columns: list[tuple[tuple[str, ...], Faces]] = [((), chart.faces)]
    for before, column in columns:
        runs: dict[str | Faces, list[str]] = {}
        for place, run in groupby(enumerate(column, 1), key=lambda entry: entry[1]):
            faces = [face for face, _ in run]
            runs.setdefault(place, []).append(
                f"{faces[0]}–{faces[-1]}" if faces[1:] else str(faces[0])
            )
        for place, spans in runs.items():
            last = "/".join(spans)
            if isinstance(place, str):
                rolls.setdefault(place, []).append((*before, last))
            else:
                columns.append(((*before, last), place))
    return rolls


def answered(question: Question, rolled: Rolled) -> str:
    """A label for a question with its answer, such as "Attack: 4"."""
    # A throw with one result, such as a burn's, is asked only so that the GM can overrule it.
    if isinstance(question.throw, Notation) and len(question.throw.weights) == 1:
        return question.topic.label
    return f"{question.topic.label}: {rolled.value}"
