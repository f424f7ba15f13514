"""The pinned scripts, fonts and icons, fetched once with npm and checked against their hashes."""

import base64
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rip_site import BuildError, cache


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    sha512: str

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def home(self) -> Path:
        return cache.folder("npm") / cache.digest(str(self), self.sha512)

    def fetch(self) -> Path:
        """The folder that holds the package, which is downloaded if need be."""
        if not self.home.exists():
            with tempfile.TemporaryDirectory(dir=self.home.parent) as scratch:
                with tarfile.open(self._download(Path(scratch))) as archive:
                    # An attribute, because early releases of Python 3.11 have no `filter` argument.
                    archive.extraction_filter = getattr(tarfile, "data_filter", None)
                    archive.extractall(scratch)
                try:
                    Path(scratch, "package").rename(self.home)
                except OSError:
                    if not self.home.exists():  # Otherwise another build got there first.
                        raise
        return self.home

    def _download(self, folder: Path) -> Path:
        command = [tool("npm"), "pack", str(self), "--loglevel=error"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise BuildError(f"npm could not fetch {self}. Is the network up?\n{done.stderr}")
        (tarball,) = folder.glob("*.tgz")
        if base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode() != self.sha512:
            raise BuildError(f"The {self} that npm fetched does not match its pinned hash.")
        return tarball


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
PYSCRIPT = Package(
    "@pyscript/core",
    "0.7.31",
    "GqM1aonc1N4RTkNZ1zJ8jJk8+i2cqeztZslPsAiQtn+wHHkUX9Z1FgIg4HjCvhBylB68UKmbTVTzOobpgPIMVQ==",
)
IDIOMORPH = Package(
    "idiomorph",
    "0.8.0",
    "R47JBL+6jHDQvcnbppIUtXXcxi5h6+wuCEEZXnRhUltsgzPFKzThL5PuHppP9ypJuy+7WawcY1TsSBD/iQbMhw==",
)
XZ = Package(
    "xz-decompress",
    "0.2.3",
    "O8v6HG8T0PrKBcpyWA13GkSYWFvncwzuzcLx5A7++l3HsE3atmoetXjIxrZ/JV/nbvSZ7WS4+3XvREZuVn+rEA==",
)
GRENZE = Package(
    "@fontsource/grenze",
    "5.3.0",
    "fq8Xyrvs/wQrtIhTjJbWHbz0Ed9TzWKYEmN7E4Qd0ie3OhMreRCMHYS0P1tP+lQ7Dbql3eL84IojdCcy+Wm+oA==",
)
INSTRUMENT_SANS = Package(
    "@fontsource/instrument-sans",
    "5.3.0",
    "QwXc4hb/px3XvSPS2CPAOgey8nyrQFxgxrmXQQ+pN+P51hKdAcchxpg8rSbjANFfPu6VKXhDqkVDucXMZ9CM5g==",
)
LUCIDE = Package(
    "lucide-static",
    "1.94.0",
    "g/BZwgqPboPZwtf7CUJgHCK//zBBzVB4xbFRSBEgY6vad5fFY+YkgIWvRtsxQHnW8QM1WlAkrL/wD48xk8QmuQ==",
)
GAME_ICONS = Package(
    "@iconify-json/game-icons",
    "1.2.4",
    "/HDDZxowXgDJcOEwPspUCq5RuDdl25OyZKdtxqqiPJQNTrWIym7r4StLzIVs77DyNzOWWhH5wDqwYR3WHeDfkg==",
)
MQTT = Package(
    "mqtt",
    "5.17.0",
    "ZW1PXUkJ6EwnLHy68r6r9eHpmaSB1HEE1vA+w3PgKrto2xV/iB1eNAoaTxpgopovYlAnokkvO3b9S5NgCLGb+Q==",
)
DOMPURIFY = Package(
    "dompurify",
    "3.5.3",
    "9BxfUHwd3IaEyVPtuPJtby9zT4rMmVY3KRJ3AloWZvEa2l1poVqHB+fknyv8ySOWDfNFXays4eEzqNP2/uesxQ==",
)
NOBLE_CIPHERS = Package(
    "@noble/ciphers",
    "2.5.0",
    "8GB6VZwFrAex77/Mu3UBHhoTKxod8lc0yXxoGyhhyp9uXDLBVE4LoIQCJyOcQInmU7s7GcT0jqa3Vm7aTu7Xww==",
)
NOBLE_CURVES = Package(
    "@noble/curves",
    "2.5.2",
    "3bU/EFdhd0MOqZOtnbY3LleUMT4ZFoGJxSWo8vZkmDnsxcQ3iUPHJ0F9PV6nQHo3RAaAG9VGy/OJYQUCk93meQ==",
)
NOBLE_HASHES = Package(
    "@noble/hashes",
    "2.5.1",
    "mhnBGOEFngMqupzVZ3fN0kiDrb5SMM9mXnG3FE4FlUSR+wRlaUr1P5GGvTc7aaiZfW5ZtDwPMILuy7IyNpIE4g==",
)
ESBUILD = Package(
    "esbuild-wasm",
    "0.28.2",
    "GccVwhv3mmOUVQHCQm2Ox/rby8n/EqUwvZxE6Pjfikrq/lWw9g9WX/u9EykWnpot3Ko6j426DgQdea2xWKIAQA==",
)
PACKAGES = (
    *(PYODIDE, PYSCRIPT, IDIOMORPH, XZ, GRENZE, INSTRUMENT_SANS, LUCIDE, GAME_ICONS),
    *(MQTT, DOMPURIFY, NOBLE_CIPHERS, NOBLE_CURVES, NOBLE_HASHES, ESBUILD),
)


def tool(name: str) -> str:
    """The path of `node` or `npm`."""
    path = shutil.which(name)
    if path is None:
        raise BuildError(
            f"`{name}` is not on PATH. Install Node.js 20 or later, with npm, and build again."
        )
    return path
