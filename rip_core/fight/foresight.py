"""What is coming if nothing is done and no roll surprises, found by running each body forwards."""

from functools import lru_cache
from typing import Any, NamedTuple

from rip_core.damage import MODELS
from rip_core.damage.stage import Stage
from rip_core.damage.timers import NEVER
from rip_core.dice import Answer, Question, Rolled, Throw, Topic
from rip_core.fight.encounter import Creature, Encounter
from rip_core.rules import Rules, Sheet
from rip_core.rules.terms import ModelId

MAX_STEPS = 150


class Coming(NamedTuple):
    at: int
    who: int
    text: str  # "Odo’s poison turns fatal"
    tone: str


class _Calm:
    """Dice that never surprise."""

    asked: tuple[tuple[Question, Rolled], ...] = ()

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        return throw.weights[0 if topic.assumed_low else -1][0]

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return options[0]


class _Lookout(Stage):
    def step(self, *_: Any, **__: Any) -> int:
        return 0  # calm dice ignore the pool

    def why(self, *_: object, **__: object) -> None:
        pass


def coming(encounter: Encounter) -> list[Coming]:
    """Every turn for the better or the worse that time will bring, soonest first."""
    found: list[Coming] = []
    fresh = MODELS[encounter.model].fresh
    for creature in encounter.creatures:
        if not creature.death:
            if creature.body != fresh:
                course = creature.id, creature.sheet, creature.body
                found += _course(encounter.model, encounter.rules, *course)
        elif (until := encounter.status(creature.id).recoverable_until) > encounter.now:
            text = f"{creature.name} can no longer be recovered"
            found.append(Coming(until, creature.id, text, "dead"))
        elif creature.death.soul == "here" and creature.death.sunrise:
            text = f"{creature.name}’s soul may leave"
            found.append(Coming(creature.death.sunrise.due, creature.id, text, "secret"))
    return sorted(found, key=lambda item: item.at)


@lru_cache(maxsize=1_024)
def _course(model_id: ModelId, rules: Rules, who: int, sheet: Sheet, body: Any) -> list[Coming]:
    model, creature = MODELS[model_id], Creature(who, sheet, body)
    stage = _Lookout(rules, 0, _Calm())
    status = model.status(body, sheet, rules, False)
    for _ in range(MAX_STEPS):
        if status.due == NEVER:
            break
        stage.now = status.due
        body = model.advance(stage, creature, body)
        if body.doom:
            stage.tell(creature, "{who} dies of {0}.", body.doom, tone="dead")
            break
        was, status = status, model.status(body, sheet, rules, False)
        if status.state != was.state and not status.able:
            stage.tell(creature, "{who} is {0}.", status.state, tone="down")
    return [Coming(e.at, who, e.text.removesuffix("."), e.tone) for e in stage.events if e.tone]
