"""Conditions as short labels: each one's name, and how long it has left."""

from typing import NamedTuple

from rip_core.fight.conditions.effects import Condition, kind_of
from rip_core.fight.state.encounter import Creature, Encounter, Zone
from rip_core.rules import Rules
from rip_core.rules.wording import plural, rounded_span


class Badge(NamedTuple):
    name: str
    left: str  # "2 rounds", "this turn", "5 minutes", "will 4+" or ""
    secret: bool
    side: str  # of a circumstance; "" is the whole fight
    action: str  # "standing up" or "putting it out", if `ShakeOff` ends it

    @property
    def text(self) -> str:
        return f"{self.name}, {self.left}" if self.left else self.name


def badges(encounter: Encounter, holder: Creature | Zone | None = None) -> list[Badge]:
    """A creature's or a zone's own conditions, or with neither the circumstances."""
    held = holder.conditions if holder else encounter.circumstances
    return [_badge(condition, encounter.rules) for condition in held]


def zone_notes(encounter: Encounter, zone: Zone) -> tuple[str, ...]:
    """What sets a zone apart, such as "Narrow 2" and "Dark, 3 rounds"."""
    ground = ["Rough"] * zone.rough + [f"Narrow {zone.narrow}"] * bool(zone.narrow)
    return (*ground, *(badge.text for badge in badges(encounter, zone)))


def _badge(condition: Condition, rules: Rules) -> Badge:
    kind = kind_of(condition.name, rules)
    if condition.rounds is not None:
        left = plural(condition.rounds, "round") if condition.rounds else "this turn"
    elif condition.seconds:
        left = rounded_span(condition.seconds)
    else:
        left = f"{kind.test or 'will'} {kind.test_needs}+" if kind.ended_by == "a test" else ""
    if condition.until_hurt:
        left = f"{left} or until hurt".removeprefix(" or ")
    action = kind.ended_by if kind.takes_a_turn else ""
    return Badge(condition.name, left, condition.secret, condition.side, action)
