"""Packs the compiled Python into archives: the app, and libraries that seldom change."""

import io
import lzma
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass

from rip_site import cache, sources, trim
from rip_site.compiler import Compiler, Module


@dataclass(frozen=True)
class Archive:
    version: str
    content: bytes


def archives() -> tuple[Archive, Archive, Archive]:
    """The library, the app, and what reading Markdown needs beyond those."""
    with Compiler() as compiler:
        app = [compiler.compile(source) for source in sources.app()]
        available = list(sources.library())
        library = trim.needed(app, available, compiler)
        with_markdown = trim.needed(app, (*available, *sources.markdown()), compiler)
    shipped = {module.source.path for module in library}
    markdown = [module for module in with_markdown if module.source.path not in shipped]
    return (
        _kept(library, {}, compiler),
        _kept(app, sources.app_data(), compiler),
        _kept(markdown, {}, compiler),
    )


def _kept(modules: list[Module], data: dict[str, bytes], compiler: Compiler) -> Archive:
    """An archive of modules and data files, from the cache if it is there."""
    # Named after its sources, so that the name is the same on whichever machine it is built.
    texts = (repr(module.source) for module in modules)
    version = cache.digest("unaligned xz", compiler.version, *texts, *data, *data.values())
    kept = cache.folder("archives") / version
    if not kept.exists():
        cache.write(kept, _pack(modules, data))
    return Archive(version, kept.read_bytes())


def _pack(modules: Iterable[Module], data: dict[str, bytes]) -> bytes:
    """A zip of stored files, compressed whole.

    That is smaller than compressing file by file, and xz is a quarter smaller again than gzip.
    """
    entries = {f"{module.source.path}c": module.bytecode for module in modules} | data
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in entries.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    # The default expects data in fours of bytes, which bytecode is not.
    unaligned = {"id": lzma.FILTER_LZMA2, "lc": 4, "pb": 0}
    return lzma.compress(buffer.getvalue(), check=lzma.CHECK_CRC32, filters=[unaligned])
