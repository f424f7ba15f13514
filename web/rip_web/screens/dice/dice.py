"""The Dice screen, which needs no encounter: tests, opposed tests and typed dice."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

from rip_core.analysis import chance_to_pass
from rip_core.damage.board import BaseBoard
from rip_core.dice import Answers, InOrder, describe_pool, opposed_step, parse
from rip_core.dice.notation import MAX_LENGTH
from rip_core.fight.commands.actions import TEST
from rip_core.rules import Refusal
from rip_core.rules.records import Length, Within
from rip_web.app.registry import Context, View, action, do, screen
from rip_web.app.session import Session
from rip_web.forms.form import Form, build
from rip_web.screens.dice.chances import chart
from rip_web.screens.dice.spread import spread_of
from rip_web.ui.charts import Bar

MODES = {"test": "Test", "opposed": "Opposed", "typed": "Typed dice"}
COMMON = ("d6", "2d6", "3d6kh1", "d3", "d20", "d%")
REMEMBERED = 8
LevelName = Annotated[str, Length(20)]
POOL_STEPS = {f"skill {level}": level - 1 for level in range(7)} | {
    f"attribute {level:+}": level for level in range(-4, 5)
}


class TestForm(NamedTuple):
    level: LevelName = "skill 1"
    against: LevelName = "skill 1"
    dice: Annotated[int, Within(-4, 4)] = 0
    target: Literal["2", "3", "4", "5", "6"] = "4"


class NotationForm(NamedTuple):
    text: Annotated[str, Length(MAX_LENGTH)] = "2d6"


class Die(NamedTuple):
    face: int
    sides: int
    dropped: bool = False


class PastRoll(NamedTuple):
    """A roll in the stored history. Those stored by 1.0 have `pips` in place of `sides`."""

    label: str
    value: int
    faces: Sequence[int]
    sides: Sequence[int] = ()
    dropped: Sequence[int] = ()  # indexes into `faces`
    verdict: str = ""
    number: int = 0
    pips: bool = False

    @property
    def dice(self) -> list[Die]:
        sides = self.sides or [6 * self.pips] * len(self.faces)
        return [Die(face, sides[at], at in self.dropped) for at, face in enumerate(self.faces)]


def _test(session: Session, form: Form[TestForm]) -> tuple[int, int]:
    """The pool step and the target number of the test in the form."""
    typed = build(TestForm, form.values)
    pool_step = POOL_STEPS.get(typed.level, 0) + typed.dice
    if session.route.topic == "opposed":
        against = POOL_STEPS.get(typed.against, 0)
        return opposed_step(pool_step, against), session.rules.opposed_target
    return pool_step, int(typed.target)


def _chances(session: Session, text: str, rolls: list[PastRoll]) -> Context:
    try:
        dice = parse(text)
    except ValueError:
        return {}
    spread = spread_of(dice)
    if spread is None:
        return {"uncharted": True}
    last = next((roll for roll in rolls if roll.label == str(dice)), None)
    rolled, number = (last.value, last.number) if last else (None, 0)
    return {"chart": chart(session, spread, rolled, number)}


@lru_cache(maxsize=16)
def _face_bars(pool_step: int, need: int) -> list[Bar]:
    """A bar for each face, with the chance that it is the kept die."""
    reach = [chance_to_pass(pool_step, face) for face in range(1, 7)]
    chances = [this - higher for this, higher in pairwise([*reach, Fraction(0)])]
    return [
        Bar(str(face), chance, float(chance / max(chances)), str(face), "reached" * (face >= need))
        for face, chance in enumerate(chances, 1)
    ]


@screen("dice")
def dice_screen(session: Session, topic: str = "") -> View:
    mode = topic if topic in MODES else "test"
    rolls = [PastRoll(**roll) for roll in session.repository.setting("rolls", [])]
    odds = not session.prefers("hide_odds")
    context: Context = {
        "modes": [(label, do(dice_screen, name), name == mode) for name, label in MODES.items()],
        "mode": mode,
        "rolls": rolls,
        "odds": odds,
    }
    if mode == "typed":
        form = session.forms.open("typed dice", NotationForm())
        context |= {"form": form, "common": COMMON, "chart": None, "uncharted": False}
        if odds:
            context |= _chances(session, form["text"], rolls)
    else:
        testing = session.forms.open("test dice", TestForm())
        pool_step, need = _test(session, testing)
        captions = ("Failure", need - 1, False), ("Success", 7 - need, True)
        context |= {
            "form": testing,
            "levels": [(name, name.capitalize().replace("-", "−")) for name in POOL_STEPS],
            "pool": describe_pool(pool_step),
            "need": need,
            "kept_faces": [do(roll_test, face) for face in range(1, 7)],
            "meanings": [(label, faces, good) for label, faces, good in captions if faces],
            "kept_bars": _face_bars(pool_step, need),
            "chance": chance_to_pass(pool_step, need),
        }
    return View("Dice", "screens/dice/dice.html", context)


def _dropped(faces: Sequence[int], kept: list[int]) -> list[int]:
    """The indexes of the dice that are not kept. Among equal dice, the first are kept."""
    return [at for at, face in enumerate(faces) if faces[: at + 1].count(face) > kept.count(face)]


def _record(session: Session, roll: PastRoll) -> None:
    """Number a roll, put it first in the history, and announce it."""
    rolls = session.repository.setting("rolls", [])
    stored = roll._replace(number=rolls[0]["number"] + 1 if rolls else 1)._asdict()
    del stored["pips"]
    session.repository.set_setting("rolls", [stored, *rolls[: REMEMBERED - 1]])
    session.message.announcement = f"{roll.label}: {roll.value}. {roll.verdict}"


@action
def roll_test(session: Session, kept: int = 0) -> None:
    pool_step, need = _test(session, session.forms.submitted)
    dice = InOrder(kept) if kept else Answers(rng=session.rng)
    passed = BaseBoard(session.rules, 0, dice, logging=False).test(TEST, 0, pool_step, need, "test")
    value, faces, _ = dice.asked[0][1]
    label = f"{describe_pool(pool_step).capitalize()}, for {need}+"
    shown, dropped = list(faces or [int(value)]), _dropped(faces, [int(value)])
    verdict = "Success" if passed else "Failure"
    _record(session, PastRoll(label, int(value), shown, [6] * len(shown), dropped, verdict))


@action
def roll_typed(session: Session, text: str = "") -> None:
    form: Form[NotationForm] = session.forms.submitted
    form["text"] = text or form["text"]
    try:
        dice = parse(form.read().text)
    except ValueError as error:
        form.refusal = form.refusal or Refusal(str(error), "text")
        raise form.refusal from None
    value, faces = dice.throw(session.rng)
    sides: list[int] = []
    dropped: list[int] = []
    for group in dice.groups:
        own = list(faces[len(sides) :][: group.dice])
        dropped += [len(sides) + at for at in _dropped(own, group.kept(own))]
        sides += [group.sides] * group.dice
    _record(session, PastRoll(str(dice), value, list(faces), sides, dropped))
