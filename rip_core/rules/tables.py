"""The rows of the rule tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from rip_core.rules.records import Within
from rip_core.rules.terms import (
    Ability,
    DamageClass,
    DamageStep,
    DamageType,
    DiceText,
    Face,
    Figure,
    HumanoidPlace,
    Label,
    Loss,
    Name,
    Severity,
    Span,
)

if TYPE_CHECKING:
    PlaceOrAgain: TypeAlias = str
else:
    PlaceOrAgain = Literal[HumanoidPlace, "again"]
Edge = Annotated[int, Within(1, 99)]
Shift = Annotated[int, Within(-4, 4)]
Effect = Literal[
    "nothing more", "loses next action", "slowed", "test or down", "useless", "down",
    "lost and down", "dying", "dead",
]  # fmt: skip


class PlaceRow(NamedTuple):
    face: Face
    first: PlaceOrAgain
    second: PlaceOrAgain
    third: HumanoidPlace
    progressive: PlaceOrAgain


class WoundRow(NamedTuple):
    low: Edge
    high: Edge
    severity: Severity
    least_bleed: Figure = 0
    most_bleed: Figure = 0


class CoverRow(NamedTuple):
    regions: Annotated[int, Within(0, 4)]
    takes_off: Figure


class EffectRow(NamedTuple):
    severity: Severity
    arm: Effect
    leg: Effect
    torso: Effect
    vital: Effect


class WeaknessRow(NamedTuple):
    low: Edge
    high: Edge
    name: Name
    dice_lost: Loss
    effect: Literal["under stress", "always", "feeble", "unconscious", "fatal"]


class HealingRow(NamedTuple):
    severity: Severity
    days: Span
    skill: Annotated[int, Within(0, 10)]
    herbs: Figure


class DamageStepRow(NamedTuple):
    step: DamageStep
    dice: DiceText


class ConditionRow(NamedTuple):
    percent: Annotated[int, Within(0, 999)]
    name: Name
    dice_lost: Loss = 0
    effect: Literal["nothing more", "unconscious", "dying", "dead"] = "nothing more"


class TypeRow(NamedTuple):
    type: DamageType
    group: DamageClass
    strikes: Ability
    armour: Literal["all", "half", "half of non-metal", "none"]


class MedicineRow(NamedTuple):
    skill: Name
    heals: Span
    light: Figure  # the suggested CR for each band of worst loss
    serious: Figure
    grave: Figure
    critical: Figure
    level_bonus: Figure = 0  # to the check, for each level of healing


class RangeRow(NamedTuple):
    weapon: Name
    zones: Edge


class ConditionKind(NamedTuple):
    """A row of the list of conditions and circumstances. The first six figures are dice."""

    name: Name
    attack: Shift = 0
    defence: Shift = 0
    awareness: Shift = 0
    every_roll: Shift = 0
    attacks_on_it: Shift = 0
    shots_at_it: Shift = 0
    stops: Literal["nothing", "dodging", "defending", "everything"] = "nothing"
    unseen: bool = False  # there is no defence against its attacks
    long_range: bool = False
    nature: Literal["plain", "darkness", "fear", "light"] = "plain"  # light lifts darkness
    fire: Figure = 0  # RIP's damage, as each turn starts
    fire_step: DamageStep = 4  # the same in WikiRPS
    rounds: Annotated[int, Within(0, 999)] = 0  # 0 sets no limit
    ended_by: Literal["time", "a test", "standing up", "putting it out", "attacking"] = "time"
    test: Label = ""
    test_needs: Face = 4
    then_leaves: bool = False
    speed: Literal["usual", "fast", "half"] = "usual"  # between zones
    listed: Label = ""  # the row's id; see `lists.py`

    @property
    def takes_a_turn(self) -> bool:
        """Whether a creature can use its turn to end it."""
        return self.ended_by in ("standing up", "putting it out")


class _Banded(Protocol):
    @property
    def high(self) -> int: ...


Band = TypeVar("Band", bound=_Banded)


def band(rows: Sequence[Band], result: int) -> Band:
    """The row whose range holds a result. The last row also takes anything higher."""
    for row in rows:
        if result <= row.high:
            return row
    return rows[-1]


class SkillRow(NamedTuple):
    name: Name
    kind: Literal["attribute", "melee", "primary", "secondary"] = "secondary"


class AttributeCostRow(NamedTuple):
    level: Shift
    cost: Annotated[int, Within(-99, 99)]


class SkillCostRow(NamedTuple):
    level: Edge
    melee: Figure
    primary: Figure
    secondary_halves: Figure  # in half points
