"""The players' view as records. A players' link holds these and nothing else."""

from typing import Annotated, NamedTuple

from rip_core.fight.conditions.effects import MAX_CONDITIONS
from rip_core.fight.state.encounter import MAX_ZONES, ZoneIndex
from rip_core.rules.bodies import ANATOMY
from rip_core.rules.records import Length
from rip_core.rules.terms import (
    MAX_CREATURES,
    BodyPlanId,
    Count,
    Label,
    ModelId,
    Name,
    Phrase,
    Place,
    ShownText,
    Side,
)
from rip_core.rules.things import MAX_THINGS

LINES = 12
MAX_TAGS = 40
MAX_ROLLS = 12


class Words(NamedTuple):
    """A short label, with the tone that colours it."""

    text: Phrase
    tone: Label = ""


class Spot(NamedTuple):
    """A place on the drawing of a body, with the tone of its harm."""

    place: Place
    tone: Label


class Roll(NamedTuple):
    label: Phrase
    value: int


class Item(NamedTuple):
    """A thing in one of the party's packs, with its count."""

    text: Phrase
    note: Phrase = ""


Items = Annotated[tuple[Item, ...], Length(MAX_THINGS)]


class Row(NamedTuple):
    """One creature, as players see it."""

    name: Name
    side: Side = "foes"
    acting: bool = False
    next: bool = False
    state: Label = "standing"
    tags: Annotated[tuple[Words, ...], Length(MAX_TAGS)] = ()
    figure: Annotated[tuple[Spot, ...], Length(len(ANATOMY))] = ()
    penalties: Annotated[tuple[Phrase, ...], Length(MAX_TAGS)] = ()
    emblem: Label = ""
    colour: Label = ""
    body_plan: BodyPlanId = "humanoid"
    mob: Count | None = None  # counted among the mobs in sight; 0 is none, and None an older link
    drawn_as: Label = ""  # a humanoid's build and dress
    zone: ZoneIndex = 0
    pack: Items = ()  # of the party's members alone


class ShownZone(NamedTuple):
    """One zone, as players see it."""

    name: Name
    notes: Annotated[tuple[Phrase, ...], Length(MAX_TAGS)] = ()  # "Narrow 2", "In cover"


class Line(NamedTuple):
    """One line of the log, as players see it."""

    text: Annotated[str, Length(1_000)]
    tone: Label = ""
    rolls: Annotated[tuple[Roll, ...], Length(MAX_ROLLS)] = ()


class PlayerView(NamedTuple):
    name: Name
    round: Count
    time: Label
    over: bool
    model: ModelId
    rows: Annotated[tuple[Row, ...], Length(MAX_CREATURES)]
    log: Annotated[tuple[Line, ...], Length(LINES)]  # newest first
    circumstances: Annotated[tuple[Phrase, ...], Length(MAX_CONDITIONS)] = ()
    zones: Annotated[tuple[ShownZone, ...], Length(MAX_ZONES)] = ()
    pack: Items = ()  # the party's
    shown: ShownText = ""  # by the GM
