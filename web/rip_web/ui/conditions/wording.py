"""Conditions as badges, and what each one does in words."""

from typing import NamedTuple

from rip_core.fight import Creature, Encounter, Zone
from rip_core.fight.badges import badges
from rip_core.fight.commands import EndCircumstance
from rip_core.fight.conditions.effects import Condition
from rip_core.rules.names import name_key
from rip_core.rules.tables import ConditionKind
from rip_core.rules.wording import brief_span, dice_change, plural, sentence
from rip_web.app.registry import do
from rip_web.forms.dialogs import Button

_ICONS = {
    "surprised": "zap",
    "prone": "prone",
    "dazed": "sparkles",
    "blinded": "blinded",
    "held": "link",
    "afraid": "afraid",
    "helpless": "bed",
    "burning": "flame",
    "inspired": "sun",
    "in cover": "shield-half",
    "unseen": "ghost",
    "summoned": "hourglass",
    "dark": "moon",
    "long range": "move-horizontal",
    "mounted": "horse",
    "under a ward": "shield-half",
    "behind a wall": "shield-half",
    "beguiled": "sparkles",
    "in fog": "wind",
    "lit": "sun",
}
_DICE = {
    "attack": "{} to attack",
    "defence": "{} to defend",
    "awareness": "{} to awareness",
    "every_roll": "{} to every roll",
    "attacks_on_it": "attacks on it {}",
    "shots_at_it": "ranged attacks on it {}",
}
_SPEEDS = {"fast": "goes further among zones", "half": "goes at half speed", "none": "cannot move"}
_STOPS = {
    "dodging": "no dodge",
    "defending": "no defence",
    "everything": "no action, defence or reaction",
}


class Badge(NamedTuple):
    text: str
    icon: str = ""
    style: str = ""


def icon_of(name: str, *, secret: bool = False) -> str:
    return "eye-off" if secret else _ICONS.get(name_key(name), "")


def name_of(name: str, *, secret: bool) -> str:
    """The name, marked if secret, since a creature can have both kinds of one condition."""
    return f"{name}, secret" if secret else name


def brief(condition: Condition) -> Badge:
    """A short badge for a row, such as "Dazed 2" with two rounds left."""
    words = [f"{condition.name} {condition.rounds}" if condition.rounds else condition.name]
    words += ["this turn"] * (condition.rounds == 0)
    words += [brief_span(condition.seconds)] if condition.seconds else []
    words += ["secret"] * condition.secret
    icon = icon_of(condition.name, secret=condition.secret)
    return Badge(", ".join(words), icon, "outlined" * condition.secret)


def in_full(
    encounter: Encounter, holder: Creature | Zone | None = None
) -> list[tuple[Condition, str]]:
    """A creature's or a zone's conditions, or else the circumstances, each with its label."""
    held = holder.conditions if holder else encounter.circumstances
    return [
        (condition, f"{sentence(b.side)}: " * bool(b.side) + b.text + ", secret" * b.secret)
        for condition, b in zip(held, badges(encounter, holder), strict=True)
    ]


def effects(kind: ConditionKind) -> str:
    """What a condition does, as a sentence."""
    said = [
        words.format(dice_change(dice))
        for column, words in _DICE.items()
        if (dice := getattr(kind, column))
    ]
    others = (
        (kind.stops in _STOPS, _STOPS.get(kind.stops, "")),
        (kind.speed in _SPEEDS, _SPEEDS.get(kind.speed, "")),
        (kind.unseen, "no defence against its attacks"),
        (kind.long_range, "every ranged attack is at long range"),
        (kind.fire, "fire as each of its turns starts"),
        (kind.nature == "light", "lifts the dark"),
        (kind.then_leaves, "it leaves the fight when this ends"),
    )
    return sentence("; ".join(said + [words for applies, words in others if applies]))


def usual_end(kind: ConditionKind) -> str:
    """How a condition ends by default, in a few words."""
    if kind.rounds:
        return plural(kind.rounds, "round")
    return {
        "time": "until ended",
        "a test": f"{kind.test or 'will'} {kind.test_needs}+",
        "standing up": "until it stands",
        "putting it out": "until put out",
        "attacking": "until it attacks",
    }[kind.ended_by]


def circumstances(encounter: Encounter) -> tuple[tuple[Button, str], ...]:
    """For each circumstance, a button that ends it, and its icon."""
    return tuple(
        (
            Button(text, do(EndCircumstance(held.name, held.side, held.secret))),
            icon_of(held.name, secret=held.secret),
        )
        for held, text in in_full(encounter)
    )
