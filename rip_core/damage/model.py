"""The contract that every damage model meets."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from types import UnionType
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from rip_core.damage.board import BaseBoard, Modifier, Someone
from rip_core.damage.timers import NEVER
from rip_core.dice import Topic, parse
from rip_core.messages import Catalogue, reasons
from rip_core.rules import Blow, Refusal, Rules, Sheet
from rip_core.rules.events import HURTING, Penalty
from rip_core.rules.records import Within, fields_except
from rip_core.rules.spells import Cure
from rip_core.rules.terms import AfflictionKind, Count, Figure, Flips, Id, Label, Level, Place, Who

B = TypeVar("B")
MENDING = Topic("mending", "Healing")
Task = Literal["bind", "diagnose", "treat", "stabilise", "recover"]
Bonus = Annotated[int, Within(-99, 99)]
Attempt = Callable[[], bool]  # rolls for a job, and says whether it works
Grade = str | int  # a severity, or the damage that counts
Healing = tuple[tuple[str, int], ...]  # what is healing, and the seconds that it still needs


class Status(NamedTuple):
    """What the rules of turns, attacks and the clock know about a body, in any damage model."""

    state: str = "standing"
    able: bool = True  # can act and react
    penalties: tuple[Modifier, ...] = ()  # on every roll
    attack_penalties: tuple[Modifier, ...] = ()
    skills_halved: bool = False
    warning: str = ""  # against attacking, to follow the creature's name and "is"
    arms: int = 2
    useless: tuple[Place, ...] = ()  # limbs that are lost, or past use for now
    might: int = 99  # the strength that is compared with a weapon's least strength
    half_speed: bool = False
    hurt: bool = False
    due: int = NEVER
    recoverable_until: int = -NEVER
    upkeep: int = 1  # the work of running this body's timers once, against that of a plain one


@dataclass(slots=True, eq=False)
class Hit:
    """A blow that has landed."""

    blow: Blow
    source: str
    by: Someone | None = None
    strength: int = 0
    penetration_lost: int = 0
    aim: int = 0
    place: Place | None = None
    percent: int = 100
    poison: str = ""
    poison_strength: int = 0
    defence: str = ""  # the one that failed to stop it
    modifiers: Sequence[Modifier] = ()  # of the attack roll
    subdue: bool = False
    force: Hashable = field(init=False)  # the fields that decide how bad it is, as a cache key

    def __post_init__(self) -> None:
        self.force = _FORCE(self)

    @property
    def about(self) -> str:
        """The label for its dice: the hazard's name, or nothing for an attacker's blow."""
        return "" if self.by else self.source

    def report(
        self, board: BaseBoard, who: Someone, outcome: str, severity: str = "", **facts: Any
    ) -> None:
        """Log what the blow did. `outcome` must be one that the model's messages list."""
        if board.logging:
            kind = "hit" if self.by else "harm"
            facts.update(self.facts(), severity=severity)
            board.report(kind, outcome, who, self.by, tone=severity, **facts)
            if self.by and self.by.hidden and outcome in HURTING:
                # Players are not told of the blow, but they see what it has done.
                board.report("state", "hurt", who)

    def facts(self) -> dict[str, Any]:
        """The facts that the log keeps of a blow, whether it lands or not."""
        penalties = tuple(Penalty(m.id, m.dice) for m in self.modifiers if m.dice < 0)
        return {"source": self.source, "defence": self.defence, "penalties": penalties}


# `Model.measure` reads these only for the log, if at all.
_FORCE = fields_except(
    Hit, "source", "by", "poison", "poison_strength", "defence", "modifiers", "force"
)


@dataclass(slots=True, eq=False)
class Measure:
    """How bad a hit is, before the body takes it."""

    grade: Grade
    place: Place = "torso"
    bleed: tuple[int, int] = (0, 0)
    armour: str = ""  # as in `Facts`
    given: bool = False  # the GM named the grade


