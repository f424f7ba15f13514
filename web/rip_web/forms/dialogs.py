"""What many dialogs share: a form that runs a command, and buttons that run one at once."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, get_args

from rip_core.campaign.commands import CampaignCommand
from rip_core.fight import Command, Creature
from rip_core.rules import Refusal
from rip_web.app.registry import View, action, do
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.form import Choices, build
from rip_web.rolls import play

COMMANDS = {command.__name__: command for command in get_args(Command | CampaignCommand)}


class Button(NamedTuple):
    label: str
    do: Do
    note: str = ""
    on: bool | None = None  # for a switch


def form_dialog(
    session: Session,
    title: str,
    record: object,
    labels: Mapping[str, str],
    *,
    choices: Mapping[str, Choices] | None = None,
    verb: str = "Save",
    sends: Do | None = None,
    hint: str = "",
    buttons: Iterable[Button] = (),
) -> View:
    """A dialog that edits the labelled fields of a record, by default a command that it runs."""
    form = session.dialog_form(record)
    fields = [
        (label, form.field(path, (choices or {}).get(path))) for path, label in labels.items()
    ]
    context = {"form": form, "fields": fields, "verb": verb, "sends": sends or do(submit)}
    return View(title, "ui/form.html", context | {"hint": hint, "buttons": list(buttons)})


def choice_dialog(
    title: str, groups: Mapping[str, Iterable[Button]], hint: str = "", warning: str = ""
) -> View:
    """A dialog of buttons, under headings."""
    filled = {heading: found for heading, group in groups.items() if (found := list(group))}
    context = {"groups": filled, "hint": hint, "warning": warning}
    return View(title, "ui/choice.html", context)


def named(creatures: Iterable[Creature]) -> list[tuple[int, str]]:
    """Creatures as a menu's choices."""
    return [(creature.id, creature.name) for creature in creatures]


def run_form(session: Session, command: Any) -> None:
    """Run what a form asked for. If the command is refused, what was typed stays."""
    name = session.forms.submitted.name
    play.start(session, command)
    session.long_work.afterwards(lambda: session.forms.forget(name))


@action
def submit(session: Session) -> None:
    run_form(session, session.forms.submitted.read())


@action
def submit_for_targets(session: Session, field: str = "targets") -> None:
    form = session.forms.submitted
    if not form[field]:
        raise form.refuse(field, "Tick at least one creature.")
    submit(session)


@action
def run(session: Session, *, stay: bool = False, **fields: str) -> None:
    """Run the command that `do` has written out. With `stay`, the dialog stays open."""
    command = COMMANDS.get(fields.pop("is", ""))
    if command is None:
        raise Refusal("That button is from another release. Try again.")
    dialog = session.route.dialog if stay else ""
    play.start(session, build(command, fields))
    session.long_work.afterwards(lambda: session.show(session.route.dialog or dialog))
