"""What the GM keeps apart from encounters: settings, house rules and the library."""

from collections.abc import Callable
from typing import Any, TypeVar

from rip_core.fight import ready_foes
from rip_core.rules import Refusal, Rules, default_rules
from rip_core.saves import forms
from rip_core.saves.reading import Data
from rip_core.saves.text import dump, parse
from rip_web.keeping import keys
from rip_web.keeping.library import Library, read_library, write_library
from rip_web.keeping.record import seal, unseal
from rip_web.keeping.store import Store

T = TypeVar("T")
_NAMES = {keys.LIBRARY: "library", keys.HOUSE_RULES: "house rules"}


class Belongings:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[str, tuple[str, Any]] = {}  # each key's last text, and what it held

    def setting(self, name: str, default: Any) -> Any:
        """A small JSON value. One of another type than its default counts as not set."""
        value = self._value(keys.SETTING + name)
        return default if value is None or type(default) not in _kinds(value) else value

    def set_setting(self, name: str, value: Any) -> None:
        if self._store.get(keys.SETTING + name) != dump(value):
            self._store.keep(keys.SETTING + name, dump(value))

    def house_rules(self) -> Rules:
        """The rules for new encounters."""
        return self._own_rules() or default_rules()

    def keep_house_rules(self, rules: Rules | None) -> None:
        data = rules and forms.write_rules(rules)
        self._keep(keys.HOUSE_RULES, data, forms.read_rules)

    def library(self) -> Library:
        return self._own_library() or Library(ready_foes())

    def keep_library(self, library: Library) -> None:
        self._keep(keys.LIBRARY, write_library(library), read_library)

    def _own_rules(self) -> Rules | None:
        return self._load(keys.HOUSE_RULES, forms.read_rules)

    def _own_library(self) -> Library | None:
        return self._load(keys.LIBRARY, read_library)

    def _value(self, key: str) -> Any:
        try:
            return parse(self._store.get(key) or "null")
        except Refusal:
            return None

    def _time(self, key: str) -> float | None:
        value = self._value(key)
        return value if isinstance(value, int | float) else None

    def _stamp(self, key: str) -> None:
        self._store.keep(key, dump(self._store.clock()))

    def _note_first_use(self) -> None:
        if self._time(keys.FIRST_KEPT) is None:
            self._stamp(keys.FIRST_KEPT)

    def _load(self, key: str, reader: Callable[[Any], T]) -> T | None:
        text = self._store.get(key)
        if text is None:
            return None
        if key not in self._read or self._read[key][0] != text:
            try:
                self._read[key] = text, reader(parse(unseal(text)))
            except Refusal as refusal:
                self._read[key] = text, None
                kept = "What was stored is kept, and goes into every backup."
                self._store.notify(f"Your {_NAMES[key]} could not be read. {refusal} {kept}")
        value: T | None = self._read[key][1]
        return value

    def _keep(self, key: str, data: Data | None, reader: Callable[[Any], object]) -> None:
        value = data and reader(data)  # refuses now what could not be read back
        if self._load(key, reader) is None and (old := self._store.get(key)):
            self._store.set_aside(old)
        text = seal(dump(data)) if data else None
        self._store.keep(key, text)
        self._read[key] = text or "", value
        self._stamp(keys.LIBRARY_CHANGED)
        self._note_first_use()

    def _unreadable(self) -> dict[str, str]:
        aside = [key for key in self._store.names() if key.startswith(keys.SET_ASIDE)]
        aside += [keys.LIBRARY] * (self._own_library() is None)
        aside += [keys.HOUSE_RULES] * (self._own_rules() is None)
        return {key: text for key in aside if (text := self._store.get(key))}


def _kinds(value: object) -> tuple[type, ...]:
    """The types of default that a stored value can stand in for."""
    alike: dict[type, type] = {int: float, float: int, list: tuple}
    return type(value), alike.get(type(value), type(value)), type(None)
