"""The per-user cache that all builds share, safely even when they run at once."""

import hashlib
import os
import uuid
from pathlib import Path

import platformdirs


def folder(name: str) -> Path:
    root = os.environ.get("RIP_TABLE_CACHE") or platformdirs.user_cache_dir("rip-table")
    path = Path(root, name).resolve()
    path.mkdir(parents=True, exist_ok=True)
    return path


def digest(*parts: bytes | str) -> str:
    """A short name that changes whenever any part does."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()[:16]


def write(path: Path, content: bytes) -> None:
    """Write a file so that no reader ever sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    temporary.write_bytes(content)
    temporary.replace(path)