class Care(NamedTuple):
    """Who looks after a patient from day to day. Healer 0 is someone outside the encounter."""

    healer: Who = 0
    skill: Annotated[int, Within(0, 10)] = 1
    supplies: bool = True
    method: Label = ""  # a medical skill, in progressive damage
    bonus: Bonus | None = None  # None takes it from the skill


class Job(NamedTuple):
    """One attempt at helping a patient. With healer 0 it succeeds at once, without a roll."""

    patient: Who
    task: Task
    item: Id = 0  # the wound or affliction
    healer: Who = 0
    dice: Level = 0
    flips: Flips = ()
    method: Label = ""
    bonus: Bonus | None = None  # None takes it from the healer's skill
    cr: Figure | None = None  # None takes the suggested one
    retries: Figure = 0  # of binding or stabilising
    fixed: Annotated[int, Within(-99, 99)] | None = None  # pool step or CR, when last shown

    @property
    def need(self) -> tuple[int, Task, int]:
        return self.patient, self.task, self.item


class Need(NamedTuple):
    """Help that a body could use now."""

    task: Task
    label: str
    item: int = 0
    gravity: int = 0  # sorts needs that are not fatal: the highest is the most urgent


class Curable(NamedTuple):
    """A wound, an injury, a place or an affliction that magic could cure."""

    item: int
    label: str
    kind: str = ""  # of an affliction


class Dressing(NamedTuple):
    """A wound under care that still lacks its herbs."""

    item: int
    herbs: int
    gravity: int


class Tag(NamedTuple):
    """A few words on a creature's row."""

    text: str
    tone: str
    for_players: str = ""  # what the party reads in place of a text that it must not know
    state: str = ""  # the state that the text already names


class Signs(NamedTuple):
    """What the screens show of a body."""

    tags: tuple[Tag, ...] = ()
    figure: tuple[tuple[Place, str], ...] = ()  # the tone of each hurt place
    looks: str = "unhurt"  # what an enemy can see
    dead_in: int | None = None  # seconds, for the dying whose end is fixed


class Hurt(NamedTuple):
    """One wound, injury or affliction of a body, as the journal follows it."""

    key: Label  # tells it from the body's others, for as long as it lasts
    severity: Label = ""
    amount: Count = 0  # grows as it gets worse
    place: Label = ""
    affliction: Label = ""


class Edit(NamedTuple, Generic[B]):
    """The result of one of a model's own commands: the new body, and the event to report."""

    body: B
    outcome: str
    facts: Mapping[str, object] = {}
    worse: bool = False


class Exposure(NamedTuple):
    """A poison, a disease or famine that a body meets."""

    kind: AfflictionKind
    strength: int
    name: str = ""
    dose: int = 0
    hours: int | None = None
    effect: str = ""


