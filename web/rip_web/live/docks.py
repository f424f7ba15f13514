"""The dock at the foot of a player's phone, and the buttons that give a die in it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rip_core.dice import Notation, Question
from rip_web.rolls import prompts
from rip_web.rolls.meanings import Meaning, failure_and_success
from rip_web.ui.looks import Look

ROLL_FOR_ME = "Roll for me"


class Button(NamedTuple):
    label: str
    token: str = ""  # without one it is disabled or, as a chip, only states a fact
    note: str = ""
    on: bool | None = None  # for a switch
    icon: str = ""  # for a chip


class Dice(NamedTuple):
    """A token for each result that a player's own dice can give."""

    totals: Mapping[int, str] = {}
    is_one_face: bool = False
    meanings: Sequence[Meaning] = ()


class Dock(NamedTuple):
    title: str
    note: str = ""
    region: str = "Your turn"  # its accessible name
    buzz: str = ""  # names a die that is asked for
    cue: str = ""  # names a chance that would be missed on another tab
    attack_die: int = 0
    warnings: Sequence[str] = ()
    choices: Sequence[Button] = ()
    chips: Sequence[Button] = ()
    dice: Dice = Dice()
    places: Mapping[str, str] = {}  # a token for each
    faces_of_places: Mapping[str, list[tuple[str, ...]]] = {}
    struck: Look | None = None
    back: Button | None = None  # in the corner, where the second button is another
    second: Button | None = None
    main: Button | None = None


def dice_for(question: Question, token: Callable[[int], str]) -> Dice:
    """The buttons for a question's dice. There are none if it has too many totals to list."""
    dice = question.throw
    if not isinstance(dice, Notation) or len(dice.weights) > prompts.MOST_BUTTONS:
        return Dice()
    totals = range(dice.lowest, dice.highest + 1)
    tokens = {total: token(total) for total in totals if total in dice}
    return Dice(tokens, prompts.keeps_one_face(dice), failure_and_success(question, totals))
