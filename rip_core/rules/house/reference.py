"""The rules reference: each rule's text, where it comes from, and its settings."""

from functools import cache
from string import Formatter
from typing import Any, NamedTuple

from rip_core.rules.records import data_file
from rip_core.rules.rulebook import Rules
from rip_core.rules.terms import Mark
from rip_core.rules.wording import plural


class Rule(NamedTuple):
    id: str
    section: str
    title: str
    mark: Mark
    text: str  # names settings in braces, so that it reads true under any house rules

    def wording(self, rules: Rules) -> str:
        return _Wording().vformat(self.text, (), rules._asdict())


class Setting(NamedTuple):
    """A field of `Rules`, as the GM sees it."""

    name: str
    rule: str
    label: str
    argued: bool = False  # among those that tables most often change
    has_default: bool = True  # otherwise it is chosen with the game, and is never reset


class _Wording(Formatter):
    """Reads `{days:day}` as "3 days", and `{flag:can/cannot}` as one of its two phrases."""

    def format_field(self, value: Any, format_spec: str) -> str:
        first, _, second = format_spec.partition("/")
        if isinstance(value, bool):
            return first if value else second
        return plural(value, first, second) if first else str(value)


@cache
def reference() -> dict[str, Rule]:
    return {
        rule: Rule(rule, section, *entry)
        for section, rules in data_file("reference").items()
        for rule, entry in rules.items()
    }


@cache
def settings() -> dict[str, Setting]:
    return {name: Setting(name, **entry) for name, entry in data_file("settings").items()}


@cache
def settings_of(rule: str) -> tuple[Setting, ...]:
    return tuple(setting for setting in settings().values() if setting.rule == rule)


def is_changed(rules: Rules, setting: str) -> bool:
    differs = getattr(rules, setting) != getattr(rules.usual, setting)
    return differs and settings()[setting].has_default


def mark_of(rule: str, rules: Rules) -> Mark:
    """Where a rule comes from: "book", "source" or, once the GM has changed it, "house"."""
    changed = any(is_changed(rules, setting.name) for setting in settings_of(rule))
    return "house" if changed else reference()[rule].mark