class Model(NamedTuple, Generic[B]):
    """The functions of one damage model, whose type of body is `B`.

    A body is a frozen record with `care`, `doom` (the cause of death, once it has met one) and
    `reshaped(plan)`, which moves its harm to the places of another body plan.
    """

    name: str
    summary: str
    fresh: B
    check: Callable[[B], None]  # refuses a stored body whose parts disagree
    status: Callable[[B, Sheet, Rules, bool], Status]  # the flag: under stress
    measure: Callable[[BaseBoard, Someone, B, Hit], Measure]  # reads the body only to subdue
    # The part of `measure` that odds need. It may return the rest of itself, as a `partial`.
    grade: Callable[[BaseBoard, Someone, B, Hit], Grade | Callable[[], Grade]]
    # Roughly how far a grade of harm goes towards taking an unhurt creature out, from 0 to 1.
    worth: Callable[[Sheet, Rules, Grade], float]
    suffer: Callable[[BaseBoard, Someone, B, Hit, Measure], tuple[B, bool]]  # the flag: stunned
    advance: Callable[[BaseBoard, Someone, B], B]  # run everything due now
    needs: Callable[[B, int], tuple[Need, ...]]
    aid: Callable[[BaseBoard, Someone, B, Job], B]
    attempt: Callable[[BaseBoard, Someone, B, Job], Attempt]  # the part of `aid` that odds need
    difficulty: Callable[[BaseBoard, B, Job], int]  # what a job's `fixed` would be now
    aid_minutes: Callable[[Rules], int]
    tend: Callable[[BaseBoard, Someone, B, Care | None], B]
    spare: Callable[[BaseBoard, Someone, B], B]  # stop just short of death
    refit: Callable[[BaseBoard, Someone, B, Sheet, Rules], B]  # given the old sheet and rules
    regenerate: Callable[[BaseBoard, Someone, B, bool], B]  # the flag: a minute out of a fight
    curable: Callable[[B, Cure], tuple[Curable, ...]]  # worst first
    cure: Callable[[BaseBoard, Someone, B, Cure, int], B]  # given a `Curable`'s item
    # A sunrise with no food puts recovery back a day. The flag: it has been long enough for famine.
    starve: Callable[[BaseBoard, Someone, B, bool], B]
    signs: Callable[[B, Sheet, Rules, int], Signs]
    hurts: Callable[[B, Sheet, Rules], tuple[Hurt, ...]]
    messages: Catalogue  # for the events that only this model reports
    overrides: type | UnionType  # its own commands, each with `who` and `edit`
    # A key that is equal for places that `grade` treats alike, so that odds try only one of them.
    place_key: Callable[[Sheet, Hit], Callable[[Place], Hashable]] = lambda _sheet, _hit: str
    # By place, the recent wounds that would make another blow there worse, at a given moment.
    fresh_wounds: Callable[[B, Sheet, Rules, int], Mapping[Place, int]] = lambda *_: {}
    # A quick test that the second body is more hurt. If it fails, their signs are compared.
    surely_hurt: Callable[[B, B], bool] = lambda _before, _after: False
    mends_daily: bool = True  # or else once for each wound
    penalties: tuple[str, ...] = ()  # the id of every modifier that its statuses can hold
    healing: Callable[[B, Rules, int], Healing] = lambda _body, _rules, _now: ()
    dressings: Callable[[B, Rules], tuple[Dressing, ...]] = lambda _body, _rules: ()
    # Given the herbs at hand. If they are too few, it warns and changes nothing.
    dress: Callable[[BaseBoard, Someone, B, Dressing, int], B] = lambda _board, _who, body, *_: body
    feed: Callable[[BaseBoard, Someone, B], B] = lambda _board, _who, body: body
    expose: Callable[[BaseBoard, Someone, B, Exposure], B] | None = None
    # Brings a `Care` or a `Job` from the old house rules to the new.
    follow: Callable[[Any, Rules, Rules], Any] = lambda help_, _old, _new: help_

    def does_not_apply(self) -> Refusal:
        return Refusal(f"That does not apply with {self.name}.")


def gm_dice(board: BaseBoard, dice: int) -> int:
    """Log the dice that the GM adds to a test or takes from it, and return them."""
    if dice:
        board.why("test", reasons.GMS_DICE, dice=dice)
    return dice


def mending_roll(board: BaseBoard, who: Someone) -> int:
    """Roll what a cure heals in WikiRPS."""
    dice = parse(board.rules.mend_dice)
    rolled = max(0, int(board.dice.roll(MENDING, who.id, dice)))
    board.why("mending", reasons.MENDS, dice=dice, rolled=rolled)
    return rolled


def healers_step(board: BaseBoard, _body: object, job: Job) -> int:
    """The pool step of a healer's test for a job."""
    return board.pool_step(job.healer, "healing", job.flips) + gm_dice(board, job.dice)


def helped(board: BaseBoard, job: Job, topic: Topic, need: int, rule: str, about: str) -> bool:
    """Roll a healer's attempt at a job, and return whether it works."""
    if not job.healer:
        board.why("override", reasons.AID_GRANTED, label=topic.label)
        return True
    step = healers_step(board, None, job)
    if job.fixed not in (None, step):
        step = job.fixed
        board.why("aid", reasons.POOL_KEPT)
    return board.test(topic, job.healer, step, need, rule, about)
