"""Forms made from records. A field's name is its path in the record, and its control and
limits come from the record's annotations, so a form can never accept what a save would refuse.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, reduce
from operator import getitem
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from rip_core.dice.digits import whole_number
from rip_core.rules import Refusal
from rip_core.rules.records import Length, Within, read
from rip_core.rules.sheet_mistakes import refuse_new_mistakes
from rip_core.rules.wording import sentence, signed

R = TypeVar("R")
Typed = Mapping[str, str | list[str]]
Choices = Iterable[tuple[object, str]]

LONGEST_MENU = 25
LONGEST_LINE = 400
MOST_NUDGED = 9_999
_SEGMENT = re.compile(r"(\w+)|\[(\d+)\]")
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufeff\ud800-\udfff]")


class Shape(NamedTuple):
    """A type annotation, split into its base type, its limits and whether it allows None."""

    base: Any
    limits: tuple[object, ...]
    optional: bool

    def limit(self, kind: type[R]) -> R | None:
        return next((limit for limit in self.limits if isinstance(limit, kind)), None)


class Field(NamedTuple):
    """What a template needs to draw one control."""

    name: str
    control: Literal["text", "lines", "number", "check", "menu", "several"]
    value: Any
    choices: tuple[tuple[str, str], ...] = ()
    error: str = ""
    keypad: bool = False
    nudged: bool = False  # has buttons for one less and one more


@cache
def _hints(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


@cache
def _shape(kind: Any) -> Shape:
    optional = get_origin(kind) in (Union, UnionType) and NoneType in get_args(kind)
    if optional:
        kind = get_args(kind)[0]
    base, *limits = get_args(kind) if get_origin(kind) is Annotated else (kind,)
    return Shape(base, tuple(limits), optional)


def _segments(path: str) -> list[str | int]:
    return [name or int(index) for name, index in _SEGMENT.findall(path)]


@cache
def shape_at(record: type, path: str) -> Shape:
    """The shape of the field at a path such as "sheet.weapons[0].name"."""
    shape = _shape(record)
    for segment in _segments(path):
        inner = get_args(shape.base)[0] if isinstance(segment, int) else _hints(shape.base)[segment]
        shape = _shape(inner)
    return shape


def plain(value: Any) -> Any:
    """A record as lists and dicts, defaults included."""
    if hasattr(value, "_asdict"):
        return {name: plain(part) for name, part in value._asdict().items()}
    return [plain(part) for part in value] if isinstance(value, tuple) else value


def _converted(value: Any, kind: Any) -> Any:
    """Convert typed text to the annotated type. Bad text is left for `read` to refuse."""
    shape = _shape(kind)
    if isinstance(value, dict):
        return {name: _converted(part, _hints(shape.base)[name]) for name, part in value.items()}
    if isinstance(value, list):
        return [_converted(part, get_args(shape.base)[0]) for part in value]
    if not isinstance(value, str):
        return value
    text = _INVISIBLE.sub("", value).strip()
    if shape.optional and not text:
        return None
    if shape.base is bool:
        return text == "1"
    if shape.base is int:
        number = whole_number(text)
        return text if number is None else number
    return text if _is_long(shape) else re.sub(r"[ \t\n\xa0]+", " ", text)


def _is_long(shape: Shape) -> bool:
    length = shape.limit(Length)
    return bool(length and length.high > LONGEST_LINE)


def build(record: type[R], fields: Mapping[str, object]) -> R:
    """A record from typed text, or from a button's arguments."""
    kind: type = record
    if not fields.keys() <= _hints(kind).keys():
        raise Refusal("That button is from another release. Try again.")
    return read(_converted(dict(fields), record), record)


def parsed(text: str, kind: Any) -> Any:
    """One value from typed text."""
    return read(_converted(text, kind), kind)


def _text(value: object) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _as_typed(part) for name, part in value.items()}
    return [_as_typed(part) for part in value] if isinstance(value, list) else _text(value)


def _rebased(typed: Any, old: Any, new: Any) -> Any:
    """A three-way merge: the fields that were typed over `old`, and `new` for the rest."""
    if _as_typed(typed) == _as_typed(old):
        return new
    if all(isinstance(part, dict) for part in (typed, old, new)):
        return {name: _rebased(typed[name], old[name], new[name]) for name in new}
    lists = all(isinstance(part, list) for part in (typed, old, new))
    if lists and min(len(typed), len(new)) >= len(old):
        rows = [*zip(typed, old, new, strict=False)]
        # A row that both have changed may no longer be the same row.
        if all(_as_typed(was) in (_as_typed(mine), _as_typed(now)) for mine, was, now in rows):
            added = [row for row in new[len(old) :] if row not in typed]
            return [*(_rebased(*row) for row in rows), *typed[len(old) :], *added]
    return typed


