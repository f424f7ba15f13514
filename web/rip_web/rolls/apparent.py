"""All that a phone is told of its dice: what they would be with no secret and no opponent."""

from itertools import accumulate
from random import Random
from typing import NamedTuple

from rip_core.analysis.attacks import board_of
from rip_core.campaign import Campaign
from rip_core.dice import Notation, Question, pool
from rip_core.fight import Encounter
from rip_core.fight.commands import Counterspell, GroupTest, Test
from rip_core.fight.magic.book import MAGIC
from rip_core.rules import MAGICS
from rip_core.rules.events import is_opposed
from rip_core.views.table import without_secrets
from rip_web.app.table_session import TableSession
from rip_web.rolls.defence import Defence, open_defence
from rip_web.rolls.trial import current, looking_ahead
from rip_web.storage.game import State

Opposable = Test | GroupTest | Counterspell


class Apparent(NamedTuple):
    question: Question  # of a defence, the die of the one that is chosen
    defence: Defence | None = None
    is_told: bool = True  # otherwise only a secret calls for this die
    is_opposed: bool = False


def apparent(session: TableSession, question: Question) -> Apparent:
    """How a question that is asked of a player looks to them."""
    roll, trial, _ = current(session)
    opposed = is_opposed(trial.why)
    table = without_secrets(session.table)
    if table is not session.table:
        state: State = table
        if isinstance(campaign := session.game.state, Campaign):
            state = campaign._replace(play=campaign.play._replace(table=table))
        trial = looking_ahead(state, roll, until=question.key)
        if not (trial.question and trial.question.key == question.key):
            return Apparent(question, is_told=False)
        question = trial.question
    if opposed and isinstance(roll.command, Opposable):
        return Apparent(unopposed(table, roll.command, question), is_opposed=True)
    defence = open_defence(table, roll, trial)
    return Apparent(defence.die if defence else question, defence)


def unopposed(table: Encounter, command: Opposable, question: Question) -> Question:
    """The hero's own dice. A counter takes its best magic, since the spell's kind is a secret."""
    skills = (MAGIC, *MAGICS) if isinstance(command, Counterspell) else (command.name,)
    board = board_of(table, question.who)
    step = max(board.pool_step(question.who, skill, command.flips) for skill in skills)
    return question._replace(throw=pool(step + command.dice), need=0)


def converted(kept: int, thrown: Notation, due: Notation, rng: Random) -> int:
    """What a result of the dice that were `thrown` is worth in the dice that were `due`.

    Line up each set's results from worst to best, each as wide as its chance. Pick a point at
    random within `kept`, and read off the other line there. A better roll never counts for less,
    and the chances are exactly those of the dice that were due.
    """
    if str(thrown) == str(due):
        return kept
    chances, owed = thrown.distribution(), due.distribution()
    luck = sum(p for total, p in chances.items() if total < kept) + rng.random() * chances[kept]
    totals = sorted(owed)
    so_far = accumulate(owed[total] for total in totals)
    return next((total for total, p in zip(totals, so_far, strict=True) if luck < p), totals[-1])
