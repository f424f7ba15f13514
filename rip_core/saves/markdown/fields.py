"""The fields of any record as words, by their annotations: `level 2, until hurt, on allies`.

    field = name value | ["not"] switch
    value = number | words | time | blow | "none" | "(" field ("," field)* ")" | value "+" value

Reading gives a *patch*: plain data for only what is said. So a new field needs no code here.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import zip_longest
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from rip_core.damage.timers import Timer
from rip_core.fight.state.encounter import NOON
from rip_core.rules import Blow
from rip_core.rules.records import read, write
from rip_core.saves.markdown.times import read_span, write_span
from rip_core.text.figures import blow_figures
from rip_core.text.parts import is_quoted
from rip_core.text.vocabulary import usual_blow
from rip_core.text.words import Words, keyed, quoted, spelt, written
from rip_core.text.writing import write_blow

Kinds = Mapping[str, Any]  # annotations, by field
Patch = dict[str, Any]
# These read better than the field's name and then its value, which is understood too.
_FORMS = {
    "magic": "{magic} magic",
    "mana": "{mana} mana",
    "turns": "{turns} turns",
    "targets": "{targets} targets",
    "rounds": "{rounds} rounds",
    "ritual_minutes": "ritual {ritual_minutes} minutes",
    "lasts_rounds": "lasts {lasts_rounds} rounds",
    "lasts_minutes": "lasts {lasts_minutes} minutes",
    "condition": "sets {condition}",
    "mana_left": "{mana_left} mana left",
    "blood": "{blood} blood lost",
    "spell": "ready spell {spell}",
    "blow": "{blow}",
}
_CLOSES = {"(": ")", "[": "]"}  # a line is cut into parts only outside the outer, round ones
_MOST_DIGITS = 15
_UNREAD = object()


@cache
def bare(kind: Any) -> Any:
    """An annotation without its limits, or its `| None`."""
    is_wrapped = get_origin(kind) is Annotated or NoneType in get_args(kind)
    return bare(get_args(kind)[0]) if is_wrapped else kind


def _forms(field: str, kind: Any) -> tuple[str, str]:
    """The usual form of a field, and the one that is just its name and its value."""
    plain = f"{field.replace('_', ' ')} {{{field}}}"
    is_number = field == "blow" and bare(kind) is int  # which of its weapon's a creature uses
    return plain if is_number else _FORMS.get(field, plain), plain


def read_form(words: Words, form: str, kinds: Kinds) -> Patch | None:
    """The values in words that follow a form, such as `{place} at {left}`."""
    first, patch = words.at, {}
    for word in form.split():
        if word.startswith("{"):
            field = word.strip("{}")
            patch[field] = _value(words, kinds[field])
            matches = patch[field] is not _UNREAD
        else:
            matches = bool(words.take(word, word.removesuffix("s")))
            words.take(":")
        if not matches:
            words.at = first
            return None
    return patch


def read_field(words: Words, kinds: Kinds) -> Patch | None:
    """One field, which must fill the words as far as a comma, a bracket or their end."""
    first, typed = words.at, words.text.lower()
    for field, kind in kinds.items():
        if field not in _FORMS and field.partition("_")[0] not in typed:
            continue  # its name is in its only form
        for form in _forms(field, kind):
            if bare(kind) is bool:
                is_on = not words.take("not", "no")
                found = {field: is_on} if words.phrase(keyed({field: True})) else None
            else:
                found = read_form(words, form, kinds)
            if found and words.next in ("", ",", *_CLOSES.values()):
                return found
            words.at = first
    return None


def read_brackets(words: Words, kinds: Kinds) -> Patch | None:
    """The fields in the brackets that come next."""
    if not (end := _CLOSES.get(words.take(*_CLOSES))):
        return None
    patch: Patch = {}
    while not words.take(end):
        if not (found := read_field(words, kinds)) or found.keys() & patch.keys():
            return None
        patch |= found
        words.take(",")
    return patch


def _value(words: Words, annotation: Any) -> Any:
    kind = bare(annotation)
    value: Any = None
    if get_origin(kind) is tuple:
        values = [] if words.take("none") else [_value(words, get_args(kind)[0])]
        while values and words.take("+", "and"):
            values.append(_value(words, get_args(kind)[0]))
        return _UNREAD if _UNREAD in values else values
    if words.take("none"):
        is_word = get_origin(kind) is Literal and "none" in get_args(kind)
        return "none" if is_word else None if NoneType in get_args(annotation) else ""
    if kind is int:
        sign = words.take("+", "-")
        number = words.number() if len(words.next) <= _MOST_DIGITS else None
        value = -number if number and sign == "-" else number
    elif kind is str:
        typed = words.name()
        value = spelt(typed) if is_quoted(typed) else " ".join(typed.split()) or None
    elif get_origin(kind) is Literal:
        value = words.phrase(keyed({word: word for word in get_args(kind)}))
    elif words.next in _CLOSES:
        value = read_brackets(words, kind.__annotations__)
    elif kind is Blow and (found := blow_figures(words)) and "kind" in (said := found["blow"]):
        value = usual_blow(said["kind"], said["damage"])._replace(**said)._asdict()
    elif kind is Timer:
        left, _, whole = words.skip_until(",", *_CLOSES.values()).lower().partition(" of ")
        if (due := read_span(left)) is not None:
            value = {"due": NOON + due, "span": read_span(whole or left)}
    return _UNREAD if value is None else value


def patched(old: Any, patch: Any, kind: Any) -> Any:
    """A value with what a patch says of it. It is refused if that breaks the annotation."""
    return read(_merged(write(old), patch), kind)


def _merged(old: Any, patch: Any) -> Any:
    if isinstance(patch, dict) and isinstance(old, dict):
        return old | {field: _merged(old.get(field), new) for field, new in patch.items()}
    if isinstance(patch, list) and isinstance(old, list):
        return [_merged(*pair) for pair in zip_longest(old[: len(patch)], patch)]
    return patch


def write_form(form: str, values: Patch, kinds: Kinds, old: Any = None, depth: int = 0) -> str:
    """The words of a form. A record among its values says only how it differs from `old`."""
    words = []
    for word in form.split():
        field = word.strip("{}")
        if field != word:
            words.append(_words(values[field], kinds[field], old, depth))
        else:
            words.append(word.removesuffix("s") if words[-1:] == ["1"] else word)
    return " ".join(words)


def write_fields(new: Patch, old: Patch, kinds: Kinds, depth: int = 0) -> Iterator[str]:
    """The words for each field that is not as in `old`."""
    for field, value in new.items():
        if field in old and value == old[field]:
            continue
        if isinstance(value, bool):
            yield "not " * (not value) + field.replace("_", " ")
        else:
            form = _forms(field, kinds[field])[value is None]
            yield write_form(form, new, kinds, old.get(field), depth)


def _words(value: Any, annotation: Any, old: Any, depth: int) -> str:
    kind = bare(annotation)
    if kind is str:
        text = written(value, capital=value[:1].isupper())
        return quoted(value) if text.lower().startswith("none") else text
    if value in (None, "", ()):
        return "none"
    if get_origin(kind) is tuple:
        pairs = zip_longest(value, (old or ())[: len(value)])
        return " + ".join(_words(each, get_args(kind)[0], was, depth) for each, was in pairs)
    if kind is Blow:
        return write_blow(value, in_full=False)
    if kind is Timer and value.due >= NOON:
        return " of ".join(map(write_span, dict.fromkeys((value.due - NOON, value.span))))
    if not isinstance(value, tuple):
        return str(value)
    usual = old._asdict() if old else kind._field_defaults
    inside = ", ".join(write_fields(value._asdict(), usual, kind.__annotations__, depth + 1))  # type: ignore[attr-defined]
    return f"[{inside}]" if depth else f"({inside})"
