"""Runs inside Pyodide, on the site's trimmed library. See test_runtime.py."""

import builtins
import importlib
import sys
import zipimport
from importlib.machinery import PathFinder
from itertools import groupby

ARCHIVES = ("/lib/library.zip", "/lib/app.zip", "/lib/markdown.zip")
WHOLE_LIBRARY = "/lib/whole.zip"
TEMPLATES = "rip_templates."  # `prepare_snapshot` loads these, through Jinja
ORACLES = ("hypothesis", "icepool", "d20")


def shipped():
    for archive in ARCHIVES:
        for path in zipimport.zipimporter(archive)._get_files():
            if path.endswith(".pyc"):
                yield path.removesuffix(".pyc").removesuffix("/__init__").replace("/", ".")


def import_everything():
    names = [name for name in shipped() if not name.startswith(TEMPLATES)]
    for name in names:
        importlib.import_module(name)
    sys.modules["rip_entry"].prepare_snapshot()
    if "segno" in names:
        assert len(sys.modules["segno"].make("https://table.test/#Väinö李").matrix) == 25
    print(f"Imported {len(names)} modules")
    return 0


class Lender:
    """Finds for pytest, in the whole standard library, what the site leaves out."""

    def __init__(self, stub):
        self.stub = stub

    def find_spec(self, name, path, target=None):
        if name in self.stub or not PathFinder.find_spec(name, path):
            folder = "/".join([WHOLE_LIBRARY, *name.split(".")[:-1]])
            return PathFinder.find_spec(name, [folder])
        return None


def called_by_the_core(frame):
    while frame:
        file = frame.f_code.co_filename
        if file.startswith("rip_core/"):
            return True
        if file.startswith(("/project/", "/tools/")):
            return False
        frame = frame.f_back
    return False


def forbid_the_core_to_borrow():
    real_import = builtins.__import__

    def guarded(name, globals=None, locals=None, fromlist=(), level=0):  # noqa: A002
        module = real_import(name, globals, locals, fromlist, level)
        meant = module if level else sys.modules.get(name)
        file = getattr(meant, "__file__", None) or ""
        if file.startswith((WHOLE_LIBRARY, "/tools/")) and called_by_the_core(sys._getframe(1)):
            raise ModuleNotFoundError(f"The site does not ship {name}")
        return module

    builtins.__import__ = guarded


class SkipOracles:
    """Leaves out each test file that imports a package that is not in the runtime."""

    def find_spec(self, name, path, target=None):
        if name in ORACLES:
            sys.modules["pytest"].skip(f"needs {name}", allow_module_level=True)


class FirstCases:
    """Keeps the first case of each test. The rest would reach the same imports."""

    def pytest_collection_modifyitems(self, items):
        by_test = groupby(items, key=lambda item: item.nodeid.partition("[")[0])
        items[:] = [next(cases) for _, cases in by_test]


def run_tests(stub, *arguments):
    for name in stub:
        sys.modules.pop(name, None)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Lender(set(stub)))
    sys.meta_path.insert(0, SkipOracles())
    sys.path += ["/project", "/tools"]
    import pytest

    import rip_core

    assert rip_core.__file__.startswith("/lib/app.zip/")
    # In the site, this imports the stub ipaddress. Here it would borrow the whole one.
    importlib.import_module("urllib.parse")
    forbid_the_core_to_borrow()
    options = ["-q", "--tb=short", "--capture=sys", "--import-mode=importlib", "--assert=plain"]
    options += ["-p", "no:cacheprovider", "-p", "no:faulthandler", "--disable-plugin-autoload"]
    return int(
        pytest.main([*options, "--rootdir=/project", "-c/dev/null", *arguments], [FirstCases()])
    )
