"""The whole state of play, as frozen records."""

from typing import Annotated, Literal, NamedTuple

from rip_core.damage import MODELS, Body
from rip_core.damage.model import Job, Status
from rip_core.damage.timers import NEVER, Timer
from rip_core.rules import HOUR, Refusal, Rules, Sheet, Weapon, default_rules
from rip_core.rules.records import Length, Within
from rip_core.rules.terms import MAX_CREATURES, Count, Id, Label, ModelId, Moment, Name, Phrase

NOON = 12 * HOUR
MAX_JOBS = 500
MAX_LASTING = 20
Turns = Annotated[int, Within(1, 99)]
Choice = Annotated[int, Within(0, 12)]


class Work(NamedTuple):
    """A continuous action. Giving aid runs by the clock, and the rest by turns."""

    kind: Literal["loading", "casting", "working", "aiding"]
    name: Label = ""
    turns: Turns = 1
    done: Turns = 1
    jobs: Annotated[tuple[Job, ...], Length(MAX_JOBS)] = ()
    timer: Timer | None = None

    @property
    def doing(self) -> str:
        if self.kind == "aiding":
            return "giving aid"
        return self.name if self.kind == "working" else f"{self.kind} {self.name}".strip()


class Death(NamedTuple):
    cause: Phrase
    at: Moment
    soul: Literal["none", "here", "gone"] = "none"
    sunrise: Timer | None = None  # the next soul roll; None until the first is made


class Creature(NamedTuple):
    id: Id
    sheet: Sheet
    body: Body
    weapon: Choice = 0  # in hand
    blow: Choice = 0
    unloaded: Annotated[tuple[Name, ...], Length(13)] = ()
    work: Work | None = None
    spell: Label = ""  # just cast, and free to aim this turn
    loses_action: bool = False
    holding: bool = False
    defences: Count = 0
    ruled: Literal["", "up", "down"] = ""  # the GM's word, over whatever the body says
    fled: bool = False
    hidden: bool = False
    death: Death | None = None
    lasting: Annotated[tuple[Phrase, ...], Length(MAX_LASTING)] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def is_free(self) -> bool:
        """Whether nothing will use up its next turn."""
        work = self.work
        return not (self.loses_action or (work and (work.timer or work.done < work.turns)))

    def shows(self, work: Work) -> bool:
        """Whether the players may know what the work is: not which spell a foe casts, say."""
        return self.sheet.side == "party" or work.kind in ("loading", "aiding")

    def weapons(self, rules: Rules) -> tuple[Weapon, ...]:
        """What it carries, then bare hands."""
        carried, hands = self.sheet.weapons, rules.weapons[0]
        return carried if hands in carried else (*carried, hands)

    def in_hand(self, rules: Rules) -> Weapon:
        carried = self.sheet.weapons
        return carried[self.weapon] if self.weapon < len(carried) else rules.weapons[0]


class Encounter(NamedTuple):
    name: Name
    rules: Rules
    model: ModelId = "rip"
    creatures: Annotated[tuple[Creature, ...], Length(MAX_CREATURES)] = ()  # in turn order
    acting: Id = 0  # 0 is nobody
    waiting: Annotated[tuple[Id, ...], Length(MAX_CREATURES)] = ()  # still to act this round
    round: Count = 1
    begun: bool = False  # until then, whoever is first in the order acts
    over: bool = False
    now: Moment = NOON  # seconds from the midnight before day 1
    herbs: Count = 0
    herbs_spent: Count = 0  # in this fight, for a restart to give back
    last_id: Id = 0
    retired: Annotated[tuple[Name, ...], Length(MAX_CREATURES)] = ()  # numbers not to reuse

    def creature(self, who: int | str) -> Creature:
        """A creature by id, or the first of a name."""
        for creature in self.creatures:
            if who in (creature.id, creature.sheet.name):
                return creature
        raise Refusal("That creature is not in this encounter.")

    def status(self, who: int | str) -> Status:
        return status_of(self.creature(who), self.model, self.rules, stress=not self.over)


def new_encounter(name: str, model: ModelId = "rip", rules: Rules | None = None) -> Encounter:
    return Encounter(name, rules or default_rules(), model)


def state_of(creature: Creature, status: Status) -> str:
    """A creature's state as a sentence."""
    return f"{creature.name} {'has' if status.state == 'fled' else 'is'} {status.state}."


def status_of(creature: Creature, model: ModelId, rules: Rules, *, stress: bool) -> Status:
    """The body's status, overlaid with death, flight and the GM's word."""
    status = MODELS[model].status(creature.body, creature.sheet, rules, stress)
    if creature.death:
        return status._replace(state="dead", able=False, due=NEVER)
    if creature.fled:
        return status._replace(state="fled", able=False)
    if creature.ruled == "down" and status.able:
        return status._replace(state="down", able=False)
    if creature.ruled == "up":
        return status._replace(state="standing", able=True)
    return status
