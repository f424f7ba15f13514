"""Reads and writes a condition that someone or something is under: `held (2 rounds, secret)`."""

import re
from typing import get_args

from rip_core.fight.conditions.effects import Condition, kind_of
from rip_core.rules import Refusal, default_rules
from rip_core.rules.records import checked
from rip_core.rules.terms import Side
from rip_core.rules.wording import plural
from rip_core.saves.markdown import times
from rip_core.text.parts import QUOTED, is_quoted
from rip_core.text.vocabulary import Vocabulary
from rip_core.text.words import key, quoted, spelt

_CONDITION = re.compile(
    rf"(?i)({QUOTED}|[^\W\d_][^\d()\"]{{0,30}}?) *+(?:\(([^()]*+)\)|\bfor (\d[^()]*+))?"
)
_SWITCHES = [field for field, kind in Condition.__annotations__.items() if kind is bool]


def _listed_name(typed: str, vocabulary: Vocabulary) -> str | None:
    listed = vocabulary.conditions
    return listed.get(key(typed)) or listed.get(key(f"in {typed}"))


def is_listed_condition(text: str, vocabulary: Vocabulary) -> bool:
    found = _CONDITION.fullmatch(text)
    return bool(found and _listed_name(found[1], vocabulary))


def read_condition(text: str, vocabulary: Vocabulary) -> tuple[Condition | None, str]:
    """The condition if it is understood, and its name as typed if that is unlisted and unquoted."""
    if not (found := _CONDITION.fullmatch(text)):
        return None, ""
    typed, details = found[1], found[2] or found[3] or ""
    name = _listed_name(typed, vocabulary)
    kind = kind_of(name or spelt(typed, capital=True), vocabulary.rules)
    condition = _with_details(Condition(kind.name, kind.rounds or None), details)
    return condition, "" if name or is_quoted(typed) else typed


def _with_details(condition: Condition, details: str) -> Condition | None:
    """A condition with what its brackets say: a side, `secret`, and how long it lasts."""
    for part in filter(None, (" ".join(each.split()) for each in details.lower().split(","))):
        if part in get_args(Side):
            condition = condition._replace(side=part)  # type: ignore[arg-type]
        elif (switch := part.replace(" ", "_")) in _SWITCHES:
            condition = condition._replace(**{switch: True})  # type: ignore[arg-type]
        elif found := re.fullmatch(r"(\d{1,3}) rounds?|no limit", part):
            condition = condition._replace(rounds=int(found[1]) if found[1] else None)
        elif seconds := times.read_span(part):
            condition = condition._replace(rounds=None, seconds=seconds)
        else:
            return None
    try:
        return checked(condition)
    except Refusal:
        return None


def write_condition(condition: Condition, vocabulary: Vocabulary) -> str:
    """It says how long it lasts, unless these house rules and the default ones both imply that."""
    name, rounds = condition.name, condition.rounds
    details = [condition.side, *(s.replace("_", " ") for s in _SWITCHES if getattr(condition, s))]
    usual = {kind_of(name, rules).rounds or None for rules in (vocabulary.rules, default_rules())}
    if condition.seconds:
        details.append(times.write_span(condition.seconds))
    elif usual != {rounds}:
        details.append("no limit" if rounds is None else plural(rounds, "round"))
    plain, unlisted = read_condition(name.lower(), vocabulary)
    is_plain = plain and plain.name == name and not unlisted and name.replace(" ", "").isalpha()
    said = ", ".join(filter(None, details))
    return (name.lower() if is_plain else quoted(name)) + (said and f" ({said})")
