"""The rules of RIP and the WikiRPS damage models. docs/api.md shows how to use them."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    """Load a part on first use, so that rolling dice does not wait for the rest."""
    if find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
