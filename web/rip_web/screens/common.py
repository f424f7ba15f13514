"""What many sheets share: a form that runs a command, and buttons that run one at once."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, get_args

from rip_core.fight import Command, Creature
from rip_core.rules import Refusal
from rip_web import moves
from rip_web.forms import Choices, build
from rip_web.registry import View, action
from rip_web.routes import Params
from rip_web.session import Session

COMMANDS = {command.__name__: command for command in get_args(Command)}


class Button(NamedTuple):
    label: str
    do: str
    note: str = ""
    on: bool | None = None  # for a switch


def form_sheet(
    session: Session,
    title: str,
    record: object,
    labels: Mapping[str, str],
    *,
    choices: Mapping[str, Choices] | None = None,
    submit: str = "Save",
    do: str = "submit",
    hint: str = "",
    buttons: Iterable[Button] = (),
) -> View:
    """A sheet that edits the labelled fields of a record, by default a command that it runs."""
    form = session.form(sheet_form(session), record)
    fields = [
        (label, form.field(path, (choices or {}).get(path))) for path, label in labels.items()
    ]
    context = {"form": form, "fields": fields, "submit": submit, "do": do, "hint": hint}
    return View(title, "sheets/form.html", context | {"buttons": buttons})


def choice_sheet(title: str, groups: Mapping[str, Iterable[Button]], hint: str = "") -> View:
    """A sheet of buttons, under headings."""
    filled = {heading: found for heading, group in groups.items() if (found := list(group))}
    return View(title, "sheets/choice.html", {"groups": filled, "hint": hint})


def sheet_form(session: Session) -> str:
    """The name of the open sheet's form."""
    return f"{session.route.game} {session.route.sheet}"


def subject(session: Session, params: Params) -> Creature:
    return session.encounter.creature(params.number("who"))


def named(creatures: Iterable[Creature]) -> list[tuple[int, str]]:
    return [(creature.id, creature.name) for creature in creatures]


def run_form(session: Session, command: Any) -> None:
    """Run what a form asked for. If the command is refused, what was typed stays."""
    name = session.submitted.name
    moves.start(session, command)
    session.forget(name)


@action("submit")
def submit(session: Session, _: Params) -> None:
    run_form(session, session.submitted.read())


@action("run")
def run(session: Session, params: Params) -> None:
    """`run?is=StepIn&who=3`"""
    command = COMMANDS.get(params.pop("is"))
    if command is None:
        raise Refusal("That button is from another release. Try again.")
    sheet = session.route.sheet if params.pop("stay", "") else ""
    moves.start(session, build(command, params))
    session.show(session.route.sheet or sheet)
