"""The forms that a tab has open, or had open lately, with what was typed in each."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from rip_core.rules import Refusal
from rip_web.forms import unsent
from rip_web.forms.form import Form, Typed
from rip_web.forms.unsent import TypedFields
from rip_web.storage import Repository

R = TypeVar("R")
LASTING_DIALOGS = ("add", "edit", "kept", "table")  # what is typed in these outlives a command


class OpenForms:
    def __init__(self, repository: Repository) -> None:
        self.by_name: dict[str, Form[Any]] = {}  # the latest used comes last
        self._repository = repository
        self._submitted: Form[Any] | None = None
        # The forms on a page, each with whether it is in a dialog.
        self._on_last_page: dict[str, bool] | None = None  # None before the first page
        self._on_new_page: dict[str, bool] = {}

    @property
    def submitted(self) -> Form[Any]:
        """The form whose fields came with the current tap."""
        if self._submitted is None:
            raise Refusal("That form has closed. Open it again.")
        return self._submitted

    def receive(self, name: str, fields: Typed) -> Form[Any] | None:
        """Put the fields that the page sent into their form, if it is still known."""
        form = self._submitted = self.by_name.get(name)
        if form:
            form.take(fields)
        return form

    def open(
        self, name: str, initial: R, *, in_dialog: bool = False, resumes: bool | None = None
    ) -> Form[R]:
        """The form of this name, with what has been typed in it since it opened.

        A form that `resumes` comes back as it was left, which is the default on a screen.
        Otherwise it shows what is saved, and offers to put back what was typed.
        """
        resumes = not in_dialog if resumes is None else resumes
        still_open = name in self._on_new_page or name in (self._on_last_page or ())
        self._on_new_page[name] = in_dialog
        form = self.by_name.pop(name, None)
        alike = form is not None and type(form.initial) is type(initial)
        if form and alike and still_open and form.initial != initial and (in_dialog or not resumes):
            form.rebase(initial)
            self.store(form)
        if not (form and alike and (resumes or still_open) and form.initial == initial):
            earlier = _unsent(form, closed=True) if form else self._stored().get(name)
            form = Form(name, initial)
            if earlier:
                self._bring_back(form, earlier, at_once=resumes and in_dialog)
        self.by_name[name] = form
        if len(self.by_name) > unsent.MOST_FORMS:
            del self.by_name[next(iter(self.by_name))]
        return form

    def _bring_back(self, form: Form[Any], earlier: TypedFields, *, at_once: bool) -> None:
        """Fill in or offer what was typed earlier, if it still suits the record."""
        if earlier.fits(form.saved):
            reloaded = self._on_last_page is None and not earlier.closed
            if reloaded or at_once:
                form.values |= earlier.typed
            else:
                form.left = earlier.typed
        elif not earlier.closed and earlier.typed.keys() <= form.saved.keys():
            form.left = earlier.typed  # another tab saved while this one was unloaded

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Wraps the drawing of a page, and closes the forms that are no longer on it."""
        self._on_new_page = {}
        yield
        before, self._on_last_page = self._on_last_page or {}, self._on_new_page
        for name, in_dialog in before.items():
            if name not in self._on_new_page and name in self.by_name:
                fields = _unsent(self.by_name[name], closed=True) if in_dialog else None
                unsent.store(self._repository, name, fields)

    def store(self, form: Form[Any]) -> None:
        """Store what is typed in a form, so that it survives a reload."""
        unsent.store(self._repository, form.name, _unsent(form, closed=False))

    def forget(self, name: str) -> None:
        self.by_name.pop(name, None)
        unsent.store(self._repository, name, None)

    def forget_dialogs(self, game_id: str) -> None:
        """Drop a game's half-filled dialogs, which a command has made out of date."""
        for name in [*self.by_name, *self._stored()]:
            game, _, dialog = name.partition(" ")
            if game == game_id and not dialog.startswith(LASTING_DIALOGS):
                self.forget(name)

    def _stored(self) -> dict[str, TypedFields]:
        return unsent.stored(self._repository)


def _unsent(form: Form[Any], *, closed: bool) -> TypedFields | None:
    """What is typed in a form or, failing that, what it offers to put back."""
    if typed := form.changes():
        return TypedFields.of(typed, form.saved, closed=closed)
    return TypedFields.of(form.left, form.saved, closed=True) if form.left else None
