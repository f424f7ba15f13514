"""The dialogs that roll a ready test or trap, or any test, for one hero or for all."""

from typing import NamedTuple

from rip_core.analysis.attacks import board_of
from rip_core.campaign import ReadyTest, Trap, command_for
from rip_core.campaign.agenda import taking_part
from rip_core.heroes import ratings
from rip_core.rules import Refusal
from rip_core.rules.terms import Label, Level, Name, Who
from rip_core.rules.wording import sentence
from rip_web.app.registry import Context, View, action, dialog, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.form import Form
from rip_web.rolls import play
from rip_web.screens.scenes.ready import Kind, in_words, of_kind
from rip_web.screens.scenes.table import scene_in_play
from rip_web.ui.creatures.glances import looks_of

EVERYONE = 0
_MOST_OPPONENTS = 12
_MOST_DICE = 5  # that one roll can be given, or lose
_LEVELS = {-1: "Poor −1", 0: "Ordinary 0", 1: "Good +1", 2: "Expert +2", 3: "Master +3"}


class AnyTest(NamedTuple):
    skill: Name = "awareness"
    level: Level | None = None  # of an opponent with no sheet
    opponent: Who = 0
    opponents_skill: Label = ""
    dice: Level = 0
    secret: bool = False


def _rollers(session: Session, skill: str, dice: int, sends: dict[int, Do]) -> Context:
    """What `rollers.html` needs. `sends` has the action for each hero who can roll, and for all."""
    looks, table = looks_of(session), session.table
    heroes = [
        (
            hero.name,
            looks[hero.id],
            board_of(table, hero.id).pool_step(hero.id, skill) + dice,
            sends[hero.id],
        )
        for hero in taking_part(session.campaign)
    ]
    return {
        "heroes": heroes,
        "skill": skill,
        "everyone": sends[EVERYONE],
        "table_dice": session.prefers("table_dice"),
    }


def _who_can_roll(session: Session) -> list[int]:
    return [EVERYONE, *(hero.id for hero in taking_part(session.campaign))]


def _roll(session: Session, ready: ReadyTest | Trap, who: int) -> None:
    command = command_for(session.campaign, ready, () if who == EVERYONE else (who,))
    play.start(session, command, rolling_all=not session.prefers("table_dice"))


def _ready(session: Session, kind: Kind, at: int, extra: int) -> ReadyTest | Trap:
    """A test or trap of the scene in play, with `extra` dice for this roll alone."""
    listed = of_kind(scene_in_play(session), kind)
    if not 0 <= at < len(listed):
        raise Refusal(f"That {kind} is no longer in the scene.")
    return listed[at]._replace(dice=listed[at].dice + extra)


@dialog
def ready_roll_dialog(session: Session, kind: Kind, at: int = 0, extra: int = 0) -> View:
    ready = _ready(session, kind, at, extra)
    skill = ready.skill if isinstance(ready, ReadyTest) else ready.spot or ready.avoid
    sends = {who: do(roll_ready, kind, at, who, extra) for who in _who_can_roll(session)}
    context = _rollers(session, skill, ready.dice, sends) | {
        "for_everyone": ready.everyone,
        "dice": ready.dice,
        "fewer": ready.dice > -_MOST_DICE and do(ready_roll_dialog, kind, at, extra - 1),
        "more": ready.dice < _MOST_DICE and do(ready_roll_dialog, kind, at, extra + 1),
    }
    return View(ready.name, "screens/scenes/ready-roll.html", context, in_words(ready))


@action
def roll_ready(
    session: Session, kind: Kind, at: int = 0, who: int = EVERYONE, extra: int = 0
) -> None:
    _roll(session, _ready(session, kind, at, extra), who)


@dialog
def any_test_dialog(session: Session) -> View:
    campaign, form = session.campaign, session.dialog_form(AnyTest())
    known = (rating for hero in campaign.party for rating in ratings(hero.sheet, session.rules))
    # Attributes first, and then the skills in alphabetical order.
    names = sorted({(not rating.is_attribute, rating.name.lower()) for rating in known})
    skills = [(name, sentence(name)) for _, name in names]
    others = [c for c in campaign.table.creatures if c.is_present and c not in campaign.party]
    others.sort(key=lambda other: bool(other.mob))
    sends = {who: do(roll_any_test, who) for who in _who_can_roll(session)}
    context = _rollers(session, form["skill"], 0, sends) | {
        "form": form,
        "skills": skills,
        "levels": _LEVELS,
        "others": others[:_MOST_OPPONENTS],
        "for_everyone": False,
    }
    return View("Roll a test", "screens/scenes/any-test.html", context)


@action
def pick_skill(session: Session, skill: str) -> None:
    session.forms.submitted["skill"] = skill


@action
def oppose(session: Session, level: int | None = None, opponent: int = 0) -> None:
    """Set whom the test in the form is against: someone with no sheet, a creature, or nobody."""
    form = session.forms.submitted
    form["level"], form["opponent"], form["opponents_skill"] = level, opponent, ""


@action
def roll_any_test(session: Session, who: int = EVERYONE) -> None:
    form: Form[AnyTest] = session.forms.submitted
    chosen = form.read()
    test = ReadyTest(
        sentence(chosen.skill),
        chosen.skill,
        secret=chosen.secret,
        against=session.table.creature(chosen.opponent).name if chosen.opponent else "",
        against_skill=chosen.opponents_skill,
        against_level=chosen.level,
        dice=chosen.dice,
    )
    _roll(session, test, who)
