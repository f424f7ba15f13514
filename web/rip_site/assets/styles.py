"""Joins the style sheets."""

import re
from collections.abc import Iterable
from pathlib import Path

from rip_site import BuildError, sources

RIP_SITE = Path(__file__).parent.parent
LIGHT_DARK = re.compile(r"light-dark\(\s*([^(),]+),\s*([^(),]+?)\s*\)")
SCHEME = re.compile(r"(?<![-\w])color-scheme:\s*(light|dark);")
_SHARED_WITH_PLAYERS = ("heroes/heroes", "primer", "spells/spells", "zones/strip")


def app() -> bytes:
    """The shared look in name order, then the app's other sheets in path order, then start-up's."""
    root = sources.folder("rip_web")
    shared = sorted(root.glob("ui/styles/*.css"))
    return _join([*shared, *sorted({*root.rglob("*.css")} - {*shared}), RIP_SITE / "boot/boot.css"])


def players() -> bytes:
    """The players' page's styles: the shared look without forms, and what their views add to it."""
    root = sources.folder("rip_web")
    shared = [path for path in sorted(root.glob("ui/styles/*.css")) if "fields" not in path.name]
    views = [*root.glob("screens/sharing/players.css"), *root.glob("live/*.css")]
    views += (root / f"ui/{name}.css" for name in _SHARED_WITH_PLAYERS)
    return _join([*shared, *views, RIP_SITE / "live/player.css"])


def pages() -> bytes:
    """The styles of the pages that are plain documents."""
    tokens = sources.folder("rip_web") / "ui/styles/1-tokens.css"
    return _join([tokens, RIP_SITE / "page/pages.css"])


def lowered(css: str) -> str:
    """The CSS without light-dark(), which Safari has only from 17.5.

    Both colours become fallbacks. The variable of the scheme in force is unset, so its fallback
    is used, and the other's is empty.
    """

    def switch(scheme: re.Match[str]) -> str:
        other = "dark" if scheme[1] == "light" else "light"
        return f"{scheme[0]} --if-{scheme[1]}: initial; --if-{other}: ;"

    css = SCHEME.sub(switch, LIGHT_DARK.sub(r"var(--if-light, \1) var(--if-dark, \2)", css))
    if left := re.search(r"light-dark\((?!\)).*", css):
        raise BuildError(f"light-dark() takes two plain colours, such as #fff: {left[0]}")
    return css


def _join(paths: Iterable[Path]) -> bytes:
    # As text, so that line ends are those that a browser hashes for the page's policy.
    return lowered("\n".join(path.read_text("utf-8") for path in paths)).encode()