@cache
def _menu(shape: Shape) -> tuple[tuple[str, str], ...]:
    within = shape.limit(Within)
    choices: list[tuple[str, str]] = []
    if get_origin(shape.base) is Literal:
        choices = [(word, sentence(word)) for word in get_args(shape.base)]
    elif within and within.high - within.low < LONGEST_MENU:
        numbers = range(within.low, within.high + 1)
        choices = [(str(n), signed(n) if within.low < 0 else str(n)) for n in numbers]
    return (("", "—"),) * (shape.optional and bool(choices)) + tuple(choices)


class Form(Generic[R]):
    """A record being edited. `values` holds exactly what was typed."""

    def __init__(self, name: str, initial: R) -> None:
        self.name = name
        self.initial = initial
        self._record: type = type(initial)
        self.saved: dict[str, Any] = plain(initial)
        self.values: Any = plain(initial)
        self.left: dict[str, Any] = {}  # typed when it was last open; a button puts it back
        self.picked: list[object] = []  # stored records that were copied into it
        self.filled: dict[str, Any] = {}  # the values that those records filled in
        self.refusal: Refusal | None = None
        self.unfolded = ""  # the path of the one list entry that shows its fields

    def __getitem__(self, path: str) -> Any:
        return reduce(getitem, _segments(path), self.values)

    def __setitem__(self, path: str, value: object) -> None:
        *parents, last = _segments(path)
        reduce(getitem, parents, self.values)[last] = value

    def rebase(self, initial: R) -> None:
        """Follow a change to the saved record, as by another tab, keeping what was typed."""
        self.values = _rebased(self.values, self.saved, plain(initial))
        self.initial, self.saved = initial, plain(initial)

    def take(self, typed: Typed) -> None:
        """Set the fields that the page has sent."""
        for path, value in typed.items():
            # Ticked boxes arrive in the page's order, so a new order alone is no change.
            item = shape_at(self._record, f"{path}[0]").base if isinstance(value, list) else None
            if not (get_origin(item) is Literal and set(value) == set(self[path])):
                self[path] = value

    def nudge(self, path: str, by: int) -> None:
        """Move a number within its limits. A blank counts as 0, and other text is left alone."""
        within = shape_at(self._record, path).limit(Within)
        number = whole_number(_text(self[path]).strip() or "0")
        if within and number is not None:
            self[path] = min(within.high, max(within.low, number + by))
            self.refusal = None

    def holds_other(self, path: str, value: object) -> bool:
        """Whether a field holds something other than this value or a blank."""
        return _text(self[path]).strip() not in ("", _text(value).strip())

    def changes(self) -> dict[str, Any]:
        """The record's top-level fields whose typed values differ from the saved ones."""
        return {
            name: value
            for name, value in self.values.items()
            if value != self.saved[name] and _as_typed(value) != _as_typed(self.saved[name])
        }

    def read(self) -> R:
        """The record as typed. A refusal is raised, and shown at its field."""
        with self.showing_refusals():
            record = build(type(self.initial), self.values)
            refuse_new_mistakes(record, self.initial, *self.picked)
        return record

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Have the form show any refusal, at the field that it names."""
        self.refusal = None
        try:
            yield
        except Refusal as refusal:
            self.refusal = refusal
            raise

    def refuse(self, path: str, reason: str) -> Refusal:
        """A refusal to raise, which the form shows at a field."""
        self.refusal = Refusal(reason, path)
        return self.refusal

    def fails_within(self, path: str) -> bool:
        return bool(self.refusal and self.refusal.place.startswith(path))

    def error(self, path: str) -> str:
        return self.refusal.reason if self.refusal and self.refusal.place == path else ""

    def field(self, path: str, choices: Choices | None = None) -> Field:
        """The control for a path, chosen by its annotation unless `choices` makes it a menu."""
        shape, value = shape_at(self._record, path), self[path]
        several = get_origin(shape.base) is tuple
        if choices is not None:
            menu = tuple((_text(choice), label) for choice, label in choices)
        else:
            menu = _menu(_shape(get_args(shape.base)[0]) if several else shape)
        if several:
            return Field(path, "several", set(map(_text, value)), menu, self.error(path))
        field = Field(path, "text", _text(value), menu, self.error(path))
        if menu:
            return field._replace(control="menu")
        if shape.base is bool:
            return field._replace(control="check")
        if within := shape.limit(Within):
            nudged = within.high <= MOST_NUDGED and not shape.optional
            # A phone's number pad has no minus key.
            return field._replace(control="number", keypad=within.low >= 0, nudged=nudged)
        return field._replace(control="lines") if _is_long(shape) else field
