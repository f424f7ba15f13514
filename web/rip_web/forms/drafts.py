"""What was typed in forms and not sent. Phones drop background tabs, so it is stored."""

from typing import Any, NamedTuple
from zlib import crc32

from rip_core.saves.text import dump
from rip_web.storage import Repository

MOST_DRAFTS = 12
ROOM = 30_000  # characters in all: a stray paste must not crowd undo steps out of the store
Fields = dict[str, Any]


class Draft(NamedTuple):
    typed: Fields  # only the fields that were changed
    over: int  # a checksum of what those fields held before
    left: bool  # its form was closed

    @classmethod
    def of(cls, typed: Fields, saved: Fields, *, left: bool) -> "Draft":
        return cls(typed, crc32(dump([saved.get(name) for name in typed]).encode()), left)

    def fits(self, saved: Fields) -> bool:
        """Whether what it was typed over is still what is saved."""
        return self.typed.keys() <= saved.keys() and self == self.of(
            self.typed, saved, left=self.left
        )


def stored(repository: Repository) -> dict[str, Draft]:
    """Each form's draft, oldest first."""
    match repository.setting("draft", None):
        case [str(name), dict(saved), dict(typed)]:  # format 1 began with room for one
            return {name: Draft.of(typed, saved, left=False)}
        case dict(entries):
            return {name: draft for name, entry in entries.items() if (draft := _read(entry))}
    return {}


def _read(entry: object) -> Draft | None:
    match entry:
        case [dict(typed), int(over), bool(left)]:
            return Draft(typed, over, left)
    return None


def store(repository: Repository, name: str, draft: Draft | None) -> None:
    """Keep a form's draft or, with none, drop it."""
    drafts = stored(repository)
    if drafts.pop(name, None) == draft or len(dump(draft)) > ROOM:
        return
    if draft:
        drafts[name] = draft
    while len(drafts) > MOST_DRAFTS or len(dump(drafts)) > ROOM:
        del drafts[next(iter(drafts))]
    repository.set_setting("draft", drafts)
