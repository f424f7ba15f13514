"""Dice: pools, typed notation, and where a rule's values come from."""

from rip_core.dice.answers import Answers, InOrder, Unanswered
from rip_core.dice.notation import MAX_DICE, Notation, parse
from rip_core.dice.pools import USUAL_TARGET, describe_pool, opposed_step, pool
from rip_core.dice.questions import Answer, Dice, Question, Rolled, Throw, Topic, amount

__all__ = [
    "MAX_DICE",
    "USUAL_TARGET",
    "Answer",
    "Answers",
    "Dice",
    "InOrder",
    "Notation",
    "Question",
    "Rolled",
    "Throw",
    "Topic",
    "Unanswered",
    "amount",
    "describe_pool",
    "opposed_step",
    "parse",
    "pool",
]
