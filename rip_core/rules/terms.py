"""The game's vocabulary, and the limits on what can be entered."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, get_args

from rip_core.dice import parse
from rip_core.rules.bodies import ANATOMY, BODY_PLANS, HUMANOID
from rip_core.rules.records import Length, Within

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY
MAX_CREATURES = 500
MAX_SKIP = 10 * YEAR + 3 * DAY  # ten years with their leap days

Mark = Literal["book", "source", "house"]
ModelId = Literal["rip", "basic", "standard", "progressive"]
Side = Literal["party", "foes", "others"]
if TYPE_CHECKING:  # their words come from data
    Place: TypeAlias = str
    HumanoidPlace: TypeAlias = str
    BodyPlanId: TypeAlias = str
else:
    Place = Literal[tuple(ANATOMY)]
    HumanoidPlace = Literal[HUMANOID.places]
    BodyPlanId = Literal[tuple(BODY_PLANS)]
Severity = Literal["stunned", "damaged", "crippled", "disabled", "blasted"]
Kind = Literal["cut", "pierce", "blunt", "firearm", "fire", "cold", "lightning"]
DamageType = Literal[
    "hack", "slice", "bash", "pierce", "heat", "cold", "acid", "electricity", "radiation",
    "disease", "poison", "overcome", "drain",
]  # fmt: skip
DamageClass = Literal["physical", "energy", "systemic", "paranormal"]
Ability = Literal["vitality", "health", "will"]
AfflictionKind = Literal["poison", "disease", "famine"]

SIDES: tuple[Side, ...] = get_args(Side)
PLACES = HUMANOID.places
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
KINDS: tuple[Kind, ...] = get_args(Kind)
DAMAGE_TYPES: tuple[DamageType, ...] = get_args(DamageType)
DAMAGE_CLASSES: tuple[DamageClass, ...] = get_args(DamageClass)
ABILITIES: tuple[Ability, ...] = get_args(Ability)
RANK = {severity: rank for rank, severity in enumerate(SEVERITIES)}

MAX_TOTAL = 1_000


def _rollable(text: str) -> None:
    # Odds branch on every total, so dice that a rule rolls must stay small.
    dice = parse(text)
    if max(dice.highest, -dice.lowest) > MAX_TOTAL:
        raise ValueError(f"Use dice whose total stays within {MAX_TOTAL:,}.")


def _rollable_or_none(text: str) -> None:
    if text:
        _rollable(text)


def _plain(text: str) -> None:
    if not (text.isascii() and text.isalnum()):
        raise ValueError("must be letters and digits")


def _of_a_creature(_id: int) -> None:
    """A marker that tells a creature's id from any other. It checks nothing."""


Id = Annotated[int, Within(0, 10**9)]
# A creature's id. A caller may give its name, which is replaced by the id before any rule runs.
if TYPE_CHECKING:
    Who: TypeAlias = int | Any  # takes a name, and still reads as a number
else:
    Who = Annotated[Id, _of_a_creature]
Count = Annotated[int, Within(0, 10**12)]
Moment = Annotated[int, Within(-(10**14), 10**14)]
Name = Annotated[str, Length(80, 1)]
Code = Annotated[str, Length(32, 1), _plain]  # an id that survives files and links
Label = Annotated[str, Length(80)]
Phrase = Annotated[str, Length(400)]
MAX_NOTES = 4_000
Notes = Annotated[str, Length(MAX_NOTES)]
MAX_SHOWN = 20_000
ShownText = Annotated[str, Length(MAX_SHOWN)]
Level = Annotated[int, Within(-10, 10)]
Figure = Annotated[int, Within(0, 99)]
Points = Annotated[int, Within(0, 9_999)]
Face = Annotated[int, Within(1, 6)]
MAX_STEP = 60
DamageStep = Annotated[int, Within(1, MAX_STEP)]
Loss = Annotated[int, Within(0, 4)]
Span = Annotated[int, Within(1, 999)]
Places = Annotated[tuple[Place, ...], Length(len(ANATOMY))]
Flips = Annotated[tuple[Label, ...], Length(20)]  # modifiers that the GM has switched
DiceText = Annotated[str, Length(40), _rollable]
OptionalDice = Annotated[str, Length(40), _rollable_or_none]
