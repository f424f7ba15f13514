"""The macros that every screen draws with."""

import re

import pytest

from rip_site.assets import sprite
from rip_web import screens
from rip_web.app.registry import View
from rip_web.app.templating import environment, render
from rip_web.ui.looks import Look

HOSTILE = '"><i onclick=x>'


@pytest.fixture(scope="module")
def ui():
    screens.load()
    jinja = environment()
    names = ("marks", "controls", "frame")
    modules = (vars(jinja.get_template(f"ui/{name}.html").module) for name in names)
    return {name: macro for module in modules for name, macro in module.items()}


def labels(html):
    return re.findall(r'aria-label="([^"]*)"', html)


def every_part(ui, text):
    look, wounds = Look("sword", "woad"), {"left leg": "crippled", "head": "disabled"}
    dialog = {"request": "", "id": text, "form": text, "notice": None, "body": text}
    return [
        ui["brand"](),
        ui["emblem"](look),
        ui["crowd"](),
        ui["hero_frame"](look, wounds.items()),
        ui["badge"](text, "dying"),
        ui["roll"](text, (1, 2, 3, 4, 5, 6), 6),
        ui["meter"](text, 1, 3),
        ui["shares"]([(text, 1, "")]),
        ui["button"](text, text, icon="plus", note=text, attrs={"title": text}),
        ui["tool"]("x", text, text),
        ui["link"](text, text),
        ui["chip"](text, text, on=True),
        ui["segments"](text, [(text, text, True)]),
        ui["choice"](text, text, text, True),
        ui["item"](text, text, text),
        ui["stepper"](text, 1, text, text),
        ui["pad"](text, [text] * 6, [(text, 6, True)]),
        ui["places"]({"head": text}, wounds, {"head": text}),
        ui["swatches"](text, text, [(text, look)], text),
        ui["bar"](text, text),
        render("ui/tabs.html", {"tabs": [("party", text, "users")], "current": "party"}),
        ui["heading"](text),
        ui["prompt"](text, text),
        *(ui["notice"](text, kind) for kind in ("", "toast", "danger")),
        ui["empty"]("users", text, text),
        render("ui/dialog.html", dialog | {"view": View(text, "", {}, text)}),
    ]


def test_words_and_actions_are_escaped(ui):
    assert [html for html in every_part(ui, HOSTILE) if "<i onclick" in html] == []


def test_every_shape_that_is_used_is_in_the_sprite(ui):
    used = set(re.findall(r'(?:href="|url\()#([\w-]+)', "".join(every_part(ui, "words"))))
    assert "hatch-crippled" in used
    assert used <= set(re.findall(r' id="([^"]+)"', sprite.markup()))


def test_an_action_is_printed_whatever_it_is(ui):
    class Action:
        def __str__(self):
            return "attack?target=5&blow=1"

    assert 'data-do="attack?target=5&amp;blow=1"' in ui["button"]("Attack", Action())


@pytest.mark.parametrize(
    ("kept", "said"), [(5, ["2, dropped", "5", "5, dropped"]), (None, ["2", "5", "5"])]
)
def test_a_roll_keeps_one_die_or_all(ui, kept, said):
    assert labels(ui["roll"]("Attack", (2, 5, 5), kept)) == said


def test_only_a_six_sided_die_has_pips(ui):
    assert "#pips-4" in ui["die"](4)
    assert "#pips" not in ui["die"](4, sides=10) + ui["die"](0)


def test_a_stepper_at_its_limit_cannot_go_further(ui):
    less, more = re.findall(r"<button[^>]*>", ui["stepper"]("Fury", 0, None, "more"))
    assert ("disabled" in less, "disabled" in more) == (True, False)


@pytest.mark.parametrize(("kind", "alert"), [("", False), ("toast", False), ("warning", True)])
def test_only_trouble_is_an_alert(ui, kind, alert):
    assert ('role="alert"' in ui["notice"]("Words", kind)) == alert
