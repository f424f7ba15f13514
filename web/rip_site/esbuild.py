"""Bundles and minifies scripts and styles with esbuild."""

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from rip_site import BuildError, cache, npm

BROWSERS = "chrome112,firefox114,safari16.4"


def bundled(
    sources: Mapping[str, bytes],
    entries: Sequence[str],
    *options: str,
    packages: Sequence[npm.Package] = (),
) -> dict[str, bytes]:
    """Each entry, by its file name, with what it uses of the other sources and of the packages.

    Sources and entries are named by paths, by which they also import each other.
    """
    names = [Path(entry).name for entry in entries]
    options = (*entries, *options, "--bundle", "--minify", f"--target={BROWSERS}", "--outdir=out")
    tools = repr((npm.ESBUILD, *packages))
    kept = cache.folder("bundles") / cache.digest(tools, *options, *sources, *sources.values())
    if not all((kept / name).exists() for name in names):
        with tempfile.TemporaryDirectory() as scratch:
            for path, content in sources.items():
                Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, path).write_bytes(content)
            _run(scratch, *options, *(f"--alias:{p.name}={p.fetch()}" for p in packages))
            for name in names:
                cache.write(kept / name, Path(scratch, "out", name).read_bytes())
    return {name: (kept / name).read_bytes() for name in names}


def _run(folder: str, *options: str) -> None:
    # A bundle is done long before optimising esbuild's wasm would pay.
    command = [
        npm.tool("node"),
        "--liftoff-only",
        str(npm.ESBUILD.fetch() / "bin/esbuild"),
        *options,
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(f"esbuild could not bundle the scripts.\n{done.stderr}")
