"""Prepares a command's arguments: turns creatures' names into ids, and checks modifiers' names."""

from collections.abc import Callable, Iterable
from functools import partial
from types import GenericAlias, UnionType
from typing import Any, TypeVar, cast

from rip_core.damage import MODELS
from rip_core.damage.model import Care, Job
from rip_core.fight.attacks.planning import GUARD, MODIFIERS
from rip_core.fight.conditions.effects import OWN, TARGETS
from rip_core.fight.state.encounter import Encounter
from rip_core.rules import Refusal
from rip_core.rules.records import BaseCommand
from rip_core.rules.terms import Flips, Who

R = TypeVar("R", bound=BaseCommand | Job | Care)
# A modifier that does not apply is accepted, since a wound can heal while a roll is half done.
_PENALTIES = [penalty for model in MODELS.values() for penalty in model.penalties]
_MODIFIERS = frozenset((*MODIFIERS, *_PENALTIES, *(GUARD + penalty for penalty in _PENALTIES)))
_REQUIRED = object()
Reader = Callable[[Encounter, Any], object]


def understood(encounter: Encounter, record: R) -> R:
    """A command, a job or care, with an id wherever it had a creature's name."""
    kind: type = type(record)
    defaults = vars(kind).get("_field_defaults", vars(kind))  # a command keeps them on its class
    for field, annotation in kind.__annotations__.items():
        given = getattr(record, field)
        if given is defaults.get(field, _REQUIRED) or not (reader := _reader(annotation)):
            continue
        try:
            meant = reader(encounter, given)
        except Refusal as refusal:
            raise Refusal(refusal.reason, refusal.place or field) from None
        if meant != given:
            record = cast("Any", record)._replace(**{field: meant})
    return record


def _reader(annotation: Any) -> Reader | None:
    """The function that prepares a field of this type, or None if it needs none."""
    if annotation is Who:
        return _id
    if annotation is Flips:
        return _flips
    if annotation is Job or (type(annotation) is UnionType and _is_record(annotation.__args__[0])):
        return _record
    inner = getattr(annotation, "__origin__", None)  # the tuple in Annotated[tuple[…], Length(…)]
    if type(inner) is GenericAlias and (reader := _reader(inner.__args__[0])):
        return partial(_each, reader)
    return None


def _id(encounter: Encounter, who: object) -> object:
    return encounter.creature(who).id if isinstance(who, str) else who


def _is_record(kind: object) -> bool:
    """Whether it is a job, care or a command, any of which may name a creature."""
    return kind in (Job, Care) or hasattr(kind, "run")


def _record(encounter: Encounter, value: Any) -> object:
    return understood(encounter, value) if _is_record(type(value)) else value


def _each(reader: Reader, encounter: Encounter, values: object) -> object:
    return tuple(reader(encounter, value) for value in _listed(values))


def _flips(_encounter: Encounter, flips: object) -> object:
    for flip in _listed(flips):
        if str(flip) not in _MODIFIERS and not str(flip).startswith((OWN, GUARD + OWN, TARGETS)):
            known = ", ".join(sorted(_MODIFIERS))
            raise Refusal(f"There is no modifier “{flip}”. These exist: {known}.")
    return flips


def _listed(value: Any) -> Iterable[object]:
    # A record is a tuple too, so the type must match exactly.
    if type(value) not in (tuple, list):
        raise Refusal("must be a list")
    return tuple(value)
