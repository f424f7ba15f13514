"""`DamageView`, through which the screens show a damage model, and the records it returns."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from rip_core.damage.model import Care, Job
from rip_core.fight import Creature, Encounter
from rip_core.rules import Armour, Blow, Refusal, Rules, Sheet
from rip_core.rules.terms import Place
from rip_core.rules.wording import rounded_span, sentence, signed
from rip_web.app.routes import Do
from rip_web.forms.dialogs import Button
from rip_web.forms.form import Choices

B = TypeVar("B")
Labels = Mapping[str, str]  # of fields, by name
Figures = Mapping[str, object]  # of gear, by heading
NONE: Labels = {}
COATING = {"poison": "Coated with poison", "poison_strength": "Poison’s strength"}


class CardLine(NamedTuple):
    """A line on a creature's card, such as a wound, an illness, its care or its death."""

    title: str
    tone: str
    detail: str
    edit: Do | None = None
    buttons: tuple[Button, ...] = ()
    item: int | None = None  # offer the aid that this wound or affliction needs
    wants_care: bool = False  # offer daily care, if there is no such aid
    icon: str = ""  # shown in place of the severity marks
    fatal: bool = False  # it is dying of this


class Rung(NamedTuple):
    """One condition on a gauge, reached at `least` points of injury."""

    name: str
    least: int
    filled: float  # from 0 to 1: how far the injury has got from the rung before
    tone: str


class Gauge(NamedTuple):
    """A bar that shows an injury against the conditions that it can cause."""

    name: str
    points: int
    score: int
    tone: str
    rungs: list[Rung]
    do: Do


class Picture(NamedTuple):
    """How a card draws a body: as a figure with places, or as gauges."""

    taps: Mapping[Place, Do] = {}  # what a tap on each place of the figure does
    notes: Mapping[Place, str] = {}  # shown at a place instead of its severity
    gauges: tuple[Gauge, ...] = ()
    hint: str = ""


class SheetFields(NamedTuple):
    """The fields that a model reads, beyond those that every model does."""

    blow: Labels
    armour: Labels
    weapon: Labels = NONE
    weapon_blow: Labels = NONE  # of a blow, but not of a hazard's
    creature: Labels = NONE


class FormField(NamedTuple):
    label: str
    path: str
    choices: Choices | None = None


def pool_fields(encounter: Encounter, job: Job) -> list[FormField]:
    """The fields of an aid form, where aid is a test of the healer's skill."""
    penalties = encounter.status(job.healer).penalties if job.healer else ()
    choices = [(modifier.id, f"{modifier.label} {signed(modifier.dice)}") for modifier in penalties]
    fields = [FormField("Extra dice", "dice")]
    return [*fields, FormField("Penalties", "penalties", choices)] if choices else fields


class DamageView(NamedTuple):
    """Everything that the screens show differently under each damage model."""

    picture: Callable[[Encounter, Creature], Picture]
    entries: Callable[[Encounter, Creature, bool], list[CardLine]]  # the flag asks for odds
    overrides: Callable[[Encounter, Creature], list[Button]]  # to set its state by hand
    fields: SheetFields
    blow_figures: Callable[[Rules, Blow], Figures]
    armour_figures: Callable[[Rules, Armour], Figures]
    places: Callable[[Sheet], Labels]  # those that a blow can be aimed at, with their names
    blow_name: Callable[[Blow], str] = lambda blow: blow.type
    other_harm: Callable[[int], list[Button]] = lambda _who: []
    aid_fields: Callable[[Encounter, Job], list[FormField]] = pool_fields
    aid_note: Callable[[Encounter, Job], str] = lambda _encounter, _job: ""
    care_fields: Callable[[Encounter, Care], list[FormField]] = lambda _encounter, _care: []
    care_hint: Callable[[Encounter], str] = lambda _encounter: ""
    care_gaps: Callable[[Encounter, Creature], str] = lambda _encounter, _creature: ""
    method: Callable[[Rules, str], str] = lambda _rules, _last: ""  # of aid, given the last used
    herbs_wanted: Callable[[Encounter], int] | None = None  # by the party, if the model uses any
    surprises: str = ""  # how dice can upset the expected course of healing


def body_of(creature: Creature, kind: type[B]) -> B:
    """The creature's body. Refused if it is not of this model's kind."""
    if not isinstance(creature.body, kind):
        raise Refusal("The damage model has changed.")
    return creature.body


def until(encounter: Encounter, moment: int) -> str:
    """The time from now to a moment, rounded and in words."""
    return rounded_span(max(0, moment - encounter.now))


def joined(*parts: object) -> str:
    """The parts that are not empty, with dots between them."""
    return sentence(" · ".join(str(part) for part in parts if part))
