"""The licences of the third-party software, fonts and icons that the site carries."""

from importlib.metadata import distribution
from pathlib import Path

from rip_site import BuildError, live_files, npm
from rip_site.assets import sprite

NOTICES = Path(__file__).parent / "notices"
DISTRIBUTIONS = (
    "attrs",
    "cattrs",
    "Jinja2",
    "markdown-it-py",
    "MarkupSafe",
    "segno",
    "typing_extensions",
)
# As game-icons.net's own licence file names them, by their folders there.
ARTISTS = {
    "carl-olsen": "Carl Olsen",
    "cathelineau": "Cathelineau",
    "delapouite": "Delapouite",
    "john-colburn": "John Colburn",
    "lorc": "Lorc",
    "sbed": "Sbed",
    "skoll": "Skoll",
}


def works() -> dict[str, str]:
    """The text of each work's licence, by the work's title."""
    # Pyodide's package holds no licence files, so those are kept here.
    texts = {
        f"PyScript {npm.PYSCRIPT.version}": npm.PYSCRIPT.fetch() / "LICENSE",
        f"Pyodide {npm.PYODIDE.version}": NOTICES / "pyodide.txt",
        "Python": NOTICES / "python.txt",
        "Parts built into PyScript and Pyodide": NOTICES / "parts.txt",
        f"Idiomorph {npm.IDIOMORPH.version}": npm.IDIOMORPH.fetch() / "LICENSE",
        f"MQTT.js {npm.MQTT.version}": npm.MQTT.fetch() / "LICENSE.md",
        "Parts built into MQTT.js": NOTICES / "mqtt.txt",
        f"DOMPurify {npm.DOMPURIFY.version}": npm.DOMPURIFY.fetch() / "LICENSE",
        **{f"{p.name} {p.version}": p.fetch() / "LICENSE" for p in live_files.BUNDLED},
        "Grenze": npm.GRENZE.fetch() / "LICENSE",
        "Instrument Sans": npm.INSTRUMENT_SANS.fetch() / "LICENSE",
        f"Lucide {npm.LUCIDE.version}": npm.LUCIDE.fetch() / "LICENSE",
    }
    found = {title: path.read_text("utf-8") for title, path in texts.items()}
    for name in DISTRIBUTIONS:
        package = distribution(name)
        licences = (file for file in package.files or () if file.name.startswith("LICENSE"))
        found[f"{name} {package.version}"] = "\n".join(f.read_text("utf-8") for f in licences)
    return found


def artists() -> dict[str, list[str]]:
    """The names of the game icons that each artist made."""
    made: dict[str, list[str]] = {}
    for name, author, original in sprite.game_icons():
        if author not in ARTISTS:
            raise BuildError(f"Add {author}, who drew {name}, to ARTISTS in rip_site/licences.py.")
        made.setdefault(ARTISTS[author], []).append(original)
    return made
