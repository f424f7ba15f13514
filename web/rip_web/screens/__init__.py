"""One module for each screen or family of sheets, with the actions of its buttons."""

import pkgutil
from importlib import import_module


def load() -> None:
    """Importing a module registers what it holds."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
