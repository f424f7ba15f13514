"""Writes a site into a folder, and removes only what an earlier build put there."""

from collections.abc import Mapping
from pathlib import Path

from rip_site import BuildError, cache

RECORD = ".rip-table-files"


def check(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file. Name a new or empty folder.")
    if out.exists() and any(out.iterdir()) and not (out / RECORD).exists():
        raise BuildError(
            f"{out} holds files that this build did not make. Name a new or empty folder."
        )


def write(out: Path, files: Mapping[str, bytes]) -> None:
    """Write `files` in order, so that a page can come after all that it refers to."""
    check(out)
    record = out / RECORD
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    # Recorded first, so that the next build tidies up after one that was interrupted.
    cache.write(record, "\n".join(sorted({*earlier, *files})).encode())
    for name, content in files.items():
        cache.write(out / name, content)
    for name in earlier - files.keys():
        _remove(out.resolve(), name)
    cache.write(record, "\n".join(sorted(files)).encode())


def _remove(out: Path, name: str) -> None:
    path = (out / name).resolve()
    if out in path.parents and path.is_file():
        path.unlink()
        while (path := path.parent) != out and not any(path.iterdir()):
            path.rmdir()
