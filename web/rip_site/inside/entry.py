"""The first module that the page imports. It ships as `rip_entry`."""

import gc
import pkgutil
import random
from importlib import import_module
from pathlib import Path

from jinja2 import ModuleLoader

from rip_web import templating

# PyScript's own package needs a page, but what it imports does not.
PYSCRIPT_NEEDS = ("base64", "html", "json")


class CompiledTemplates(ModuleLoader):
    def list_templates(self) -> list[str]:
        return list(import_module("rip_templates").NAMES)


templating.loader = CompiledTemplates(Path(__file__).parent / "rip_templates")


def prepare_snapshot() -> None:
    """Do all that can be done without a page, so that later visits need not."""
    from rip_web.startup import warm_up

    for name in PYSCRIPT_NEEDS:
        import_module(name)
    for package in ("rip_core", "rip_web"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if module.name != "rip_web.browser":
                import_module(module.name)
    environment = templating.environment()
    for name in environment.list_templates():
        environment.get_template(name)
    warm_up()
    gc.collect()
    gc.freeze()


def start() -> None:
    random.seed()  # A snapshot would otherwise give every visit the same numbers.
    gc.disable()  # Importing makes many objects and little garbage.
    import_module("rip_web.browser").start()
    gc.freeze()
    gc.enable()
