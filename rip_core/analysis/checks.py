"""The exact odds of a test, of an attempt at aid, and of a soul staying."""

from fractions import Fraction

from rip_core.analysis.enumerator import Enumerator, chance
from rip_core.damage.board import BaseBoard
from rip_core.damage.capacity.medicine import daily_check
from rip_core.damage.model import Care, Job
from rip_core.dice import USUAL_TARGET, Question
from rip_core.fight.arguments import understood
from rip_core.fight.commands.actions import TEST
from rip_core.fight.health.aid import is_needed
from rip_core.fight.health.death import has_soul, soul_stays
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import Encounter
from rip_core.rules import MINUTE, Rules, default_rules


def chance_to_pass(step: int, need: int = USUAL_TARGET) -> Fraction:
    """The chance that a test at this pool step keeps `need` or more."""
    board = BaseBoard(default_rules(), 0, Enumerator(), logging=False)
    return chance(board, lambda: board.test(TEST, 0, step, need, "test"))


def question_odds(question: Question) -> Fraction | None:
    """The chance that a pending roll makes what it needs. None if it needs nothing."""
    if question.throw is None or not question.need:
        return None
    weights = question.throw.weights
    made = sum(ways for total, ways in weights if int(total) >= question.need)
    return Fraction(made, sum(ways for _, ways in weights))


def aid_odds(encounter: Encounter, job: Job) -> Fraction:
    """The chance that a job works. It is 0 if it is not needed, or would end too late."""
    job = understood(encounter, job)
    pair = tuple(c for c in encounter.creatures if c.id in (job.patient, job.healer))
    board = Board(encounter._replace(creatures=pair), Enumerator(), logging=False)
    patient, model = board[job.patient], board.model
    if job.healer:
        work = board[job.healer].work
        begun = work.timer if work and work.jobs and work.jobs[0].need == job.need else None
        board.now = begun.due if begun else board.now + model.aid_minutes(board.rules) * MINUTE
    if not is_needed(board, job):
        return Fraction(0)
    return chance(board, model.attempt(board, patient, patient.body, job))


def care_odds(rules: Rules, care: Care) -> Fraction:
    """The chance that a day of this care heals a critical patient, in progressive damage."""
    board = BaseBoard(rules, 0, Enumerator(), logging=False)
    return chance(board, lambda: daily_check(board, care, 0))


def soul_odds(encounter: Encounter, who: int | str, sunrises: int) -> list[Fraction]:
    """The chance that the soul is still there after each sunrise. A living creature dies now."""
    creature = encounter.creature(who)
    board = Board(encounter._replace(creatures=(creature,)), Enumerator(), logging=False)
    stays = chance(board, lambda: soul_stays(board, creature.id))
    death = creature.death
    there = Fraction(death.soul == "here" if death else has_soul(creature.sheet, encounter.rules))
    if not (death and death.sunrise):
        there *= stays  # the roll at the moment of death is still to come
    return [there * stays**sunrise for sunrise in range(1, sunrises + 1)]
