"""The licences of the third-party software that the site carries."""

from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from rip_site import npm

NOTICES = Path(__file__).parent / "notices"
DISTRIBUTIONS = ("attrs", "cattrs", "Jinja2", "MarkupSafe", "segno", "typing_extensions")


@dataclass(frozen=True)
class Work:
    title: str
    licence: str


def works() -> list[Work]:
    # Pyodide's package holds no licence files, so those are kept here.
    texts = {
        f"PyScript {npm.PYSCRIPT.version}": npm.PYSCRIPT.fetch() / "LICENSE",
        f"Pyodide {npm.PYODIDE.version}": NOTICES / "pyodide.txt",
        "Python": NOTICES / "python.txt",
        "Parts built into PyScript and Pyodide": NOTICES / "parts.txt",
        f"Idiomorph {npm.IDIOMORPH.version}": npm.IDIOMORPH.fetch() / "LICENSE",
    }
    fetched = [Work(title, path.read_text("utf-8")) for title, path in texts.items()]
    return fetched + [_installed(name) for name in DISTRIBUTIONS]


def _installed(name: str) -> Work:
    package = distribution(name)
    licence = next(file for file in package.files or () if file.name.startswith("LICENSE"))
    return Work(f"{name} {package.version}", licence.read_text("utf-8"))
