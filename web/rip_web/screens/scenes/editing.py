"""The dialogs that edit the open scene's text, hour, tests, traps and treasure."""

from typing import Annotated, Any, Literal, NamedTuple

from rip_core.campaign import Passage, ReadyTest, Scene, Trap
from rip_core.campaign.commands import EditScene
from rip_core.campaign.commands.preparing import ANY_TIME
from rip_core.fight.commands import SetTreasure
from rip_core.rules import HOUR, MINUTE, Refusal
from rip_core.rules.records import Within
from rip_core.rules.terms import MAX_SKIP
from rip_web.app.registry import View, action, dialog, do
from rip_web.app.session import Session
from rip_web.damage_views import VIEWS
from rip_web.forms.dialogs import Button, form_dialog, run_form
from rip_web.forms.form import Form, plain
from rip_web.rolls import play
from rip_web.ui.spans import UNITS, Unit

Part = Literal["passages", "tests", "traps"]
NEW = -1  # the position of a part that is being added
_PASSAGES = {
    "aloud": ("Text to read aloud", "The players get it only when you show it."),
    "note": ("Notes", "For your eyes only."),
    "unread": (
        "Not understood",
        "It is kept as it was written. Edit the scene as text to mend it.",
    ),
}
_TEST_LABELS = {
    "name": "What it is about",
    "skill": "Skill or attribute",
    "everyone": "Everyone rolls",
    "secret": "Secret from the players",
    "against": "Against whom, if anyone",
    "against_skill": "Their skill or attribute, if another",
    "against_level": "Their level, if they have no sheet",
    "dice": "Extra dice",
    "target": "Needs, if not the usual",
}


class Timing(NamedTuple):
    hour: Annotated[int, Within(0, 23)] | None
    minute: Annotated[int, Within(0, 59)]
    amount: Annotated[int, Within(0, MAX_SKIP)]
    unit: Unit


def _scene(session: Session) -> Scene:
    return session.campaign.scene(session.route.scene)


def _part_at(session: Session, part: Part, at: int, blank: Any) -> Any:
    parts = getattr(_scene(session), part)
    if not NEW <= at < len(parts):
        raise Refusal("That is no longer in the scene.")
    return blank if at == NEW else parts[at]


def _with_part(session: Session, part: Part, at: int, *new: object) -> EditScene:
    """The command that puts `new` in the place of a part, or after the last."""
    scene = _scene(session)
    parts = getattr(scene, part)
    at = len(parts) if at == NEW else at
    changed: dict[str, Any] = {part: (*parts[:at], *new, *parts[at + 1 :])}
    return EditScene(scene.id, **changed)


def _removing(part: Part, at: int) -> list[Button]:
    return [] if at == NEW else [Button("Remove", do(remove_from_scene, part, at))]


@action
def save_in_scene(session: Session, part: Part, at: int = NEW) -> None:
    record = session.forms.submitted.read()
    is_blank = isinstance(record, Passage) and not record.text
    run_form(session, _with_part(session, part, at, *[record] * (not is_blank)))


@action
def remove_from_scene(session: Session, part: Part, at: int = 0) -> None:
    play.start(session, _with_part(session, part, at))


@dialog
def passage_dialog(session: Session, at: int = NEW, *, aloud: bool = False) -> View:
    passage = _part_at(session, "passages", at, Passage("aloud" if aloud else "note", ""))
    title, hint = _PASSAGES[passage.kind]
    sends, buttons = do(save_in_scene, "passages", at), _removing("passages", at)
    labels = {"text": title}
    return form_dialog(session, title, passage, labels, sends=sends, hint=hint, buttons=buttons)


@dialog
def edit_test_dialog(session: Session, at: int = NEW) -> View:
    test = _part_at(session, "tests", at, ReadyTest("A test", "awareness"))
    sends, buttons = do(save_in_scene, "tests", at), _removing("tests", at)
    return form_dialog(session, "Test", test, _TEST_LABELS, sends=sends, buttons=buttons)


@dialog
def edit_trap_dialog(session: Session, at: int = NEW) -> View:
    encounter = session.encounter
    view, hazards = VIEWS[encounter.model], encounter.rules.hazards
    trap = _part_at(session, "traps", at, Trap("A trap", "awareness", "agility", hazards[0]))
    context = {
        "form": session.dialog_form(trap),
        "sends": do(save_in_scene, "traps", at),
        "buttons": _removing("traps", at),
        "hazards": [(at, one) for at, one in enumerate(hazards) if encounter.rules.offers(one)],
        "figures": view.fields.blow,
    }
    note = "It stops at the first step that saves the victim."
    return View("Trap", "screens/scenes/trap.html", context, note)


@action
def pick_traps_harm(session: Session, at: int = NEW) -> None:
    """Give the trap in the form one of the listed hazards, or no harm."""
    session.forms.submitted["harm"] = None if at == NEW else plain(session.rules.hazards[at])


@dialog
def timing_dialog(session: Session) -> View:
    scene = _scene(session)
    hour, rest = (None, 0) if scene.time_of_day is None else divmod(scene.time_of_day, HOUR)
    fitting = [unit for unit, seconds in UNITS.items() if scene.takes % seconds == 0]
    unit = fitting[-1] if scene.takes else "days"
    record = Timing(hour, rest // MINUTE, scene.takes // UNITS[unit], unit)
    labels = {"hour": "Begins at, hour", "minute": "Minute", "amount": "Takes", "unit": "Of what"}
    hint = "Playing it offers to wait for its hour. The time that it takes passes as it ends."
    return form_dialog(
        session, "When, and how long", record, labels, sends=do(set_timing), hint=hint
    )


@action
def set_timing(session: Session) -> None:
    form: Form[Timing] = session.forms.submitted
    hour, minute, amount, unit = form.read()
    if amount * UNITS[unit] > MAX_SKIP:
        raise form.refuse("amount", "Ten years at most.")
    begins = ANY_TIME if hour is None else hour * HOUR + minute * MINUTE
    run_form(session, EditScene(_scene(session).id, takes=amount * UNITS[unit], time_of_day=begins))


@action
def remove_treasure(session: Session, at: int = 0) -> None:
    things = session.encounter.treasure
    play.start(session, SetTreasure((*things[:at], *things[at + 1 :]), as_given=True))
