"""Changes an earlier die, by playing the later commands again with the dice that they had."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from rip_core.damage import Override
from rip_core.dice import Answer, Answers, Dice, Question, Rolled, Unanswered
from rip_core.dice.questions import Rng
from rip_core.fight import commands as c
from rip_core.fight.arguments import understood
from rip_core.fight.magic.book import ready_strike
from rip_core.fight.state.encounter import Encounter, state_of
from rip_core.fight.turns.turn_use import is_part_of_turn
from rip_core.rules import Refusal
from rip_core.rules.events import Event
from rip_core.work import Work, at_once

Given = Mapping[str, Rolled | Answer]
Events = tuple[Event, ...]
Fate = Literal["same", "different", "dropped", "passed"]
Run = Callable[[Encounter, Any, Dice], tuple[Encounter, Events]]


class Step(NamedTuple):
    """A command that has been played. The id is the caller's, and tells steps apart."""

    id: int
    command: Any
    answers: Given


class Replayed(NamedTuple):
    """The result of replaying a step. A "passed" one is a new turn, which was ended unused."""

    step: Step  # with the answers that it now takes; a passed turn has the next step's id
    fate: Fate
    was: Events = ()
    now: Events = ()
    reason: str = ""  # why it is dropped
    rolled: tuple[Question, ...] = ()  # new dice that the app has rolled
    warnings: tuple[str, ...] = ()  # that the original step did not get, such as for its reach


class Need(NamedTuple):
    """A die or a ruling that the replay needs, and the original step never asked for."""

    step: int
    question: Question


class Revision(NamedTuple):
    """The result of a replay. With a `need`, it stops at the step before that one."""

    encounter: Encounter
    steps: tuple[Replayed, ...]
    need: Need | None = None


class _OldDice(Answers):
    """Answers from the changes, or else from the original step wherever those still fit."""

    def __init__(
        self, old: Given, changed: Given, rng: Rng | None, rolls: Callable[[Question], bool]
    ) -> None:
        super().__init__(None, rng, rolls)
        self._old, self._changed = old, changed
        self.fresh: list[Question] = []

    def _answer(self, question: Question) -> Rolled:
        for given in (self._changed, self._old):
            if (answer := given.get(question.key)) is not None:
                rolled = answer if isinstance(answer, Rolled) else Rolled(answer)
                if question.accepts(rolled.value):
                    return rolled
                if given is self._changed:
                    raise ValueError(f"{question.topic.label} cannot be {rolled.value!r}.")
        rolled = super()._answer(question)
        self.fresh.append(question)
        return rolled


def revising(
    before: Encounter,
    steps: Sequence[Step],
    changes: Mapping[int, Given],
    rng: Rng | None = None,
    rolls: Callable[[Question], bool] = lambda _: True,
    run: Run = c.apply,
    warn: Callable[[Encounter, Any], Sequence[str]] = lambda *_: (),
) -> Work[Revision]:
    """Play `steps` again from `before`, with `changes` to their answers by step id and key.

    `rng` and `rolls` are as for `Answers`. `run` plays one command, and may know more than `apply`.
    `warn` gives the warnings about a command.
    """
    old = new = before
    replayed: list[Replayed] = []
    for at, step in enumerate(steps):
        if at:
            yield at / len(steps)
        try:
            old_after, was = run(old, step.command, Answers(step.answers))
        except (Unanswered, ValueError):
            raise Refusal("Those steps cannot be played again.") from None
        changed = changes.get(step.id, {})
        state, passed = new, []
        try:
            while _must_wait(old, state, step.command):
                dice = _OldDice({}, changed, rng, rolls)
                state, now = run(state, c.NextTurn(), dice)
                ended = Step(step.id, c.NextTurn(), dice.used)
                passed.append(Replayed(ended, "passed", (), now, rolled=tuple(dice.fresh)))
            _check_sense(old, state, step.command)
            dice = _OldDice(step.answers, changed, rng, rolls)
            new, now = run(state, step.command, dice)
        except Unanswered as pending:
            return Revision(new, tuple(replayed), Need(step.id, pending.question))
        except Refusal as refusal:
            replayed.append(Replayed(step, "dropped", was, reason=refusal.in_words()))
        except ValueError as error:  # a change that its question does not accept
            raise Refusal(str(error)) from None
        else:
            warnings = warn(state, step.command) if state != old else ()
            known = warnings and warn(old, step.command)
            unheard = tuple(text for text in warnings if text not in known)
            again = step._replace(answers=dice.used)
            fate: Fate = "same" if _outcomes(was) == _outcomes(now) else "different"
            replayed += (*passed, Replayed(again, fate, was, now, "", tuple(dice.fresh), unheard))
        old = old_after
    return Revision(new, tuple(replayed))


