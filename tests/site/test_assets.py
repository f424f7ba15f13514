"""The fonts, the sprite and the style sheets that the build makes."""

import io
import json
import re
from xml.etree.ElementTree import fromstring

import pytest
from fontTools.ttLib import TTFont

from rip_core.rules.terms import PLACES
from rip_site import BuildError, licences, sources
from rip_site.assets import fonts, outlines, sprite, styles
from rip_web.ui.pictures import EMBLEMS, PICTURES


def test_fonts_have_the_signs_that_the_screens_use_and_lose_the_rest():
    latin = [font for font in fonts.fonts() if "-ext-" not in font.name]
    assert len(latin) == len(fonts.FACES)
    for font in latin:
        letters = {chr(code) for code in TTFont(io.BytesIO(font.content)).getBestCmap()}
        assert set("Az09äÆ’“·×−–…") <= letters
        assert "™" not in letters


def test_fonts_and_the_sprite_are_served_and_kept_offline(site):
    (app,) = (site / "app").iterdir()
    named = re.findall(r"url\((\S+\.woff2)\)", (app / "style.css").read_text("utf-8"))
    kept = json.loads(re.search(r"FILES = (.*);", (site / "sw.js").read_text("utf-8"))[1])
    assert len(named) == len(fonts.FACES) * len(fonts.RANGES)
    assert sprite.script() in (app / "page.js").read_bytes()
    for name in (*named, "page.js"):
        assert (app / name).is_file()
        assert f"app/{app.name}/{name}" in kept


def test_the_licences_page_credits_fonts_icons_and_every_artist(site):
    page = (site / "licences.html").read_text("utf-8")
    for words in ("SIL OPEN FONT LICENSE", "Grenze", "Instrument Sans", "Lucide", "CC BY 3.0"):
        assert words in page
    for _, author, original in sprite.game_icons():
        assert re.search(rf"by {licences.ARTISTS[author]}</dt>\s*<dd>[^<]*{original}", page)


def test_an_artist_without_a_credit_stops_the_build(monkeypatch):
    monkeypatch.setitem(PICTURES["game-icons"]["signs"], "new", "stranger/drop")
    with pytest.raises(BuildError, match="Add stranger"):
        licences.artists()


def test_the_sprite_has_every_emblem_place_and_face():
    ids = {shape.get("id") for shape in fromstring(sprite.markup()).iter()}
    assert {f"icon-{name}" for name in (*EMBLEMS, *PICTURES["lucide"])} <= ids
    assert {f"body-humanoid-{place.replace(' ', '-')}" for place in PLACES} <= ids
    assert {f"pips-{face}" for face in range(1, 7)} <= ids


@pytest.mark.parametrize(
    ("group", "names", "message"),
    [
        ("lucide", ["no-such"], "no-such, which is not in lucide"),
        ("lucide", ["sword"], "two pictures the id icon-sword"),
        ("bodies", ["no-such"], "no-such, which is not in figures.svg"),
        ("game-icons", {"signs": {"new": "lorc/no-such"}}, "no-such, which is not in @iconify"),
    ],
)
def test_a_picture_that_cannot_be_shipped_is_named(monkeypatch, group, names, message):
    monkeypatch.setitem(PICTURES, group, names)
    with pytest.raises(BuildError, match=message):
        sprite.markup()


def test_rounding_an_outline_does_not_let_it_drift():
    assert outlines.rounded('<path d="M0 0h.8h.8h.8v2z"/>', 1) == "m0 0l1 0l1 0l0 0l0 2l-2-2z"


def test_the_shared_styles_come_before_those_of_any_screen(tmp_path, monkeypatch):
    for name in ("screens/fight/fight", "ui/styles/2-base", "damage_views/a", "ui/styles/1-tokens"):
        path = tmp_path / f"{name}.css"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(path.stem)
    monkeypatch.setattr(sources, "folder", lambda _: tmp_path)
    assert styles.app().split()[:4] == [b"1-tokens", b"2-base", b"a", b"fight"]


def test_light_dark_is_rewritten_for_older_browsers():
    assert styles.lowered("a { color-scheme: dark; color: light-dark(#000, #fff); }") == (
        "a { color-scheme: dark; --if-dark: initial; --if-light: ; "
        "color: var(--if-light, #000) var(--if-dark, #fff); }"
    )
    with pytest.raises(BuildError, match="two plain colours"):
        styles.lowered("a { color: light-dark(rgb(0 0 0), #fff); }")
