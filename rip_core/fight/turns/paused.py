"""A command that has stopped for an answer, with what it had done by then."""

from collections.abc import Iterator
from contextlib import contextmanager

from rip_core.dice import Question, Unanswered
from rip_core.fight.state.board import Board
from rip_core.rules.events import Event, Why


class Paused(Unanswered):
    """`events` are what has happened so far. Nothing is kept until the command is run again."""

    def __init__(
        self, question: Question, events: tuple[Event, ...], why: tuple[Why, ...] = ()
    ) -> None:
        super().__init__(question)
        self.events = events
        self.why = why  # the reasons so far for the event that is to come


@contextmanager
def pausing(board: Board) -> Iterator[None]:
    """Turn an `Unanswered` into a `Paused`, which carries the board's events so far."""
    try:
        yield
    except Unanswered as pending:
        raise Paused(pending.question, tuple(board.events), tuple(board.reasons)) from None