revise = at_once(revising)


def _outcomes(events: Events) -> list[object]:
    # A wound's id only counts the wounds before it.
    return [(e.kind, e.outcome, e.who, e.facts._replace(item=0)) for e in events]


def _uses_turn(old: Encounter, command: object) -> bool:
    """Whether a command was the acting creature's own turn."""
    if not isinstance(command, c.Command):
        return True
    return is_part_of_turn(understood(old, command), old.acting)


def _owners(old: Encounter, command: object) -> set[int]:
    """The creatures on whose turn a command still means what it did."""
    if isinstance(command, c.Volley):
        return {old.creature(who).id for who in command.attackers}
    if isinstance(command, c.PassTurns | c.Together):
        return {old.creature(who).id for who in command.who}
    if not isinstance(command, c.Command) and old.acting:  # such as the foes' turns
        side = old.creature(old.acting).sheet.side
        return {creature.id for creature in old.creatures if creature.sheet.side == side}
    return {old.acting}


def _must_wait(old: Encounter, new: Encounter, command: object) -> bool:
    """Whether the replay has given someone a new turn, which comes before this command's."""
    if new.over or not _uses_turn(old, command):
        return False
    owners = _owners(old, command)
    to_come = new.acting not in owners and not owners.isdisjoint(new.waiting)
    return new.round < old.round or (new.round == old.round and to_come)


def _check_sense(old: Encounter, new: Encounter, command: object) -> None:
    """Refuse a command that has lost its turn, or whose creatures can no longer act."""
    if _uses_turn(old, command) and not (
        new.round == old.round and new.acting in _owners(old, command)
    ):
        whose = old.creature(old.acting).name if old.acting else "That creature"
        raise Refusal(f"{whose} no longer has this turn.")
    needed: list[int] = []
    if isinstance(command, c.Attack):
        needed = [command.attacker or old.acting, command.target]
    elif isinstance(command, c.Counterspell):
        needed = [command.who, command.caster]
    if isinstance(command, c.Attack) and command.weapon is None and not command.snap:
        before, now = old.creature(needed[0]), new.creature(needed[0])
        if ready_strike(before, old.rules) and not now.spell:
            raise Refusal(f"{before.name}’s spell is gone.")
    for who in needed:
        if old.status(who).able and not new.status(who).able:
            raise Refusal(state_of(new.creature(who), new.status(who)))
    # A wound's or an affliction's id may now belong to a different one.
    named = [(job.patient, job.item) for job in command.jobs] if isinstance(command, c.Aid) else []
    if isinstance(command, Override):
        named = [(command.who, getattr(command, "wound", 0) or getattr(command, "affliction", 0))]
    for who, item in named:
        if item and _identity(old, who, item) != _identity(new, who, item):
            raise Refusal(f"{old.creature(who).name} no longer has that hurt.")


def _identity(encounter: Encounter, who: int, item: int) -> list[object]:
    """The fields that identify a wound or an affliction, whatever its severity."""
    body = encounter.creature(who).body
    items = (*getattr(body, "wounds", ()), *getattr(body, "afflictions", ()))
    fields = ("place", "source", "kind", "name")
    return [getattr(each, field, None) for each in items if each.id == item for field in fields]
