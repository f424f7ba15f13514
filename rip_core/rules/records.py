"""Turns records into plain data and back, checking every type and limit on the way in."""

import pkgutil
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cache
from operator import attrgetter
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Self,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
)

from cattrs import BaseValidationError, Converter, ForbiddenExtraKeysError, transform_error
from cattrs.cols import (
    homogenous_tuple_structure_factory,
    is_namedtuple,
    namedtuple_dict_structure_factory,
    namedtuple_dict_unstructure_factory,
)
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]
# What the screens call these fields. Those with no word only hold others.
_FIELD_WORDS = {
    "sheet": "", "body": "", "item": "", "blow": "", "blows": "attacks", "copies": "count",
    "who": "creature", "load_turns": "turns to load", "before": "place in the order",
}  # fmt: skip
# Fields that are stored under another name than they have in code.
_STORED_AS = {"morale_met": override(rename="steeled")}


class Refusal(ValueError):
    """Input that cannot be used, with the reason in plain words and the place it concerns."""

    def __init__(self, reason: str, place: str = "") -> None:
        super().__init__(f"{place}: {reason}" if place else reason)
        self.reason = reason
        self.place = place

    def in_words(self) -> str:
        """For the screen: `creatures[2].sheet.strength` reads "Creature 3, strength"."""
        words = [
            f"{word.removesuffix('s')} {int(at) + 1}" if at else word
            for name, at in re.findall(r"(\w+)(?:\[(\d+)\])?", self.place)
            if (word := _FIELD_WORDS.get(name, name))
        ]
        if not words:
            return self.reason
        stop = "" if self.reason.endswith((".", "?")) else "."
        return f"{', '.join(words).replace('_', ' ').capitalize()}: {self.reason}{stop}"


class Within(NamedTuple):
    """Annotates a number with its range."""

    low: int
    high: int

    def __call__(self, number: int) -> None:
        if not self.low <= number <= self.high:
            raise ValueError(f"must be from {self.low:,} to {self.high:,}")


class Length(NamedTuple):
    """Annotates a text or a list with its length."""

    high: int
    low: int = 0

    def __call__(self, value: str | tuple[object, ...]) -> None:
        if len(value) < self.low:
            raise ValueError("must not be empty" if self.low == 1 else "is too short")
        if len(value) > self.high:
            unit = "characters" if isinstance(value, str) else "entries"
            raise ValueError(f"must have at most {self.high:,} {unit}")


@dataclass_transform(frozen_default=True)
class BaseCommand:
    """Makes each subclass a frozen dataclass: always true, and equal only to its own class."""

    def __init_subclass__(cls) -> None:
        # The site ships no docstrings, and `dataclass` is slow to make one up.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(frozen=True)(cls)

    # These two are named as on the other records, which are `NamedTuple`s.
    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).__annotations__}

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | changes)


def fields_except(kind: type, *left_out: str) -> Callable[[Any], tuple[Any, ...]]:
    """A function that gives a record's other fields. In a cache key, it includes any new field."""
    return attrgetter(*(name for name in kind.__annotations__ if name not in left_out))


converter = Converter(unstruct_collection_overrides={tuple: list})


def _expect(kinds: tuple[type, ...], name: str, hook: Hook | None = None) -> Hook:
    # cattrs coerces by default, which would read "false" as true and a text as a list.
    def strict(value: object, kind: object) -> object:
        if type(value) not in kinds:
            raise ValueError(f"must be {name}")
        return hook(value, kind) if hook else value

    return strict


def _limited(kind: Any) -> Hook:
    base, *limits = get_args(kind)
    hook = converter.get_structure_hook(base)

    def limited(value: object, _: object) -> object:
        result = hook(value, base)
        for limit in limits:
            limit(result)
        return result

    return limited


def _one_of(kind: object) -> Hook:
    words = get_args(kind)

    def one_of(value: object, _: object) -> object:
        if not isinstance(value, str) or value not in words:
            raise ValueError(f"must be one of these: {', '.join(filter(None, words))}")
        return value

    return one_of


@cache
def _record(kind: Any) -> Hook:
    detailed = forbid_extra_keys = True
    hook = namedtuple_dict_structure_factory(
        kind, converter, detailed, forbid_extra_keys, **_STORED_AS
    )
    return _expect((dict,), "a record", hook)


@cache
def _without_defaults(kind: Any) -> Callable[[Any], Any]:
    omit_if_default = True
    return namedtuple_dict_unstructure_factory(kind, converter, omit_if_default, **_STORED_AS)


def _command(kind: Any) -> Hook:
    hook = make_dict_structure_fn(kind, converter, _cattrs_forbid_extra_keys=True)
    return _expect((dict,), "a record", hook)


def _made_with(origin: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) is origin


def _list(kind: Any) -> Hook:
    return _expect((list, tuple), "a list", homogenous_tuple_structure_factory(kind, converter))


converter.register_structure_hook(int, _expect((int,), "a whole number"))
converter.register_structure_hook(bool, _expect((bool,), "true or false"))
converter.register_structure_hook(str, _expect((str,), "text"))
converter.register_structure_hook(int | str, _expect((int, str), "a whole number or text"))
converter.register_structure_hook_factory(_made_with(Literal), _one_of)
converter.register_structure_hook_factory(_made_with(Annotated), _limited)
converter.register_structure_hook_factory(_made_with(tuple), _list)
converter.register_structure_hook_factory(is_namedtuple, _record)
converter.register_unstructure_hook_factory(is_namedtuple, _without_defaults)
converter.register_structure_hook_factory(is_dataclass, _command)
converter.register_unstructure_hook_factory(
    is_dataclass,
    lambda kind: make_dict_unstructure_fn(kind, converter, _cattrs_omit_if_default=True),
)


def tag_by_class(union: Any) -> None:
    """Store a union of records with each one's class name under "is"."""
    kinds = {kind.__name__: kind for kind in get_args(union)}

    # cattrs' own tagged unions compile every member's hooks at once, which start-up cannot afford.
    def structure(data: dict[str, Any], _: object) -> object:
        fields = dict(data)
        tag = fields.pop("is", None)
        if not isinstance(tag, str) or tag not in kinds:
            raise ValueError("is of an unknown kind")
        return converter.structure(fields, kinds[tag])

    converter.register_structure_hook(union, _expect((dict,), "a record", structure))
    converter.register_unstructure_hook(
        union, lambda record: {"is": type(record).__name__, **converter.unstructure(record)}
    )


def _reason(error: BaseException, _: type | None) -> str:
    if isinstance(error, KeyError):
        return "is missing"
    if isinstance(error, ForbiddenExtraKeysError):
        return f"holds “{min(map(str, error.extra_fields))[:80]}”, which RIP Table does not know"
    return str(error) if isinstance(error, ValueError) else "cannot be read"


def read(data: object, kind: type[T]) -> T:
    """Build a record from plain data, or raise a `Refusal` that names the first bad place."""
    try:
        return converter.structure(data, kind)
    except (BaseValidationError, ValueError) as error:
        reason, _, place = transform_error(error, "", _reason)[0].rpartition(" @ ")
        raise Refusal(reason, place.lstrip(".")) from None


def write(record: object) -> Any:
    """A record as plain data, without the fields that hold their defaults."""
    return converter.unstructure(record)


def checked(record: T) -> T:
    """Check a record made in code against the same limits as a stored one, and return a copy."""
    return read(write(record), type(record))


def data_file(name: str) -> dict[str, Any]:
    """The contents of a TOML file in `rip_core/data`."""
    return tomllib.loads((pkgutil.get_data("rip_core", f"data/{name}.toml") or b"").decode())
