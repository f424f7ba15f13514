"""Predicts what time will do to each body, by running it forwards with fixed dice."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rip_core.damage import MESSAGES, MODELS
from rip_core.damage.board import BaseBoard
from rip_core.damage.model import Job, Need
from rip_core.damage.timers import NEVER
from rip_core.dice import Answer, Question, Rolled, Throw, Topic
from rip_core.fight.state.encounter import Creature, Encounter
from rip_core.rules import Rules, Sheet
from rip_core.rules.terms import ModelId

FEWEST_TIMERS, MAX_TIMERS = 20, 150  # that one prediction runs
MOST_WEIGHED = 6  # of one patient's needs; each takes a look ahead


class Coming(NamedTuple):
    """One predicted event."""

    at: int
    who: int
    text: str  # "Odo’s poison turns fatal"
    tone: str


class CalmDice:
    """Dice for predictions: each roll gives its uneventful extreme, and each ruling the first."""

    asked: tuple[tuple[Question, Rolled], ...] = ()
    action = ""
    involved: tuple[int, ...] = ()

    def roll(self, topic: Topic, who: int, throw: Throw, need: int = 0, about: str = "") -> Answer:
        return throw.weights[0 if topic.assumed_low else -1][0]

    def rule(self, topic: Topic, who: int, options: tuple[str, ...], about: str = "") -> str:
        return options[0]


class _PredictionBoard(BaseBoard):
    messages = MESSAGES

    def pool_step(self, *_: Any, **__: Any) -> int:
        return 0  # calm dice ignore the pool

    def why(self, *_: object, **__: object) -> None:
        pass


class Call(NamedTuple):
    """A patient's need for aid, with the harm that is coming if it is not met."""

    patient: Creature
    need: Need
    peril: Coming | None


def coming(encounter: Encounter) -> list[Coming]:
    """Every turn for the better or the worse that time will bring, soonest first."""
    found = (item for creature in encounter.creatures for item in ahead(encounter, creature))
    return sorted(
        (*found, *rituals(encounter), *_daily_checks(encounter)), key=lambda item: item.at
    )


def rituals(encounter: Encounter) -> list[Coming]:
    """The end of each ritual that is under way."""
    return [
        Coming(work.timer.due, caster.id, f"{caster.name} finishes {work.doing}", "good")
        for caster in encounter.creatures
        if (work := caster.work) and work.kind == "casting" and work.timer
    ]


def _daily_checks(encounter: Encounter) -> Iterator[Coming]:
    """The next check of each critical patient under care. Calm dice fail it, so it is no news."""
    healing = MODELS[encounter.model].healing
    for patient in encounter.creatures:
        status = encounter.status_of(patient)
        if status.state == "critical" and healing(patient.body, encounter.rules, encounter.now):
            text = f"{patient.name} is critical, and heals only if the daily check succeeds"
            yield Coming(status.due, patient.id, text, "warning")


def peril(encounter: Encounter, creature: Creature) -> Coming | None:
    """The death that is coming to a creature, or else its first permanent loss."""
    grave = [item for item in ahead(encounter, creature) if item.tone in ("dead", "blasted")]
    return min(grave, key=urgency, default=None)


def urgency(danger: Coming | None) -> tuple[bool, int]:
    """A sort key: deaths, soonest first, and then other losses."""
    return (danger.tone != "dead", danger.at) if danger else (True, NEVER)


def triage(encounter: Encounter) -> list[Call]:
    """Every need for aid: the party's first, and of those whoever dies soonest."""
    calls = [call for patient in encounter.creatures for call in _calls(encounter, patient)]
    return sorted(
        calls, key=lambda c: (c.patient.sheet.side != "party", urgency(c.peril), -c.need.gravity)
    )


def _calls(encounter: Encounter, patient: Creature) -> Iterator[Call]:
    """Each need with the danger that is left once those before it have been met."""
    model = MODELS[encounter.model]
    needs = list(model.needs(patient.body, encounter.now))
    if patient.death:
        danger = peril(encounter, patient)
        yield from (Call(patient, need, danger) for need in needs if need.task == "recover")
        return
    board = _PredictionBoard(encounter.rules, encounter.now, CalmDice(), logging=False)

    def helped(state: Creature, need: Need) -> Creature:
        job = Job(patient.id, need.task, need.item)
        return state._replace(body=model.aid(board, state, state.body, job))

    state = patient
    for _ in range(min(len(needs), MOST_WEIGHED)):
        if not (danger := peril(encounter, state)):
            break
        weighed = needs[:MOST_WEIGHED]
        averting = (n for n in weighed if peril(encounter, helped(state, n)) != danger)
        need = next(averting, needs[0])
        needs.remove(need)
        yield Call(patient, need, danger)
        state = helped(state, need)
    danger = peril(encounter, state) if needs else None
    yield from (Call(patient, need, danger) for need in needs)


def ahead(encounter: Encounter, creature: Creature) -> list[Coming]:
    """What time will bring to one creature, soonest first."""
    if not creature.death:
        if creature.body == MODELS[encounter.model].fresh:
            return []
        return _course(encounter.model, encounter.rules, creature.id, creature.sheet, creature.body)
    if (until := encounter.status(creature.id).recoverable_until) > encounter.now:
        return [Coming(until, creature.id, f"{creature.name} can no longer be recovered", "dead")]
    if creature.death.soul == "here" and creature.death.sunrise:
        text = f"{creature.name}’s soul may leave"
        return [Coming(creature.death.sunrise.due, creature.id, text, "secret")]
    return []


@lru_cache(maxsize=1_024)
def _course(model_id: ModelId, rules: Rules, who: int, sheet: Sheet, body: Any) -> list[Coming]:
    model, creature = MODELS[model_id], Creature(who, sheet, body)
    board = _PredictionBoard(rules, 0, CalmDice())
    status = model.status(body, sheet, rules, False)
    for _ in range(max(FEWEST_TIMERS, MAX_TIMERS // status.upkeep)):
        if status.due == NEVER:
            break
        board.now = status.due
        body = model.advance(board, creature, body)
        if body.doom:
            board.report("death", "foreseen", creature, tone="dead", cause=body.doom)
            break
        was, status = status, model.status(body, sheet, rules, False)
        if status.state != was.state and not status.able:
            tone = "blasted" if status.state == "critical" else "down"
            board.report("state", "fell", creature, tone=tone, state=status.state)
    return [Coming(e.at, who, e.text.removesuffix("."), e.tone) for e in board.events if e.tone]
