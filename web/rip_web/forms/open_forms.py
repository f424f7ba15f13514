"""The forms that a tab has open, or had open lately, with what was typed in each.

What was typed and not sent is also stored, since phones drop background tabs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from rip_core.rules import Refusal
from rip_core.saves.text import dump
from rip_web.forms.form import Form, Typed
from rip_web.storage import Repository

R = TypeVar("R")
LASTING_DIALOGS = ("add", "edit", "kept", "table")  # what is typed in these outlives a command
SETTING = "draft"
MOST_FORMS = 12
MOST_CHARACTERS = 30_000  # in all: a stray paste must not crowd the undo history out of the store
Fields = dict[str, Any]


class TypedFields(NamedTuple):
    typed: Fields  # only the fields that were changed
    checksum: int  # of what those fields held before
    closed: bool  # its form has been closed since

    def fits(self, saved: Fields) -> bool:
        """Whether the values that it was typed over are still the saved ones."""
        return self.typed.keys() <= saved.keys() and self.checksum == _checksum(self.typed, saved)


def _checksum(typed: Fields, saved: Fields) -> int:
    return crc32(dump([saved.get(name) for name in typed]).encode())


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
        if len(self.by_name) > MOST_FORMS:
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
                self._write(name, fields)

    def store(self, form: Form[Any]) -> None:
        """Store what is typed in a form, so that it survives a reload."""
        self._write(form.name, _unsent(form, closed=False))

    def forget(self, name: str) -> None:
        self.by_name.pop(name, None)
        self._write(name, None)

    def forget_dialogs(self, game_id: str) -> None:
        """Drop a game's half-filled dialogs, which a command has made out of date."""
        for name in [*self.by_name, *self._stored()]:
            game, _, dialog = name.partition(" ")
            if game == game_id and not dialog.startswith(LASTING_DIALOGS):
                self.forget(name)

    def _stored(self) -> dict[str, TypedFields]:
        """The unsent fields by form name, oldest first."""
        found = {}
        match self._repository.setting(SETTING, None):
            case [str(name), dict(saved), dict(typed)]:  # format 1 began with room for one
                found[name] = TypedFields(typed, _checksum(typed, saved), closed=False)
            case dict(forms):
                for name, raw in forms.items():
                    match raw:
                        case [dict(typed), int(checksum), bool(closed)]:
                            found[name] = TypedFields(typed, checksum, closed)
        return found

    def _write(self, name: str, fields: TypedFields | None) -> None:
        """Store one form's unsent fields, or remove them if `fields` is None."""
        forms = self._stored()
        if forms.pop(name, None) == fields or len(dump(fields)) > MOST_CHARACTERS:
            return
        if fields:
            forms[name] = fields
        while len(forms) > MOST_FORMS or len(dump(forms)) > MOST_CHARACTERS:
            del forms[next(iter(forms))]
        self._repository.set_setting(SETTING, forms)


def _unsent(form: Form[Any], *, closed: bool) -> TypedFields | None:
    """What is typed in a form or, failing that, what it offers to put back."""
    changes = form.changes()
    if typed := changes or form.left:
        return TypedFields(typed, _checksum(typed, form.saved), closed or not changes)
    return None
