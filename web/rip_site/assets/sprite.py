"""Gathers the icons, emblems and figures into one SVG, which the page holds once."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from rip_site import BuildError, npm, sources
from rip_site.assets import outlines
from rip_web.ui.pictures import PICTURES

LINES = {
    "fill": "none",
    "stroke": "currentColor",
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
}


def script() -> bytes:
    """A script that adds the sprite to the page, so that it is cached and delays no first paint."""
    return f'document.body.insertAdjacentHTML("beforeend", {json.dumps(markup())});\n'.encode()


def markup() -> str:
    sprite = _patterns()
    # Hidden, so that the browser neither styles nor lays them out. A hidden pattern paints nothing.
    symbols = SubElement(sprite, "g", display="none")
    shapes = (shape for shape in _shapes() if shape.tag != "pattern")
    symbols.extend([*shapes, tombstone(), *_lucide(), *_game_icons(), *_bodies()])
    ((name, count),) = Counter(symbol.get("id") for symbol in symbols).most_common(1)
    if count > 1:
        raise BuildError(f"pictures.toml gives two pictures the id {name}.")
    return tostring(sprite, "unicode")


def essentials() -> str:
    """The small sprite of the players' page. Each view that it is sent brings its own pictures."""
    sprite = _patterns()
    sprite.append(tombstone())
    return tostring(sprite, "unicode")


def _patterns() -> Element:
    sprite = Element("svg", {"class": "sprite", "aria-hidden": "true"})
    sprite.extend(_shapes().iter("pattern"))
    return sprite


def _shapes() -> Element:
    return _read(sources.folder("rip_web") / "ui/shapes.svg")


def tombstone() -> Element:
    return next(_read(Path(__file__).parent.parent / "icons/icon.svg").iter("symbol"))


def game_icons() -> Iterator[tuple[str, str, str]]:
    """For each game icon: our name for it, its author, and its name at game-icons.net."""
    for group in PICTURES["game-icons"].values():
        for name, source in group.items():
            author, _, original = source.partition("/")
            yield name, author, original


def _lucide() -> Iterator[Element]:
    for name in PICTURES["lucide"]:
        path = npm.LUCIDE.fetch() / f"icons/{name}.svg"
        if not path.exists():
            raise BuildError(f"pictures.toml lists {name}, which is not in {npm.LUCIDE}.")
        symbol = Element("symbol", LINES, id=f"icon-{name}", viewBox="0 0 24 24")
        symbol.extend(_read(path))
        yield symbol


def _game_icons() -> Iterator[Element]:
    icons = json.loads((npm.GAME_ICONS.fetch() / "icons.json").read_bytes())["icons"]
    for name, _, original in game_icons():
        if original not in icons:
            raise BuildError(f"pictures.toml lists {original}, which is not in {npm.GAME_ICONS}.")
        # Half their own grid of 512 is still finer than a screen draws them.
        outline = outlines.rounded(icons[original]["body"], scale=0.5)
        yield _symbol(f"icon-{name}", "0 0 256 256", outline, {})


def _bodies() -> Iterator[Element]:
    """A symbol for each whole body, and for each of its places an outline and a weak spot."""
    figures = {body.get("id"): body for body in _read(sources.folder("rip_web") / "ui/figures.svg")}
    drawing = {"fill-rule": "evenodd", "vector-effect": "non-scaling-stroke"}
    for name in PICTURES["bodies"]:
        if name not in figures:
            raise BuildError(f"pictures.toml lists {name}, which is not in figures.svg.")
        box = figures[name].attrib["viewBox"]
        places = {place.attrib["id"]: place.attrib["d"] for place in figures[name]}
        for part, outline in {name: "".join(places.values()), **places}.items():
            yield _symbol(f"body-{part}", box, outline, drawing)
        for place in figures[name]:
            x, y = place.attrib["data-middle"].split()
            weak_spot = Element("symbol", id=f"weak-{place.attrib['id']}", viewBox=box)
            SubElement(weak_spot, "use", href="#weak-spot", x=x, y=y)
            yield weak_spot


def _symbol(name: str, box: str, outline: str, drawing: dict[str, str]) -> Element:
    symbol = Element("symbol", id=name, viewBox=box)
    SubElement(symbol, "path", drawing, d=outline)
    return symbol


def _read(path: Path) -> Element:
    """Parse an SVG file for use in HTML, dropping its namespace and the space between tags."""
    root = fromstring(path.read_bytes())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.text = element.tail = None
    return root
