"""RIP's pools of d6. A pool step says how many are rolled, and which one is kept."""

from functools import cache

from rip_core.dice.notation import MAX_DICE, Group, Notation

USUAL_TARGET = 4
D6 = Notation((Group(1, 6, 1),))


@cache
def pool(step: int) -> Notation:
    """The dice for a pool step: one d6, and one more for each step away from 0."""
    if abs(step) >= MAX_DICE:
        raise ValueError(f"A step of {step} is too many dice: {MAX_DICE} at most.")
    return Notation((Group(abs(step) + 1, 6, 1, highest=step > 0),)) if step else D6


def opposed_step(acting: int, opposing: int) -> int:
    """The pool step that the acting side rolls, given each side's own."""
    return acting - opposing


def describe_pool(step: int) -> str:
    return f"{'highest' if step > 0 else 'lowest'} of {abs(step) + 1}" if step else "one die"
