"""Finds the source of every module that could go into the site."""

import zipfile
from collections.abc import Iterator
from importlib.resources import files
from itertools import chain
from pathlib import Path

from jinja2 import ModuleLoader, TemplateSyntaxError

from rip_site import BuildError, npm
from rip_site.compiler import INSIDE, Source
from rip_web.app.templating import environment

APP = ("rip_core", "rip_web")
DEPENDENCIES = ("attr", "attrs", "cattr", "cattrs", "jinja2", "markupsafe", "segno")


def folder(package: str) -> Path:
    return Path(str(files(package)))


def app() -> Iterator[Source]:
    for package in APP:
        for path, text in _files(package, "*.py"):
            yield Source(path, text)
    yield Source("rip_entry.py", (INSIDE / "entry.py").read_text("utf-8"))
    yield from _templates()


def app_data() -> dict[str, bytes]:
    found = (_files(package, pattern) for package in APP for pattern in ("*.toml", "*.json"))
    return {path: text.encode() for path, text in chain.from_iterable(found)}


def scripts(*folders: str) -> dict[str, bytes]:
    """The scripts within folders such as "rip_web/page", by paths that start the same way."""
    places = (path.split("/", maxsplit=1) for path in folders)
    return {
        path: text.encode()
        for package, within in places
        for path, text in _files(package, f"{within}/**/*.js")
    }


def library() -> Iterator[Source]:
    """The standard library, Pyodide's own packages, and our dependencies."""
    for path, text in (*_standard_library(), *_dependencies()):
        yield Source(path, text)


def markdown() -> Iterator[Source]:
    """The Markdown library, which is fetched only when it is first needed."""
    for package in ("markdown_it", "mdurl"):
        yield from (Source(path, text) for path, text in _files(package, "*.py"))


def _files(package: str, pattern: str) -> Iterator[tuple[str, str]]:
    root = folder(package)
    for path in sorted(root.rglob(pattern)):
        yield path.relative_to(root.parent).as_posix(), path.read_text("utf-8")


def _templates() -> Iterator[Source]:
    jinja = environment()
    assert jinja.loader
    names = jinja.list_templates(extensions=["html"])
    yield Source("rip_templates/__init__.py", f"NAMES = {names!r}")
    for name in names:
        text, _, _ = jinja.loader.get_source(jinja, name)
        try:
            code = jinja.compile(text, name, name, raw=True, defer_init=True)
        except TemplateSyntaxError as error:
            raise BuildError(f"{name}, line {error.lineno}: {error.message}") from None
        yield Source(f"rip_templates/{ModuleLoader.get_module_filename(name)}", code)


def _standard_library() -> Iterator[tuple[str, str]]:
    with zipfile.ZipFile(npm.PYODIDE.fetch() / "python_stdlib.zip") as archive:
        for path in archive.namelist():
            if path.endswith(".py"):
                yield path, archive.read(path).decode()


def _dependencies() -> Iterator[tuple[str, str]]:
    import typing_extensions

    yield "typing_extensions.py", Path(typing_extensions.__file__).read_text("utf-8")
    for package in DEPENDENCIES:
        yield from _files(package, "*.py")
