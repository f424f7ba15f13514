"""Conditions as short labels: each one's name, and how long it has left."""

from typing import NamedTuple

from rip_core.fight.conditions.effects import Condition, kind_of
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.messages.conditions import time_left
from rip_core.rules import Rules


class Badge(NamedTuple):
    name: str
    left: str  # "2 rounds", "this turn", "5 minutes", "will 4+" or ""
    secret: bool
    side: str  # of a circumstance; "" is the whole fight
    action: str  # "standing up" or "putting it out", if `ShakeOff` ends it

    @property
    def text(self) -> str:
        return f"{self.name}, {self.left}" if self.left else self.name


def badges(encounter: Encounter, creature: Creature | None = None) -> list[Badge]:
    """A creature's own conditions, or with no creature the circumstances."""
    held = creature.conditions if creature else encounter.circumstances
    return [_badge(condition, encounter.rules) for condition in held]


def _badge(condition: Condition, rules: Rules) -> Badge:
    kind = kind_of(condition.name, rules)
    left = time_left(condition.rounds, condition.seconds)
    if not left and kind.ended_by == "a test":
        left = f"{kind.test or 'will'} {kind.test_needs}+"
    action = kind.ended_by if kind.takes_a_turn else ""
    return Badge(condition.name, left, condition.secret, condition.side, action)
