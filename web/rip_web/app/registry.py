"""Screens, dialogs and actions, and `do`, which makes a control lead to one of them.

Each is a function of the session and of typed arguments, and goes by the function's name.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from inspect import Parameter, signature
from typing import (
    Any,
    Concatenate,
    Generic,
    NamedTuple,
    ParamSpec,
    TypeVar,
    get_type_hints,
    overload,
)
from urllib.parse import urlencode

from rip_core.fight import Command
from rip_core.rules import Refusal
from rip_core.rules.records import write
from rip_web.app.routes import Do
from rip_web.app.session import Session
from rip_web.forms.form import parsed

Context = dict[str, Any]
P = ParamSpec("P")
R = TypeVar("R")


class View(NamedTuple):
    """What a screen or dialog returns: its title, its template and the template's context."""

    title: str
    template: str
    context: Context
    subtitle: str = ""
    bare: bool = False  # for the players' eyes, so nothing of the GM's is drawn round it
    back: Do | None = None  # for a screen that lies within a tab
    tools: str = ""  # controls for the bar, already drawn


Draw = TypeVar("Draw", bound=Callable[..., View])
Act = TypeVar("Act", bound=Callable[..., None])

SCREENS: dict[str, Callable[..., View]] = {}
DIALOGS: dict[str, Callable[..., View]] = {}
ACTIONS: dict[str, Callable[..., None]] = {}
TABS: dict[str, str] = {}  # the tab of each screen; empty if it needs no open game
_ACTION_FOR: dict[object, tuple[str, dict[str, str]]] = {}  # with its fixed arguments


class _ByName(Generic[R]):
    """Looks up what is registered as an attribute, so that one screen need not import another."""

    def __init__(self, table: Mapping[str, Callable[..., R]]) -> None:
        self._table = table

    def __getattr__(self, name: str) -> Callable[..., R]:
        if (found := self._table.get(name.replace("_", "-"))) is None:
            raise AttributeError(f"Nothing is registered as {name}.")
        return found


# For templates, and for links between screens' folders: `do(dialogs.set_time)`.
screens, dialogs, actions = _ByName(SCREENS), _ByName(DIALOGS), _ByName(ACTIONS)


def _register(table: dict[str, Any], function: Callable[..., object], suffix: str) -> str:
    name = function.__name__.removesuffix(suffix).replace("_", "-")
    if name in table:
        raise ValueError(f"{name!r} is already registered by {table[name].__module__}")
    table[name] = function
    return name


def screen(tab: str = "") -> Callable[[Draw], Draw]:
    """Register a function called `NAME_screen` as the screen NAME. It may take a `topic`."""

    def register(draw: Draw) -> Draw:
        name = _register(SCREENS, draw, "_screen")
        TABS[name], _ACTION_FOR[draw] = tab, ("go", {"to": name})
        return draw

    return register


def dialog(draw: Draw) -> Draw:
    """Register a function called `NAME_dialog` as the dialog NAME."""
    _ACTION_FOR[draw] = "show", {"dialog": _register(DIALOGS, draw, "_dialog")}
    return draw


def action(act: Act) -> Act:
    """Register a function as an action, which changes the session and returns nothing."""
    _ACTION_FOR[act] = _register(ACTIONS, act, ""), {}
    return act


class _Signature(NamedTuple):
    kinds: dict[str, Any]
    required: frozenset[str]
    takes_more: bool


@cache
def _signature(function: Any) -> _Signature:
    hints = get_type_hints(function, include_extras=True)
    _, *parameters = signature(function).parameters.values()
    named = [p for p in parameters if p.kind is not Parameter.VAR_KEYWORD]
    required = frozenset(p.name for p in named if p.default is Parameter.empty)
    return _Signature({p.name: hints[p.name] for p in named}, required, named != parameters)


def read_signatures() -> None:
    """Cache every registered function's signature now, and not at its first use."""
    for function in _ACTION_FOR:
        _signature(function)


@overload
def do(target: Command, /, *, stay: bool = False) -> Do: ...
@overload
def do(
    target: Callable[Concatenate[Session, P], object], /, *args: P.args, **more: P.kwargs
) -> Do: ...
def do(target: Any, /, *args: Any, **more: Any) -> Do:
    """What a control carries to run a command or an action, or to open a dialog or a screen."""
    return _do(target, *args, **more)


@lru_cache(maxsize=4_096, typed=True)
def _do(target: Any, /, *args: Any, **more: Any) -> Do:
    if not callable(target):
        return _encoded("run", {"is": type(target).__name__, **write(target), **more})
    kinds, required, takes_more = _signature(target)
    given = dict(zip(list(kinds)[: len(args)], args, strict=True)) | more
    # A menu's pick arrives as `value`.
    wrong = (required - {"value"} - given.keys()) or (
        not takes_more and given.keys() - kinds.keys()
    )
    if wrong:
        raise TypeError(f"{target.__name__} is given the wrong arguments: {sorted(wrong)}")
    name, fixed = _ACTION_FOR[target]
    return _encoded(name, fixed | given)


def _encoded(name: str, arguments: Mapping[str, object]) -> Do:
    given = {k: int(v) if isinstance(v, bool) else v for k, v in arguments.items() if v is not None}
    return Do(f"{name}?{urlencode(given)}" if given else name)


def call(function: Callable[..., R], session: Session, texts: Mapping[str, str]) -> R:
    """Call a screen, dialog or action with arguments that have come back as text."""
    kinds, required, takes_more = _signature(function)
    arguments: dict[str, object] = {k: v for k, v in texts.items() if takes_more and k not in kinds}
    try:
        for name, kind in kinds.items():
            if texts.get(name) or name in required:
                arguments[name] = texts[name] if kind is str else parsed(texts[name], kind)
    except (KeyError, Refusal):
        raise Refusal("That address is not one of RIP Table's.") from None
    return function(session, **arguments)
