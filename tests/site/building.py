"""Builds of the site, for the tests here and the browser tests."""

import lzma
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_build(out, checkout=ROOT, **env):
    command = [sys.executable, checkout / "build.py", "--out", out]
    return subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, check=False
    )


def build(out, checkout=ROOT):
    done = run_build(out, checkout)
    assert done.returncode == 0, done.stderr
    return out


def unpack_archives(site, to):
    """The paths of a built site's archives, as plain zip files."""
    unpacked = {}
    patterns = {
        "library": "runtime/library-*",
        "app": "app/*/app.bin",
        "markdown": "runtime/markdown-*",
    }
    for name, pattern in patterns.items():
        unpacked[name] = to / f"{name}.zip"
        unpacked[name].write_bytes(lzma.decompress(next(site.glob(pattern)).read_bytes()))
    return unpacked


def copy_checkout(to):
    """A copy of the project's source that a test may edit."""
    for name in ("rip_core", "web"):
        shutil.copytree(ROOT / name, to / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("build.py", "pyproject.toml", ".gitignore", "README.md", "LICENSE"):
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, to)
    return to


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")
