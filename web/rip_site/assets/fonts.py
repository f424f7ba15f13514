"""The fonts, cut down to the letters and features that the site uses."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from rip_site import cache, npm

FACES = (
    ("Grenze", npm.GRENZE, 600),
    ("Instrument Sans", npm.INSTRUMENT_SANS, 400),
    ("Instrument Sans", npm.INSTRUMENT_SANS, 600),
)
# By the names of Fontsource's files. A page loads the second only if it shows one of its letters.
RANGES = {
    "latin": "U+20-7E,U+A0-FF,U+131,U+152-153,U+2013-2026,U+2039-203A,U+2212",
    "latin-ext": "U+100-130,U+132-151,U+154-17F,U+218-21B",
}
# The players' page must be small, so it loads accented letters only if a name has one.
FINER_RANGES = {
    "latin-basic": "U+20-7E,U+A0,U+B7,U+D7,U+2013-2014,U+2018-2019,U+201C-201D,U+2026,U+2212",
    "latin-accents": "U+C0-D6,U+D8-FF",
}
FEATURES = ("kern", "lnum", "tnum")


@dataclass(frozen=True)
class Font:
    name: str
    content: bytes
    rule: str  # its @font-face, for a style sheet in the same folder


def fonts(ranges: Mapping[str, str] = RANGES) -> list[Font]:
    found = []
    for family, package, weight in FACES:
        for script, letters in ranges.items():
            name = f"{Path(package.name).name}-{script}-{weight}-normal.woff2"
            rule = (
                f'@font-face {{ font-family: "{family}"; font-weight: {weight}; '
                f"font-display: swap; src: url({name}); unicode-range: {letters}; }}\n"
            )
            whole = package.fetch() / "files" / re.sub("-basic|-accents", "", name)
            found.append(Font(name, _cached(whole, letters), rule))
    return found


def _cached(whole: Path, letters: str) -> bytes:
    tools = (version("fonttools"), version("brotli"), Path(__file__).read_bytes())
    kept = cache.folder("fonts") / cache.digest(whole.read_bytes(), letters, *tools)
    if not kept.exists():
        cache.write(kept, _subset(whole, letters))
    return kept.read_bytes()


def _subset(whole: Path, letters: str) -> bytes:
    from fontTools import subset  # type: ignore[import-untyped]

    # A letter that no font on the device has is then a box rather than a blank.
    options = subset.Options(flavor="woff2", layout_features=FEATURES, notdef_outline=True)
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=subset.parse_unicodes(letters))
    buffer = io.BytesIO()
    with subset.load_font(whole, options) as font:
        cutter.subset(font)
        subset.save_font(font, buffer, options)
    return buffer.getvalue()
