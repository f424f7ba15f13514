"""Continuous actions, such as loading or casting: finishing them, and interrupting them."""

from rip_core.dice import Topic
from rip_core.fight.state.board import Board
from rip_core.fight.state.encounter import UNNAMED_SPELL, Activity, Creature
from rip_core.messages import reasons

INTERRUPT = Topic("interrupt", "Interrupted?")


def report(board: Board, outcome: str, creature: Creature, work: Activity) -> None:
    """Report that a continuous action has started, continued, finished or stopped."""
    if board.logging:
        board.report(
            "work",
            outcome,
            creature,
            activity=work.kind,
            name=work.name,
            level=work.done,
            limit=work.turns,
        )


def finish(board: Board, who: int) -> None:
    """Complete a creature's continuous action, so that its weapon is loaded or its spell ready."""
    creature = board[who]
    work = creature.work
    if work is None:
        return
    unloaded = creature.unloaded
    if work.kind == "loading":
        unloaded = tuple(name for name in unloaded if name != work.name)
    spell = (work.name or UNNAMED_SPELL) if work.kind == "casting" else ""
    board.change(who, work=None, unloaded=unloaded, spell=spell)
    board.why("completion", reasons.WORK_ENDS)
    report(board, "finished", creature, work)


def counts_turns(creature: Creature) -> bool:
    """Whether a creature has anything that a passing turn would advance or end."""
    by_turns = creature.work and not creature.work.timer
    return bool(by_turns or creature.loses_action or creature.holding or creature.spell)


def pass_turn(board: Board, who: int) -> None:
    """A round of skipped time counts as a turn for loading, casting, holding and lost actions."""
    busy = board.change(who, loses_action=False, holding=False, spell="").work
    if busy and not busy.timer:
        if busy.done >= busy.turns:
            finish(board, who)
        else:
            board.change(who, work=busy._replace(done=busy.done + 1))


def foil(board: Board, who: int, rule: str, reason: str) -> None:
    """Stop a creature's continuous action unfinished, citing a rule and a reason."""
    creature = board[who]
    if creature.work:
        board.change(who, work=None)
        board.why(rule, reason)
        report(board, "stopped", creature, creature.work)


def ask_if_interrupted(board: Board, who: int, reason: str) -> None:
    """Ask the GM whether a creature's continuous action, if it has one, is interrupted."""
    if work := board[who].work:
        ruling = board.dice.rule(INTERRUPT, who, ("interrupted", "carries on"), work.doing)
        if ruling == "interrupted":
            foil(board, who, "completion", reason)


def take_next_action(board: Board, who: int) -> None:
    """Make a creature lose its next action. Lost actions do not add up.

    For the acting creature this is not reported here, but just afterwards, when it is spent.
    """
    if board[who].loses_action:
        board.pass_over()
        return
    creature = board.change(who, loses_action=True)
    if board.logging and who != board.acting:
        board.report("turn", "next lost", creature)
