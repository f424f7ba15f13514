"""The changes to a sheet that the grammar reads from one part of a stat line."""

from functools import lru_cache
from typing import Any, NamedTuple

from rip_core.rules.records import Refusal, read, write


class Change(NamedTuple):
    """One thing that a part says, between `start` and `end` in that part's text.

    `field` is a field of a sheet or of its traits. For a list, `value` is one more entry, or None
    to empty it. The other fields are:

    | `base` | The sheet to start from, or None for a blank one |
    | `hidden` | Whether the creature arrives hidden |
    | `aside`, `alternative` | Text for the notes |
    | `place`, `test`, `condition` | A name that gear refers to, which is checked |
    | `unread` | A figure in brackets that is not understood |
    """

    field: str
    value: Any = None
    start: int = 0
    end: int = 0
    made_up: bool = False  # it holds a made-up name, such as a new weapon's name
    forced: bool = False  # in quotes, or after a word such as "skill", so it is not checked


Changes = list[Change]


@lru_cache(maxsize=1_024)
def fits(record: Any, field: str, value: object) -> bool:
    """Whether a value is within the limits of a record's field."""
    try:
        read(write(value), record.__annotations__[field])
    except Refusal:
        return False
    return True
