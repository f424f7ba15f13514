"""A small static host for a built site, with content types, compression and caching."""

import gzip
import os
import sys
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import brotli  # type: ignore[import-untyped]

from rip_site import cache

# Not left to `mimetypes`, which on Windows believes whatever the registry says.
COMPRESSIBLE = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}
TYPES = COMPRESSIBLE | {".png": "image/png", ".woff2": "font/woff2"}
KEEP_FROM_BYTES = 500_000


class Server(ThreadingHTTPServer):
    """Serves the folder `root`. Port 0 takes any free one."""

    request_queue_size = 64

    def __init__(self, root: Path, host: str = "127.0.0.1", port: int = 0) -> None:
        super().__init__((host, port), Handler)
        self.root = root
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.brotli: dict[bytes, bytes] = {}

    def prepare_brotli(self) -> None:
        """Compress each file with Brotli, smallest first. Until then it is served with gzip."""
        files = [file for file in self.root.rglob("*") if file.suffix in COMPRESSIBLE]
        for body in sorted((file.read_bytes() for file in files), key=len):
            self.brotli[body] = _brotli(body)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab that closed is no error.
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self.wfile.write(self.send_head())

    def do_HEAD(self) -> None:
        self.send_head()

    def log_message(self, *_: Any, **__: Any) -> None:
        """Do not print a line for each request."""

    def send_head(self) -> bytes:
        """Send the headers, and return the body that belongs with them."""
        root = self.server.root.resolve()
        found = self._find(root)
        file = found or root / "404.html"
        body = file.read_bytes() if file.exists() else b""
        lasting = found and found.relative_to(root).parts[0] in {"runtime", "app"}
        self.send_response(HTTPStatus.OK if found else HTTPStatus.NOT_FOUND)
        self.send_header("Content-Type", TYPES.get(file.suffix, "application/octet-stream"))
        self.send_header("Cache-Control", "max-age=31536000, immutable" if lasting else "no-cache")
        self.send_header("Vary", "Accept-Encoding")
        accepted = [name.strip() for name in self.headers.get("Accept-Encoding", "").split(",")]
        if "br" in accepted and body in self.server.brotli:
            body = self.server.brotli[body]
            self.send_header("Content-Encoding", "br")
        elif "gzip" in accepted and file.suffix in COMPRESSIBLE:
            body = _gzip(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def _find(self, root: Path) -> Path | None:
        path = unquote(urlsplit(self.path).path)
        if "\0" in path:
            return None
        file = (root / (path.removeprefix("/") or "index.html")).resolve()
        # Unlike Path.is_file, this allows for a name too long, as when a link has lost its "#".
        return file if root in file.parents and os.path.isfile(file) else None  # noqa: PTH113


@lru_cache(maxsize=64)
def _gzip(body: bytes) -> bytes:
    return gzip.compress(body, compresslevel=6)


def _brotli(body: bytes) -> bytes:
    """Compress at the best quality. The wasm takes most of a minute, so large files are cached."""
    kept = cache.folder("brotli") / cache.digest(body)
    if kept.exists():
        return kept.read_bytes()
    packed: bytes = brotli.compress(body, lgwin=24)
    if len(body) > KEEP_FROM_BYTES:
        cache.write(kept, packed)
    return packed
