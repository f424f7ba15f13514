"""A player's dice as they would be with no secret condition, which is all that a phone is told."""

from itertools import accumulate
from random import Random
from typing import NamedTuple

from rip_core.campaign import Campaign
from rip_core.dice import Notation, Question
from rip_core.views.table import without_secrets
from rip_web.app.table_session import TableSession
from rip_web.rolls.defence import Defence, open_defence
from rip_web.rolls.trial import current, looking_ahead
from rip_web.storage.game import State


class Apparent(NamedTuple):
    question: Question  # of a defence, the die of the one that is chosen
    defence: Defence | None = None
    is_told: bool = True  # otherwise even the number of dice would tell of a foe or a secret


def apparent(session: TableSession, question: Question) -> Apparent:
    """How a question that is asked of a player looks to them."""
    roll, trial, _ = current(session)
    is_opposed = any(why.rule == "opposed" for why in trial.why)
    table = without_secrets(session.table)
    if table is not session.table:
        state: State = table
        if isinstance(campaign := session.game.state, Campaign):
            state = campaign._replace(play=campaign.play._replace(table=table))
        trial = looking_ahead(state, roll, until=question.key)
        if not (trial.question and trial.question.key == question.key):
            return Apparent(question, is_told=False)
        question = trial.question
    defence = open_defence(table, roll, trial)
    return Apparent(defence.die if defence else question, defence, not is_opposed)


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
