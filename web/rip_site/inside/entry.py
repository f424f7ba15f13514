"""The first module that the page imports. It ships as `rip_entry`."""

import gc
import pkgutil
import random
from importlib import import_module
from pathlib import Path
from typing import Any

from jinja2 import ModuleLoader

from rip_web.app import templating

# All the source that Pyodide and the page run at a start.
START_UP_CODE = (
    "{}",
    "import importlib; importlib",
    "import __main__; __main__.__dict__",
    "import builtins; builtins.__dict__",
    "import rip_entry; rip_entry.start()",
)


class CompiledTemplates(ModuleLoader):
    def list_templates(self) -> list[str]:
        return list(import_module("rip_templates").NAMES)


templating.loader = CompiledTemplates(Path(__file__).parent / "rip_templates")


def prepare_snapshot() -> None:
    """Do all that can be done without a page, so that later visits need not."""
    from rip_web.app.startup import warm_up

    for package in ("rip_core", "rip_web"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    environment = templating.environment()
    for name in environment.list_templates():
        environment.get_template(name)
    warm_up()
    _compile_ahead()
    gc.collect()
    gc.freeze()


def _compile_ahead() -> None:
    """Compile `START_UP_CODE` now, so that a start from the snapshot never runs Python's compiler.

    A browser compiles each wasm function on first use, and Python's compiler has hundreds.
    """
    base, code = import_module("_pyodide._base"), import_module("pyodide.code")
    ready = {source: base.CodeRunner(source).compile() for source in START_UP_CODE}
    evaluate = base.eval_code

    def eval_code(source: str, *args: Any, **more: Any) -> Any:
        if source in ready:
            return ready[source].run(*args, **more)
        return evaluate(source, *args, **more)

    for module in (base, code):
        vars(module)["eval_code"] = eval_code


def start() -> None:
    random.seed()  # A snapshot would otherwise give every visit the same numbers.
    gc.disable()  # Importing makes many objects and little garbage.
    import_module("rip_web.browser").start()
    gc.freeze()
    gc.enable()
