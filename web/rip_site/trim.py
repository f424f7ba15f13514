"""Chooses the library modules to ship, by following the app's imports."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tomllib import loads

from rip_site import BuildError
from rip_site.compiler import INSIDE, Compiler, Module, Source

_LISTS = loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
ALWAYS: list[str] = _LISTS["always"]
STUB: list[str] = _LISTS["stub"]
ON_MENTION: dict[str, list[str]] = _LISTS["on_mention"]
EXCLUDED: frozenset[str] = frozenset(name for names in _LISTS["exclude"].values() for name in names)


def needed(app: Sequence[Module], library: Iterable[Source], compiler: Compiler) -> list[Module]:
    """What `app` can reach in `library`, leaving out the excluded modules."""
    text = "".join(module.source.text for module in app)
    mentioned = {name for word, names in ON_MENTION.items() if word in text for name in names}
    stub = set(STUB) - mentioned
    shell = (INSIDE / "stub.py").read_text("utf-8")
    sources = {source.name: source for source in library}
    sources |= {name: replace(sources[name], text=shell) for name in stub & sources.keys()}

    wanted = [*ALWAYS, *mentioned]
    for module in app:
        for name in module.imports:
            if name in sources and (name in stub or _excluded(name)):
                raise BuildError(
                    f"{module.source.path} imports {name}, which the site leaves out. "
                    "Take it off the list in rip_site/trim.toml."
                )
        wanted += module.imports

    found: dict[str, Module] = {}
    while wanted:
        for name in _lineage(wanted.pop()):
            if name in sources and name not in found and not _excluded(name):
                found[name] = compiler.compile(sources[name])
                wanted += found[name].imports
    return [module for _, module in sorted(found.items()) if not module.frozen]


def _excluded(name: str) -> bool:
    return not EXCLUDED.isdisjoint(_lineage(name))


def _lineage(name: str) -> Iterator[str]:
    """`a.b.c`, then `a.b`, then `a`: importing a module imports its packages."""
    while name:
        yield name
        name = name.rpartition(".")[0]
