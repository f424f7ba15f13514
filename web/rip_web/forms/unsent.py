"""Stores what was typed in forms and not sent, since phones drop background tabs."""

from typing import Any, NamedTuple
from zlib import crc32

from rip_core.saves.text import dump
from rip_web.storage import Repository

SETTING = "draft"
MOST_FORMS = 12
MOST_CHARACTERS = 30_000  # in all: a stray paste must not crowd the undo history out of the store
Fields = dict[str, Any]


class TypedFields(NamedTuple):
    typed: Fields  # only the fields that were changed
    checksum: int  # of what those fields held before
    closed: bool  # its form has been closed since

    @classmethod
    def of(cls, typed: Fields, saved: Fields, *, closed: bool) -> "TypedFields":
        return cls(typed, _checksum(typed, saved), closed)

    def fits(self, saved: Fields) -> bool:
        """Whether the values that it was typed over are still the saved ones."""
        return self.typed.keys() <= saved.keys() and self.checksum == _checksum(self.typed, saved)


def _checksum(typed: Fields, saved: Fields) -> int:
    return crc32(dump([saved.get(name) for name in typed]).encode())


def stored(repository: Repository) -> dict[str, TypedFields]:
    """The unsent fields by form name, oldest first."""
    match repository.setting(SETTING, None):
        case [str(name), dict(saved), dict(typed)]:  # format 1 began with room for one
            return {name: TypedFields.of(typed, saved, closed=False)}
        case dict(forms):
            return {name: fields for name, raw in forms.items() if (fields := _read(raw))}
    return {}


def _read(raw: object) -> TypedFields | None:
    match raw:
        case [dict(typed), int(checksum), bool(closed)]:
            return TypedFields(typed, checksum, closed)
    return None


def store(repository: Repository, name: str, fields: TypedFields | None) -> None:
    """Store one form's unsent fields, or remove them if `fields` is None."""
    forms = stored(repository)
    if forms.pop(name, None) == fields or len(dump(fields)) > MOST_CHARACTERS:
        return
    if fields:
        forms[name] = fields
    while len(forms) > MOST_FORMS or len(dump(forms)) > MOST_CHARACTERS:
        del forms[next(iter(forms))]
    repository.set_setting(SETTING, forms)
